//! What a model says about a contradiction, as far as its lines bear that out.

use super::form::ContradictionItem;
use crate::jobs::reflect::prompt::source_of;
use crate::jobs::reflect::statement::Statement;
use crate::llm::{counts_that_follow, faithful, grounded};
use crate::secrets;
use crate::text::one_line;
use crate::workspace::{Fragment, markdown};

/// How a model would have an entry read.
pub enum Wording {
    Span { old: String, new: String },
    Whole(String),
    Remove,
    Unknown,
}

pub struct Worded {
    pub reason: Option<String>,
    pub wording: Wording,
}

impl Worded {
    /// A field may be left empty. One that goes beyond the `cited` lines is left out, and one with a name or a number
    /// that the model was never `shown` spoils the finding. A count may go on from the value that an open finding has
    /// `proposed`.
    pub fn of(
        item: &ContradictionItem,
        entry: &Statement,
        proposed: &str,
        cited: &[&Statement],
        shown: impl Fn() -> Vec<String>,
    ) -> Option<Self> {
        let old = item.old.as_deref().unwrap_or_default().trim();
        let reason = unmasked(&item.reason.0).filter(|reason| !reason.is_empty());
        let new = unmasked(&item.new);
        // The tick in a box is no word that a note must have.
        let new_words = new
            .map(|new| markdown::checkbox(new).map_or(new, |checkbox| checkbox.words))
            .filter(|words| !words.is_empty());

        let evidence: Vec<&str> = cited.iter().map(|line| &*line.fragment.plain).collect();
        let mut sources = sources_of(cited.iter().copied().chain([entry]));
        let earlier_counts = format!("{old}; {proposed}");
        sources.extend(
            reason.into_iter().chain(new_words).map(|text| counts_that_follow(text, &earlier_counts, &evidence)),
        );
        let is_invented = |text: &str| {
            grounded(text, &sources).is_none() && grounded(text, &[shown(), sources.clone()].concat()).is_none()
        };
        if reason.into_iter().chain(new_words).any(is_invented) {
            return None;
        }

        let new = new.filter(|_| !old.is_empty() && new_words.is_none_or(|words| faithful(words, &sources).is_some()));
        let wording = match (new, unmasked(&item.replacement).filter(|whole| !whole.is_empty())) {
            _ if item.removes(entry.fragment) => Wording::Remove,
            (Some(new), _) => Wording::Span { old: old.to_owned(), new: one_line(new) },
            (None, Some(whole)) => Wording::Whole(faithful(whole, &sources)?),
            (None, None) => Wording::Unknown,
        };
        Some(Self { reason: reason.and_then(|reason| grounded(reason, &sources)), wording })
    }
}

fn unmasked(field: &Option<String>) -> Option<&str> {
    field.as_deref().map(str::trim).filter(|text| !text.contains(secrets::MASK))
}

impl ContradictionItem {
    /// It says so, or it puts nothing in place of all of the entry, as that was shown or without its markup.
    pub fn removes(&self, entry: &Fragment) -> bool {
        let new = self.new.as_deref().map(str::trim);
        let is_all_of_it = |old: &str| {
            let shown = one_line(&entry.citation().text);
            [&shown, &markdown::plain(&shown), &entry.plain].contains(&&one_line(old))
        };
        (self.remove == Some(true) && new.is_none_or(str::is_empty))
            || (new == Some("") && self.old.as_deref().is_some_and(is_all_of_it))
    }
}

pub fn sources_of<'s>(lines: impl IntoIterator<Item = &'s Statement<'s>>) -> Vec<String> {
    lines.into_iter().map(source_of).collect()
}
