//! Adds a new finding to the open suggestion that is about the same thing.

use std::ops::Range;

use super::step::Step;
use super::suggestion::{Suggestion, SuggestionKind};
use crate::config::Job;
use crate::text::{changed_spans, with_replacements};

const MAX_EVIDENCE: usize = 50;

pub fn absorb(item: &mut Suggestion, mut finding: Suggestion) {
    // No rule words a model's finding, or adds to its evidence.
    if item.is_by_model() && !finding.is_by_model() && finding.job != Job::Expire {
        item.risk = item.risk.max(finding.risk);
        return;
    }
    // The code has changed since the earlier finding, or the model would not have been asked.
    if finding.job == Job::Drift && finding.is_by_model() {
        (item.evidence, item.is_standing) = (std::mem::take(&mut finding.evidence), false);
        return take_proposal(item, finding);
    }
    let overrules = finding.is_by_model() && !item.is_by_model();
    let replaces_proposal = finding.is_standing || overrules || is_better_correction(&finding, item);
    // A promotion that holds a note back is expire's from then on.
    if finding.job == Job::Expire && item.job != Job::Expire {
        item.job = Job::Expire;
        item.is_standing = true;
        item.reason = finding.reason.clone();
    }
    item.risk = item.risk.max(finding.risk);
    item.score = item.score.max(finding.score);
    if finding.is_standing && item.is_standing {
        item.evidence.clear();
    }
    for new in std::mem::take(&mut finding.evidence) {
        if item.evidence.len() < MAX_EVIDENCE && (item.is_standing || !item.cites(&new)) {
            item.evidence.push(new);
        }
    }
    let is_the_models_own = item.is_by_model() && !finding.is_by_model();
    if replaces_proposal && (item.is_standing || !finding.is_standing) && !is_the_models_own {
        if item.is_by_model() && item.kind == SuggestionKind::Contradiction {
            keep_earlier_corrections(item, &mut finding);
        }
        take_proposal(item, finding);
    }
}

/// A later value wins, and so does a strong model's later edit. Another later mention must be surer, or bring an edit.
fn is_better_correction(finding: &Suggestion, item: &Suggestion) -> bool {
    let is_news = finding.evidence.iter().any(|new| !item.cites(new)) && finding.last_seen() >= item.last_seen();
    let is_surer = finding.score > item.score || (item.needs_text() && !finding.needs_text());
    let has_new_value = finding.new_value.is_some() || (finding.is_by_model() && !finding.needs_text());
    let is_better = has_new_value || (item.new_value.is_none() && is_surer);
    item.kind == SuggestionKind::Contradiction && is_news && is_better
}

pub fn take_proposal(item: &mut Suggestion, finding: Suggestion) {
    if !Step::same(&item.steps, &finding.steps) {
        item.round += 1;
    }
    item.steps = finding.steps;
    item.reason = finding.reason;
    item.new_value = finding.new_value;
    item.target = finding.target;
    item.contested = finding.contested;
    item.rule = finding.rule;
    item.is_classed = finding.is_classed;
    item.is_unchecked = false;
}

/// A later correction of one place leaves an open one of another place in the same entry standing.
fn keep_earlier_corrections(item: &Suggestion, finding: &mut Suggestion) {
    let ([Step::Rewrite { entry, text: earlier, .. }], [Step::Rewrite { text: later, .. }]) =
        (&item.steps[..], &mut finding.steps[..])
    else {
        return;
    };
    let mut spans = changed_spans(&entry.text, later);
    let is_apart = |span: &Range<usize>| spans.iter().all(|(own, _)| span.end < own.start || own.end < span.start);
    let others: Vec<_> = changed_spans(&entry.text, earlier).into_iter().filter(|(span, _)| is_apart(span)).collect();
    spans.extend(others);
    *later = with_replacements(&entry.text, spans);
}
