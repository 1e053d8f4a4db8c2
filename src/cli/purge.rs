//! `purge`.

use std::io::IsTerminal;

use anyhow::Result;
use console::Term;

use super::args::Global;
use super::environment;
use super::output::{self, Output, lines};
use crate::api::purge::{self, Places, Purged};
use crate::app::App;
use crate::base::refused;
use crate::history::Secret;
use crate::text::{count, one_line};

pub fn purge(global: &Global, app: &App, out: Output, has_yes_flag: bool) -> Result<()> {
    let secret = purge::secret(&read_secret()?)?;
    let places = purge::preview(app, &secret)?;
    app.warnings
        .extend(places.left.iter().map(|path| format!("{path} has it too, but is not memory, so it is left alone")));
    let mut done = Purged { places, operations: Vec::new() };
    let elsewhere = other_holders(global, app, &secret);
    let has_it_too = format!("another workspace has it: {}", elsewhere.join(", "));
    let hint = "Run `memsleep -w WORKSPACE purge` for each.";
    if done.places.has_none_of_ours() {
        // An earlier purge may have been stopped before its last step.
        if has_yes_flag {
            done.operations = purge::purge(app, &secret)?;
        }
        if !elsewhere.is_empty() {
            return out.show_failure(app, &done, "", &refused(has_it_too, hint));
        }
        return out.show(app, &done, || "No memory file, report or stored text has it.\n".into());
    }
    app.warnings.extend((!elsewhere.is_empty()).then(|| format!("{has_it_too}. {hint}")));
    out.print_unless_json(&described(&done.places))?;
    if !out.goes_ahead(has_yes_flag, "Destroy it in all of these? This cannot be undone.")? {
        let refusal = refused("nothing was purged", "Add --yes to destroy it there. That cannot be undone.");
        return out.show_failure(app, &done, "", &refusal);
    }
    done.operations = purge::purge(app, &secret)?;
    out.show(app, &done, || {
        done.operations.iter().map(output::done).collect::<String>()
            + "Change the secret too: the agent's model provider and your backups may have it.\n"
    })
}

/// The other configured workspaces that have a secret. What cannot be undone is done only in the one that was meant.
fn other_holders(global: &Global, app: &App, secret: &Secret) -> Vec<String> {
    let has_it = |other: &App| !purge::preview(other, secret).is_ok_and(|places| places.has_none_of_ours());
    let holders = environment::apps_beside(global, app).into_iter().filter(has_it);
    holders.map(|other| other.workspace.root.display().to_string()).collect()
}

/// It is no argument, as those show in the shell's history and in the list of processes.
fn read_secret() -> Result<String> {
    if !std::io::stdin().is_terminal() {
        return Ok(std::io::read_to_string(std::io::stdin())?);
    }
    let terminal = Term::stderr();
    terminal.write_str("The secret (not shown): ")?;
    Ok(terminal.read_secure_line()?)
}

fn described(places: &Places) -> String {
    let files = lines(&places.files, |file| {
        let numbers: Vec<String> = file.lines.iter().map(usize::to_string).collect();
        one_line(&format!("{}:{}", file.path, numbers.join(",")))
    });
    let in_store =
        format!("{} and {}", count(places.stored_texts, "stored text"), count(places.suggestions, "suggestion"));
    format!("{files}{}{in_store} in the history\n", lines(&places.derived, |path| one_line(path)))
}
