//! Walks a workspace for its memory files, and follows only the symlinks that it may.

use std::collections::HashSet;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use walkdir::WalkDir;

use super::limits::{MAX_FILE_BYTES, MAX_NESTING};
use super::listing::{Listed, Listing};
use super::root::Workspace;
use crate::layout::{Place, REPORTS_FOLDER, STATE_FOLDER, WorkspacePath, is_markdown};
use crate::markdown;
use crate::text::{dates, encoding};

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
        let names = self.memory_names_in_root().inspect_err(|error| scan.listing.skip("", error));
        for name in names.unwrap_or_default() {
            let place = self.root.join(&name);
            if place.is_symlink() {
                scan.links.push(name);
            } else {
                scan.walk(&place, &name);
            }
        }
        if let Some((name, place)) = &self.guest {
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
        let is_hidden = path.split('/').any(|part| part.starts_with('.'));
        let is_text = is_markdown(path) || self.place_of(path) == Place::Journal;
        if !is_text || is_hidden || self.layout.is_dreamt(path) {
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
        let names = self.folders().into_iter().chain([REPORTS_FOLDER.to_owned()]);
        let mut trees: Vec<PathBuf> =
            names.map(|name| self.root.join(name)).filter(|path| !path.is_symlink()).collect();
        trees.extend(self.linked_places());
        trees.retain(|path| path.is_dir());

        let mut files = self.linked_places();
        files.extend(self.resolve(&self.core_path()));
        files.extend(self.guest.iter().map(|(_, place)| place.clone()));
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
        if self.has_an_index() {
            let core = self.core_path();
            let links = markdown::linked_files(&self.text_of(&core).unwrap_or_default());
            let topics = links.iter().filter_map(|link| core.follow(link)).filter(|path| is_markdown(path));
            folders.extend(topics.filter_map(|path| Some(path.split_once('/')?.0.to_owned())));
            folders.retain(|name| name != REPORTS_FOLDER && !self.is_ignored(name));
        }
        folders
    }

    fn is_ignored(&self, path: &str) -> bool {
        path.rsplit('/').next().is_some_and(|name| name.starts_with('.')) || self.layout.is_dreamt(path)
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
        let is_ours = ["", REPORTS_FOLDER, STATE_FOLDER].contains(&&*top);
        workspace.place_of(link) != Place::Core && (is_ours || workspace.is_memory_by_name(&top))
    }

    fn walk(&mut self, place: &Path, shown_as: &str) {
        let path_of = |found: &Path| {
            let below = &found.as_os_str().as_encoded_bytes()[place.as_os_str().len()..];
            format!("{shown_as}{}", String::from_utf8_lossy(below))
        };
        let mut entries = WalkDir::new(place).into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    if !self.may_descend(&entry, &path_of(entry.path())) {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) => self.visit(&entry, path_of(entry.path())),
                Err(error) if error.io_error().is_some_and(|error| error.kind() == ErrorKind::NotFound) => {}
                Err(error) => {
                    let why = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    self.listing.skip(&path_of(error.path().unwrap_or(place)), why);
                }
            }
        }
    }

    fn may_descend(&mut self, folder: &walkdir::DirEntry, path: &str) -> bool {
        if folder.depth() > MAX_NESTING {
            self.listing.skip(path, "it is over the limit of 64 levels of nesting");
            return false;
        }
        !self.workspace.is_ignored(path) && folder.path() != self.workspace.state_dir
    }

    fn visit(&mut self, entry: &walkdir::DirEntry, path: String) {
        let is_link = entry.file_type().is_symlink();
        let is_journal = || self.workspace.place_of(&path.as_str().into()) == Place::Journal;
        let may_be_memory = is_markdown(&path) || (is_link && entry.path().is_dir()) || is_journal();
        if !may_be_memory || self.workspace.is_ignored(&path) {
            return;
        }
        if is_link {
            self.links.push(path);
        } else if entry.path().to_str().is_none() {
            self.listing.skip(&path, "its name is not UTF-8; rename it");
        } else if let Ok(metadata) = entry.metadata() {
            self.add(path.into(), &metadata);
        }
    }

    fn add(&mut self, path: WorkspacePath, metadata: &Metadata) {
        let place = self.workspace.place_of(&path);
        let is_among_notes = path.is_under(self.workspace.layout.notes_folder());
        if !metadata.is_file() {
            self.listing.skip(&path, "it is not a regular file");
        } else if metadata.len() > MAX_FILE_BYTES {
            self.listing.skip(&path, "it is over the limit of 16 MiB for a file; split it");
        } else if place == Place::Topic && is_among_notes && dates::starts_like_a_date(path.name()) {
            self.listing.skip(&path, "its name is not a real date; rename it");
        } else {
            self.listing.files.push(Listed::new(path, place, metadata));
        }
    }
}
