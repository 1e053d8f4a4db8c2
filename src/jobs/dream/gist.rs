//! Whether a line says something worth dreaming on: a trouble, a lesson or a choice of the owner's own.

use std::ops::Range;

use crate::config::Role;
use crate::secrets;
use crate::store::index::Line;
use crate::text::{Cue, blanked, fold, is_a_standing_rule, pattern, reading_length};
use crate::workspace::markdown::Inline;

/// A line that is shorter or longer than this is a label or pasted output.
const LENGTHS: Range<usize> = 24..600;
/// A label such as "Root cause:" is at most this long.
const LONGEST_LABEL: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gist {
    Trouble,
    Lesson,
    /// A decision, a rule or a preference.
    Choice,
    /// A reading, a log line or a plain fact. It is drawn only where the others run out.
    Little,
}

pub fn gist_of(line: &Line, role: Role) -> Gist {
    let written = &line.citation.text;
    let text = fold(&blanked(written, Inline::of(written).code)).replace('*', "");
    let headings = fold(&line.heading);
    let heading = headings.rsplit(" › ").next().unwrap_or_default();
    let label = text.split_once(':').map_or("", |(label, _)| label);
    let label = if reading_length(label) <= LONGEST_LABEL { label } else { "" };
    let is_titled = |cue: Cue| [heading, heading.trim_end_matches('s'), label].iter().any(|title| cue.is_in(title));

    let is_statement = LENGTHS.contains(&reading_length(&line.plain))
        && !text.starts_with('|')
        && !text.trim_end().ends_with([':', '?'])
        && !text.contains(secrets::MASK);
    // Instructions are mostly a template. Pages and records are often studies, which tell of other people's troubles.
    let is_first_hand = matches!(role, Role::Note | Role::Archive | Role::Core);
    if !is_statement || role == Role::Instructions || Cue::NewsHeading.is_in(&headings) {
        Gist::Little
    } else if is_titled(Cue::LessonTitle) {
        Gist::Lesson
    } else if Cue::CauseTitle.is_in(label) || (is_first_hand && trouble_in(&text).is_some()) {
        Gist::Trouble
    } else if is_first_hand && (is_titled(Cue::Decision) || is_titled(Cue::RuleTitle) || is_a_standing_rule(&text)) {
        Gist::Choice
    } else {
        Gist::Little
    }
}

/// The first word of folded text that tells of a trouble, and that is not denied as in "no failures" or "failed: 0".
pub fn trouble_in(folded: &str) -> Option<&str> {
    pattern!(ONE_WORD_AT_MOST = r"^(?: [a-z]+)? ?\p{Han}{0,3}$");
    pattern!(COUNTED_AS_NONE = r"^\S{0,2}[:= ]+0\b");
    let is_real = |place: &Range<usize>| {
        let before = &folded[..place.start];
        let is_averted = Cue::Averted.places(before).any(|word| ONE_WORD_AT_MOST.is_match(&before[word.end..]));
        !is_averted && !COUNTED_AS_NONE.is_match(&folded[place.end..])
    };
    Cue::Trouble.places(folded).find(is_real).map(|place| &folded[place])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::Document;

    #[test]
    fn troubles_lessons_and_choices_are_told_from_logs() {
        for (text, expected) in [
            ("- The nightly export timed out after the disk was full", Gist::Trouble),
            ("- **Root cause:** the tunnel's packets were too large", Gist::Trouble),
            ("- 夜间备份因为权限不够而失败了", Gist::Trouble),
            ("## Lessons\n- Quote every path that a script is given", Gist::Lesson),
            ("## Decisions\n- Invoices go out on the first working day", Gist::Choice),
            ("- Never restart the till during opening hours", Gist::Choice),
            ("- Ran 14 checks with no failures this morning", Gist::Little),
            ("- 今天的巡检全部通过，没有失败的任务", Gist::Little),
            ("- Searched the journal with `grep failed` as usual", Gist::Little),
            ("## News\n- A large bank's app crashed on Monday", Gist::Little),
        ] {
            let note = Document::sample("memory/2026-03-09.md", text);
            assert_eq!(gist_of(&Line::of(note.prose().next().unwrap()), Role::Note), expected, "{text}");
        }
    }
}
