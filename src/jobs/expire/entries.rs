//! Which entries and sections of MEMORY.md have run out.

use std::collections::HashSet;

use anyhow::Result;

use super::{Archived, Moves};
use crate::config::Job;
use crate::history::archive::{self, Leaving};
use crate::history::{Edit, sightings};
use crate::review::{Book, Evidence, Kind, Phrase, Shelf, Status, Step, Suggestion};
use crate::site::Site;
use crate::workspace::{Document, Fragment, Shape};

/// The largest pieces under `outer` that hold nothing which has to stay.
fn pieces<'a>(core: &'a Document, outer: &'a Fragment, stays: &impl Fn(&Fragment) -> bool) -> Vec<&'a Fragment> {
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
    inside.iter().filter(is_child).flat_map(|child| pieces(core, child, stays)).collect()
}

pub fn plan(site: &Site, book: &Book, core: &Document, operation: &str, moves: &mut Moves) -> Result<()> {
    let (limits, today, store) = (&site.config.expire, site.today(), site.store()?);
    let (seen, mut kept): (_, HashSet<i64>) = (sightings::all(store)?, sightings::returned(store)?);
    let refused = book
        .all()
        .filter(|item| item.kind == Kind::Expiry && item.status == Status::Rejected)
        .flat_map(|item| &item.steps);
    kept.extend(refused.filter_map(|step| {
        if let Step::Remove { entry, .. } = step {
            Some(crate::text::key_of([&*entry.path, &entry.text]))
        } else {
            None
        }
    }));
    let is_over = |entry: &Fragment| entry.last_day(limits).is_some_and(|last| last < today);
    // A line that was dated later than its section, as an accepted correction is, counts from its own date.
    let is_renewed = |entry: &Fragment| {
        let is_later =
            entry.tag.is_none() && entry.holder.is_some_and(|holder| core.fragments[holder].date < entry.date);
        is_later
            && entry
                .priority
                .zip(entry.date)
                .and_then(|(priority, date)| priority.last_day(date, limits))
                .is_some_and(|last| last >= today)
    };
    let stays = |entry: &Fragment| {
        (entry.tag.is_some() && !is_over(entry)) || kept.contains(&entry.text_key()) || is_renewed(entry)
    };
    let mut expired: Vec<&Fragment> =
        core.fragments.iter().filter(|entry| is_over(entry)).flat_map(|entry| pieces(core, entry, &stays)).collect();
    for entry in core.fragments.iter().filter(|entry| is_over(entry) && !core.can_do_without(&entry.extent)) {
        site.warn(format!(
            "{}:{} has run out, but stays, as it holds a link's definition or half of a pair of marks",
            entry.path,
            entry.line()
        ));
    }
    expired.sort_by_key(|entry| entry.lines.start);
    expired.dedup_by(|inner, outer| inner.lines.start < outer.extent.end);
    let removals =
        |entries: &[&Fragment]| entries.iter().map(|entry| Step::remove(core, entry, Shelf::Expired)).collect();

    for entry in core.fragments.iter().filter(|entry| entry.last_day(limits).is_none()) {
        let first_seen = seen.get(&entry.text_key()).map(|seen| site.day_of(seen.at));
        let Some((tag, first_seen)) = entry.tag.as_ref().zip(first_seen) else { continue };
        let is_due = tag.priority.last_day(first_seen, limits).is_some_and(|last| last < today);
        let parts = pieces(core, entry, &|inner| inner.id != entry.id && (inner.tag.is_some() || is_renewed(inner)));
        if is_due && !parts.is_empty() {
            moves.findings.push(Suggestion::standing(
                Job::Expire,
                Kind::Expiry,
                entry,
                Phrase::new("why-undated", &[&tag.priority, &first_seen]),
                removals(&parts),
            ));
        }
    }

    let count: usize = expired
        .iter()
        .map(|entry| {
            core.inside(entry).iter().filter(|inner| inner.is_prose() && inner.parent.is_none()).count().max(1)
        })
        .sum();
    let bytes: usize = expired.iter().map(|entry| core.source(entry.extent.clone()).len()).sum();
    let Some(first) = expired.first() else { return Ok(()) };
    if count > limits.max_entries.into() && bytes * 100 > core.text.len() * usize::from(limits.max_percent) {
        let suggestion = Suggestion::standing(
            Job::Expire,
            Kind::Expiry,
            first,
            Phrase::new("why-many", &[&count]),
            removals(&expired),
        );
        moves.findings.push(Suggestion {
            evidence: expired[1..].iter().map(|entry| Evidence::of(entry)).collect(),
            ..suggestion
        });
        return Ok(());
    }
    let leaving = |entry: &&Fragment| {
        let reason = format!("{} expired", entry.priority.map(|priority| priority.to_string()).unwrap_or_default());
        Leaving::new(entry, core.source(entry.extent.clone()), today, &reason, operation)
    };
    let to = archive::expired_file(today);
    let addition = [&core.path, &to]
        .into_iter()
        .try_for_each(|path| site.workspace.check_writable(path))
        .and_then(|()| archive::add(&site.workspace, &to, &expired.iter().map(leaving).collect::<Vec<_>>()));
    let addition = match addition {
        Ok(addition) => addition,
        Err(error) => {
            site.warn(format!("no entry was archived: {}", crate::problem::explain(&error)));
            return Ok(());
        }
    };
    let stored = archive::entries(&Document::decode(&to, addition.after.as_deref())?);
    let lines = stored[stored.len().saturating_sub(expired.len())..].iter().map(|stored| stored.lines.start + 1);
    moves.archived.extend(expired.iter().zip(lines).map(|(entry, line)| Archived {
        citation: entry.citation(),
        to: to.clone(),
        to_line: Some(line),
    }));
    let rest = core.without(expired.iter().map(|entry| entry.extent.clone()));
    moves.edits.extend([addition, Edit::between(core, &rest)]);
    Ok(())
}
