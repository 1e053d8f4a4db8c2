//! `--run-once`.

use anyhow::Result;
use serde_json::{Value, json};

use super::args::{Jobs, RunOnce};
use super::output::{self, Output, Shown, lines};
use super::review::headline;
use crate::config::Job;
use crate::jobs::{self, Options, Outcome};
use crate::site::Site;
use crate::store::{Lock, LockName};
use crate::text::{count, one_line, shorten};

const MAX_LISTED: usize = 10;

pub fn once(mut site: Site, out: Output, jobs: Jobs, args: &RunOnce) -> Result<()> {
    site.is_preview |= args.dry_run;
    let site = &site;
    if !args.dry_run {
        site.check_writable()?;
    }
    let lock = (!args.dry_run).then(|| Lock::take(&site.store()?.dir, LockName::Job)).transpose()?;
    let run =
        |job: Job| jobs::run(site, job, Options { since: args.since, seed: args.seed, calls_spent: 0 }, lock.as_ref());
    if let Some(job) = Job::ALL.get(jobs as usize) {
        let outcome = run(*job)?;
        output::warn(&outcome.warnings);
        return out.show(site, &outcome, || summary(site, &outcome));
    }
    let (mut runs, mut failure): (Vec<Value>, Option<anyhow::Error>) = Default::default();
    for job in Job::ALL {
        match run(job) {
            Ok(outcome) => {
                output::warn(&outcome.warnings);
                output::print(&if out.is_json { String::new() } else { summary(site, &outcome) })?;
                runs.push(serde_json::to_value(outcome)?);
            }
            Err(error) => {
                let error = error.context(format!("{job} failed"));
                let [message, hint] = output::error_fields(&error);
                runs.push(json!({"job": job, "error": message, "hint": hint, "suggestions": [], "warnings": site.take_warnings()}));
                Output { is_json: false }.fail(&error);
                failure.get_or_insert(error);
            }
        }
    }
    match failure {
        Some(error) if out.is_json => out.show_failure(site, json!({"runs": runs}), "", &error),
        Some(error) => Err(Shown(output::exit_code(&error)).into()),
        None => out.show(site, json!({"runs": runs}), String::new),
    }
}

fn listed<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    let more = (items.len() > MAX_LISTED).then(|| format!("  … and {} more\n", items.len() - MAX_LISTED));
    lines(items.iter().take(MAX_LISTED), |item| format!("  {}", show(item))) + &more.unwrap_or_default()
}

pub fn summary(site: &Site, outcome: &Outcome) -> String {
    let dry = if outcome.dry_run { ", dry run" } else { "" };
    let mut text = format!("{} ({} engine{dry}). {}\n", outcome.job, outcome.engine, outcome.summary);
    text +=
        &lines(outcome.fragments.iter().flatten(), |line| format!("  {}", shorten(&line.citation.to_string(), 110)));
    let moved = |moved: &jobs::Archived| one_line(&format!("{} → {}", shorten(moved.shown(), 70), moved.to));
    // A dry run has no report, so it lists every move.
    text += &match &outcome.archived {
        Some(archived) if outcome.dry_run => lines(archived, |one| format!("  {}", moved(one))),
        archived => listed(archived.as_deref().unwrap_or_default(), moved),
    };
    if !outcome.suggestions.is_empty() {
        text += &format!(
            "{}:\n{}",
            count(outcome.suggestions.len(), "open suggestion"),
            listed(&outcome.suggestions, headline)
        );
    }
    text.extend(
        outcome.report.iter().map(|report| format!("Report: {}\n", site.workspace.root.join(&**report).display())),
    );
    text
}
