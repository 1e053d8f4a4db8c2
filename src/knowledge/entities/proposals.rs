//! What reflect proposes for entity pages: new ones, new facts, aliases, merges, and trimming a full page.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::aliases::{TwoNames, is_short_for, two_names_in};
use super::facts::{MOST_FACTS, can_be_fact, describes, facts_about};
use super::page::{Page, page_named, sourced};
use crate::config::{Entities, Job};
use crate::ids::EntryKey;
use crate::judge::says_the_same;
use crate::knowledge::names::{Name, names_in};
use crate::layout::Place;
use crate::markdown;
use crate::review::Suggestions;
use crate::store::index::Line;
use crate::suggestions::{Destination, EntryRef, Evidence, Phrase, Status, Step, Suggestion, SuggestionKind};
use crate::text::terms::wording;
use crate::text::{Language, fold};
use crate::workspace::tags::Priority;
use crate::workspace::{Fragment, Workspace};

/// How many new pages are on offer at a time.
const NEW_PAGES: usize = 3;

pub struct Proposer<'a> {
    pub workspace: &'a Workspace,
    pub earlier: &'a Suggestions,
    pub pages: &'a [Page],
    /// The lines of long-term memory and of the instructions, and then the recent ones of daily notes, oldest first.
    pub lines: &'a [Line],
    pub limits: &'a Entities,
    pub language: Language,
}

fn upkeep(key: String, reason: Phrase, steps: Vec<Step>, lines: &[&Line]) -> Suggestion {
    let evidence = lines
        .iter()
        .map(|line| Evidence { citation: line.citation.clone(), date: line.date, is_explicit: false })
        .collect();
    Suggestion {
        evidence,
        is_standing: true,
        score: 0.3,
        ..Suggestion::new(Job::Reflect, SuggestionKind::Upkeep, key, reason, steps)
    }
}

