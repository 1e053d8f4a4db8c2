//! What the history and reflect know about the hits: when each was written, and which are contradicted.

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;

use super::hit::{Hit, Written};
use super::stated_changes::{self, has_value, reach_of};
use crate::base::EntryKey;
use crate::history::{History, OutsideText};
use crate::secrets::Masked;
use crate::store::index::{Index, Line};
use crate::store::{ContestingLine, KnownConflict, SourceLines, Status, Store};
use crate::text::terms::{Terms, content, coverage, likeness, telling};
use crate::text::{fold, is_cjk};
use crate::workspace::{Citation, markdown};

/// How alike two lines must be to be one, where a secret is masked in one or a date was added.
const SAME_LINE: f32 = 0.75;

pub struct HitMarker<'a> {
    pub today: Date,
    /// A search of the past has none.
    pub history: Option<(History<'a>, OutsideText<'a>)>,
    /// The open findings of drift.
    pub outdated: Vec<KnownConflict>,
}

impl HitMarker<'_> {
    /// Says whether somebody other than the owner and the agent may have written a line.
    pub fn is_outside(&self, line: &Line) -> bool {
        self.history.as_ref().map_or(line.outside, |(_, outside_text)| outside_text.has(line))
    }

    pub fn outdated_by(&self, line: &Line) -> Option<Citation> {
        let is_on_it = |found: &&KnownConflict| {
            found.target.path == line.citation.path && is_same_text(&line.citation.text, &found.target.text)
        };
        let ContestingLine { path, line, text, .. } = self.outdated.iter().find(is_on_it)?.evidence.first()?;
        Some(Citation { path: path.clone(), line: *line, text: Masked::from_index(text.clone()) })
    }

    /// Dates the hits that have no date of their own.
    pub fn date(&self, hits: &mut [Hit]) -> Result<()> {
        let Some((history, _)) = &self.history else { return Ok(()) };
        for hit in hits.iter_mut().filter(|hit| hit.line.date.is_none()) {
            hit.written = when_written(&hit.line, *history)?;
        }
        Ok(())
    }

    /// Marks what another of the hits or an accepted change has overtaken, and both lines of an open contradiction.
    pub fn mark(&self, hits: &mut [Hit], index: &Index) -> Result<()> {
        stated_changes::mark(hits);
        hits.iter_mut().for_each(|hit| hit.outdated_by = self.outdated_by(&hit.line));
        let Some((history, _)) = self.history.as_ref().filter(|_| !hits.is_empty()) else { return Ok(()) };
        self.mark_as_read(hits, history.store, index)?;
        let mut conflicts = history.store.known_conflicts()?;
        conflicts.sort_by_key(|conflict| latest_evidence(conflict).map(|seen| seen.date));
        for conflict in &conflicts {
            match conflict.status {
                Status::Accepted => mark_overtaken(hits, conflict, index)?,
                Status::Rejected => clear_dispute(hits, conflict),
                _ => mark_disputed(hits, conflict, index)?,
            }
        }
        Ok(())
    }

    /// Marks the lines of notes that a model has found overtaken, by a line that memory still has.
    fn mark_as_read(&self, hits: &mut [Hit], store: &Store, index: &Index) -> Result<()> {
        let sources = SourceLines::in_index(index);
        for hit in hits.iter_mut().filter(|hit| !hit.line.place.is_long_term()) {
            let Some(successor) = store.successor_of(hit.line.key())? else { continue };
            let successor = sources.find(&successor)?.filter(|line| !self.is_outside(line));
            hit.superseded_by = successor.or(hit.superseded_by.take());
        }
        Ok(())
    }
}

/// A line that the history only found is no newer than that, nor than the last change of its file.
fn when_written(line: &Line, History { workspace, store, clock, .. }: History) -> Result<Written> {
    let path = &line.citation.path;
    let sighting = store.sighting(EntryKey::of_entry(path, &line.citation.text))?;
    if let Some(seen) = sighting.filter(|seen| seen.was_written) {
        let day = Some(clock.day_of(seen.at));
        return Ok(Written { not_before: day, not_after: day });
    }
    let modified = workspace.resolve(path).ok().and_then(|place| place.metadata().ok()?.modified().ok());
    let modified = modified.and_then(|time| Timestamp::try_from(time).ok());
    let earliest = modified.into_iter().chain(sighting.map(|seen| seen.at)).min();
    Ok(Written { not_before: None, not_after: earliest.map(|time| clock.day_of(time)) })
}

fn latest_evidence(conflict: &KnownConflict) -> Option<&ContestingLine> {
    conflict.evidence.iter().max_by_key(|seen| (seen.date, seen.line))
}

fn is_same_text(indexed: &Masked, stored: &str) -> bool {
    **indexed == *stored || (indexed.hides_a_secret() && likeness(&content(indexed), &content(stored)) >= SAME_LINE)
}

/// The line of the index that a piece of evidence is, wherever its note has gone since.
fn line_of(seen: &ContestingLine, index: &Index) -> Result<Option<Line>> {
    let mut lines = index.lines_of(&seen.path)?;
    if let Some(day) = seen.date.filter(|_| lines.is_empty()) {
        lines = index.prose_between(day.yesterday()?, day)?;
    }
    Ok(lines.into_iter().find(|line| is_same_text(&line.citation.text, &seen.text)))
}

