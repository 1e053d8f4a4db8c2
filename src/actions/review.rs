//! Lists and answers suggestions, and keeps their files in step.

use anyhow::Result;

use crate::history::{Record, Writer};
use crate::review::{Book, Suggestion, View, language, settle, ticks};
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
