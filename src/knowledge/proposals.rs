//! What reflect proposes for entity pages: new ones, new facts, aliases, merges, and trimming a full page.

use std::collections::BTreeSet;

use super::entities::{INDEX_PAGE, Page, named, sourced};
use super::names;
use crate::config::Job;
use crate::judge::says_the_same;
use crate::review::{Book, Entry, Evidence, Kind, Phrase, Shelf, Status, Step, Suggestion};
use crate::site::Site;
use crate::text::terms::{find_word, wording};
use crate::text::{Cue, Language, fold, weight};
use crate::workspace::{Fragment, Shape, inline};

/// How many new pages are on offer at a time, and how many facts in one suggestion.
const NEW_PAGES: usize = 3;
const NEW_FACTS: usize = 5;

struct Proposer<'a> {
    site: &'a Site,
    book: &'a Book<'a>,
    pages: &'a [Page],
    notes: &'a [&'a Fragment],
    language: Language,
}

/// `notes` are the recent lines of daily notes, oldest first.
pub fn find(site: &Site, book: &Book, pages: &[Page], notes: &[&Fragment], language: Language) -> Vec<Suggestion> {
    let proposer = Proposer { site, book, pages, notes, language };
    let pairs = pages.iter().enumerate().flat_map(|(at, page)| pages[at + 1..].iter().map(move |other| (page, other)));
    let also: Vec<(&str, &str, &Fragment)> =
        notes.iter().filter_map(|note| names::other_name(&note.plain).map(|(a, b)| (a, b, *note))).collect();
    let mut found = proposer.for_names();
    found.extend(pages.iter().filter_map(|page| proposer.new_facts(page)));
    found.extend(pages.iter().filter_map(|page| proposer.trim(page)));
    found.extend(pairs.filter_map(|(a, b)| proposer.merge(a, b, &also)));
    for (a, b, note) in also {
        found.extend(match (named(pages, a), named(pages, b)) {
            (Some(page), None) => Some(proposer.alias(page, b, &[note])),
            (None, Some(page)) => Some(proposer.alias(page, a, &[note])),
            _ => None,
        });
    }
    found
}

fn upkeep(key: String, reason: Phrase, steps: Vec<Step>, lines: &[&Fragment]) -> Suggestion {
    let evidence = lines.iter().map(|line| Evidence::of(line)).collect();
    Suggestion {
        evidence,
        is_standing: true,
        score: 0.3,
        ..Suggestion::new(Job::Reflect, Kind::Upkeep, key, reason, steps)
    }
}

