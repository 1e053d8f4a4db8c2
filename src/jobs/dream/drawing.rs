//! Draws lines at random, spread over ages, files and subjects.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use crate::store::index::Line;
use crate::suggestions::phrase;
use crate::text::terms::{content, likeness};
use crate::text::{Language, dates, reading_length};

/// Only so many characters of a line are looked at.
pub const LONGEST_LINE: usize = 500;
/// The upper ends, in days, of the ages that a draw spreads over. Undated lines are a group of their own.
const AGES: [i64; 4] = [7, 30, 180, i64::MAX];
/// Each pick is the least like the earlier ones among this many random lines.
const CHOICES: usize = 12;

/// The lines that can be drawn: each wording once, and none that memsleep wrote.
pub fn pool_of(mut lines: Vec<Line>, today: Date) -> Vec<Line> {
    let own_headings =
        [Language::English, Language::Traditional].map(|language| phrase(language, "section-insight", &[]));
    let mut wordings = BTreeSet::new();
    lines.retain(|line| {
        let is_ours = line.place.is_derived() || own_headings.iter().any(|heading| line.heading.ends_with(heading));
        let is_from_the_future = line.place.day() > Some(today);
        !is_ours && !is_from_the_future && reading_length(&line.plain) >= 10 && wordings.insert(line.plain.clone())
    });
    for line in &mut lines {
        line.plain = line.plain.shortened(LONGEST_LINE);
    }
    lines
}

pub fn draw_from(pool: &[Line], how_many: usize, seed: u64, today: Date) -> Vec<Line> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut groups = by_age(pool, today);
    random.shuffle(&mut groups);
    let mut drawn: Vec<Line> = Vec::new();
    // The groups take turns.
    while drawn.len() < how_many && !groups.is_empty() {
        let mut group = groups.remove(0);
        let choices = (0..CHOICES).map(|_| random.usize(..group.len()));
        if let Some(at) = choices.min_by_key(|at| dullness(group[*at], &drawn)) {
            drawn.push(group.swap_remove(at).clone());
        }
        if !group.is_empty() {
            groups.push(group);
        }
    }
    drawn
}

fn by_age(pool: &[Line], today: Date) -> Vec<Vec<&Line>> {
    let mut groups: BTreeMap<Option<i64>, Vec<&Line>> = BTreeMap::new();
    for line in pool {
        let age = line.date.and_then(|date| AGES.into_iter().find(|age| dates::days(date, today) <= *age));
        groups.entry(age).or_default().push(line);
    }
    groups.into_values().collect()
}

/// How little a line would add to those that are drawn: it is short, or from the same place, or says the same.
fn dullness(line: &Line, drawn: &[Line]) -> u32 {
    let terms = content(&line.plain);
    let mut points = u32::from(reading_length(&line.plain) < 30);
    for other in drawn {
        points += u32::from(other.heading == line.heading);
        points += 2 * u32::from(other.citation.path == line.citation.path);
        points += 4 * u32::from(likeness(&content(&other.plain), &terms) > 0.5);
    }
    points
}
