//! The files as they would be after some steps.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::Result;
use derive_more::{Display, Error};
use jiff::civil::Date;

use super::dating::dated;
use super::{indexing, moving};
use crate::base::{WorkspacePath, refused};
use crate::config::{Job, Role};
use crate::history::Edit;
use crate::history::archive::{self, Leaving, Occasion};
use crate::review::phrase::Phrase;
use crate::review::step::{Destination, EntryRef, Repeat, Step, hash_of_lines};
use crate::review::suggestion::Suggestion;
use crate::workspace::layout::CoreForm;
use crate::workspace::markdown::{self, Outline};
use crate::workspace::{Document, Fragment, Observed, Shape, Workspace};

/// What a suggestion would edit is no longer as it was.
#[derive(Debug, Display, Error)]
#[display("its line in {_0} has changed since")]
pub struct Outdated(#[error(not(source))] WorkspacePath);

/// One file before and after.
#[derive(Clone)]
pub struct Revision {
    pub old: Document,
    pub new: Document,
}

impl Revision {
    /// A warning if it makes a core file grow past what the agent loads.
    pub fn overflow_warning(&self, workspace: &Workspace) -> Option<Phrase> {
        let path = &self.new.path;
        let limit = workspace.load_limit(path);
        let grows = workspace.role_of_path(path) == Role::Core && self.new.line_count() > self.old.line_count();
        let unseen = if grows { self.new.unseen_lines(limit) } else { 0 };
        (unseen > 0).then(|| Phrase::new("over-limit", &[path, &unseen]))
    }
}

#[derive(Clone)]
pub struct Draft<'a> {
    pub(super) workspace: &'a Workspace,
    occasion: Occasion,
    files: BTreeMap<WorkspacePath, Revision>,
    /// What goes to each archive file.
    leaving: BTreeMap<WorkspacePath, Vec<Leaving>>,
    /// For each file that takes text from others, which those are.
    sources: BTreeMap<WorkspacePath, BTreeSet<WorkspacePath>>,
}

impl<'a> Draft<'a> {
    /// The edits that carry out some steps, those of the archive included.
    pub fn edits(workspace: &'a Workspace, steps: &[Step], occasion: Occasion) -> Result<Vec<Edit>> {
        let mut draft = Self::new(workspace, occasion);
        draft.apply_all(steps)?;
        draft.into_edits()
    }

    /// The same for some suggestions. A file that one of them makes has its text from that one's evidence, or else from
    /// the other files that it changes.
    pub fn edits_of(workspace: &'a Workspace, items: &[Suggestion], occasion: Occasion) -> Result<Vec<Edit>> {
        let mut draft = Self::new(workspace, occasion);
        for item in items {
            let earlier: BTreeSet<WorkspacePath> = draft.files.keys().cloned().collect();
            draft.apply_all(&item.steps)?;
            let cited = item.evidence.iter().map(|seen| &seen.citation.path);
            let core = (item.job == Job::Tidy).then(|| workspace.core_path());
            let sources: Vec<&WorkspacePath> =
                if item.evidence.is_empty() { core.iter().collect() } else { cited.collect() };
            let is_its_own =
                |path: &WorkspacePath| !earlier.contains(path) || item.steps.iter().any(|step| step.path() == path);
            for path in
                draft.files.iter().filter(|(path, file)| !file.old.exists && is_its_own(path)).map(|(path, _)| path)
            {
                draft.sources.entry(path.clone()).or_default().extend(sources.iter().copied().cloned());
            }
        }
        draft.into_edits()
    }

    /// The edits that some suggestions make of earlier versions of their files.
    pub fn replay(
        workspace: &'a Workspace,
        versions: &[Document],
        items: &[&Suggestion],
        occasion: Occasion,
    ) -> Result<Vec<Edit>> {
        let unchanged = |old: &Document| (old.path.clone(), Revision { old: old.clone(), new: old.clone() });
        let mut draft = Self { files: versions.iter().map(unchanged).collect(), ..Self::new(workspace, occasion) };
        items.iter().try_for_each(|item| draft.apply_all(&item.steps))?;
        draft.into_edits()
    }

    fn into_edits(mut self) -> Result<Vec<Edit>> {
        let mut archives = Vec::new();
        for (path, entries) in std::mem::take(&mut self.leaving) {
            archives.push(archive::add(self.file(&path)?, &entries));
            self.files.remove(&path);
        }
        let edit_of = |Revision { old, new }: &Revision| Edit {
            sources: self.sources.get(&old.path).into_iter().flatten().cloned().collect(),
            ..Edit::between(old, new)
        };
        Ok(self.files.values().map(edit_of).chain(archives).collect())
    }

