//! Lists the memory files of a workspace and reads them. A file that cannot be read is a warning.

use std::collections::HashSet;
use std::fs::Metadata;
use std::io::{ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use walkdir::WalkDir;

use super::{Document, MAX_FILE_BYTES, MAX_NESTING, Place, Workspace, WorkspacePath, dates, inline};
use crate::problem::refused;

const FOLDERS: [&str; 4] = ["memory", "reference", "notes", "archive"];

#[derive(Clone, Debug)]
pub struct Listed {
    pub path: WorkspacePath,
    /// Changes whenever the file may have changed.
    pub stamp: i64,
    pub modified: Timestamp,
    /// When the inode last changed, which no tool can set back.
    changed: Timestamp,
    /// When the file was made, or where the file system does not say, when it last changed.
    pub made: Timestamp,
}

impl Listed {
    /// The stamp, once it can be trusted. File times are coarse, so a second write in the same tick would not show.
    pub fn settled_stamp(&self, listed_at: Timestamp) -> Option<i64> {
        let tick_ms = if self.changed.subsec_nanosecond() == 0 { 2000 } else { 20 };
        (listed_at.duration_since(self.changed).as_millis().abs() > tick_ms).then_some(self.stamp)
    }
}

#[derive(Debug, Default)]
pub struct Listing {
    /// Sorted by path.
    pub files: Vec<Listed>,
    /// Files and folders that exist but were left out.
    pub skipped: Vec<WorkspacePath>,
    pub warnings: Vec<String>,
    /// The real time at which the listing began.
    pub at: Timestamp,
}

impl Listing {
    fn skip(&mut self, path: &str, why: impl std::fmt::Display) {
        self.warnings.push(format!("skipped {path}: {why}"));
        self.skipped.push(path.into());
    }

    fn add(&mut self, path: &str, metadata: &Metadata) {
        if !metadata.is_file() {
            return self.skip(path, "it is not a regular file");
        }
        if metadata.len() > MAX_FILE_BYTES {
            return self.skip(path, "it is over the limit of 16 MiB for a file; split it");
        }
        let path = WorkspacePath::from(path);
        if path.starts_with("memory/") && dates::starts_like_a_date(path.name()) && path.place() == Place::Topic {
            return self.skip(&path, "its name is not a real date; rename it");
        }
        let parts = [metadata.len() as i64, metadata.ino() as i64, metadata.mtime(), metadata.mtime_nsec()];
        let parts = parts.into_iter().chain([metadata.ctime(), metadata.ctime_nsec()]);
        let stamp = parts.fold(0_i64, |sum, part| (sum.rotate_left(23) ^ part).wrapping_mul(0x2545_F491_4F6C_DD1D));
        let time = |seconds: i64, nanos: i64| Timestamp::new(seconds, nanos as i32).unwrap_or_default();
        let (modified, changed) =
            (time(metadata.mtime(), metadata.mtime_nsec()), time(metadata.ctime(), metadata.ctime_nsec()));
        let made = metadata.created().ok().and_then(|made| Timestamp::try_from(made).ok()).unwrap_or(changed);
        self.files.push(Listed { path, stamp, modified, changed, made });
    }
}

fn is_markdown(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("md"))
}

fn is_instructions(path: &str) -> bool {
    WorkspacePath::from(path).place() == Place::Instructions
}

/// Whether another tool's dreaming wrote it.
pub fn is_dreamt(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    path == "memory/dreaming"
        || path.starts_with("memory/dreaming/")
        || ["dreams.md", "reflections.md"].iter().any(|dream| name.eq_ignore_ascii_case(dream))
}

fn is_ignored(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.starts_with('.')) || is_dreamt(path)
}

