//! Picks the lines that say how an entity is, and not what happened to it one day.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::layout::{Place, is_user_file};
use crate::store::index::Line;
use crate::text::terms::{find_word, wording};
use crate::text::{Cue, fold, reading_length};
use crate::workspace::Work;

/// How many facts go into one suggestion.
pub const MOST_FACTS: usize = 5;

/// The best few lines about something with these folded names, oldest first. Long-term memory and the newest are best.
pub fn facts_about<'l>(names: &[String], lines: &'l [Line]) -> Vec<&'l Line> {
    let is_of_the_owner = |line: &Line| is_user_file(&line.citation.path) && key_of(line).is_some();
    let gives_the_name = |line: &Line| {
        key_of(line).is_some_and(|key| Cue::OwnPerson.is_in(&key)) && names.iter().any(|name| line.names(name))
    };
    let is_the_owner = lines.iter().any(|line| is_of_the_owner(line) && gives_the_name(line));
    let is_about_it = |line: &&Line| {
        (is_the_owner && is_of_the_owner(line))
            || names.iter().any(|name| describes(line, name) || is_in_its_section(line, name))
    };
    let mut facts: Vec<&Line> = lines.iter().filter(is_about_it).filter(|line| can_be_fact(line)).collect();
    facts.sort_by_key(|line| {
        Reverse((line.place.is_long_term(), names.iter().any(|name| describes(line, name)), line.date))
    });
    // One that is copied from day to day with new figures is one fact.
    let mut wordings = BTreeSet::new();
    facts.retain(|line| wordings.insert(wording(&line.plain).replace(|c: char| c.is_ascii_digit(), "")));
    facts.truncate(MOST_FACTS);
    facts.sort_by_key(|line| line.date);
    facts
}

pub fn can_be_fact(line: &Line) -> bool {
    let text = fold(&line.plain);
    let is_hedged = Cue::any_in(&[Cue::Plan, Cue::Question], &text) || text.ends_with(['?', ':']);
    let is_a_row = line.citation.text.starts_with('|');
    line.work.is_none_or(|work| work == Work::Over)
        && (12..=240).contains(&reading_length(&text))
        && !is_a_row
        && !is_hedged
        && !line.citation.text.hides_a_secret()
        && !line.place.is_derived()
        && line.place != Place::Instructions
}

/// Whether a line opens with a folded name, and goes on to say how it is.
pub fn describes(line: &Line, name: &str) -> bool {
    const STATING: [Cue; 7] =
        [Cue::Relation, Cue::Preference, Cue::Personal, Cue::Decision, Cue::Change, Cue::Residence, Cue::Onward];
    let text = fold(&line.plain);
    let states = |place: std::ops::Range<usize>| {
        let rest = text[place.end..].trim_start_matches("'s").trim_start();
        let is_an_entry = line.place.is_long_term() && rest.starts_with([':', '—', '=']);
        place.start <= 12
            && (rest.starts_with("is ")
                || rest.starts_with('是')
                || is_an_entry
                || STATING.into_iter().any(|cue| cue.places(rest).any(|cue| cue.start <= 6)))
    };
    line.labels.entity.as_deref().is_some_and(|entity| fold(entity) == name)
        || (find_word(&text, name).is_some_and(states) && !Cue::Once.is_in(&text))
}

/// Whether it is a "key: value" right under a heading that is little more than the name.
fn is_in_its_section(line: &Line, name: &str) -> bool {
    let heading = fold(line.nearest_heading());
    let is_its_own = find_word(&heading, name).is_some() && reading_length(&heading) <= reading_length(name) + 20;
    let is_part_of_a_story = |key: String| Cue::any_in(&[Cue::StoryTitle, Cue::Because, Cue::CauseTitle], &key);
    is_its_own
        && !key_of(line).is_none_or(is_part_of_a_story)
        && line.work.is_none()
        && !Cue::EventTitle.is_in(&heading)
}

/// Of a "key: value", folded.
fn key_of(line: &Line) -> Option<String> {
    line.plain.split_once([':', '：']).map(|(key, _)| fold(key)).filter(|key| reading_length(key) <= 20)
}
