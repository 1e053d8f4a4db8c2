//! Embeddings, kept in the index so that no text is embedded twice.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use super::Index;
use crate::models::Embedder;
use crate::site::Site;
use crate::text::key_of;

/// How long a result stays once no line of the index needs it.
const KEEP_DAYS: i64 = 60;

/// An embedding in one signed byte for each dimension.
#[derive(Clone, Debug, Default)]
pub struct Vector {
    values: Vec<i8>,
    length: f32,
}

fn dot(a: &[i8], b: &[i8]) -> f32 {
    a.iter().zip(b).map(|(a, b)| i32::from(*a) * i32::from(*b)).sum::<i32>() as f32
}

fn quantise(values: &[f32]) -> Vec<u8> {
    let largest = values.iter().fold(1e-9_f32, |largest, value| largest.max(value.abs()));
    values.iter().map(|value| (value / largest * 127.0).round() as i8 as u8).collect()
}

impl Vector {
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let values: Vec<i8> = bytes.iter().map(|byte| *byte as i8).collect();
        Self { length: dot(&values, &values).sqrt(), values }
    }

    pub(super) fn from_floats(values: &[f32]) -> Self {
        Self::from_bytes(&quantise(values))
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) / (self.length * other.length).max(1.0)
    }
}

fn injected_key(text: &str) -> i64 {
    key_of(["injected", &crate::text::terms::wording(text)])
}

fn day_number() -> i64 {
    jiff::Timestamp::now().as_second() / 86_400
}

impl Index {
    /// The stored result for each input. The model is loaded only if one is missing, and dropped afterwards.
    fn computed<Input: Copy, Model>(
        &self,
        inputs: impl Iterator<Item = (i64, Input)>,
        report: impl Fn(u64, u64),
        load: impl FnOnce() -> Result<Model>,
        compute: impl Fn(&Model, &[Input]) -> Result<Vec<Vec<u8>>>,
    ) -> Result<Vec<Vec<u8>>> {
        let mut query = self.db.prepare_cached("SELECT value FROM computed WHERE key = ?")?;
        let (mut keys, mut missing, mut values) = (Vec::new(), Vec::new(), HashMap::<i64, Vec<u8>>::new());
        for (key, input) in inputs {
            keys.push(key);
            if let std::collections::hash_map::Entry::Vacant(slot) = values.entry(key) {
                let stored: Option<Vec<u8>> = query.query_row([key], |row| row.get(0)).optional()?;
                missing.extend(stored.is_none().then_some((key, input)));
                slot.insert(stored.unwrap_or_default());
            }
        }
        if !missing.is_empty() {
            let (model, mut done) = (load()?, 0);
            for chunk in missing.chunks(96) {
                report(done, missing.len() as u64);
                let (keys, inputs): (Vec<i64>, Vec<Input>) = chunk.iter().copied().unzip();
                let fresh: Vec<(i64, Vec<u8>)> = keys.into_iter().zip(compute(&model, &inputs)?).collect();
                // If the index is busy, they are computed again another time.
                self.save(&fresh).ok();
                values.extend(fresh);
                done += chunk.len() as u64;
            }
            report(done, done);
        }
        Ok(keys.iter().map(|key| values[key].clone()).collect())
    }

    fn save(&self, results: &[(i64, Vec<u8>)]) -> rusqlite::Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        for (key, value) in results {
            self.db.prepare_cached("REPLACE INTO computed VALUES (?, ?, ?)")?.execute(params![
                key,
                value,
                day_number()
            ])?;
        }
        transaction.commit()
    }

    pub fn vectors(&self, site: &Site, texts: &[&str], load: impl FnOnce() -> Result<Embedder>) -> Result<Vec<Vector>> {
        let inputs = texts.iter().map(|text| (key_of([*text]), *text));
        let compute =
            |model: &Embedder, texts: &[&str]| Ok(model.embed(texts)?.iter().map(|vector| quantise(vector)).collect());
        let stored =
            self.computed(inputs, |done, all| (site.host.progress)("Embedding lines", done, all), load, compute)?;
        Ok(stored.iter().map(|bytes| Vector::from_bytes(bytes)).collect())
    }

    /// Notes that `context` has just handed these texts to an agent. If the index is busy, that is lost.
    pub fn note_injected(&self, texts: &[String]) {
        self.save(&texts.iter().map(|text| (injected_key(text), Vec::new())).collect::<Vec<_>>()).ok();
    }

    /// Whether `context` handed this text out today or yesterday.
    pub fn was_injected(&self, text: &str) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM computed WHERE key = ? AND day >= ?)";
        Ok(self.db.query_row(sql, [injected_key(text), day_number() - 1], |row| row.get(0))?)
    }

    pub(super) fn prune(&self) -> Result<()> {
        let sql = "DELETE FROM computed WHERE day < ? AND key NOT IN (SELECT meaning FROM lines)";
        Ok(self.db.execute(sql, [day_number() - KEEP_DAYS]).map(drop)?)
    }
}
