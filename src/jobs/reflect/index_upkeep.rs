//! Where MEMORY.md is an index: topic files that it lacks, and wikilinks to topics that do not exist.

use super::snapshot::Snapshot;
use crate::config::Job;
use crate::jobs::placing::addition_to_core;
use crate::jobs::references::{Form, references_in, unindexed_topics};
use crate::layout::WorkspacePath;
use crate::secrets;
use crate::suggestions::{EntryRef, Phrase, Step, Suggestion, SuggestionKind};
use crate::workspace::{Document, Fragment, Size, Topic, TopicKind};

/// More than this many of a kind would bury the rest of the report. The others come up as these are answered.
const MAX_FOUND: usize = 10;
/// A file that the agent cannot find matters more than a link that leads nowhere.
const UNINDEXED_SCORE: f32 = 0.7;
const WIKILINK_SCORE: f32 = 0.2;

pub fn find_index_upkeep(snapshot: &Snapshot) -> Vec<Suggestion> {
    let Some(index) = snapshot.core().filter(|_| snapshot.workspace.has_an_index()) else { return Vec::new() };
    let mut found = missing_lines(snapshot, index);
    let linking = snapshot.long_term.iter().flat_map(Document::prose).filter(|entry| entry.text.contains("[["));
    found.extend(linking.filter_map(|entry| unlink_first_dead_wikilink(snapshot, entry)).take(MAX_FOUND));
    found
}

/// As many as the index has room for.
fn missing_lines(snapshot: &Snapshot, index: &Document) -> Vec<Suggestion> {
    let workspace = snapshot.workspace;
    let mut size = index.size();
    let mut found = Vec::new();
    for path in unindexed_topics(workspace, &snapshot.listing, index) {
        let Ok(topic) = workspace.document(path) else { continue };
        let Some(first) = topic.prose().next() else { continue };
        let text = line_for(path, &topic, first);
        size = size.plus(Size::of(&format!("- {text}\n")));
        if size.is_over(workspace.load_limit(&index.path)) || found.len() == MAX_FOUND {
            break;
        }
        let steps = vec![addition_to_core(workspace, Vec::new(), text)];
        let reason = Phrase::new("why-unindexed", &[path]);
        let suggestion =
            Suggestion::new(Job::Reflect, SuggestionKind::Upkeep, format!("unindexed {path}"), reason, steps);
        found.push(Suggestion { is_standing: true, score: UNINDEXED_SCORE, ..suggestion });
    }
    found
}

fn line_for(path: &WorkspacePath, topic: &Document, first: &Fragment) -> String {
    let name = topic.front_matter_value("name").unwrap_or_else(|| path.stem().to_owned());
    let title = if name.contains(' ') { name } else { name.replace(['-', '_'], " ") };
    let description = match topic.front_matter_value("description") {
        Some(description) => secrets::mask(&description),
        None => secrets::mask_under(&first.secret_labels(), &first.plain),
    };
    Topic { path, title: &secrets::mask(&title), description: &description, kind: TopicKind::Project }.index_line()
}

fn unlink_first_dead_wikilink(snapshot: &Snapshot, entry: &Fragment) -> Option<Suggestion> {
    let mut wikilinks = references_in(entry).into_iter().filter(|reference| reference.form == Form::Wikilink);
    let dead = wikilinks.find(|link| link.leads_nowhere(snapshot.workspace, &snapshot.listing))?;
    let before = entry.text[..dead.place.start].strip_suffix("[[")?;
    let after = entry.text[dead.place.end..].strip_prefix("]]")?;
    let words = entry.text[dead.place].rsplit('|').next()?;
    let step = Step::Rewrite { entry: EntryRef::of(entry), text: [before, words, after].concat(), date: None };
    let reason = Phrase::new("why-dead-wikilink", &[&dead.name]);
    let suggestion = Suggestion::standing(Job::Reflect, SuggestionKind::Upkeep, entry, reason, vec![step]);
    Some(Suggestion { score: WIKILINK_SCORE, ..suggestion })
}
