//! `status`, `check` and `doctor`.

use anyhow::Result;
use console::style;

use super::args::CheckFormat;
use super::output::{self, Output, lines};
use crate::api::check;
use crate::api::doctor::{self, Check, Level};
use crate::api::status::{self, JobStatus, StatusReport};
use crate::app::App;
use crate::base::{Clock, refused};
use crate::history::trust::unloaded::Unloaded;
use crate::jobs::tidy::{Fault, FaultKind};
use crate::store::LastRun;
use crate::text::{Language, count, one_line};

pub fn status(app: &App, out: Output) -> Result<()> {
    let overview = status::status(app)?;
    out.show(app, &overview, || overview_text(&overview, &app.clock))
}

pub fn status_of_all(apps: &[App], out: Output) -> Result<()> {
    let all = status::status_of_all(apps);
    let texts = all.workspaces.iter().map(|overview| overview_text(overview, &apps[0].clock));
    out.show_with(output::warnings_of(apps), &all, || texts.collect::<Vec<String>>().join("\n"))
}

fn overview_text(overview: &StatusReport, clock: &Clock) -> String {
    let StatusReport { workspace, engine, timezone, open_suggestions, high_risk, .. } = overview;
    let daemon = if overview.daemon { "running" } else { "not running" };
    let autopilot = if overview.autopilot { "on" } else { "off" };
    let mut text = format!(
        "Workspace: {workspace}\nDaemon: {daemon}. Engine: {engine}. Autopilot: {autopilot}. Time zone: {timezone}.\n\n"
    );
    text += &lines(&overview.jobs, |job| job_text(job, overview.daemon, clock));
    text += &format!("\nOpen suggestions: {open_suggestions}, of which high-risk: {high_risk}.\n");
    for (id, alert) in &overview.failed_alerts {
        let error = alert.error.as_deref().unwrap_or_default();
        text += &format!("The alert for {id} failed after {}: {error}\n", count(alert.attempts as usize, "try"));
    }
    let mut warnings: Vec<String> = overview.wipes.iter().map(|wipe| one_line(&wipe.sentence())).collect();
    warnings.extend(overview.unloaded.iter().map(|file| {
        [file.state(Language::English, &file.path), Unloaded::way_back(Language::English, &file.path)].join(" ")
    }));
    warnings.extend(overview.missing_workspaces.iter().map(|root| format!("the workspace {root} is missing.")));
    warnings.extend(overview.failed_digest.clone());
    let overdue = status::overdue_sentence(&overview.overdue_questions);
    warnings.extend(overdue.map(|sentence| format!("{sentence}. {}", status::HOW_TO_ANSWER)));
    text += &lines(warnings, |warning| format!("{} {warning}", style("Warning:").yellow()));
    text + &format!("History: {}, head {}\n", count(overview.operations as usize, "operation"), overview.head)
}

fn job_text(job: &JobStatus, has_daemon: bool, clock: &Clock) -> String {
    let last = job.last.as_ref().map_or_else(|| "never\n".to_owned(), |last| last_run_text(last, clock));
    let next = match job.next {
        None => "never".to_owned(),
        Some(next) if has_daemon => clock.local(next),
        Some(next) => format!("{}, if the daemon runs", clock.local(next)),
    };
    format!("{} ({})\n  last: {last}  next: {next}", style(job.job).bold(), job.schedule)
}

fn last_run_text(last: &LastRun, clock: &Clock) -> String {
    let how = match last.engine {
        Some(engine) if last.ok => format!("{engine} engine"),
        _ => style("FAILED").red().to_string(),
    };
    let warnings = lines(&last.warnings, |warning| format!("        warning: {warning}"));
    format!("{}, {how}. {}\n{warnings}", clock.local(last.at), one_line(&last.summary))
}

pub fn check(app: &App, out: Output, format: CheckFormat) -> Result<()> {
    let checked = check::check(app)?;
    let faults = &checked.problems;
    let text = match format {
        CheckFormat::Text => {
            lines(faults, Fault::to_string) + &lines(&checked.unchecked, |gap| format!("Note: {gap}."))
        }
        CheckFormat::Github => {
            lines(faults, |fault| annotation(app, fault))
                + &lines(&checked.unchecked, |gap| format!("::warning title=memsleep::{}", escaped(gap)))
        }
    };
    if faults.is_empty() {
        let verdict = if checked.unchecked.is_empty() { "No faults.\n" } else { "No faults in the rest.\n" };
        return out.show(app, &checked, || text + verdict);
    }
    let is_about_code =
        |fault: &Fault| matches!(fault.kind, FaultKind::GonePath | FaultKind::GoneSymbol | FaultKind::Version);
    let hint = if faults.iter().any(|fault| fault.kind == FaultKind::Secret) {
        "`memsleep purge` removes a secret, and `memsleep --run-once tidy` offers to mend most other faults."
    } else if faults.iter().any(is_about_code) {
        "`memsleep --run-once drift` offers edits. A line that is meant as it is can end in `<!-- memsleep: keep -->`."
    } else {
        "`memsleep --run-once tidy` offers to mend most faults."
    };
    let error = refused(format!("found {}", count(faults.len(), "fault")), hint);
    out.show_failure(app, &checked, &text, &error)
}

/// A workflow command, by which GitHub Actions shows a fault beside its line.
fn annotation(app: &App, Fault { path, line, message, .. }: &Fault) -> String {
    let path = app.workspace.path_in_project(path).unwrap_or_else(|| path.clone());
    let file = escaped(&path).replace(':', "%3A").replace(',', "%2C");
    format!("::error file={file},line={line},title=memsleep::{}", escaped(message))
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

pub fn doctor(app: &App, out: Output) -> Result<()> {
    let diagnosis = doctor::doctor(app);
    let text = lines(&diagnosis.checks, check_text);
    if diagnosis.ok {
        return out.show(app, &diagnosis, || text);
    }
    let errors = diagnosis.checks.iter().filter(|check| check.level == Level::Error).count();
    let error = refused(format!("{} failed", count(errors, "check")), "Each has its remedy beside it.");
    out.show_failure(app, &diagnosis, &text, &error)
}

fn check_text(check: &Check) -> String {
    let level = style(format!("{:7}", check.level));
    let level = match check.level {
        Level::Ok => level.green(),
        Level::Warning => level.yellow(),
        Level::Error => level.red(),
    };
    let remedy = check.remedy.as_ref().map(|remedy| format!("\n{:19}{remedy}", "")).unwrap_or_default();
    format!("{level}  {:9} {}{remedy}", check.name, one_line(&check.detail))
}
