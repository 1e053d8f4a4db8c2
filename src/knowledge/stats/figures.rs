//! What `stats` shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::tag_counts::{RECENT_DAYS, TagCount, count_tags};
use super::topics::{TopicGroup, entropy_of, topics_of};
use crate::base::WorkspacePath;
use crate::config::Expire;
use crate::knowledge::entities::Page;
use crate::store::index::{Index, Line};
use crate::text::{dates, fold};
use crate::workspace::layout::{EntityType, Place};
use crate::workspace::tags::Priority;
use crate::workspace::{Citation, Document, Fragment, Workspace};

const TOP_TAGS: usize = 10;
const TOP_LINES: usize = 5;

#[derive(Serialize)]
pub struct Stats {
    pub files: u32,
    pub lines: u32,
    pub trend: Vec<LinesOfDay>,
    pub tags: Vec<TagCount>,
    pub entities: Vec<EntityCount>,
    /// The entries of MEMORY.md by tag.
    pub priorities: BTreeMap<String, usize>,
    /// Over the topics of the recent lines.
    pub topic_entropy: f64,
    pub memory: CoreSize,
    pub expiring: Vec<Expiring>,
    pub themes: Vec<WeekTheme>,
}

#[derive(Serialize)]
pub struct LinesOfDay {
    pub date: Date,
    pub lines: usize,
}

#[derive(Serialize)]
pub struct EntityCount {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// In the recent lines.
    pub mentions: usize,
}

#[derive(Serialize)]
pub struct CoreSize {
    pub path: WorkspacePath,
    pub lines: usize,
    pub max_lines: usize,
    pub chars: usize,
    pub max_chars: usize,
}

#[derive(Serialize)]
pub struct Expiring {
    #[serde(flatten)]
    pub citation: Citation,
    pub last_day: Date,
}

#[derive(Serialize)]
pub struct WeekTheme {
    pub theme: String,
    pub lines: usize,
    pub example: Citation,
}

impl Stats {
    pub fn of(workspace: &Workspace, index: &Index, entities: &[Page], today: Date, expire: &Expire) -> Result<Self> {
        let recent = recent_lines(index, today)?;
        let core_path = workspace.core_path();
        let core = workspace.document(&core_path).unwrap_or_else(|_| Document::missing(&core_path, Place::Core));
        let size = index.size()?;
        let limit = workspace.load_limit(&core_path);
        Ok(Self {
            files: size.files,
            lines: size.lines,
            trend: trend_of(&recent, today),
            tags: count_tags(index, today)?.into_iter().take(TOP_TAGS).collect(),
            entities: mentions_of(entities, &recent),
            priorities: entries_by_priority(&core),
            topic_entropy: entropy_of(&topics_of(&recent, entities)),
            memory: CoreSize {
                path: core_path,
                lines: core.line_count(),
                max_lines: limit.max_lines,
                chars: core.size().chars,
                max_chars: limit.max_chars,
            },
            expiring: next_to_expire(&core, expire),
            themes: themes_of_week(&recent, entities, today),
        })
    }
}

fn recent_lines(index: &Index, today: Date) -> Result<Vec<Line>> {
    let mut recent = index.prose_between(dates::plus(today, -RECENT_DAYS), today)?;
    recent.retain(|line| line.place.day().is_some());
    Ok(recent)
}

pub fn lines_a_day(index: &Index, today: Date) -> Result<Vec<LinesOfDay>> {
    Ok(trend_of(&recent_lines(index, today)?, today))
}

fn trend_of(recent: &[Line], today: Date) -> Vec<LinesOfDay> {
    let days = (1 - RECENT_DAYS..=0).map(|back| dates::plus(today, back));
    days.map(|date| LinesOfDay { date, lines: recent.iter().filter(|line| line.date == Some(date)).count() }).collect()
}

fn mentions_of(entities: &[Page], recent: &[Line]) -> Vec<EntityCount> {
    let with_entity =
        |line: &Line| fold(&format!("{} {}", line.plain, line.labels.entity.as_deref().unwrap_or_default()));
    let texts: Vec<String> = recent.iter().map(with_entity).collect();
    let count_of = |page: &Page| EntityCount {
        name: page.name.clone(),
        kind: page.kind,
        mentions: texts.iter().filter(|text| page.is_named_in(text)).count(),
    };
    let mut counts: Vec<EntityCount> = entities.iter().map(count_of).collect();
    counts.sort_by_key(|entity| Reverse(entity.mentions));
    counts
}

fn entries_by_priority(core: &Document) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for priority in [Some(Priority::P0), Some(Priority::P1), Some(Priority::P2), None] {
        let name = priority.map_or_else(|| "untagged".to_owned(), |priority| priority.to_string());
        counts.insert(name, core.prose().filter(|entry| entry.priority == priority).count());
    }
    counts
}

fn next_to_expire(core: &Document, limits: &Expire) -> Vec<Expiring> {
    let expiring = |entry: &Fragment| Some(Expiring { last_day: entry.last_day(limits)?, citation: entry.citation() });
    let mut entries: Vec<Expiring> = core.fragments.iter().filter_map(expiring).collect();
    entries.sort_by_key(|entry| entry.last_day);
    entries.truncate(TOP_LINES);
    entries
}

fn themes_of_week(recent: &[Line], entities: &[Page], today: Date) -> Vec<WeekTheme> {
    let week = recent.iter().filter(|line| line.date > Some(dates::plus(today, -7)));
    let as_theme = |topic: TopicGroup| match topic.lines[..] {
        [_, .., last] => {
            Some(WeekTheme { theme: topic.name, lines: topic.lines.len(), example: last.citation.clone() })
        }
        _ => None,
    };
    topics_of(week, entities).into_iter().filter_map(as_theme).take(TOP_LINES).collect()
}
