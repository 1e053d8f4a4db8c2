//! Where MEMORY.md is an index: topic files that it lacks, and wikilinks to topics that do not exist.

use std::collections::BTreeSet;
use std::ops::Range;

use super::snapshot::Snapshot;
use crate::config::Job;
use crate::jobs::placing::addition_to_core;
use crate::jobs::references::{Form, Reference, references_in, unindexed_topics, with_replacements};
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
    found.extend(dead_wikilinks(snapshot));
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

/// Claude Code also writes such a link for a topic that it means to write. So all are one suggestion, and one rejection
/// settles the matter.
fn dead_wikilinks(snapshot: &Snapshot) -> Option<Suggestion> {
    let linking = snapshot.long_term.iter().flat_map(Document::prose).filter(|entry| entry.text.contains("[["));
    let mut names: BTreeSet<String> = BTreeSet::new();
    let mut steps: Vec<Step> = Vec::new();
    for entry in linking {
        if steps.len() == MAX_FOUND {
            break;
        }
        let mut dead = references_in(entry);
        dead.retain(|link| link.form == Form::Wikilink && link.leads_nowhere(snapshot.workspace, &snapshot.listing));
        let text = with_replacements(&entry.text, dead.iter().filter_map(|link| as_words(link, &entry.text)).collect());
        if text != entry.text {
            names.extend(dead.into_iter().map(|link| link.name));
            steps.push(Step::Rewrite { entry: EntryRef::of(entry), text, date: None });
        }
    }
    steps.first()?;
    let reason = Phrase::new("why-dead-wikilinks", &[&Vec::from_iter(names).join(", ")]);
    let suggestion = Suggestion::new(Job::Reflect, SuggestionKind::Upkeep, "dead wikilinks", reason, steps);
    Some(Suggestion { is_standing: true, score: WIKILINK_SCORE, ..suggestion })
}

/// The place of a wikilink with its brackets, and the words that it shows.
fn as_words(link: &Reference, text: &str) -> Option<(Range<usize>, String)> {
    let whole = link.place.start.checked_sub(2)?..link.place.end + 2;
    let inside = text.get(whole.clone())?.strip_prefix("[[")?.strip_suffix("]]")?;
    Some((whole, inside.rsplit('|').next()?.to_owned()))
}
