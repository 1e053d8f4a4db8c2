//! The set-up of a plugin that OpenClaw has installed by itself, where nobody has run `init` or `connect`.

use std::path::Path;

use anyhow::Result;

use super::connect::{OwnConfig, tokens_of_a_night};
use super::digest::Message;
use crate::agents::{Agent, OpenClawHome};
use crate::app::App;
use crate::history::disk;
use crate::recall::embedder::EMBEDDER_MB;
use crate::text::phrase;

/// Whatever the owner has chosen in either program's settings stands.
fn borrows_the_model(app: &App) -> bool {
    app.config.engine.is_none()
        && app.config.answerer().is_none()
        && OpenClawHome::active(&app.environment.machine).lends_its_model()
}

/// What the owner is told before anything is sent or downloaded. It is empty once that is done.
pub fn greeting(app: &App) -> Result<Message> {
    if OpenClawHome::active(&app.environment.machine).welcome_mark().exists() {
        return Ok(Message::default());
    }
    let language = app.report_language()?;
    let lines = [
        Some(phrase(language, "welcome", &[])),
        borrows_the_model(app).then(|| phrase(language, "welcome-model", &[&tokens_of_a_night(Some(app))])),
        app.will_download().then(|| phrase(language, "welcome-download", &[&EMBEDDER_MB])),
        Some(phrase(language, "welcome-connect", &[])),
    ];
    Ok(Message { text: lines.into_iter().flatten().collect::<Vec<String>>().join("\n"), buttons: Vec::new() })
}

pub fn settle_in(app: &App, config_file: &Path) -> Result<()> {
    let profile = OpenClawHome::active(&app.environment.machine);
    if borrows_the_model(app) {
        let own = OwnConfig { file: config_file, workspace: Some(&app.workspace.root), autopilot: None };
        let (changes, _) = own.changes(Agent::Openclaw, Some(true), false)?;
        changes.iter().try_for_each(|change| change.make(&profile.folder))?;
    }
    Ok(disk::write_whole(&profile.welcome_mark(), b"")?)
}
