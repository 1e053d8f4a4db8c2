//! What reflect proposes for entity pages: the facts that were labelled for one, merges, and trimming a full page.

use std::collections::HashSet;

use super::page::{Page, sourced};
use crate::config::{Entities, Job};
use crate::review::{Destination, EntryRef, Evidence, Phrase, Step, Suggestion, SuggestionKind, Suggestions};
use crate::store::Status;
use crate::text::Language;
use crate::workspace::tags::Priority;
use crate::workspace::{Fragment, Workspace, markdown, sameness};

/// How many facts go into one suggestion.
const MOST_FACTS: usize = 5;

pub struct Proposer<'a> {
    pub workspace: &'a Workspace,
    pub earlier: &'a Suggestions,
    pub pages: &'a [Page],
    /// The lines of recent notes that `remember --entity` has labelled, oldest first.
    pub labelled: &'a [&'a Fragment],
    pub limits: &'a Entities,
    pub language: Language,
}

fn upkeep(key: String, reason: Phrase, steps: Vec<Step>, lines: &[&Fragment]) -> Suggestion {
    let evidence = lines.iter().map(|line| Evidence::of(line)).collect();
    Suggestion {
        evidence,
        is_standing: true,
        score: 0.3,
        ..Suggestion::new(Job::Reflect, SuggestionKind::Upkeep, key, reason, steps)
    }
}

impl Proposer<'_> {
    pub fn proposals(&self) -> Vec<Suggestion> {
        let mut found: Vec<Suggestion> = self.pages.iter().filter_map(|page| self.new_facts(page)).collect();
        found.extend(self.pages.iter().filter_map(|page| self.trim(page)));
        for (at, page) in self.pages.iter().enumerate() {
            found.extend(self.pages[at + 1..].iter().filter_map(|other| self.merge(page, other)));
        }
        found
    }

    fn fact_steps(&self, page: &Page, lines: &[&Fragment]) -> Vec<Step> {
        let mut steps = Vec::new();
        for line in lines {
            let date = line.date.unwrap_or(self.earlier.today());
            let fact = sourced(&line.plain, date, &line.citation().place());
            steps.push(page.add("section-fact", fact, self.language));
        }
        let texts: Vec<&str> = lines.iter().map(|line| &*line.plain).collect();
        steps.extend(page.links(self.workspace.layout, self.pages, &texts.join("\n"), self.language));
        steps
    }

    fn new_facts(&self, page: &Page) -> Option<Suggestion> {
        let key_start = format!("facts {}", page.document.path);
        let offered = self.lines_offered_before(&key_start);
        let mut known: HashSet<String> =
            page.facts().map(|fact| sameness::wording(markdown::without_source(&fact.plain))).collect();
        let is_for_it = |line: &&Fragment| line.labels.entity.as_deref().is_some_and(|name| page.has_name(name));
        let is_a_fact = |line: &&Fragment| line.task().is_none() && !line.is_outside && !line.has_secret();
        let is_new = |line: &&Fragment| !offered.contains(&*line.text) && known.insert(sameness::wording(&line.plain));
        let lines: Vec<&Fragment> =
            self.labelled.iter().copied().filter(is_for_it).filter(is_a_fact).filter(is_new).take(MOST_FACTS).collect();
        let key = format!("{key_start} {}", lines.first()?.key());
        Some(upkeep(key, Phrase::new("why-facts", &[&page.name]), self.fact_steps(page, &lines), &lines))
    }

    /// The lines in the suggestions for a page that were answered or ran out.
    fn lines_offered_before(&self, key_start: &str) -> HashSet<&str> {
        let is_over = |item: &Suggestion| !item.is_open() && (item.status != Status::Obsolete || item.lapsed.is_some());
        let is_for_page = |item: &Suggestion| item.kind == SuggestionKind::Upkeep && item.key.starts_with(key_start);
        let items = self.earlier.all().filter(|item| is_over(item) && is_for_page(item));
        items.flat_map(|item| &item.evidence).map(|seen| &*seen.citation.text).collect()
    }

    /// Two pages of one kind that have a name in common become the one with the longer name.
    fn merge(&self, a: &Page, b: &Page) -> Option<Suggestion> {
        let (from, into) = if a.name.len() < b.name.len() { (a, b) } else { (b, a) };
        if a.kind != b.kind || !into.has_name(&from.name) && !from.has_name(&into.name) {
            return None;
        }
        let key = format!("merge {} {}", from.document.path, into.document.path);
        let reason = Phrase::new("why-merge", &[&from.name, &into.name]);
        let title: Vec<&Fragment> = into.document.fragments.first().into_iter().collect();
        let target = Some(EntryRef::of(from.document.fragments.first()?));
        Some(Suggestion { target, ..upkeep(key, reason, self.merging_steps(from, into)?, &title) })
    }

    fn merging_steps(&self, from: &Page, into: &Page) -> Option<Vec<Step>> {
        let mut steps: Vec<Step> =
            from.facts().map(|fact| into.add("section-fact", fact.text.clone(), self.language)).collect();
        let new_aliases = [&from.name].into_iter().chain(&from.aliases).filter(|alias| !into.has_name(alias));
        steps.extend(new_aliases.map(|alias| into.add_alias(alias, self.language)));
        let index = self.workspace.document(&self.workspace.layout.entity_index()).ok()?;
        for line in index.prose() {
            let mut targets =
                markdown::linked_files(&line.text).into_iter().filter_map(|link| index.path.follow(&link));
            if targets.any(|target| target == from.document.path) {
                steps.push(Step::remove(&index, line, Destination::Retired));
            }
        }
        steps.push(Step::retire(&from.document));
        Some(steps)
    }

    /// The oldest facts of a page that has too many go to the archive.
    fn trim(&self, page: &Page) -> Option<Suggestion> {
        let limit = usize::from(self.limits.max_facts);
        let mut facts: Vec<&Fragment> = page.facts().filter(|fact| fact.parent.is_none()).collect();
        let count = facts.len();
        facts.retain(|fact| fact.priority != Some(Priority::P0));
        facts.sort_by_key(|fact| (fact.date.is_none(), fact.date));
        facts.truncate(count.checked_sub(limit)?);
        let steps = facts.iter().map(|fact| Step::remove(&page.document, fact, Destination::Expired)).collect();
        let key = format!("trim {}", page.document.path);
        let target = Some(EntryRef::of(facts.first()?));
        Some(Suggestion { target, ..upkeep(key, Phrase::new("why-full-page", &[&count, &limit]), steps, &[]) })
    }
}
