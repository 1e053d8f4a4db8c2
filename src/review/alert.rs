//! Runs `alert.command` once for each high-risk suggestion and each wiped file, and again only if it failed.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Book, Status, language, say};
use crate::config::Alert;
use crate::history::wipes::{self, Wipe};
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

/// The alerts that have not got through and still matter, by id.
pub fn undelivered(site: &Site) -> Result<BTreeMap<String, Delivery>> {
    let mut deliveries: BTreeMap<String, Delivery> = site.store()?.all("alert")?;
    deliveries.retain(|_, delivery| delivery.error.is_some());
    if !deliveries.is_empty() {
        let book = Book::load(site)?;
        let wipes: Vec<String> = wipes::standing(site)?.iter().map(id_of_wipe).collect();
        deliveries.retain(|id, _| wipes.contains(id) || book.get(id).is_some_and(|item| item.is_open()));
    }
    Ok(deliveries)
}

/// Whether a file was wiped, and no alert has been tried for that.
pub fn has_untold_wipe(site: &Site) -> Result<bool> {
    if site.config.alert.command.is_empty() {
        return Ok(false);
    }
    let tried: BTreeMap<String, Delivery> = site.store()?.all("alert")?;
    Ok(wipes::standing(site)?.iter().any(|wipe| !tried.contains_key(&id_of_wipe(wipe))))
}

fn id_of_wipe(wipe: &Wipe) -> String {
    format!("wipe-{}", wipe.operation)
}

/// Sends what is due. The job lock keeps two processes from sending the same alert.
pub fn deliver(site: &Site, _job: &Lock) -> Result<()> {
    if site.config.alert.command.is_empty() {
        return Ok(());
    }
    let book = Book::load(site)?;
    let language = language(site)?;
    for item in book.open().into_iter().filter(|item| item.risk == Risk::High) {
        let view = item.view(language);
        let quotes = view.target.iter().chain(view.evidence.first()).map(|cited| shorten(&cited.to_string(), 500));
        let title =
            format!("memsleep: {} · {}", say(language, &item.kind.to_string(), &[]), say(language, "high-risk", &[]));
        let lines: Vec<String> =
            [title].into_iter().chain(quotes).chain([super::item::commands(item, language)]).collect();
        send_once(site, &item.id, serde_json::to_value(&view)?, &lines.join("\n"))?;
    }
    for wipe in wipes::standing(site)? {
        let id = id_of_wipe(&wipe);
        // With a suggestion's fields, which the command may read.
        let fields = json!({
            "id": id, "kind": "wipe", "status": Status::Ready, "risk": Risk::High,
            "target": {"path": wipe.path, "line": 1, "text": ""}, "evidence": [], "reason": wipe.sentence(),
        });
        send_once(site, &id, fields, &format!("memsleep: {}", wipe.sentence()))?;
    }
    Ok(())
}

/// `text` is ready to post to a chat.
fn send_once(site: &Site, id: &str, mut fields: Value, text: &str) -> Result<()> {
    let store = site.store()?;
    let earlier: Option<Delivery> = store.get("alert", id)?;
    if earlier.as_ref().is_some_and(|earlier| earlier.error.is_none()) {
        return Ok(());
    }
    fields["workspace"] = site.workspace.root.to_string_lossy().into();
    fields["text"] = text.into();
    let error = run(&site.config.alert, format!("{fields}\n")).err().map(|error| format!("{error:#}"));
    if let Some(error) = &error {
        site.warn(format!("the alert for {id} was not delivered and will be tried again: {error}"));
    }
    store.set("alert", id, &Delivery { attempts: earlier.unwrap_or_default().attempts + 1, at: site.now(), error })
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
