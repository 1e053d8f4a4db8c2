//! Claude Code's own folder. It loads a plugin from among its skills there, so none of its settings has to change.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::connection::{Agent, Connecting, FileChange};
use super::machine::{Machine, entries_of};
use super::plugin;
use super::settings::Settings;
use crate::workspace::layout::{ClaudeCode, Repository};

/// How each hook of the shipped file begins.
const SHIPPED_PROGRAM: &str = "memsleep --agent claude-code";

pub struct ClaudeCodeHome<'m> {
    machine: &'m Machine,
    pub folder: PathBuf,
}

impl<'m> ClaudeCodeHome<'m> {
    pub fn of(machine: &'m Machine) -> Self {
        Self { machine, folder: machine.path_in("CLAUDE_CONFIG_DIR").unwrap_or_else(|| machine.home.join(".claude")) }
    }

    /// The folder in which the conversation began.
    fn project(&self) -> PathBuf {
        self.machine.path_in("CLAUDE_PROJECT_DIR").unwrap_or_else(|| self.machine.here.clone())
    }

    fn settings_file(&self) -> PathBuf {
        self.folder.join("settings.json")
    }

    /// The value in the first of some files of the project that has it, or else the user's own.
    fn setting(&self, key: &str, in_project: &[&str]) -> Option<Value> {
        let files =
            in_project.iter().map(|name| self.project().join(".claude").join(name)).chain([self.settings_file()]);
        let readable = files.filter_map(|file| Settings::read(&file).ok());
        readable.map(|settings| settings.get(&[key])).find(|value| !value.is_null())
    }

    /// The current project's memory, which need not exist yet.
    pub fn memory_here(&self) -> PathBuf {
        let files = &["settings.local.json", "settings.json"][..if self.trusts_the_project() { 2 } else { 1 }];
        let projects = self.folder.join("projects");
        match (self.setting("autoMemoryDirectory", files), self.machine.variables.get("CLAUDE_CODE_PROJECT_DIR_NAME")) {
            (Some(Value::String(folder)), _) => self.machine.expanded(&folder),
            (_, Some(name)) => ClaudeCode::memory_in(&projects.join(name)),
            _ => ClaudeCode::memory_of(&repository_of(&self.project()), &projects),
        }
    }

    /// Only then do a repository's shared settings count. Claude Code runs no hook or server in any other folder.
    fn trusts_the_project(&self) -> bool {
        let state = self.machine.path_in("CLAUDE_CONFIG_DIR").unwrap_or_else(|| self.machine.home.clone());
        let was_accepted = || {
            let projects =
                Settings::read(&state.join(".claude.json")).map(|file| file.get(&["projects"])).unwrap_or_default();
            let is_trusted = |folder: &Path| projects[&*folder.to_string_lossy()]["hasTrustDialogAccepted"] == true;
            self.project().ancestors().any(is_trusted)
        };
        self.project().join(".claude/settings.json").exists()
            && (self.machine.variables.contains_key("CLAUDE_PROJECT_DIR") || was_accepted())
    }

    /// Whether a folder is the memory of one of its projects.
    pub fn keeps(&self, folder: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        real(folder).zip(real(&self.folder.join("projects"))).is_some_and(|(folder, all)| folder.starts_with(all))
    }

    /// Whether the current folder is in a project that has no memory, and this is the memory of a different one.
    pub fn is_for_another_project(&self, memory: &Path) -> bool {
        let is_a_project = |own: &Path| {
            self.project() != self.machine.home
                && (repository_of(&self.project()).join(".git").exists() || own.parent().is_some_and(Path::exists))
        };
        self.keeps(memory) && Some(self.memory_here()).is_some_and(|own| !own.exists() && is_a_project(&own))
    }

    pub fn withholds_memory(&self) -> bool {
        match self.machine.variables.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") {
            Some(value) => !["0", "false"].contains(&value.to_lowercase().as_str()),
            None => self.setting("autoMemoryEnabled", &["settings.local.json", "settings.json"]) == Some(false.into()),
        }
    }

    /// The memory of every project, the latest to be written to first.
    pub(super) fn memories(&self) -> Vec<PathBuf> {
        let projects = entries_of(&self.folder.join("projects"), "");
        let mut memories: Vec<PathBuf> = projects.iter().map(|project| ClaudeCode::memory_in(project)).collect();
        memories.sort_by_key(|memory| std::cmp::Reverse(ClaudeCode::last_written(memory)));
        memories
    }

    fn plugin_folder(&self) -> PathBuf {
        self.folder.join("skills").join(plugin::NAME)
    }

    pub fn connecting(&self, request: &Connecting) -> Result<Vec<FileChange>> {
        // The settings may move the memory, so the hooks depend on them.
        Settings::read(&self.settings_file())?;
        let command = request.command_for(Agent::ClaudeCode);

        let [manifest, (hooks_file, hooks), (server_file, _)] = plugin::FOR_CLAUDE_CODE;
        let hooks = hooks_with(hooks, &command, request.captures)?;
        let arguments = [&command[1..], &["mcp".to_owned()]].concat();
        let server =
            format!("{:#}\n", json!({"mcpServers": {plugin::NAME: {"command": command[0], "args": arguments}}}));
        let folder = self.plugin_folder();
        let own = [(hooks_file, hooks.as_str()), (server_file, server.as_str()), manifest];
        let mut changes = plugin::installing(&folder, &[&plugin::SKILLS[..], &plugin::CLAUDE_COMMANDS, &own].concat());
        let lending = if request.lends_model { plugin::installing } else { plugin::removing };
        changes.extend(lending(&folder, &plugin::CLAUDE_LENDING));
        Ok(changes)
    }

    pub fn disconnecting(&self) -> Vec<FileChange> {
        let all = [&plugin::FOR_CLAUDE_CODE[..], &plugin::SKILLS, &plugin::CLAUDE_COMMANDS, &plugin::CLAUDE_LENDING];
        plugin::removing(&self.plugin_folder(), &all.concat())
    }

    pub fn lends_its_model(&self) -> bool {
        plugin::CLAUDE_LENDING.iter().all(|(name, _)| self.plugin_folder().join(name).exists())
    }
}

/// The plugin's hooks, run by this command. `|| true` covers a binary that has gone or is too old for a flag.
fn hooks_with(shipped: &str, command: &[String], captures: bool) -> Result<String> {
    let mut file: Value = serde_json::from_str(shipped)?;
    let program = shlex::try_join(command.iter().map(String::as_str))?;
    if captures {
        file["hooks"]["Stop"] =
            serde_json::from_str(&file["hooks"]["UserPromptSubmit"].to_string().replace(" context ", " capture "))?;
    }
    for matchers in file["hooks"].as_object_mut().into_iter().flat_map(|events| events.values_mut()) {
        let command = &mut matchers[0]["hooks"][0]["command"];
        *command = command.as_str().unwrap_or_default().replacen(SHIPPED_PROGRAM, &program, 1).into();
    }
    Ok(format!("{file:#}\n"))
}

/// All folders and worktrees of a repository share one memory.
fn repository_of(folder: &Path) -> PathBuf {
    let Some(top) = Repository::top_of(folder) else { return folder.to_owned() };
    let pointer = std::fs::read_to_string(top.join(".git")).unwrap_or_default();
    let main = pointer.strip_prefix("gitdir: ").and_then(|git_dir| git_dir.split_once("/.git/worktrees/"));
    main.and_then(|(main, _)| top.join(main).canonicalize().ok()).unwrap_or_else(|| top.to_owned())
}
