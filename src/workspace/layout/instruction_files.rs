//! The instruction files that Claude Code and Codex load from a repository, and how much of each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use walkdir::WalkDir;

use super::contract::is_markdown;
use super::limit::LoadLimit;
use super::usual;
use crate::base::WorkspacePath;
use crate::text::pattern;
use crate::workspace::markdown::blocks::{LineKind, classify};
use crate::workspace::markdown::{Inline, split_lines, without_ending};

/// Of those in one folder, Codex reads the first.
const OF_CODEX: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];
const OF_CLAUDE: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const RULES: &str = ".claude/rules";
/// For all of its files from the top down to the current folder.
const CODEX_BYTES: usize = 32 << 10;
/// Claude Code loads more, and warns of it.
const CLAUDE_CHARS: usize = 40_000;
const MAX_IMPORT_HOPS: usize = 5;

pub fn is_one_by_name(path: &WorkspacePath) -> bool {
    OF_CODEX.contains(&path.name()) || OF_CLAUDE.contains(&path.name()) || path.contains(&format!("{RULES}/"))
}

/// Those that are loaded at the start of any conversation, without what they import.
pub fn at_the_top(top: &Path) -> Vec<String> {
    in_folder(top, top)
}

/// Those at any depth, and what they import. A file that has two names is there once, under its own if it can be.
pub fn all_in(top: &Path) -> Vec<String> {
    let is_entered = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        match entry.file_type() {
            Some(kind) if kind.is_dir() => {
                (name == ".claude" || !name.starts_with('.')) && !usual::is_package_folder(&name)
            }
            _ => OF_CODEX.contains(&&*name) || OF_CLAUDE.contains(&&*name),
        }
    };
    let walk = WalkBuilder::new(top).hidden(false).ignore(false).require_git(false).filter_entry(is_entered).build();
    let signs = walk
        .flatten()
        .filter(|entry| entry.file_name() == ".claude" || entry.file_type().is_some_and(|kind| !kind.is_dir()));
    let mut folders: Vec<PathBuf> = signs.filter_map(|entry| Some(entry.path().parent()?.to_owned())).collect();
    let is_foreign = |folder: &Path| folder.ends_with(".claude") || folder.join(".git").exists();
    folders.retain(|folder| !folder.ancestors().take_while(|above| *above != top).any(is_foreign));
    folders.push(top.to_owned());
    folders.sort();
    folders.dedup();

    let mut paths: Vec<String> = folders.iter().flat_map(|folder| in_folder(top, folder)).collect();
    paths.extend(imported_by(top, &paths));
    paths.sort_by_key(|path| top.join(path).is_symlink());
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(top.join(path).canonicalize().unwrap_or_else(|_| path.into())));
    paths
}

fn in_folder(top: &Path, folder: &Path) -> Vec<String> {
    let rules = WalkDir::new(folder.join(RULES)).sort_by_file_name().into_iter().flatten().map(|rule| rule.into_path());
    let named = OF_CLAUDE.iter().chain(&OF_CODEX).map(|name| folder.join(name));
    let files = named.chain(rules).filter(|file| file.is_file());
    files
        .filter_map(|file| Some(file.strip_prefix(top).ok()?.to_str()?.to_owned()))
        .filter(|path| is_markdown(path))
        .collect()
}

/// The Markdown files of the repository that Claude Code's files name after an `@`, and those that these name.
fn imported_by(top: &Path, files: &[String]) -> Vec<String> {
    let is_read_by_claude = |path: &&String| !OF_CODEX.iter().any(|name| path.ends_with(name));
    let mut importing: Vec<String> = files.iter().filter(is_read_by_claude).cloned().collect();
    let mut seen: HashSet<String> = importing.iter().cloned().collect();
    let mut imported = Vec::new();
    for _ in 0..MAX_IMPORT_HOPS {
        let named = importing.iter().flat_map(|path| imports_in(top, &path.as_str().into()));
        importing = named.filter(|path| top.join(path).is_file() && seen.insert(path.clone())).collect();
        imported.extend(importing.clone());
    }
    imported
}

fn imports_in(top: &Path, file: &WorkspacePath) -> Vec<String> {
    pattern!(IMPORT = r"(?:^|[ \t])@[^ \t`~/][^ \t`]*\.md");
    let text = usual::text_at(&top.join(&**file)).filter(|text| text.contains('@')).unwrap_or_default();
    let lines: Vec<&str> = split_lines(&text).map(without_ending).collect();
    let is_prose =
        |(line, kind): &(&&str, LineKind)| line.contains('@') && !matches!(kind, LineKind::Code | LineKind::Comment);
    let named_in = |line: &str| -> Vec<String> {
        let places = Inline::of(line).places_outside_code(line, &IMPORT).into_iter();
        places.filter_map(|place| Some(file.follow(&line[place].trim_start()[1..])?.to_string())).collect()
    };
    lines.iter().zip(classify(&lines, |_, _| ())).filter(is_prose).flat_map(|(line, _)| named_in(line)).collect()
}

/// Codex's, less what its files further up take, if it reads this file under any name.
pub fn load_limit(top: &Path, path: &WorkspacePath) -> LoadLimit {
    let real = |file: &Path| file.canonicalize().ok();
    let file = top.join(&**path);
    let of_codex = |folder: &Path| OF_CODEX.iter().map(|name| folder.join(name)).find(|file| file.is_file());
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    if folders.next().and_then(of_codex).is_none_or(|read| real(&read) != real(&file)) {
        return LoadLimit { is_cut: false, ..LoadLimit::of_characters(CLAUDE_CHARS) };
    }
    let above: u64 = folders.filter_map(|folder| Some(of_codex(folder)?.metadata().ok()?.len())).sum();
    LoadLimit { counts_bytes: true, ..LoadLimit::of_characters(CODEX_BYTES.saturating_sub(above as usize)) }
}
