//! The files of `plugin/`, which the binary carries so that it can install them.

use std::path::Path;

use super::connection::FileChange;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../plugin/", $name)))),*] };
}

pub type PluginFile = (&'static str, &'static str);

pub const NAME: &str = "memsleep";
pub const SKILLS: [PluginFile; 2] = files!("skills/memsleep-questions/SKILL.md", "skills/memsleep-review/SKILL.md");
pub const FOR_OPENCLAW: [PluginFile; 10] = files!(
    "index.js",
    "openclaw/audience.js",
    "openclaw/binary.js",
    "openclaw/chat.js",
    "openclaw/nights.js",
    "openclaw/packaged.js",
    "openclaw/questions.js",
    "openclaw/tools.js",
    "package.json",
    "openclaw.plugin.json"
);
/// The manifest, the hooks and the MCP server.
pub const FOR_CLAUDE_CODE: [PluginFile; 3] = files!(".claude-plugin/plugin.json", "hooks/hooks.json", ".mcp.json");

pub const CLAUDE_COMMANDS: [PluginFile; 5] =
    files!("commands/accept.md", "commands/changes.md", "commands/reject.md", "commands/review.md", "commands/undo.md");
/// The command and the subagent by which Claude Code lends its model.
pub const CLAUDE_LENDING: [PluginFile; 2] = files!("commands/answer.md", "agents/reader.md");

pub fn installing(folder: &Path, files: &[(&str, &str)]) -> Vec<FileChange> {
    files.iter().map(|(name, text)| FileChange::new(folder.join(name), Some(text.to_string()))).collect()
}

pub fn removing(folder: &Path, files: &[(&str, &str)]) -> Vec<FileChange> {
    files.iter().map(|(name, _)| FileChange::new(folder.join(name), None)).collect()
}
