//! The files of `plugin/`, which the binary carries so that it can install them.

use std::path::Path;

use super::connection::FileChange;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../plugin/", $name)))),*] };
}

pub type PluginFile = (&'static str, &'static str);

pub const NAME: &str = "memsleep";
pub const SKILLS: [PluginFile; 2] = files!("skills/memsleep-questions/SKILL.md", "skills/memsleep-review/SKILL.md");
pub const FOR_OPENCLAW: [PluginFile; 3] = files!("index.js", "package.json", "openclaw.plugin.json");
/// The manifest, the hooks and the MCP server.
pub const FOR_CLAUDE_CODE: [PluginFile; 3] = files!(".claude-plugin/plugin.json", "hooks/hooks.json", ".mcp.json");

/// Writes some files and the skills into a folder.
pub fn installing(folder: &Path, files: &[(&str, &str)]) -> Vec<FileChange> {
    let all = SKILLS.iter().chain(files);
    all.map(|(name, text)| FileChange::new(folder.join(name), Some(text.to_string()))).collect()
}

pub fn removing(folder: &Path, files: &[PluginFile]) -> Vec<FileChange> {
    files.iter().chain(&SKILLS).map(|(name, _)| FileChange::new(folder.join(name), None)).collect()
}
