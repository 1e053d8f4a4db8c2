//! The tokens that a line is indexed under, and those that a query asks for.
//!
//! A word of the line stands as its term. One from its headings has `_` before it, and dates and labels have `__`.

use std::fmt::Write;

use crate::store::index::Line;
use crate::text::terms::{self, TermKind, for_each_term};
use crate::text::{dates, fold, is_cjk, key_of};
use crate::workspace::Fragment;

fn label(kind: &str, value: &str) -> String {
    format!("__{:x}", key_of([kind, fold(value.trim_start_matches('#')).trim()]))
}

pub struct LineTokens {
    /// With spaces between.
    pub tokens: String,
    /// How many words the line has that carry meaning.
    pub length: usize,
}

pub fn of_line(line: &Line, fragment: &Fragment) -> LineTokens {
    let mut tokens = String::new();
    let mut length = 0;
    for_each_term(&fold(&line.plain), |term, kind| {
        length += usize::from(kind == TermKind::Word);
        tokens.extend([term, " "]);
    });
    let page = fragment.place.is_page().then(|| fragment.path.stem());
    let columns = fragment.columns.iter().flat_map(|columns| columns.iter().map(String::as_str));
    let labels = line.labels.tags.iter().chain(&line.labels.entity).map(String::as_str);
    for context in [&*line.heading].into_iter().chain(page).chain(columns).chain(labels) {
        for_each_term(&fold(context), |term, kind| {
            if kind != TermKind::Stop {
                tokens.extend(["_", term, " "]);
            }
        });
    }
    if let Some(date) = line.date {
        let month = date.month();
        write!(tokens, "__y{} __m{month} __m{month}d{} ", date.year(), date.day()).ok();
    }
    for token in of_labels(&line.labels.tags, line.labels.scope.as_deref()) {
        tokens.extend([&token, " "]);
    }
    LineTokens { tokens, length }
}

pub fn of_labels(tags: &[String], scope: Option<&str>) -> Vec<String> {
    tags.iter().map(|tag| label("tag", tag)).chain(scope.map(|scope| label("scope", scope))).collect()
}

/// One thing that a query asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    /// The term in a line's own words, if there is one.
    pub own: Option<String>,
    /// The token that finds it in a line's headings or date.
    pub around: String,
    /// One character of a longer Chinese word. It adds to a match, but is rarely one alone.
    pub is_part: bool,
}

pub fn of_query(query: &str) -> Vec<Wanted> {
    let folded = fold(query);
    let mut found: Vec<(String, TermKind)> = Vec::new();
    for_each_term(&folded, |term, kind| found.push((term.to_owned(), kind)));
    if found.iter().any(|(_, kind)| *kind != TermKind::Stop) {
        found.retain(|(_, kind)| *kind != TermKind::Stop);
    } else if found.iter().any(|(term, _)| term.starts_with(is_cjk) && term.chars().count() > 1) {
        found.retain(|(term, _)| !term.starts_with(is_cjk) || term.chars().count() > 1);
    }
    let words = found.into_iter().map(|(term, kind)| Wanted {
        around: format!("_{term}"),
        own: Some(term),
        is_part: kind == TermKind::Part,
    });
    let dates = date_tokens(&folded).into_iter().map(|around| Wanted { own: None, around, is_part: false });
    let mut wanted: Vec<Wanted> = Vec::new();
    for next in words.chain(dates).take(400) {
        if !wanted.iter().any(|known| known.around == next.around) {
            wanted.push(next);
        }
    }
    wanted
}

fn date_tokens(folded: &str) -> Vec<String> {
    let words: Vec<&str> = terms::words(folded).into_iter().map(|word| word.text).collect();
    let number = |at: usize| words.get(at).and_then(|word| word.parse::<i16>().ok());
    let is_year = |at: usize| number(at).is_some_and(|year| (1990..2200).contains(&year));
    let mut tokens = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let before = at.checked_sub(1).map_or("", |before| words[before]);
        let is_dated = number(at + 1).is_some() || ["in", "of", "during", "since", "last"].contains(&before);
        // "May" and "march" are verbs too, and the short forms are names.
        let named = dates::month_number(word).filter(|month| is_dated || (word.len() > 3 && *month != 3));
        let is_counted = words.get(at + 1) == Some(&"月") || (at > 0 && is_year(at - 1) && word.len() == 2);
        let counted = number(at).filter(|month| (1..=12).contains(month) && is_counted);
        tokens.extend(named.map(i16::from).or(counted).map(|month| format!("__m{month}")));
        tokens.extend(is_year(at).then(|| format!("__y{word}")));
    }
    if !tokens.is_empty() {
        tokens.extend(dates::find(folded).iter().map(|date| format!("__m{}d{}", date.month, date.day)));
    }
    tokens
}
