//! Finds the pages that a message is about, whether or not it names them.

use std::cmp::Reverse;

use anyhow::Result;

use crate::base::WordingKey;
use crate::knowledge::entities::{Page, StandingFact, page_named};
use crate::recall::{Hit, Request};
use crate::store::SourceLines;
use crate::store::index::{Index, Line};
use crate::text::terms::{Terms, content, telling};
use crate::workspace::layout::{EntityType, Place};

const MOST_PAGES: usize = 3;
/// The sources of so many of the best hits lead to their pages.
const LEADING_HITS: usize = 3;
/// The share of a message's subject that a page must have: to be served for one of its topics where search finds
/// nothing, and to be served for its words alone.
const WITH_A_TOPIC: f32 = 0.5;
const BY_WORDS: f32 = 0.7;
const FEWEST_WORDS: usize = 3;
/// A page that a message only touches gives so many facts beside those that bear on it.
const OTHER_FACTS: usize = 2;

pub struct ServedPage<'p> {
    pub page: &'p Page,
    /// Those that bear most on the message first.
    pub facts: Vec<StandingFact>,
    /// The message is about all of it, and about little else.
    pub is_the_subject: bool,
    share: f32,
}

struct PageFit<'p> {
    page: &'p Page,
    is_named: bool,
    has_a_topic: bool,
    /// The share of the message's subject that its names, its topics and its best fact have.
    share: f32,
}

/// The best first.
pub fn pages_for<'p>(request: &Request, pages: &'p [Page], hits: &[Hit], index: &Index) -> Result<Vec<ServedPage<'p>>> {
    let (terms, subject) = (content(&request.folded), telling(&request.folded));
    let leading: Vec<WordingKey> = hits.iter().take(LEADING_HITS).map(|hit| hit.line.key()).collect();
    let is_led_to =
        |page: &Page| page.read.iter().flat_map(|fact| &fact.sources).any(|source| leading.contains(&source.key));
    let mut fits: Vec<PageFit> = pages.iter().map(|page| PageFit::of(page, request, &terms, &subject)).collect();
    fits.retain(|fit| {
        fit.is_named
            || (fit.has_a_topic && (fit.share >= WITH_A_TOPIC || is_led_to(fit.page)))
            || (fit.share >= BY_WORDS && subject.len() >= FEWEST_WORDS)
    });
    fits.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
    let sources = SourceLines::in_index(index);
    let mut served: Vec<ServedPage> = Vec::new();
    for fit in fits {
        let is_crowded_out =
            served.first().is_some_and(|first| first.is_the_subject && !fit.is_named && fit.share < BY_WORDS);
        if served.len() == MOST_PAGES || is_crowded_out {
            continue;
        }
        let facts = fit.facts_for(&subject, hits, &sources)?;
        if !facts.is_empty() || fit.is_named && fit.page.document.exists {
            served.push(ServedPage {
                page: fit.page,
                facts,
                is_the_subject: served.is_empty() && fit.share >= BY_WORDS,
                share: fit.share,
            });
        }
    }
    Ok(served)
}

/// A model's fact in a page's file, or a page's name in their list. It is served with its page, as if that were no file.
pub fn only_restates_a_page(line: &Line, pages: &[Page]) -> bool {
    let own = pages.iter().filter(|page| page.document.path == line.citation.path);
    own.flat_map(|page| &page.read).any(|fact| fact.bullet.as_deref() == Some(&*line.citation.text))
        || (line.place == Place::EntityIndex && page_named(pages, &line.plain).is_some())
}

impl ServedPage<'_> {
    /// Whether a line that a model has read adds nothing to it, as the line bears on the message only by the page's
    /// subject. People, projects and machines have events too, which no page has.
    pub fn stands_for(&self, line: &Line, request: &Request) -> bool {
        let beyond_the_page = &telling(&request.folded) - &self.page.subject_terms();
        self.page.kind == EntityType::Concept
            && self.share >= WITH_A_TOPIC
            && request.days.is_empty()
            && content(&line.meaning()).is_disjoint(&beyond_the_page)
    }
}

impl<'p> PageFit<'p> {
    fn of(page: &'p Page, request: &Request, terms: &Terms, subject: &Terms) -> Self {
        let rest = subject - &page.subject_terms();
        let standing = page.read.iter().filter(|fact| fact.ended_by.is_none());
        let in_best_fact =
            standing.map(|fact| content(&fact.words).intersection(&rest).count()).max().unwrap_or_default();
        let share = (subject.len() - rest.len() + in_best_fact) as f32 / subject.len().max(1) as f32;
        Self { page, is_named: page.is_named_in(&request.folded), has_a_topic: page.has_a_topic_in(terms), share }
    }

    /// Those that bear most on the message first, and then the owner's own and the latest.
    fn facts_for(&self, subject: &Terms, hits: &[Hit], sources: &SourceLines) -> Result<Vec<StandingFact>> {
        let beyond_its_name = subject - &self.page.spellings().flat_map(content).collect();
        let bearing_of = |fact: &StandingFact| {
            let is_a_leading_hit = hits.iter().take(LEADING_HITS).any(|hit| hit.line.id == fact.line.id);
            (content(&fact.words).intersection(&beyond_its_name).count(), is_a_leading_hit)
        };
        let mut facts = self.page.standing_facts(sources)?;
        facts.sort_by_cached_key(|fact| Reverse((bearing_of(fact), fact.read.is_none(), fact.line.date)));
        let least_share = if self.is_named || self.page.kind == EntityType::Concept { WITH_A_TOPIC } else { BY_WORDS };
        if self.share < least_share {
            facts.truncate(facts.partition_point(|fact| bearing_of(fact) > (0, false)) + OTHER_FACTS);
        }
        Ok(facts)
    }

    fn worth(&self) -> f32 {
        self.share + if self.is_named { 0.25 } else { 0.0 }
    }
}
