//! Entries that say what another one of their file says, each as a suggestion of its own.

use std::collections::HashSet;

use crate::base::FragmentId;
use crate::config::{Expire, Job};
use crate::jobs::reflect::Input;
use crate::jobs::repeats::{Twins, repeats_in};
use crate::review::{Evidence, Phrase, Step, Suggestion, SuggestionKind};
use crate::workspace::Document;
use crate::workspace::layout::Place;
use crate::workspace::markdown::Outline;

/// More than this many would bury the rest of the report. The others come up as these are answered.
const MAX_FOUND: usize = 20;

pub fn find(Input { app, snapshot, .. }: &Input) -> Vec<Suggestion> {
    // A topic file is read only when its subject comes up, so a repeat in it costs nothing.
    let is_worth_it = |file: &&Document| file.place == Place::Core || !snapshot.workspace.has_an_index();
    let files = snapshot.underived().filter(is_worth_it);
    files.flat_map(|file| duplicates_in(file, &app.config.expire)).take(MAX_FOUND).collect()
}

fn duplicates_in(file: &Document, lifetimes: &Expire) -> Vec<Suggestion> {
    let outline = Outline::of(file);
    let standing: HashSet<FragmentId> = file.standing_prose().map(|line| line.id).collect();
    let entry_at = |at: usize| outline.pieces[at].only_line().filter(|line| standing.contains(&line.id));
    let marked = outline.marked_to_keep();
    let suggest = |twins: Twins| {
        let (copy, kept) = (entry_at(twins.copy).filter(|_| !marked[twins.copy])?, entry_at(twins.kept)?);
        let steps = vec![Step::Merge { path: file.path.clone(), repeats: vec![twins.as_repeat(&outline, None)] }];
        let reason = Phrase::new("why-duplicate", &[]);
        let suggestion = Suggestion::standing(Job::Reflect, SuggestionKind::Duplicate, copy, reason, steps);
        Some(Suggestion { evidence: vec![Evidence::of(kept)], ..suggestion })
    };
    // A whole section that is there twice is tidy's, as single lines of it would leave the rest out of context.
    let is_in_a_namesake = |twins: &Twins| {
        let [copy, kept] = [twins.copy, twins.kept].map(|at| &outline.pieces[at]);
        copy.sections != kept.sections && copy.key == kept.key
    };
    let found = repeats_in(&outline, lifetimes, |at| entry_at(at).is_some());
    found.into_iter().filter(|twins| !is_in_a_namesake(twins)).filter_map(suggest).take(MAX_FOUND).collect()
}