impl Workspace {
    pub fn list(&self) -> Listing {
        let mut listing = Listing { at: Timestamp::now(), ..Listing::default() };
        let mut links: Vec<String> = Vec::new();
        for name in self.top_names(&mut listing) {
            let place = self.root.join(&name);
            if place.is_symlink() {
                links.push(name);
            } else {
                self.walk(&place, &name, &mut listing, &mut links);
            }
        }
        let mut entered: HashSet<PathBuf> = HashSet::new();
        while let Some(link) = links.pop() {
            match self.root.join(&link).canonicalize() {
                Err(error) => listing.skip(&link, format!("it is a broken symlink ({error})")),
                // Instructions are often shared between workspaces, and memory does not depend on them.
                Ok(real) if !self.may_enter(&real) && is_instructions(&link) => listing.skipped.push(link.into()),
                Ok(real) if !self.may_enter(&real) => {
                    listing.skip(&link, "it is a symlink that leaves the workspace; list it under `follow_links`");
                }
                // A second name for something that is read anyway.
                Ok(real) if self.is_walked(&real, &link) || entered.iter().any(|done| real.starts_with(done)) => {}
                Ok(real) => {
                    self.walk(&real, &link, &mut listing, &mut links);
                    entered.insert(real);
                }
            }
        }
        listing.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        listing.files.dedup_by(|a, b| a.path == b.path);
        listing
    }

    /// Whether a file at this path is, or would be, read as memory.
    pub fn holds_memory(&self, path: &WorkspacePath) -> bool {
        let is_plain = is_markdown(path)
            && !path.split('/').any(|part| part.starts_with('.'))
            && !path.is_under("memory/dreaming");
        let is_placed = FOLDERS.iter().any(|folder| path.is_under(folder)) || path.place() == Place::Core;
        is_plain
            && !is_instructions(path)
            && (is_placed || self.top_names(&mut Listing::default()).contains(&path.to_string()))
    }

    /// The folders whose changes matter, each with whether its subfolders do too.
    pub fn watched(&self) -> Vec<(PathBuf, bool)> {
        let inside = FOLDERS
            .iter()
            .chain(&["suggestions"])
            .map(|name| self.root.join(name))
            .filter(|folder| !folder.is_symlink());
        let folders = inside.chain(self.linked_places()).filter(|folder| folder.is_dir()).map(|folder| (folder, true));
        let files = self
            .linked_places()
            .into_iter()
            .chain(self.resolve(&self.core_path()).ok())
            .filter(|place| place.is_file());
        let beside_files = files.filter_map(|file| file.parent().map(Path::to_owned)).chain([self.root.clone()]);
        let mut all: Vec<(PathBuf, bool)> = folders.chain(beside_files.map(|folder| (folder, false))).collect();
        all.sort_by_key(|(folder, is_deep)| (folder.clone(), !is_deep));
        all.dedup_by(|a, b| a.0 == b.0);
        all
    }

    fn is_walked(&self, real: &Path, link: &str) -> bool {
        let Ok(inside) = real.strip_prefix(&self.root) else { return false };
        let is_core = |path: &str| WorkspacePath::from(path).place() == Place::Core;
        !is_core(link)
            && (inside.as_os_str().is_empty()
                || inside.to_str().is_some_and(|path| is_core(path) || is_instructions(path))
                || FOLDERS.iter().chain(&["suggestions", ".memsleep", "USER.md"]).any(|top| inside.starts_with(top)))
    }

    /// The names in the root that hold memory.
    fn top_names(&self, listing: &mut Listing) -> Vec<String> {
        let entries = std::fs::read_dir(&self.root).inspect_err(|error| listing.skip("", error));
        let names = entries.into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = names.filter(|name| !is_ignored(name)).collect();
        names.sort();
        let core = self.core_path();
        let is_fixed = |name: &str| {
            FOLDERS.contains(&name) || name == &*core || name.eq_ignore_ascii_case("USER.md") || is_instructions(name)
        };
        names.retain(|name| is_fixed(name) || (is_markdown(name) && self.is_topic_beside_core(name, &core)));
        names
    }

