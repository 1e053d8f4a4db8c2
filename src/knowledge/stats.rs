//! Figures about a workspace: how much is written, about what, and what is due.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::entities;
use crate::recall::{Index, Line};
use crate::site::Site;
use crate::text::terms::{self, Kind};
use crate::text::{Cue, Folded, fold, is_cjk};
use crate::workspace::{Citation, dates};

const TREND_DAYS: i64 = 30;
const TOP: usize = 10;

#[derive(Serialize)]
pub struct Tag {
    pub tag: String,
    pub count: usize,
    /// In the last 30 days.
    pub recent: usize,
    pub last_seen: Option<Date>,
}

#[derive(Serialize)]
pub struct Day {
    pub date: Date,
    pub lines: usize,
}

#[derive(Serialize)]
pub struct Entity {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: entities::EntityType,
    /// In the last 30 days.
    pub mentions: usize,
}

#[derive(Serialize)]
pub struct Budget {
    pub lines: usize,
    pub max_lines: u32,
    pub chars: usize,
    pub max_chars: u32,
}

#[derive(Serialize)]
pub struct Expiring {
    #[serde(flatten)]
    pub citation: Citation,
    pub last_day: Date,
}

#[derive(Serialize)]
pub struct Theme {
    pub theme: String,
    pub lines: usize,
    pub example: Citation,
}

#[derive(Serialize)]
pub struct Stats {
    pub files: u32,
    pub lines: u32,
    pub trend: Vec<Day>,
    pub tags: Vec<Tag>,
    pub entities: Vec<Entity>,
    /// The entries of MEMORY.md by tag.
    pub priorities: BTreeMap<String, usize>,
    /// In bits, over the topics of the last 30 days' lines. 0 means a single topic.
    pub topic_entropy: f64,
    pub memory: Budget,
    pub expiring: Vec<Expiring>,
    pub themes: Vec<Theme>,
}

/// Every tag, the hottest first.
pub fn tags(site: &Site, index: &Index) -> Result<Vec<Tag>> {
    let since = dates::plus(site.today(), -TREND_DAYS);
    let mut tags: BTreeMap<String, Tag> = BTreeMap::new();
    for line in index.lines("labels IS NOT NULL", [])? {
        for (folded, written) in line.labels.tags.iter().map(|tag| (fold(tag), tag)).collect::<BTreeMap<_, _>>() {
            let tag = tags.entry(folded).or_insert_with(|| Tag {
                tag: written.clone(),
                count: 0,
                recent: 0,
                last_seen: None,
            });
            tag.count += 1;
            tag.recent += usize::from(line.date > Some(since));
            tag.last_seen = tag.last_seen.max(line.date);
        }
    }
    let mut tags: Vec<Tag> = tags.into_values().collect();
    tags.sort_by_key(|tag| std::cmp::Reverse((tag.recent, tag.count)));
    Ok(tags)
}

/// Groups lines by topic: the term that most lines share takes them, then the next among the rest.
fn topics<'a>(lines: &[&'a Line]) -> Vec<(String, Vec<&'a Line>)> {
    let (mut holders, mut wordings): (HashMap<String, Vec<usize>>, BTreeSet<String>) = Default::default();
    let lines: Vec<&Line> = lines
        .iter()
        .copied()
        .filter(|line| wordings.insert(line.plain.replace(|c: char| c.is_ascii_digit(), "")))
        .collect();
    for (at, line) in lines.iter().enumerate() {
        terms::each(&fold(&line.plain), |term, kind| {
            if kind == Kind::Word && term.len() > 3 && term.contains(char::is_alphabetic) {
                let holders = holders.entry(term.to_owned()).or_default();
                holders.extend((holders.last() != Some(&at)).then_some(at));
            }
        });
    }
    let mut holders: Vec<(String, Vec<usize>)> = holders.into_iter().collect();
    holders.sort_by(|a, b| b.1.len().cmp(&a.1.len()).then(a.0.cmp(&b.0)));
    let mut is_taken = vec![false; lines.len()];
    let mut topics = Vec::new();
    for (term, holders) in holders {
        let Some(written) = holders.iter().find(|at| !is_taken[**at]).map(|at| as_written(&term, &lines[*at].plain))
        else {
            continue;
        };
        if ![Cue::Routine, Cue::Chore, Cue::Snapshot, Cue::Habit, Cue::Person, Cue::Addition]
            .into_iter()
            .any(|cue| cue.is_in(&fold(&written)))
        {
            topics.push((
                written,
                holders
                    .into_iter()
                    .filter(|at| !std::mem::replace(&mut is_taken[*at], true))
                    .map(|at| lines[at])
                    .collect::<Vec<_>>(),
            ));
        }
    }
    topics.sort_by_key(|topic| std::cmp::Reverse(topic.1.len()));
    topics
}

