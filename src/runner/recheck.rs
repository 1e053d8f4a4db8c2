//! Judges again what the word rules of an earlier release have left open, before anybody can accept it.

use anyhow::Result;

use super::{reflect, tidy};
use crate::config::Job;
use crate::site::Site;

/// It asks no model. What is still found keeps its id, and the rest is withdrawn.
pub fn recheck_old_findings(site: &Site) -> Result<()> {
    if site.is_preview || !site.store()?.has_unchecked_suggestions()? {
        return Ok(());
    }
    let writer = site.writer()?;
    let store = site.store()?;
    // The owner may have answered some already.
    let before = site.current_suggestions()?;
    store.atomically(|| before.save(store))?;
    site.apply_ticks(&writer)?;
    let mut suggestions = site.current_suggestions()?;
    if suggestions.has_unchecked(Job::Reflect) {
        reflect::recheck(site, &mut suggestions)?;
    }
    if suggestions.has_unchecked(Job::Tidy) {
        suggestions.add_all(Job::Tidy, tidy::plan_without_asking(site)?.findings);
    }
    suggestions.withdraw_unchecked();
    suggestions.advance(site.history()?);
    store.atomically(|| suggestions.save(store))
}
