//! Saves the lasting things in one turn of the user's to today's note.

use anyhow::Result;
use serde::Serialize;

use super::context::without_injected;
use super::remember::{Appended, Remembering, append_to_note, bullet_of, repeated_line};
use crate::app::App;
use crate::history::Operation;
use crate::secrets;
use crate::store::OperationKind;
use crate::text::{Language, phrase};
use crate::workspace::{Citation, Labels, capture};

/// A turn with more than this is a document of rules, which belongs in the agent's instructions.
const MAX_SENTENCES: usize = 8;

#[derive(Serialize)]
pub struct Captured {
    pub saved: Vec<Citation>,
}

pub fn capture(app: &App, turn: &str, is_dry_run: bool) -> Result<Captured> {
    let sentences = capture::lasting_sentences(&without_injected(turn));
    let mut saved: Vec<Citation> = Vec::new();
    if sentences.is_empty() || sentences.len() > MAX_SENTENCES {
        return Ok(Captured { saved });
    }
    // It is held from the look for a repeat on, so that two hooks at once save a sentence once.
    let writer = (!is_dry_run).then(|| app.writer()).transpose()?;
    let today = app.clock.today();
    for sentence in sentences {
        let Some(text) = as_new_line(app, &secrets::mask(&sentence))? else { continue };
        let request = Remembering { text: &text, labels: Labels::default(), priority: None, is_auto: true };
        let bullet = bullet_of(&request, &text, today);
        let mut line = append_to_note(app, today, &bullet)?.line;
        if let Some(writer) = &writer {
            writer.commit(|_| {
                let Appended { edits, line: added } = append_to_note(app, today, &bullet)?;
                line = added;
                Ok(Operation::new(OperationKind::Remember, format!("captured {}:{}", line.path, line.line), edits))
            })?;
        }
        saved.push(line);
    }
    Ok(Captured { saved })
}

/// The sentence with a mark of whose it is, as "I" in a note is otherwise the agent. There is none if memory has it.
fn as_new_line(app: &App, sentence: &str) -> Result<Option<String>> {
    let language = Language::of([sentence]);
    let marked = [sentence.trim_end_matches(['.', '!']), &phrase(language, "users-words", &[])].join(language.gap());
    for text in [sentence, &marked] {
        if repeated_line(app, text, &Labels::default())?.is_some() {
            return Ok(None);
        }
    }
    Ok(Some(marked))
}