    /// The memory files that some steps would change, without the archive. There are none if the steps are outdated.
    pub fn preview(workspace: &'a Workspace, steps: &[Step]) -> Vec<Revision> {
        Self::preview_in_turn(workspace, [steps])
    }

    /// The same for some suggestions, one after another.
    pub fn preview_all(workspace: &'a Workspace, items: &[Suggestion]) -> Vec<Revision> {
        Self::preview_in_turn(workspace, items.iter().map(|item| &item.steps[..]))
    }

    fn preview_in_turn<'s>(workspace: &'a Workspace, turns: impl IntoIterator<Item = &'s [Step]>) -> Vec<Revision> {
        let mut draft = Self::new(workspace, Occasion::default());
        if turns.into_iter().any(|steps| draft.apply_all(steps).is_err()) {
            return Vec::new();
        }
        draft.files.into_values().filter(|file| file.old.bytes() != file.new.bytes()).collect()
    }

    /// Keeps the suggestions whose edits can be made one after another, and drops any that an earlier one makes void.
    /// `is_allowed` is shown each of the others, with the file that it changes as that is before and after it.
    pub fn keep_compatible(
        workspace: &'a Workspace,
        items: &mut Vec<Suggestion>,
        mut is_allowed: impl FnMut(&Suggestion, &Revision) -> bool,
    ) {
        // An entry is known by its heading, so a heading changes last.
        items.sort_by_key(|item| item.target.as_ref().is_some_and(|target| target.text.starts_with('#')));
        let mut so_far = Self::new(workspace, Occasion::default());
        items.retain(|item| {
            let Some(path) = item.steps.first().map(Step::path) else { return false };
            let mut tried = so_far.clone();
            let mut revise = || -> Result<Revision> {
                let old = tried.file(path)?.clone();
                tried.apply_all(&item.steps)?;
                Ok(Revision { old, new: tried.file(path)?.clone() })
            };
            let fits = revise().is_ok_and(|revision| is_allowed(item, &revision));
            if fits {
                so_far = tried;
            }
            fits
        });
    }

    fn new(workspace: &'a Workspace, occasion: Occasion) -> Self {
        Self { workspace, occasion, files: BTreeMap::new(), leaving: BTreeMap::new(), sources: BTreeMap::new() }
    }

    /// A file as the steps so far have left it.
    pub(super) fn file(&mut self, path: &WorkspacePath) -> Result<&mut Document> {
        let revision = match self.files.entry(path.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unread) => {
                let old = self.workspace.document(path)?;
                unread.insert(Revision { new: old.clone(), old })
            }
        };
        Ok(&mut revision.new)
    }

    /// A run of removals from one file is carried out together, as parsing it again after each would take long.
    fn apply_all(&mut self, steps: &[Step]) -> Result<()> {
        let remove_from_one_file =
            |a: &Step, b: &Step| a.removed().zip(b.removed()).is_some_and(|(a, b)| a.path == b.path);
        for run in steps.chunk_by(remove_from_one_file) {
            match &run[0] {
                Step::Remove { entry, .. } => self.remove(&entry.path, run)?,
                Step::Rewrite { entry, text, date } => self.rewrite(entry, text, *date)?,
                Step::Start { path, title } => self.start(path, title)?,
                Step::Add { path, title, headings, text } => self.add(path, title, headings, text)?,
                Step::Retire { path, hash } => self.retire_page(path, hash)?,
                Step::Move { path, pieces, to } => {
                    self.take_out(path, to, |file| moving::named_pieces(file, pieces))?
                }
                Step::Copy { path, heading, text } => self.copy(path, heading, text)?,
                Step::Merge { path, repeats } => self.merge(path, repeats)?,
                Step::Tighten { path } => {
                    let file = self.file(path)?;
                    *file = Outline::of(file).tightened();
                }
            }
        }
        for Revision { new, .. } in self.files.values_mut().filter(|file| file.old.text != file.new.text) {
            *new = self.workspace.in_form(new.clone());
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, path: &WorkspacePath, steps: &[Step]) -> Result<()> {
        let document = self.file(path)?.clone();
        let mut cuts: Vec<Range<usize>> = Vec::new();
        let mut retires_only = true;
        let mut for_pages: BTreeMap<&WorkspacePath, String> = BTreeMap::new();
        for step in steps {
            let Step::Remove { entry, hash, to } = step else { continue };
            let old = removable(&document, entry, hash)?;
            let source = document.source(old.extent.clone());
            let is_blank = |at: usize| at < document.line_count() && document.line(at).trim().is_empty();
            let Range { start, end } = old.extent;
            let takes_its_gap = old.is_heading() && start.checked_sub(1).is_some_and(is_blank) && is_blank(end);
            cuts.push(start..end + usize::from(takes_its_gap));
            retires_only &= *to == Destination::Retired;
            match to {
                Destination::Retired => self.retire(old, source, None),
                Destination::Expired => self.expire(old, source),
                Destination::Page(page) => {
                    self.sources.entry(page.clone()).or_default().insert(path.clone());
                    let text = for_pages.entry(page).or_default();
                    if !text.is_empty() && (source.starts_with('#') || !text.ends_with('\n')) {
                        text.push_str(document.newline());
                    }
                    let way_back = page.way_to_folder_of(path);
                    *text +=
                        &document.source_with(old.extent.clone(), |text| markdown::with_links_from(text, &way_back));
                }
            }
        }
        cuts.sort_by_key(|cut| cut.start);
        if cuts.array_windows().any(|[first, second]| first.end > second.start) {
            return Err(Outdated(path.clone()).into());
        }
        if retires_only {
            self.retire_emptied_headings(&document, &mut cuts);
        }
        *self.file(path)? = document.without(cuts);
        self.retire_topic_if_empty(&document)?;
        for_pages.into_iter().try_for_each(|(page, text)| self.append(page, &text))
    }

    /// A heading with nothing left under it would go on naming what has ended. The cuts are in order, and stay so.
    fn retire_emptied_headings(&mut self, document: &Document, cuts: &mut Vec<Range<usize>>) {
        for heading in document.fragments.iter().rev().filter(|line| matches!(line.shape, Shape::Heading(2..))) {
            let mut body = heading.lines.end..heading.extent.end;
            let is_gone = |at: usize| document.line(at).trim().is_empty() || cuts.iter().any(|cut| cut.contains(&at));
            if !body.is_empty() && body.all(is_gone) && !cuts.iter().any(|cut| cut.contains(&heading.lines.start)) {
                let has_gap =
                    heading.extent.end < document.line_count() && document.line(heading.extent.end).trim().is_empty();
                cuts.retain(|cut| !heading.extent.contains(&cut.start));
                cuts.push(heading.extent.start..heading.extent.end + usize::from(has_gap));
                self.retire(heading, document.source(heading.extent.start..heading.lines.end), None);
            }
        }
        cuts.sort_by_key(|cut| cut.start);
    }

    fn append(&mut self, path: &WorkspacePath, text: &str) -> Result<()> {
        let page = self.file(path)?;
        let gap = if page.exists { page.newline() } else { "" };
        *page = page.append(&[gap, text].concat());
        Ok(())
    }

    /// Moves the pieces of a file that `choose` flags.
    fn take_out(
        &mut self,
        path: &WorkspacePath,
        to: &Destination,
        choose: impl Fn(&Outline) -> Vec<bool>,
    ) -> Result<()> {
        let document = self.file(path)?.clone();
        let outline = Outline::of(&document);
        let passages = outline.passages(&choose(&outline));
        if passages.is_empty() {
            return Err(Outdated(path.clone()).into());
        }
        let archive = match to {
            Destination::Retired => self.workspace.layout.retired_entries(self.occasion.date),
            Destination::Expired => self.workspace.layout.expired_entries(self.occasion.date),
            Destination::Page(page) => {
                self.sources.entry(page.clone()).or_default().insert(path.clone());
                *self.file(path)? = moving::rest_after_move(&outline, &passages, page);
                let page = self.file(page)?;
                *page = moving::page_after_move(&outline, &passages, page);
                return Ok(());
            }
        };
        *self.file(path)? = outline.without(&passages);
        let entries = passages.iter().map(|passage| moving::for_archive(&outline, passage, &self.occasion));
        self.leaving.entry(archive).or_default().extend(entries);
        Ok(())
    }

    fn merge(&mut self, path: &WorkspacePath, repeats: &[Repeat]) -> Result<()> {
        let named: BTreeSet<&WorkspacePath> = repeats.iter().flat_map(|repeat| &repeat.twin_moves_to).collect();
        let pages: Vec<Document> = named.into_iter().map(|page| self.file(page).cloned()).collect::<Result<_>>()?;
        self.take_out(path, &Destination::Retired, |file| moving::repeated_pieces(file, repeats, &pages))
    }

    fn rewrite(&mut self, entry: &EntryRef, words: &str, date: Option<Date>) -> Result<()> {
        let document = self.file(&entry.path)?.clone();
        let old = entry.find_in(&document).ok_or_else(|| Outdated(entry.path.clone()))?;
        let mark = Observed::of(document.line(old.extent.start));
        // A date in a heading would make its section a record of that day.
        let text = date
            .filter(|_| mark.is_none() && !old.is_heading())
            .map_or_else(|| words.to_owned(), |date| dated(old, words, date));
        if text == old.text {
            return Ok(());
        }
        let old_lines: Vec<&str> = old.lines.clone().map(|at| document.line(at)).collect();
        let new_lines = old_lines.join("\n").replacen(&old.text, &text, 1);
        let mut new = document.splice(old.lines.clone(), &new_lines);
        if let Some((mark, date)) = mark.zip(date) {
            let at = old.extent.start;
            let mut line = document.line(at).to_owned();
            line.replace_range(mark.day_place, &date.to_string());
            new = new.splice(at..at + 1, &line);
        }
        *self.file(&entry.path)? = new;
        self.retire(old, document.source(old.lines.clone()), Some(text));
        self.carry_correction(&document, old, words)
    }

    fn start(&mut self, path: &WorkspacePath, title: &str) -> Result<()> {
        let opening = indexing::opening_of(self.workspace, path, title);
        let file = self.file(path)?;
        if !file.exists {
            *file = file.with_text(opening);
        }
        Ok(())
    }

    fn add(&mut self, path: &WorkspacePath, title: &str, headings: &[String], text: &str) -> Result<()> {
        self.start(path, title)?;
        let form = self.workspace.form_of(path);
        let file = self.file(path)?;
        if file.prose().any(|known| known.text == text) {
            return Ok(());
        }
        match form {
            CoreForm::Sections => *file = file.with_item(headings, text),
            CoreForm::Separated => *file = file.with_entry(text),
            CoreForm::Index if indexing::is_index_line(file, text) => {
                *file = indexing::with_index_line(file, headings, text)
            }
            CoreForm::Index => return self.add_topic(path, headings, text),
        }
        Ok(())
    }

    fn copy(&mut self, path: &WorkspacePath, heading: &str, text: &str) -> Result<()> {
        let file = self.file(path)?;
        if !file.prose().any(|known| known.text == text && known.heading() == heading) {
            *file = file.with_item(&[heading.to_owned()], text);
        }
        Ok(())
    }

    fn retire_page(&mut self, path: &WorkspacePath, hash: &str) -> Result<()> {
        let page = self.file(path)?.clone();
        let is_unchanged = hash_of_lines(&page.text) == hash;
        let first = page.fragments.first().filter(|_| is_unchanged).ok_or_else(|| Outdated(path.clone()))?;
        self.retire(first, &page.text, None);
        self.file(path)?.exists = false;
        Ok(())
    }

    pub(super) fn retire(&mut self, fragment: &Fragment, source: &str, superseded_by: Option<String>) {
        let mut leaving = Leaving::new(fragment, source, &self.occasion);
        leaving.origin.superseded_by = superseded_by;
        self.leaving.entry(self.workspace.layout.retired_entries(self.occasion.date)).or_default().push(leaving);
    }

    fn expire(&mut self, fragment: &Fragment, source: &str) {
        let leaving = Leaving::new(fragment, source, &self.occasion);
        self.leaving.entry(self.workspace.layout.expired_entries(self.occasion.date)).or_default().push(leaving);
    }
}

/// An entry, if it still holds what it did and its file can do without it.
fn removable<'d>(document: &'d Document, entry: &EntryRef, hash: &str) -> Result<&'d Fragment> {
    let path = &document.path;
    let is_unchanged = |old: &&Fragment| hash_of_lines(document.source(old.extent.clone())) == hash;
    let old = entry.find_in(document).filter(is_unchanged).ok_or_else(|| Outdated(path.clone()))?;
    if !document.can_do_without(&old.extent) {
        return Err(refused(
            format!("{path}:{} holds a link's definition or half of a pair of marks, which the file needs", old.line()),
            "Nothing was changed. Edit the file by hand, or reject the suggestion.",
        ));
    }
    Ok(old)
}
