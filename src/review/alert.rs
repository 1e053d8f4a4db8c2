//! Runs `alert.command` once for each high-risk suggestion, and again only if it failed.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::{Book, View, language, say};
use crate::config::Alert;
use crate::judge::Risk;
use crate::site::Site;
use crate::store::Lock;
use crate::text::shorten;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Delivery {
    pub attempts: u32,
    pub at: jiff::Timestamp,
    /// Why the last attempt failed.
    pub error: Option<String>,
}

/// The alerts of open suggestions that have not got through, by id.
pub fn undelivered(site: &Site) -> Result<BTreeMap<String, Delivery>> {
    let mut deliveries: BTreeMap<String, Delivery> = site.store()?.all("alert")?;
    deliveries.retain(|_, delivery| delivery.error.is_some());
    if !deliveries.is_empty() {
        let book = Book::load(site)?;
        deliveries.retain(|id, _| book.get(id).is_some_and(|item| item.is_open()));
    }
    Ok(deliveries)
}

#[derive(Serialize)]
struct Message<'a> {
    #[serde(flatten)]
    suggestion: View,
    workspace: std::borrow::Cow<'a, str>,
    /// Ready to post to a chat.
    text: String,
}

/// Sends what is due. The job lock keeps two processes from sending the same alert.
pub fn deliver(site: &Site, _job: &Lock) -> Result<()> {
    if site.config.alert.command.is_empty() {
        return Ok(());
    }
    let (store, book, language) = (site.store()?, Book::load(site)?, language(site)?);
    for item in book.open().into_iter().filter(|item| item.risk == Risk::High) {
        let earlier: Option<Delivery> = store.get("alert", &item.id)?;
        if earlier.as_ref().is_some_and(|earlier| earlier.error.is_none()) {
            continue;
        }
        let view = item.view(language);
        let quotes = view.target.iter().chain(view.evidence.first()).map(|cited| shorten(&cited.to_string(), 500));
        let title =
            format!("memsleep: {} · {}", say(language, &item.kind.to_string(), &[]), say(language, "high-risk", &[]));
        let lines: Vec<String> =
            [title].into_iter().chain(quotes).chain([super::item::commands(item, language)]).collect();
        let message =
            Message { suggestion: view, workspace: site.workspace.root.to_string_lossy(), text: lines.join("\n") };
        let error =
            run(&site.config.alert, serde_json::to_string(&message)? + "\n").err().map(|error| format!("{error:#}"));
        site.warn_all(
            error
                .iter()
                .map(|error| format!("the alert for {} was not delivered and will be tried again: {error}", item.id)),
        );
        store.set(
            "alert",
            &item.id,
            &Delivery { attempts: earlier.unwrap_or_default().attempts + 1, at: site.now(), error },
        )?;
    }
    Ok(())
}

fn run(alert: &Alert, input: String) -> Result<()> {
    let [program, arguments @ ..] = alert.command.as_slice() else { return Ok(()) };
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).process_group(0);
    let mut child = command.spawn().with_context(|| format!("cannot start {program}"))?;
    // A command that never reads must not hold us up.
    let stdin = child.stdin.take();
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(alert.timeout_seconds.into()) {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => bail!("{program} ended with {status}"),
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    rustix::process::kill_process_group(rustix::process::Pid::from_child(&child), rustix::process::Signal::KILL).ok();
    child.wait()?;
    bail!("{program} did not end within {} s", alert.timeout_seconds)
}
