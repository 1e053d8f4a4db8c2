//! What the names of files and folders mean in most layouts.

use std::path::Path;

use super::place::{EntityType, Place};
use crate::base::WorkspacePath;
use crate::config::Role;
use crate::text::{Cue, dates, encoding, fold, pattern};

pub const CORE: &str = "MEMORY.md";
pub const ENTITY_INDEX: &str = "reference/entities.md";
const INSTRUCTIONS: [&str; 5] = ["AGENTS.md", "TOOLS.md", "SOUL.md", "IDENTITY.md", "CLAUDE.md"];
const ENTITY_FOLDERS: [(EntityType, &str); 5] = [
    (EntityType::Person, "reference/people"),
    (EntityType::Project, "reference/projects"),
    (EntityType::Client, "reference/clients"),
    (EntityType::Machine, "reference/machines"),
    (EntityType::Concept, "reference/concepts"),
];

/// Whether package managers put other people's code into folders of this name, with its documents.
pub fn is_package_folder(name: &str) -> bool {
    ["node_modules", "bower_components", "site-packages", "dist-packages", "__pypackages__", "Pods", "Carthage"]
        .contains(&name)
}

pub fn has_core(root: &Path) -> bool {
    [CORE, "memory.md"].iter().any(|name| root.join(name).exists())
}

/// Whether it is the file about the owner.
pub fn is_user_file(path: &str) -> bool {
    path.eq_ignore_ascii_case("USER.md")
}

/// Whether it is a file in the root that is there for people or for a timer, and is no memory.
pub fn is_beside_memory(name: &str) -> bool {
    ["heartbeat.md", "readme.md"].iter().any(|other| name.eq_ignore_ascii_case(other))
}

/// Whether a folder has the instructions of an agent that lives in it.
pub fn houses_an_agent(root: &Path) -> bool {
    ["AGENTS.md", "SOUL.md"].iter().any(|name| root.join(name).exists())
}

pub fn keeps_notes(root: &Path) -> bool {
    root.join("memory").is_dir()
}

/// The text of a regular file, for telling one layout from another.
pub fn text_at(place: &Path) -> Option<String> {
    let bytes = place.is_file().then(|| std::fs::read(place))?.ok()?;
    Some(encoding::decode(&bytes).ok()?.text)
}

pub fn is_dreamt(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    path == "memory/dreaming"
        || path.starts_with("memory/dreaming/")
        || ["dreams.md", "reflections.md"].iter().any(|dream| name.eq_ignore_ascii_case(dream))
}

pub fn place(path: &WorkspacePath) -> Place {
    if let Some(below_memory) = path.strip_prefix("memory/") {
        let day = dates::of_path(path);
        return if is_in_archive(below_memory) { Place::Archived(day) } else { day.map_or(Place::Topic, Place::Daily) };
    }
    if path.eq_ignore_ascii_case(CORE) {
        Place::Core
    } else if INSTRUCTIONS.iter().any(|name| path.eq_ignore_ascii_case(name)) {
        Place::Instructions
    } else if path.starts_with("archive/retired-") {
        Place::Retired
    } else if path.starts_with("archive/") {
        Place::Archived(dates::of_path(path))
    } else if &**path == ENTITY_INDEX {
        Place::EntityIndex
    } else {
        let is_list = ["readme", "index", "_index"].iter().any(|name| path.stem().eq_ignore_ascii_case(name));
        entity_folder_of(path).filter(|_| !is_list).map_or(Place::Topic, Place::Entity)
    }
}

pub fn role(path: &WorkspacePath, place: Place) -> Role {
    pattern!(DATED = r"20\d\d[-_./]?(?:0[1-9]|1[0-2]|[wq]\d)");
    let name = fold(path);
    let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
    let names_a_record = |name: &str| Cue::RecordName.is_in(&name.replace('_', " "));
    match place {
        Place::Core => Role::Core,
        Place::Instructions => Role::Instructions,
        Place::Archived(_) | Place::Retired => Role::Archive,
        Place::Daily(_) if names_a_record(folder) && !Cue::DiaryFolder.is_in(folder) => Role::Record,
        Place::Daily(_) | Place::Journal => Role::Note,
        Place::Topic if is_user_file(path) => Role::Core,
        Place::Topic if entity_folder_of(path).is_some() => Role::Page,
        Place::Topic if DATED.is_match(&name) || names_a_record(&name) => Role::Record,
        Place::Topic | Place::Entity(_) | Place::EntityIndex => Role::Page,
    }
}

fn is_in_archive(below_memory: &str) -> bool {
    below_memory.split_once('/').is_some_and(|(folder, _)| folder == "archive" || folder.starts_with("archive-"))
}

fn entity_folder_of(path: &WorkspacePath) -> Option<EntityType> {
    ENTITY_FOLDERS.iter().find(|(_, folder)| path.is_under(folder)).map(|(kind, _)| *kind)
}
