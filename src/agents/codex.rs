//! Codex's own folder: its hooks, its MCP servers and the memories that it makes itself.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::connection::{Agent, Connecting, FileChange};
use super::machine::Machine;
use super::plugin::NAME;
use super::settings::{Settings, text_to_edit};
use crate::base::{refused, usage};
use crate::workspace::layout::Codex;

/// The command of each of our hooks has it.
const MARK: &str = "--agent codex";
const SERVERS: &str = "mcp_servers";

pub struct CodexHome {
    pub folder: PathBuf,
}

impl CodexHome {
    pub fn of(machine: &Machine) -> Self {
        Self { folder: machine.path_in("CODEX_HOME").unwrap_or_else(|| machine.home.join(".codex")) }
    }

    pub fn memories(&self) -> PathBuf {
        Codex::memories_in(&self.folder)
    }

    /// Without a `request`, it takes out all that is ours.
    pub fn changes(&self, request: Option<&Connecting>) -> Result<Vec<FileChange>> {
        let command = request.map(|request| request.command_for(Agent::Codex));
        let captures = request.is_some_and(|request| request.captures);
        let (hooks, config) = (self.folder.join("hooks.json"), self.folder.join("config.toml"));
        let changes = [
            (with_hooks(&hooks, command.as_deref(), captures)?, hooks),
            (with_server(&config, command.as_deref())?, config),
        ];
        let as_change = |(text, file): (String, PathBuf)| {
            let has_nothing = text.chars().all(|c| c.is_whitespace() || "{}".contains(c));
            let is_left_alone = text_to_edit(&file).is_ok_and(|old| old == text);
            let text = (!has_nothing || file.is_symlink()).then_some(text);
            (!is_left_alone).then(|| FileChange::new(file.canonicalize().unwrap_or(file), text))
        };
        Ok(changes.into_iter().filter_map(as_change).collect())
    }
}

/// `|| true` covers a binary that has gone or is too old for a flag.
fn with_hooks(file: &Path, command: Option<&[String]>, captures: bool) -> Result<String> {
    let settings = Settings::read(file)?;
    let program = command.map(|words| shlex::try_join(words.iter().map(String::as_str))).transpose()?;
    let hook = |verb: &&str| json!({"type": "command", "command": format!("{} {verb} || true", program.as_deref().unwrap_or_default()), "timeout": 15});
    let on_a_prompt: Vec<Value> = ["context", "capture"][..1 + usize::from(captures)].iter().map(hook).collect();
    let groups = [
        ("SessionStart", json!({"matcher": "startup|resume|clear", "hooks": [hook(&"hook")]})),
        ("UserPromptSubmit", json!({"hooks": on_a_prompt})),
    ];
    let is_ours = |group: &Value| {
        let is_our_hook = |hook: &Value| hook["command"].as_str().is_some_and(|command| command.contains(MARK));
        group["hooks"].as_array().is_some_and(|hooks| !hooks.is_empty() && hooks.iter().all(is_our_hook))
    };
    for (event, group) in &groups {
        settings.set_own_item("hooks", event, is_ours, program.as_ref().map(|_| group))?;
    }
    Ok(settings.text())
}

fn with_server(file: &Path, command: Option<&[String]>) -> Result<String> {
    let mut config: DocumentMut = text_to_edit(file)?.parse().map_err(|error: toml_edit::TomlError| {
        usage(
            format!("cannot parse {}: {}", file.display(), error.message()),
            "Nothing was changed. Mend that file, and run the command again.",
        )
    })?;
    let Some((program, flags)) = command.and_then(<[String]>::split_first) else {
        config.get_mut(SERVERS).and_then(Item::as_table_like_mut).map(|servers| servers.remove(NAME));
        return Ok(config.to_string());
    };
    let no_table = || {
        refused(format!("`{SERVERS}` in {} is not a table", file.display()), "Nothing was changed. Mend or remove it.")
    };
    let mut unwritten = Table::new();
    unwritten.set_implicit(true);
    let servers = config.entry(SERVERS).or_insert(unwritten.into()).as_table_like_mut().ok_or_else(no_table)?;
    // The owner may have added keys, such as which tools need no approval.
    let server = servers.entry(NAME).or_insert(Table::new().into()).as_table_like_mut().ok_or_else(no_table)?;
    server.insert("command", value(program));
    server.insert("args", value(flags.iter().map(String::as_str).chain(["mcp"]).collect::<Array>()));
    server.insert("env_vars", value(Array::from_iter(["CODEX_HOME"])));
    Ok(config.to_string())
}
