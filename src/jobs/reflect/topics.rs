//! Which conflicts count among an index and its topic files, and from a journal.
//!
//! A topic file is dense, and its time says only that some line of it is new. So two of their lines that share a subject
//! are mostly about two cases of it, and the rules are believed only where one line is nearly the other. The same
//! goes for a journal, whose entries sum up whole conversations.

use std::collections::HashSet;

use super::snapshot::Snapshot;
use crate::claims::{Statement, Words};
use crate::ids::FragmentId;
use crate::judge::{Conflict, Reason};
use crate::layout::{Place, Role, WorkspacePath};
use crate::suggestions::BY_MODEL;
use crate::text::{Cue, dates, pattern};
use crate::workspace::{IndexLine, Shape};

/// The share of the shorter line's words that the other must have, and the share of the longer one's.
const OF_SHORTER: f32 = 0.75;
const OF_LONGER: f32 = 0.45;
/// The share of an entry's words that a line must have which says that it changed.
const OF_CHANGED: f32 = 0.6;
/// How specific the shared words must be. Rows of two tables often share just a name.
const LEAST_SHARED: f32 = 2.0;
const LEAST_SHARED_BY_ROWS: f32 = 4.0;

pub fn keep_credible(conflicts: &mut Vec<Conflict>, snapshot: &Snapshot) {
    conflicts
        .retain(|found| found.evidence.fragment.place != Place::Journal || found.rule == BY_MODEL || are_twins(found));
    if !snapshot.workspace.has_an_index() {
        return;
    }
    let is_credible = |found: &Conflict| is_figure_missing(found, snapshot).unwrap_or_else(|| are_twins(found));
    conflicts.retain(|found| found.evidence.role == Role::Note || found.rule == BY_MODEL || is_credible(found));
    // A line of the index follows its topic file, so one finding is enough for both.
    let hit: HashSet<(FragmentId, &WorkspacePath)> =
        conflicts.iter().map(|found| (found.evidence.fragment.id, &found.entry.fragment.path)).collect();
    conflicts.retain(|found| {
        !found.entry.sums_up.as_ref().is_some_and(|topic| hit.contains(&(found.evidence.fragment.id, topic)))
    });
}

/// Where a line of the index differs from its own topic file in a figure: whether that file lacks the line's figure.
fn is_figure_missing(found: &Conflict, snapshot: &Snapshot) -> Option<bool> {
    let Reason::Value { old, .. } = &found.reason else { return None };
    let is_own_topic = found.entry.sums_up.as_ref() == Some(&found.evidence.fragment.path);
    let topic =
        snapshot.document_of(found.evidence.fragment).filter(|_| is_own_topic && old.contains(char::is_numeric))?;
    pattern!(DIGITS = r"\d+");
    let in_topic: HashSet<&str> = DIGITS.find_iter(topic.body()).map(|digits| digits.as_str()).collect();
    let has_it = DIGITS.find_iter(old).all(|digits| in_topic.contains(digits.as_str()));
    // A single digit may be spelled out there, or count the items of a list.
    (!found.is_explicit).then_some(old.len() > 1 && !has_it)
}

fn are_twins(found: &Conflict) -> bool {
    let both = [found.entry, found.evidence];
    if matches!(found.reason, Reason::Opposite) && both.iter().all(|line| line.cues.has_any(&[Cue::Negation, Cue::Off]))
    {
        return false;
    }
    // Each tells of its own day.
    let has_a_date = |line: &&Statement| !dates::find(&line.fragment.plain).is_empty();
    if matches!(found.reason, Reason::Value { .. }) && !found.is_explicit && both.iter().all(has_a_date) {
        return false;
    }
    let (of_entry, of_evidence) = (own_words(found.entry), own_words(found.evidence));
    let shares = [of_entry.share_in(&found.evidence.mentions), of_evidence.share_in(&found.entry.mentions)];
    // A line that says what changed, and why, is often much the longer.
    let are_alike = (found.is_explicit && shares[0] >= OF_CHANGED)
        || (shares[0].max(shares[1]) >= OF_SHORTER && shares[0].min(shares[1]) >= OF_LONGER);
    let has_row = both.iter().any(|line| line.fragment.shape == Shape::Row);
    are_alike
        && of_entry.shared_with(&found.evidence.mentions) >= if has_row { LEAST_SHARED_BY_ROWS } else { LEAST_SHARED }
}

/// Without the title in an index's link, and without the reasons that follow a line's first sentence.
fn own_words(line: &Statement) -> Words {
    let text = &line.fragment.text;
    let hook = IndexLine::of(line.fragment).map(|index_line| index_line.hook).filter(|hook| !hook.is_empty());
    let start = hook.map_or(0, |hook| hook.start);
    let end = [". ", "。"].iter().filter_map(|stop| text[start..].find(stop)).min().map_or(text.len(), |at| start + at);
    Words::of(line.tokens.iter().filter(|token| (start..end).contains(&token.span.start)))
}
