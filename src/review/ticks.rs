//! Reads ticked boxes. A tick gives only an id and an answer; the edit comes from the store.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Book, Phrase, files, item, settle};
use crate::history::Writer;
use crate::judge::Risk;
use crate::site::{Channel, Site};
use crate::workspace::inline;

#[derive(Clone, Copy, Default)]
struct Answer {
    accepts: bool,
    rejects: bool,
}

/// The ticks in a file, by id and round. Only the boxes right under one of our marks count.
fn read(text: &str, answers: &mut BTreeMap<(String, u32), Answer>) {
    let mut lines = crate::workspace::split_lines(text);
    while let Some(line) = lines.next() {
        let Some((id, rest)) = line.strip_prefix(item::ANSWER).and_then(|rest| rest.split_once(' ')) else { continue };
        let Some(round) = rest.split(' ').next().and_then(|round| round.parse().ok()) else { continue };
        for line in lines.clone().filter(|line| !line.trim().is_empty()).take(2) {
            let body = &line[inline::opening(line).body..];
            let Some((mark, word)) = body.strip_prefix('[').and_then(|rest| rest.split_once(']')) else { break };
            if ["x", "X", "✓", "✔", "v", "V", "ｘ"].contains(&mark.trim()) {
                let answer = answers.entry((id.to_owned(), round)).or_default();
                answer.accepts |= word.trim_start().starts_with("accept");
                answer.rejects |= word.trim_start().starts_with("reject");
            }
        }
    }
}

/// The id and round of each ticked item in a file.
pub(super) fn waiting(site: &Site, text: &str) -> Vec<(String, u32)> {
    let mut answers = BTreeMap::new();
    read(if site.config.review.ticks { text } else { "" }, &mut answers);
    answers.into_keys().collect()
}

/// Carries out the ticks in all reports, and says what became of each.
pub fn apply(writer: &Writer) -> Result<Vec<String>> {
    let site = writer.site;
    let mut answers = BTreeMap::new();
    if site.config.review.ticks {
        files::with_items(site).iter().for_each(|(_, text)| read(text, &mut answers));
    }
    let mut done = Vec::new();
    for ((id, round), answer) in answers {
        let book = Book::load(site)?;
        let Some(ticked) = book.get(&id).filter(|ticked| ticked.is_open() && ticked.round == round) else { continue };
        let result = match (answer.accepts, answer.rejects) {
            (false, false) => continue,
            _ if ticked.risk == Risk::High => Err(Phrase::new("no-boxes", &[])),
            _ if ticked.edits_instructions(&site.workspace.roles) => Err(Phrase::new("no-boxes-instructions", &[])),
            (true, true) => Err(Phrase::new("both-ticked", &[])),
            (true, false) => settle::accept(writer, &id, None, Channel::Tick)
                .map_err(|error| Phrase::new("not-applied", &[&format!("{error:#}")])),
            (false, true) => settle::reject(writer, &id, Channel::Tick)
                .map_err(|error| Phrase::new("not-applied", &[&format!("{error:#}")])),
        };
        match result {
            Ok(record) => done.push(record.summary),
            Err(remark) => {
                site.warn(format!("suggestion {id}: {}", remark.worded(Default::default(), str::to_owned)));
                let mut failed = Book::load(site)?.find(&id)?.clone();
                failed.close(failed.status, failed.remark.clone().filter(|_| !failed.is_open()).or(Some(remark)));
                Book::save_one(site, &failed)?;
            }
        }
    }
    Ok(done)
}

/// Applies the ticks, brings the suggestions up to date, and rewrites the files to match.
pub fn sync(writer: &Writer) -> Result<Vec<String>> {
    let done = apply(writer)?;
    let mut book = Book::load(writer.site)?;
    book.advance();
    writer.site.store()?.atomically(|| book.save())?;
    files::refresh(writer)?;
    Ok(done)
}
