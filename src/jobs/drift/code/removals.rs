//! The commit that took a path or a symbol away, and what it is called now.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;

use aho_corasick::AhoCorasick;
use anyhow::Result;

use super::files::{Files, is_document, is_generated, start_ending_in};
use super::git::Git;
use super::log::{FileChange, Log};
use super::symbols::{defines, name_in_place_of, place_of, words_found_in};
use crate::base::WorkspacePath;
use crate::workspace::read_code;

/// So much of the old versions is searched for symbols: first those that the lines were written beside, then the latest.
const BYTES_OF_THEIR_TIME: usize = 128 << 20;
const BYTES_IN_ALL: usize = 32 << 20;
const MAX_RENAMES_IN_A_ROW: usize = 4;

#[derive(Clone)]
pub struct Removal {
    /// A position in the log.
    pub commit: usize,
    /// The file or the folder that went, or the file that declared the symbol.
    pub path: WorkspacePath,
    pub new_name: Option<String>,
}

/// The old and the new path of each file that a commit has renamed, as far as git has been asked.
pub type Renames = HashMap<usize, Vec<(String, String)>>;

impl Log {
    /// The last deletion at or under one of some paths, or else of a path that ends in a name.
    pub fn removal_of_path(&self, readings: &[WorkspacePath], name: Option<&str>) -> Option<Removal> {
        let mut deletions =
            self.changes.iter().filter(|change| change.is_deletion && !is_generated_folder(&change.path));
        let removal =
            |change: &FileChange, path: &str| Removal { commit: change.commit, path: path.into(), new_name: None };
        let exact = deletions
            .clone()
            .find_map(|change| Some(removal(change, readings.iter().find(|path| change.path.is_under(path))?)));
        exact.or_else(|| deletions.find_map(|change| Some(removal(change, start_ending_in(&change.path, name?)?))))
    }

    /// Follows a file or a folder through its renames, to a path that is there now.
    pub fn new_path_of(&self, removal: &Removal, files: &Files, known: &mut Renames) -> Option<String> {
        let mut gone = removal.clone();
        for _ in 0..MAX_RENAMES_IN_A_ROW {
            let renames =
                known.entry(gone.commit).or_insert_with(|| self.renames_in(gone.commit, Git { top: &files.top }));
            let moved = renames.iter().filter(|(old, _)| WorkspacePath::from(old.as_str()).is_under(&gone.path));
            let (all, still_there) =
                (moved.clone().count(), moved.clone().filter(|(_, new)| files.has(&new.as_str().into())).count());
            let mut places: BTreeSet<Option<&str>> =
                moved.map(|(old, new)| new.strip_suffix(&old[gone.path.len()..])).collect();
            let new = WorkspacePath::from(places.pop_first().flatten().filter(|_| places.is_empty())?);
            if files.ending_in(&new).contains(&new) {
                // What was in a folder may have moved on since.
                return (2 * still_there > all).then(|| new.to_string());
            }
            gone = self.removal_of_path(&[new], None).filter(|next| next.commit < gone.commit)?;
        }
        None
    }

    /// There are none where a partial clone lacks the versions to compare.
    fn renames_in(&self, commit: usize, git: Git) -> Vec<(String, String)> {
        const ONLY_RENAMES: [&str; 5] = ["-r", "-z", "-M", "--name-status", "--diff-filter=R"];
        let id = &self.commits[commit].id;
        let parent = format!("{id}^");
        let (command, versions) =
            if id.is_empty() { ("diff-index", ["--cached", "HEAD"]) } else { ("diff-tree", [&*parent, id]) };
        let records =
            git.records(&[&[command], &ONLY_RENAMES[..], &versions, &["--"]].concat(), "").unwrap_or_default();
        records.chunks_exact(3).map(|rename| (rename[1].clone(), rename[2].clone())).collect()
    }

    /// The removals of those of some symbols that the project once declared. `times` are the positions of the commits at
    /// which they were written of. The flag says whether the clone had every version that was wanted.
    pub fn removals_of_symbols<'s>(
        &self,
        symbols: &[&'s str],
        times: &BTreeSet<usize>,
        files: &Files,
    ) -> Result<(HashMap<&'s str, Removal>, bool)> {
        let git = Git { top: &files.top };
        let (homes, had_all) = self.files_that_declared(symbols, times, git)?;
        let mut removals = HashMap::new();
        for (at, path) in homes {
            removals.extend(self.removal_of_symbol(symbols[at], path, files)?.map(|removal| (symbols[at], removal)));
        }
        Ok((removals, had_all))
    }

