//! `audit`, `verify`, `undo`, `rollback` and `restore`.

use anyhow::Result;
use console::style;
use serde_json::json;

use super::output::{self, Output, diff_lines, lines};
use crate::api::restore;
use crate::api::undo::{self, RollbackPreview};
use crate::app::App;
use crate::base::refused;
use crate::history::{Record, verify};
use crate::text::{count, one_line};

const MAX_DIFF_LINES: usize = 200;

pub fn audit(app: &App, out: Output, how_many: u32) -> Result<()> {
    let records = undo::audit(app, how_many)?;
    let line_of = |record: &Record| {
        let time = app.clock.local(record.at);
        format!("{}  {time}  {:7}  {}", style(&record.id).bold(), record.channel, one_line(&record.summary))
    };
    out.show(app, json!({"operations": records}), || lines(&records, line_of))
}

pub fn verify_history(app: &App, out: Output) -> Result<()> {
    let result = verify(app.store()?)?;
    let mut value = serde_json::to_value(&result)?;
    value["ok"] = result.problems.is_empty().into();
    if let Some(first) = result.problems.first() {
        let hint = "Your Markdown files are not affected. Put a backup of the state folder in its place, or move it \
                    away to start a new history.";
        let error = refused(format!("the history is damaged: {first}"), hint);
        return out.show_failure(app, value, &lines(&result.problems, |problem| one_line(problem)), &error);
    }
    let checked = format!("{}, {}", count(result.rows, "operation"), count(result.texts, "stored text"));
    let head =
        if result.rows == 0 { "Nothing has been recorded yet.".into() } else { format!("Head: {}", result.head) };
    out.show(app, value, || format!("The history is intact: {checked}. {head}\n"))
}

pub fn undo(app: &App, out: Output, how_many: usize) -> Result<()> {
    out.operation(app, &undo::undo(app, how_many)?)
}

pub fn restore(app: &App, out: Output, target: &str) -> Result<()> {
    out.operation(app, &restore::restore(app, target)?)
}

pub fn rollback(app: &App, out: Output, when: &str, folder: &str, has_yes_flag: bool) -> Result<()> {
    let RollbackPreview { point, files } = undo::preview_rollback(app, when, folder)?;
    if files.is_empty() {
        let text = "The files are as they were then, so nothing was changed.\n";
        return out.show(app, json!({"files": files, "operation": null}), || text.into());
    }
    let diffs = lines(&files, |file| {
        format!(
            "{} ({})\n{}",
            style(one_line(&file.path)).bold(),
            file.change,
            diff_lines(&file.diff, "  ", MAX_DIFF_LINES)
        )
    });
    out.print_unless_json(&format!("Back to operation {} of {}:\n\n{diffs}", point.id, app.clock.local(point.at)))?;
    if !out.goes_ahead(has_yes_flag, "Roll back?")? {
        let refusal = refused("nothing was rolled back", "Add --yes to make these changes.");
        return out.show_failure(app, json!({"files": files}), "", &refusal);
    }
    let record = undo::rollback(app, &point, folder)?;
    out.show(app, json!({"files": files, "operation": record}), || output::done(&record))
}
