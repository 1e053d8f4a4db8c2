//! An app's pages and its task ledger.

use anyhow::Result;

use super::App;
use crate::knowledge::entities::{Page, all_pages, standing_pages};
use crate::knowledge::tasks::{Ledger, Ranking};
use crate::store::index::Index;

impl App {
    /// It may have some that are no files and have no fact left.
    pub fn all_pages(&self) -> Result<Vec<Page>> {
        all_pages(&self.workspace, self.store()?)
    }

    pub fn pages(&self, index: &Index) -> Result<Vec<Page>> {
        standing_pages(self.all_pages()?, index)
    }

    pub fn task_ledger(&self) -> Result<Ledger> {
        self.rank_tasks(|ranking, index| ranking.ledger(index))
    }

    pub fn rank_tasks<T>(&self, rank: impl Fn(&Ranking, &Index) -> Result<T>) -> Result<T> {
        let pages = self.all_pages()?;
        let ranking = self.task_ranking(&pages)?;
        self.with_index(|index| rank(&ranking, index))
    }

    pub fn task_ranking<'a>(&'a self, pages: &'a [Page]) -> Result<Ranking<'a>> {
        let store = self.store()?;
        Ok(Ranking {
            pages,
            policy: self.policy(),
            marks: store.task_marks()?,
            ties: store.task_ties()?,
            read: store.read_tasks()?,
            caps: &self.config.tasks,
            marker: self.hit_marker(),
            language: self.report_language()?,
        })
    }
}