impl Proposer<'_> {
    pub fn proposals(&self) -> Result<Vec<Suggestion>> {
        let stated: Vec<TwoNames> = self.notes().filter_map(two_names_in).collect();
        let mut found = self.for_names(&names_in(self.lines, self.workspace.layout)?);
        found.extend(self.pages.iter().filter_map(|page| self.new_facts(page)));
        found.extend(self.pages.iter().filter_map(|page| self.trim(page)));
        for (at, page) in self.pages.iter().enumerate() {
            found.extend(self.pages[at + 1..].iter().filter_map(|other| self.merge(page, other, &stated)));
        }
        for TwoNames { first, second, line } in stated {
            match (page_named(self.pages, first), page_named(self.pages, second)) {
                (Some(page), None) => found.push(self.alias(page, second, &[line])),
                (None, Some(page)) => found.push(self.alias(page, first, &[line])),
                _ => {}
            }
        }
        Ok(found)
    }

    fn notes(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| !line.place.is_long_term() && line.place != Place::Instructions)
    }

    fn fact_steps(&self, page: &Page, lines: &[&Line]) -> Vec<Step> {
        let mut steps = Vec::new();
        for line in lines {
            let date = line.date.unwrap_or(self.earlier.today());
            let fact = sourced(&line.plain, date, &line.citation.place());
            steps.push(page.add("section-fact", fact, self.language));
        }
        let texts: Vec<&str> = lines.iter().map(|line| &*line.plain).collect();
        steps.extend(page.links(self.workspace.layout, self.pages, &texts.join("\n"), self.language));
        steps
    }

    /// An alias or a new page for each of the owner's names that recurs and has no page.
    fn for_names(&self, names: &[Name]) -> Vec<Suggestion> {
        let mut found = Vec::new();
        let mut new_pages: Vec<Suggestion> = Vec::new();
        for name in names.iter().filter(|name| name.days() >= self.limits.min_days.into()) {
            if name.forms().any(|form| page_named(self.pages, &form).is_some()) {
                continue;
            }
            let folded = fold(&name.spelling);
            let is_akin =
                |page: &&Page| is_short_for(&folded, &fold(&page.name)) || is_short_for(&fold(&page.name), &folded);
            match self.pages.iter().find(is_akin) {
                Some(page) => found.push(self.alias(page, &name.spelling, &name.lines[..1])),
                None => new_pages.extend(self.new_page(name)),
            }
        }
        // What is on offer stays so until it is answered.
        new_pages.sort_by_key(|page| !self.earlier.like(page).into_iter().any(Suggestion::is_open));
        found.extend(new_pages.into_iter().take(NEW_PAGES));
        found
    }

    fn new_page(&self, name: &Name) -> Option<Suggestion> {
        let page = Page::blank(self.workspace.layout, &name.spelling, name.kind);
        let lines = facts_about(&name.forms().collect::<Vec<_>>(), self.lines);
        // A name that only comes up in logs would make a page with nothing to say.
        if lines.is_empty() {
            return None;
        }
        let mut steps = self.fact_steps(&page, &lines);
        steps.extend(name.aliases.iter().map(|alias| page.add_alias(alias, self.language)));
        let reason = Phrase::new("why-page", &[&name.spelling, &name.days()]);
        let suggestion = upkeep(format!("page {}", fold(&name.spelling)), reason, steps, &lines);
        let is_refused = |item: &&Suggestion| item.status == Status::Rejected || item.lapsed.is_some();
        (!self.earlier.like(&suggestion).iter().any(is_refused)).then_some(suggestion)
    }

    fn new_facts(&self, page: &Page) -> Option<Suggestion> {
        let key_start = format!("facts {}", page.document.path);
        let offered = self.lines_offered_before(page, &key_start);
        let mut known: Vec<&str> = page.facts().map(|fact| markdown::without_source(&fact.plain)).collect();
        let names: BTreeSet<String> = page.names().collect();
        let mut lines: Vec<&Line> = Vec::new();
        for line in self.notes().filter(|line| names.iter().any(|name| describes(line, name)) && can_be_fact(line)) {
            let is_known = known.iter().any(|fact| **fact == *line.plain || says_the_same(fact, &line.plain));
            if !is_known && !offered.contains(&*line.citation.text) && lines.len() < MOST_FACTS {
                known.push(&line.plain);
                lines.push(line);
            }
        }
        let first = &lines.first()?.citation;
        let key = format!("{key_start} {}", EntryKey::of_entry(&first.path, &first.text));
        Some(upkeep(key, Phrase::new("why-facts", &[&page.name]), self.fact_steps(page, &lines), &lines))
    }

    /// The lines in the suggestions for a page that were answered or ran out.
    fn lines_offered_before(&self, page: &Page, key_start: &str) -> HashSet<&str> {
        let key_of_making = format!("page {}", fold(&page.name));
        let is_over = |item: &Suggestion| !item.is_open() && (item.status != Status::Obsolete || item.lapsed.is_some());
        let is_for_page = |item: &Suggestion| {
            item.kind == SuggestionKind::Upkeep && (item.key.starts_with(key_start) || item.key == key_of_making)
        };
        let items = self.earlier.all().filter(|item| is_over(item) && is_for_page(item));
        items.flat_map(|item| &item.evidence).map(|seen| &*seen.citation.text).collect()
    }

    fn alias(&self, page: &Page, name: &str, lines: &[&Line]) -> Suggestion {
        let key = format!("alias {} {}", page.document.path, fold(name));
        upkeep(key, Phrase::new("why-alias", &[&name, &page.name]), vec![page.add_alias(name, self.language)], lines)
    }

    /// Two pages that are one thing become the one with the longer name.
    fn merge(&self, a: &Page, b: &Page, stated: &[TwoNames]) -> Option<Suggestion> {
        let (from, into) = if a.name.len() < b.name.len() { (a, b) } else { (b, a) };
        let names_both = |both: &&TwoNames| {
            (a.has_name(both.first) && b.has_name(both.second)) || (a.has_name(both.second) && b.has_name(both.first))
        };
        let statement = stated.iter().find(names_both).map(|both| both.line);
        let squeezed = |name: &str| wording(name).replace(' ', "");
        let share_a_name = from.names().any(|own| into.names().any(|other| squeezed(&own) == squeezed(&other)));
        let is_short_form = a.kind == b.kind && is_short_for(&fold(&from.name), &fold(&into.name));
        if !share_a_name && !is_short_form && statement.is_none() {
            return None;
        }
        let key = format!("merge {} {}", from.document.path, into.document.path);
        let reason = Phrase::new("why-merge", &[&from.name, &into.name]);
        let title = into.document.fragments.first().map(Line::of);
        let lines: Vec<&Line> = statement.into_iter().chain(&title).collect();
        let target = Some(EntryRef::of(from.document.fragments.first()?));
        Some(Suggestion { target, ..upkeep(key, reason, self.merging_steps(from, into)?, &lines) })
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
