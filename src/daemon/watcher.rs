//! Tells the loop that some file changed. It keeps no list of events, so a storm of them costs no memory.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::Notify;

use crate::workspace::Workspace;

/// How often to look when the system cannot watch.
const POLL_SECONDS: u64 = 10;

/// A folder's inode and the time of its making.
type Identity = (u64, std::time::SystemTime);

pub struct Watcher {
    changed: Arc<Notify>,
    /// Each folder with its identity, because one that is made anew needs a new watch.
    watched: Vec<(PathBuf, bool, Option<Identity>)>,
    inner: Option<RecommendedWatcher>,
}

fn matters(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && (path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("md")) || path.is_dir())
}

impl Watcher {
    pub fn new(changed: Arc<Notify>) -> Self {
        Self { changed, watched: Vec::new(), inner: None }
    }

    /// Watches the folders that the workspace has now. The rest of it may be huge, and is left alone.
    pub fn follow(&mut self, workspace: &Workspace) {
        let identity = |folder: &Path| {
            folder.metadata().ok().map(|found| (found.ino(), found.created().unwrap_or(std::time::UNIX_EPOCH)))
        };
        let wanted: Vec<_> = workspace
            .watched()
            .into_iter()
            .map(|(folder, is_deep)| (folder.clone(), is_deep, identity(&folder)))
            .collect();
        if wanted != self.watched {
            self.watched = wanted;
            let started = self.start(workspace.state_dir.clone());
            self.inner =
                started.inspect_err(|error| tracing::warn!("cannot watch the files, so they are polled: {error}")).ok();
        }
    }

    fn start(&self, state_dir: PathBuf) -> notify::Result<RecommendedWatcher> {
        let changed = self.changed.clone();
        let handle = move |event: notify::Result<notify::Event>| {
            let is_ours = |path: &PathBuf| path.starts_with(&state_dir) || !matters(path);
            if !event.is_ok_and(|event| !event.need_rescan() && event.paths.iter().all(is_ours)) {
                changed.notify_one();
            }
        };
        // Without this mask, our own reading would count as a change.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(handle, config)?;
        for (folder, is_deep, _) in &self.watched {
            watcher.watch(folder, if *is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })?;
        }
        Ok(watcher)
    }

    pub fn needs_polling(&self) -> Option<u64> {
        self.inner.is_none().then_some(POLL_SECONDS)
    }
}
