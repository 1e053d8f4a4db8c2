//! Gets an app an index that is up to date, whatever state its file is in.

use anyhow::Result;

use super::App;
use crate::config::{Embedding, Engine};
use crate::history::{Channel, OutsideText, disk};
use crate::recall::embedder::Fetch;
use crate::recall::{self, HitMarker, Searcher};
use crate::store::index::{Index, is_damage};
use crate::store::{ServedLog, Serving};
use crate::workspace::Listing;
use crate::workspace::layout::Place;

impl App {
    /// Runs `work` on the index. A damaged one is rebuilt, and one that is busy or cannot be written is replaced by
    /// one in memory.
    pub fn with_index<T>(&self, mut work: impl FnMut(&Index) -> Result<T>) -> Result<T> {
        let (mut listing, mut opened) = self.list_while_opening();
        listing.files.retain(|file| file.place != Place::Retired);
        self.warnings.extend(&listing.warnings);
        let attempts = if self.is_preview { 0 } else { 2 };
        for attempt in 0..attempts {
            let is_rebuilding = attempt > 0;
            let damage = match self.open_index(opened.take(), &listing, is_rebuilding) {
                Ok(index) => match work(&index) {
                    Err(error) if is_damage(&error) && !is_rebuilding => error,
                    result => return result,
                },
                Err(error) if is_damage(&error) => error,
                Err(_) => break,
            };
            tracing::debug!("{damage:#}");
            self.warnings.add("the index was damaged or outdated, so it was rebuilt");
            self.delete_index().ok();
        }
        let index = Index::in_memory(self.workspace.layout)?;
        self.refresh_index(&index, &listing)?;
        work(&index)
    }

    /// The next use builds it again.
    pub fn delete_index(&self) -> Result<()> {
        Ok(Index::files_in(&self.workspace.state_dir).iter().try_for_each(|file| disk::remove(file))?)
    }

    /// Looking at years of files takes as long as all the rest of a search, so the two overlap.
    fn list_while_opening(&self) -> (Listing, Option<Index>) {
        let workspace = &self.workspace;
        std::thread::scope(|scope| {
            let listing = scope.spawn(|| workspace.list());
            // The search needs today's date, for which the time zone is loaded.
            self.clock.zone();
            let is_there = !self.is_preview && Index::exists_in(&workspace.state_dir);
            let index = is_there.then(|| Index::open(&workspace.state_dir, workspace.layout).ok()).flatten();
            (listing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), index)
        })
    }

    fn open_index(&self, opened: Option<Index>, listing: &Listing, is_rebuilding: bool) -> Result<Index> {
        if !Index::exists_in(&self.workspace.state_dir) {
            let store = self.store()?;
            if store.has_built_index()? && !is_rebuilding {
                self.warnings.add("the index was missing, so it was rebuilt");
            }
            store.note_index_built()?;
        }
        let index = opened.map_or_else(|| Index::open(&self.workspace.state_dir, self.workspace.layout), Ok)?;
        self.refresh_index(&index, listing)?;
        Ok(index)
    }

    fn refresh_index(&self, index: &Index, listing: &Listing) -> Result<()> {
        if recall::refresh(index, &self.workspace, listing)? {
            self.record_outside_edits();
        }
        self.warnings.extend(index.warnings()?.lines());
        Ok(())
    }

    /// Gets a searcher ready for the configured engine, and says which engine will answer.
    pub fn prepare_search(&self, searcher: &mut Searcher, index: &Index) -> Result<Engine> {
        if self.config.embedding() == Embedding::Off || self.workspace.layout.is_read_only() {
            return Ok(Engine::Rules);
        }
        searcher.load_embedder(index, &self.model_supply(), &self.warnings)
    }

    /// A search goes on without the store, if that cannot be opened.
    pub fn hit_marker(&self) -> HitMarker<'_> {
        let history = self.history().ok().map(|history| (history, OutsideText::of(history)));
        let outdated = self.workspace.project.as_ref().and_then(|_| self.store().ok()?.outdated_lines().ok());
        HitMarker { today: self.clock.today(), history, outdated: outdated.unwrap_or_default() }
    }

    pub fn served(&self) -> ServedLog {
        ServedLog::in_folder(&self.workspace.state_dir, self.clock.today())
    }

    /// Whether the agent may get what a search finds. The page only shows it.
    pub fn serves(&self) -> bool {
        !self.is_preview && self.channel != Channel::Ui
    }

    pub fn note_served<'t>(&self, serving: Serving, texts: impl IntoIterator<Item = &'t str>) {
        if self.serves() {
            self.served().add(serving, texts);
        }
    }

    /// Whether the daemon would begin with the embedder's download.
    pub fn will_download(&self) -> bool {
        self.wants_vectors() && self.model_supply().has_yet_to_download()
    }

    /// Whether lines are to be embedded.
    pub fn wants_vectors(&self) -> bool {
        match self.config.embedding() {
            Embedding::Off => false,
            Embedding::IfPresent => self.model_supply().embedder_folder(Fetch::Never).is_ok(),
            Embedding::On => true,
        }
    }
}
