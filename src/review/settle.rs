//! Accepts, rejects and reopens suggestions.

use anyhow::Result;

use super::cited_lines::CitedFiles;
use super::edits::{Draft, Outdated, check_that_it_changes, steps_with_words};
use super::folder::ReportFolder;
use super::phrase::Phrase;
use super::probation::Acceptance;
use super::suggestion::{Suggestion, SuggestionKind};
use super::{authority, learning};
use crate::base::{OperationId, SuggestionId, nearest_hint, refused};
use crate::config::Job;
use crate::history::archive::Occasion;
use crate::history::{Channel, Detail, History, Operation, Record, Writer};
use crate::store::{OperationKind, Status, Store};
use crate::text::{Language, count};

/// The suggestion with an id that a person typed.
pub fn find_suggestion(store: &Store, typed: &str) -> Result<Suggestion> {
    if let Some(item) = store.suggestion::<Suggestion>(&typed.trim().to_lowercase().into())? {
        return Ok(item);
    }
    let open = store.open_suggestion_ids()?;
    let hint = nearest_hint(typed, open.iter().map(|id| &**id), "`memsleep review` lists the open ones.");
    Err(refused(format!("there is no suggestion `{typed}`"), hint))
}

#[derive(Clone, Copy)]
pub struct Settler<'a> {
    pub writer: &'a Writer<'a>,
    /// How the answer reached us.
    pub channel: Channel,
    pub learn_after: u16,
}

impl Settler<'_> {
    /// `words` are the user's own for the entry.
    pub fn accept(&self, id: &str, words: Option<&str>) -> Result<Record> {
        let History { workspace, clock, warnings, .. } = self.writer.history;
        let mut item = self.find_open(id)?;
        if let Some(words) = words {
            check_that_it_changes(&item, words)?;
            item.steps = steps_with_words(&item, words, clock.today())?;
        }
        self.check_authority(&item, "accept")?;
        if item.needs_text() {
            return Err(needs_words(&item.id));
        }
        // Tidy has made room for what it adds, in its other suggestions.
        for revision in Draft::preview(workspace, &item.steps).iter().filter(|_| item.job != Job::Tidy) {
            if let Some(warning) = revision.overflow_warning(self.writer.history.workspace) {
                warnings.add(warning.as_text(Language::English).replace("Warning: ", ""));
            }
        }
        let name = format!("{} {}", item.kind, item.id);
        match self.commit_accept(std::slice::from_ref(&item), &format!("accepted {name}"), &name) {
            Err(error) if error.is::<Outdated>() => {
                let job = if matches!(item.job, Job::Tidy | Job::Drift) { item.job } else { Job::Reflect };
                let hint = format!("Nothing was edited. The next {job} looks at the new line.");
                self.set_aside(find_suggestion(self.writer.history.store, id)?)?;
                Err(refused(format!("suggestion {id} is obsolete: {error}"), hint))
            }
            result => result,
        }
    }

    pub fn reject(&self, id: &str) -> Result<Record> {
        let item = self.find_open(id)?;
        self.check_authority(&item, "reject")?;
        let record = self.commit_reject(std::slice::from_ref(&item), &format!("rejected {} {}", item.kind, item.id))?;
        learning::count_rejection(self.writer.history.store, &item, self.learn_after, ReportFolder::of(self.writer))?;
        Ok(record)
    }

    /// Takes a rejection back.
    pub fn reopen(&self, mut item: Suggestion) -> Result<Record> {
        let History { store, clock, .. } = self.writer.history;
        let summary = format!("reopened {} {}", item.kind, item.id);
        item.close(Status::Ready, None);
        item.opened = clock.today();
        let plan = |_: &OperationId| Ok(Operation::new(OperationKind::Undo, &summary, Vec::new()));
        self.writer.commit_with(plan, |_| item.save(store))
    }

    /// Accepts several suggestions as one operation. `Draft::keep_compatible` says which can be.
    pub fn accept_all(&self, items: &[Suggestion]) -> Result<Record> {
        self.commit_accept(items, &format!("accepted {}", count(items.len(), "suggestion")), bulk_reason(self.channel))
    }

    /// Rejects several suggestions as one operation. That says nothing about any one kind, so it proposes no mute rule.
    pub fn reject_all(&self, items: &[Suggestion]) -> Result<Record> {
        self.commit_reject(items, &format!("rejected {}", count(items.len(), "suggestion")))
    }

    fn find_open(&self, id: &str) -> Result<Suggestion> {
        let item = find_suggestion(self.writer.history.store, id)?;
        if item.is_open() {
            return Ok(item);
        }
        let remark = item.remark.map(|remark| remark.as_text(Language::English) + " ").unwrap_or_default();
        let hint = remark + "`memsleep review` lists the open ones.";
        Err(refused(format!("suggestion {id} is already {}", item.status), hint))
    }

    /// Decided anew, on the files as they are and on the words that would be written. Other words never lower it.
    fn check_authority(&self, item: &Suggestion, verb: &str) -> Result<()> {
        if self.channel.is_the_owners() {
            return Ok(());
        }
        let history = self.writer.history;
        let mut versions = [item.clone(), find_suggestion(history.store, &item.id)?];
        let mut files = CitedFiles::new(history);
        versions.iter_mut().for_each(|version| _ = files.follow(version));
        authority::assign(history.workspace, versions.iter_mut().collect(), false);
        let Some(why) = versions.iter().find_map(|version| version.for_owner.as_ref()) else { return Ok(()) };
        let hint = format!("{} They can run `memsleep {verb} {}`.", why.as_text(Language::English), item.id);
        Err(refused(format!("only the owner answers suggestion {}", item.id), hint))
    }

    /// `reason` is noted in the archive.
    fn commit_accept(&self, items: &[Suggestion], summary: &str, reason: &str) -> Result<Record> {
        let History { workspace, clock, .. } = self.writer.history;
        let plan = |id: &OperationId| {
            let occasion = Occasion { date: clock.today(), reason: reason.to_owned(), operation: id.clone() };
            let mut operation =
                Operation::new(OperationKind::Accept, summary, Draft::edits_of(workspace, items, occasion)?);
            operation.detail.accepted = items.iter().map(|item| item.id.clone()).collect();
            operation.channel = Some(self.channel);
            Ok(operation)
        };
        self.writer.commit_with(plan, |record| self.close_all(items, Status::Accepted, record))
    }

    fn commit_reject(&self, items: &[Suggestion], summary: &str) -> Result<Record> {
        let plan = |_: &OperationId| {
            Ok(Operation { channel: Some(self.channel), ..Operation::new(OperationKind::Reject, summary, Vec::new()) })
        };
        self.writer.commit_with(plan, |record| self.close_all(items, Status::Rejected, record))
    }

    fn close_all(&self, items: &[Suggestion], status: Status, record: &Record) -> Result<()> {
        let History { store, clock, .. } = self.writer.history;
        let acceptance = Acceptance { operation: record.id.clone(), channel: record.channel, day: clock.today() };
        // As it is stored: the owner's own words stand for one accept only.
        for Suggestion { id, .. } in items {
            let mut item = find_suggestion(store, id)?;
            item.close(status, None);
            item.acceptance = (status == Status::Accepted).then(|| acceptance.clone());
            item.save(store)?;
        }
        Ok(())
    }

    /// Closes a suggestion whose lines have changed, or lets it sleep if they are missing.
    fn set_aside(&self, mut item: Suggestion) -> Result<()> {
        let History { store, clock, .. } = self.writer.history;
        if CitedFiles::new(self.writer.history).follow(&mut item) {
            item.close(Status::Obsolete, Some(Phrase::new("target-changed", &[])));
        } else {
            item.sleep(clock.today());
        }
        item.save(store)
    }
}

