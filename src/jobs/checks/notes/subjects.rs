//! Whether the headings over two lines leave them free to be about one thing.

use std::collections::BTreeSet;

use super::sentence::{Sentence, telling_words};
use crate::text::{Cue, blanked, dates, fold, pattern, without_cues};
use crate::workspace::Fragment;
use crate::workspace::layout::is_user_file;
use crate::workspace::sameness::tokens;

/// The words by which a title names something. A date, a time of day and a word such as "Changes" name nothing.
fn named_by(title: &str) -> BTreeSet<String> {
    pattern!(
        TIME = r"\b\d\d?:\d\d(?::\d\d)?(?: ?[-–~] ?\d\d?:\d\d)?(?: ?[ap]m)?(?: ?(?:utc|gmt|[a-z][a-z]?s?t)\b(?:[+-]\d+)?)?|^\W*\d\d?[.、)] "
    );
    let folded = fold(title);
    let times = TIME.find_iter(&folded).map(|time| time.range());
    let undated = blanked(&folded, times.chain(dates::find(&folded).into_iter().map(|date| date.place)));
    telling_words(&tokens(&without_cues(&undated, &[Cue::Kind, Cue::Occasion])))
}

pub fn names_no_subject(title: &str) -> bool {
    named_by(title).is_empty()
}

fn subject_over(line: &Fragment) -> BTreeSet<String> {
    // The name of a topic file opens with its kind, as in "project_till".
    let stem = line.path.stem();
    let name = ["project_", "feedback_", "reference_", "user_"]
        .iter()
        .find_map(|kind| stem.strip_prefix(kind))
        .unwrap_or(stem);
    let page = Some(name.replace(['-', '_'], " ")).filter(|_| line.place.is_page() && !is_user_file(&line.path));
    line.titles().chain(page.as_deref()).flat_map(named_by).collect()
}

/// The newer line stands under nothing that the entry lacks. And it has the entry's subject, unless `shared_words` name
/// one by themselves: "Port: 80" is about whatever stands over it.
pub fn agree(entry: &Sentence, newer: &Sentence, shared_words: usize) -> bool {
    let only_over_it = &subject_over(newer.fragment()) - &telling_words(&newer.tokens);
    entry.fragment().labels.scope == newer.fragment().labels.scope
        && (only_over_it.is_empty() || only_over_it.is_subset(&entry.reach()))
        && (shared_words >= 2 || subject_over(entry.fragment()).is_subset(&newer.reach()))
}
