//! `digest`: what the owner has not been told yet, in a few lines for all workspaces.

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::Serialize;

use super::news::{News, all_news};
use super::wording::{Composer, Message, Reader};
use crate::agents::Agent;
use crate::api::status::missing_workspaces;
use crate::app::App;
use crate::base::explain;
use crate::history::audit;
use crate::jobs::next_after;
use crate::review::{Phrase, notify};
use crate::store::{Store, Trouble};

/// For each workspace, of the changes and of the items for the owner.
const MOST_SHOWN: usize = 5;

#[derive(Default, Serialize)]
pub struct Digest<'a> {
    /// Its text is empty if there is no news.
    #[serde(flatten)]
    pub message: Message,
    /// For each workspace, the subjects and versions of all its news, told before or not.
    #[serde(skip)]
    covers: Vec<(&'a App, Vec<(String, String)>)>,
}

impl<'a> Digest<'a> {
    /// With `only_if_due`, a workspace is left out unless `schedule.digest` has come round since its last.
    pub fn of(apps: &'a [App], reader: Reader, only_if_due: bool) -> Self {
        let mut digest = Self::default();
        let known = apps.iter().filter(|app| Store::exists_in(&app.workspace.state_dir));
        let (working, broken): (Vec<&App>, Vec<&App>) = known.partition(|app| app.store().is_ok());
        // One that cannot be opened cannot note what was told, so the first that works speaks for it.
        let mut lost: Vec<String> = broken.iter().map(|app| app.workspace.root.display().to_string()).collect();
        lost.extend(apps.first().filter(|_| reader.0.is_none()).map(missing_workspaces).unwrap_or_default());
        broken.iter().for_each(|app| app.warnings.extend(app.store().err().map(|error| explain(&error))));
        for app in working {
            let of_others =
                lost.drain(..).map(|root| News::Trouble(format!("lost {root}"), Phrase::new("news-lost", &[&root])));
            if let Err(error) = digest.add(app, of_others.collect(), reader, only_if_due, apps.len() > 1) {
                app.warnings.add(format!("no digest of {}: {}", app.workspace.root.display(), explain(&error)));
            }
        }
        digest
    }

    fn add(
        &mut self,
        app: &'a App,
        of_others: Vec<News>,
        reader: Reader,
        only_if_due: bool,
        is_one_of_several: bool,
    ) -> Result<()> {
        let store = app.store()?;
        if only_if_due {
            let first_record = || audit::first(store).ok().flatten().map(|record| record.at);
            if !store.digested_at()?.or_else(first_record).is_some_and(|last| is_due(app, last)) {
                return Ok(());
            }
        }
        app.record_outside_edits();
        let mut news = all_news(app, reader.0 == Some(Agent::ClaudeCode))?;
        news.extend(of_others);
        let keys: Vec<(String, String)> = news.iter().map(News::subject_and_version).collect();
        let told = store.told()?;
        let is_new = |(_, (subject, version)): &(&News, &(String, String))| told.get(subject) != Some(version);
        let new: Vec<&News> = news.iter().zip(&keys).filter(is_new).map(|(piece, _)| piece).collect();
        if !new.is_empty() {
            let mut composer = Composer::new(&mut self.message, reader, app)?;
            composer.title(app, is_one_of_several);
            composer.tell(&new, MOST_SHOWN);
        }
        self.covers.push((app, keys));
        Ok(())
    }

    /// A trouble that is over is forgotten here, so that it is news if it comes back.
    pub fn mark_as_told(&self) -> Result<()> {
        for (app, keys) in self.covers.iter().filter(|(app, _)| !app.is_preview) {
            app.transaction(|store| {
                store.start_digest(app.clock.now())?;
                keys.iter().try_for_each(|(subject, version)| store.add_told(subject, version))
            })?;
        }
        Ok(())
    }
}

/// A time in the future was noted under a wrong clock.
pub fn is_due(App { config, clock, .. }: &App, last: Timestamp) -> bool {
    let Ok(Some(cron)) = config.schedule.digest_cron() else { return false };
    last > clock.now() || next_after(&cron, clock.zone(), last).is_some_and(|next| next <= clock.now())
}

/// Gives what is due to `digest.command`. It counts as told only if that succeeds.
pub fn send_digest(apps: &[App]) -> Result<()> {
    let digest = Digest::of(apps, Reader(None), true);
    if let Some(app) = apps.first().filter(|_| !digest.message.text.is_empty()) {
        let sent = notify(&app.config.digest, &digest.message.text)
            .context("`digest.command` failed, and will be tried again");
        let why = sent.as_ref().err().map(|error| format!("{error:#}"));
        app.transaction(|store| store.set_trouble(Trouble::Digest, why.as_deref()))?;
        sent?;
    }
    digest.mark_as_told()
}