fn clear_dispute(hits: &mut [Hit], rejected: &KnownConflict) {
    for hit in hits.iter_mut().filter(|hit| is_same_text(&hit.line.citation.text, &rejected.target.text)) {
        hit.disputed_by
            .take_if(|other| rejected.evidence.iter().any(|seen| is_same_text(&other.citation.text, &seen.text)));
    }
}

fn mark_disputed(hits: &mut [Hit], conflict: &KnownConflict, index: &Index) -> Result<()> {
    let target = &conflict.target;
    let is_target = |line: &Line| {
        line.citation.path == target.path
            && is_same_text(&line.citation.text, &target.text)
            && (line.heading.is_empty() || line.heading.contains(&target.heading))
    };
    let is_evidence = |line: &Line| {
        conflict
            .evidence
            .iter()
            .any(|seen| seen.path == line.citation.path && is_same_text(&line.citation.text, &seen.text))
    };
    for hit in hits {
        let other = match latest_evidence(conflict) {
            Some(seen) if is_target(&hit.line) => line_of(seen, index)?,
            _ if is_evidence(&hit.line) => index.lines_of(&target.path)?.into_iter().find(is_target),
            _ => None,
        };
        // The owner is being asked, so neither line is taken to have won.
        if let Some(other) = other {
            hit.superseded_by.take_if(|_| is_target(&hit.line));
            hit.disputed_by = Some(other);
        }
    }
    Ok(())
}

/// What an entry said before an accepted change.
struct Former {
    /// The untrue words, folded, if the finding named them.
    value: Option<String>,
    /// The rest of its terms, and those of them that are written as names.
    subject: Terms,
    names: Terms,
}

impl Former {
    fn of(conflict: &KnownConflict) -> Self {
        let text = &conflict.target.text;
        let value = conflict.contested.clone().and_then(|span| text.get(span));
        let rest = markdown::plain(&value.map_or_else(|| text.clone(), |value| text.replacen(value, " ", 1)));
        let mut subject = content(&rest);
        subject.retain(|term| term.contains(char::is_alphabetic));
        let capitalised = rest.split_whitespace().filter(|word| word.starts_with(char::is_uppercase));
        let is_a_verb = |word: &&str| word.ends_with('s') && rest.starts_with(*word);
        let names = capitalised
            .filter(|word| !is_a_verb(word))
            .flat_map(telling)
            .filter(|name| !name.contains(is_cjk))
            .collect();
        if subject.is_empty() {
            subject = telling(&conflict.target.heading);
        }
        Self { value: value.map(|value| fold(&markdown::plain(value))), subject, names }
    }

    fn is_said_by(&self, line: &Line, new_value: Option<&str>) -> bool {
        let text = fold(&line.plain);
        let has_old = self.value.as_deref().is_none_or(|old| has_value(&text, old));
        if !has_old || new_value.is_some_and(|new| has_value(&text, &fold(new))) {
            return false;
        }
        let reach = reach_of(line);
        let least_share = if self.value.is_some() { 0.5 } else { 0.9 };
        self.names.is_subset(&reach) && coverage(&self.subject, &reach) >= least_share
    }
}

fn mark_overtaken(hits: &mut [Hit], conflict: &KnownConflict, index: &Index) -> Result<()> {
    let Some(seen) = latest_evidence(conflict) else { return Ok(()) };
    let first_day = conflict.evidence.iter().filter_map(|seen| seen.date).min();
    let is_earlier = |hit: &Hit| {
        let stands_above = hit.line.citation.path == seen.path && hit.line.citation.line < seen.line;
        stands_above
            || (hit.line.citation.path != conflict.target.path
                && first_day.is_none_or(|day| hit.written.not_before < Some(day)))
    };
    let is_evidence =
        |hit: &Hit| conflict.evidence.iter().any(|seen| is_same_text(&hit.line.citation.text, &seen.text));
    let former = Former::of(conflict);
    for hit in hits.iter_mut().filter(|hit| is_earlier(hit) && !is_evidence(hit)) {
        if former.is_said_by(&hit.line, conflict.new_value.as_deref()) {
            hit.superseded_by = successor(conflict, &former, seen, index)?.or(hit.superseded_by.take());
        }
    }
    Ok(())
}

/// The entry as it is now, or where it is gone, the line that showed it to be untrue.
fn successor(conflict: &KnownConflict, former: &Former, seen: &ContestingLine, index: &Index) -> Result<Option<Line>> {
    let has_new_value =
        |line: &Line| conflict.new_value.as_deref().is_some_and(|new| has_value(&fold(&line.plain), &fold(new)));
    let is_mended = |line: &Line| has_new_value(line) && coverage(&former.subject, &reach_of(line)) >= SAME_LINE;
    match index.lines_of(&conflict.target.path)?.into_iter().find(is_mended) {
        Some(entry) => Ok(Some(entry)),
        None => line_of(seen, index),
    }
}
