//! `init`: finds or makes a workspace, writes a configuration, and previews the first tidy and expire.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::args::Global;
use super::environment::{self, LAYOUT};
use super::output::{Output, lines};
use super::run;
use crate::actions::ways;
use crate::config::{Config, Job};
use crate::history::{Channel, Edit, Operation, disk};
use crate::jobs::tidy::Overview;
use crate::problem::usage;
use crate::runner::{Options, run_job};
use crate::site::Site;
use crate::store::OperationKind;

/// Claude Code's memory for the current project, or else the one that it wrote to last.
fn claude_memory() -> Option<PathBuf> {
    let projects = environment::xdg("CLAUDE_CONFIG_DIR", ".claude")?.join("projects");
    let here = std::env::current_dir().ok()?;
    let project_name = |folder: &Path| folder.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let mut own = here.ancestors().map(|folder| projects.join(project_name(folder)).join("memory"));
    if let Some(memory) = own.find(|memory| memory.is_dir()) {
        return Some(memory);
    }
    let written_at =
        |memory: &PathBuf| memory.join(LAYOUT.core_name()).metadata().and_then(|file| file.modified()).ok();
    let all = projects.read_dir().ok()?.flatten().map(|project| project.path().join("memory"));
    all.filter(|memory| written_at(memory).is_some()).max_by_key(written_at)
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
    let root = dir.or_else(|| choose_root(global, &config)).ok_or_else(no_home)?;
    let is_new = !LAYOUT.is_used_in(&root);
    std::fs::create_dir_all(&root).map_err(|error| {
        usage(format!("cannot make the folder {}: {error}", root.display()), "Give a folder that you may write to.")
    })?;
    let mut site = environment::site_with(&Global { workspace: Some(root), ..global.clone() }, config, Channel::Cli)?;
    let root = site.workspace.root.clone();
    start_history(&site, is_new)?;
    let has_written = write_config(&file, &root)?;
    if !has_written && !environment::names_workspace(&site.config, &root) {
        let remedy = "pass -w, or run `memsleep init -c FILE` for a second configuration";
        site.warnings.add(format!("{} does not name this workspace; {remedy}", file.display()));
    }
    site.is_preview = true;
    let tidy = run_job(&site, Job::Tidy, Options { is_offline: true, ..Options::default() }, None)?;
    let preview = run_job(&site, Job::Expire, Options::default(), None)?;
    site.warnings.extend(tidy.warnings.iter().chain(&preview.warnings));

    let value = json!({
        "workspace": root.to_string_lossy(), "created": is_new,
        "config": file.to_string_lossy(), "config_written": has_written, "tidy": tidy, "expire": preview,
        "ways": ways::ways(&site),
    });
    let on_workspace = if is_new { "Made a workspace" } else { "Found a workspace" };
    let on_config = if has_written { "Wrote its configuration" } else { "Kept the configuration that was there" };
    let mut text = format!("{on_workspace}: {}\n{on_config}: {}\n\n", root.display(), file.display());
    text += &lines(tidy.files.iter().flatten().filter(|file| file.before != file.after), what_tidy_would_do);
    text += &format!("What the first expire would move:\n{}\n", run::summary(&site, &preview));
    let advice = ways::advice(&site);
    if !advice.is_empty() {
        text += "No note leaves this machine now. A strong model finds far more, for up to 25,000 tokens a night.\n";
        text += "To use one without an API key, put one of these in the configuration:\n";
        text += &format!("{}\n", lines(&advice, |way| format!("  {way}")));
    }
    text += "Next: `memsleep --run-once reflect` for a first report, then `memsleep service install` for one every night.\n";
    out.show(&site, value, || text)
}

fn what_tidy_would_do(Overview { path, before, after, unseen_lines, .. }: &Overview) -> String {
    let state = match unseen_lines {
        0 => format!("{path} has {} lines, and fits what the agent loads.", before.lines),
        _ => format!("Your agent may never see the last {unseen_lines} of the {} lines of {path}.", before.lines),
    };
    format!("{state}\n`memsleep --run-once tidy` offers to bring it to {} lines, and loses none.\n", after.lines)
}

/// Unlike for other commands, the current folder comes before the configured one. The last choice is a new folder.
fn choose_root(global: &Global, config: &Config) -> Option<PathBuf> {
    let named = global.workspace.clone().or_else(environment::workspace_here);
    let found = named.or_else(|| environment::find_workspace(global, config)).or_else(claude_memory);
    found.or_else(|| Some(environment::xdg("XDG_DATA_HOME", ".local/share")?.join("memsleep/workspace")))
}

/// Records the files as they are. A new and empty workspace gets its main file and a folder for notes.
fn start_history(site: &Site, is_new: bool) -> Result<()> {
    let writer = site.writer()?;
    if is_new && site.workspace.list().files.is_empty() {
        let name = LAYOUT.core_name();
        let core = Edit::new(name.into(), None, Some(format!("# {name}\n").into_bytes()));
        writer.commit(|_| Ok(Operation::new(OperationKind::Init, format!("made {name}"), vec![core.clone()])))?;
        std::fs::create_dir_all(site.workspace.root.join(LAYOUT.notes_folder()))?;
    }
    Ok(())
}
