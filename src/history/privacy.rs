//! Keeps a copy as private as its sources: its mode is no wider, and git ignores it if git ignores one of them.

use std::collections::HashSet;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::disk::{self, Access};
use super::operation::Edit;
use crate::base::{WorkspacePath, programs, refused};
use crate::text::pattern;
use crate::workspace::Workspace;

const IGNORE_FILE: &str = ".gitignore";
const GIT_TIME_LIMIT: Duration = Duration::from_secs(20);

/// Who may read a copy: those who can read all of its sources. There is none if no source exists.
pub fn access_for(workspace: &Workspace, copy: &str, sources: &[WorkspacePath]) -> Option<Access> {
    let copy = workspace.resolve(copy).ok()?;
    let access_to = |source: &WorkspacePath| {
        let place = workspace.resolve(source).ok()?;
        let own_folders = place.ancestors().skip(1).take_while(|folder| !copy.starts_with(folder));
        let folders = own_folders.filter_map(|folder| folder.metadata().ok());
        Some(folders.fold(Access::of(&place.metadata().ok()?), behind_folder))
    };
    sources.iter().filter_map(access_to).reduce(Access::shared_with)
}

/// Whoever cannot enter a folder cannot read what is in it.
fn behind_folder(file: Access, folder: Metadata) -> Access {
    let shut_out = [0o070, 0o007].into_iter().filter(|class| folder.mode() & class & 0o011 == 0).sum::<u32>();
    Access { mode: file.mode & !shut_out, ..file }
}

/// The same for the file that an edit makes. One without a source may hold text of any memory file.
pub(super) fn access_for_new(workspace: &Workspace, edit: &Edit) -> Option<Access> {
    let like = access_for(workspace, &edit.path, &edit.sources)
        .or_else(|| access_for(workspace, &edit.path, &workspace.list().paths()));
    if !edit.is_for_owner_only {
        return like;
    }
    let owner = like.or_else(|| workspace.root.metadata().ok().as_ref().map(Access::of))?;
    Some(Access { mode: 0o600, ..owner })
}

/// Those of some paths that git would leave out of a commit.
pub fn ignored_by_git(workspace: &Workspace, paths: &[WorkspacePath]) -> Result<HashSet<WorkspacePath>> {
    let root = &workspace.root;
    if paths.is_empty() || !root.ancestors().any(|folder| folder.join(".git").exists()) {
        return Ok(HashSet::new());
    }
    // Git never commits what lies behind a symlink, and refuses to be asked about it.
    let is_behind_a_link = |path: &WorkspacePath| workspace.resolve(path).is_ok_and(|real| !real.starts_with(root));
    let real_path =
        |path: &WorkspacePath| Some(workspace.resolve(path).ok()?.strip_prefix(root).ok()?.to_str()?.to_owned());
    let asked: String = paths.iter().filter_map(real_path).map(|path| format!("./{path}\0")).collect();
    let mut git = Command::new("git");
    // A repository's own settings could name a program to run.
    git.args(["-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin"]).current_dir(root);
    let answer = match programs::run(git, &asked, GIT_TIME_LIMIT) {
        // Without git nobody commits.
        Err(error) if error.downcast_ref::<std::io::Error>().is_some() => return Ok(HashSet::new()),
        ended => ended?,
    };
    let ignored: HashSet<&str> = answer.stdout.split('\0').filter_map(|path| path.strip_prefix("./")).collect();
    // Where git will not say, as in a repository of another user's, any file may be private.
    let has_failed = !matches!(answer.status.code(), Some(0 | 1)) && !answer.stderr.contains("not a git repository");
    let is_ignored = |path: &&WorkspacePath| {
        has_failed || is_behind_a_link(path) || real_path(path).is_some_and(|real| ignored.contains(&*real))
    };
    Ok(paths.iter().filter(is_ignored).cloned().collect())
}

/// Whether text of some files would reach more readers in another. `ignored` has those of them that git ignores.
pub fn is_less_private(
    workspace: &Workspace,
    copy: &WorkspacePath,
    sources: &[WorkspacePath],
    ignored: &HashSet<WorkspacePath>,
) -> bool {
    let own = workspace.resolve(copy).ok().and_then(|place| place.metadata().ok());
    let has_more_readers = own
        .zip(access_for(workspace, copy, sources))
        .is_some_and(|(own, allowed)| own.mode() & !allowed.mode & 0o044 != 0);
    has_more_readers || shows_git_more(copy, sources, ignored)
}

/// Whether git would commit a copy of text that it ignores.
fn shows_git_more(copy: &WorkspacePath, sources: &[WorkspacePath], ignored: &HashSet<WorkspacePath>) -> bool {
    !ignored.contains(copy) && sources.iter().any(|source| ignored.contains(source))
}

/// Gets some files ready to take text from their sources. One that does not exist yet gets its mode when it is made.
pub(super) fn protect(workspace: &Workspace, copies: &[(&WorkspacePath, &[WorkspacePath])]) -> Result<()> {
    let paths = copies.iter().flat_map(|(copy, sources)| sources.iter().chain([*copy]));
    let ignored = ignored_by_git(workspace, &paths.cloned().collect::<Vec<_>>())?;
    let mut hidden: Vec<WorkspacePath> = Vec::new();
    for (copy, sources) in copies {
        let place = workspace.resolve(copy)?;
        if let Some(access) = access_for(workspace, copy, sources) {
            disk::narrow(&place, access)?;
        }
        if shows_git_more(copy, sources, &ignored) {
            hide_from_git(place.parent().unwrap_or(&place), &[&pattern_for(copy.name())])?;
            hidden.push((*copy).clone());
        }
    }
    let ignored = ignored_by_git(workspace, &hidden)?;
    match hidden.iter().find(|copy| !ignored.contains(*copy)) {
        Some(tracked) => Err(refused(
            format!("{tracked} is committed to git, and would take text from a file that git ignores"),
            format!("Nothing was changed. Run `git rm --cached {tracked}` in the workspace, and try again."),
        )),
        None => Ok(()),
    }
}

fn pattern_for(name: &str) -> String {
    pattern!(SPECIAL = r"[\\*?\[ ]");
    format!("/{}", SPECIAL.replace_all(name, r"\$0").replace('\n', "?"))
}

/// Adds patterns to a folder's own list, which outranks all others. A new list hides itself too.
pub fn hide_from_git(folder: &Path, patterns: &[&str]) -> Result<()> {
    let file = folder.join(IGNORE_FILE);
    let add = || -> std::io::Result<()> {
        let own_name = format!("/{IGNORE_FILE}\n").into_bytes();
        let mut list = disk::read(&file)?.unwrap_or(own_name);
        let known = String::from_utf8_lossy(&list).into_owned();
        for pattern in patterns.iter().filter(|pattern| !known.lines().any(|line| line == **pattern)) {
            let gap = if list.is_empty() || list.ends_with(b"\n") { "" } else { "\n" };
            list.extend(format!("{gap}{pattern}\n").bytes());
        }
        if list == known.as_bytes() { Ok(()) } else { disk::write_whole(&file, &list) }
    };
    add().with_context(|| format!("cannot write {}", file.display()))
}
