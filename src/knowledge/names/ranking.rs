//! Ranks the owner's names by how much memory says of them.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::civil::Date;

use super::joining::{Forms, joined};
use super::plausible::is_a_name;
use super::tally::{Tally, tally};
use super::texts::{Text, texts_of};
use crate::layout::{EntityType, Layout};
use crate::store::index::Line;
use crate::text::fold;

const MOST_NAMES: usize = 15;
/// The importance that a name needs, and one of which nothing says what it is.
const LEAST: f32 = 3.2;
const LEAST_OF_NO_KIND: f32 = 4.3;

#[derive(Clone, Debug)]
pub struct Name<'l> {
    pub spelling: String,
    /// Its longer or shorter forms.
    pub aliases: Vec<String>,
    pub kind: EntityType,
    /// The lines that have it, and the first under each heading that does.
    pub lines: Vec<&'l Line>,
    importance: f32,
}

impl Name<'_> {
    /// Its spelling and its aliases, folded.
    pub fn forms(&self) -> impl Iterator<Item = String> {
        [&self.spelling].into_iter().chain(&self.aliases).map(|form| fold(form))
    }

    /// One capitalised word may be anything, and "TidePool" or "Tide Pool" is a name of something.
    fn least_importance(&self) -> f32 {
        let has_an_inner_capital = self.spelling.chars().skip(1).any(char::is_uppercase);
        let is_a_title = self.spelling.starts_with(char::is_uppercase)
            && has_an_inner_capital
            && self.spelling.contains(char::is_lowercase);
        if self.kind != EntityType::Concept || is_a_title { LEAST } else { LEAST_OF_NO_KIND }
    }

    pub fn days(&self) -> usize {
        self.lines.iter().filter_map(|line| line.date).collect::<BTreeSet<Date>>().len()
    }
}

/// The most important first. The lines of one file must stand together.
pub fn names_in<'l>(lines: &'l [Line], layout: &dyn Layout) -> Result<Vec<Name<'l>>> {
    let texts = texts_of(lines, layout);
    let mut tallies = tally(&texts)?;
    tallies.retain(is_a_name);
    let mut names: Vec<Name> = joined(tallies).into_iter().map(|forms| name_of(forms, &texts)).collect();
    names.retain(|name| name.importance >= name.least_importance());
    names.sort_by(|a, b| b.importance.total_cmp(&a.importance));
    names.truncate(MOST_NAMES);
    Ok(names)
}

fn name_of<'l>(Forms { tally, aliases }: Forms, texts: &[Text<'l>]) -> Name<'l> {
    let mut lines: Vec<&Line> = tally.texts.iter().map(|at| texts[*at].line).collect();
    lines.dedup_by_key(|line| (&line.citation.path, line.citation.line));
    let importance = importance_of(&tally, &lines);
    Name { spelling: tally.spelling().to_owned(), aliases, kind: tally.kind().0, lines, importance }
}

/// Each count adds by its logarithm, so that a name which a log repeats does not crowd out the rest.
fn importance_of(tally: &Tally, lines: &[&Line]) -> f32 {
    let files = lines.iter().map(|line| &line.citation.path).collect::<BTreeSet<_>>().len();
    let counts =
        [(0.7, tally.texts.len() as f32), (0.5, files as f32), (0.7, tally.headings as f32), (1.3, tally.kind().1)];
    let marks = [
        (0.8, lines.iter().any(|line| line.place.is_long_term())),
        (1.0, tally.is_declared),
        (2.0, tally.profile.is_some()),
    ];
    let by_counts: f32 = counts.into_iter().map(|(worth, count)| worth * count.ln_1p()).sum();
    by_counts + marks.into_iter().filter(|(_, is_shown)| *is_shown).map(|(worth, _)| worth).sum::<f32>()
}
