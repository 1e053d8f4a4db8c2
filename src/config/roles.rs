//! What a file is for, which decides whether its lines can be contradicted and whether they are evidence.

use std::collections::BTreeMap;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

use crate::base::{WorkspacePath, usage};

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

/// Some paths, as the configuration names them.
#[derive(Clone, Debug)]
pub struct PathPattern(GlobMatcher);

impl PathPattern {
    /// `key` is the setting that has it.
    pub fn new(key: &str, pattern: &str) -> Result<Self> {
        let glob = GlobBuilder::new(pattern.trim_start_matches("./")).literal_separator(true).build();
        glob.map(|glob| Self(glob.compile_matcher())).map_err(|error| {
            usage(
                format!("{key}: `{pattern}` is not a usable pattern: {}", error.kind()),
                "Write a path inside the workspace, with * for any name and ** for any folders.",
            )
        })
    }

    /// A pattern that names a folder covers all that is in it.
    pub fn covers(&self, path: &WorkspacePath) -> bool {
        self.0.is_match(&**path) || path.is_under(self.0.glob().glob())
    }
}

/// The roles that the configuration gives.
#[derive(Clone, Debug, Default)]
pub struct RoleOverrides {
    /// The longest pattern first, as it is the most specific.
    overrides: Vec<(PathPattern, Role)>,
}

impl RoleOverrides {
    pub fn new(configured: &BTreeMap<String, Role>) -> Result<Self> {
        let mut overrides = Vec::new();
        for (pattern, role) in configured {
            overrides.push((PathPattern::new("roles", pattern)?, *role));
        }
        overrides.sort_by_key(|(PathPattern(matcher), _)| std::cmp::Reverse(matcher.glob().glob().len()));
        Ok(Self { overrides })
    }

    pub fn of(&self, path: &WorkspacePath) -> Option<Role> {
        self.overrides.iter().find(|(pattern, _)| pattern.covers(path)).map(|(_, role)| *role)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_configured_pattern_wins() {
        let configured = [("notes", Role::Record), ("notes/*-plan.md", Role::Page)];
        let roles = RoleOverrides::new(&configured.map(|(pattern, role)| (pattern.to_owned(), role)).into()).unwrap();
        let found = ["notes/a/b.md", "notes/launch-plan.md", "reference/b.md"].map(|path| roles.of(&path.into()));
        assert_eq!(found, [Some(Role::Record), Some(Role::Page), None]);
    }
}
