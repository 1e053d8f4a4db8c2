//! Links in long-term memory whose file has moved. Any other dead link may be meant as it is, so only `check` names it.

use crate::config::Job;
use crate::jobs::references::{Form, Reference, references_in};
use crate::jobs::reflect::{Input, Snapshot};
use crate::review::{EntryRef, Phrase, Step, Suggestion, SuggestionKind};
use crate::text::with_replacements;
use crate::workspace::{Document, Fragment};

/// More than this many would bury the rest of the report. The others come up as these are answered.
const MAX_FOUND: usize = 20;

pub fn find(Input { snapshot, .. }: &Input) -> Vec<Suggestion> {
    let entries = snapshot.long_term.iter().flat_map(Document::prose).filter(|entry| entry.text.contains("]("));
    entries.filter_map(|entry| follow_first_moved_link(snapshot, entry)).take(MAX_FOUND).collect()
}

fn follow_first_moved_link(snapshot: &Snapshot, entry: &Fragment) -> Option<Suggestion> {
    let is_dead =
        |link: &Reference| link.form == Form::Link && link.leads_nowhere(snapshot.workspace, &snapshot.listing);
    let mut dead = references_in(entry).into_iter().filter(is_dead);
    let (moved, link) = dead.find_map(|link| Some((link.namesake(snapshot.workspace, &snapshot.listing)?, link)))?;
    let text = with_replacements(&entry.text, vec![link.redirected_to(&moved)]);
    let step = Step::Rewrite { entry: EntryRef::of(entry), text, date: None };
    let reason = Phrase::new("why-moved-link", &[&link.name, &moved]);
    Some(Suggestion::standing(Job::Reflect, SuggestionKind::Upkeep, entry, reason, vec![step]))
}
