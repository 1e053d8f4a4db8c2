//! The settings that are a choice of names. Each name of `engine` settles who answers questions, and how recall searches.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Rules,
    Local,
    Llm,
    Agent,
}

crate::text::display_as_serialized!(Engine);

/// Whose strong model takes the jobs' questions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answerer {
    /// The one that the `llm` keys name, at once.
    Llm,
    /// The agent's, when it is idle.
    Agent,
}

/// Whether recall goes by meaning too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Embedding {
    Off,
    /// With an embedder that is there already. None is fetched.
    IfPresent,
    On,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LayoutName {
    Auto,
    Openclaw,
    ClaudeCode,
    Hermes,
    Nanobot,
    Plain,
    Repository,
    Codex,
}

crate::text::display_as_serialized!(LayoutName);
