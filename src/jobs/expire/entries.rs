//! Which entries and sections of MEMORY.md have run out.

use std::collections::HashSet;

use anyhow::Result;

use super::planner::{ExpiryPlan, ExpiryPlanner};
use crate::base::{EntryKey, OperationId, WorkspacePath, explain};
use crate::config::Job;
use crate::history::Edit;
use crate::history::archive::{self, Leaving, Occasion};
use crate::review::{Destination, EntryRef, Evidence, Phrase, Step, Suggestion, SuggestionKind};
use crate::store::{Archived, Status};
use crate::text::names_a_coming_time;
use crate::workspace::markdown::Outline;
use crate::workspace::{Document, Fragment, Shape};

impl ExpiryPlanner<'_> {
    pub(super) fn plan_entries(&self, core: &Document, operation: &OperationId, plan: &mut ExpiryPlan) -> Result<()> {
        let expired = self.expired_in(core);
        plan.findings.extend(core.fragments.iter().filter_map(|entry| self.suggest_if_undated_and_due(core, entry)));
        let Some((first, others)) = expired.split_first() else { return Ok(()) };
        let count = count_entries(core, &expired);
        let bytes: usize = expired.iter().map(|entry| core.source(entry.extent.clone()).len()).sum();
        let is_large_share = bytes * 100 > core.text.len() * usize::from(self.limits.max_percent);
        if count > self.limits.max_entries.into() && is_large_share {
            // So much at once is for the owner to confirm.
            let suggestion = suggest_expiry(core, first, Phrase::new("why-many", &[&count]), &expired);
            let evidence = others.iter().map(|entry| Evidence::of(entry)).collect();
            plan.findings.push(Suggestion { evidence, ..suggestion });
            return Ok(());
        }
        self.archive_entries(core, &expired, operation, plan)
    }

    fn is_over(&self, entry: &Fragment) -> bool {
        entry.last_day(self.limits).is_some_and(|last| last < self.today)
    }

    /// A line that was dated later than its section, as an accepted correction is, counts from its own date.
    fn is_renewed(&self, core: &Document, entry: &Fragment) -> bool {
        let is_later =
            entry.tag.is_none() && entry.holder.is_some_and(|holder| core.fragments[holder].date < entry.date);
        let last_day = entry.priority.zip(entry.date).and_then(|(priority, date)| priority.last_day(date, self.limits));
        is_later && last_day.is_some_and(|last| last >= self.today)
    }

    /// In the order of the file, and none inside another.
    fn expired_in<'d>(&self, core: &'d Document) -> Vec<&'d Fragment> {
        let refusals =
            self.earlier.all().filter(|item| item.kind == SuggestionKind::Expiry && item.status == Status::Rejected);
        let refused: HashSet<EntryKey> =
            refusals.flat_map(|item| &item.steps).filter_map(Step::removed).map(EntryRef::key).collect();
        let marked = Outline::of(core).lines_under_keep_marks();
        let stays = |entry: &Fragment| {
            let is_live = entry.tag.is_some() && !self.is_over(entry);
            let looks_ahead = entry.is_prose() && names_a_coming_time(&entry.plain, entry.date, self.today);
            let is_kept_by_user = refused.contains(&entry.key())
                || self.sightings.was_brought_back(entry.key())
                || marked.iter().any(|lines| lines.contains(&entry.lines.start));
            is_live || looks_ahead || is_kept_by_user || self.is_renewed(core, entry)
        };
        let mut expired: Vec<&Fragment> = Vec::new();
        for entry in core.fragments.iter().filter(|entry| self.is_over(entry)) {
            expired.extend(removable_pieces(core, entry, &stays));
            if !core.can_do_without(&entry.extent) {
                let why = "it holds a link's definition or half of a pair of marks";
                self.warnings.add(format!("{}:{} has run out, but stays, as {why}", entry.path, entry.line()));
            }
        }
        expired.sort_by_key(|entry| entry.lines.start);
        expired.dedup_by(|inner, outer| inner.lines.start < outer.extent.end);
        expired
    }

    /// A tag without a date counts from the day on which the history first had it, which is only a guess.
    fn suggest_if_undated_and_due(&self, core: &Document, entry: &Fragment) -> Option<Suggestion> {
        let tag = entry.tag.as_ref().filter(|_| entry.last_day(self.limits).is_none())?;
        let first_seen = self.sightings.first_seen(entry)?;
        if tag.priority.last_day(first_seen, self.limits)? >= self.today {
            return None;
        }
        let stays = |inner: &Fragment| inner.id != entry.id && (inner.tag.is_some() || self.is_renewed(core, inner));
        let pieces = removable_pieces(core, entry, &stays);
        let reason = Phrase::new("why-undated", &[&tag.priority, &first_seen]);
        (!pieces.is_empty()).then(|| suggest_expiry(core, entry, reason, &pieces))
    }

    fn archive_entries(
        &self,
        core: &Document,
        expired: &[&Fragment],
        operation: &OperationId,
        plan: &mut ExpiryPlan,
    ) -> Result<()> {
        let to = self.workspace.layout.expired_entries(self.today);
        let addition = match self.addition_to_archive(core, expired, &to, operation) {
            Ok(addition) => addition,
            Err(error) => {
                self.warnings.add(format!("no entry was archived: {}", explain(&error)));
                return Ok(());
            }
        };
        let in_archive = archive::entries(&self.workspace.decode(&to, addition.after.as_deref())?);
        let added = &in_archive[in_archive.len().saturating_sub(expired.len())..];
        for (entry, copy) in expired.iter().zip(added) {
            let to_line = Some(copy.lines.start + 1);
            plan.moves.archived.push(Archived { citation: entry.citation(), to: to.clone(), to_line });
        }
        let rest = core.without(expired.iter().map(|entry| entry.extent.clone()));
        plan.edits.extend([addition, Edit::between(core, &rest)]);
        Ok(())
    }

    fn addition_to_archive(
        &self,
        core: &Document,
        expired: &[&Fragment],
        to: &WorkspacePath,
        operation: &OperationId,
    ) -> Result<Edit> {
        self.workspace.check_writable(&core.path)?;
        self.workspace.check_writable(to)?;
        let mut leaving = Vec::new();
        for entry in expired {
            let reason = format!("{} expired", entry.priority.map(|priority| priority.to_string()).unwrap_or_default());
            let occasion = Occasion { date: self.today, reason, operation: operation.clone() };
            leaving.push(Leaving::new(entry, core.source(entry.extent.clone()), &occasion));
        }
        Ok(archive::add(&self.workspace.document(to)?, &leaving))
    }
}

