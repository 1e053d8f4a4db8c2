//! The files that a project has now, without those that git ignores.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rayon::prelude::*;

use super::git::Git;
use super::symbols::words_found_in;
use crate::base::WorkspacePath;
use crate::text::pattern;
use crate::workspace::layout::is_package_folder;
use crate::workspace::read_code;

pub struct Files {
    pub top: PathBuf,
    /// With whether git tracks each.
    paths: BTreeMap<WorkspacePath, bool>,
    /// Those that git tracks, although it is told to ignore them.
    withheld: Vec<String>,
    /// Some are not checked out, so that nothing can be said to be nowhere.
    pub is_sparse: bool,
}

/// Text for people goes stale as memory does, and so proves nothing.
pub fn is_document(path: &str) -> bool {
    has_ending(path, &["md", "mdx", "mdc", "rst", "adoc", "txt"])
        && !path.ends_with("CMakeLists.txt")
        && !path.contains("requirements")
}

/// Whether no person wrote it, or it is no text.
pub fn is_generated(path: &str) -> bool {
    const ENDINGS: [&str; 24] = [
        "lock", "sum", "map", "snap", "svg", "png", "jpg", "jpeg", "gif", "webp", "ico", "pdf", "woff", "woff2", "ttf",
        "zip", "gz", "jar", "mp3", "mp4", "csv", "log", "jsonl", "ipynb",
    ];
    has_ending(path, &ENDINGS)
        || ["-lock.json", "-lock.yaml", ".min.js", ".min.css"].iter().any(|ending| path.ends_with(ending))
        || path.split('/').any(is_package_folder)
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Such a file is nothing but secrets, in forms that masking may not know.
fn holds_credentials(path: &WorkspacePath) -> bool {
    pattern!(
        NAME = r"^\.env|\.env$|^\.(?:npmrc|netrc|pypirc|pgpass|htpasswd)$|^id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:pem|key|p8|p12|pfx|jks|keystore|tfvars|tfstate)$|(?:secret|credential|service.?account)[a-z0-9._-]*\.(?:json|ya?ml|toml|ini|txt|properties)$"
    );
    NAME.is_match(&path.name().to_ascii_lowercase())
}

impl Files {
    pub fn of(git: Git) -> Result<Self> {
        let list = |which: &[&str]| git.records(&[&["ls-files", "-z", "--exclude-standard"], which].concat(), "");
        let (all, ignored) =
            rayon::join(|| list(&["-t", "--cached", "--others", "--deleted"]), || list(&["--cached", "--ignored"]));
        let mut files = Self { top: git.top.to_owned(), paths: BTreeMap::new(), withheld: ignored?, is_sparse: false };
        for (tag, path) in all?.iter().filter_map(|record| record.split_once(' ')) {
            files.is_sparse |= tag == "S";
            match tag {
                "R" => files.paths.remove(&path.into()),
                _ => files.paths.insert(path.into(), tag != "?"),
            };
        }
        // The index may lack what the last commit has, as after a checkout that failed.
        for path in git.records(&["ls-tree", "-r", "-z", "--name-only", "HEAD"], "").unwrap_or_default() {
            files.paths.entry(path.into()).and_modify(|is_tracked| *is_tracked = true);
        }
        for path in &files.withheld {
            files.paths.remove(&path.as_str().into());
        }
        Ok(files)
    }

    /// Those of a folder that git knows nothing of.
    pub fn without_git(top: &Path) -> Self {
        let is_entered = |entry: &ignore::DirEntry| !is_package_folder(&entry.file_name().to_string_lossy());
        let walk = ignore::WalkBuilder::new(top).require_git(false).max_depth(Some(3)).filter_entry(is_entered).build();
        let files = walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        let paths = files.filter_map(|file| Some((file.path().strip_prefix(top).ok()?.to_str()?.into(), false)));
        Self { top: top.to_owned(), paths: paths.collect(), withheld: Vec::new(), is_sparse: false }
    }

    pub fn all(&self) -> impl Iterator<Item = &WorkspacePath> {
        self.paths.keys()
    }

    pub fn has(&self, path: &WorkspacePath) -> bool {
        self.paths.contains_key(path)
    }

    /// Git lists a submodule as one file, and nothing in it.
    pub fn is_in_a_submodule(&self, path: &str) -> bool {
        path.match_indices('/').any(|(at, _)| self.has(&path[..at].into()))
    }

    /// Whether a name that is not listed may be there all the same, on this machine or on another.
    pub fn may_hide(&self, name: &str) -> bool {
        let Some(path) = WorkspacePath::from("").follow(name) else { return true };
        self.is_in_a_submodule(&path)
            || self.withheld.iter().any(|withheld| start_ending_in(withheld, &path).is_some())
            || !self.ignored_among([path.to_string()]).is_empty()
    }

    pub fn ignored_among(&self, paths: impl IntoIterator<Item = String>) -> HashSet<String> {
        let asked: String = paths.into_iter().map(|path| format!("./{path}\0./{path}/\0")).collect();
        let ignored = Git { top: &self.top }.records(&["check-ignore", "--no-index", "-z", "--stdin"], &asked);
        ignored.unwrap_or_default().iter().map(|path| path["./".len()..].trim_end_matches('/').to_owned()).collect()
    }

    pub fn is_tracked(&self, path: &WorkspacePath) -> bool {
        self.paths.get(path) == Some(&true)
    }

    pub fn tracked(&self) -> impl Iterator<Item = &WorkspacePath> {
        self.paths.iter().filter(|(_, is_tracked)| **is_tracked).map(|(path, _)| path)
    }

    /// The text of a file that a model may be shown parts of.
    pub fn quotable(&self, path: &WorkspacePath) -> Option<String> {
        let may_be_shown = self.is_tracked(path) && !is_generated(path) && !holds_credentials(path);
        may_be_shown.then(|| read_code(&self.top, path)).flatten()
    }

    /// The files and folders whose paths end in a name, the shortest first.
    pub fn ending_in(&self, name: &str) -> Vec<WorkspacePath> {
        let found: BTreeSet<&str> = self.all().filter_map(|path| start_ending_in(path, name)).collect();
        let mut found: Vec<WorkspacePath> = found.into_iter().map(WorkspacePath::from).collect();
        found.sort_by_key(|path| path.len());
        found
    }

    /// The tracked names directly in a folder. That of a folder ends in a slash, and comes with its number of files.
    pub fn names_in(&self, folder: &str) -> BTreeMap<&str, usize> {
        let mut names = BTreeMap::new();
        for path in self.tracked().filter(|path| path.is_under(folder) && path.len() > folder.len()) {
            let below = path[folder.len()..].trim_start_matches('/');
            *names.entry(below.split_inclusive('/').next().unwrap_or(below)).or_default() += 1;
        }
        names
    }

    /// Those of some symbols that no file of code has as a word, in its text or in its path.
    pub fn lacking<'s>(&self, symbols: &[&'s str]) -> Result<Vec<&'s str>> {
        let automaton = AhoCorasick::new(symbols)?;
        let code: Vec<&WorkspacePath> =
            self.all().filter(|path| !is_document(path) && !is_generated(path) && !symbols.is_empty()).collect();
        let found_in = |path: &&WorkspacePath| {
            let text = read_code(&self.top, path).unwrap_or_default();
            words_found_in(&automaton, &text)
                .chain(words_found_in(&automaton, path))
                .map(|(symbol, _)| symbol)
                .collect::<HashSet<usize>>()
        };
        let found: HashSet<usize> = code.par_iter().flat_map_iter(found_in).collect();
        Ok((0..symbols.len()).filter(|at| !found.contains(at)).map(|at| symbols[at]).collect())
    }
}

/// A path up to the end of a name, if that is some of its parts in a row.
pub(super) fn start_ending_in<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let is_whole = |at: &usize| {
        (*at == 0 || path[..*at].ends_with('/'))
            && (path.len() == at + name.len() || path[at + name.len()..].starts_with('/'))
    };
    let at = path.contains(name).then(|| path.match_indices(name).map(|(at, _)| at).find(is_whole))??;
    Some(&path[..at + name.len()])
}
