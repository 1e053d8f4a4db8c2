//! Walks a workspace for its memory files, and follows only the symlinks that it may.

use std::collections::HashSet;
use std::fs::DirEntry;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;

use super::folder_item::{FolderItem, holds_packages};
use super::layout::{Place, STATE_FOLDER, is_markdown};
use super::limits::MAX_NESTING;
use super::listing::Listing;
use super::markdown;
use super::root::Workspace;
use crate::base::WorkspacePath;
use crate::text::encoding;

/// A folder with more files than this is looked at on all cores. Ten years of notes are most of a search's time.
const MANY_FILES: usize = 512;

/// A folder whose changes matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WatchedFolder {
    pub path: PathBuf,
    pub has_subfolders: bool,
}

impl Workspace {
    pub fn list(&self) -> Listing {
        let listing = Listing { at: Timestamp::now(), ..Listing::default() };
        let mut scan = Scan { workspace: self, listing, links: Vec::new(), entered: HashSet::new() };
        match self.layout.paths_in(&self.root) {
            Some(paths) => paths.into_iter().for_each(|path| scan.enter_path(path)),
            None => scan.enter_root(),
        }
        for (name, place) in &self.guests {
            scan.walk(place, name);
        }
        while let Some(link) = scan.links.pop() {
            scan.follow(link.into());
        }
        scan.listing.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        scan.listing.files.dedup_by(|a, b| a.path == b.path);
        scan.listing
    }

    /// Whether a file at this path is, or would be, read as memory that memsleep may add to.
    pub fn holds_memory(&self, path: &WorkspacePath) -> bool {
        let below_its_folder = self.layout.folders().iter().find_map(|folder| path.strip_prefix(&format!("{folder}/")));
        let is_hidden = below_its_folder.unwrap_or(path).split('/').any(|part| part.starts_with('.'));
        let is_text = is_markdown(path) || self.place_of(path) == Place::Journal;
        if !is_text || is_hidden || self.layout.is_dreamt(path) || self.layout.is_foreign(path) {
            return false;
        }
        match self.place_of(path) {
            Place::Core => true,
            Place::Instructions => false,
            _ if self.folders().iter().any(|folder| path.is_under(folder)) => true,
            _ => self.memory_names_in_root().is_ok_and(|names| names.contains(&path.to_string())),
        }
    }

    pub fn watched_folders(&self) -> Vec<WatchedFolder> {
        let names = self.folders().into_iter().chain([self.layout.reports_folder()]);
        let mut trees: Vec<PathBuf> =
            names.map(|name| self.root.join(name)).filter(|path| !path.is_symlink()).collect();
        trees.extend(self.linked_places());
        trees.retain(|path| path.is_dir());

        let mut files = self.linked_places();
        files.extend(self.resolve(&self.core_path()));
        files.extend(self.guests.iter().map(|(_, place)| place.clone()));
        files.retain(|path| path.is_file());
        let beside_files = files.iter().filter_map(|file| file.parent()).chain([self.root.as_path()]);

        let mut all: Vec<WatchedFolder> =
            trees.into_iter().map(|path| WatchedFolder { path, has_subfolders: true }).collect();
        all.extend(beside_files.map(|path| WatchedFolder { path: path.to_owned(), has_subfolders: false }));
        all.sort_by(|a, b| a.path.cmp(&b.path));
        all.dedup_by(|a, b| a.path == b.path);
        all
    }

    fn text_of(&self, path: &str) -> Option<String> {
        Some(encoding::decode(&self.read(path).ok()??).ok()?.text)
    }

    /// The layout's folders, and those in which an index has topic files.
    fn folders(&self) -> Vec<String> {
        let mut folders: Vec<String> = self.layout.folders().iter().map(|name| name.to_string()).collect();
        if self.has_an_index() && !self.layout.core_name().contains('/') {
            let core = self.core_path();
            let links = markdown::linked_files(&self.text_of(&core).unwrap_or_default());
            let topics = links.iter().filter_map(|link| core.follow(link)).filter(|path| is_markdown(path));
            folders.extend(topics.filter_map(|path| Some(path.split_once('/')?.0.to_owned())));
            folders.retain(|name| *name != self.layout.reports_folder() && !self.is_ignored(name));
        }
        folders
    }

    /// Whether a name in the root is that of a memory folder, or of a file that the agent always loads.
    fn is_memory_by_name(&self, name: &str) -> bool {
        self.layout.folders().contains(&name)
            || (is_markdown(name) && self.layout.role(&name.into()).is_always_loaded())
    }