    /// Claude Code keeps topic files beside MEMORY.md. They have a `type` in their front matter, or MEMORY.md is
    /// an index that links them. In OpenClaw's workspace, which has notes and instructions too, a link proves nothing.
    fn is_topic_beside_core(&self, name: &str, core: &WorkspacePath) -> bool {
        const NOT_MEMORY: [&str; 2] = ["heartbeat", "readme"];
        let text =
            |path: &str| self.read(path).ok().flatten().and_then(|bytes| crate::text::encoding::decode(&bytes).ok());
        if NOT_MEMORY.contains(&name[..name.len() - 3].to_lowercase().as_str()) || name.eq_ignore_ascii_case(core) {
            return false;
        }
        let has_type = text(name).is_some_and(|(text, _)| {
            let keys = || text.lines().skip(1).take_while(|line| line.trim() != "---").map(str::trim_start);
            text.starts_with("---") && ["type:", "name:"].iter().all(|key| keys().any(|line| line.starts_with(key)))
        });
        let is_linked = |(index, _): (String, _)| {
            inline::links(&index).iter().any(|link| core.follow(link).as_deref() == Some(name))
        };
        let has_instructions = || ["AGENTS.md", "SOUL.md"].iter().any(|name| self.root.join(name).exists());
        let is_openclaw = self.root.join("memory").is_dir() && has_instructions();
        has_type || (!is_openclaw && text(core).is_some_and(is_linked))
    }

    fn walk(&self, place: &Path, shown_as: &str, listing: &mut Listing, links: &mut Vec<String>) {
        let path_of = |found: &Path| {
            let below = &found.as_os_str().as_encoded_bytes()[place.as_os_str().len()..];
            format!("{shown_as}{}", String::from_utf8_lossy(below))
        };
        let mut entries = WalkDir::new(place).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.io_error().is_some_and(|error| error.kind() == ErrorKind::NotFound) => continue,
                Err(error) => {
                    let why = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    listing.skip(&path_of(error.path().unwrap_or(place)), why);
                    continue;
                }
            };
            let (path, kind) = (path_of(entry.path()), entry.file_type());
            if kind.is_dir() {
                if entry.depth() > MAX_NESTING {
                    listing.skip(&path, "it is over the limit of 64 levels of nesting");
                }
                if is_ignored(&path) || entry.depth() > MAX_NESTING || entry.path() == self.state_dir {
                    entries.skip_current_dir();
                }
            } else if is_ignored(&path) {
            } else if kind.is_symlink() {
                links.extend((is_markdown(&path) || entry.path().is_dir()).then_some(path));
            } else if !is_markdown(&path) {
            } else if entry.path().to_str().is_none() {
                listing.skip(&path, "its name is not UTF-8; rename it");
            } else if let Ok(metadata) = entry.metadata() {
                listing.add(&path, &metadata);
            }
        }
    }

    /// A file's bytes, or `None` if there is no such file.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        read_limited(&self.resolve(path)?).with_context(|| format!("cannot read {path}"))
    }

    /// A file as a document. A missing file is an empty one.
    pub fn document(&self, path: &WorkspacePath) -> Result<Document> {
        Document::decode(path, self.read(path)?.as_deref())
    }

    /// Reads the listed files that are wanted. What cannot be read goes to `warnings`.
    pub fn documents(
        &self,
        listing: &Listing,
        wanted: impl Fn(&WorkspacePath) -> bool,
        warnings: &mut Vec<String>,
    ) -> Vec<Document> {
        let mut documents = Vec::new();
        for file in listing.files.iter().filter(|file| wanted(&file.path)) {
            match self.document(&file.path) {
                Ok(document) => {
                    warnings.extend(document.warnings.iter().cloned());
                    documents.push(document);
                }
                Err(error) => warnings.push(skip_warning(&error)),
            }
        }
        documents
    }
}

/// The warning for a file that `Workspace::document` could not read.
pub fn skip_warning(error: &anyhow::Error) -> String {
    format!("{error:#}; skipped it. {}", crate::problem::hint_of(error))
}

fn read_limited(place: &Path) -> Result<Option<Vec<u8>>> {
    let metadata = match place.metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other?,
    };
    // Opening a pipe would block for ever.
    if !metadata.is_file() {
        return Err(refused("it is not a regular file", "Move it out of the way."));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(refused("it is over the limit of 16 MiB for a file", "Split it."));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    std::fs::File::open(place)?.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
