//! The kinds of question, and a job's turn at putting them.

use anyhow::{Context, Result};

use super::plan::Options;
use super::{dream, drift, reflect, tidy};
use crate::app::App;
use crate::config::{Answerer, Job};
use crate::llm::{QuestionKind, Queue, Taken, answer_in_words};
use crate::review::Phrase;
use crate::store::{StoredQuestion, Usage};

/// A job puts its own in this order.
const KINDS: &[ListedKind] = &[
    listed::<reflect::AskedTurns>(reflect::ask_about_turns),
    listed::<reflect::AskedLines>(reflect::ask_about_lines),
    // Only `read` puts these.
    listed::<reflect::AskedOlder>(|_, _| Ok(None)),
    listed::<reflect::AskedAgain>(reflect::ask_for_second_looks),
    listed::<reflect::AskedTasks>(reflect::ask_about_tasks),
    listed::<dream::AskedDraw>(dream::ask_about_a_draw),
    listed::<tidy::AskedPieces>(tidy::ask_about_sections),
    listed::<drift::AskedCode>(drift::ask_about_code),
    listed::<drift::AskedDetails>(drift::ask_for_details),
];

/// Puts what there is to ask. It may give the summary of the whole run.
type Put = fn(&mut Queue, Options) -> Result<Option<Phrase>>;

struct ListedKind {
    name: &'static str,
    job: Job,
    put: Put,
    answer: fn(&App, &StoredQuestion, &str) -> Result<Taken>,
}

const fn listed<K: QuestionKind>(put: Put) -> ListedKind {
    ListedKind { name: K::NAME, job: K::JOB, put, answer: answer_in_words::<K> }
}

/// Puts a job's questions, if anybody answers any. `usage` gets what that cost, also when it fails.
pub fn put_questions(app: &App, job: Job, options: Options, usage: &mut Usage) -> Result<Option<Phrase>> {
    let mut kinds = KINDS.iter().filter(|kind| kind.job == job).peekable();
    let Some(answerer) = app.config.answerer().filter(|_| kinds.peek().is_some() && app.jobs().any(|own| own == job))
    else {
        return Ok(None);
    };
    let mut queue = Queue::new(app, answerer, options.calls_spent)?;
    let summary = kinds.try_fold(None, |summary, kind| Ok((kind.put)(&mut queue, options)?.or(summary)));
    *usage = queue.usage();
    summary
}

pub fn take_reply(app: &App, question: &StoredQuestion, reply: &str) -> Result<Taken> {
    let kind = KINDS.iter().find(|kind| kind.name == question.kind);
    let kind = kind.with_context(|| format!("there is no kind of question `{}`", question.kind))?;
    (kind.answer)(app, question, reply)
}

/// What follows an answer of the agent's, outside its transaction. A configured model's run does the same as it goes.
pub fn follow_up(app: &App, answered: &StoredQuestion) -> Result<()> {
    match answered.kind.as_str() {
        reflect::AskedTurns::NAME => reflect::save_kept_sentences(app),
        reflect::AskedLines::NAME => reflect::renew_next_question(app),
        reflect::AskedOlder::NAME => reflect::go_on_reading(app, answered),
        drift::AskedCode::NAME if !app.waiting_questions()?.iter().any(|other| other.kind == answered.kind) => {
            drift::ask_for_details(&mut Queue::new(app, Answerer::Agent, 0)?, Options::default()).map(drop)
        }
        _ => Ok(()),
    }
}