    fn memory_names_in_root(&self) -> std::io::Result<Vec<String>> {
        let core = self.core_path();
        let folders = self.folders();
        let text_of = |path: &str| self.text_of(path);
        let is_memory = |name: &String| {
            // A file system that minds case may hold it in two spellings.
            if name.eq_ignore_ascii_case(&core) {
                return **name == *core;
            }
            folders.contains(name)
                || self.is_memory_by_name(name)
                || (is_markdown(name) && self.layout.is_topic_in_root(&self.root, name, &core, &text_of))
        };
        let entries = std::fs::read_dir(&self.root)?.flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| !self.is_ignored(name) && is_memory(name));
        names.sort();
        Ok(names)
    }
}

struct Scan<'w> {
    workspace: &'w Workspace,
    listing: Listing,
    /// The symlinks that have been met and not yet followed.
    links: Vec<String>,
    /// Where the followed ones led.
    entered: HashSet<PathBuf>,
}

impl Scan<'_> {
    fn enter_root(&mut self) {
        let names = self.workspace.memory_names_in_root().inspect_err(|error| self.listing.skip("", error));
        for name in names.unwrap_or_default() {
            let place = self.workspace.root.join(&name);
            if place.is_symlink() {
                self.links.push(name);
            } else {
                self.walk(&place, &name);
            }
        }
    }

    /// Any part of it may be a symlink.
    fn enter_path(&mut self, path: String) {
        match self.workspace.root.join(&path).canonicalize() {
            Ok(real) if self.workspace.may_enter(&real) => self.walk(&real, &path),
            Ok(_) => self.links.push(path),
            Err(error) => self.skip_unless_gone(&path, &error),
        }
    }
    fn follow(&mut self, link: WorkspacePath) {
        let workspace = self.workspace;
        let real = match workspace.root.join(&*link).canonicalize() {
            Ok(real) => real,
            Err(error) => return self.listing.skip(&link, format!("it is a broken symlink ({error})")),
        };
        if workspace.may_enter(&real) {
            if !self.is_read_anyway(&real, &link) {
                self.walk(&real, &link);
                self.entered.insert(real);
            }
        } else if workspace.place_of(&link) == Place::Instructions {
            // Instructions are often shared between workspaces, and memory does not depend on them.
            self.listing.skipped.push(link);
        } else {
            self.listing.skip(&link, "it is a symlink that leaves the workspace; list it under `follow_links`");
        }
    }

    /// Whether a link is only a second name for something.
    fn is_read_anyway(&self, real: &Path, link: &WorkspacePath) -> bool {
        let workspace = self.workspace;
        if self.entered.iter().any(|done| real.starts_with(done)) {
            return true;
        }
        let Ok(inside) = real.strip_prefix(&workspace.root) else { return false };
        let top = inside.iter().next().unwrap_or_default().to_string_lossy();
        let is_ours = ["", &workspace.layout.reports_folder(), STATE_FOLDER].contains(&&*top);
        workspace.place_of(link) != Place::Core && (is_ours || workspace.is_memory_by_name(&top))
    }

    fn walk(&mut self, place: &Path, shown_as: &str) {
        match place.metadata() {
            Ok(metadata) if metadata.is_dir() => self.walk_folder(place, shown_as, 0),
            Ok(metadata) if self.workspace.may_be_memory(shown_as) => {
                self.add(self.workspace.examine(shown_as, &metadata), 0)
            }
            Ok(_) => {}
            Err(error) => self.skip_unless_gone(shown_as, &error),
        }
    }

    fn walk_folder(&mut self, folder: &Path, shown_as: &str, depth: usize) {
        let workspace = self.workspace;
        if depth > MAX_NESTING {
            return self.listing.skip(shown_as, "it is over the limit of 64 levels of nesting");
        }
        if workspace.is_ignored(shown_as) || folder == workspace.state_dir {
            return;
        }
        let entries: Vec<DirEntry> = match folder.read_dir().and_then(Iterator::collect) {
            Ok(entries) => entries,
            Err(error) => return self.skip_unless_gone(shown_as, &error),
        };
        if depth > 0 && holds_packages(&entries) {
            return;
        }
        let look_at = |entry: &DirEntry| workspace.look_at(entry, shown_as);
        let found: Vec<FolderItem> = if entries.len() > MANY_FILES {
            entries.par_iter().filter_map(look_at).collect()
        } else {
            entries.iter().filter_map(look_at).collect()
        };
        found.into_iter().for_each(|found| self.add(found, depth));
    }

    fn add(&mut self, found: FolderItem, depth: usize) {
        match found {
            FolderItem::File(file) => self.listing.files.push(file),
            FolderItem::Link(path) => self.links.push(path),
            FolderItem::Unfit(path, why) => self.listing.skip(&path, why),
            FolderItem::Folder(place, path) => self.walk_folder(&place, &path, depth + 1),
        }
    }

    fn skip_unless_gone(&mut self, path: &str, error: &std::io::Error) {
        if error.kind() != ErrorKind::NotFound {
            self.listing.skip(path, error);
        }
    }
}
