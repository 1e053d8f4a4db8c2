//! `audit`, `verify` and `rollback`.

use anyhow::Result;
use console::style;
use serde_json::json;

use super::output::{self, Output, diff_line, lines};
use crate::actions::back::{self, FileDiff};
use crate::problem::refused;
use crate::site::Site;
use crate::text::{count, one_line};

const MAX_DIFF_LINES: usize = 200;

pub fn audit(site: &Site, out: Output, number: u32) -> Result<()> {
    let records = back::audit(site, number)?;
    let show = |record: &crate::history::Record| {
        format!(
            "{}  {}  {:7}  {}",
            style(&record.id).bold(),
            site.local(record.at),
            record.channel,
            one_line(&record.summary)
        )
    };
    out.show(site, json!({"operations": records}), || lines(&records, show))
}

pub fn verify(site: &Site, out: Output) -> Result<()> {
    let verdict = crate::history::verify(site.store()?)?;
    let mut value = serde_json::to_value(&verdict)?;
    value["ok"] = verdict.problems.is_empty().into();
    let Some(first) = verdict.problems.first() else {
        let head = if verdict.rows == 0 {
            "Nothing has been recorded yet.".to_owned()
        } else {
            format!("Head: {}", verdict.head)
        };
        return out.show(site, value, || {
            format!(
                "The history is intact: {}, {}. {head}\n",
                count(verdict.rows, "operation"),
                count(verdict.texts, "stored text")
            )
        });
    };
    let hint = "Your Markdown files are not affected. Put a backup of the state folder in its place, or move it away to start a new history.";
    out.show_failure(
        site,
        value,
        &lines(&verdict.problems, |problem| one_line(problem)),
        &refused(format!("the history is damaged: {first}"), hint),
    )
}

pub fn rollback(site: &Site, out: Output, when: &str, folder: &str, is_confirmed: bool) -> Result<()> {
    let (point, files) = back::preview_rollback(site, when, folder)?;
    if files.is_empty() {
        return out.show(site, json!({"files": files, "operation": null}), || {
            "The files are as they were then, so nothing was changed.\n".into()
        });
    }
    let show = |file: &FileDiff| {
        let more = lines(file.diff.get(MAX_DIFF_LINES), |_| {
            format!("  … and {} more lines", file.diff.len() - MAX_DIFF_LINES)
        });
        format!(
            "{} ({})\n{}{more}",
            style(one_line(&file.path)).bold(),
            file.change,
            lines(file.diff.iter().take(MAX_DIFF_LINES), |line| format!("  {}", diff_line(line)))
        )
    };
    let diff = format!("Back to operation {} of {}:\n\n{}", point.id, site.local(point.at), lines(&files, show));
    output::print(if out.is_json { "" } else { &diff })?;
    if !(is_confirmed || (out.can_ask() && out.confirm("Roll back?")?)) {
        return out.show_failure(
            site,
            json!({"files": files}),
            "",
            &refused("nothing was rolled back", "Add --yes to make these changes."),
        );
    }
    let record = back::rollback(site, &point, folder)?;
    out.show(site, json!({"files": files, "operation": record}), || output::done(&record))
}
