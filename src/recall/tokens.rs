//! The tokens that a line is indexed under.
//!
//! A word of the line stands as its term. One from its headings has `_` before it, and a label has `__`.

use jiff::civil::Date;

use crate::store::index::Line;
use crate::text::terms::{TermKind, for_each_term};
use crate::text::{days_named_in, fold, key_of};
use crate::workspace::Fragment;

const AROUND: &str = "_";

/// The token that finds a term in a line's headings.
pub fn around(term: &str) -> String {
    format!("{AROUND}{term}")
}

fn label(kind: &str, value: &str) -> String {
    format!("__{:x}", key_of([kind, fold(value.trim_start_matches('#')).trim()]))
}

/// The token of every line that names a day.
pub const NAMES_A_DAY: &str = "__day";

/// The token of the lines that name this day.
pub fn naming(day: Date) -> String {
    format!("{NAMES_A_DAY}{}", day.strftime("%Y%m%d"))
}

pub struct LineTokens {
    /// With spaces between.
    pub tokens: String,
    /// How many words the line has that carry meaning.
    pub length: usize,
}

pub fn of_line(line: &Line, fragment: &Fragment) -> LineTokens {
    let mut tokens = String::with_capacity(line.plain.len() * 3);
    let mut length = 0;
    for_each_term(&fold(&line.plain), |term, kind| {
        length += usize::from(kind == TermKind::Word);
        tokens.extend([term, " "]);
    });
    let page = fragment.place.is_page().then(|| fragment.path.stem());
    let labels = line.labels.tags.iter().chain(&line.labels.entity).map(String::as_str);
    for context in [&*line.heading, &*line.caption].into_iter().chain(page).chain(labels) {
        for_each_term(&fold(context), |term, kind| {
            if kind != TermKind::Stop {
                tokens.extend([AROUND, term, " "]);
            }
        });
    }
    for token in of_labels(&line.labels.tags, line.labels.scope.as_deref()) {
        tokens.extend([&token, " "]);
    }
    for day in days_named_in(&line.plain, line.date) {
        tokens.extend([NAMES_A_DAY, " ", &naming(day), " "]);
    }
    LineTokens { tokens, length }
}

pub fn of_labels(tags: &[String], scope: Option<&str>) -> Vec<String> {
    tags.iter().map(|tag| label("tag", tag)).chain(scope.map(|scope| label("scope", scope))).collect()
}
