//! Each entry that speaks of the code, with what has become of all that it names.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::code::{Files, Git, Log, Pin, Pins, Removal};
use super::mentions::{Mention, Named, mentions_in};
use super::trees::{Branch, branches_in};
use crate::app::App;
use crate::base::{FragmentId, WorkspacePath};
use crate::config::Role;
use crate::store::Store;
use crate::text::{count, pattern};
use crate::workspace::layout::STATE_FOLDER;
use crate::workspace::{Document, Fragment, Listed, Workspace};

pub enum Standing {
    /// The files or folders that it may mean. None are known for a symbol, or for what git ignores.
    There(Vec<WorkspacePath>),
    Gone(Removal),
    /// Git does not show that it was ever there.
    Absent,
    Pinned(Pin),
}

pub struct Entry<'d> {
    pub document: &'d Document,
    pub line: &'d Fragment,
    /// The position in the log of the commit since which it has stood as it is.
    pub written: usize,
    pub mentions: Vec<(Mention, Standing)>,
}

pub struct Survey<'d> {
    pub files: Files,
    pub log: Log,
    pub entries: Vec<Entry<'d>>,
    /// What could not be checked, and why.
    pub gaps: Vec<String>,
}

/// The files that say how things are. A project that is a workspace itself looks after its own instructions.
pub fn documents_of(app: &App) -> Vec<Document> {
    let workspace = &app.workspace;
    let has_own_history = workspace.project.as_ref().is_some_and(|top| Store::exists_in(&top.join(STATE_FOLDER)));
    let is_wanted = |file: &Listed| {
        let is_looked_after = has_own_history && workspace.place_of_guest(&file.path).is_some();
        workspace.role_of_path(&file.path).can_be_contradicted() && !file.place.is_derived() && !is_looked_after
    };
    let mut documents = workspace.documents(&workspace.list(), is_wanted, &app.warnings);
    documents.retain(|document| workspace.role_of(document).can_be_contradicted());
    documents.sort_by_key(|document| {
        (workspace.role_of(document) != Role::Instructions, document.path.matches('/').count())
    });
    documents
}

impl<'d> Survey<'d> {
    /// There is none for a workspace that is about no code.
    pub fn of(workspace: &Workspace, documents: &'d [Document]) -> Result<Option<Self>> {
        let Some(top) = &workspace.project else { return Ok(None) };
        let git = Git { top };
        let lines = documents.iter().flat_map(|document| document.standing_lines().map(move |line| (document, line)));
        let branches: HashMap<FragmentId, Branch> = documents.iter().flat_map(branches_in).collect();
        let mentioned: Vec<(&Document, &Fragment, Vec<Mention>)> =
            lines.map(|(document, line)| (document, line, mentions_in(line, branches.get(&line.id)))).collect();
        let named = || mentioned.iter().flat_map(|(_, _, mentions)| mentions);
        let symbols: BTreeSet<&str> =
            named().filter(|mention| mention.named == Named::Symbol).map(|mention| &*mention.name).collect();

        let files_and_lacking =
            || Files::of(git).and_then(|files| Ok((files.lacking(&Vec::from_iter(symbols))?, files)));
        let asked = top.join(".git").exists().then(|| rayon::join(|| Log::of(git), files_and_lacking));
        let mut gaps = Vec::new();
        let (log, (lacking, files)) = match asked.map(|(log, files)| anyhow::Ok((log?, files?))) {
            Some(Ok(known)) => known,
            failed => {
                let why = failed
                    .and_then(Result::err)
                    .map_or("this is no git repository".to_owned(), |error| error.to_string());
                gaps.push(format!("paths and symbols were not checked, as only git shows what has gone, and {why}"));
                (Log::empty(), (Vec::new(), Files::without_git(top)))
            }
        };
        let lacking: HashSet<String> = lacking.into_iter().map(str::to_owned).collect();
        let packages = named()
            .flat_map(|mention| if let Named::Version { packages, .. } = &mention.named { &packages[..] } else { &[] });
        let pins = Pins::of(&packages.map(String::as_str).collect::<Vec<&str>>(), &files);

        let mut survey = Self { files, log, entries: Vec::new(), gaps };
        let origins = survey.origins_of(workspace, documents)?;
        let homes: HashMap<&WorkspacePath, WorkspacePath> = documents
            .iter()
            .map(|file| (&file.path, workspace.path_in_project(&file.path).unwrap_or("".into())))
            .collect();
        for (document, line, mentions) in mentioned {
            let standing_of = |mention: &Mention| match &mention.named {
                Named::Path { is_marked } => {
                    survey.standing_of_path(workspace, &homes[&document.path], line, &mention.name, *is_marked)
                }
                Named::Branch { within } => {
                    survey.standing_of_branch(&homes[&document.path], &format!("{within}{}", mention.name))
                }
                Named::Symbol => {
                    Some(if lacking.contains(&mention.name) { Standing::Absent } else { Standing::There(Vec::new()) })
                }
                Named::Version { packages, .. } => {
                    packages.iter().find_map(|key| pins.get(key)).cloned().map(Standing::Pinned)
                }
            };
            let mut known: Vec<(Mention, Standing)> = Vec::new();
            for mention in mentions {
                // `Store.rs` is a file, and `Store.open` is none.
                let is_in_a_path = known.iter().any(|(path, _)| path.place.contains(&mention.place.start));
                known.extend(standing_of(&mention).filter(|_| !is_in_a_path).map(|standing| (mention, standing)));
            }
            let written = origins[&document.path][line.lines.clone()].iter().copied().min().unwrap_or_default();
            survey.entries.push(Entry { document, line, written, mentions: known });
        }
        survey.follow_gone_paths()?;
        survey.find_gone_symbols()?;
        survey.note_shallowness();
        Ok(Some(survey))
    }

