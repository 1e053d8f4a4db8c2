//! What a heading says of the lines under it.

use jiff::civil::Date;

use crate::text::terms::{Terms, stems, words_only};
use crate::text::{Cue, blanked, dates, fold, is_vague, pattern, without_cues};
use crate::workspace::layout::is_file_title;
use crate::workspace::markdown::{self, Section};
use crate::workspace::{Fragment, Shape};

pattern!(BRACKETS = r"[(\[【][^()\[\]【】]*[)\]】]");

/// The words that sort entries by kind, and name no subject.
const KINDS: [Cue; 6] =
    [Cue::IdentityTitle, Cue::OrderTitle, Cue::LessonTitle, Cue::WisdomTitle, Cue::Category, Cue::Emphasis];

/// What a line may have beside its date, and still only give that: a label and a time of day.
const MAX_FIELD_CHARS: usize = 24;

pub struct Title {
    /// Folded, without its dates and what stands in brackets.
    words: String,
    /// The day that it names, unless that only says when it was last brought up to date.
    pub day: Option<Date>,
    /// That day, or else the one that the first line under it gives.
    pub written: Option<Date>,
    /// Whether its own day opens it, as in a diary.
    pub is_diary: bool,
    /// The last day that it names in any way. A month counts by its end.
    pub latest: Option<Date>,
    pub subject: Terms,
    /// With its brackets and marks.
    folded: String,
}

impl Title {
    fn read(heading: &str, today: Date) -> Self {
        pattern!(
            KEPT_UP = r"\b(?:updated?|as of|since|from|effective|until|due|by|verified|added|refined|revised|created):? *$|(?:(?:更新|添加|创建)于?|截至|截止|自):? *$"
        );
        pattern!(KEPT_UP_AFTER = r"^ *(?:更新\)|起|生效)");
        // Anywhere but at the start, this form is as likely a version.
        pattern!(DOTTED = r"^(\W*20\d\d)\.(\d\d)\.(\d\d)\b");
        let folded = DOTTED.replace(&fold(heading), "$1-$2-$3").into_owned();
        pattern!(OPENS_AN_ID = r"[a-z]-$");
        let mut mentions = dates::find(&folded);
        // As in "DEC-2026-02-08-02", which numbers an entry.
        mentions.retain(|date| !OPENS_AN_ID.is_match(&folded[..date.place.start]));
        let is_kept_up = |date: &&dates::Mention| {
            KEPT_UP.is_match(&folded[..date.place.start]) || KEPT_UP_AFTER.is_match(&folded[date.place.end..])
        };
        let own = mentions.iter().rfind(|date| !is_kept_up(date));
        let brackets = || BRACKETS.find_iter(&folded).map(|found| found.range());
        let words = blanked(&blanked(&folded, brackets()), mentions.iter().map(|date| date.place.clone()));
        let words = words.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
        let opens_title = |date: &dates::Mention| !folded[..date.place.start].contains(char::is_alphanumeric);
        Self {
            day: own.and_then(|date| date.near(today)),
            written: None,
            is_diary: own.is_some_and(opens_title),
            latest: mentions.iter().filter_map(|date| date.near(today)).max().or(dates::end_of_named_month(&folded)),
            subject: if is_file_title(heading) { Terms::new() } else { subject_of(&words, &KINDS) },
            words,
            folded,
        }
    }

    /// The same for a section that may give its day in its first line, as in "Date: 2026-03-11".
    pub fn of_section(section: &Section, first_line: Option<&Fragment>, today: Date) -> Self {
        let title = Self::read(&section.heading.plain, today);
        let field = first_line.filter(|line| line.shape == Shape::Paragraph).and_then(|line| line.text.lines().next());
        let field = field
            .map(|line| Self::read(&markdown::plain(line), today))
            .filter(|field| field.words.chars().count() <= MAX_FIELD_CHARS);
        Self { written: title.day.or(field.and_then(|field| field.day)), ..title }
    }

    pub fn has(&self, cue: Cue) -> bool {
        cue.is_in(&self.words)
    }

    pub fn has_any(&self, cues: &[Cue]) -> bool {
        Cue::any_in(cues, &self.words)
    }

    /// Whether it heads who somebody is, or what the agent is to do.
    pub fn heads_rules(&self) -> bool {
        self.has_any(&[Cue::IdentityTitle, Cue::OrderTitle])
    }

    /// Whether it heads a study of some subject, as "Principles of typography" does.
    pub fn heads_a_study(&self) -> bool {
        self.has(Cue::ReadingTitle) || (self.has(Cue::Principle) && !self.subject.is_empty() && self.day.is_some())
    }

    pub fn heads_a_plan(&self) -> bool {
        self.has_any(&[Cue::TodoHeading, Cue::PlanHeading, Cue::DeadlineTitle]) && !self.heads_rules()
    }

    /// "Completed" or "Resolved issues", but not "To be completed" or "Definition of done". Under "Billing — migration
    /// complete" may stand how billing works now, and under "Completed vaccinations" what still holds.
    pub fn says_it_is_over(&self) -> bool {
        pattern!(NOT_YET = r"\b(?:to be|not|when|of|once|after)\b|[待未]");
        let names_a_subject = || !subject_of(&self.words, &[Cue::DoneTitle, Cue::Kind, Cue::Occasion]).is_empty();
        Cue::DoneTitle.is_in(&self.folded)
            && !self.has(Cue::TodoHeading)
            && !NOT_YET.is_match(&self.folded)
            && !names_a_subject()
    }

    /// Whether it tells of a reading, of an event, or of the end of some work.
    pub fn tells_of_the_past(&self) -> bool {
        self.has_any(&[Cue::ReadingTitle, Cue::EventTitle])
            || (Cue::DoneTitle.is_in(&self.folded) && !self.has(Cue::TodoHeading))
    }

    /// The same for each of a run of headings that differ only in their dates and numbers.
    pub fn series(&self) -> String {
        words_only(&self.words.replace(|c: char| c.is_ascii_digit(), ""))
    }
}

/// The words by which a heading names one thing, as "Staging" does. A kind of entry, such as "Preferences", has none.
fn subject_of(heading: &str, kinds: &[Cue]) -> Terms {
    stems(&without_cues(&fold(heading), kinds)).filter(|term| !is_vague(term)).collect()
}
