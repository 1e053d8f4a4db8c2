//! The three jobs. Each turns files, configuration and time into a plan; a dry run stops there.

mod dream;
mod expire;
mod reflect;
mod report;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::config::{Engine, Job};
use crate::history::Writer;
use crate::history::audit::{self, Head};
use crate::models::{self, Chat, Fetch, Model, Usage};
use crate::recall::Line;
use crate::review::{Book, Phrase, Suggestion, View, alert, files, morning, ticks};
use crate::site::Site;
use crate::store::Lock;
use crate::text::Language;
use crate::workspace::{Document, WorkspacePath};
pub use expire::Archived;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub since: Option<jiff::civil::Date>,
    pub seed: Option<u64>,
    /// The model calls that failed tries of this run have made.
    pub calls_spent: u32,
}

/// What a job found.
struct Plan<'a> {
    engine: Engine,
    language: Language,
    summary: Phrase,
    findings: Vec<Suggestion>,
    fragments: Option<Vec<Line>>,
    moves: Option<expire::Moves>,
    /// Stores the job's own bookkeeping, in the transaction that stores its suggestions.
    keep: Box<dyn Fn() -> Result<()> + 'a>,
}

impl Plan<'_> {
    fn new(engine: Engine, language: Language, summary: Phrase, findings: Vec<Suggestion>) -> Self {
        Self { engine, language, summary, findings, fragments: None, moves: None, keep: Box::new(|| Ok(())) }
    }
}

#[derive(Serialize)]
pub struct Outcome {
    pub job: Job,
    pub engine: Engine,
    pub report: Option<WorkspacePath>,
    pub dry_run: bool,
    pub summary: String,
    pub suggestions: Vec<View>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fragments: Option<Vec<Line>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archived: Option<Vec<expire::Archived>>,
    pub usage: Usage,
}

/// A job's latest run, for `status`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastRun {
    pub at: Timestamp,
    pub ok: bool,
    pub engine: Option<Engine>,
    /// What it did, or why it failed.
    pub summary: String,
    pub warnings: Vec<String>,
    pub usage: Usage,
}

pub fn last_run(site: &Site, job: Job) -> Result<Option<LastRun>> {
    site.store()?.get("run", &job.to_string())
}

/// Notes a run whose process ended before it could do so itself.
pub fn note_crash(site: &Site, job: Job, status: &str) -> Result<()> {
    let summary = format!("its process ended with {status}. If memory ran out, raise `models.spare_mib`.");
    site.store()?.set(
        "run",
        &job.to_string(),
        &LastRun { at: site.now(), ok: false, engine: None, summary, warnings: Vec::new(), usage: Usage::default() },
    )
}

/// Runs a job. Without the job lock it is a dry run.
pub fn run(site: &Site, job: Job, options: Options, lock: Option<&Lock>) -> Result<Outcome> {
    let mut chat = None;
    let before = Head::of(site.store()?)?;
    let result = attempt(site, job, options, lock, &mut chat).map_err(|error| with_what_stands(site, &before, error));
    if lock.is_some() {
        let (summary, usage) =
            (result.as_ref().map_or_else(crate::problem::explain, |outcome| outcome.summary.clone()), usage_of(&chat));
        let (engine, warnings) =
            (result.as_ref().ok().map(|outcome| outcome.engine), site.warnings().into_iter().take(20).collect());
        let saved = site.store()?.set(
            "run",
            &job.to_string(),
            &LastRun { at: site.now(), ok: result.is_ok(), engine, summary, warnings, usage },
        );
        site.warn_all(saved.err().map(|error| format!("the run was not noted for `status`: {error:#}")));
    }
    result.map(|outcome| Outcome { warnings: site.take_warnings(), ..outcome })
}

/// Adds to an error that expire had moved its files before it.
fn with_what_stands(site: &Site, before: &Head, error: anyhow::Error) -> anyhow::Error {
    let records = site.store().and_then(|store| audit::since(store, before)).unwrap_or_default();
    match records.into_iter().find(|record| record.kind == crate::history::Kind::Expire) {
        Some(done) => error.context(format!("expire {} (operation {}), and then failed", done.summary, done.id)),
        None => error,
    }
}

fn usage_of(chat: &Option<Chat>) -> Usage {
    chat.as_ref().map(|chat| chat.usage).unwrap_or_default()
}

