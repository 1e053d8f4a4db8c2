//! An app's suggestions, and keeping their files in step with them.

use anyhow::Result;

use super::App;
use crate::config::{Reflect, Review};
use crate::history::Writer;
use crate::review::{Alerts, Policy, Renderer, ReportFolder, Settler, Suggestions, Timing, reports, ticks};
use crate::store::Lock;
use crate::text::Language;

impl App {
    /// The language of the reports: as configured, or as the last job found the workspace.
    pub fn report_language(&self) -> Result<Language> {
        Ok(self.config.language.or(self.store()?.report_language()?).unwrap_or_default())
    }

    pub fn policy(&self) -> Policy {
        Policy::read(ReportFolder { workspace: &self.workspace, warnings: &self.warnings })
    }

    /// The suggestions as they were last saved.
    pub fn stored_suggestions(&self) -> Result<Suggestions> {
        let Reflect { confirm_days, explicit_days, .. } = self.config.reflect;
        let Review { open_days, autopilot, .. } = self.config.review;
        let timing =
            Timing { today: self.clock.today(), open_days, confirm_days, explicit_days, has_autopilot: autopilot };
        let mut suggestions = Suggestions::load(self.store()?, self.policy(), timing, self.served().demand())?;
        let root = &self.workspace.root;
        let is_one_of_several =
            self.config.workspaces.iter().any(|named| named.canonicalize().is_ok_and(|real| real == *root));
        suggestions.salt = is_one_of_several.then(|| root.to_string_lossy().into_owned());
        Ok(suggestions)
    }

    /// The suggestions as the calendar and the files have left them.
    pub fn current_suggestions(&self) -> Result<Suggestions> {
        let mut suggestions = self.stored_suggestions()?;
        suggestions.advance(self.history()?);
        Ok(suggestions)
    }

    /// Changes them and saves them. Call it inside a transaction.
    pub fn change_suggestions<T>(&self, change: impl FnOnce(&mut Suggestions) -> T) -> Result<T> {
        let mut suggestions = self.current_suggestions()?;
        let result = change(&mut suggestions);
        suggestions.save(self.store()?)?;
        Ok(result)
    }

    pub fn settler<'a>(&self, writer: &'a Writer<'a>) -> Settler<'a> {
        let learn_after = self.config.review.learn_after;
        Settler { writer, channel: self.channel, learn_after }
    }

    pub fn renderer(&self) -> Result<Renderer<'_>> {
        Ok(Renderer {
            workspace: &self.workspace,
            language: self.report_language()?,
            review: &self.config.review,
            expire: &self.config.expire,
        })
    }

    pub fn alerts(&self) -> Result<Alerts<'_>> {
        Ok(Alerts { config: &self.config.alert, history: self.history()? })
    }

    pub fn deliver_alerts(&self, job_lock: &Lock) -> Result<()> {
        let alerts = self.alerts()?;
        if !alerts.are_on() {
            return Ok(());
        }
        alerts.deliver(&self.stored_suggestions()?, self.report_language()?, job_lock)
    }

    /// Says what became of each tick.
    pub fn apply_ticks(&self, writer: &Writer) -> Result<Vec<String>> {
        if self.config.review.ticks { ticks::apply(&self.settler(writer)) } else { Ok(Vec::new()) }
    }

    /// Applies the ticks, brings the suggestions up to date, and rewrites the reports to match. Says what became of
    /// each tick.
    pub fn sync_reports(&self, writer: &Writer) -> Result<Vec<String>> {
        let done = self.apply_ticks(writer)?;
        let store = self.store()?;
        let suggestions = self.current_suggestions()?;
        store.atomically(|| suggestions.save(store))?;
        reports::rewrite_all(writer, &suggestions, &self.renderer()?)?;
        Ok(done)
    }

    /// The same after an operation, which stands even if this fails.
    pub fn sync_reports_or_warn(&self, writer: &Writer) {
        if let Err(error) = self.sync_reports(writer) {
            self.warnings.add(format!("the reports were not brought up to date: {error:#}"));
        }
    }
}
