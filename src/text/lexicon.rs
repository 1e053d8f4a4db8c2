//! The word lists in `words/`: general cues of each language, never the names of things.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};

const ENGLISH: &str = include_str!("words/en.txt");
const CHINESE: &str = include_str!("words/zh.txt");

macro_rules! cues {
    ($($name:ident)*) => {
        /// A section of the word lists. Its comment there says what it signals.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cue { $($name,)* }

        const ALL: &[Cue] = &[$(Cue::$name,)*];
    };
}
cues!(
    Recollecting Inquiring Chatting Impersonal OpenWork TopPriority NextSteps DayPlan Attribute Finished Unsettled
    OwnProject Change Ended Negation Unchanged Reverted Addition Numbered Plan Undecided Question Reported Once Past
    Snapshot Waiting Done TaskVerb Off Only Liking Slot Residence Access Opened Approval Unasked TodoHeading
    ChecklistHeading PlanHeading NewsHeading SnapshotHeading Standing Commandment Rule Prefers Preference Decision
    Lesson Personal LessonTitle RuleTitle Principle CauseTitle Request Habit Routine Deadline Trouble Averted Urgent
    Person Chore NotNow Owner Category RecordName DiaryFolder IdentityTitle OrderTitle WisdomTitle SetupTitle
    StudyTitle LogTitle DoneTitle EventTitle ReadingTitle Emphasis DeadlineTitle Ongoing Condition Kind Occasion
    Joining Choice Guarding Waiving Oversight Protection Pronoun Payee LessonLabel DecisionLabel RuleLabel Diary
    Bygone ChangeLog
);

fn section(list: &'static str, name: &str) -> impl Iterator<Item = &'static str> + use<> {
    let title = format!("[{name}]");
    let lines = list.lines().skip_while(move |line| !line.starts_with(&title)).skip(1);
    lines.take_while(|line| !line.is_empty())
}

impl Cue {
    fn regex(self) -> &'static Regex {
        static COMPILED: [OnceLock<Regex>; ALL.len()] = [const { OnceLock::new() }; ALL.len()];
        COMPILED[self as usize].get_or_init(|| {
            let joined = |list| section(list, &format!("{self:?}")).collect::<Vec<_>>().join("|");
            super::macros::compile(&format!(r"\b(?:{})\b|{}", joined(ENGLISH), joined(CHINESE)))
        })
    }

    /// Whether folded text holds the cue.
    pub fn is_in(self, folded: &str) -> bool {
        self.regex().is_match(folded)
    }

    /// Whether folded text holds any of some cues.
    pub fn any_in(cues: &[Self], folded: &str) -> bool {
        cues.iter().any(|cue| cue.is_in(folded))
    }

    /// Whether folded text starts with the cue.
    pub fn opens(self, folded: &str) -> bool {
        self.places(folded).next().is_some_and(|place| place.start == 0)
    }

    /// Whether folded text ends with the cue.
    pub fn ends(self, folded: &str) -> bool {
        self.places(folded).any(|place| place.end == folded.len())
    }

    /// Whether folded text is the cue and nothing else.
    pub fn is_all_of(self, folded: &str) -> bool {
        self.places(folded).any(|place| place.len() == folded.len())
    }

    /// Each place where folded text holds the cue.
    pub fn places(self, folded: &str) -> impl Iterator<Item = Range<usize>> {
        self.regex().find_iter(folded).map(|found| found.range())
    }
}

/// Folded text with spaces in place of some cues, so that everything else stays where it was.
pub fn without_cues(folded: &str, cues: &[Cue]) -> String {
    blanked(folded, cues.iter().flat_map(|cue| cue.places(folded)))
}

/// Text with spaces at some places.
pub fn blanked(text: &str, places: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut text = text.to_owned();
    places.into_iter().for_each(|place| text.replace_range(place.clone(), &" ".repeat(place.len())));
    text
}

/// The words of a section that is a plain list, in both languages.
fn plain_list(name: &'static str) -> impl Iterator<Item = &'static str> {
    [ENGLISH, CHINESE].into_iter().flat_map(move |list| section(list, name)).flat_map(str::split_whitespace)
}

/// Whether an English stem or a Chinese word is small talk, or only frames a request.
pub fn is_filler(term: &str) -> bool {
    static FILLER: LazyLock<HashSet<String>> = LazyLock::new(|| plain_list("Filler").map(stem).collect());
    FILLER.contains(term)
}

/// Whether an English stem or a Chinese word fits so many subjects that it does not tell which is meant.
pub fn is_vague(term: &str) -> bool {
    static VAGUE: LazyLock<HashSet<String>> = LazyLock::new(|| plain_list("Vague").map(stem).collect());
    VAGUE.contains(term)
}

/// Whether a folded word, or one Chinese character, is too common to mean anything.
pub fn is_stop(word: &str) -> bool {
    static STOP: LazyLock<rustc_hash::FxHashSet<&str>> = LazyLock::new(|| plain_list("Stop").collect());
    STOP.contains(word)
}

pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(base_form(word)).into_owned()
}

/// The base form of an irregular English verb or noun, which a stemmer cannot find.
fn base_form(word: &str) -> &str {
    static FORMS: LazyLock<std::collections::HashMap<&str, &str>> = LazyLock::new(|| {
        section(ENGLISH, "Irregular").flat_map(str::split_whitespace).filter_map(|pair| pair.split_once('>')).collect()
    });
    FORMS.get(word).copied().unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cue_has_words_in_both_languages() {
        for cue in ALL {
            assert!(!cue.is_in("zzz 龘"), "{cue:?} matches anything");
        }
    }

    #[test]
    fn the_chinese_list_is_already_folded() {
        let unfolded: String = CHINESE.chars().filter(|c| crate::text::fold::simplify(*c) != *c).collect();
        assert_eq!(unfolded, "");
    }
}
