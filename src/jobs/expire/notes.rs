//! Which daily notes go to the archive, and which are held back.

use std::collections::BTreeSet;

use super::planner::{ExpiryPlan, ExpiryPlanner};
use crate::base::{EntryKey, WorkspacePath, explain};
use crate::config::{Job, Role};
use crate::history::Edit;
use crate::jobs::checks::notes;
use crate::jobs::placing::Placer;
use crate::jobs::references::{Form, Reference, references_in};
use crate::jobs::reflect::{Promotion, Theme};
use crate::review::{EntryRef, Phrase, Risk, Step, Suggestion, SuggestionKind};
use crate::secrets::Masked;
use crate::store::{Archived, Status};
use crate::text::with_replacements;
use crate::workspace::sameness::Known;
use crate::workspace::tags::{Priority, Tag};
use crate::workspace::{Citation, Document, Fragment, markdown};

impl ExpiryPlanner<'_> {
    pub(super) fn plan_notes(
        &self,
        notes: &[Document],
        long_term: &[Document],
        placer: &Placer,
        plan: &mut ExpiryPlan,
    ) {
        let entries = long_term.iter().flat_map(Document::prose);
        let known = Known::of(entries.clone());
        let mut new_names = BTreeSet::new();
        let mut moving: Vec<(&Document, WorkspacePath)> = Vec::new();
        for note in notes.iter().filter(|note| self.may_move(note)) {
            if self.hold_back(note, &known, placer, &mut plan.findings) {
                plan.notes_held_back += 1;
            } else {
                let to = self.free_name(note, &new_names);
                new_names.insert(to.clone());
                moving.push((note, to));
            }
        }
        // A link between two notes that move together stays right as it is.
        let stays =
            |file: &WorkspacePath| self.workspace.exists(file) && moving.iter().all(|(note, _)| note.path != *file);
        for (note, to) in &moving {
            archive_note(note, &note.relinked_for(to, stays), to.clone(), plan);
        }
        // A record tells how things were, and its paths with them.
        let standing = entries.clone().filter(|entry| self.workspace.role_of_path(&entry.path) != Role::Record);
        plan.findings.extend(suggest_new_paths(standing, &plan.moves.archived));
        let moved: BTreeSet<&WorkspacePath> = plan.moves.archived.iter().map(|moved| &moved.citation.path).collect();
        let pointing = entries.filter(|entry| !entry.place.is_derived() && points_at_any(entry, &moved));
        plan.moves.links = pointing.map(Fragment::citation).collect();
    }

    fn may_move(&self, note: &Document) -> bool {
        let path = &note.path;
        if self.sightings.was_brought_back(EntryKey::of_note(path)) {
            return false;
        }
        if self.sightings.is_new_note(path) {
            let days = self.limits.grace_days;
            self.warnings
                .add(format!("{path} is new, but its name is old; it stays for {days} days, so check its date"));
            return false;
        }
        if let Err(error) = self.workspace.check_writable(path) {
            self.warnings.add(format!("a note was not archived: {}", explain(&error)));
            return false;
        }
        true
    }

    /// Offers the live lines of a note that long-term memory lacks, and says whether the note has to stay for one.
    fn hold_back(&self, note: &Document, known: &Known, placer: &Placer, findings: &mut Vec<Suggestion>) -> bool {
        let mut stays = false;
        for line in note.prose().filter(|line| !note.is_transcript() && self.is_live(note, line)) {
            if note.with_inside(line).all(|part| known.has(&part.text)) {
                continue;
            }
            if note.with_inside(line).any(Fragment::has_secret) {
                let remedy = "so its note stays; move the line or drop its tag";
                self.warnings.add(format!("{}:{} is still live and holds a secret, {remedy}", line.path, line.line()));
                stays = true;
                continue;
            }
            let finding = suggest_promotion(note, line, placer);
            let is_answered = |item: &&Suggestion| matches!(item.status, Status::Accepted | Status::Rejected);
            if !self.earlier.like(&finding).iter().any(is_answered) {
                findings.push(finding);
                stays = true;
            }
        }
        stays
    }

    /// Whether a note's line is under a P0 or P1 tag that has not run out. An undated tag counts from the note's day.
    fn is_live(&self, note: &Document, line: &Fragment) -> bool {
        let mut holders = std::iter::successors(Some(line), |inner| note.fragments.get(inner.holder?));
        let Some(tag) = holders.find_map(|holder| holder.tag.clone()) else { return false };
        let is_part_of_its_parent = line.tag.is_none() && line.parent.is_some();
        if tag.priority == Priority::P2 || line.task().is_some() || is_part_of_its_parent {
            return false;
        }
        Tag { date: tag.date.or(line.date), ..tag }.last_day(self.limits).is_none_or(|last| last >= self.today)
    }

    /// Its place in the archive, with a number if its name is taken there.
    fn free_name(&self, note: &Document, new_names: &BTreeSet<WorkspacePath>) -> WorkspacePath {
        let stem = note.path.dated_stem();
        let ending = &note.path.name()[note.path.stem().len()..];
        let mut path = self.workspace.layout.archived_note(&format!("{stem}{ending}"));
        let mut copy = 1;
        while self.workspace.is_taken(&path) || new_names.contains(&path) {
            copy += 1;
            path = self.workspace.layout.archived_note(&format!("{stem}-{copy}{ending}"));
        }
        path
    }
}

