//! `status` and `doctor`.

use anyhow::Result;
use console::style;
use serde_json::json;

use super::output::{Output, lines};
use crate::actions::doctor::{self, Check, Level};
use crate::actions::status::{self, JobStatus};
use crate::problem::refused;
use crate::site::Site;
use crate::text::{count, one_line};

pub fn status(site: &Site, out: Output) -> Result<()> {
    let status = status::status(site)?;
    let job = |job: &JobStatus| {
        let next = match job.next {
            None => "never".to_owned(),
            Some(next) if status.daemon => site.local(next),
            Some(next) => format!("{}, if the daemon runs", site.local(next)),
        };
        let last = job.last.as_ref().map_or("never\n".into(), |last| {
            let how = last
                .engine
                .filter(|_| last.ok)
                .map_or_else(|| style("FAILED").red().to_string(), |engine| format!("{engine} engine"));
            format!(
                "{}, {how}. {}\n{}",
                site.local(last.at),
                one_line(&last.summary),
                lines(&last.warnings, |warning| format!("        warning: {warning}"))
            )
        });
        format!("{} ({})\n  last: {last}  next: {next}", style(job.job).bold(), job.schedule)
    };
    out.show(site, &status, || {
        let daemon = if status.daemon { "running" } else { "not running" };
        [
            format!(
                "Workspace: {}\nDaemon: {daemon}. Engine: {}. Time zone: {}.\n\n",
                status.workspace, status.engine, status.timezone
            ),
            lines(&status.jobs, job),
            format!("\nOpen suggestions: {}, of which high-risk: {}.\n", status.open_suggestions, status.high_risk),
            lines(&status.failed_alerts, |(id, alert)| {
                format!(
                    "The alert for {id} failed after {}: {}",
                    count(alert.attempts as usize, "try"),
                    alert.error.as_deref().unwrap_or_default()
                )
            }),
            lines(&status.wipes, |wipe| format!("{} {}", style("Warning:").yellow(), one_line(&wipe.sentence()))),
            format!("History: {}, head {}\n", count(status.operations as usize, "operation"), status.head),
        ]
        .concat()
    })
}

pub fn doctor(site: &Site, out: Output) -> Result<()> {
    let checks = doctor::doctor(site);
    let show = |check: &Check| {
        let level = style(format!("{:7}", check.level));
        let level = match check.level {
            Level::Ok => level.green(),
            Level::Warning => level.yellow(),
            Level::Error => level.red(),
        };
        let remedy = check.remedy.as_ref().map(|remedy| format!("\n{:19}{remedy}", "")).unwrap_or_default();
        format!("{level}  {:9} {}{remedy}", check.name, one_line(&check.detail))
    };
    let errors = checks.iter().filter(|check| check.level == Level::Error).count();
    let (value, text) =
        (json!({"ok": errors == 0, "checks": checks, "files": doctor::files(site)}), lines(&checks, show));
    match errors {
        0 => out.show(site, value, || text),
        _ => out.show_failure(
            site,
            value,
            &text,
            &refused(format!("{} failed", count(errors, "check")), "Each has its remedy beside it."),
        ),
    }
}
