//! Lists and answers suggestions, and keeps their files in step.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::history::{Record, Writer};
use crate::judge::Risk;
use crate::problem::refused;
use crate::review::{Book, Kind, Suggestion, View, language, settle, ticks, together};
use crate::site::Site;

/// The open suggestions, best first, after the ticks have been applied.
pub fn open(site: &Site) -> Result<Vec<Suggestion>> {
    if !site.is_preview {
        ticks::sync(&Writer::take(site)?)?.iter().for_each(|done| tracing::info!("{done}, as ticked"));
    }
    let mut book = Book::load(site)?;
    book.advance();
    Ok(book.open().into_iter().cloned().collect())
}

/// Those of one kind, if one is given.
pub fn open_of(site: &Site, kind: Option<Kind>) -> Result<Vec<Suggestion>> {
    Ok(open(site)?.into_iter().filter(|item| kind.is_none_or(|kind| item.kind == kind)).collect())
}

/// What `--all` takes, and what it leaves for an answer of its own.
pub struct Sweep {
    pub taken: Vec<Suggestion>,
    pub left: Vec<Suggestion>,
}

/// A high risk is always left. So is, when accepting, what needs the owner's words or clashes with an earlier edit.
pub fn plan_sweep(site: &Site, kind: Option<Kind>, answer: Answer) -> Result<Sweep> {
    let mut left = open_of(site, kind)?;
    let mut taken: Vec<Suggestion> = left.iter().filter(|item| item.risk == Risk::Low).cloned().collect();
    if matches!(answer, Answer::Accept(_)) {
        taken.retain(|item| !item.needs_text());
        taken = together(site, taken)?;
    }
    let ids: BTreeSet<&str> = taken.iter().map(|item| item.id.as_str()).collect();
    left.retain(|item| !ids.contains(item.id.as_str()));
    Ok(Sweep { taken, left })
}

/// Answers what was previewed, and refuses if any of it has changed since.
pub fn sweep(site: &Site, previewed: &[Suggestion], answer: Answer) -> Result<Record> {
    let writer = Writer::take(site)?;
    let book = Book::load(site)?;
    let is_unchanged =
        |item: &Suggestion| book.get(&item.id).is_some_and(|now| now.round == item.round && now.risk == item.risk);
    if !previewed.iter().all(is_unchanged) {
        return Err(refused(
            "the suggestions have changed since the preview",
            "Nothing was answered. Run the command again.",
        ));
    }
    let result = match answer {
        Answer::Accept(_) => settle::accept_all(&writer, previewed, site.channel),
        Answer::Reject => settle::reject_all(&writer, previewed, site.channel),
    };
    refresh(&writer);
    result
}

pub fn views(site: &Site, suggestions: &[Suggestion]) -> Result<Vec<View>> {
    let language = language(site)?;
    Ok(suggestions.iter().map(|suggestion| suggestion.view(language)).collect())
}

#[derive(Clone, Copy)]
pub enum Answer<'a> {
    /// With the user's own words for the entry, if any.
    Accept(Option<&'a str>),
    Reject,
}

pub fn answer(site: &Site, id: &str, answer: Answer) -> Result<Record> {
    let writer = Writer::take(site)?;
    let result = match answer {
        Answer::Accept(words) => settle::accept(&writer, id, words, site.channel),
        Answer::Reject => settle::reject(&writer, id, site.channel),
    };
    refresh(&writer);
    result
}

/// Brings the reports up to date after an operation, which stands even if this fails.
pub(super) fn refresh(writer: &Writer) {
    if let Err(error) = ticks::sync(writer) {
        writer.site.warn(format!("the reports were not brought up to date: {error:#}"));
    }
}
