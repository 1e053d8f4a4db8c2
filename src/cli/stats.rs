//! `stats` and `tags`, with small charts.

use anyhow::Result;
use console::{Alignment, pad_str, style};
use serde_json::json;

use super::output::{Output, lines};
use crate::knowledge::stats::{self, Stats};
use crate::recall::Index;
use crate::site::Site;
use crate::text::{count, one_line, shorten};

const BAR_WIDTH: usize = 20;

/// Names and numbers as bars, the longest of which is full.
fn bars(rows: &[(String, usize)]) -> String {
    let most = rows.iter().map(|row| row.1).max().unwrap_or(0).max(1);
    let bar = |number: usize| style("█".repeat((number * BAR_WIDTH).div_ceil(most))).cyan();
    lines(rows, |(name, number)| {
        format!("  {} {number:>5} {}", pad_str(&one_line(name), 20, Alignment::Left, Some("…")), bar(*number))
    })
}

pub fn tags(site: &Site, out: Output) -> Result<()> {
    let tags = Index::with(site, |index| stats::tags(site, index))?;
    out.show(site, json!({"tags": tags}), || match tags.as_slice() {
        [] => "No line has a tag. Write #name in a note, or use `memsleep remember --tag`.\n".into(),
        _ => bars(&tags.iter().map(|tag| (format!("#{}", tag.tag), tag.count)).collect::<Vec<_>>()),
    })
}

pub fn stats(site: &Site, out: Output) -> Result<()> {
    let stats = Index::with(site, |index| stats::stats(site, index))?;
    out.show(site, &stats, || text(&stats))
}

fn text(stats: &Stats) -> String {
    let (most, memory) = (stats.trend.iter().map(|day| day.lines).max().unwrap_or(0), &stats.memory);
    let spark: String =
        stats.trend.iter().filter_map(|day| "·▁▂▃▄▅▆▇█".chars().nth((day.lines * 8).div_ceil(most.max(1)))).collect();
    let rows = |rows: Vec<(String, usize)>| bars(&rows);
    let sections = [
        (
            "Lines a day, last 30 days",
            format!("  {}  at most {most}\n  topic entropy {} bits\n", style(spark).cyan(), stats.topic_entropy),
        ),
        (
            "MEMORY.md",
            format!(
                "  {} of {} lines, {} of {} characters\n",
                memory.lines, memory.max_lines, memory.chars, memory.max_chars
            ),
        ),
        ("Its entries", rows(stats.priorities.clone().into_iter().collect())),
        (
            "Expires next",
            lines(&stats.expiring, |entry| {
                format!("  {}  {}", entry.last_day, shorten(&entry.citation.to_string(), 90))
            }),
        ),
        ("Tags, last 30 days", rows(stats.tags.iter().map(|tag| (format!("#{}", tag.tag), tag.recent)).collect())),
        (
            "Entities, last 30 days",
            rows(stats.entities.iter().take(10).map(|entity| (entity.name.clone(), entity.mentions)).collect()),
        ),
        (
            "This week's themes",
            lines(&stats.themes, |theme| {
                format!(
                    "  {} ({}): {}",
                    theme.theme,
                    count(theme.lines, "line"),
                    shorten(&one_line(&theme.example.text), 80)
                )
            }),
        ),
    ];
    let shown = sections
        .iter()
        .filter(|section| !section.1.is_empty())
        .map(|(title, body)| format!("\n{}\n{body}", style(title).bold()));
    format!("{} in {}\n", count(stats.lines as usize, "line"), count(stats.files as usize, "file"))
        + &shown.collect::<String>()
}
