//! Turns a suggestion's steps into edits of the files as they are now.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;

use super::Suggestion;
use super::step::{Entry, Shelf, Step, hash_of};
use crate::history::Edit;
use crate::history::archive::{self, Leaving};
use crate::problem::refused;
use crate::site::Site;
use crate::text::{is_cjk, pattern};
use crate::workspace::{Document, Fragment, Place, Shape, WorkspacePath, dates, inline, tags};

/// What a suggestion would edit is no longer as it was.
#[derive(Debug)]
pub struct Outdated(WorkspacePath);

impl std::fmt::Display for Outdated {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "its line in {} has changed since", self.0)
    }
}

impl std::error::Error for Outdated {}

#[derive(Clone)]
struct Draft<'a> {
    site: &'a Site,
    reason: &'a str,
    operation: &'a str,
    /// Each file before and after.
    files: BTreeMap<WorkspacePath, (Document, Document)>,
    leaving: BTreeMap<WorkspacePath, Vec<Leaving>>,
}

impl Draft<'_> {
    fn file(&mut self, path: &WorkspacePath) -> Result<&mut Document> {
        let pair = match self.files.entry(path.clone()) {
            std::collections::btree_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::btree_map::Entry::Vacant(new) => {
                new.insert(self.site.workspace.document(path).map(|old| (old.clone(), old))?)
            }
        };
        Ok(&mut pair.1)
    }

    fn find(&mut self, entry: &Entry) -> Result<(Document, Fragment)> {
        let document = self.file(&entry.path)?.clone();
        let found = document.locate(entry.id, &entry.text).cloned().ok_or_else(|| Outdated(entry.path.clone()))?;
        Ok((document, found))
    }

    fn shelve(&mut self, file: WorkspacePath, fragment: &Fragment, text: &str, superseded_by: Option<String>) {
        let mut leaving = Leaving::new(fragment, text, self.site.today(), self.reason, self.operation);
        leaving.origin.superseded_by = superseded_by;
        self.leaving.entry(file).or_default().push(leaving);
    }

    /// Carries out removals from one file together, as parsing it again after each would take long.
    fn remove(&mut self, path: &WorkspacePath, steps: &[Step]) -> Result<()> {
        let (document, today) = (self.file(path)?.clone(), self.site.today());
        let (mut cuts, mut pages) = (Vec::new(), BTreeMap::<&WorkspacePath, String>::new());
        for step in steps {
            let Step::Remove { entry, hash, to } = step else { continue };
            let old = document
                .locate(entry.id, &entry.text)
                .filter(|old| hash_of(document.source(old.extent.clone())) == *hash);
            let old = old.ok_or_else(|| Outdated(path.clone()))?;
            if !document.can_do_without(&old.extent) {
                return Err(refused(
                    format!(
                        "{path}:{} holds a link's definition or half of a pair of marks, which the file needs",
                        old.line()
                    ),
                    "Nothing was changed. Edit the file by hand, or reject the suggestion.",
                ));
            }
            let source = document.source(old.extent.clone());
            cuts.push(old.extent.clone());
            match to {
                Shelf::Retired => self.shelve(archive::retired_file(today), old, source, None),
                Shelf::Expired => self.shelve(archive::expired_file(today), old, source, None),
                Shelf::Page(page) => {
                    let text = pages.entry(page).or_default();
                    let gap = if !text.is_empty() && (source.starts_with('#') || !text.ends_with('\n')) {
                        document.newline()
                    } else {
                        ""
                    };
                    text.extend([gap, source]);
                }
            }
        }
        cuts.sort_by_key(|cut| cut.start);
        if cuts.windows(2).any(|pair| pair[0].end > pair[1].start) {
            return Err(Outdated(path.clone()).into());
        }
        *self.file(path)? = document.without(cuts);
        for (path, text) in pages {
            let page = self.file(path)?;
            *page = page.append(&[if page.exists { page.newline() } else { "" }, &text].concat());
        }
        Ok(())
    }

    fn apply_all(&mut self, steps: &[Step]) -> Result<()> {
        let removes_from =
            |step: &Step| if let Step::Remove { entry, .. } = step { Some(entry.path.clone()) } else { None };
        for group in steps.chunk_by(|a, b| removes_from(a) == removes_from(b)) {
            match removes_from(&group[0]) {
                Some(path) => self.remove(&path, group)?,
                None => group.iter().try_for_each(|step| self.apply(step))?,
            }
        }
        Ok(())
    }

    fn apply(&mut self, step: &Step) -> Result<()> {
        let retired = archive::retired_file(self.site.today());
        match step {
            Step::Rewrite { entry, text, date } => {
                let (document, old) = self.find(entry)?;
                let text = date.map_or_else(|| text.clone(), |date| dated(&old, text, date));
                if text == old.text {
                    return Ok(());
                }
                let source = document.source(old.lines.clone());
                let lines: Vec<&str> = old.lines.clone().map(|at| document.line(at)).collect();
                *self.file(&entry.path)? =
                    document.splice(old.lines.clone(), &lines.join("\n").replacen(&old.text, &text, 1));
                self.shelve(retired, &old, source, Some(text));
            }
            Step::Remove { entry, .. } => self.remove(&entry.path, std::slice::from_ref(step))?,
            Step::Start { path, title } => {
                let file = self.file(path)?;
                if !file.exists {
                    *file = file.with_text(format!("# {title}\n"));
                }
            }
            Step::Add { path, title, headings, text } => {
                self.apply(&Step::Start { path: path.clone(), title: title.clone() })?;
                let file = self.file(path)?;
                if !file.prose().any(|known| known.text == *text) {
                    *file = file.with_item(headings, text);
                }
            }
            Step::Retire { path, hash } => {
                let page = self.file(path)?.clone();
                let first = page
                    .fragments
                    .first()
                    .filter(|_| hash_of(&page.text) == *hash)
                    .ok_or_else(|| Outdated(path.clone()))?;
                self.shelve(retired, first, &page.text, None);
                self.file(path)?.exists = false;
            }
        }
        Ok(())
    }
}

