//! The lines that a note itself labels as lasting, as entries of long-term memory. Their words are copied, never changed.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::sentence::opens_with_a_pronoun;
use super::subjects::names_no_subject;
use crate::base::FragmentId;
use crate::jobs::reflect::{Promotion, Statement, Theme};
use crate::review::Risk;
use crate::secrets;
use crate::text::{Cue, dates, fold, pattern, reading_length};
use crate::workspace::sameness::{Known, wording};
use crate::workspace::tags::Priority;
use crate::workspace::{Fragment, Shape};

/// A shorter line is a fragment of a thought, and a longer one a story.
const LENGTHS: std::ops::RangeInclusive<usize> = 12..=400;
/// More lines than this are a document, which belongs on a page.
const MOST_CHILDREN: usize = 6;

/// Notes that label so many decisions do it by routine, and most of them are about their own day.
const ROUTINE: usize = 4;
/// Titles that are longer together tell a story, and the line is only a part of it.
const MAX_SUBJECT_LENGTH: usize = 90;

/// One promotion for each labelled statement that long-term memory does not have word for word.
pub fn promotions_in<'s>(
    notes: &[&'s Statement<'s>],
    entries: impl Iterator<Item = &'s Fragment>,
) -> Vec<Promotion<'s>> {
    let mut promotions: Vec<Promotion> = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    let mut taken: HashSet<FragmentId> = HashSet::new();
    for note in notes {
        let line = note.fragment;
        let Some(theme) = label_of(line).filter(|_| !taken.contains(&line.id) && can_stand_alone(note)) else {
            continue;
        };
        taken.extend(note.children.iter().map(|child| child.id));
        let text = as_entry(line, note.children);
        match positions.entry(wording(&text)) {
            Entry::Occupied(first) => promotions[*first.get()].notes.push(line),
            Entry::Vacant(none) => {
                none.insert(promotions.len());
                let by_theme = if theme == Theme::Rule { Priority::P0 } else { Priority::P1 };
                let priority = line.priority.unwrap_or(by_theme);
                let score = if line.priority.is_some() { 0.8 } else { 0.6 };
                promotions.push(Promotion {
                    notes: vec![line],
                    text,
                    theme,
                    priority,
                    score,
                    beside: None,
                    extends: false,
                    is_by_model: false,
                    risk: Risk::Low,
                });
            }
        }
    }
    if notes.iter().filter(|note| label_of(note.fragment) == Some(Theme::Decision)).count() >= ROUTINE {
        let is_said_again =
            |promotion: &Promotion| promotion.notes.iter().any(|note| note.date != promotion.notes[0].date);
        promotions.retain(|promotion| {
            promotion.theme != Theme::Decision || promotion.notes[0].priority.is_some() || is_said_again(promotion)
        });
    }
    if !promotions.is_empty() {
        let known = Known::of(entries);
        promotions.retain(|promotion| !known.has(without_label(&promotion.notes[0].text)));
    }
    promotions
}

/// The label that opens a line, and the words after it.
fn split_label(text: &str) -> Option<(Theme, &str)> {
    let (label, words) = text.split_once([':', '：'])?;
    // "Lessons: Algebra, Geometry" lists things.
    Some((theme_named_by(label).filter(|_| !label.trim_end_matches('*').ends_with("essons"))?, words))
}

fn without_label(text: &str) -> &str {
    split_label(text).map_or(text, |(_, words)| words)
}

/// Only a title that is nothing but the label counts: "Learning rate" and "Decision tree" are none.
fn theme_named_by(title: &str) -> Option<Theme> {
    let folded = fold(title);
    let label =
        folded.trim_start_matches(|c: char| !c.is_alphabetic()).trim_end_matches(|c: char| !c.is_alphanumeric());
    let themes =
        [(Cue::LessonLabel, Theme::Lesson), (Cue::DecisionLabel, Theme::Decision), (Cue::RuleLabel, Theme::Rule)];
    themes.into_iter().find(|(cue, _)| cue.is_all_of(label)).map(|(_, theme)| theme)
}

