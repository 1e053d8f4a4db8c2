//! OpenClaw's workspace: MEMORY.md, daily notes in memory/, and instructions beside them. It also reads the topic
//! files that Claude Code keeps beside its MEMORY.md.

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::contract::{Layout, STATE_FOLDER};
use super::path::WorkspacePath;
use super::place::{EntityType, Place};
use super::role::Role;
use crate::markdown;
use crate::text::{Cue, dates, fold, pattern};

const INSTRUCTIONS: [&str; 5] = ["AGENTS.md", "TOOLS.md", "SOUL.md", "IDENTITY.md", "CLAUDE.md"];
const ENTITY_INDEX: &str = "reference/entities.md";
const ENTITY_FOLDERS: [(EntityType, &str); 3] = [
    (EntityType::Person, "reference/people"),
    (EntityType::Project, "reference/projects"),
    (EntityType::Concept, "reference/concepts"),
];

#[derive(Debug)]
pub struct OpenClaw;

impl Layout for OpenClaw {
    fn is_used_in(&self, folder: &Path) -> bool {
        ["MEMORY.md", "memory.md", STATE_FOLDER].iter().any(|name| folder.join(name).exists())
            || folder.join("memory").is_dir()
    }

    fn usual_root(&self, home: &Path) -> PathBuf {
        home.join(".openclaw/workspace")
    }

    fn core_name(&self) -> &'static str {
        "MEMORY.md"
    }

    fn folders(&self) -> &'static [&'static str] {
        &["memory", "reference", "notes", "archive"]
    }

    fn notes_folder(&self) -> &'static str {
        "memory"
    }

    fn pages_folder(&self) -> &'static str {
        "reference"
    }

    fn trusted_links(&self) -> &'static [&'static str] {
        &["MEMORY.md", "memory.md", "Memory.md", "memory"]
    }

    /// Claude Code's topic files have a `type` in their front matter, or MEMORY.md is an index that links them. In
    /// OpenClaw's own workspace, which has notes and instructions too, a link proves nothing.
    fn is_topic_in_root(
        &self,
        root: &Path,
        name: &str,
        core: &WorkspacePath,
        text_of: &dyn Fn(&str) -> Option<String>,
    ) -> bool {
        if ["heartbeat.md", "readme.md"].iter().any(|other| name.eq_ignore_ascii_case(other)) {
            return false;
        }
        if text_of(name).is_some_and(|text| has_topic_front_matter(&text)) {
            return true;
        }
        let has_instructions = ["AGENTS.md", "SOUL.md"].iter().any(|name| root.join(name).exists());
        if has_instructions && root.join("memory").is_dir() {
            return false;
        }
        let links = markdown::linked_files(&text_of(core).unwrap_or_default());
        links.iter().any(|link| core.follow(link).as_deref() == Some(name))
    }

    fn is_dreamt(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or_default();
        path == "memory/dreaming"
            || path.starts_with("memory/dreaming/")
            || ["dreams.md", "reflections.md"].iter().any(|dream| name.eq_ignore_ascii_case(dream))
    }

    fn place(&self, path: &WorkspacePath) -> Place {
        if let Some(below_memory) = path.strip_prefix("memory/") {
            let day = dates::of_path(path);
            return if is_in_archive(below_memory) {
                Place::Archived(day)
            } else {
                day.map_or(Place::Topic, Place::Daily)
            };
        }
        if path.eq_ignore_ascii_case("MEMORY.md") {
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

    fn role(&self, path: &WorkspacePath) -> Role {
        pattern!(DATED = r"20\d\d[-_./]?(?:0[1-9]|1[0-2]|[wq]\d)");
        let name = fold(path);
        let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let names_a_record = |name: &str| Cue::RecordName.is_in(&name.replace('_', " "));
        match self.place(path) {
            Place::Core => Role::Core,
            Place::Instructions => Role::Instructions,
            Place::Archived(_) | Place::Retired => Role::Archive,
            Place::Daily(_) if names_a_record(folder) && !Cue::DiaryFolder.is_in(folder) => Role::Record,
            Place::Daily(_) => Role::Note,
            Place::Topic if name == "user.md" => Role::Core,
            Place::Topic if entity_folder_of(path).is_some() => Role::Page,
            Place::Topic if DATED.is_match(&name) || names_a_record(&name) => Role::Record,
            Place::Topic | Place::Entity(_) | Place::EntityIndex => Role::Page,
        }
    }

    fn notes_of(&self, day: Date) -> Vec<WorkspacePath> {
        vec![format!("memory/{day}.md").into(), format!("memory/{day}-memsleep.md").into()]
    }

    fn archived_note(&self, name: &str) -> WorkspacePath {
        format!("memory/archive/{name}").into()
    }

    fn expired_entries(&self, today: Date) -> WorkspacePath {
        format!("memory/archive/MEMORY-{}.md", today.strftime("%Y-%m")).into()
    }

    fn retired_entries(&self, today: Date) -> WorkspacePath {
        format!("archive/retired-{}.md", today.strftime("%Y-%m")).into()
    }

    fn recovered_file(&self, id: &str) -> WorkspacePath {
        format!("archive/recovered-{id}.md").into()
    }

    fn topic_page(&self, stem: &str) -> WorkspacePath {
        format!("reference/{stem}.md").into()
    }

    fn entity_page(&self, kind: EntityType, stem: &str) -> WorkspacePath {
        format!("reference/{}/{stem}.md", kind.plural()).into()
    }

    fn entity_index(&self) -> WorkspacePath {
        ENTITY_INDEX.into()
    }

    fn priorities(&self) -> WorkspacePath {
        "reference/priorities.md".into()
    }
}

fn is_in_archive(below_memory: &str) -> bool {
    below_memory.split_once('/').is_some_and(|(folder, _)| folder == "archive" || folder.starts_with("archive-"))
}

fn entity_folder_of(path: &WorkspacePath) -> Option<EntityType> {
    ENTITY_FOLDERS.iter().find(|(_, folder)| path.is_under(folder)).map(|(kind, _)| *kind)
}

fn has_topic_front_matter(text: &str) -> bool {
    let keys = text.lines().skip(1).take_while(|line| line.trim() != "---").map(str::trim_start);
    let has = |key: &str| keys.clone().any(|line| line.starts_with(key));
    text.starts_with("---") && has("type:") && has("name:")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_roles() {
        for (path, expected) in [
            ("MEMORY.md", Role::Core),
            ("USER.md", Role::Core),
            ("TOOLS.md", Role::Instructions),
            ("reference/servers.md", Role::Page),
            ("reference/projects/Market Research.md", Role::Page),
            ("memory/2026-03-09-standup.md", Role::Note),
            ("memory/daily-logs/2026-03-09.md", Role::Note),
            ("memory/handoffs/2026-03-09.md", Role::Record),
            ("memory/run-2026-03-03.md", Role::Record),
            ("memory/bug_tracker.md", Role::Record),
            ("notes/競品調研.md", Role::Record),
            ("memory/archive/2026-01-02.md", Role::Archive),
        ] {
            assert_eq!(OpenClaw.role(&path.into()), expected, "{path}");
        }
    }
}
