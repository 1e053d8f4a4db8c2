//! The folder of one OpenClaw profile: its agents' workspaces, its dreaming, and its plugins.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::connection::{Connecting, FileChange};
use super::machine::{Machine, entries_of};
use super::openclaw_settings::{self, OurSettings};
use super::settings::Settings;
use super::{includes, plugin};
use crate::base::refused;
use crate::workspace::layout::{houses_an_agent, is_a_workspace};

const SETTINGS: &str = "openclaw.json";
pub const NO_OWNER: &str = "OpenClaw names no owner, so the digest has nowhere to go. Name yours, as in: \
    openclaw config set commands.ownerAllowFrom '[\"telegram:123456789\"]'";

pub struct OpenClawHome<'m> {
    machine: &'m Machine,
    pub folder: PathBuf,
    /// With symlinks followed, so that an edit reaches the real file.
    settings_file: PathBuf,
    /// The workspace that the environment gives in place of the usual one.
    moved_workspace: Option<PathBuf>,
}

impl<'m> OpenClawHome<'m> {
    /// The profile that `openclaw` would use in this environment.
    pub fn active(machine: &'m Machine) -> Self {
        let profile = machine.variables.get("OPENCLAW_PROFILE").filter(|name| *name != "default");
        let name = profile.map_or_else(|| ".openclaw".to_owned(), |profile| format!(".openclaw-{profile}"));
        let folder = machine.path_in("OPENCLAW_STATE_DIR").unwrap_or_else(|| user_home(machine).join(name));
        let file = machine.path_in("OPENCLAW_CONFIG_PATH").unwrap_or_else(|| folder.join(SETTINGS));
        Self { moved_workspace: machine.path_in("OPENCLAW_WORKSPACE_DIR"), ..Self::at(machine, folder, file) }
    }

    /// Every profile, the active one first.
    pub fn all(machine: &'m Machine) -> Vec<Self> {
        let active = Self::active(machine);
        let mut others = entries_of(&user_home(machine), ".openclaw");
        others.retain(|folder| *folder != active.folder && (folder.ends_with(".openclaw") || is_a_profile(folder)));
        let others = others.into_iter().map(|folder| Self::at(machine, folder.clone(), folder.join(SETTINGS)));
        [active].into_iter().chain(others).collect()
    }

    /// The folders of all profiles that may have records of a workspace. One that the environment does not name is known
    /// by the workspace inside it.
    pub fn folders_for(machine: &'m Machine, root: &Path) -> Vec<PathBuf> {
        let folders = Self::all(machine).into_iter().map(|profile| profile.folder);
        existing_once_each(folders.chain(root.parent().map(Path::to_owned)).collect())
    }

    fn at(machine: &'m Machine, folder: PathBuf, file: PathBuf) -> Self {
        Self { machine, folder, settings_file: file.canonicalize().unwrap_or(file), moved_workspace: None }
    }

    fn setting(&self, key: &str) -> Value {
        includes::settings_in(&self.settings_file)[key].clone()
    }

    /// The id of the agent that a workspace belongs to, if the settings name several.
    pub fn agent_of(&self, root: &Path) -> Option<String> {
        let agents = self.setting("agents");
        let owns_it = |(id, agent): &(&str, &Value)| {
            let usual = self.folder.join(if *id == "main" { "workspace".into() } else { format!("workspace-{id}") });
            let shared = self.workspace_named_by(&agents["defaults"]);
            let unnamed =
                shared.iter().flat_map(|shared| [Some(shared.join(id)), (*id == "main").then(|| shared.clone())]);
            let places = self
                .workspace_named_by(agent)
                .map_or_else(|| unnamed.flatten().chain([usual]).collect(), |named| vec![named]);
            existing_once_each(places).iter().any(|place| place == root)
        };
        Some(agents_in(&agents)).filter(|all| all.len() > 1)?.into_iter().find(owns_it).map(|(id, _)| id.to_owned())
    }

    fn workspace_named_by(&self, agent: &Value) -> Option<PathBuf> {
        agent["workspace"].as_str().map(|path| self.machine.expanded(path))
    }

    /// Those of its agents' workspaces that exist, the main one first.
    pub fn workspaces(&self) -> Vec<PathBuf> {
        existing_once_each(self.possible_workspaces())
    }

    fn possible_workspaces(&self) -> Vec<PathBuf> {
        let agents = self.setting("agents");
        let named_by = |agent: &Value| self.workspace_named_by(agent);
        let shared = named_by(&agents["defaults"]).or(self.moved_workspace.clone());
        let mut roots: Vec<PathBuf> = Vec::from_iter(named_by(&agents["entries"]["main"]));
        roots.push(shared.clone().unwrap_or_else(|| self.folder.join("workspace")));
        for (id, agent) in agents_in(&agents) {
            roots.extend(named_by(agent).or_else(|| Some(shared.as_ref()?.join(id))));
        }
        let beside = entries_of(&self.folder, "workspace-").into_iter();
        roots.extend(beside.filter(|root| is_a_workspace(root) || houses_an_agent(root)));
        roots
    }

    /// It need not exist yet.
    pub fn main_workspace(&self) -> PathBuf {
        self.workspaces().into_iter().chain(self.possible_workspaces()).next().unwrap_or_default()
    }

    pub fn has_settings(&self) -> bool {
        self.settings_file.exists()
    }

    pub fn default_model(&self) -> Option<String> {
        let model = &self.setting("agents")["defaults"]["model"];
        model["primary"].as_str().or(model.as_str()).map(str::to_owned)
    }

