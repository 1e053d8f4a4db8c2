//! What there is to tell of one workspace, and what of it is new.

use anyhow::Result;

use crate::api::status;
use crate::app::App;
use crate::base::{OperationId, WordingKey};
use crate::config::Job;
use crate::history::trust::unloaded;
use crate::history::{Record, standing_changes, wipes};
use crate::llm::estimate_tokens;
use crate::review::{Phrase, Suggestion};
use crate::store::{Lock, LockName, OperationKind, Status, Trouble, Wipe};
use crate::text::dates;

/// What expire did longer ago is no news.
const RECENT_DAYS: i64 = 35;
/// With no daemon, a reflect that has not run for so long has been forgotten.
const STALLED_DAYS: i64 = 3;

pub enum News {
    /// By the autopilot, in this operation.
    Applied(Suggestion, OperationId),
    Archived(Record),
    ForTheOwner(Suggestion),
    /// Under a name that it keeps for as long as it lasts.
    Trouble(String, Phrase),
}

impl News {
    /// It is told again only when its version is another.
    pub fn subject_and_version(&self) -> (String, String) {
        match self {
            Self::Applied(item, operation) => (format!("applied {}", item.id), operation.to_string()),
            Self::Archived(record) => (format!("archived {}", record.id), String::new()),
            Self::ForTheOwner(item) => {
                let words = item.new_texts().chain(item.steps.iter().filter_map(|step| Some(&*step.removed()?.text)));
                (format!("open {}", item.id), WordingKey::of(words.filter(|_| item.job != Job::Tidy)).to_string())
            }
            Self::Trouble(name, _) => (name.clone(), String::new()),
        }
    }
}

/// All that holds now, told or not. `answers_by_hand` says that no question is answered until the owner asks for it.
pub fn all_news(app: &App, answers_by_hand: bool) -> Result<Vec<News>> {
    let suggestions = app.current_suggestions()?;
    let applied = |item: &Suggestion| Some(News::Applied(item.clone(), item.by_autopilot()?.operation.clone()));
    let mut accepted: Vec<&Suggestion> =
        suggestions.all().filter(|item| item.status == Status::Accepted && !item.is_forgotten).collect();
    accepted.sort_by_key(|item| (std::cmp::Reverse(item.by_autopilot().map(|acceptance| acceptance.day)), item.kind));
    let mut news: Vec<News> = accepted.into_iter().filter_map(applied).collect();

    let is_recent = |record: &Record| dates::days(app.clock.day_of(record.at), app.clock.today()) <= RECENT_DAYS;
    let changes = standing_changes(app.store()?)?.into_iter().take_while(is_recent);
    news.extend(changes.filter(|record| record.kind == OperationKind::Expire).map(News::Archived));
    let open = suggestions.open().into_iter().filter(|item| item.needs_a_person() && !item.is_unchecked);
    news.extend(open.cloned().map(News::ForTheOwner));
    news.extend(troubles_of_the_files(app)?);
    news.extend(troubles_of_the_jobs(app)?);
    news.extend(trouble_of_the_model(app, answers_by_hand)?);
    Ok(news)
}

fn troubles_of_the_files(app: &App) -> Result<Vec<News>> {
    let wiped =
        wipes::standing(app.history()?)?.into_iter().map(|Wipe { path, entries, removed, operation, .. }| {
            News::Trouble(
                format!("wipe {operation}"),
                Phrase::new("news-wiped", &[&path, &entries, &removed, &operation, &path]),
            )
        });
    let unloaded = unloaded::core_files(app.history()?).into_iter().map(|file| {
        let key = if file.still_loaded { "news-soon-unloaded" } else { "news-unloaded" };
        News::Trouble(format!("{key} {}", file.path), Phrase::new(key, &[&file.path]))
    });
    Ok(wiped.chain(unloaded).collect())
}

fn troubles_of_the_jobs(app: &App) -> Result<Vec<News>> {
    let store = app.store()?;
    let mut news = Vec::new();
    for job in app.jobs() {
        let Some(last) = store.last_run(job)? else { continue };
        let day = app.clock.day_of(last.at);
        let is_stalled =
            || dates::days(day, app.clock.today()) >= STALLED_DAYS && !Lock::is_held(&store.dir, LockName::Daemon);
        if !last.ok {
            news.push(News::Trouble(job.to_string(), Phrase::new("news-failed", &[&job, &last.summary])));
        } else if job == Job::Reflect && app.config.schedule.cron(job)?.is_some() && is_stalled() {
            news.push(News::Trouble("stalled".into(), Phrase::new("news-stalled", &[&day])));
        }
    }
    let awaits_consent =
        app.config.answerer().is_some() && store.last_run(Job::Drift)?.is_some() && !store.sends_code()?;
    if let Some(project) = app
        .workspace
        .project
        .as_ref()
        .filter(|_| awaits_consent && app.config.schedule.cron(Job::Drift).is_ok_and(|cron| cron.is_some()))
    {
        news.push(News::Trouble("code".into(), Phrase::new("news-code-unsent", &[&project.display()])));
    }
    let held_back = store.trouble(Trouble::Autopilot)?.filter(|_| app.config.review.autopilot);
    news.extend(held_back.map(|why| News::Trouble("autopilot".into(), Phrase::new("news-held-back", &[&why]))));
    Ok(news)
}

fn trouble_of_the_model(app: &App, answers_by_hand: bool) -> Result<Option<News>> {
    let waiting = app.waiting_questions()?;
    let Some(oldest) = waiting.first() else { return Ok(None) };
    let (name, phrase) = match app.store()?.trouble(Trouble::Model)? {
        Some(why) => ("model".to_owned(), Phrase::new("news-model-failed", &[&why])),
        None if answers_by_hand => {
            let tokens: usize = waiting.iter().map(|question| estimate_tokens(&question.prompt)).sum();
            (format!("questions {}", oldest.asked), Phrase::new("news-questions", &[&waiting.len(), &tokens]))
        }
        None if status::overdue_questions(app)?.is_empty() => return Ok(None),
        None => ("model".to_owned(), Phrase::new("news-unanswered", &[&oldest.asked])),
    };
    Ok(Some(News::Trouble(name, phrase)))
}
