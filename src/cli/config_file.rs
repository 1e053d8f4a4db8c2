//! Writes the configuration file, or adds workspaces to it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::refused;
use crate::config::Config;
use crate::history::disk;
use crate::text::{encoding, pattern};

/// Writes a configuration that names a workspace, unless the file exists. Says whether it wrote.
pub fn write(file: &Path, root: &Path) -> Result<bool> {
    if file.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let named = format!("\nworkspace: {}  #", serde_json::to_string(&root.to_string_lossy())?);
    let text = include_str!("../../config.example.yaml").replacen("\nworkspace:    #", &named, 1);
    disk::create(&std::path::absolute(file)?, text.as_bytes(), None)
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok(true)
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
