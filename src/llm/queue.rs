//! The queue. Every question is stored, and every reply comes back through `answer`, whoever gives it.

use std::collections::HashMap;

use anyhow::Result;
use jiff::civil::Date;

use super::answer::Answer;
use super::kind::{QuestionKind, Taken};
use super::model::StrongModel;
use super::question::Question;
use super::schema::ReplySchema;
use crate::app::App;
use crate::base::refused;
use crate::config::Answerer;
use crate::store::{Store, StoredQuestion, Usage};
use crate::text::{key_of, short_id};

/// What one run of a job puts its questions into.
pub struct Queue<'a> {
    pub app: &'a App,
    pub answerer: Answerer,
    /// Without one, the questions wait for the agent.
    model: Option<StrongModel>,
    /// For each kind, since when it has waited, and how many this run has put.
    put_so_far: HashMap<&'static str, (Date, u16)>,
}

impl<'a> Queue<'a> {
    /// `calls_spent` is what earlier tries of the same run took from the budget.
    pub fn new(app: &'a App, answerer: Answerer, calls_spent: u32) -> Result<Self> {
        let model = (answerer == Answerer::Llm).then(|| StrongModel::of(app, calls_spent)).transpose()?;
        Ok(Self { app, answerer, model, put_so_far: HashMap::new() })
    }

    /// What the questions of a kind that nobody has answered are about.
    pub fn unanswered<K: QuestionKind>(&self) -> Result<Vec<K>> {
        let stored = stored_of::<K>(self.app.store()?)?;
        stored.into_iter().map(|question| Ok(serde_json::from_value(question.subject)?)).collect()
    }

    /// Whether `llm.max_calls` allows one more. A run's first is always put, so that a spent budget is an error.
    pub fn has_room<K: QuestionKind>(&self) -> bool {
        match &self.model {
            Some(StrongModel { budget, .. }) => budget.allows_a_call() || budget.usage.calls == 0,
            None => self.put_so_far.get(K::NAME).is_none_or(|(_, count)| *count < self.app.config.llm.max_calls),
        }
    }

    /// Stores a question. A configured model answers it at once, and then this returns what that came to.
    pub fn put<K: QuestionKind>(&mut self, subject: &K, question: &Question) -> Result<Option<Taken>> {
        let stored = self.app.transaction(|store| self.add(store, subject, question))?;
        let Some(model) = &mut self.model else { return Ok(None) };
        let taken = answer::<K>(self.app, &stored, model.ask(question)?)?;
        model.budget.usage.dropped += taken.dropped;
        Ok(Some(taken))
    }

    /// A run asks about all that is unanswered, so its first question of a kind takes the place of the earlier ones.
    fn add<K: QuestionKind>(&mut self, store: &Store, subject: &K, question: &Question) -> Result<StoredQuestion> {
        let (asked, count) = self.put_so_far.entry(K::NAME).or_insert((self.app.clock.today(), 0));
        if *count == 0 {
            for earlier in stored_of::<K>(store)? {
                store.remove_question(&earlier.id)?;
                if earlier.answerer == self.answerer {
                    *asked = earlier.asked.min(*asked);
                }
            }
        }
        *count += 1;
        let subject = serde_json::to_value(subject)?;
        let stored = StoredQuestion {
            // It stays while the ids in the prompt mean the same, so a reply that is on its way is still good.
            id: short_id(key_of([K::NAME, &subject.to_string()]), 8).into(),
            kind: K::NAME.to_owned(),
            job: K::JOB,
            answerer: self.answerer,
            asked: *asked,
            prompt: question.text(),
            subject,
        };
        store.add_question(&stored)?;
        Ok(stored)
    }

    pub fn usage(&self) -> Usage {
        self.model.as_ref().map(|model| model.budget.usage).unwrap_or_default()
    }
}

fn stored_of<K: QuestionKind>(store: &Store) -> Result<Vec<StoredQuestion>> {
    Ok(store.questions()?.into_iter().filter(|question| question.kind == K::NAME).collect())
}

/// Takes the question off the queue and stores what the answer comes to, or does neither. So of two answers, one counts.
pub fn answer<K: QuestionKind>(app: &App, question: &StoredQuestion, answer: Answer) -> Result<Taken> {
    app.transaction(|store| {
        if !store.remove_question(&question.id)? {
            return Err(no_such_question(&question.id));
        }
        K::deserialize(&question.subject)?.take(answer.into_reply()?, app, question.answerer)
    })
}

/// The same for a reply as the agent gives it.
pub fn answer_in_words<K: QuestionKind>(app: &App, question: &StoredQuestion, reply: &str) -> Result<Taken> {
    let schema = ReplySchema::of::<K::Reply>(K::PROMPT);
    let given = Answer::read(reply, &schema).map_err(|flaw| {
        let lists = schema.lists().collect::<Vec<&str>>().join(", ");
        let hint =
            format!("Give the one JSON object that the prompt asks for, with {lists}. The question still waits.");
        refused(format!("the reply {flaw}"), hint)
    })?;
    answer::<K>(app, question, given)
}

/// The one that waits for the agent under an id that somebody typed.
pub fn find_question(app: &App, id: &str) -> Result<StoredQuestion> {
    let mut waiting = app.waiting_questions()?.into_iter();
    waiting.find(|question| question.id.eq_ignore_ascii_case(id.trim())).ok_or_else(|| no_such_question(id))
}

fn no_such_question(id: &str) -> anyhow::Error {
    let hint =
        "It may have been answered already, or be part of a newer one. `memsleep questions` lists those that wait.";
    refused(format!("no question `{id}` waits"), hint)
}
