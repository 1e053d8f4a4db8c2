//! What a file is for, which decides whether its lines can be contradicted and whether they are evidence.

use std::collections::BTreeMap;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

use super::{Document, Fragment, Place, Shape, WorkspacePath, dates};
use crate::problem::usage;
use crate::text::{Cue, fold, pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Loaded into every conversation: MEMORY.md and USER.md.
    Core,
    /// Tells the agent how to behave, as AGENTS.md does.
    Instructions,
    /// States how things are on one topic.
    Page,
    /// What happened on one day.
    Note,
    /// A handoff, report, tracker or study. It was true when it was written, and stays as it is.
    Record,
    Archive,
}

crate::text::display_as_serialized!(Role);

impl Role {
    pub fn can_be_contradicted(self) -> bool {
        matches!(self, Self::Core | Self::Instructions | Self::Page)
    }

    /// Whether the agent reads it into every conversation.
    pub fn is_always_loaded(self) -> bool {
        matches!(self, Self::Core | Self::Instructions)
    }

    /// Whether it is long-term memory that the agent keeps, so that a newer line of it can correct an older one.
    pub fn is_kept_memory(self) -> bool {
        matches!(self, Self::Core | Self::Page)
    }
}

/// The roles of a workspace's files: as configured, or else as their names and titles suggest.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    /// The longest pattern first, as it is the most specific.
    overrides: Vec<(GlobMatcher, Role)>,
}

impl Roles {
    pub fn new(configured: &BTreeMap<String, Role>) -> Result<Self> {
        let mut overrides = Vec::new();
        for (pattern, role) in configured {
            let glob = GlobBuilder::new(pattern.trim_start_matches("./")).literal_separator(true).build();
            let glob = glob.map_err(|error| {
                usage(
                    format!("roles: `{pattern}` is not a usable pattern: {}", error.kind()),
                    "Write a path inside the workspace, with * for any name and ** for any folders.",
                )
            })?;
            overrides.push((glob.compile_matcher(), *role));
        }
        overrides.sort_by_key(|(matcher, _)| std::cmp::Reverse(matcher.glob().glob().len()));
        Ok(Self { overrides })
    }

    /// The role that a path alone gives. A page may still turn out to be a record by its title.
    pub fn of_path(&self, path: &WorkspacePath) -> Role {
        self.configured(path).unwrap_or_else(|| by_name(path))
    }

    pub fn of(&self, document: &Document) -> Role {
        self.configured(&document.path).unwrap_or_else(|| match by_name(&document.path) {
            Role::Page if has_dated_title(document) => Role::Record,
            role => role,
        })
    }

    /// A pattern that names a folder covers all that is in it.
    fn configured(&self, path: &WorkspacePath) -> Option<Role> {
        let covers = |matcher: &GlobMatcher| matcher.is_match(&**path) || path.is_under(matcher.glob().glob());
        self.overrides.iter().find(|(matcher, _)| covers(matcher)).map(|(_, role)| *role)
    }
}

fn by_name(path: &WorkspacePath) -> Role {
    pattern!(DATED = r"20\d\d[-_./]?(?:0[1-9]|1[0-2]|[wq]\d)");
    let name = fold(path);
    let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
    let names_a_record = |name: &str| Cue::RecordName.is_in(&name.replace('_', " "));
    match path.place() {
        Place::Core => Role::Core,
        Place::Instructions => Role::Instructions,
        Place::Archived(_) | Place::Retired => Role::Archive,
        Place::Daily(_) if names_a_record(folder) && !Cue::DiaryFolder.is_in(folder) => Role::Record,
        Place::Daily(_) => Role::Note,
        Place::Topic if name == "user.md" => Role::Core,
        Place::Topic if path.is_entity_page() => Role::Page,
        Place::Topic if DATED.is_match(&name) || names_a_record(&name) => Role::Record,
        Place::Topic => Role::Page,
    }
}

/// Whether the title, or a line such as "Date:" right under it, gives the day that the file tells of.
fn has_dated_title(document: &Document) -> bool {
    pattern!(DATE_LINE = r"^\W*(?:date|time|日期|时间|[\p{Han}]{2}(?:日期|时间)) ?:");
    pattern!(KEPT_UP = r"更新|修改|创建");
    let is_dated = |line: &&Fragment| line.tag.is_none() && !dates::find(&line.plain).is_empty();
    let is_title = |line: &Fragment| {
        let text = fold(&line.plain);
        line.shape == Shape::Heading(1) || (DATE_LINE.is_match(&text) && !KEPT_UP.is_match(&text))
    };
    document.fragments.iter().take(3).filter(is_dated).any(is_title)
}

impl Fragment {
    /// A date that opens a line, or that is part of a heading, makes a record. One in a tag or in brackets only says
    /// since when the line holds.
    pub fn tells_of_one_day(&self) -> bool {
        pattern!(BRACKETS = r"[(（\[][^()（）\[\]]*[)）\]]");
        let text = &self.plain;
        match self.shape {
            Shape::Heading(1) => false,
            Shape::Heading(_) => {
                !dates::find(&BRACKETS.replace_all(text, "")).is_empty() || Cue::SnapshotHeading.is_in(&fold(text))
            }
            _ => {
                // OpenClaw's dreaming ends each line that it copies from a note with such a score.
                pattern!(COPIED_NOTE = r"\[score=[\d.]+ recalls=");
                let opens_line = |date: &dates::Mention| !text[..date.place.start].contains(char::is_alphanumeric);
                dates::find(text).first().is_some_and(opens_line) || COPIED_NOTE.is_match(text)
            }
        }
    }
}

impl Document {
    /// Its prose without the records in it.
    pub fn standing_prose(&self) -> impl Iterator<Item = &Fragment> {
        let mut record_end = 0;
        self.fragments.iter().filter(move |line| {
            if line.lines.start >= record_end && line.tells_of_one_day() {
                record_end = line.extent.end;
            }
            line.lines.start >= record_end && line.is_prose()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_titles_give_roles() {
        for (path, text, expected) in [
            ("MEMORY.md", "# Memory, 2026-03-01", Role::Core),
            ("USER.md", "", Role::Core),
            ("TOOLS.md", "", Role::Instructions),
            ("reference/servers.md", "# Servers", Role::Page),
            ("reference/projects/Market Research.md", "", Role::Page),
            ("memory/2026-03-09-standup.md", "", Role::Note),
            ("memory/daily-logs/2026-03-09.md", "", Role::Note),
            ("memory/handoffs/2026-03-09.md", "", Role::Record),
            ("memory/run-2026-03-03.md", "", Role::Record),
            ("memory/bug_tracker.md", "", Role::Record),
            ("notes/競品調研.md", "", Role::Record),
            ("reference/disks.md", "# Disks on 2 March", Role::Record),
            ("memory/archive/2026-01-02.md", "", Role::Archive),
        ] {
            assert_eq!(Roles::default().of(&Document::parse(&path.into(), text.into())), expected, "{path}");
        }
    }

    #[test]
    fn the_longest_configured_pattern_wins() {
        let configured = [("notes", Role::Record), ("notes/*-plan.md", Role::Page)];
        let roles = Roles::new(&configured.map(|(pattern, role)| (pattern.to_owned(), role)).into()).unwrap();
        let found = ["notes/a/b.md", "notes/launch-plan.md", "reference/b.md"].map(|path| roles.of_path(&path.into()));
        assert_eq!(found, [Role::Record, Role::Page, Role::Page]);
    }
}