    /// A file that git does not track is as old as its last change.
    fn origins_of(
        &self,
        workspace: &Workspace,
        documents: &'d [Document],
    ) -> Result<HashMap<&'d WorkspacePath, Vec<usize>>> {
        let path_in_git =
            |document: &Document| workspace.path_in_project(&document.path).filter(|path| self.files.is_tracked(path));
        let (tracked, others): (Vec<&Document>, Vec<&Document>) =
            documents.iter().partition(|document| path_in_git(document).is_some());
        let with_lines = |document: &&'d Document| {
            Some((path_in_git(document)?, (0..document.line_count()).map(|at| document.line(at)).collect()))
        };
        let by_git = self
            .log
            .origins(Git { top: &self.files.top }, &tracked.iter().filter_map(with_lines).collect::<Vec<_>>())?;
        let by_time = others.iter().map(|document| {
            let changed = workspace
                .resolve(&document.path)
                .ok()
                .and_then(|place| place.metadata().ok()?.modified().ok()?.try_into().ok());
            vec![changed.map_or(0, |time| self.log.position_at(time)); document.line_count()]
        });
        Ok(tracked
            .iter()
            .chain(&others)
            .map(|document| &document.path)
            .zip(by_git.into_iter().chain(by_time))
            .collect())
    }

    /// Agents write a path from the top, from their file, or from wherever is enough to tell it.
    fn standing_of_path(
        &self,
        workspace: &Workspace,
        home: &WorkspacePath,
        line: &Fragment,
        name: &str,
        is_marked: bool,
    ) -> Option<Standing> {
        let from_the_top = WorkspacePath::from("").follow(name);
        let mut readings: Vec<WorkspacePath> = home.follow(name).into_iter().chain(from_the_top.clone()).collect();
        readings.retain(|path| !path.is_empty());
        readings.first()?;
        let tail = from_the_top.filter(|tail| !tail.is_empty());
        let mut found = tail.as_ref().map(|tail| self.files.ending_in(tail)).unwrap_or_default();
        let on_disk = readings.iter().find(|path| self.files.top.join(&***path).symlink_metadata().is_ok());
        if let Some(exact) = on_disk {
            found = self.files.ending_in(exact).into_iter().filter(|path| path == exact).collect();
        }
        let is_in_a_submodule = readings.iter().any(|path| self.files.is_in_a_submodule(path));
        if on_disk.is_some()
            || is_in_a_submodule
            || !found.is_empty()
            || line.path.follow(name).is_some_and(|path| workspace.exists(&path))
        {
            return Some(Standing::There(found));
        }
        // A bare name of any other file may be one that the program reads or writes somewhere else.
        pattern!(
            SOURCE = r"\.(?:[cm]?[jt]sx?|py|rs|go|rb|java|kt|swift|cs|php|exs?|erl|c|cc|cpp|h|hpp|vue|svelte|dart|scala|lua|sh)$"
        );
        let is_telling =
            name.trim_end_matches('/').contains('/') || (is_marked && (name.ends_with('/') || SOURCE.is_match(name)));
        let removal = self.log.removal_of_path(&readings, tail.as_deref().filter(|_| is_telling));
        // Other words with a slash are packages, branches, routes and methods.
        let opens_with_a_folder =
            name.split_once('/').is_some_and(|(first, _)| !self.files.ending_in(first).is_empty());
        removal
            .map(Standing::Gone)
            .or((is_marked && (opens_with_a_folder || SOURCE.is_match(name))).then_some(Standing::Absent))
    }

    /// A drawing may start at the top, at its file's folder, or at a folder that it names from anywhere.
    fn standing_of_branch(&self, home: &WorkspacePath, drawn: &str) -> Option<Standing> {
        let drawn = WorkspacePath::from("").follow(drawn).filter(|path| !path.is_empty())?;
        let below_its_root =
            drawn.split_once('/').filter(|(root, _)| self.files.ending_in(root).is_empty()).map(|(_, below)| below);
        let paths = [&*drawn].into_iter().chain(below_its_root);
        let readings: Vec<WorkspacePath> =
            paths.flat_map(|path| [Some(path.into()), home.follow(path)]).flatten().collect();
        let is_on_disk = |path: &&WorkspacePath| self.files.top.join(&***path).symlink_metadata().is_ok();
        let found =
            readings.iter().find(is_on_disk).map_or_else(|| self.files.ending_in(&drawn), |path| vec![path.clone()]);
        if !found.is_empty() || readings.iter().any(|path| self.files.is_in_a_submodule(path)) {
            return Some(Standing::There(found));
        }
        let removal = self.log.removal_of_path(&readings, drawn.contains('/').then_some(&drawn));
        Some(removal.map_or(Standing::Absent, Standing::Gone))
    }

    /// What git ignores now may be there on any other machine.
    fn follow_gone_paths(&mut self) -> Result<()> {
        let standings = self.entries.iter_mut().flat_map(|entry| &mut entry.mentions).map(|(_, standing)| standing);
        let gone: Vec<&mut Standing> = standings.filter(|standing| matches!(standing, Standing::Gone(_))).collect();
        if gone.is_empty() {
            return Ok(());
        }
        let path_of = |standing: &Standing| {
            if let Standing::Gone(removal) = standing { removal.path.to_string() } else { String::new() }
        };
        // Git refuses all of them if one is in a submodule.
        let paths = gone.iter().map(|standing| path_of(standing)).filter(|path| !self.files.is_in_a_submodule(path));
        let ignored = self.files.ignored_among(paths);
        let mut renames = HashMap::new();
        for standing in gone {
            if ignored.contains(&path_of(standing)) || self.files.is_in_a_submodule(&path_of(standing)) {
                *standing = Standing::There(Vec::new());
            } else if let Standing::Gone(removal) = standing {
                removal.new_name = self.log.new_path_of(removal, &self.files, &mut renames);
            }
        }
        Ok(())
    }

    fn find_gone_symbols(&mut self) -> Result<()> {
        let is_lacking = |(mention, standing): &&(Mention, Standing)| {
            mention.named == Named::Symbol && matches!(standing, Standing::Absent)
        };
        let lacking = || {
            self.entries.iter().flat_map(|entry| {
                entry.mentions.iter().filter(is_lacking).map(|(mention, _)| (mention.name.clone(), entry.written))
            })
        };
        let (symbols, times): (BTreeSet<String>, BTreeSet<usize>) = lacking().unzip();
        if self.files.is_sparse && !symbols.is_empty() {
            self.gaps.push("symbols were not checked, as this checkout is sparse".into());
            return Ok(());
        }
        let symbols: Vec<&str> = symbols.iter().map(String::as_str).collect();
        let (removals, had_all) = self.log.removals_of_symbols(&symbols, &times, &self.files)?;
        if !had_all {
            self.gaps.push(
                "not all symbols were checked, as this clone lacks old versions of files; clone it without a filter"
                    .into(),
            );
        }
        for (mention, standing) in self.entries.iter_mut().flat_map(|entry| &mut entry.mentions) {
            if let Some(removal) = removals.get(mention.name.as_str()).filter(|_| mention.named == Named::Symbol) {
                let has_only_moved = self.files.is_in_a_submodule(&removal.path);
                *standing = if has_only_moved { Standing::There(Vec::new()) } else { Standing::Gone(removal.clone()) };
            }
        }
        Ok(())
    }

    fn note_shallowness(&mut self) {
        if self.log.is_shallow {
            let mentions = self.entries.iter().flat_map(|entry| &entry.mentions);
            let absent = count(mentions.filter(|(_, standing)| matches!(standing, Standing::Absent)).count(), "name");
            self.gaps.push(format!(
                "this clone is shallow, so git cannot show which paths and symbols have gone, and {absent} that the code lacks \
                stayed unchecked; run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
            ));
        }
    }
}
