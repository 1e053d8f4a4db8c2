//! Tells the loop that some file changed. It keeps no list of events, so a storm of them costs no memory.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::Notify;

use crate::workspace::{WatchedFolder, Workspace};

/// How often to look when the system cannot watch.
const POLL_EVERY: Duration = Duration::from_secs(10);

/// A folder that is made anew needs a new watch, so its inode and the time of its making count too.
#[derive(PartialEq, Eq)]
struct Watch {
    folder: WatchedFolder,
    inode: Option<u64>,
    made: Option<std::time::SystemTime>,
}

impl Watch {
    fn of(folder: WatchedFolder) -> Self {
        let metadata = folder.path.metadata().ok();
        let inode = metadata.as_ref().map(MetadataExt::ino);
        Self { folder, inode, made: metadata.and_then(|metadata| metadata.created().ok()) }
    }
}

pub struct Watcher {
    /// It wakes the loop for any workspace, and the flag says that this is one of them.
    changed: Arc<Notify>,
    has_changed: Arc<AtomicBool>,
    watched: Vec<Watch>,
    inner: Option<RecommendedWatcher>,
}

fn matters(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_text = path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("md") || ending == "jsonl");
    !is_hidden && (is_text || path.is_dir())
}

impl Watcher {
    pub fn new(changed: Arc<Notify>) -> Self {
        Self { changed, has_changed: Arc::default(), watched: Vec::new(), inner: None }
    }

    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Ordering::SeqCst)
    }

    /// Watches the folders that the workspace has now. The rest of it may be huge, and is left alone.
    pub fn follow(&mut self, workspace: &Workspace) {
        let wanted: Vec<Watch> = workspace.watched_folders().into_iter().map(Watch::of).collect();
        if wanted != self.watched {
            self.watched = wanted;
            let started = self.start(workspace.state_dir.clone());
            self.inner =
                started.inspect_err(|error| tracing::warn!("cannot watch the files, so they are polled: {error}")).ok();
        }
    }

    fn start(&self, state_dir: PathBuf) -> notify::Result<RecommendedWatcher> {
        let changed = self.changed.clone();
        let has_changed = self.has_changed.clone();
        // In a repository the reports and the notes are inside the state folder.
        let folders = self.watched.iter().map(|watch| watch.folder.path.clone());
        let inner: Vec<PathBuf> = folders.filter(|folder| folder.starts_with(&state_dir)).collect();
        let is_state =
            move |path: &Path| path.starts_with(&state_dir) && !inner.iter().any(|folder| path.starts_with(folder));
        let handle = move |event: notify::Result<notify::Event>| {
            let is_ours = |path: &PathBuf| is_state(path) || !matters(path);
            if !event.is_ok_and(|event| !event.need_rescan() && event.paths.iter().all(is_ours)) {
                has_changed.store(true, Ordering::SeqCst);
                changed.notify_one();
            }
        };
        // Without this mask, our own reading would count as a change.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(handle, config)?;
        for Watch { folder, .. } in &self.watched {
            let mode = if folder.has_subfolders { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            watcher.watch(&folder.path, mode)?;
        }
        Ok(watcher)
    }

    pub fn needs_polling(&self) -> Option<Duration> {
        self.inner.is_none().then_some(POLL_EVERY)
    }
}
