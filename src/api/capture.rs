//! Saves the lasting things in one turn of the user's to today's note, and keeps the turn for a model.

use anyhow::Result;
use serde::Serialize;

use super::context::without_injected;
use crate::app::App;
use crate::secrets;
use crate::text::terms::content;
use crate::workspace::{Citation, capture};

/// A turn with more than this is a document of rules, which belongs in the agent's instructions.
const MAX_SENTENCES: usize = 8;

#[derive(Serialize)]
pub struct Captured {
    pub saved: Vec<Citation>,
}

pub fn capture(app: &App, turn: &str, is_dry_run: bool) -> Result<Captured> {
    let (turn, today) = (without_injected(turn), app.clock.today());
    let mut sentences = capture::lasting_sentences(&turn);
    if sentences.len() > MAX_SENTENCES {
        sentences.clear();
    }
    if let Some(typed) = capture::typed_part(&turn).filter(|_| !is_dry_run && app.config.answerer().is_some()) {
        // A model would pick what is saved now once more, and cut it a little differently.
        let rest = sentences.iter().fold(typed, |rest, sentence| rest.replace(sentence, "…"));
        if !content(&rest).is_empty() {
            app.check_writable()?;
            app.store()?.add_turn(today, &secrets::mask(&rest), false)?;
        }
    }
    let mut saved: Vec<Citation> = Vec::new();
    if sentences.is_empty() {
        return Ok(Captured { saved });
    }
    // It is held from the look for a repeat on, so that two hooks at once save a sentence once.
    let writer = (!is_dry_run).then(|| app.writer()).transpose()?;
    for sentence in sentences {
        saved.extend(app.save_users_words(writer.as_ref(), &secrets::mask(&sentence), today)?);
    }
    Ok(Captured { saved })
}
