//! `connect`: installs memsleep in an agent and borrows its model, or takes all of that back.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::config_file::{self, NightKeys};
use crate::agents::{Agent, ClaudeCodeHome, CodexHome, Connecting, FileChange, Machine, OpenClawHome};
use crate::app::App;
use crate::config::{Config, Engine, Role, Via};
use crate::history::disk;
use crate::llm::estimate_tokens;
use crate::text::encoding;

#[derive(Serialize)]
pub struct Connected {
    pub agent: Agent,
    pub connected: bool,
    pub capture: bool,
    /// Whether the agent's model is borrowed.
    pub model: bool,
    pub autopilot: bool,
    pub dry_run: bool,
    pub changes: Vec<ChangedFile>,
}

#[derive(Serialize)]
pub struct ChangedFile {
    pub path: String,
    pub removed: bool,
}

/// memsleep's own configuration.
pub struct OwnConfig<'p> {
    pub file: &'p Path,
    /// The one to name in it, if the file has to be made.
    pub workspace: Option<&'p Path>,
    /// The owner's answer on the autopilot, if there is one.
    pub autopilot: Option<bool>,
}

/// Without a `request`, it disconnects.
pub fn connect(
    machine: &Machine,
    agent: Agent,
    request: Option<&Connecting>,
    own: &OwnConfig,
    dry_run: bool,
) -> Result<Connected> {
    let (openclaw, claude) = (OpenClawHome::active(machine), ClaudeCodeHome::of(machine));
    let codex = CodexHome::of(machine);
    let (home, in_the_agent) = match (agent, request) {
        (Agent::Codex, _) => (&codex.folder, codex.changes(request)?),
        (Agent::Openclaw, Some(request)) => (&openclaw.folder, openclaw.connecting(request)?),
        (Agent::Openclaw, None) => (&openclaw.folder, openclaw.disconnecting()?),
        (Agent::ClaudeCode, Some(request)) => (&claude.folder, claude.connecting(request)?),
        (Agent::ClaudeCode, None) => (&claude.folder, claude.disconnecting()),
    };
    let is_another = |profile: &&OpenClawHome| agent != Agent::Openclaw || profile.folder != openclaw.folder;
    let another_lends = OpenClawHome::all(machine).iter().filter(is_another).any(OpenClawHome::lends_its_model)
        || (agent != Agent::ClaudeCode && claude.lends_its_model());
    let (mut changes, keys) = own.changes(agent, request.map(|request| request.lends_model), another_lends)?;
    changes.extend(in_the_agent);
    changes.retain(FileChange::is_needed);
    if !dry_run {
        changes.iter().try_for_each(|change| change.make(home))?;
    }
    let shown =
        |change: FileChange| ChangedFile { path: change.path.display().to_string(), removed: change.text.is_none() };
    Ok(Connected {
        agent,
        connected: request.is_some(),
        capture: request.is_some_and(|request| request.captures),
        model: request.is_some_and(|request| request.lends_model),
        autopilot: keys.autopilot,
        dry_run,
        changes: changes.into_iter().map(shown).collect(),
    })
}

impl OwnConfig<'_> {
    /// The file as it was stays beside it, for as long as a key has a value that `connect` gave it. `lends` is
    /// `None` for an agent that is being disconnected.
    pub(super) fn changes(
        &self,
        agent: Agent,
        lends: Option<bool>,
        another_lends: bool,
    ) -> Result<(Vec<FileChange>, NightKeys)> {
        let file = self.file.canonicalize().unwrap_or_else(|_| self.file.to_owned());
        let backup = self.file.with_added_extension("before-connect");
        let now = text_of(&file)?.map_or_else(|| config_file::first_text(self.workspace), Ok)?;
        let before = text_of(&backup)?.unwrap_or_else(|| now.clone());
        let config = Config::parse(&now)?;
        let (present, original) = (NightKeys::of(&config), NightKeys::of(&Config::parse(&before)?));
        let wanted = match lends {
            // Codex has no way to answer in a conversation without its tools, so it is run as a program.
            Some(true) if config.answerer().is_none() && agent == Agent::Codex => {
                NightKeys { engine: None, via: Some(Via::Codex), ..present }
            }
            Some(true) if config.answerer().is_none() => {
                // Whoever has done without the embedder is not to meet its download now.
                let download = present.download && present.engine != Some(Engine::Rules);
                NightKeys { engine: Some(Engine::Agent), download, ..present }
            }
            Some(true) => present,
            _ if agent == Agent::Codex && present.via == Some(Via::Codex) && original.via.is_none() => NightKeys {
                engine: if another_lends { Some(Engine::Agent) } else { original.engine },
                via: None,
                ..present
            },
            _ if another_lends || agent == Agent::Codex => present,
            _ if present.engine != Some(Engine::Agent) => present,
            _ => NightKeys { autopilot: present.autopilot, ..original },
        };
        let by_default =
            if lends.is_none() && !another_lends { present.autopilot && original.autopilot } else { present.autopilot };
        let wanted = NightKeys { autopilot: self.autopilot.unwrap_or(by_default), ..wanted };
        let mut changes = Vec::new();
        if wanted != present {
            let is_otherwise_unchanged = present.written_into(&before).is_ok_and(|replayed| replayed == now);
            let text = wanted.written_into(if is_otherwise_unchanged { &before } else { &now })?;
            let kept = (wanted != original).then_some(before);
            changes.push(FileChange { path: backup, text: kept, like: Some(file.clone()) });
            changes.push(FileChange { path: file, text: Some(text), like: None });
        } else if lends.is_some() && !file.exists() {
            changes.push(FileChange { path: file, text: Some(now), like: None });
        }
        Ok((changes, wanted))
    }
}

fn text_of(file: &Path) -> Result<Option<String>> {
    let decoded = |bytes: Vec<u8>| encoding::decode(&bytes).map(|file| file.text).map_err(anyhow::Error::msg);
    disk::read(file)?.map(decoded).transpose()
}

/// About how many tokens a night takes: the prompt, the core files, a day's note and what that touches.
pub fn tokens_of_a_night(app: Option<&App>) -> usize {
    const PROMPT_PAGES_AND_REPLY: usize = 4500;
    const USUAL: usize = 12_000;
    const DAYS: usize = 7;
    let Some(App { workspace, config, .. }) = app else { return USUAL };
    let mut files = workspace.list().files;
    files.sort_by_key(|file| std::cmp::Reverse(file.place.day()));
    let tokens_in = |role: Role, most: usize| -> usize {
        let chosen = files.iter().filter(|file| workspace.role_of_path(&file.path) == role).take(most);
        chosen.filter_map(|file| workspace.document(&file.path).ok()).map(|file| estimate_tokens(&file.text)).sum()
    };
    let batch = config.llm.batch_tokens as usize;
    let near_entries = (tokens_in(Role::Page, DAYS) + tokens_in(Role::Instructions, DAYS)).min(batch / 20);
    let lines = tokens_in(Role::Core, usize::MAX) + tokens_in(Role::Note, DAYS) / DAYS + near_entries;
    (lines.min(batch) + PROMPT_PAGES_AND_REPLY).next_multiple_of(1000)
}
