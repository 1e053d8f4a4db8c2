//! Prints results and errors, as text or as JSON.

use std::io::{IsTerminal, Read, Write};
use std::process::ExitCode;

use anyhow::Result;
use console::style;
use derive_more::{Display, Error};
use serde::Serialize;

use crate::api::results::{Done, Failed};
use crate::app::App;
use crate::base::{Problem, usage};
use crate::history::Record;
use crate::text::{encoding, one_line};

#[derive(Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

/// An error that has been printed with the result already. Only its exit code is left.
#[derive(Debug, Display, Error)]
#[display("exit code {exit_code}")]
pub struct AlreadyPrinted {
    pub exit_code: u8,
}

pub fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    Ok(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())?)
}

pub fn standard_input() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    Ok(encoding::decode(&bytes).map_err(|why| usage(format!("standard input: {why}"), "Save it as UTF-8."))?.text)
}

pub fn warnings_of(apps: &[App]) -> Vec<String> {
    apps.iter().flat_map(|app| app.warnings.take()).collect()
}

pub fn remark(text: &str) {
    writeln!(std::io::stderr(), "{text}").ok();
}

pub fn warn(warnings: &[String]) {
    for warning in warnings {
        remark(&format!("{} {warning}", style("warning:").for_stderr().yellow()));
    }
}

/// Each item on a line of its own.
pub fn lines<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(|item| show(item) + "\n").collect()
}

/// A diff in colour, with each line indented, and cut off after `most` lines.
pub fn diff_lines(diff: &[String], indent: &str, most: usize) -> String {
    let coloured =
        |line: &String| if line.starts_with('-') { style(line).red() } else { style(line).green() }.to_string();
    let mut text = lines(diff.iter().take(most), |line| format!("{indent}{}", coloured(line)));
    if diff.len() > most {
        text += &format!("{indent}… and {} more lines\n", diff.len() - most);
    }
    text
}

pub const BAD_USAGE: u8 = 2;

pub fn exit_code(error: &anyhow::Error) -> u8 {
    if error.downcast_ref::<Problem>().is_some_and(|problem| problem.is_usage) { BAD_USAGE } else { 1 }
}

impl Output {
    /// Whether a person is there to answer a question.
    pub fn can_ask(self) -> bool {
        !self.is_json && std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
    }

    /// Prints what only a person needs, such as a preview.
    pub fn print_unless_json(self, text: &str) -> Result<()> {
        if self.is_json { Ok(()) } else { print(text) }
    }

    /// Whether --yes was given, or else a person says yes.
    pub fn goes_ahead(self, has_yes_flag: bool, question: &str) -> Result<bool> {
        if has_yes_flag || !self.can_ask() {
            return Ok(has_yes_flag);
        }
        print(&format!("{question} [y/N] "))?;
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer)?;
        Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
    }

    /// Prints a result, and the app's warnings.
    pub fn show(self, app: &App, value: impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        self.show_with(app.warnings.take(), value, text)
    }

    pub fn show_with(self, warnings: Vec<String>, value: impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        warn(&warnings);
        if !self.is_json {
            return print(&text());
        }
        let mut value = serde_json::to_value(value)?;
        if let Some(fields) = value.as_object_mut() {
            fields.entry("warnings").or_insert(warnings.into());
        }
        print(&format!("{value}\n"))
    }

    /// Prints a result and an error together, as one JSON object.
    pub fn show_failure(self, app: &App, value: impl Serialize, text: &str, error: &anyhow::Error) -> Result<()> {
        #[derive(Serialize)]
        struct Both<T> {
            #[serde(flatten)]
            value: T,
            #[serde(flatten)]
            failed: Failed,
        }
        self.show(app, Both { value, failed: Failed::of(error) }, || text.to_owned())?;
        if !self.is_json {
            self.fail(error);
        }
        Err(AlreadyPrinted { exit_code: exit_code(error) }.into())
    }

    pub fn operation(self, app: &App, result: &Done) -> Result<()> {
        self.show(app, result, || result.operation.as_ref().map_or_else(|| "That is so already.\n".into(), done))
    }

    pub fn fail(self, error: &anyhow::Error) -> ExitCode {
        if let Some(AlreadyPrinted { exit_code }) = error.downcast_ref() {
            return (*exit_code).into();
        }
        if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let failed = Failed::of(error);
        if self.is_json {
            print(&(serde_json::to_string(&failed).unwrap_or_default() + "\n")).ok();
        } else {
            let Failed { error: message, hint } = failed;
            remark(&format!(
                "{} {message}\n{} {hint}",
                style("error:").for_stderr().red(),
                style("hint:").for_stderr().cyan()
            ));
        }
        exit_code(error).into()
    }
}

/// What an operation did, and to which files.
pub fn done(record: &Record) -> String {
    let paths: Vec<&str> = record.changes.iter().map(|change| &*change.path).collect();
    let files = match paths.len() {
        0 => String::new(),
        1..=4 => format!(": {}", paths.join(", ")),
        many => format!(": {many} files"),
    };
    one_line(&format!("{} (operation {}){files}", record.summary, record.id)) + "\n"
}

pub fn done_by_the_autopilot(record: &Record) -> String {
    format!("The autopilot {}", done(record))
}
