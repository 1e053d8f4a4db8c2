//! What a heading says of the lines under it.

use jiff::civil::Date;

use crate::jobs::twins::subject_of;
use crate::layout::is_file_title;
use crate::text::terms::{Terms, wording};
use crate::text::{Cue, blanked, dates, fold, pattern};

pattern!(BRACKETS = r"[(\[【][^()\[\]【】]*[)\]】]");

/// The words that sort entries by kind, and name no subject.
const KINDS: [Cue; 6] =
    [Cue::IdentityTitle, Cue::OrderTitle, Cue::LessonTitle, Cue::WisdomTitle, Cue::Category, Cue::Emphasis];

pub struct Title {
    /// Folded, without its dates and what stands in brackets.
    words: String,
    /// The day that it names, unless that only says when it was last brought up to date.
    pub day: Option<Date>,
    /// Whether that day stands outside brackets, as in a diary.
    pub is_diary: bool,
    /// The last day that it names in any way. A month counts by its end.
    pub latest: Option<Date>,
    pub subject: Terms,
    /// With its brackets and marks.
    folded: String,
}

impl Title {
    pub fn read(heading: &str, today: Date) -> Self {
        pattern!(
            KEPT_UP = r"\b(?:updated?|as of|since|from|effective|until|due|by|verified|added|refined|revised|created):? *$|(?:(?:更新|添加|创建)于?|截至|截止|自):? *$"
        );
        pattern!(KEPT_UP_AFTER = r"^ *(?:更新\)|起|生效)");
        let folded = fold(heading);
        let mentions = dates::find(&folded);
        let is_kept_up = |date: &&dates::Mention| {
            KEPT_UP.is_match(&folded[..date.place.start]) || KEPT_UP_AFTER.is_match(&folded[date.place.end..])
        };
        let own = mentions.iter().rfind(|date| !is_kept_up(date));
        let brackets = || BRACKETS.find_iter(&folded).map(|found| found.range());
        let words = blanked(&blanked(&folded, brackets()), mentions.iter().map(|date| date.place.clone()));
        let words = words.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
        let is_in_brackets = |date: &dates::Mention| brackets().any(|pair| pair.contains(&date.place.start));
        let opens_title = |date: &dates::Mention| !folded[..date.place.start].contains(char::is_alphanumeric);
        Self {
            day: own.and_then(|date| date.near(today)),
            is_diary: own.is_some_and(|date| !is_in_brackets(date) || opens_title(date)),
            latest: mentions.iter().filter_map(|date| date.near(today)).max().or(dates::end_of_named_month(&folded)),
            subject: if is_file_title(heading) { Terms::new() } else { subject_of(&words, &KINDS) },
            words,
            folded,
        }
    }

    pub fn has(&self, cue: Cue) -> bool {
        cue.is_in(&self.words)
    }

    pub fn has_any(&self, cues: &[Cue]) -> bool {
        Cue::any_in(cues, &self.words)
    }

    pub fn is_only_a_date(&self) -> bool {
        !self.words.contains(char::is_alphabetic)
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

    /// "Completed" or "Launch (done)", but not "To be completed" or "Definition of done".
    pub fn says_it_is_over(&self) -> bool {
        pattern!(NOT_YET = r"\b(?:to be|not|when|of|once|after)\b|[待未]");
        Cue::DoneTitle.is_in(&self.folded) && !self.has(Cue::TodoHeading) && !NOT_YET.is_match(&self.folded)
    }

    /// The same for each of a run of headings that differ only in their dates and numbers.
    pub fn series(&self) -> String {
        wording(&self.words.replace(|c: char| c.is_ascii_digit(), ""))
    }
}
