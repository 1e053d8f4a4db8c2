//! An app's task ledger.

use anyhow::Result;

use super::App;
use crate::knowledge::entities::{Page, read_pages};
use crate::knowledge::tasks::{Ledger, Ranking};

impl App {
    pub fn task_ledger(&self) -> Result<Ledger> {
        let pages = read_pages(&self.workspace);
        let ranking = self.task_ranking(&pages)?;
        self.with_index(|index| ranking.ledger(index))
    }

    pub fn task_ranking<'a>(&'a self, pages: &'a [Page]) -> Result<Ranking<'a>> {
        let store = self.store()?;
        Ok(Ranking {
            pages,
            policy: self.policy(),
            marks: store.task_marks()?,
            ties: store.task_ties()?,
            caps: &self.config.tasks,
            marker: self.hit_marker(),
            language: self.report_language()?,
        })
    }
}
