//! Judges again what the word rules of an earlier release have left open, before anybody can accept it.

use anyhow::Result;

use super::{reflect, tidy};
use crate::app::App;
use crate::config::Job;

/// It asks no model. What is still found keeps its id, and the rest is withdrawn.
pub fn recheck_old_findings(app: &App) -> Result<()> {
    if app.is_preview || !app.store()?.has_unchecked_suggestions()? {
        return Ok(());
    }
    let writer = app.writer()?;
    let store = app.store()?;
    // The owner may have answered some already.
    let before = app.current_suggestions()?;
    store.atomically(|| before.save(store))?;
    app.apply_ticks(&writer)?;
    let mut suggestions = app.current_suggestions()?;
    if suggestions.has_unchecked(Job::Reflect) {
        reflect::recheck(app, &mut suggestions)?;
    }
    if suggestions.has_unchecked(Job::Tidy) {
        suggestions.add_all(Job::Tidy, tidy::find(app, true)?.suggestions);
    }
    suggestions.withdraw_unchecked();
    suggestions.advance(app.history()?);
    store.atomically(|| suggestions.save(store))
}
