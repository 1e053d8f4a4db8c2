//! The autopilot's part in the pages: it brings their files up to what a model has read, as one operation.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::page::{Page, page_named, sourced};
use super::standing::all_pages;
use crate::base::{FactId, OperationId, WorkspacePath};
use crate::history::archive::Occasion;
use crate::history::{Channel, History, Operation, Record, Writer, privacy};
use crate::review::edits::Draft;
use crate::review::{Destination, Step, may_be_written_unasked};
use crate::store::index::{Index, Line};
use crate::store::{Fact, OperationKind, SourceLines, Store, Subject};
use crate::text::{Language, count};
use crate::workspace::Workspace;
use crate::workspace::layout::Layout;

/// What is to change in the files, and in the store with them.
#[derive(Default)]
struct PageChanges {
    steps: Vec<Step>,
    /// Each fact with its new bullet, or with none if it leaves its page.
    bullets: Vec<(FactId, Option<String>)>,
    /// For each page, the files that its new facts come from.
    sources: BTreeMap<WorkspacePath, Vec<WorkspacePath>>,
}

pub fn write_pages(writer: &Writer, index: &Index, language: Language) -> Result<Option<Record>> {
    let History { workspace, store, clock, .. } = writer.history;
    let pages = all_pages(workspace, store)?;
    let sources = SourceLines::in_index(index);
    let mut changes = PageChanges::default();
    for page in pages.iter().filter(|page| !page.read.is_empty()) {
        changes.add(page, fit_to_write(page, &sources, workspace)?, workspace.layout, language);
    }
    if changes.steps.is_empty() {
        return Ok(None);
    }
    let plan = |id: &OperationId| {
        let occasion = Occasion { date: clock.today(), reason: "overtaken".to_owned(), operation: id.clone() };
        let mut edits = Draft::edits(workspace, &changes.steps, occasion)?;
        for edit in &mut edits {
            let is_the_list = edit.path == workspace.layout.entity_index();
            let of_pages = changes.sources.iter().filter(|(page, _)| is_the_list || **page == edit.path);
            edit.sources.extend(of_pages.flat_map(|(_, sources)| sources.clone()));
        }
        let summary = format!("brought {} up to date", count(changes.sources.len(), "page"));
        Ok(Operation { channel: Some(Channel::Autopilot), ..Operation::new(OperationKind::Entity, summary, edits) })
    };
    writer.commit_with(plan, |_| changes.save(&pages, store)).map(Some)
}

/// The facts that are in no file yet. One that only the owner may put into memory stays with its note.
fn fit_to_write(page: &Page, sources: &SourceLines, workspace: &Workspace) -> Result<Vec<(Fact, Line)>> {
    let mut fit = Vec::new();
    for fact in page.read.iter().filter(|fact| fact.bullet.is_none() && fact.ended_by.is_none()) {
        let Some(lines) = sources.find_all(&fact.sources)? else { continue };
        if may_be_written_unasked(workspace, &fact.words, &lines) {
            fit.extend(lines.into_iter().next().map(|line| (fact.clone(), line)));
        }
    }
    let from: BTreeSet<WorkspacePath> =
        fit.iter().flat_map(|(fact, _)| &fact.sources).map(|source| source.path.clone()).collect();
    if page.document.exists && !from.is_empty() {
        let (from, to) = (Vec::from_iter(from), &page.document.path);
        let ignored = privacy::ignored_by_git(workspace, &[&from[..], std::slice::from_ref(to)].concat())?;
        fit.retain(|_| !privacy::is_less_private(workspace, to, &from, &ignored));
    }
    Ok(fit)
}

impl PageChanges {
    fn add(&mut self, page: &Page, new: Vec<(Fact, Line)>, layout: &dyn Layout, language: Language) {
        let steps_before = self.steps.len();
        let mut sources = Vec::new();
        for (fact, line) in &new {
            let bullet = sourced(&as_an_item(&fact.words), fact.sources[0].day, &line.citation.place());
            self.steps.push(page.add("section-fact", bullet.clone(), language));
            self.bullets.push((fact.id, Some(bullet)));
            sources.extend(fact.sources.iter().map(|source| source.path.clone()).chain([line.citation.path.clone()]));
        }
        if !new.is_empty() {
            let in_file = Page::read(page.document.clone()).filter(|_| page.document.exists);
            let new_aliases =
                page.aliases.iter().filter(|alias| in_file.as_ref().is_none_or(|file| !file.has_name(alias)));
            self.steps.extend(new_aliases.map(|alias| page.add_alias(alias, language)));
            self.steps.extend(in_file.is_none().then(|| page.links(layout, &[], "", language)).into_iter().flatten());
        }
        for fact in page.read.iter().filter(|fact| fact.ended_by.is_some()) {
            // What the owner has written under it is not the model's to take away.
            if let Some(line) = page.line_of(fact).filter(|line| line.extent == line.lines) {
                self.steps.push(Step::remove(&page.document, line, Destination::Retired));
                self.bullets.push((fact.id, None));
            }
        }
        if self.steps.len() > steps_before {
            self.sources.insert(page.document.path.clone(), sources);
        }
    }

    /// The aliases are the file's from now on.
    fn save(&self, pages: &[Page], store: &Store) -> Result<()> {
        self.bullets.iter().try_for_each(|(id, bullet)| store.set_bullet(*id, bullet.as_deref()))?;
        let has_new_facts =
            |page: &Page| self.sources.get(&page.document.path).is_some_and(|sources| !sources.is_empty());
        let subjects = store.subjects()?.into_iter();
        let mut written = subjects.filter(|subject| page_named(pages, &subject.name).is_some_and(has_new_facts));
        written.try_for_each(|subject| store.save_subject(&Subject { aliases: Vec::new(), ..subject }))
    }
}

/// Words that open with a sign could be read as a box, a tag, a heading or a quotation.
fn as_an_item(words: &str) -> String {
    let opens_with_markup = words.starts_with(['[', '#', '>', '-', '+', '|', '~', '<'])
        || words.starts_with("* ")
        || words.starts_with("```");
    if opens_with_markup { format!("\\{words}") } else { words.to_owned() }
}
