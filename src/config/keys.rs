//! Every key of the configuration, with its default.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::choices::{Answerer, Embedding, Engine, LayoutName};
use super::roles::Role;
use crate::text::Language;

/// An agent program whose flags and output memsleep knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Openclaw,
    Claude,
    Codex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Job {
    #[default]
    Reflect,
    Dream,
    Expire,
    Tidy,
    Drift,
}

impl Job {
    pub const ALL: [Job; 5] = [Job::Reflect, Job::Dream, Job::Expire, Job::Tidy, Job::Drift];
}

crate::text::display_as_serialized!(Job, Via);

/// Declares a group of keys together with their defaults.
macro_rules! keys {
    ($name:ident { $($key:ident: $type:ty = $default:expr),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name { $(pub $key: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }
    };
}

// config.example.yaml explains each key, and a test holds it to these defaults.
keys!(Config {
    workspace: Option<PathBuf> = None,
    workspaces: Vec<PathBuf> = Vec::new(),
    layout: LayoutName = LayoutName::Auto,
    state_dir: Option<PathBuf> = None,
    follow_links: Vec<String> = Vec::new(),
    roles: BTreeMap<String, Role> = BTreeMap::new(),
    trust: Vec<String> = Vec::new(),
    timezone: Option<String> = None,
    language: Option<Language> = None,
    engine: Option<Engine> = None,
    schedule: Schedule = Schedule::default(),
    watch: Watch = Watch::default(),
    models: Models = Models::default(),
    llm: Llm = Llm::default(),
    reflect: Reflect = Reflect::default(),
    dream: Dream = Dream::default(),
    expire: Expire = Expire::default(),
    review: Review = Review::default(),
    alert: Notifier = Notifier::default(),
    digest: Notifier = Notifier::default(),
    context: Context = Context::default(),
    mcp: Mcp = Mcp::default(),
    entities: Entities = Entities::default(),
    tasks: Tasks = Tasks::default(),
});
keys!(Schedule {
    reflect: String = "0 21 * * *".into(),
    dream: String = "0 3 * * 0".into(),
    expire: String = "0 4 1 * *".into(),
    tidy: String = "0 5 * * 0".into(),
    drift: String = "0 6 * * 0".into(),
    digest: String = "0 8 * * *".into(),
    retry_minutes: Vec<u16> = vec![5, 30, 120],
});
keys!(Watch { debounce_ms: u16 = 500, poll_seconds: u16 = 0 });
keys!(Models {
    download: bool = true,
    dir: Option<PathBuf> = None,
    mirror: Option<String> = None,
});
keys!(Llm {
    via: Option<Via> = None,
    command: Vec<String> = Vec::new(),
    base_url: Option<String> = None,
    model: Option<String> = None,
    api_key_env: Option<String> = None,
    timeout_seconds: u16 = 300,
    max_calls: u16 = 20,
    batch_tokens: u32 = 22_000,
    prompts_dir: Option<PathBuf> = None,
});
keys!(Reflect {
    first_days: u16 = 7,
    confirm_days: u16 = 2,
    explicit_days: u16 = 3,
    stale_days: u16 = 90,
    max_lines: u32 = 200,
    max_chars: u32 = 20_000,
    max_user_chars: Option<u32> = None,
});
keys!(Dream { fragments: u16 = 8, insights: u16 = 3 });
keys!(Expire {
    p1_days: u16 = 90,
    p2_days: u16 = 30,
    note_days: u16 = 30,
    grace_days: u16 = 7,
    max_entries: u16 = 10,
    max_percent: u8 = 25,
});
keys!(Review {
    autopilot: bool = false,
    ticks: bool = true,
    max_items: u16 = 5,
    open_days: u16 = 30,
    learn_after: u16 = 3,
});
keys!(Notifier {
    command: Vec<String> = Vec::new(),
    timeout_seconds: u16 = 30,
});
keys!(Context { memories: u16 = 8, max_chars: u32 = 2000 });
keys!(Mcp { allow_changes: bool = false });
keys!(Entities { max_facts: u16 = 40 });
keys!(Tasks { high: u16 = 10, medium: u16 = 10 });

impl Llm {
    pub fn uses_a_command(&self) -> bool {
        self.via.is_some() || !self.command.is_empty()
    }

    /// The variable that holds the key. OpenAI's own is read only for OpenAI's own address.
    pub fn key_variable(&self) -> Option<&str> {
        if self.uses_a_command() {
            return None;
        }
        let is_openai =
            self.base_url.as_deref().map_or(self.model.is_some(), |url| url.starts_with("https://api.openai.com/"));
        self.api_key_env.as_deref().or(is_openai.then_some("OPENAI_API_KEY"))
    }
}

impl Config {
    /// `workspace`, and then `workspaces`.
    pub fn all_workspaces(&self) -> impl Iterator<Item = &PathBuf> {
        self.workspace.iter().chain(&self.workspaces)
    }

    pub fn names_workspace(&self, folder: &Path) -> bool {
        let Ok(real) = folder.canonicalize() else { return false };
        self.all_workspaces().any(|named| named.canonicalize().is_ok_and(|named| named == real))
    }

    /// The engine asked for, or the default that follows from the other keys.
    pub fn engine(&self) -> Engine {
        let has_model = self.llm.base_url.is_some() || self.llm.model.is_some() || self.llm.uses_a_command();
        self.engine.unwrap_or(if has_model { Engine::Llm } else { Engine::Local })
    }

    pub fn answerer(&self) -> Option<Answerer> {
        match self.engine() {
            Engine::Rules | Engine::Local => None,
            Engine::Llm => Some(Answerer::Llm),
            Engine::Agent => Some(Answerer::Agent),
        }
    }

    pub fn embedding(&self) -> Embedding {
        match self.engine() {
            Engine::Rules => Embedding::Off,
            Engine::Llm => Embedding::IfPresent,
            Engine::Local | Engine::Agent => Embedding::On,
        }
    }
}
