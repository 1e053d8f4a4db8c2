//! Reads the files that expire looks at, and plans for the notes and then for the entries.

use anyhow::Result;

use super::planner::{ExpiryPlan, ExpiryPlanner};
use crate::base::OperationId;
use crate::jobs::placing::Placer;
use crate::jobs::plan::language_of;
use crate::text::dates;
use crate::workspace::Listed;
use crate::workspace::layout::Place;

impl ExpiryPlanner<'_> {
    /// The archive names the operation that moved each entry.
    pub fn plan(&self, operation: &OperationId) -> Result<ExpiryPlan> {
        let listing = self.workspace.list();
        self.warnings.extend(&listing.warnings);
        let long_term = self.workspace.documents(&listing, |file| file.place.is_long_term(), self.warnings);
        let notes = self.workspace.documents(&listing, |file| self.is_old_note(file), self.warnings);
        let language = self.configured_language.unwrap_or_else(|| language_of(long_term.iter().chain(&notes)));
        let core = long_term.iter().find(|document| document.place == Place::Core);

        let mut plan = ExpiryPlan { language, ..ExpiryPlan::default() };
        let placer = Placer { workspace: self.workspace, core, today: self.today, language };
        self.plan_notes(&notes, &long_term, &placer, &mut plan);
        if let Some(core) = core {
            self.plan_entries(core, operation, &mut plan)?;
        }
        Ok(plan)
    }

    fn is_old_note(&self, file: &Listed) -> bool {
        let Place::Daily(day) = file.place else { return false };
        // The configuration may say that a dated file is long-term memory.
        dates::days(day, self.today) > self.limits.note_days.into()
            && !self.workspace.role_of_path(&file.path).can_be_contradicted()
    }
}
