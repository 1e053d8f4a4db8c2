//! A note's line as an entry of long-term memory. Its words are copied, never changed.

use crate::claims::{Statement, TokenKind};
use crate::secrets;
use crate::text::{Cue, fold, pattern, reading_length};
use crate::workspace::{Fragment, Shape};

const SHORTEST: usize = 12;
const LONGEST: usize = 400;
/// More lines than this are a document, which belongs on a page.
const MOST_CHILDREN: usize = 6;

pub fn is_command_or_log(line: &Fragment) -> bool {
    pattern!(
        COMMAND = r"^(?:[$>#] |`[^`]*`\W*$|sudo |\[?(?:INFO|WARN|WARNING|ERROR|DEBUG)\b|\d{4}-\d\d-\d\d[T ]\d\d:|[a-z][\w.-]* (?:[a-z][\w.-]* ){0,2}--?[a-z])"
    );
    COMMAND.is_match(&line.plain)
}

/// Whether a line, with its children, is a whole statement in words: no command, log line, task or secret.
pub fn can_stand_alone(note: &Statement) -> bool {
    let fragment = note.fragment;
    let text = &fragment.plain;
    let is_lead_in = fragment.is_lead_in();
    let last_word = note.tokens.last().filter(|last| last.kind == TokenKind::Stop);
    let breaks_off = text.ends_with(['?', '？', ',', '，', '…'])
        || text.ends_with("...")
        || last_word
            .is_some_and(|last| ["the", "a", "to", "and", "that", "of", "so", "but"].contains(&last.text.as_str()));
    matches!(fragment.shape, Shape::Item | Shape::Paragraph)
        && fragment.task().is_none()
        && (SHORTEST..=LONGEST).contains(&reading_length(text))
        && !(is_lead_in && note.children.is_empty())
        && !breaks_off
        && !is_command_or_log(fragment)
        && can_take_children(note)
}

/// Whether a heading can go into memory as one item, with its section as the children.
pub fn is_short_section(heading: &Statement) -> bool {
    !heading.children.is_empty() && can_take_children(heading)
}

fn can_take_children(note: &Statement) -> bool {
    let is_plain = |child: &Fragment| matches!(child.shape, Shape::Item | Shape::Paragraph) && child.task().is_none();
    note.children.len() <= MOST_CHILDREN
        && note.children.iter().all(is_plain)
        && ![note.fragment].into_iter().chain(note.children).any(Fragment::has_secret)
}

/// The line as written, without its tag, and with its children under it.
pub fn as_entry(note: &Statement) -> String {
    let mut text = without_tag(note.fragment);
    if let Some(subject) = missing_subject(note) {
        text = format!("{subject}: {text}");
    }
    for child in note.children {
        let depth = 1 + note
            .children
            .iter()
            .filter(|outer| outer.id != child.id && outer.extent.contains(&child.lines.start))
            .count();
        text += &format!("\n{}- {}", "  ".repeat(depth), unwrapped(&child.text));
    }
    text
}

fn unwrapped(text: &str) -> String {
    pattern!(WRAP = r"[ \t]*\n[ \t>]*");
    WRAP.replace_all(text, " ").into_owned()
}

fn without_tag(line: &Fragment) -> String {
    let tag = line.tag.as_ref().map_or(0..0, |tag| tag.place.clone());
    unwrapped(&[&line.text[..tag.start], line.text[tag.end..].trim_start()].concat())
}

/// The parent or heading that a line such as "Prefers mornings" is about.
fn missing_subject<'s>(note: &'s Statement) -> Option<&'s str> {
    let opens_with_verb = note
        .tokens
        .first()
        .is_some_and(|first| first.cues.has_any(&[Cue::Preference, Cue::Liking]) && !first.cues.has(Cue::RuleTitle));
    let above = note.fragment.parent.as_deref().unwrap_or(note.fragment.heading()).trim_end_matches([':', '：']);
    let is_a_name =
        !note.umbrella.is_empty() && (1..40).contains(&reading_length(above)) && !Cue::RuleTitle.is_in(&fold(above));
    (opens_with_verb && is_a_name && !above.contains(|c: char| c.is_ascii_digit()) && !secrets::has_secret(above))
        .then_some(above)
}
