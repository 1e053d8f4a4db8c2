//! Carries out a model's request to see more of the code. It reaches no file that a question could not show anyway.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use super::clues::{Clue, listing_of, size_of};
use super::code::{Files, is_document};
use crate::base::WorkspacePath;
use crate::store::LookUp;
use crate::text::count;

const MOST_MATCHES: usize = 40;
const MOST_FILES_COUNTED: usize = 8;
const OPENING_LINES: usize = 120;
/// The first matches are shown with more and more of what follows, as far as there is room.
const FOLLOWING: [usize; 3] = [3, 8, 20];
const MATCHES_WITH_MORE: usize = 4;

/// The most telling first.
pub fn clues_from(LookUp { path, find }: &LookUp, files: &Files) -> Vec<Clue> {
    let name = path.trim_start_matches("./").trim_matches('/');
    let places = if name.is_empty() || name == "." { vec!["".into()] } else { files.ending_in(name) };
    let Some(first) = places.first() else {
        return Vec::from_iter(
            (!files.may_hide(name)).then(|| Clue::Fact(".".into(), format!("The code has no {name}"))),
        );
    };
    if find.is_empty() {
        let opening = |text: String| {
            let lines = (0..OPENING_LINES.min(text.lines().count())).map(|at| Clue::Lines(first.clone(), at..at + 1));
            [size_of(first, &text)].into_iter().chain(lines).collect()
        };
        return listing_of(files, first)
            .map(|listing| vec![listing])
            .or_else(|| files.quotable(first).map(opening))
            .unwrap_or_default();
    }
    let build = |source: &str| RegexBuilder::new(source).case_insensitive(true).size_limit(1 << 20).build().ok();
    let pattern = build(find).or_else(|| build(&regex::escape(find)));
    let places = if **first == *name { &places[..1] } else { &places };
    pattern.map(|pattern| matches_of(&pattern, places, files)).unwrap_or_default()
}

fn matches_of(pattern: &Regex, places: &[WorkspacePath], files: &Files) -> Vec<Clue> {
    let is_searched = |path: &&WorkspacePath| {
        places.contains(path) || (!is_document(path) && places.iter().any(|place| path.is_under(place)))
    };
    let lines_in = |path: &&WorkspacePath| {
        let lines: Vec<usize> = files
            .quotable(path)?
            .lines()
            .enumerate()
            .filter(|(_, line)| pattern.is_match(line))
            .map(|(at, _)| at)
            .collect();
        Some(((*path).clone(), lines))
    };
    let mut found: Vec<(WorkspacePath, Vec<usize>)> =
        files.tracked().filter(is_searched).collect::<Vec<_>>().par_iter().filter_map(lines_in).collect();
    if found.is_empty() {
        return Vec::new();
    }
    found.retain(|(_, lines)| !lines.is_empty());
    found.sort_by_key(|(path, lines)| (path.contains("test"), std::cmp::Reverse(lines.len())));

    let place = if places[0].is_empty() { ".".into() } else { places[0].clone() };
    let total = count(found.iter().map(|(_, lines)| lines.len()).sum(), "line");
    let by_file = found
        .iter()
        .take(MOST_FILES_COUNTED)
        .filter(|(path, _)| *path != place)
        .map(|(path, lines)| format!(" {}({})", path.name(), lines.len()));
    let tally = format!(
        "/{pattern}/ matches {total} in {} of {place}{}",
        count(found.len(), "file"),
        by_file.collect::<String>()
    );

    // The files take turns.
    let mut matches: Vec<(usize, &WorkspacePath, usize)> = found
        .iter()
        .flat_map(|(path, lines)| lines.iter().enumerate().map(move |(turn, line)| (turn / 3, path, *line)))
        .collect();
    matches.sort_by_key(|(turn, ..)| *turn);
    let with = |following: usize, most: usize| {
        matches.iter().take(most).map(move |(_, path, line)| Clue::Lines((*path).clone(), *line..line + 1 + following))
    };
    let with_more = FOLLOWING.into_iter().flat_map(|following| with(following, MATCHES_WITH_MORE));
    [Clue::Fact(place, tally)]
        .into_iter()
        .chain(with(0, MOST_MATCHES / 4))
        .chain(with_more)
        .chain(with(0, MOST_MATCHES))
        .collect()
}