    /// Whether an owner is named with a channel, as the digest needs.
    pub fn has_an_owner(&self) -> bool {
        let owners = self.setting("commands")["ownerAllowFrom"].take();
        owners
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .any(|owner| owner.contains(':') && !owner.contains('*'))
    }

    pub fn is_connected(&self) -> bool {
        self.setting("plugins")["entries"][plugin::NAME]["enabled"] == true
    }

    pub fn lends_its_model(&self) -> bool {
        let chosen = self.setting("plugins")["entries"][plugin::NAME]["config"]["lendModel"].as_bool();
        chosen.unwrap_or_else(|| self.package_folder().is_some())
    }

    /// Where `openclaw plugins install` has put the npm package, which brings its own binary and runs the nights.
    pub fn package_folder(&self) -> Option<PathBuf> {
        let projects = entries_of(&self.folder.join("npm/projects"), plugin::NAME).into_iter();
        let folders = projects.map(|project| project.join("node_modules").join(plugin::NAME));
        folders.chain([self.plugin_folder()]).find(|folder| folder.join("bin/memsleep.js").exists())
    }

    /// It is there once the owner has been told what the package does.
    pub fn welcome_mark(&self) -> PathBuf {
        self.folder.join(".memsleep-welcomed")
    }

    /// A package is OpenClaw's to change, and a copy beside it would load twice.
    fn plugin_changes(&self, connects: bool) -> Vec<FileChange> {
        let (folder, files) = (self.plugin_folder(), [&plugin::FOR_OPENCLAW[..], &plugin::SKILLS].concat());
        match self.package_folder() {
            Some(package) if package == folder => Vec::new(),
            None if connects => plugin::installing(&folder, &files),
            _ => plugin::removing(&folder, &files),
        }
    }

    /// Its dreaming is on unless a setting turns it off, or gives memory to another plugin.
    pub fn dreams(&self) -> bool {
        let plugins = self.setting("plugins");
        let core = &plugins["entries"]["memory-core"];
        let switches = [&plugins["enabled"], &core["enabled"], &core["config"]["dreaming"]["enabled"]];
        switches.iter().all(|switch| **switch != false)
            && plugins["slots"]["memory"].as_str().is_none_or(|owner| owner == "memory-core")
    }

    fn plugin_folder(&self) -> PathBuf {
        self.folder.join("extensions").join(plugin::NAME)
    }

    /// The settings as they were without memsleep. It is empty if there were none.
    fn backup_file(&self) -> PathBuf {
        self.folder.join(format!("{SETTINGS}.before-memsleep"))
    }

    fn settings_without_ours(&self) -> Result<Settings> {
        openclaw_settings::without_ours(Settings::read(&self.settings_file)?, &self.backup_file())
    }

    /// The settings change last, so that the gateway finds the plugin when it reloads them.
    pub fn connecting(&self, request: &Connecting) -> Result<Vec<FileChange>> {
        let settings = self.settings_without_ours()?;
        if openclaw_settings::bars_the_plugin(&self.setting("plugins"), &settings) {
            return Err(refused(
                format!(
                    "{} does not let the plugin load, which keeps memory out of groups",
                    self.settings_file.display()
                ),
                "Nothing was changed. Turn `plugins.enabled` on, take memsleep out of `plugins.deny`, and add it to a \
                 `plugins.allow` that is in an included file.",
            ));
        }
        let mut changes = self.plugin_changes(true);
        let like = Some(self.settings_file.clone());
        changes.push(FileChange { like, ..FileChange::new(self.backup_file(), Some(settings.text())) });
        self.our_settings(request).beside_additions_in(&Settings::read(&self.settings_file)?).add_to(&settings)?;
        changes.push(FileChange::new(self.settings_file.clone(), Some(settings.text())));
        Ok(changes)
    }

    fn our_settings(&self, request: &Connecting) -> OurSettings {
        let mut config = json!({"capture": request.captures, "lendModel": request.lends_model});
        // A package's binary moves with each update.
        if self.package_folder().is_none() {
            config["command"] = request.command.clone().into();
        }
        if let Some(named) = &request.workspace {
            config["workspace"] = named.as_str().into();
        }
        let plugin = json!({"enabled": true, "hooks": {"allowConversationAccess": true}, "config": config});
        OurSettings { plugin, server: Value::Null }
    }

    pub fn disconnecting(&self) -> Result<Vec<FileChange>> {
        let had_none = |text: &String| text.is_empty() && (self.backup_file().exists() || !self.has_settings());
        let text = Some(self.settings_without_ours()?.text()).filter(|text| !had_none(text));
        let mut changes =
            vec![FileChange::new(self.settings_file.clone(), text), FileChange::new(self.backup_file(), None)];
        changes.extend(self.plugin_changes(false));
        Ok(changes)
    }
}

/// Each with its id. Earlier versions have a list in place of the entries.
fn agents_in(agents: &Value) -> Vec<(&str, &Value)> {
    let entries = agents["entries"].as_object().into_iter().flatten().map(|(id, agent)| (id.as_str(), agent));
    let listed =
        agents["list"].as_array().into_iter().flatten().filter_map(|agent| Some((agent["id"].as_str()?, agent)));
    entries.chain(listed).collect()
}

fn user_home(machine: &Machine) -> PathBuf {
    machine.path_in("OPENCLAW_HOME").unwrap_or_else(|| machine.home.clone())
}

fn is_a_profile(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".openclaw-"))
}

fn existing_once_each(roots: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut existing: Vec<PathBuf> = Vec::new();
    for root in roots.into_iter().filter_map(|root| root.canonicalize().ok()) {
        if !existing.contains(&root) {
            existing.push(root);
        }
    }
    existing
}