/// A term as a text spells it.
pub fn as_written(term: &str, text: &str) -> String {
    let folded = Folded::new(text);
    let word = || terms::words(&folded.text).into_iter().find(|word| terms::stem(word.0) == term).map(|word| word.1);
    let place = if term.starts_with(is_cjk) { terms::find_word(&folded.text, term) } else { word() };
    place.map_or(term, |place| &text[folded.source(place)]).to_owned()
}

pub fn stats(site: &Site, index: &Index) -> Result<Stats> {
    let (today, limits) = (site.today(), &site.config);
    let mut recent = index.lines(
        "date > ? AND date <= ? AND is_prose",
        [dates::plus(today, -TREND_DAYS).to_string(), today.to_string()],
    )?;
    recent.retain(|line| line.citation.path.place().day().is_some());
    let trend = (1 - TREND_DAYS..=0).map(|back| dates::plus(today, back));
    let folded: Vec<String> = recent
        .iter()
        .map(|line| fold(&format!("{} {}", line.plain, line.labels.entity.as_deref().unwrap_or_default())))
        .collect();
    let entity = |page: entities::Page| {
        let names: BTreeSet<String> = page.names().collect();
        let mentions =
            folded.iter().filter(|line| names.iter().any(|name| terms::find_word(line, name).is_some())).count();
        Entity { mentions, name: page.name, kind: page.kind }
    };
    let mut entities: Vec<Entity> = entities::pages(site).into_iter().map(entity).collect();
    entities.sort_by_key(|entity| std::cmp::Reverse(entity.mentions));
    let core = site
        .workspace
        .document(&site.workspace.core_path())
        .unwrap_or_else(|_| crate::workspace::Document::parse(&"MEMORY.md".into(), String::new()));
    let mut priorities: BTreeMap<String, usize> =
        ["P0", "P1", "P2", "untagged"].into_iter().map(|name| (name.to_owned(), 0)).collect();
    core.prose().for_each(|entry| {
        *priorities.entry(entry.priority.map_or("untagged".into(), |priority| priority.to_string())).or_default() += 1
    });
    let mut expiring: Vec<Expiring> = core
        .fragments
        .iter()
        .filter_map(|entry| Some(Expiring { last_day: entry.last_day(&limits.expire)?, citation: entry.citation() }))
        .collect();
    expiring.sort_by_key(|entry| entry.last_day);
    expiring.truncate(TOP / 2);
    let sizes: Vec<f64> = topics(&recent.iter().collect::<Vec<_>>()).iter().map(|topic| topic.1.len() as f64).collect();
    let total: f64 = sizes.iter().sum();
    let week: Vec<&Line> = recent.iter().filter(|line| line.date > Some(dates::plus(today, -7))).collect();
    let themes = topics(&week).into_iter().filter(|topic| topic.1.len() > 1).take(TOP / 2);
    let (files, lines) = index.size()?;
    Ok(Stats {
        files,
        lines,
        trend: trend
            .map(|date| Day { date, lines: recent.iter().filter(|line| line.date == Some(date)).count() })
            .collect(),
        tags: tags(site, index)?.into_iter().take(TOP).collect(),
        entities,
        priorities,
        topic_entropy: (sizes.iter().fold(0.0, |sum, size| sum + size / total * (total / size).log2()) * 100.0).round()
            / 100.0,
        memory: Budget {
            lines: core.line_count(),
            max_lines: limits.reflect.max_lines,
            chars: core.text.chars().count(),
            max_chars: limits.reflect.max_chars,
        },
        expiring,
        themes: themes
            .map(|(theme, lines)| Theme { theme, lines: lines.len(), example: lines[lines.len() - 1].citation.clone() })
            .collect(),
    })
}