fn attempt<'a>(
    site: &'a Site,
    job: Job,
    options: Options,
    lock: Option<&Lock>,
    chat: &mut Option<Chat<'a>>,
) -> Result<Outcome> {
    if lock.is_some() {
        ticks::apply(&Writer::take(site)?)?;
    }
    if site.config.engine() == Engine::Llm && job != Job::Expire {
        *chat = Some(Chat::new(site, options.calls_spent)?);
    }
    // Expire needs no model, so it plans under the write lock. The others must not hold it while they think.
    let mut writer = lock.filter(|_| job == Job::Expire).map(|_| Writer::take(site)).transpose()?;
    // A dry run cannot store the portions, so it holds them.
    let mut held: Vec<reflect::Portion> = Vec::new();
    let mut keep = |portion: reflect::Portion| match lock {
        Some(_) => store_portion(site, portion),
        None => {
            held.push(portion);
            Ok(())
        }
    };
    let mut plan = match job {
        Job::Reflect => reflect::plan(site, options, chat.as_mut(), &mut keep)?,
        Job::Dream => dream::plan(site, options, chat.as_mut())?,
        Job::Expire => expire::run(site, writer.as_ref())?,
    };
    if lock.is_some() && writer.is_none() {
        writer = Some(Writer::take(site)?);
    }
    let mut book = Book::load(site)?;
    book.advance();
    held.iter_mut().for_each(|portion| enter(&mut book, portion));
    book.add_all(job, std::mem::take(&mut plan.findings));
    book.advance();
    morning::take_turns(site, &mut book, job);
    let open: Vec<&Suggestion> = book.open().into_iter().filter(|item| item.job == job).collect();
    if let Some((writer, lock)) = writer.zip(lock) {
        site.store()?.atomically(|| {
            site.store()?.set("review", "language", &plan.language)?;
            book.save().and_then(|()| (plan.keep)())
        })?;
        report::write(&writer, job, &plan, &book, usage_of(chat))?;
        files::prune(&writer, &book, job)?;
        files::refresh(&writer)?;
        drop(writer);
        alert::deliver(site, lock)?;
    }
    Ok(Outcome {
        job,
        engine: plan.engine,
        report: lock.map(|_| files::report_path(site, job)),
        dry_run: lock.is_none(),
        summary: plan.summary.worded(Language::English, str::to_owned),
        suggestions: open.iter().map(|item| item.view(plan.language)).collect(),
        warnings: Vec::new(),
        fragments: plan.fragments,
        archived: plan.moves.map(|moves| moves.archived),
        usage: usage_of(chat),
    })
}

fn enter(book: &mut Book, portion: &mut reflect::Portion) {
    portion.answered.iter().for_each(|(id, remark)| book.close(id, remark.clone()));
    portion.findings.drain(..).for_each(|finding| drop(book.add(finding)));
}

fn store_portion(site: &Site, mut portion: reflect::Portion) -> Result<()> {
    let _writer = Writer::take(site)?;
    let mut book = Book::load(site)?;
    book.advance();
    enter(&mut book, &mut portion);
    site.store()?.atomically(|| book.save().and_then(|()| portion.save(site)))
}

/// The configured language, or else that of these documents.
fn language_of<'a>(site: &Site, documents: impl IntoIterator<Item = &'a Document>) -> Language {
    let lines = documents.into_iter().filter(|document| !document.is_transcript()).flat_map(Document::prose);
    site.config.language.unwrap_or_else(|| Language::of(lines.map(|line| line.plain.as_str())))
}

/// Runs `work` on the configured engine, which is `rules` or `local`, and on `rules` if the models fail.
fn with_fallback<T>(site: &Site, needed: &[&Model], work: impl Fn(Engine) -> Result<T>) -> Result<(Engine, T)> {
    if site.config.engine() == Engine::Local {
        match needed
            .iter()
            .try_for_each(|model| models::ready(site, model, Fetch::IfMissing).map(drop))
            .and_then(|()| work(Engine::Local))
        {
            Ok(value) => return Ok((Engine::Local, value)),
            Err(error) => site.warn(format!("fell back to the rules engine: {}", crate::problem::explain(&error))),
        }
    }
    Ok((Engine::Rules, work(Engine::Rules)?))
}