/// The largest pieces under `outer` that hold nothing which has to stay.
fn removable_pieces<'d>(
    core: &'d Document,
    outer: &'d Fragment,
    stays: &impl Fn(&Fragment) -> bool,
) -> Vec<&'d Fragment> {
    let inside = core.inside(outer);
    if stays(outer) {
        return Vec::new();
    }
    if !inside.iter().any(stays) && core.can_do_without(&outer.extent) {
        return vec![outer];
    }
    // Rows and lines of code cannot leave one by one.
    let is_child = |inner: &&Fragment| {
        inner.holder.is_some_and(|holder| core.fragments[holder].id == outer.id)
            && !matches!(inner.shape, Shape::Row | Shape::Code)
    };
    inside.iter().filter(is_child).flat_map(|child| removable_pieces(core, child, stays)).collect()
}

/// A section counts for the entries in it.
fn count_entries(core: &Document, pieces: &[&Fragment]) -> usize {
    let is_entry = |inner: &&Fragment| inner.is_prose() && inner.parent.is_none();
    pieces.iter().map(|piece| core.inside(piece).iter().filter(is_entry).count().max(1)).sum()
}

fn suggest_expiry(core: &Document, target: &Fragment, reason: Phrase, pieces: &[&Fragment]) -> Suggestion {
    let steps = pieces.iter().map(|piece| Step::remove(core, piece, Destination::Expired)).collect();
    Suggestion::standing(Job::Expire, SuggestionKind::Expiry, target, reason, steps)
}
