//! What tidy and `check` read of an app.

use super::App;
use crate::base::WorkspacePath;
use crate::config::Role;
use crate::jobs::tidy::{MAX_TIDIED_BYTES, Tidier};
use crate::store::Opinions;
use crate::text::Language;
use crate::workspace::layout::Place;
use crate::workspace::{Document, Listed, Listing};

impl App {
    /// The files that are loaded into every conversation, the main one first.
    pub fn core_files(&self, listing: &Listing) -> Vec<Document> {
        let is_core = |file: &Listed| self.workspace.role_of_path(&file.path) == Role::Core && self.can_tidy(file);
        let mut files = self.workspace.documents(listing, is_core, &self.warnings);
        files.sort_by_key(|file| file.place != Place::Core);
        files
    }

    /// Warns of a file that is too large.
    pub fn can_tidy(&self, file: &Listed) -> bool {
        let fits = file.bytes <= MAX_TIDIED_BYTES as u64;
        if !fits {
            self.warnings.add(format!(
                "{} is over the limit of 2 MiB for tidy; move most of it into memory/ by hand",
                file.path
            ));
        }
        fits
    }

    /// One for a core file, that knows of no earlier suggestion.
    pub fn tidier<'a>(
        &'a self,
        path: &WorkspacePath,
        listing: &'a Listing,
        language: Language,
        opinions: &'a Opinions,
    ) -> Tidier<'a> {
        Tidier {
            workspace: &self.workspace,
            listing,
            today: self.clock.today(),
            limit: self.workspace.load_limit(path),
            lifetimes: &self.config.expire,
            language,
            earlier: Vec::new(),
            opinions,
            demand: self.served().demand(),
        }
    }
}
