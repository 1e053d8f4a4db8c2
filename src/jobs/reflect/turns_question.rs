//! The question on the user's own turns: which of their sentences are worth keeping.

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::app::App;
use crate::base::TurnId;
use crate::config::{Answerer, Job};
use crate::jobs::plan::Options;
use crate::llm::{Id, List, Material, Maybe, Question, QuestionKind, Queue, Taken, estimate_tokens};
use crate::review::Phrase;
use crate::secrets;
use crate::store::WaitingTurn;
use crate::text::terms::content;
use crate::text::{one_line, reading_length};

const MAX_SENTENCE_LENGTH: usize = 400;
/// So many turns go into one question at most, so that the reply has room for all that is worth keeping.
const MOST_TURNS: usize = 120;

#[derive(Serialize, Deserialize)]
pub struct AskedTurns(Vec<TurnId>);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TurnsReply {
    #[schemars(length(max = 120))]
    keep: List<KeptSentence>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct KeptSentence {
    turn: Id,
    text: Maybe<String>,
}

/// It comes first in a night, so that a configured model reads the kept sentences as notes in the same run.
pub fn ask_about_turns(queue: &mut Queue, _: Options) -> Result<Option<Phrase>> {
    let app = queue.app;
    let mut turns = app.store()?.turns()?;
    turns.retain(|turn| !turn.is_kept);
    let mut rest = &turns[..];
    while !rest.is_empty() && queue.has_room::<AskedTurns>() {
        let mut tokens = 0;
        let fits = |turn: &&WaitingTurn| {
            tokens += estimate_tokens(&turn.text);
            tokens <= app.config.llm.batch_tokens as usize
        };
        let first;
        (first, rest) = rest.split_at(rest.iter().take(MOST_TURNS).take_while(fits).count().max(1));
        let material = Material::named([(
            "turns",
            Material::numbered('u', first.iter().map(|turn| turn.text.clone()).enumerate()),
        )]);
        let question = Question::of::<AskedTurns>(&material, first.len() * 4, &app.config.llm)?;
        queue
            .put(&AskedTurns(first.iter().map(|turn| turn.id).collect()), &question)
            .context("your turns were not read")?;
    }
    save_kept_sentences(app)?;
    Ok(None)
}

/// Writes each to the note of the day on which it was said.
pub fn save_kept_sentences(app: &App) -> Result<()> {
    for sentence in app.store()?.turns()?.into_iter().filter(|turn| turn.is_kept && !app.is_preview) {
        let writer = app.writer()?;
        app.save_users_words(Some(&writer), &sentence.text, sentence.day)?;
        app.store()?.remove_turn(sentence.id)?;
    }
    Ok(())
}

impl QuestionKind for AskedTurns {
    const NAME: &str = "turns";
    const PROMPT: &str = include_str!("../../../prompts/turns.md");
    const JOB: Job = Job::Reflect;
    type Reply = TurnsReply;

    fn take(self, reply: TurnsReply, app: &App, _: Answerer) -> Result<Taken> {
        let store = app.store()?;
        let turns = store.turns()?;
        let mut dropped = 0;
        let kept = reply.keep.checked(&mut dropped, |item| {
            let id = self.0.get(item.turn.position('u')?)?;
            let turn = turns.iter().find(|turn| turn.id == *id)?;
            let sentence = one_line(item.text.text());
            let is_the_users = one_line(&turn.text).contains(&sentence) && !content(&sentence).is_empty();
            (is_the_users && reading_length(&sentence) <= MAX_SENTENCE_LENGTH)
                .then(|| (turn.day, secrets::mask(sentence.trim_end_matches('。'))))
        });
        self.0.iter().try_for_each(|id| store.remove_turn(*id))?;
        kept.iter().try_for_each(|(day, sentence)| store.add_turn(*day, sentence, true))?;
        Ok(Taken { dropped, summary: Some(Phrase::new("did-keep-sentences", &[&kept.len()])), ..Taken::default() })
    }
}
