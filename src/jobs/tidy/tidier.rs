//! What tidy decides by.

use jiff::civil::Date;

use crate::app::App;
use crate::base::WorkspacePath;
use crate::config::{Expire, Job};
use crate::review::{Step, Suggestion};
use crate::store::{Demand, Opinions, Status};
use crate::text::{Language, dates};
use crate::workspace::layout::{LoadLimit, Place};
use crate::workspace::{Document, Fragment, Listed, Listing, Workspace};

/// A log of this many days ago leaves even a file that fits.
const OLD_DAYS: i64 = 7;
/// For so many days, a plan or an open task stays out of the archive.
const OPEN_DAYS: i64 = 30;

/// A hundred times what an agent loads. Such a file is the work of a runaway job, and takes minutes to sort.
pub const MAX_TIDIED_BYTES: usize = 2 << 20;

pub struct Tidier<'a> {
    pub workspace: &'a Workspace,
    pub listing: &'a Listing,
    pub today: Date,
    pub limit: LoadLimit,
    pub lifetimes: &'a Expire,
    pub language: Language,
    /// The suggestions of all earlier runs.
    pub earlier: Vec<&'a Suggestion>,
    /// What a strong model has said of the pieces, if anything.
    pub opinions: Opinions,
    pub demand: Demand,
}

/// The files that are loaded into every conversation, the main one first.
pub fn core_files(app: &App, listing: &Listing) -> Vec<Document> {
    let is_core = |file: &Listed| app.workspace.is_tidied(&file.path) && can_tidy(app, file);
    let mut files = app.workspace.documents(listing, is_core, &app.warnings);
    files.sort_by_key(|file| file.place != Place::Core);
    files
}

/// Warns of a file that is too large.
pub fn can_tidy(app: &App, file: &Listed) -> bool {
    let fits = file.bytes <= MAX_TIDIED_BYTES as u64;
    if !fits {
        app.warnings
            .add(format!("{} is over the limit of 2 MiB for tidy; move most of it into memory/ by hand", file.path));
    }
    fits
}

impl<'a> Tidier<'a> {
    /// One for a core file, that knows of no earlier suggestion and of no model's opinion.
    pub fn new(app: &'a App, path: &WorkspacePath, listing: &'a Listing, language: Language) -> Self {
        Self {
            workspace: &app.workspace,
            listing,
            today: app.clock.today(),
            limit: app.workspace.load_limit(path),
            lifetimes: &app.config.expire,
            language,
            earlier: Vec::new(),
            opinions: Opinions::default(),
            demand: app.served().demand(),
        }
    }
    pub(super) fn is_old(&self, day: Date) -> bool {
        dates::days(day, self.today) > OLD_DAYS
    }

    /// Whether work that was open on a day may well be open still.
    pub(super) fn may_be_open(&self, day: Date) -> bool {
        dates::days(day, self.today) <= OPEN_DAYS
    }

    pub(super) fn rejected(&self) -> impl Iterator<Item = &Suggestion> {
        self.earlier.iter().copied().filter(|item| item.job == Job::Tidy && item.status == Status::Rejected)
    }

    pub(super) fn was_rewrite_refused(&self, line: &Fragment) -> bool {
        let mut steps = self.rejected().flat_map(|item| &item.steps);
        steps.any(|step| matches!(step, Step::Rewrite { entry, .. } if entry.key() == line.key()))
    }
}
