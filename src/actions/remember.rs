//! Appends one bullet to today's note.

use std::cell::RefCell;

use anyhow::Result;
use serde::Serialize;

use super::context::without_injected;
use crate::history::{Edit, Kind, Operation, Writer};
use crate::problem::{refused, usage};
use crate::recall::{Index, Query, Searcher};
use crate::site::Site;
use crate::text::terms::wording;
use crate::text::{one_line, weight};
use crate::workspace::tags::Priority;
use crate::workspace::{Citation, Document, Labels, MAX_LINE_BYTES, inline};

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
    let (repeated, was_injected) = Index::with(site, |index| {
        let (masked, was_injected) = (crate::workspace::secrets::mask(&text), index.was_injected(&text)?);
        let query = Query { text: &masked, limit: 50, scope: memory.labels.scope.as_deref(), ..Query::default() };
        let hits = if masked == text && (memory.is_auto || was_injected) {
            Searcher::default().search(index, &query)?
        } else {
            Vec::new()
        };
        let is_same = |known: &str| wording(known) == wording(&text);
        Ok((hits.into_iter().find(|hit| is_same(&hit.line.plain) || is_same(&hit.line.citation.text)), was_injected))
    })?;
    if let Some(hit) = repeated {
        return skip(if was_injected { "injected" } else { "repeat" }, Some(hit.line.citation));
    }
    let tag = memory.priority.map(|priority| format!("[{priority}][{}] ", site.today())).unwrap_or_default();
    let labels = if memory.labels == Labels::default() {
        String::new()
    } else {
        format!(" {}", inline::comment("memsleep", &memory.labels))
    };
    let body = text.strip_prefix("- ").unwrap_or(&text).replace("<!--", "<\\!--");
    let bullet = format!("- {tag}{body}{labels}");
    if bullet.len() > MAX_LINE_BYTES {
        return Err(refused("the text is over the limit of 64 KiB for a line", "Remember it in parts."));
    }
    let citation = RefCell::new(None);
    let plan = |_: &str| {
        let (old, new, cited) = append(site, &bullet)?;
        let summary = format!("remembered {}:{}", cited.path, cited.line);
        citation.replace(Some(cited));
        Ok(Operation::new(Kind::Remember, summary, vec![Edit::between(&old, &new)]))
    };
    Writer::take(site)?.commit(plan, |_| Ok(()))?;
    Ok(Remembered { citation: citation.into_inner(), skipped: None })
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
