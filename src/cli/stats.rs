//! `stats` and `tags`, with small charts.

use anyhow::Result;
use console::{Alignment, pad_str, style};

use super::output::{Output, lines};
use crate::api::knowledge;
use crate::app::App;
use crate::knowledge::stats::Stats;
use crate::text::{count, one_line, shorten};

const BAR_WIDTH: usize = 20;

/// Names and numbers as bars, the longest of which is full.
fn bars(rows: impl IntoIterator<Item = (String, usize)>) -> String {
    let rows: Vec<(String, usize)> = rows.into_iter().collect();
    let most = rows.iter().map(|(_, number)| *number).max().unwrap_or(0).max(1);
    let bar = |number: usize| style("█".repeat((number * BAR_WIDTH).div_ceil(most))).cyan();
    lines(&rows, |(name, number)| {
        format!("  {} {number:>5} {}", pad_str(&one_line(name), 20, Alignment::Left, Some("…")), bar(*number))
    })
}

pub fn tags(app: &App, out: Output) -> Result<()> {
    let list = knowledge::tags(app)?;
    out.show(app, &list, || match list.tags.as_slice() {
        [] => "No line has a tag. Write #name in a note, or use `memsleep remember --tag`.\n".into(),
        tags => bars(tags.iter().map(|tag| (format!("#{}", tag.tag), tag.count))),
    })
}

pub fn stats(app: &App, out: Output) -> Result<()> {
    let stats = knowledge::stats(app)?;
    out.show(app, &stats, || stats_text(&stats))
}

fn stats_text(stats: &Stats) -> String {
    let mut text = format!("{} in {}\n", count(stats.lines as usize, "line"), count(stats.files as usize, "file"));
    let mut section = |title: &str, body: String| {
        if !body.is_empty() {
            text += &format!("\n{}\n{body}", style(title).bold());
        }
    };
    section("Lines a day, last 30 days", trend_chart(stats));
    let size = &stats.memory;
    let fill =
        format!("  {} of {} lines, {} of {} characters\n", size.lines, size.max_lines, size.chars, size.max_chars);
    section(&size.path, fill);
    section("Its entries", bars(stats.priorities.clone()));
    let expiring =
        lines(&stats.expiring, |entry| format!("  {}  {}", entry.last_day, shorten(&entry.citation.to_string(), 90)));
    section("Expires next", expiring);
    section("Tags, last 30 days", bars(stats.tags.iter().map(|tag| (format!("#{}", tag.tag), tag.recent))));
    let entities = stats.entities.iter().take(10).map(|entity| (entity.name.clone(), entity.mentions));
    section("Entities, last 30 days", bars(entities));
    let themes = lines(&stats.themes, |theme| {
        let example = shorten(&one_line(&theme.example.text), 80);
        format!("  {} ({}): {example}", theme.theme, count(theme.lines, "line"))
    });
    section("This week's themes", themes);
    text
}

fn trend_chart(stats: &Stats) -> String {
    let most = stats.trend.iter().map(|day| day.lines).max().unwrap_or(0);
    let column = |lines: usize| "·▁▂▃▄▅▆▇█".chars().nth((lines * 8).div_ceil(most.max(1)));
    let chart: String = stats.trend.iter().filter_map(|day| column(day.lines)).collect();
    format!("  {}  at most {most}\n  topic entropy {} bits\n", style(chart).cyan(), stats.topic_entropy)
}