    /// It follows the file that declared the symbol through its renames.
    fn removal_of_symbol(&self, symbol: &str, home: &WorkspacePath, files: &Files) -> Result<Option<Removal>> {
        let Some(mut removal) = self.last_loss_of(symbol, home, files)? else { return Ok(None) };
        for _ in 0..MAX_RENAMES_IN_A_ROW {
            let is_deleted =
                self.changes_of(&removal.path).any(|change| change.commit == removal.commit && change.is_deletion);
            let renames =
                if is_deleted { self.renames_in(removal.commit, Git { top: &files.top }) } else { Vec::new() };
            let Some((_, new)) = renames.into_iter().find(|(old, _)| **old == *removal.path) else { break };
            let Some(later) =
                self.last_loss_of(symbol, &new.into(), files)?.filter(|later| later.commit < removal.commit)
            else {
                break;
            };
            removal = later;
        }
        Ok(Some(removal))
    }

    /// The last commit that took a symbol out of one file.
    fn last_loss_of(&self, symbol: &str, path: &WorkspacePath, files: &Files) -> Result<Option<Removal>> {
        let versions: Vec<&FileChange> = self.changes_of(path).filter(|change| change.old.is_some()).collect();
        let now = read_code(&files.top, path).unwrap_or_default();
        let (mut later, mut removal) = (now.clone(), None);
        Git { top: &files.top }.for_each_blob(
            versions.iter().filter_map(|change| change.old.as_deref()),
            |at, text| {
                let text = text.unwrap_or_default();
                if place_of(symbol, text).is_none() {
                    later = text.to_owned();
                    return ControlFlow::Continue(());
                }
                let new_name = name_in_place_of(symbol, text, &later).filter(|name| place_of(name, &now).is_some());
                removal = Some(Removal {
                    commit: versions[at].commit,
                    path: path.clone(),
                    new_name: new_name.map(str::to_owned),
                });
                ControlFlow::Break(())
            },
        )?;
        Ok(removal)
    }

    fn files_that_declared(
        &self,
        symbols: &[&str],
        times: &BTreeSet<usize>,
        git: Git,
    ) -> Result<(BTreeMap<usize, &WorkspacePath>, bool)> {
        let is_code =
            |change: &&FileChange| change.old.is_some() && !is_document(&change.path) && !is_generated(&change.path);
        let was_current = |change: &&FileChange| {
            let made = self.changes_of(&change.path).map(|earlier| earlier.commit).find(|made| *made > change.commit);
            times.range(change.commit + 1..=made.unwrap_or(usize::MAX)).next().is_some()
        };
        let old_versions = self.changes.iter().filter(is_code).filter(|_| !symbols.is_empty());
        let (of_their_time, others): (Vec<&FileChange>, Vec<&FileChange>) = old_versions.partition(was_current);
        let versions = [&of_their_time[..], &others].concat();
        let automaton = AhoCorasick::new(symbols)?;
        let (mut homes, mut bytes, mut had_all) = (BTreeMap::new(), 0, true);
        git.for_each_blob(versions.iter().filter_map(|change| change.old.as_deref()), |at, text| {
            had_all &= text.is_some() || at >= of_their_time.len();
            let text = text.unwrap_or_default();
            for (symbol, _) in words_found_in(&automaton, text).filter(|(symbol, line)| defines(line, symbols[*symbol]))
            {
                homes.entry(symbol).or_insert(&versions[at].path);
            }
            bytes += text.len();
            let most = if at + 1 < of_their_time.len() { BYTES_OF_THEIR_TIME } else { BYTES_IN_ALL };
            if bytes > most || homes.len() == symbols.len() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok((homes, had_all))
    }
}

/// Packages that were once committed by mistake have every usual name of a file.
fn is_generated_folder(path: &str) -> bool {
    path.split('/').any(crate::workspace::layout::is_package_folder)
}
