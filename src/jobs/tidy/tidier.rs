//! What tidy decides by.

use jiff::civil::Date;

use crate::config::{Expire, Job};
use crate::review::{Step, Suggestion};
use crate::store::{Demand, Opinions, Status};
use crate::text::{Language, dates};
use crate::workspace::layout::LoadLimit;
use crate::workspace::{Fragment, Listing, Workspace};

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
    pub opinions: &'a Opinions,
    pub demand: Demand,
}

impl Tidier<'_> {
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
