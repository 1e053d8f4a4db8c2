//! Takes a secret out of the store. The chain stays as it is: a new row says which text stands in for which.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use super::operation::{Operation, Record};
use super::secret::Secret;
use super::writer::Writer;
use super::{disk, steps, texts};
use crate::base::{OperationId, SuggestionId, TextHash};
use crate::store::{OperationKind, Store, WordedRow};

/// What the store holds of a secret.
#[derive(Default)]
pub struct Traces {
    /// Each after its base.
    pub texts: Vec<TextHash>,
    /// Each as it will be without the secret.
    pub suggestions: BTreeMap<SuggestionId, Value>,
    rows: Vec<WordedRow>,
}

impl Traces {
    pub fn find(store: &Store, secret: &Secret) -> Result<Self> {
        let mut traces = Self { rows: store.worded_rows()?, ..Self::default() };
        traces.rows.retain(|row| secret.is_in(&row.words) || (row.is_folded && secret.has_a_word_in(&row.words)));
        for hash in store.text_hashes()? {
            if secret.taken_from(&texts::get(store, &hash)?).is_some() {
                traces.texts.push(hash);
            }
        }
        for (id, body) in store.raw_suggestions()? {
            traces.suggestions.extend(secret.taken_from_suggestion(&body).map(|body| (id, body)));
        }
        Ok(traces)
    }

    fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.suggestions.is_empty() && self.rows.is_empty()
    }
}

/// Rewrites the store in one transaction, and then its file, so that no free page keeps the old bytes.
pub fn from_store(writer: &Writer, secret: &Secret) -> Result<Option<Record>> {
    let store = writer.history.store;
    store.overwrite_deleted()?;
    remove_spares(store, secret)?;
    let traces = Traces::find(store, secret)?;
    let record = if traces.is_empty() { None } else { Some(destroy(writer, secret, &traces)?) };
    disk::step()?;
    store.rewrite_file()?;
    Ok(record)
}

fn destroy(writer: &Writer, secret: &Secret, traces: &Traces) -> Result<Record> {
    let store = writer.history.store;
    let stand_ins = store.atomically(|| store_stand_ins(store, secret, &traces.texts))?;
    let plan = |_: &OperationId| {
        let mut operation = Operation::new(OperationKind::Purge, "purged a secret from the history", Vec::new());
        operation.detail.purged = stand_ins.clone();
        Ok(operation)
    };
    writer.commit_with(plan, |_| {
        texts::replace(store, &stand_ins)?;
        for (id, body) in &traces.suggestions {
            store.save_raw_suggestion(id, body)?;
        }
        // A question or a merged line may hold the secret with escapes in it. The next run asks again.
        store.remove_all_questions()?;
        store.save_opinions(&Default::default())?;
        traces.rows.iter().try_for_each(|row| store.delete_worded_row(row))
    })
}

/// Stores each text without the secret, and returns the new hash for each old one.
fn store_stand_ins(store: &Store, secret: &Secret, hashes: &[TextHash]) -> Result<BTreeMap<TextHash, TextHash>> {
    let bases = store.text_bases()?;
    let mut stand_ins = BTreeMap::new();
    for hash in hashes {
        let Some(clean) = secret.taken_from(&texts::get(store, hash)?) else { continue };
        let clean_base = bases.get(hash).and_then(|base| stand_ins.get(base));
        let stand_in = texts::put(store, &clean, clean_base)?;
        stand_ins.insert(hash.clone(), stand_in);
    }
    Ok(stand_ins)
}

/// Removes the replaced files that have the secret, without waiting for late appends to them.
fn remove_spares(store: &Store, secret: &Secret) -> Result<()> {
    let watched = store.displaced_files()?.into_iter().map(|file| store.dir.join(file.spare));
    let in_folder = store.dir.join(steps::SPARES).read_dir().into_iter().flatten().flatten().map(|file| file.path());
    for spare in watched.chain(in_folder) {
        if disk::read(&spare)?.is_some_and(|bytes| secret.taken_from(&bytes).is_some()) {
            disk::remove(&spare)?;
        }
    }
    Ok(())
}
