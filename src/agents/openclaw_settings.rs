//! The settings that memsleep adds to openclaw.json, and taking them out again.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::plugin::NAME;
use super::settings::Settings;
use crate::workspace::layout::{Layout, OpenClaw};

const PLUGIN: [&str; 3] = ["plugins", "entries", NAME];
const SERVER: [&str; 3] = ["mcp", "servers", NAME];

/// OpenClaw's own search covers only MEMORY.md and memory/, unless this list names more.
const SEARCHED: [&str; 3] = ["memory", "search", "extraPaths"];

pub struct OurSettings {
    pub plugin: Value,
    /// The plugin serves the tools, so an MCP server of our name is taken out. An earlier connection has written one.
    pub server: Value,
}

impl OurSettings {
    /// With the keys that the user has added to an earlier connection's, such as the plugin's `llm`.
    pub fn beside_additions_in(mut self, settings: &Settings) -> Self {
        for (key, value) in settings.get(&PLUGIN).as_object().into_iter().flatten() {
            if self.plugin.get(key).is_none() {
                self.plugin[key] = value.clone();
            }
        }
        self
    }

    pub fn add_to(&self, settings: &Settings) -> Result<()> {
        settings.set(&PLUGIN, &self.plugin)?;
        match &self.server {
            Value::Null => settings.remove(&SERVER),
            server => settings.set(&SERVER, server)?,
        }
        if settings.get(&SEARCHED).is_null() {
            settings.set(&SEARCHED, &json!([]))?;
        }
        settings.set_listed(&SEARCHED[..2], SEARCHED[2], pages_folder(), true);
        // An empty list allows every plugin, and one name in it would shut all the others out.
        if settings.get(&["plugins", "allow"]) != json!([]) {
            settings.set_listed(&["plugins"], "allow", NAME, true);
        }
        Ok(())
    }
}

fn pages_folder() -> &'static str {
    OpenClaw.pages_folder()
}

fn has(list: &Value, name: &str) -> bool {
    list.as_array().is_some_and(|names| names.contains(&name.into()))
}

fn lists_us(settings: &Settings, list: &str) -> bool {
    has(&settings.get(&["plugins", list]), NAME)
}

/// `plugins` is that setting with its includes. A list in one of those is not ours to edit.
pub fn bars_the_plugin(plugins: &Value, own_file: &Settings) -> bool {
    let allows_only_others = plugins["allow"].get(0).is_some() && !has(&plugins["allow"], NAME);
    let is_included = own_file.get(&["plugins", "allow"]).is_null();
    plugins["enabled"] == false || has(&plugins["deny"], NAME) || (allows_only_others && is_included)
}

/// If nothing else has changed since the backup, that is the answer, byte for byte. Otherwise each setting of ours goes
/// back to what the backup has, and all later changes stay.
pub fn without_ours(settings: Settings, backup: &Path) -> Result<Settings> {
    let ours = OurSettings { plugin: settings.get(&PLUGIN), server: settings.get(&SERVER) };
    if ours.plugin.is_null() && !backup.exists() {
        return Ok(settings);
    }
    let before = Settings::read(backup)?;
    let replayed = Settings::parse(&before.text())?;
    if ours.add_to(&replayed).is_ok() && replayed.text() == settings.text() {
        return Ok(before);
    }
    settings.set_listed(&["plugins"], "allow", NAME, lists_us(&before, "allow") && lists_us(&settings, "allow"));
    if !has(&before.get(&SEARCHED), pages_folder()) {
        settings.set_listed(&SEARCHED[..2], SEARCHED[2], pages_folder(), false);
    }
    for keys in [PLUGIN, SERVER] {
        match before.get(&keys) {
            Value::Null => settings.remove(&keys),
            earlier => settings.set(&keys, &earlier)?,
        }
    }
    for group in [PLUGIN, SERVER, SEARCHED].iter().flat_map(|keys| [&keys[..], &keys[..2], &keys[..1]]) {
        if [json!({}), json!([])].contains(&settings.get(group)) && before.get(group).is_null() {
            settings.remove(group);
        }
    }
    Ok(settings)
}
