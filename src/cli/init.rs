//! `init`: finds or makes a workspace, writes a configuration, and previews the first expire.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::args::Global;
use super::output::Output;
use super::{environment, run};
use crate::config::{Config, Job};
use crate::history::{Edit, Kind, Operation, Writer, disk};
use crate::jobs::{self, Options};
use crate::problem::usage;
use crate::site::Channel;
use crate::workspace::Workspace;

/// Claude Code's memory for the current project, or else the one that it wrote to last.
fn claude_memory() -> Option<PathBuf> {
    let projects = environment::xdg("CLAUDE_CONFIG_DIR", ".claude")?.join("projects");
    let here = std::env::current_dir().ok()?;
    let own =
        here.ancestors().map(|folder| folder.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    let own = own.map(|name| projects.join(name).join("memory")).find(|memory| memory.is_dir());
    let all = projects.read_dir().ok()?.flatten().map(|project| project.path().join("memory"));
    own.or_else(|| {
        all.filter_map(|memory| Some((memory.join("MEMORY.md").metadata().ok()?.modified().ok()?, memory)))
            .max()
            .map(|newest| newest.1)
    })
}

/// Writes a configuration that names a workspace, unless the file exists. Says whether it wrote.
pub fn write_config(file: &Path, root: &Path) -> Result<bool> {
    if file.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let named = format!("\nworkspace: {}  #", serde_json::to_string(&root.to_string_lossy())?);
    let text = include_str!("../../config.example.yaml").replacen("\nworkspace:    #", &named, 1);
    disk::create(&std::path::absolute(file)?, text.as_bytes(), None)
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok(true)
}

pub fn init(global: &Global, out: Output, dir: Option<PathBuf>) -> Result<()> {
    let no_home = || usage("there is no home folder", "Set HOME, or pass -w and -c.");
    let file = environment::config_file(global).ok_or_else(no_home)?;
    let config = if file.exists() { environment::config(global)? } else { Config::default() };
    let here = std::env::current_dir().ok().filter(|here| Workspace::looks_like_one(here));
    let fresh = || environment::xdg("XDG_DATA_HOME", ".local/share").map(|data| data.join("memsleep/workspace"));
    let root = dir
        .or(global.workspace.clone())
        .or(here)
        .or_else(|| environment::find_workspace(global, &config))
        .or_else(claude_memory)
        .or_else(fresh)
        .ok_or_else(no_home)?;
    let is_new = !Workspace::looks_like_one(&root);
    std::fs::create_dir_all(&root).map_err(|error| {
        usage(format!("cannot make the folder {}: {error}", root.display()), "Give a folder that you may write to.")
    })?;
    let mut site = environment::site_with(&Global { workspace: Some(root), ..global.clone() }, config, Channel::Cli)?;
    let root = site.workspace.root.clone();
    let writer = Writer::take(&site)?;
    if is_new && site.workspace.list().files.is_empty() {
        let core = Edit { path: "MEMORY.md".into(), before: None, after: Some(b"# MEMORY.md\n".to_vec()), like: None };
        writer.commit(|_| Ok(Operation::new(Kind::Init, "made MEMORY.md", vec![core.clone()])), |_| Ok(()))?;
        std::fs::create_dir_all(root.join("memory"))?;
    }
    drop(writer);
    let has_written = write_config(&file, &root)?;
    if !has_written
        && site.config.workspace.as_ref().and_then(|named| named.canonicalize().ok()).as_ref() != Some(&root)
    {
        site.warn(format!(
            "{} does not name this workspace; pass -w, or run `memsleep init -c FILE` for a second configuration",
            file.display()
        ));
    }
    site.is_preview = true;
    let preview = jobs::run(&site, Job::Expire, Options::default(), None)?;
    site.warn_all(preview.warnings.clone());
    let value = json!({"workspace": root.to_string_lossy(), "created": is_new, "config": file.to_string_lossy(), "config_written": has_written, "expire": preview});
    out.show(&site, value, || {
        format!(
            "{} {}\n{} {}\n\nWhat the first expire would move:\n{}\nNext: `memsleep --run-once reflect` for a first report, then `memsleep service install` for one every night.\n",
            if is_new { "Made a workspace:" } else { "Found a workspace:" },
            root.display(),
            if has_written { "Wrote its configuration:" } else { "Kept the configuration that was there:" },
            file.display(),
            run::summary(&site, &preview),
        )
    })
}
