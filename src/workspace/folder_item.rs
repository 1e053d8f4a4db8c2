//! What one name in a folder turns out to be.

use std::fs::{DirEntry, Metadata};
use std::path::PathBuf;

use super::layout::{Place, is_markdown, is_package_folder};
use super::limits::MAX_FILE_BYTES;
use super::listing::Listed;
use super::root::Workspace;
use crate::base::WorkspacePath;
use crate::text::dates;

/// Files by which a folder shows that it is a virtual environment, a build's output or a set of vendored packages.
const PACKAGE_SIGNS: [&str; 5] = ["pyvenv.cfg", "CACHEDIR.TAG", "modules.txt", "autoload.php", ".cargo-checksum.json"];

pub(super) fn holds_packages(entries: &[DirEntry]) -> bool {
    entries.iter().map(DirEntry::file_name).any(|name| PACKAGE_SIGNS.iter().any(|sign| name == *sign))
}

/// Each has its path in the workspace.
pub enum FolderItem {
    File(Listed),
    Folder(PathBuf, String),
    Link(String),
    Unfit(String, &'static str),
}

impl Workspace {
    pub(super) fn is_ignored(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or_default();
        name.starts_with('.') || is_package_folder(name) || self.layout.is_dreamt(path)
    }

    pub(super) fn may_be_memory(&self, path: &str) -> bool {
        let path = WorkspacePath::from(path);
        let is_text = is_markdown(&path) || self.place_of(&path) == Place::Journal;
        is_text && !self.is_ignored(&path) && !self.layout.is_foreign(&path)
    }

    pub(super) fn look_at(&self, entry: &DirEntry, folder: &str) -> Option<FolderItem> {
        let name = entry.file_name();
        let path = format!("{folder}/{}", name.to_string_lossy());
        let kind = entry.file_type().ok()?;
        if kind.is_dir() {
            Some(FolderItem::Folder(entry.path(), path))
        } else if kind.is_symlink() {
            let may_lead_to_memory = self.may_be_memory(&path) || (entry.path().is_dir() && !self.is_ignored(&path));
            may_lead_to_memory.then_some(FolderItem::Link(path))
        } else if !self.may_be_memory(&path) {
            None
        } else if path.contains(char::REPLACEMENT_CHARACTER) && entry.path().to_str().is_none() {
            Some(FolderItem::Unfit(path, "its name is not UTF-8; rename it"))
        } else {
            Some(self.examine(&path, &entry.metadata().ok()?))
        }
    }

    pub(super) fn examine(&self, path: &str, metadata: &Metadata) -> FolderItem {
        let path = WorkspacePath::from(path);
        let place = self.place_of(&path);
        let is_among_notes = path.is_under(self.layout.notes_folder());
        let why = if !metadata.is_file() {
            "it is not a regular file"
        } else if metadata.len() > MAX_FILE_BYTES {
            "it is over the limit of 16 MiB for a file; split it"
        } else if place == Place::Topic
            && is_among_notes
            && dates::starts_like_a_date(path.name())
            && dates::of_path(&path).is_none()
        {
            "its name is not a real date; rename it"
        } else {
            return FolderItem::File(Listed::new(path, place, metadata));
        };
        FolderItem::Unfit(path.into(), why)
    }
}
