//! Where MEMORY.md is an index: the topic files that it lacks.

use crate::base::WorkspacePath;
use crate::config::Job;
use crate::jobs::placing::addition_to_core;
use crate::jobs::references::unindexed_topics;
use crate::jobs::reflect::Input;
use crate::review::{Phrase, Suggestion, SuggestionKind};
use crate::secrets;
use crate::workspace::{Document, Fragment, Size, Topic, TopicKind};

/// More than this many of a kind would bury the rest of the report. The others come up as these are answered.
const MAX_FOUND: usize = 10;
const UNINDEXED_SCORE: f32 = 0.7;
/// A fuller index would make tidy shorten the lines that the agent did write.
const MOST_FULL: f32 = 0.8;

/// As many as the index has room for.
pub fn find(Input { snapshot, .. }: &Input) -> Vec<Suggestion> {
    let Some(index) = snapshot.core().filter(|_| snapshot.workspace.has_an_index()) else { return Vec::new() };
    let workspace = snapshot.workspace;
    let mut size = index.size();
    let mut found = Vec::new();
    for path in unindexed_topics(workspace, &snapshot.listing, index) {
        let Ok(topic) = workspace.document(path) else { continue };
        let Some(first) = topic.prose().next() else { continue };
        // A description that names another topic file is that of a stub, which was left out on purpose.
        if topic.front_matter_value("description").is_some_and(|description| description.contains(".md")) {
            continue;
        }
        let text = line_for(path, &topic, first);
        size = size.plus(Size::of(&format!("- {text}\n")));
        if size.share_of(workspace.load_limit(&index.path)) > MOST_FULL || found.len() == MAX_FOUND {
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
