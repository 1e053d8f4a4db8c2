//! Finds all lines with some words, unranked, for the knowledge commands.

use anyhow::Result;

use super::tokens::{self, Wanted};
use crate::store::index::{Index, Line};
use crate::text::fold;
use crate::text::terms::for_each_term;

/// The lines that hold a name as a whole word, or have it as their `entity`.
pub fn lines_naming(index: &Index, name: &str) -> Result<Vec<Line>> {
    let in_line_or_context = |wanted: Wanted| Some(vec![wanted.own?, wanted.around]);
    let groups: Vec<Vec<String>> = tokens::of_query(name).into_iter().filter_map(in_line_or_context).take(8).collect();
    if groups.is_empty() {
        return Ok(Vec::new());
    }
    let name = fold(name);
    let mut lines = index.with_one_of_each(&groups)?;
    lines.retain(|line| line.names(&name));
    Ok(lines)
}

/// The lines that can give an edge of the graph: by a link, a label, their page, or one of some phrases.
pub fn lines_that_may_relate<'a>(index: &Index, phrases: impl Iterator<Item = &'a str>) -> Result<Vec<Line>> {
    let terms_of = |phrase: &str| {
        let mut terms = Vec::new();
        for_each_term(&fold(phrase), |term, _| terms.push(term.to_owned()));
        terms
    };
    index.connecting(&phrases.map(terms_of).filter(|terms| !terms.is_empty()).collect())
}
