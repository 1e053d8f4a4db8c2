//! Writes the configuration file, and changes keys in it. Its comments and its other lines stay.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use yaml_edit::path::YamlPath;
use yaml_edit::{Document as Yaml, YamlFile};

use crate::base::refused;
use crate::config::{Config, Engine, Via};
use crate::history::disk;
use crate::text::{encoding, pattern};

/// The example, with a workspace if there is one.
pub fn first_text(root: Option<&Path>) -> Result<String> {
    let example = include_str!("../../config.example.yaml");
    let Some(root) = root else { return Ok(example.to_owned()) };
    let named = format!("\nworkspace: {}  #", serde_json::to_string(&root.to_string_lossy())?);
    Ok(example.replacen("\nworkspace:    #", &named, 1))
}

/// Writes a configuration that names a workspace, unless the file exists. Says whether it wrote.
pub fn write(file: &Path, root: &Path) -> Result<bool> {
    if file.symlink_metadata().is_ok() {
        return Ok(false);
    }
    disk::create(&std::path::absolute(file)?, first_text(Some(root))?.as_bytes(), None)
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok(true)
}

/// The keys that `connect` sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NightKeys {
    pub engine: Option<Engine>,
    pub via: Option<Via>,
    pub download: bool,
    pub autopilot: bool,
}

impl NightKeys {
    pub fn of(config: &Config) -> Self {
        Self {
            engine: config.engine,
            via: config.llm.via,
            download: config.models.download,
            autopilot: config.review.autopilot,
        }
    }

    /// A configuration's text with these values.
    pub fn written_into(self, text: &str) -> Result<String> {
        let mut expected = Config::parse(text)?;
        let old = Self::of(&expected);
        (expected.engine, expected.llm.via, expected.models.download, expected.review.autopilot) =
            (self.engine, self.via, self.download, self.autopilot);
        let edited = YamlFile::from_str(text)
            .ok()
            .and_then(|file| self.set_in(&file.ensure_document(), old).ok().map(|()| file.to_string()));
        edited.filter(|edited| Config::parse(edited).ok() == Some(expected)).ok_or_else(|| {
            let hint = "Nothing was changed. Set `engine` and `review.autopilot` in it by hand, and connect again.";
            refused("cannot edit the configuration as it is spelled", hint)
        })
    }

    fn set_in(self, yaml: &Yaml, old: Self) -> Result<()> {
        match self.engine {
            _ if self.engine == old.engine => {}
            Some(engine) => yaml.try_set_path("engine", engine.to_string().as_str())?,
            None => _ = yaml.remove("engine"),
        }
        match self.via {
            _ if self.via == old.via => {}
            Some(via) => yaml.try_set_path("llm.via", via.to_string().as_str())?,
            None => _ = yaml.get_mapping("llm").map(|llm| llm.remove("via")),
        }
        for (key, new, old) in
            [("models.download", self.download, old.download), ("review.autopilot", self.autopilot, old.autopilot)]
        {
            if new != old {
                yaml.try_set_path(key, new)?;
            }
        }
        Ok(())
    }
}

/// Adds to `workspaces`, and keeps every other line.
pub fn add_workspaces(file: &Path, roots: &[PathBuf]) -> Result<()> {
    let file = file.canonicalize()?;
    let decoded = encoding::decode(&std::fs::read(&file)?).map_err(anyhow::Error::msg)?;
    let new_text = with_workspaces(&decoded.text, roots)?;
    let mut expected = Config::parse(&decoded.text)?;
    expected.workspaces.extend_from_slice(roots);
    if Config::parse(&new_text).ok() != Some(expected) {
        let listed = serde_json::to_string(roots)?;
        let message = format!("cannot add to `workspaces` as {} spells it", file.display());
        return Err(refused(message, format!("Add these by hand: {listed}")));
    }
    disk::write_whole(&file, &decoded.encoding.encode(&new_text))
        .with_context(|| format!("cannot write {}", file.display()))
}

fn with_workspaces(text: &str, roots: &[PathBuf]) -> Result<String> {
    pattern!(LIST = r"(?mR)^workspaces:(?: *\[\])?( *(?:#.*)?(?:\r?\n( *)- .*)*)$");
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let list = LIST.captures(text);
    let indent = list.as_ref().and_then(|list| list.get(2)).map_or("  ", |indent| indent.as_str());
    let mut items = String::new();
    for root in roots {
        items += &format!("{newline}{indent}- {}", serde_json::to_string(root)?);
    }
    Ok(match list {
        Some(list) => {
            let place = list.get_match().range();
            format!("{}workspaces:{}{items}{}", &text[..place.start], &list[1], &text[place.end..])
        }
        None => format!("{}{newline}workspaces:{items}{newline}", text.trim_end()),
    })
}
