//! The kinds of place that a file can have in a workspace.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EntityType {
    #[value(alias = "people")]
    Person,
    #[value(alias = "projects")]
    Project,
    #[value(alias = "clients")]
    Client,
    #[value(alias = "machines")]
    Machine,
    #[value(alias = "concepts")]
    Concept,
}

crate::text::display_as_serialized!(EntityType);

impl EntityType {
    pub fn plural(self) -> &'static str {
        match self {
            Self::Person => "people",
            Self::Project => "projects",
            Self::Client => "clients",
            Self::Machine => "machines",
            Self::Concept => "concepts",
        }
    }
}

/// Where a file is, which decides how it expires and is restored. Its `Role` decides how it is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// MEMORY.md.
    Core,
    /// AGENTS.md and its like.
    Instructions,
    Topic,
    /// The page of a person, a project, a client, a machine or a concept.
    Entity(EntityType),
    /// The list of those pages.
    EntityIndex,
    Daily(Date),
    /// The notes of all days in one file, which its agent keeps short itself.
    Journal,
    /// An expired note, with its day, or a file of expired entries.
    Archived(Option<Date>),
    /// Superseded and forgotten entries.
    Retired,
}

impl Place {
    pub fn is_long_term(self) -> bool {
        self == Self::Core || self.is_page()
    }

    pub fn is_page(self) -> bool {
        self == Self::Topic || self.is_derived()
    }

    /// Whether memsleep fills it from other lines, so that it is no evidence.
    pub fn is_derived(self) -> bool {
        matches!(self, Self::Entity(_) | Self::EntityIndex)
    }

    pub fn is_in_archive(self) -> bool {
        matches!(self, Self::Archived(_) | Self::Retired)
    }

    /// The day of a note, archived or not.
    pub fn day(self) -> Option<Date> {
        match self {
            Self::Daily(day) | Self::Archived(Some(day)) => Some(day),
            _ => None,
        }
    }
}
