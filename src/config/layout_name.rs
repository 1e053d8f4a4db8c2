//! The names of the layouts, as the configuration has them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LayoutName {
    Auto,
    Openclaw,
    ClaudeCode,
    Hermes,
    Nanobot,
    Plain,
}

crate::text::display_as_serialized!(LayoutName);
