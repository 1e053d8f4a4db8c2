//! Takes a secret out of the store. The chain stays as it is: a new row says which text stands in for which.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use super::audit::{Detail, Kind, Record};
use super::secret::Secret;
use super::{Operation, Writer, disk, texts};
use crate::store::Store;

/// The topics of `kept` that hold no note's words, and that the history needs.
const WORDLESS_TOPICS: [&str; 6] = ["history", "store", "purged", "schedule", "reflect", "wipe"];

/// What the store holds of a secret.
#[derive(Default)]
pub struct Traces {
    /// The hashes of stored texts, each after its base.
    pub texts: Vec<String>,
    /// By id, each as it will be without the secret.
    pub suggestions: Vec<(String, Value)>,
    /// By topic and name.
    kept: Vec<(String, String)>,
}

pub fn find(store: &Store, secret: &Secret) -> Result<Traces> {
    let mut traces = Traces::default();
    for hash in store.rows::<String, Vec<_>>("SELECT hash FROM texts ORDER BY depth", [], |row| row.get(0))? {
        if secret.taken_from(&texts::get(store, &hash)?).is_some() {
            traces.texts.push(hash);
        }
    }
    let suggestions: Vec<(String, String)> =
        store.rows("SELECT id, body FROM suggestions", [], |row| row.try_into())?;
    for (id, body) in suggestions {
        traces.suggestions.extend(secret.taken_from_suggestion(&serde_json::from_str(&body)?).map(|body| (id, body)));
    }
    let kept: Vec<(String, String, String)> = store.rows("SELECT * FROM kept", [], |row| row.try_into())?;
    for (topic, name, value) in kept {
        let has_it = |text: &str| secret.is_in(text) || (is_about_tasks(&topic) && secret.has_a_word_in(text));
        if !WORDLESS_TOPICS.contains(&topic.as_str()) && (has_it(&name) || has_it(&value)) {
            traces.kept.push((topic, name));
        }
    }
    Ok(traces)
}

fn is_about_tasks(topic: &str) -> bool {
    topic == "policy" || topic.starts_with("task")
}

/// Rewrites the store in one transaction, and then its file, so that no free page keeps the old bytes.
pub fn from_store(writer: &Writer, secret: &Secret) -> Result<Option<Record>> {
    let store = writer.site.store()?;
    store.db.pragma_update(None, "secure_delete", true)?;
    remove_spares(store, secret)?;
    let traces = find(store, secret)?;
    let stand_ins = store.atomically(|| store_stand_ins(store, secret, &traces.texts))?;
    let plan = |_: &str| {
        let detail = Detail { purged: stand_ins.clone(), ..Detail::default() };
        Ok(Operation { detail, ..Operation::new(Kind::Purge, "purged a secret from the history", Vec::new()) })
    };
    let forget = |_: &Record| {
        texts::replace(store, &stand_ins)?;
        for (id, body) in &traces.suggestions {
            store.run("UPDATE suggestions SET body = ? WHERE id = ?", [&body.to_string(), id])?;
        }
        traces.kept.iter().try_for_each(|(topic, name)| store.unset(topic, name))
    };
    let is_there = !(traces.texts.is_empty() && traces.suggestions.is_empty() && traces.kept.is_empty());
    let record = is_there.then(|| writer.commit(plan, forget)).transpose()?;
    disk::step()?;
    store.db.execute_batch("VACUUM")?;
    Ok(record)
}

/// Stores each text without the secret, and returns the new hash for each old one.
fn store_stand_ins(store: &Store, secret: &Secret, hashes: &[String]) -> Result<BTreeMap<String, String>> {
    let mut stand_ins: BTreeMap<String, String> = BTreeMap::new();
    for hash in hashes {
        let Some(clean) = secret.taken_from(&texts::get(store, hash)?) else { continue };
        let base = texts::base_of(store, hash)?.and_then(|base| stand_ins.get(&base).cloned());
        stand_ins.insert(hash.clone(), texts::put(store, &clean, base.as_deref())?);
    }
    Ok(stand_ins)
}

/// Removes the replaced files that have the secret, without waiting for late appends to them.
fn remove_spares(store: &Store, secret: &Secret) -> Result<()> {
    let watched: Vec<String> = store.rows("SELECT spare FROM displaced", [], |row| row.get(0))?;
    let in_folder = store.dir.join("displaced").read_dir().into_iter().flatten().flatten().map(|file| file.path());
    for spare in watched.iter().map(|name| store.dir.join(name)).chain(in_folder) {
        if disk::read(&spare)?.is_some_and(|bytes| secret.taken_from(&bytes).is_some()) {
            disk::remove(&spare)?;
        }
    }
    Ok(())
}
