//! A MEMORY.md that has outgrown what the agent loads.

use std::cmp::Reverse;

use super::snapshot::Snapshot;
use crate::config::{Job, LoadLimit};
use crate::layout::WorkspacePath;
use crate::markdown;
use crate::suggestions::{Destination, EntryRef, Phrase, Step, Suggestion, SuggestionKind, phrase};
use crate::text::{Cue, Language, fold, shorten};
use crate::workspace::tags::Priority;
use crate::workspace::{Document, Fragment, Shape};

/// The most sections and entries that one suggestion moves.
const MAX_MOVED: usize = 2500;
/// The room that the link to the moved parts takes.
const LINK_LINES: usize = 4;
const LINK_CHARS: usize = 100;

/// Offers to move the largest parts that hold nothing permanent to a page, until MEMORY.md fits.
pub fn find_overflow(snapshot: &Snapshot, limit: LoadLimit, language: Language) -> Option<Suggestion> {
    let core = snapshot.core().filter(|core| core.is_over(limit))?;
    let page = snapshot.workspace.layout.overflow_page();
    let parts = parts_to_move(core, limit);
    let mut steps: Vec<Step> =
        parts.iter().map(|part| Step::remove(core, part, Destination::Page(page.clone()))).collect();
    steps.push(link_to_page(core, &parts, &page, language));
    let reason = Phrase::new(
        "why-too-long",
        &[&core.line_count(), &core.char_count(), &limit.max_lines, &limit.max_chars, &page],
    );
    Some(Suggestion {
        target: Some(EntryRef::of(parts.first().copied().or(core.fragments.first())?)),
        is_standing: true,
        score: 0.9,
        ..Suggestion::new(Job::Reflect, SuggestionKind::Upkeep, "too long", reason, steps)
    })
}

/// In the order of the file.
fn parts_to_move(core: &Document, limit: LoadLimit) -> Vec<&Fragment> {
    let mut candidates: Vec<&Fragment> = core.fragments.iter().filter(|part| is_movable(core, part)).collect();
    candidates.sort_by_key(|part| (is_permanent(core, part), part.shape == Shape::Item, Reverse(part.extent.len())));
    let mut lines_left = core.line_count() + LINK_LINES;
    let mut chars_left = core.char_count() + LINK_CHARS;
    let mut chosen: Vec<&Fragment> = Vec::new();
    for part in candidates.into_iter().take(MAX_MOVED) {
        if lines_left <= limit.max_lines && chars_left <= limit.max_chars {
            break;
        }
        let overlaps =
            |other: &&Fragment| other.extent.contains(&part.lines.start) || part.extent.contains(&other.lines.start);
        if !chosen.iter().any(overlaps) {
            lines_left = lines_left.saturating_sub(part.extent.len());
            chars_left = chars_left.saturating_sub(core.source(part.extent.clone()).chars().count());
            chosen.push(part);
        }
    }
    chosen.sort_by_key(|part| part.lines.start);
    chosen
}

/// A section that is not most of the file, or a top-level item.
fn is_movable(core: &Document, part: &Fragment) -> bool {
    match part.shape {
        Shape::Heading(level) => level == 2 && part.extent.len() * 4 < core.line_count() * 3,
        shape => shape == Shape::Item && part.parent.is_none(),
    }
}

fn is_permanent(core: &Document, part: &Fragment) -> bool {
    let is_section_of_rules = part.shape != Shape::Item && Cue::Rule.is_in(&fold(&part.title()));
    is_section_of_rules || core.with_inside(part).any(|line| line.priority == Some(Priority::P0))
}

fn link_to_page(core: &Document, parts: &[&Fragment], page: &WorkspacePath, language: Language) -> Step {
    let heading = phrase(language, "section-more", &[]);
    let titles: Vec<String> = parts.iter().filter(|part| part.shape != Shape::Item).map(|part| part.title()).collect();
    let label = if titles.is_empty() { heading.clone() } else { markdown::escape(&shorten(&titles.join(", "), 60)) };
    Step::Add {
        path: core.path.clone(),
        title: String::new(),
        headings: vec![heading],
        text: format!("[{label}]({page})"),
    }
}