fn needs_words(id: &SuggestionId) -> anyhow::Error {
    refused(
        format!("suggestion {id} has no safe edit, so it needs your words"),
        format!("Run `memsleep accept {id} --text \"the entry as it should be\"`, or edit the file by hand."),
    )
}

/// What the archive says of a line that left with several suggestions at once.
pub(super) fn bulk_reason(channel: Channel) -> &'static str {
    if channel == Channel::Autopilot { "autopilot" } else { "accept --all" }
}

/// Reopens the suggestions whose accept an operation took back, and the other way round. Rejections stay, and what
/// the autopilot had accepted becomes one.
pub fn follow_history(history: History, detail: &Detail) -> Result<()> {
    let History { workspace, store, clock, .. } = history;
    for id in detail.reopened.iter().chain(&detail.accepted) {
        let follows_history = |item: &Suggestion| item.status != Status::Rejected || item.by_autopilot().is_some();
        let Some(mut item) = store.suggestion::<Suggestion>(id)?.filter(follows_history) else {
            continue;
        };
        let is_from_notes = item.evidence.iter().all(|seen| workspace.place_of(&seen.citation.path).day().is_some());
        let status = if detail.accepted.contains(id) {
            Status::Accepted
        } else if item.by_autopilot().is_some() {
            Status::Rejected
        } else if item.kind == SuggestionKind::Contradiction && is_from_notes {
            // `Suggestions::advance` makes it ready again if it was.
            Status::Watching
        } else {
            Status::Ready
        };
        item.close(status, None);
        item.opened = clock.today();
        item.save(store)?;
    }
    Ok(())
}
