//! Chooses the tasks, the pages and the lines of other days that some notes touch, and sets them out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::app::App;
use crate::base::{FactId, TaskId, WordingKey};
use crate::config::Role;
use crate::jobs::reflect::nearness::{TermIndex, terms_of};
use crate::jobs::reflect::statement::Statement;
use crate::knowledge::entities::Page;
use crate::knowledge::tasks::{Task, TaskOrigin};
use crate::llm::{Material, estimate_tokens, position_in};
use crate::recall::{Purpose, Query, Searcher};
use crate::secrets::{self, Masked};
use crate::store::index::{Index, Line};
use crate::store::{Fact, Source, SourceLines};
use crate::text::terms::{Terms, content, telling};
use crate::text::{fold, one_line};

pub const READING_PROMPT: (&str, &str) = ("reading", include_str!("../../../../prompts/reading.md"));
/// The shares of the room, in percent. What one leaves goes to the next.
const TASKS: usize = 33;
const PAGE_NAMES: usize = 10;
const FACTS: usize = 40;
const RELATED: usize = 17;
/// What is left of a fact's worth for each better one of its page, so that a long page leaves room for others.
const OF_THE_SAME_PAGE: f32 = 0.95;
/// Each line proposes so many of each.
const NEAREST: usize = 3;
const MAX_CHARS: usize = 400;
/// What an id, a date and the quotes take.
const TOKENS_AROUND: usize = 8;

/// What the ids stand for, by position. It only grows, so a reply to an earlier form of its question stays good.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shown {
    pub facts: Vec<FactId>,
    /// Each with its latest line.
    pub tasks: Vec<(TaskId, Source)>,
    pub related: Vec<Source>,
}

/// The tokens that are left.
struct Room(usize);

impl Room {
    fn takes(&mut self, text: &str) -> bool {
        let left = self.0.checked_sub(estimate_tokens(text) + TOKENS_AROUND);
        self.0 = left.unwrap_or(self.0);
        left.is_some()
    }
}

