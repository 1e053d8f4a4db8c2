//! Prints results and errors, as text or as JSON.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use console::style;
use serde::Serialize;
use serde_json::{Value, json};

use crate::history::Record;
use crate::problem::{Problem, hint_of};
use crate::site::Site;
use crate::text::one_line;
use crate::workspace::secrets;

#[derive(Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

/// An error that has been printed with the result already. Only its exit code is left.
#[derive(Debug)]
pub struct Shown(pub u8);

impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit code {}", self.0)
    }
}

impl std::error::Error for Shown {}

pub fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    Ok(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())?)
}

pub fn remark(text: &str) {
    writeln!(std::io::stderr(), "{text}").ok();
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| remark(&format!("{} {warning}", style("warning:").for_stderr().yellow())));
}

/// Each item on a line of its own.
pub fn lines<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(|item| show(item) + "\n").collect()
}

pub fn diff_line(line: &str) -> String {
    if line.starts_with('-') { style(line).red() } else { style(line).green() }.to_string()
}

pub fn error_fields(error: &anyhow::Error) -> [String; 2] {
    [format!("{error:#}"), hint_of(error)].map(|text| one_line(&secrets::mask(&text)))
}

pub fn exit_code(error: &anyhow::Error) -> u8 {
    if error.downcast_ref::<Problem>().is_some_and(|problem| problem.is_usage) { 2 } else { 1 }
}

impl Output {
    /// Whether a person is there to answer a question.
    pub fn can_ask(self) -> bool {
        !self.is_json && std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
    }

    pub fn confirm(self, question: &str) -> Result<bool> {
        print(&format!("{question} [y/N] "))?;
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer)?;
        Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
    }

    /// Prints a result, and the site's warnings.
    pub fn show(self, site: &Site, value: impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        let warnings = site.take_warnings();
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
    pub fn show_failure(self, site: &Site, mut value: Value, text: &str, error: &anyhow::Error) -> Result<()> {
        [value["error"], value["hint"]] = error_fields(error).map(Value::from);
        self.show(site, value, || text.to_owned())?;
        if !self.is_json {
            self.fail(error);
        }
        Err(Shown(exit_code(error)).into())
    }

    pub fn operation(self, site: &Site, record: &Record) -> Result<()> {
        self.show(site, json!({"operation": record}), || done(record))
    }

    pub fn fail(self, error: &anyhow::Error) -> ExitCode {
        if let Some(Shown(code)) = error.downcast_ref() {
            return (*code).into();
        }
        if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let [message, hint] = error_fields(error);
        if self.is_json {
            print(&format!("{}\n", json!({"error": message, "hint": hint}))).ok();
        } else {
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
