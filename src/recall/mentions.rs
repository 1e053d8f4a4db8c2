//! Finds all lines with some words, unranked, for the knowledge commands.

use anyhow::Result;

use super::tokens::around;
use crate::store::index::{Index, Line};
use crate::text::fold;
use crate::text::terms::{TermKind, for_each_term};

/// The lines that hold a name as a whole word, or have it as their `entity`.
pub fn lines_naming(index: &Index, name: &str) -> Result<Vec<Line>> {
    let name = fold(name);
    let in_line_or_context = |term: String| vec![around(&term), term];
    let groups: Vec<Vec<String>> = terms_of(&name).into_iter().map(in_line_or_context).take(8).collect();
    if groups.is_empty() {
        return Ok(Vec::new());
    }
    let mut lines = index.with_one_of_each(&groups)?;
    lines.retain(|line| line.names(&name));
    Ok(lines)
}

/// The lines that can give an edge of the graph: by a link, a label, their page, or one of some phrases.
pub fn lines_that_may_relate<'a>(index: &Index, phrases: impl Iterator<Item = &'a str>) -> Result<Vec<Line>> {
    index.connecting(&phrases.map(|phrase| terms_of(&fold(phrase))).filter(|terms| !terms.is_empty()).collect())
}

/// A function word counts only where there is no other, as the index has none from headings and labels.
fn terms_of(folded: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for_each_term(folded, |term, kind| terms.push((term.to_owned(), kind)));
    if terms.iter().any(|(_, kind)| *kind != TermKind::Stop) {
        terms.retain(|(_, kind)| *kind != TermKind::Stop);
    }
    terms.into_iter().map(|(term, _)| term).collect()
}
