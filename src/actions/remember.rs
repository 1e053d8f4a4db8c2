//! Appends one bullet to today's note.

use anyhow::Result;
use serde::Serialize;

use super::context::without_injected;
use crate::history::{Edit, Kind, Operation, Writer};
use crate::problem::{refused, usage};
use crate::recall::{Index, Line, Query, Searcher};
use crate::site::Site;
use crate::text::terms::{content, likeness};
use crate::text::{fold, one_line, weight};
use crate::workspace::tags::Priority;
use crate::workspace::{Citation, Document, Labels, MAX_LINE_BYTES, inline, secrets};

/// `--auto` skips what is shorter. Six Chinese characters weigh as much.
const TRIVIAL_WEIGHT: usize = 15;

pub struct Memory<'a> {
    pub text: &'a str,
    pub labels: Labels,
    pub priority: Option<Priority>,
    pub is_auto: bool,
}

#[derive(Serialize)]
pub struct Remembered {
    /// The new line, or the one that it repeats.
    #[serde(flatten)]
    pub citation: Option<Citation>,
    /// Why nothing was written: `injected`, `trivial` or `repeat`.
    pub skipped: Option<&'static str>,
}

pub fn remember(site: &Site, memory: &Memory) -> Result<Remembered> {
    if memory.text.trim().is_empty() {
        return Err(usage("there is no text to remember", "Give it in quotes: memsleep remember \"…\"."));
    }
    let skip = |why: &'static str, citation: Option<Citation>| Ok(Remembered { citation, skipped: Some(why) });
    let text = one_line(&without_injected(memory.text));
    if text.is_empty() {
        return skip("injected", None);
    }
    if memory.is_auto && weight(&text) < TRIVIAL_WEIGHT {
        return skip("trivial", None);
    }
    let adds_nothing = memory.priority.is_none() && memory.labels == Labels::default();
    let was_injected = adds_nothing && Index::with(site, |index| index.was_injected(&text))?;
    if (was_injected || memory.is_auto)
        && let Some(known) = repeated(site, &text, &memory.labels)?
    {
        return skip(if was_injected { "injected" } else { "repeat" }, Some(known));
    }
    let tag = memory.priority.map(|priority| format!("[{priority}][{}] ", site.today())).unwrap_or_default();
    let labels = if memory.labels == Labels::default() {
        String::new()
    } else {
        format!(" {}", inline::comment("memsleep", &memory.labels))
    };
    let body = text.strip_prefix("- ").unwrap_or(&text).replace("<!--", "<\\!--");
    // A task's box has to come first.
    let (checkbox, body) = body.strip_prefix("[ ] ").map_or(("", body.as_str()), |rest| ("[ ] ", rest));
    let bullet = format!("- {checkbox}{tag}{body}{labels}");
    if bullet.len() > MAX_LINE_BYTES {
        return Err(refused("the text is over the limit of 64 KiB for a line", "Remember it in parts."));
    }
    let mut citation = None;
    let plan = |_: &str| {
        let (old, new, cited) = append(site, &bullet)?;
        let summary = format!("remembered {}:{}", cited.path, cited.line);
        citation = Some(cited);
        Ok(Operation::new(Kind::Remember, summary, vec![Edit::between(&old, &new)]))
    };
    Writer::take(site)?.commit(plan, |_| Ok(()))?;
    Ok(Remembered { citation, skipped: None })
}

/// The line that says this already, unless a later one has said otherwise since.
fn repeated(site: &Site, text: &str, labels: &Labels) -> Result<Option<Citation>> {
    let (masked, terms) = (secrets::mask(text), content(text));
    let query = Query { text: &masked, limit: 50, scope: labels.scope.as_deref(), ..Query::default() };
    let mut lines: Vec<Line> =
        Index::with(site, |index| Searcher::default().search(index, &query))?.into_iter().map(|hit| hit.line).collect();
    let bare = |text: &str| fold(text).trim_end_matches(['.', '!', '。']).split_whitespace().collect::<String>();
    // The index holds masked text, so a secret is compared in the file.
    let has_it = |line: &Line| {
        masked == text || site.workspace.document(&line.citation.path).is_ok_and(|file| file.text.contains(text))
    };
    let is_same = |line: &Line| {
        [&*line.plain, &*line.citation.text].into_iter().any(|known| bare(known) == bare(&masked)) && has_it(line)
    };
    lines.retain(|line| is_same(line) || likeness(&content(&line.plain), &terms) >= 0.66);
    Ok(lines.into_iter().max_by_key(|line| (line.date, line.citation.line)).filter(is_same).map(|line| line.citation))
}

/// Today's note before and after. If a line at its end would not be read, a second note for the day takes it.
fn append(site: &Site, bullet: &str) -> Result<(Document, Document, Citation)> {
    let mut error =
        refused("that text would not be read back as a line of a note", "Reword it without markup at its start.");
    for suffix in ["", "-memsleep"] {
        match site.workspace.document(&format!("memory/{}{suffix}.md", site.today()).into()) {
            Ok(old) => {
                let title = if old.exists { String::new() } else { format!("# {}\n\n", site.today()) };
                let new = old.append(&[&title, bullet, old.newline()].concat());
                let added = new
                    .fragments
                    .last()
                    .filter(|last| last.lines.end == new.line_count() && last.shape == crate::workspace::Shape::Item);
                if let Some(cited) = added.filter(|_| !old.is_transcript()).map(|added| added.citation()) {
                    return Ok((old, new, cited));
                }
            }
            Err(cause) => error = cause,
        }
    }
    Err(error)
}
