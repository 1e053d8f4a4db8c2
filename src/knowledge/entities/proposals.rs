//! What reflect proposes for entity pages: new ones, new facts, aliases, merges, and trimming a full page.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::names::{self, Name, TwoNames};
use super::page::{Page, page_named, sourced};
use crate::config::{Entities, Job};
use crate::judge::says_the_same;
use crate::markdown;
use crate::review::Suggestions;
use crate::suggestions::{Destination, EntryRef, Evidence, Phrase, Status, Step, Suggestion, SuggestionKind};
use crate::text::terms::{find_word, wording};
use crate::text::{Cue, Language, fold, reading_length};
use crate::workspace::tags::Priority;
use crate::workspace::{Fragment, Shape, Workspace};

/// How many new pages are on offer at a time, and how many facts in one suggestion.
const NEW_PAGES: usize = 3;
const NEW_FACTS: usize = 5;

pub struct Proposer<'a> {
    pub workspace: &'a Workspace,
    pub earlier: &'a Suggestions,
    pub pages: &'a [Page],
    /// The recent lines of daily notes, oldest first.
    pub notes: &'a [&'a Fragment],
    pub limits: &'a Entities,
    pub language: Language,
}

struct NewPage {
    suggestion: Suggestion,
    is_offered_already: bool,
    /// Its facts, and the days on which it was named.
    support: usize,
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

fn can_be_fact(line: &Fragment) -> bool {
    let text = fold(&line.plain);
    let is_hedged = Cue::any_in(&[Cue::Plan, Cue::Question], &text) || text.ends_with('?');
    line.shape != Shape::Row
        && line.task().is_none()
        && (12..=240).contains(&reading_length(&text))
        && !is_hedged
        && !line.has_secret()
}

/// Whether a line says how something with this folded name is, rather than what happened one day.
fn describes(line: &Fragment, name: &str) -> bool {
    let text = fold(&line.plain);
    let states = |place: std::ops::Range<usize>| {
        let rest = text[place.end..].trim_start_matches("'s").trim_start();
        let cues =
            [Cue::Relation, Cue::Preference, Cue::Personal, Cue::Decision, Cue::Change, Cue::Residence, Cue::Onward];
        place.start <= 12
            && (rest.starts_with("is ")
                || rest.starts_with('是')
                || cues.into_iter().any(|cue| cue.places(rest).any(|cue| cue.start <= 6)))
    };
    line.labels.entity.as_deref().is_some_and(|entity| fold(entity) == name)
        || (find_word(&text, name).is_some_and(states) && !Cue::Once.is_in(&text))
}

/// Whether one name is the first or last word of the other.
fn is_short_for(short: &str, long: &str) -> bool {
    long.split_once(' ').is_some_and(|(first, rest)| first == short || rest == short)
}

/// The lines of a name without those that hold a secret. One that is copied from day to day is one mention.
fn distinct_mentions(mut lines: Vec<&Fragment>) -> Vec<&Fragment> {
    let mut wordings = BTreeSet::new();
    let without_digits = |line: &Fragment| wording(&line.plain).replace(|c: char| c.is_ascii_digit(), "");
    lines.retain(|line| wordings.insert(without_digits(line)) && !line.has_secret());
    lines
}

impl Proposer<'_> {
    pub fn proposals(&self) -> Vec<Suggestion> {
        let stated: Vec<TwoNames> = self.notes.iter().filter_map(|note| names::two_names_in(note)).collect();
        let mut found = self.for_names();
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
        found
    }

    fn fact_steps(&self, page: &Page, lines: &[&Fragment]) -> Vec<Step> {
        let mut steps = Vec::new();
        for line in lines {
            let date = line.date.unwrap_or(self.earlier.today());
            let fact = sourced(&line.plain, date, &format!("{}:{}", line.path, line.line()));
            steps.push(page.add("section-fact", fact, self.language));
        }
        let texts: Vec<&str> = lines.iter().map(|line| line.plain.as_str()).collect();
        steps.extend(page.links(self.workspace.layout, self.pages, &texts.join("\n"), self.language));
        steps
    }

    /// An alias or a new page for each name that recurs and has no page.
    fn for_names(&self) -> Vec<Suggestion> {
        let mut found = Vec::new();
        let mut new_pages: Vec<NewPage> = Vec::new();
        for Name { spelling, lines, .. } in names::find(self.notes) {
            if page_named(self.pages, &spelling).is_some() {
                continue;
            }
            let lines = distinct_mentions(lines);
            let days = lines.iter().map(|line| line.date).collect::<BTreeSet<_>>().len();
            if days < self.limits.min_days.into() {
                continue;
            }
            let folded = fold(&spelling);
            let is_akin =
                |page: &&Page| is_short_for(&folded, &fold(&page.name)) || is_short_for(&fold(&page.name), &folded);
            match self.pages.iter().find(is_akin) {
                Some(page) => found.push(self.alias(page, &spelling, &lines[..lines.len().min(1)])),
                None => new_pages.extend(self.new_page(&spelling, lines, days)),
            }
        }
        new_pages.sort_by_key(|page| Reverse((page.is_offered_already, page.support)));
        found.extend(new_pages.into_iter().take(NEW_PAGES).map(|page| page.suggestion));
        found
    }

    fn new_page(&self, name: &str, mut lines: Vec<&Fragment>, days: usize) -> Option<NewPage> {
        let folded = fold(name);
        let page = Page::blank(self.workspace.layout, name, names::kind_of(name, &lines));
        lines.retain(|line| describes(line, &folded) && can_be_fact(line));
        lines.sort_by_key(|line| !line.plain.starts_with(name));
        lines.truncate(NEW_FACTS);
        // A name that only comes up in logs would make a page with nothing to say.
        if lines.is_empty() {
            return None;
        }
        let reason = Phrase::new("why-page", &[&name, &days]);
        let suggestion = upkeep(format!("page {folded}"), reason, self.fact_steps(&page, &lines), &lines);
        let earlier = self.earlier.like(&suggestion);
        if earlier.iter().any(|item| item.status == Status::Rejected || item.lapsed.is_some()) {
            return None;
        }
        let is_offered_already = earlier.into_iter().any(Suggestion::is_open);
        Some(NewPage { suggestion, is_offered_already, support: lines.len() + days })
    }

    fn new_facts(&self, page: &Page) -> Option<Suggestion> {
        let key_start = format!("facts {}", page.document.path);
        let offered = self.lines_offered_before(page, &key_start);
        let mut known: Vec<&str> = page.facts().map(|fact| markdown::without_source(&fact.plain)).collect();
        let names: BTreeSet<String> = page.names().collect();
        let mut lines: Vec<&Fragment> = Vec::new();
        for line in self.notes.iter().filter(|line| names.iter().any(|name| describes(line, name)) && can_be_fact(line))
        {
            let is_known = known.iter().any(|fact| *fact == line.plain || says_the_same(fact, &line.plain));
            if !is_known && !offered.contains(line.text.as_str()) && lines.len() < NEW_FACTS {
                known.push(&line.plain);
                lines.push(line);
            }
        }
        let key = format!("{key_start} {}", lines.first()?.key());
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

    fn alias(&self, page: &Page, name: &str, lines: &[&Fragment]) -> Suggestion {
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
        let lines: Vec<&Fragment> = statement.into_iter().chain(into.document.fragments.first()).collect();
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