fn archive_note(note: &Document, relinked: &Document, to: WorkspacePath, plan: &mut ExpiryPlan) {
    plan.edits.extend(Edit::moving(note, &to, relinked));
    let tasks = note.prose().filter(|line| line.is_open_task());
    plan.moves.open_tasks.extend(tasks.map(|task| Citation { path: to.clone(), ..task.citation() }));
    let citation = match note.fragments.first() {
        Some(first) => first.citation(),
        None => Citation { path: note.path.clone(), line: 1, text: Masked::default() },
    };
    plan.moves.archived.push(Archived { citation, to, to_line: None });
}

/// Whether an entry links to one of some files, or spells out its path.
fn points_at_any(entry: &Fragment, files: &BTreeSet<&WorkspacePath>) -> bool {
    let linked = markdown::linked_files(&entry.text).into_iter().filter_map(|link| entry.path.follow(&link));
    let words = entry.text.split(|c: char| c.is_whitespace() || "`()[]:,#".contains(c));
    let spelled = words.map(|word| WorkspacePath::from(word.trim_end_matches('.')));
    linked.chain(spelled).any(|path| files.contains(&path))
}

/// A line and the items under it, as one entry.
fn suggest_promotion(note: &Document, line: &Fragment, placer: &Placer) -> Suggestion {
    let priority = line.priority.unwrap_or(Priority::P1);
    let text = notes::as_entry(line, note.inside(line));
    let promotion = Promotion {
        notes: vec![line],
        text,
        theme: Theme::Fact,
        priority,
        score: 0.9,
        beside: None,
        extends: false,
        is_by_model: false,
        risk: Risk::Low,
    };
    let reason = Phrase::new("why-held", &[&priority]);
    Suggestion { job: Job::Expire, is_standing: true, reason, ..placer.suggest(&promotion) }
}

/// Mends the bare paths of the notes that move. Reflect mends the links to them.
fn suggest_new_paths<'d>(entries: impl Iterator<Item = &'d Fragment>, moves: &[Archived]) -> Option<Suggestion> {
    let redirected = |reference: &Reference| {
        let moved = moves.iter().find(|moved| reference.readings().any(|path| path == moved.citation.path))?;
        (reference.form == Form::Path).then(|| reference.redirected_to(&moved.to))
    };
    let mend = |entry: &Fragment| {
        let text = with_replacements(&entry.text, references_in(entry).iter().filter_map(redirected).collect());
        (text != entry.text).then(|| Step::Rewrite { entry: EntryRef::of(entry), text, date: None })
    };
    let steps: Vec<Step> = entries.filter(|entry| !entry.place.is_derived()).filter_map(mend).collect();
    let key = format!("paths up to {}", moves.last().filter(|_| !steps.is_empty())?.to);
    let reason = Phrase::new("why-archived-paths", &[&steps.len()]);
    Some(Suggestion::new(Job::Expire, SuggestionKind::Upkeep, key, reason, steps))
}