/// The edits that carry out some steps. `reason` and `operation` are noted in the archive.
pub fn edits(site: &Site, steps: &[Step], reason: &str, operation: &str) -> Result<Vec<Edit>> {
    let draft = draft(site, steps, reason, operation)?;
    let like =
        draft.files.values().find(|(old, _)| old.exists && old.place() == Place::Core).map(|(old, _)| old.path.clone());
    let changed = draft.files.values().map(|(old, new)| Ok(Edit { like: like.clone(), ..Edit::between(old, new) }));
    changed.chain(draft.leaving.iter().map(|(file, entries)| archive::add(&site.workspace, file, entries))).collect()
}

fn draft<'a>(site: &'a Site, steps: &[Step], reason: &'a str, operation: &'a str) -> Result<Draft<'a>> {
    let mut draft = Draft { site, reason, operation, files: BTreeMap::new(), leaving: BTreeMap::new() };
    draft.apply_all(steps)?;
    Ok(draft)
}

/// The suggestions whose edits can be made one after another. One that an earlier edit makes void is left out.
pub fn together(site: &Site, mut items: Vec<Suggestion>) -> Result<Vec<Suggestion>> {
    let mut so_far = draft(site, &[], "", "")?;
    items.retain(|item| {
        let mut tried = so_far.clone();
        let fits = tried.apply_all(&item.steps).is_ok();
        if fits {
            so_far = tried;
        }
        fits
    });
    Ok(items)
}

/// Each memory file before and after some steps, without the archive.
pub fn preview(site: &Site, steps: &[Step]) -> Result<Vec<(Document, Document)>> {
    Ok(draft(site, steps, "", "")?.files.into_values().filter(|(old, new)| old.bytes() != new.bytes()).collect())
}

/// An entry's new text with the day on which it became true: in its tag, in place of its old date, or after it.
fn dated(old: &Fragment, text: &str, date: Date) -> String {
    let tag = tags::of_entry(text).filter(|tag| tag.date.is_some());
    let in_tag = tag.as_ref().and_then(|tag| {
        let own = dates::find(&text[tag.place.clone()]).into_iter().find(|mention| mention.exact() == tag.date)?;
        Some(tag.place.start + own.place.start..tag.place.start + own.place.end)
    });
    let stamp = || {
        dates::stamp(text)
            .filter(|stamp| stamp.year.is_some() && old.text.contains(&text[stamp.place.clone()]))
            .map(|stamp| stamp.place)
    };
    if let Some(place) = in_tag.or_else(stamp) {
        return format!("{}{date}{}", &text[..place.start], &text[place.end..]);
    }
    let (cells, old_cells) = (inline::cells(text), inline::cells(&old.text));
    let changed = cells.iter().zip(old_cells).find(|(new, was)| text[(*new).clone()] != old.text[was.clone()]);
    // A hard break, a block's id and a lead-in's colon only work at the end of the line.
    pattern!(TAIL = r"\s*\\$|\s\^[A-Za-z0-9-]+$|[:：]$");
    let before_tail = TAIL.find(text).map_or(text.len(), |tail| tail.start());
    let end = changed.filter(|_| old.shape == Shape::Row).map_or(before_tail, |(cell, _)| cell.end);
    let stamp = if text.contains(is_cjk) { format!("（{date}）") } else { format!(" ({date})") };
    [&text[..end], &stamp, &text[end..]].concat()
}
