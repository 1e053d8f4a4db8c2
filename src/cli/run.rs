//! `--run-once`.

use anyhow::Result;

use super::args::{Jobs, RunOnce};
use super::output::{self, AlreadyPrinted, Output, lines};
use super::review::headline;
use crate::api::results::Failed;
use crate::api::run::{RunResult, Runner, Runs, start_sending_code};
use crate::app::App;
use crate::config::Job;
use crate::jobs::{Options, Outcome, Plan};
use crate::text::{Language, count, one_line, phrase, shorten};

const MAX_LISTED: usize = 10;

pub fn once(app: &App, out: Output, jobs: Jobs, args: &RunOnce) -> Result<()> {
    let usual = Options::default();
    let runner =
        Runner::new(app, Options { since: args.since, seed: args.seed.unwrap_or(usual.seed), ..usual }, args.dry_run)?;
    let run = |job: Job| runner.run(job).inspect(|outcome| output::warn(&outcome.warnings));
    let outcome = match jobs {
        Jobs::Reflect => run(Job::Reflect)?,
        Jobs::Dream => run(Job::Dream)?,
        Jobs::Expire => run(Job::Expire)?,
        Jobs::Tidy => run(Job::Tidy)?,
        Jobs::Drift if args.dry_run || app.config.answerer().is_none() => run(Job::Drift)?,
        Jobs::Drift => start_sending_code(app).and_then(|()| run(Job::Drift))?,
        Jobs::All => return run_each(app, out, run),
    };
    out.show(app, &outcome, || summary(app, &outcome))
}

/// A job that fails does not stop the next. The first failure gives the exit code.
fn run_each(app: &App, out: Output, run: impl Fn(Job) -> Result<Outcome>) -> Result<()> {
    let mut all = Runs::default();
    let mut first_error: Option<anyhow::Error> = None;
    for job in app.jobs() {
        match run(job) {
            Ok(outcome) => {
                out.print_unless_json(&summary(app, &outcome))?;
                all.runs.push(RunResult::Ran(Box::new(outcome)));
            }
            Err(error) => {
                let error = error.context(format!("{job} failed"));
                all.runs.push(RunResult::Failed {
                    job,
                    failed: Failed::of(&error),
                    suggestions: [],
                    warnings: app.warnings.take(),
                });
                Output { is_json: false }.fail(&error);
                first_error.get_or_insert(error);
            }
        }
    }
    match first_error {
        Some(error) if out.is_json => out.show_failure(app, all, "", &error),
        Some(error) => Err(AlreadyPrinted { exit_code: output::exit_code(&error) }.into()),
        None => out.show(app, all, String::new),
    }
}

pub fn summary(app: &App, outcome: &Outcome) -> String {
    let dry = if outcome.dry_run { ", dry run" } else { "" };
    let mut text = format!("{} ({} engine{dry}). {}\n", outcome.job, outcome.engine, outcome.summary);
    match &outcome.plan {
        Plan::Dream { fragments } => {
            text += &listed(fragments, usize::MAX, |line| shorten(&line.citation.to_string(), 110))
        }
        Plan::Expire(moves) => {
            // A dry run has no report, so it lists every move.
            let most = if outcome.dry_run { usize::MAX } else { MAX_LISTED };
            text += &listed(&moves.archived, most, |moved| {
                one_line(&format!("{} → {}", shorten(moved.label(), 70), moved.to))
            });
        }
        Plan::Reflect { .. } | Plan::Tidy { .. } | Plan::Drift {} => {}
    }
    text.extend(outcome.autopilot.iter().map(output::done_by_the_autopilot));
    if !outcome.suggestions.is_empty() {
        text += &format!("{}:\n", count(outcome.suggestions.len(), "open suggestion"));
        let most = if outcome.job == Job::Tidy { usize::MAX } else { MAX_LISTED };
        text += &listed(&outcome.suggestions, most, headline);
    }
    if let Plan::Reflect { unread_lines: Some(unread @ 1..) } = outcome.plan {
        text += &(phrase(Language::English, "unread-lines", &[&unread]) + "\n");
    }
    if let Some(waiting @ 1..) = outcome.questions {
        text += &format!("Questions that wait for the agent: {waiting}. `memsleep questions` prints them.\n");
    }
    if outcome.usage.calls > 0 {
        text += &format!(
            "The model took {} tokens in {}.\n",
            outcome.usage.tokens,
            count(outcome.usage.calls as usize, "call")
        );
    }
    if let Some(report) = &outcome.report {
        text += &format!("Report: {}\n", app.workspace.root.join(&**report).display());
    }
    text
}

fn listed<T>(items: &[T], most: usize, show: impl Fn(&T) -> String) -> String {
    let mut text = lines(items.iter().take(most), |item| format!("  {}", show(item)));
    if items.len() > most {
        text += &format!("  … and {} more\n", items.len() - most);
    }
    text
}