fn can_be_fact(line: &Fragment) -> bool {
    let text = fold(&line.plain);
    let is_hedged = [Cue::Plan, Cue::Question].into_iter().any(|cue| cue.is_in(&text)) || text.ends_with('?');
    line.shape != Shape::Row
        && line.task().is_none()
        && (12..=240).contains(&weight(&text))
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

impl Proposer<'_> {
    fn fact_steps(&self, page: &Page, lines: &[&Fragment]) -> Vec<Step> {
        let fact = |line: &&Fragment| {
            let text =
                sourced(&line.plain, line.date.unwrap_or(self.site.today()), &format!("{}:{}", line.path, line.line()));
            page.add("section-fact", text, self.language)
        };
        let text: Vec<&str> = lines.iter().map(|line| line.plain.as_str()).collect();
        lines.iter().map(fact).chain(page.links(self.pages, &text.join("\n"), self.language)).collect()
    }

    fn for_names(&self) -> Vec<Suggestion> {
        let (mut found, mut new_pages) = (Vec::new(), Vec::new());
        for (name, mut lines) in
            names::find(self.notes).into_iter().filter(|(name, _)| named(self.pages, name).is_none())
        {
            // A line that is copied from day to day is one mention.
            let mut wordings = BTreeSet::new();
            lines.retain(|line| {
                wordings.insert(wording(&line.plain).replace(|c: char| c.is_ascii_digit(), "")) && !line.has_secret()
            });
            let days = lines.iter().map(|line| line.date).collect::<BTreeSet<_>>().len();
            if days < self.site.config.entities.min_days.into() {
                continue;
            }
            let folded = fold(&name);
            if let Some(page) = self
                .pages
                .iter()
                .find(|page| is_short_for(&folded, &fold(&page.name)) || is_short_for(&fold(&page.name), &folded))
            {
                found.push(self.alias(page, &name, &lines[..1]));
                continue;
            }
            let page = Page::blank(&name, names::kind_of(&name, &lines));
            lines.retain(|line| can_be_fact(line));
            lines.sort_by_key(|line| !line.plain.starts_with(&name));
            let facts: Vec<&Fragment> =
                lines.iter().copied().filter(|line| describes(line, &folded)).take(NEW_FACTS).collect();
            let suggestion = upkeep(
                format!("page {folded}"),
                Phrase::new("why-page", &[&name, &days]),
                self.fact_steps(&page, &facts),
                &facts,
            );
            let earlier: Vec<&Suggestion> = self.book.like(&suggestion).collect();
            let rank = (earlier.iter().any(|earlier| earlier.is_open()), facts.len() + days);
            // A name that only comes up in logs would make a page with nothing to say.
            if !facts.is_empty()
                && !earlier.iter().any(|earlier| earlier.status == Status::Rejected || earlier.lapsed.is_some())
            {
                new_pages.push((rank, suggestion));
            }
        }
        new_pages.sort_by_key(|page| std::cmp::Reverse(page.0));
        found.extend(new_pages.into_iter().take(NEW_PAGES).map(|page| page.1));
        found
    }

    fn new_facts(&self, page: &Page) -> Option<Suggestion> {
        let prefix = format!("facts {}", page.document.path);
        let made_by = format!("page {}", fold(&page.name));
        let closed = self.book.all().filter(|item| {
            !item.is_open() && (item.status != Status::Obsolete || item.lapsed.is_some()) && item.kind == Kind::Upkeep
        });
        let answered: Vec<&Evidence> = closed
            .filter(|item| item.key.starts_with(&prefix) || item.key == made_by)
            .flat_map(|item| &item.evidence)
            .collect();
        let mut known: Vec<&str> = page.facts().map(|fact| inline::without_source(&fact.plain)).collect();
        let names: BTreeSet<String> = page.names().collect();
        let mut lines = Vec::new();
        for line in self.notes.iter().filter(|line| names.iter().any(|name| describes(line, name)) && can_be_fact(line))
        {
            let is_new = !answered.iter().any(|old| *old.citation.text == line.text)
                && !known.iter().any(|fact| *fact == line.plain || says_the_same(fact, &line.plain));
            if is_new && lines.len() < NEW_FACTS {
                known.push(&line.plain);
                lines.push(*line);
            }
        }
        let key = format!("{prefix} {}", lines.first()?.text_key());
        Some(upkeep(key, Phrase::new("why-facts", &[&page.name]), self.fact_steps(page, &lines), &lines))
    }

    fn alias(&self, page: &Page, name: &str, lines: &[&Fragment]) -> Suggestion {
        let steps = vec![page.add("section-aliases", inline::escape(name), self.language)];
        upkeep(
            format!("alias {} {}", page.document.path, fold(name)),
            Phrase::new("why-alias", &[&name, &page.name]),
            steps,
            lines,
        )
    }

    fn merge(&self, a: &Page, b: &Page, also: &[(&str, &str, &Fragment)]) -> Option<Suggestion> {
        let (from, into) = if a.name.len() < b.name.len() { (a, b) } else { (b, a) };
        let has = |page: &Page, name: &str| page.names().any(|own| own == fold(name));
        let stated = also.iter().find(|(x, y, _)| (has(a, x) && has(b, y)) || (has(a, y) && has(b, x)));
        let squeezed = |name: &str| wording(name).replace(' ', "");
        let is_alike = from.names().any(|x| into.names().any(|y| squeezed(&x) == squeezed(&y)))
            || (a.kind == b.kind && is_short_for(&fold(&from.name), &fold(&into.name)));
        if !is_alike && stated.is_none() {
            return None;
        }
        let aliases = [&from.name].into_iter().chain(&from.aliases).filter(|alias| !has(into, alias));
        let mut steps: Vec<Step> =
            from.facts().map(|fact| into.add("section-fact", fact.text.clone(), self.language)).collect();
        steps.extend(aliases.map(|alias| into.add("section-aliases", inline::escape(alias), self.language)));
        let index = self.site.workspace.document(&INDEX_PAGE.into()).ok()?;
        let points_at_it = |line: &&Fragment| {
            inline::links(&line.text).iter().any(|link| index.path.follow(link).as_ref() == Some(&from.document.path))
        };
        steps.extend(index.prose().filter(points_at_it).map(|line| Step::remove(&index, line, Shelf::Retired)));
        steps.push(Step::retire(&from.document));
        let lines: Vec<&Fragment> =
            stated.map(|stated| stated.2).into_iter().chain(into.document.fragments.first()).collect();
        let key = format!("merge {} {}", from.document.path, into.document.path);
        let target = Some(Entry::of(from.document.fragments.first()?));
        Some(Suggestion { target, ..upkeep(key, Phrase::new("why-merge", &[&from.name, &into.name]), steps, &lines) })
    }

    fn trim(&self, page: &Page) -> Option<Suggestion> {
        let limit = usize::from(self.site.config.entities.max_facts);
        let mut facts: Vec<&Fragment> = page.facts().filter(|fact| fact.parent.is_none()).collect();
        let count = facts.len();
        facts.retain(|fact| fact.priority != Some(crate::workspace::tags::Priority::P0));
        facts.sort_by_key(|fact| (fact.date.is_none(), fact.date));
        facts.truncate(count.checked_sub(limit)?);
        let steps = facts.iter().map(|fact| Step::remove(&page.document, fact, Shelf::Expired)).collect();
        let target = Some(Entry::of(facts.first()?));
        Some(Suggestion {
            target,
            ..upkeep(
                format!("trim {}", page.document.path),
                Phrase::new("why-full-page", &[&count, &limit]),
                steps,
                &[],
            )
        })
    }
}
