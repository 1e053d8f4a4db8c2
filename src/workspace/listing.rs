//! The memory files that a workspace has at one moment.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

use jiff::Timestamp;

use super::layout::Place;
use crate::base::WorkspacePath;

#[derive(Clone, Debug)]
pub struct Listed {
    pub path: WorkspacePath,
    pub place: Place,
    /// Changes whenever the file may have changed.
    pub stamp: i64,
    pub bytes: u64,
    pub modified: Timestamp,
    /// When the inode last changed, which no tool can set back.
    changed: Timestamp,
    /// When the file was made, or where the file system does not say, when it last changed.
    pub made: Timestamp,
}

impl Listed {
    pub(super) fn new(path: WorkspacePath, place: Place, metadata: &Metadata) -> Self {
        let time = |seconds: i64, nanos: i64| Timestamp::new(seconds, nanos as i32).unwrap_or_default();
        let modified = time(metadata.mtime(), metadata.mtime_nsec());
        let changed = time(metadata.ctime(), metadata.ctime_nsec());
        let made = metadata.created().ok().and_then(|made| Timestamp::try_from(made).ok()).unwrap_or(changed);
        Self { path, place, stamp: stamp_of(metadata), bytes: metadata.len(), modified, changed, made }
    }

    /// The stamp, once it can be trusted. File times are coarse, so a second write in the same tick would not show.
    pub fn settled_stamp(&self, listed_at: Timestamp) -> Option<i64> {
        let tick_ms = if self.changed.subsec_nanosecond() == 0 { 2000 } else { 20 };
        (listed_at.duration_since(self.changed).as_millis().abs() > tick_ms).then_some(self.stamp)
    }
}

fn stamp_of(file: &Metadata) -> i64 {
    let parts =
        [file.len() as i64, file.ino() as i64, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
    parts.into_iter().fold(0_i64, |sum, part| (sum.rotate_left(23) ^ part).wrapping_mul(0x2545_F491_4F6C_DD1D))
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
    pub(super) fn skip(&mut self, path: &str, why: impl std::fmt::Display) {
        self.warnings.push(format!("skipped {path}: {why}"));
        self.skipped.push(path.into());
    }

    pub fn paths(&self) -> Vec<WorkspacePath> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    /// One number for the paths and stamps of all files, or `None` while a stamp cannot be trusted.
    pub fn digest(&self) -> Option<i64> {
        let mut digest = 0_i64;
        for file in &self.files {
            let stamp = file.settled_stamp(self.at)?;
            let with_path = file.path.bytes().fold(stamp, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
            digest = digest.rotate_left(7) ^ with_path;
        }
        Some(digest)
    }
}