fn label_of(line: &Fragment) -> Option<Theme> {
    let own = split_label(&line.plain).map(|(theme, _)| theme);
    // People rank tasks with the same tags, and a finished one is no fact to keep.
    let is_tagged = matches!(line.priority, Some(Priority::P0 | Priority::P1))
        && (line.tag.is_some() || line.parent.is_none())
        && !line.plain.split(|c: char| !c.is_alphabetic()).any(|word| word == "DONE");
    // A signature or a field of a form may stand under the last heading of a note.
    let is_listed = line.shape == Shape::Item || line.plain.ends_with(['.', '。']);
    own.or_else(|| theme_named_by(line.titles().last().filter(|_| is_listed)?)).or(is_tagged.then_some(Theme::Fact))
}

/// Whether a line, with its children, is a whole statement of the note's own.
fn can_stand_alone(note: &Statement) -> bool {
    pattern!(COMMAND = r"^(?:[$#] |`[^`]*`\W*$)");
    let line = note.fragment;
    let is_plain = |part: &Fragment| {
        matches!(part.shape, Shape::Item | Shape::Paragraph)
            && part.task().is_none()
            && !part.is_outside
            && !part.has_secret()
    };
    let breaks_off =
        line.plain.ends_with(['?', '？', ',', '，', '…']) || (line.is_lead_in() && note.children.is_empty());
    let words: usize = note.children.iter().map(|child| reading_length(&child.plain)).sum();
    [line].into_iter().chain(note.children).all(is_plain)
        && note.children.len() <= MOST_CHILDREN
        && LENGTHS.contains(&(words + reading_length(without_label(&line.plain))))
        && reading_length(&subject_of(line)) <= MAX_SUBJECT_LENGTH
        && !breaks_off
        && !(note.children.is_empty() && is_a_field(&line.plain))
        && !(opens_with_a_pronoun(without_label(&line.plain)) && subject_of(line).is_empty())
        && !COMMAND.is_match(&line.plain)
        && !line.titles().any(secrets::has_secret)
}

/// As in "Status: done", which a form has beside its lesson.
fn is_a_field(text: &str) -> bool {
    let is_short = |part: &str| reading_length(part) < *LENGTHS.start();
    text.split_once([':', '：']).is_some_and(|(label, value)| is_short(label) && is_short(value))
}

/// The line as written, after the titles that say what it is about, and with its children under it.
pub fn as_entry(line: &Fragment, children: &[Fragment]) -> String {
    let subject = subject_of(line);
    let tag = line.tag.as_ref().map_or(0..0, |tag| tag.place.clone());
    let mut text = unwrapped(&[&line.text[..tag.start], line.text[tag.end..].trim_start()].concat());
    if !subject.is_empty() {
        text = format!("{subject} — {text}");
    }
    for child in children.iter().filter(|child| child.is_prose()) {
        let outer = children.iter().filter(|outer| outer.id != child.id && outer.extent.contains(&child.lines.start));
        text += &format!("\n{}- {}", "  ".repeat(1 + outer.count()), unwrapped(&child.text));
    }
    text
}

/// Its project, and the titles that say what it is about. One such as "Ada's log, 2026-03-08" names the note.
fn subject_of(line: &Fragment) -> String {
    let names_the_note = |title: &str| {
        line.headings.first().is_some_and(|first| first == title)
            && line.place.day().is_some()
            && Cue::Diary.is_in(&fold(title))
    };
    let titles =
        line.titles().filter(|title| theme_named_by(title).is_none() && !names_the_note(title)).map(bare_title);
    let subjects = titles.filter(|title| !names_no_subject(title) && !title.starts_with(['(', '（']));
    line.labels.scope.clone().into_iter().chain(subjects).collect::<Vec<String>>().join(" › ")
}

/// Without its date, its number and its ornaments.
fn bare_title(title: &str) -> String {
    pattern!(
        ASIDE = r"^\W*\d\d?[.、)] |[(（][^()（）]*\d\d:\d\d[^()（）]*[)）]|^\W*\d\d?:\d\d(?: ?[-–~] ?\d\d?:\d\d)?(?: ?[A-Z]{2,4}\b)?|[(（][^\p{L}()（）#]*[)）]|[\p{So}\x{FE0F}\x{200D}]"
    );
    let undated = dates::blanked_in(title);
    let words = ASIDE.replace_all(&undated, " ").split_whitespace().collect::<Vec<&str>>().join(" ");
    words.trim_matches([' ', ':', '：', '-', '—', '–', '|', '#', '>']).to_owned()
}

fn unwrapped(text: &str) -> String {
    pattern!(WRAP = r"[ \t]*\n[ \t>]*");
    WRAP.replace_all(text, " ").into_owned()
}