impl Shown {
    /// The parts of a question on these lines, in about so many tokens.
    pub fn set_out(&mut self, app: &App, lines: &[&Statement], tokens: usize) -> Result<[(&'static str, Material); 4]> {
        let pages = app.all_pages()?;
        let ranking = app.task_ranking(&pages)?;
        let terms: Vec<Terms> = lines.iter().map(|line| terms_of(line)).collect();
        let keys: HashSet<WordingKey> = lines.iter().map(|line| Line::of(line.fragment).key()).collect();
        app.with_index(|index| {
            let mut room = Room(tokens * TASKS / 100);
            // A box or a list item among the lines is before the model as it is.
            let mut tasks = ranking.ledger(index)?.tasks;
            tasks.retain(|task| task.origin != TaskOrigin::Marked || !keys.contains(&task.line.key()));
            let tasks = self.tasks(&tasks, &terms, &mut room, app.clock.today());
            room.0 += tokens * (FACTS + PAGE_NAMES) / 100;
            let [touched, others] = self.pages(&pages, index, lines, &mut room, tokens * PAGE_NAMES / 100)?;
            room.0 += tokens * RELATED / 100;
            let related = self.related(app, index, lines, &mut room)?;
            Ok([("pages", touched), ("other_pages", others), ("tasks", tasks), ("related", related)])
        })
    }

    /// The nearest, and then the latest.
    fn tasks(&mut self, tasks: &[Task], notes: &[Terms], room: &mut Room, today: Date) -> Material {
        let nearness =
            nearness_to(notes, tasks.iter().map(|task| content(&format!("{} {}", task.heading, task.words))));
        let mut order: Vec<usize> = (0..tasks.len()).collect();
        order.sort_by(|a, b| nearness[*b].total_cmp(&nearness[*a]).then(tasks[*b].last_seen.cmp(&tasks[*a].last_seen)));
        let mut rows = BTreeMap::new();
        for task in order.into_iter().map(|at| &tasks[at]) {
            let heading =
                (task.origin == TaskOrigin::Marked && !task.heading.is_empty()).then(|| task.heading.shortened(40));
            let text = dated(
                task.last_seen,
                &Masked::join(&Vec::from_iter(heading.into_iter().chain([task.words.clone()])), ": "),
            );
            if !task.line.outside && room.takes(&text) {
                let source = Source::of(&task.line, task.last_seen.unwrap_or(today));
                rows.insert(position_in(&mut self.tasks, (task.id.clone(), source)), text);
            }
        }
        Material::numbered('t', rows)
    }

    /// The facts that are nearest, those of named pages first, and the names of the other pages.
    fn pages(
        &mut self,
        pages: &[Page],
        index: &Index,
        lines: &[&Statement],
        room: &mut Room,
        for_names: usize,
    ) -> Result<[Material; 2]> {
        let sources = SourceLines::in_index(index);
        let mut facts: Vec<(usize, Fact)> = Vec::new();
        for (at, page) in pages.iter().enumerate() {
            facts.extend(page.standing_facts(&sources)?.into_iter().filter_map(|fact| Some((at, fact.read?))));
        }
        let order = best_first(worths_of(&facts, pages, lines), |at| facts[at].0);
        room.0 -= for_names;
        let mut chosen: BTreeMap<usize, BTreeMap<usize, Masked>> = BTreeMap::new();
        for at in order {
            let (page, fact) = &facts[at];
            let text = dated(Some(fact.sources[0].day), &fact.words);
            let title = if chosen.contains_key(page) { Masked::default() } else { secrets::mask(&pages[*page].name) };
            if room.takes(&format!("{title}{text}")) {
                chosen.entry(*page).or_default().insert(at, text);
            }
        }
        room.0 += for_names;
        let latest_of = |page: usize| facts.iter().filter(|(own, _)| *own == page).map(|(_, fact)| fact.id).max();
        let is_other =
            |at: &usize| !chosen.contains_key(at) && (pages[*at].document.exists || latest_of(*at).is_some());
        let mut others: Vec<usize> = (0..pages.len()).filter(is_other).collect();
        let folded = folded_text_of(lines);
        others.sort_by_cached_key(|at| Reverse((pages[*at].is_named_in(&folded), latest_of(*at))));
        let names =
            others.into_iter().map(|at| secrets::mask(&pages[at].name)).filter(|name| room.takes(name)).collect();
        let mut group_of = |(page, rows): (usize, BTreeMap<usize, Masked>)| {
            let rows = rows.into_iter().map(|(at, text)| (position_in(&mut self.facts, facts[at].1.id), text));
            (secrets::mask(&pages[page].name), Material::numbered('f', rows))
        };
        Ok([Material::Group(chosen.into_iter().map(&mut group_of).collect()), Material::List(names)])
    }

    /// The lines of other notes that search finds for these, and that nothing has overtaken yet.
    fn related(&mut self, app: &App, index: &Index, lines: &[&Statement], room: &mut Room) -> Result<Material> {
        let (marker, store) = (app.hit_marker(), app.store()?);
        let notes: Vec<Line> =
            lines.iter().filter(|line| line.role == Role::Note).map(|line| Line::of(line.fragment)).collect();
        let own_words: HashSet<&Masked> = notes.iter().map(|line| &line.plain).collect();
        let mut found: Vec<(f32, Line)> = Vec::new();
        for line in notes.iter().filter(|line| !line.outside) {
            let meaning = line.meaning();
            let query = Query { text: &meaning, limit: NEAREST, purpose: Purpose::Copies, ..Query::default() };
            let hits = Searcher::default().search(index, &query, &marker)?.into_iter();
            let others = hits.filter(|hit| {
                let is_a_note = !hit.line.place.is_long_term() && hit.line.date.is_some_and(|day| day <= marker.today);
                is_a_note && !hit.line.outside && !own_words.contains(&hit.line.plain)
            });
            let own_terms = telling(&line.plain);
            let shared_with = |other: &Line| own_terms.intersection(&telling(&other.plain)).count() as f32;
            found.extend(others.take(NEAREST).map(|hit| (hit.score * shared_with(&hit.line).sqrt(), hit.line)));
        }
        found.sort_by(|(a, one), (b, other)| b.total_cmp(a).then(one.key().cmp(&other.key())));
        let mut seen = HashSet::new();
        let mut rows = BTreeMap::new();
        for (_, line) in found.into_iter().filter(|(score, line)| *score > 0.0 && seen.insert(line.key())) {
            let day = line.place.day().or(line.date);
            let text = dated(day, &line.plain.reduced(|_| line.meaning()));
            if store.successor_of(line.key())?.is_none() && room.takes(&text) {
                rows.insert(position_in(&mut self.related, Source::of(&line, day.unwrap_or(marker.today))), text);
            }
        }
        Ok(Material::numbered('r', rows))
    }
}

/// The positions of the facts that have some worth.
fn best_first(mut worths: Vec<f32>, page_of: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..worths.len()).filter(|at| worths[*at] > 0.0).collect();
    let sort =
        |order: &mut [usize], worths: &[f32]| order.sort_by(|a, b| worths[*b].total_cmp(&worths[*a]).then(b.cmp(a)));
    sort(&mut order, &worths);
    let mut shares: BTreeMap<usize, f32> = BTreeMap::new();
    for at in &order {
        let share = shares.entry(page_of(*at)).or_insert(1.0);
        worths[*at] *= *share;
        *share *= OF_THE_SAME_PAGE;
    }
    sort(&mut order, &worths);
    order
}

/// A fact counts by itself, with the best of its page, and more if the lines name that page.
fn worths_of(facts: &[(usize, Fact)], pages: &[Page], lines: &[&Statement]) -> Vec<f32> {
    let notes: Vec<Terms> = lines.iter().map(|line| terms_of(line)).collect();
    let own = nearness_to(&notes, facts.iter().map(|(_, fact)| content(&fact.words)));
    let mut of_pages = nearness_to(&notes, pages.iter().map(Page::subject_terms));
    for ((page, _), nearness) in facts.iter().zip(&own) {
        of_pages[*page] = of_pages[*page].max(*nearness);
    }
    let folded = folded_text_of(lines);
    let named: Vec<f32> = pages.iter().map(|page| f32::from(page.is_named_in(&folded))).collect();
    facts.iter().zip(own).map(|((page, _), own)| own + of_pages[*page] + named[*page]).collect()
}

/// For each of some texts, the most that it shares with one line of the notes.
fn nearness_to(notes: &[Terms], texts: impl Iterator<Item = Terms>) -> Vec<f32> {
    let texts: Vec<Terms> = texts.collect();
    let mut best = vec![0.0; texts.len()];
    let index = TermIndex::of_terms(texts);
    for (at, shared) in notes.iter().flat_map(|note| index.nearest_to(note, NEAREST, |_| true)) {
        best[at] = shared.max(best[at]);
    }
    best
}

fn folded_text_of(lines: &[&Statement]) -> String {
    fold(
        &lines.iter().map(|line| format!("{}\n{}\n", line.fragment.heading(), line.fragment.plain)).collect::<String>(),
    )
}

fn dated(day: Option<Date>, text: &Masked) -> Masked {
    let day = day.map(|day| secrets::mask(&day.to_string()));
    Masked::join(&Vec::from_iter(day.into_iter().chain([text.reduced(one_line).shortened(MAX_CHARS)])), " ")
}
