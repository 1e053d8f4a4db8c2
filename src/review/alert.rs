//! Sends one alert for each high-risk suggestion and each wiped file, and again only if it failed.

use std::collections::{BTreeMap, HashSet};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::item::how_to_answer;
use super::life_cycle::Suggestions;
use super::suggestion::{Risk, Suggestion};
use crate::base::{AlertId, SuggestionId, programs};
use crate::config::Notifier;
use crate::history::{History, wipes};
use crate::secrets;
use crate::store::{Delivery, Lock, Status, Wipe};
use crate::text::{Language, one_line, phrase, shorten};

pub struct Alerts<'a> {
    pub config: &'a Notifier,
    pub history: History<'a>,
}

impl Alerts<'_> {
    pub fn are_on(&self) -> bool {
        !self.config.command.is_empty()
    }

    /// The alerts that have not got through and still matter.
    pub fn undelivered(&self) -> Result<BTreeMap<AlertId, Delivery>> {
        let mut deliveries = self.history.store.deliveries()?;
        deliveries.retain(|_, delivery| delivery.error.is_some());
        if !deliveries.is_empty() {
            let mut current: HashSet<AlertId> =
                self.history.store.open_suggestion_ids()?.iter().map(id_of_item).collect();
            current.extend(wipes::standing(self.history)?.iter().map(id_of_wipe));
            deliveries.retain(|id, _| current.contains(id));
        }
        Ok(deliveries)
    }

    /// Whether a file was wiped, and no alert has been tried for that.
    pub fn have_untold_wipe(&self) -> Result<bool> {
        let tried = self.history.store.deliveries()?;
        Ok(self.are_on() && wipes::standing(self.history)?.iter().any(|wipe| !tried.contains_key(&id_of_wipe(wipe))))
    }

    /// Sends what is due. The job lock keeps two processes from sending the same alert.
    pub fn deliver(&self, suggestions: &Suggestions, language: Language, _job: &Lock) -> Result<()> {
        for item in suggestions.open().into_iter().filter(|item| item.risk == Risk::High) {
            self.send_once(&id_of_item(&item.id), json!(item.view(language)), &message_for(item, language))?;
        }
        for wipe in wipes::standing(self.history)? {
            let id = id_of_wipe(&wipe);
            // With a suggestion's fields, which the command may read.
            let fields = json!({
                "id": id, "kind": "wipe", "status": Status::Ready, "risk": Risk::High,
                "target": {"path": wipe.path, "line": 1, "text": ""}, "evidence": [], "reason": wipe.sentence(),
            });
            self.send_once(&id, fields, &format!("memsleep: {}", wipe.sentence()))?;
        }
        Ok(())
    }

    /// `text` is ready to post to a chat.
    fn send_once(&self, id: &AlertId, mut fields: Value, text: &str) -> Result<()> {
        let History { workspace, store, clock, warnings, .. } = self.history;
        let earlier_attempts = match store.deliveries()?.get(id) {
            Some(Delivery { error: None, .. }) => return Ok(()),
            Some(failed) => failed.attempts,
            None => 0,
        };
        fields["workspace"] = workspace.root.to_string_lossy().into();
        fields["text"] = text.into();
        let error = notify(self.config, &format!("{fields}\n")).err().map(|error| format!("{error:#}"));
        if let Some(error) = &error {
            warnings.add(format!("the alert for {id} was not delivered and will be tried again: {error}"));
        }
        store.save_delivery(id, &Delivery { attempts: earlier_attempts + 1, at: clock.now(), error })
    }
}

fn id_of_item(id: &SuggestionId) -> AlertId {
    id.to_string().into()
}

fn id_of_wipe(wipe: &Wipe) -> AlertId {
    format!("wipe-{}", wipe.operation).into()
}

fn message_for(item: &Suggestion, language: Language) -> String {
    let view = item.view(language);
    let kind = phrase(language, &item.kind.to_string(), &[]);
    let mut lines = vec![format!("memsleep: {kind} · {}", phrase(language, "high-risk", &[]))];
    lines.extend(view.target.iter().chain(view.evidence.first()).map(|cited| shorten(&cited.to_string(), 500)));
    lines.push(how_to_answer(item, language));
    lines.join("\n")
}

/// Gives a program its message on standard input.
pub fn notify(config: &Notifier, input: &str) -> Result<()> {
    let [program, arguments @ ..] = config.command.as_slice() else { return Ok(()) };
    let mut command = Command::new(program);
    command.args(arguments);
    let ended = programs::run(command, input, Duration::from_secs(config.timeout_seconds.into()))?;
    if !ended.status.success() {
        tracing::warn!("{program}: {}", one_line(&secrets::mask(&ended.stderr)));
        bail!("{program} ended with {}", ended.status);
    }
    Ok(())
}
