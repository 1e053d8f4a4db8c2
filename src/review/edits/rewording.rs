//! `accept --text`: the user's own words in place of the proposed ones.

use std::ops::Range;

use anyhow::Result;
use jiff::civil::Date;

use crate::base::usage;
use crate::config::Job;
use crate::review::step::{EntryRef, Step};
use crate::review::suggestion::{Suggestion, SuggestionKind};
use crate::text::{cells, changed_cell, one_line};
use crate::workspace::{markdown, tags};

pub fn steps_with_words(item: &Suggestion, typed: &str, today: Date) -> Result<Vec<Step>> {
    if typed.trim().lines().skip(1).map(str::trim).any(|line| markdown::body(line) != line) {
        return Err(usage("--text has several items", "Give the words of one entry, or edit the file by hand."));
    }
    let typed = one_line(typed);
    let words = markdown::body(&typed);
    check_words(item, words)?;
    let step = match item.steps.as_slice() {
        [] => first_wording(item, words, today),
        [step] => in_place_of(step, words, stamp_of(item, today)),
        _ => None,
    };
    step.map(|step| vec![step]).ok_or_else(|| {
        let hint = if item.needs_text() {
            "Give the whole row, with its bars, or edit the file by hand."
        } else {
            "Accept it as it is, or edit the file by hand."
        };
        usage(format!("--text cannot stand for the edit of {}", item.id), hint)
    })
}

/// Accepting an untrue entry in its own words would give it the date of the note that says otherwise.
pub fn check_that_it_changes(item: &Suggestion, typed: &str) -> Result<()> {
    let words_of = |text: &str| one_line(markdown::body(text.trim()));
    let is_as_before = item.target.as_ref().is_some_and(|target| words_of(&target.text) == words_of(typed));
    if is_as_before && item.kind == SuggestionKind::Contradiction {
        return Err(usage("those are the words that the entry has now", "Change what is untrue, or reject the item."));
    }
    Ok(())
}

fn check_words(item: &Suggestion, words: &str) -> Result<()> {
    if words.is_empty() {
        return Err(usage("--text is empty", "Give the words that the entry should have."));
    }
    let Some(row) = item.target.as_ref().filter(|target| is_row(&target.text) && is_row(words)) else { return Ok(()) };
    let wanted = cells(&row.text).len();
    let given = cells(words).len();
    if wanted != given {
        return Err(usage(
            format!("the row has {wanted} cells, and --text has {given}"),
            "Give the whole row with its bars, or just the words of the cell that is untrue.",
        ));
    }
    Ok(())
}

/// The step for a suggestion that had no edit.
fn first_wording(item: &Suggestion, words: &str, today: Date) -> Option<Step> {
    let entry = item.target.clone()?;
    let text = if are_for_one_cell(words, &entry) {
        let contested = item.contested.as_ref()?;
        let cell = cells(&entry.text).into_iter().find(|cell| cell.contains(&contested.start))?;
        with_cell(&entry.text, cell, words)
    } else {
        tags::reworded(&entry.text, words)
    };
    Some(Step::Rewrite { entry, text, date: item.last_seen().or(stamp_of(item, today)) })
}

/// Git dates what is said of the code.
fn stamp_of(item: &Suggestion, today: Date) -> Option<Date> {
    (item.job != Job::Drift).then_some(today)
}

fn in_place_of(step: &Step, words: &str, stamp: Option<Date>) -> Option<Step> {
    match step.clone() {
        Step::Add { path, title, headings, text } => {
            Some(Step::Add { path, title, headings, text: tags::reworded(&text, words) })
        }
        Step::Rewrite { entry, text, date } if are_for_one_cell(words, &entry) => {
            let cell = changed_cell(&entry.text, &text).unwrap_or_default();
            Some(Step::Rewrite { text: with_cell(&entry.text, cell, words), entry, date })
        }
        Step::Rewrite { entry, date, .. } => {
            Some(Step::Rewrite { text: tags::reworded(&entry.text, words), entry, date })
        }
        Step::Remove { entry, .. } if !are_for_one_cell(words, &entry) => {
            Some(Step::Rewrite { text: tags::reworded(&entry.text, words), entry, date: stamp })
        }
        _ => None,
    }
}

fn is_row(text: &str) -> bool {
    text.starts_with('|')
}

fn are_for_one_cell(words: &str, entry: &EntryRef) -> bool {
    is_row(&entry.text) && !is_row(words)
}

fn with_cell(row: &str, cell: Range<usize>, words: &str) -> String {
    [&row[..cell.start], &words.replace('|', "\\|"), &row[cell.end..]].concat()
}
