//! `audit`, `verify`, `undo`, `rollback` and `restore`.

use anyhow::Result;
use console::style;

use super::output::{self, Output, diff_lines, lines};
use crate::api::undo;
use crate::app::App;
use crate::base::refused;
use crate::history::Record;
use crate::text::{count, one_line};

const MAX_DIFF_LINES: usize = 200;

pub fn audit(app: &App, out: Output, how_many: u32) -> Result<()> {
    let audit = undo::audit(app, how_many)?;
    let line_of = |record: &Record| {
        let time = app.clock.local(record.at);
        format!("{}  {time}  {:7}  {}", style(&record.id).bold(), record.channel, one_line(&record.summary))
    };
    out.show(app, &audit, || lines(&audit.operations, line_of))
}

pub fn verify_history(app: &App, out: Output) -> Result<()> {
    let value = &undo::verify_history(app)?;
    let result = &value.found;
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

pub fn rollback(app: &App, out: Output, when: &str, folder: &str, has_yes_flag: bool) -> Result<()> {
    let done = undo::rollback(app, when, folder, |point, files| {
        let diffs = lines(files, |file| {
            let diff = diff_lines(&file.diff, "  ", MAX_DIFF_LINES);
            format!("{} ({})\n{diff}", style(one_line(&file.path)).bold(), file.change)
        });
        out.print_unless_json(&format!("Back to operation {} of {}:\n\n{diffs}", point.id, app.clock.local(point.at)))?;
        out.goes_ahead(has_yes_flag, "Roll back?")
    })?;
    match &done.operation {
        Some(record) => out.show(app, &done, || output::done(record)),
        None if done.files.is_empty() => {
            out.show(app, &done, || "The files are as they were then, so nothing was changed.\n".into())
        }
        None => {
            out.show_failure(app, &done, "", &refused("nothing was rolled back", "Add --yes to make these changes."))
        }
    }
}
