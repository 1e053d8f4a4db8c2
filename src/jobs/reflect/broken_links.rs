//! Links in long-term memory that lead nowhere.

use super::snapshot::Snapshot;
use crate::config::Job;
use crate::layout::{WorkspacePath, is_markdown};
use crate::markdown::{self, Inline, Link};
use crate::suggestions::{EntryRef, Phrase, Step, Suggestion, SuggestionKind};
use crate::workspace::{Document, Fragment, Listed, Workspace};

/// More than this many would bury the rest of the report. The others come up as these are answered.
const MAX_FOUND: usize = 20;

pub fn find_broken_links(snapshot: &Snapshot) -> Vec<Suggestion> {
    let entries = snapshot.long_term.iter().flat_map(Document::prose).filter(|entry| entry.text.contains("]("));
    entries.filter_map(|entry| mend_first_broken_link(snapshot, entry)).take(MAX_FOUND).collect()
}

/// The link is pointed at the only file of that name, or else gives way to its label.
fn mend_first_broken_link(snapshot: &Snapshot, entry: &Fragment) -> Option<Suggestion> {
    // Claude Code's topic files also link the files of their project, which lies elsewhere.
    let is_ours = |file: &String| !snapshot.workspace.has_an_index() || (is_markdown(file) && !file.contains('/'));
    let is_broken = |link: &Link| {
        link.file().filter(is_ours).is_some_and(|file| leads_nowhere(snapshot.workspace, &entry.path, &file))
    };
    let link = Inline::of(&entry.text).links.into_iter().find(is_broken)?;
    let file = link.file()?;
    let name = file.rsplit('/').next()?;
    let namesakes: Vec<&Listed> = snapshot.listing.files.iter().filter(|file| file.path.name() == name).collect();
    let mut text = entry.text.clone();
    let reason = if let [moved] = namesakes[..] {
        let way_to_root = entry.path.way_to_folder_of(&"".into());
        text.replace_range(link.file_place(&entry.text), &(way_to_root + &markdown::link_target(&moved.path)));
        Phrase::new("why-moved-link", &[&file, &moved.path])
    } else {
        text.replace_range(link.whole, &entry.text[link.label]);
        Phrase::new("why-broken-link", &[&file])
    };
    let step = Step::Rewrite { entry: EntryRef::of(entry), text, date: None };
    Some(Suggestion::standing(Job::Reflect, SuggestionKind::Upkeep, entry, reason, vec![step]))
}

/// Agents write paths from the file and from the root. One that leaves the workspace is not ours to check.
fn leads_nowhere(workspace: &Workspace, from: &WorkspacePath, link: &str) -> bool {
    let Some(from_file) = from.follow(link) else { return false };
    let from_root = WorkspacePath::from("").follow(link);
    !workspace.exists(&from_file) && !from_root.is_some_and(|path| workspace.exists(&path))
}
