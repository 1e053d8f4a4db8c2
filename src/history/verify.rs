//! Checks the chain, its head and the stored texts, and names what is wrong.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use super::audit::{self, Head};
use super::texts;
use crate::base::{TextHash, WorkspacePath};
use crate::store::{AuditRow, Store};

#[derive(Debug, Serialize)]
pub struct Verification {
    pub rows: usize,
    pub texts: usize,
    pub head: String,
    pub problems: Vec<String>,
}

pub fn verify(store: &Store) -> Result<Verification> {
    check(store, true)
}

/// The rows and the head alone, which takes a fraction of the time.
pub fn verify_chain(store: &Store) -> Result<Verification> {
    check(store, false)
}

fn check(store: &Store, reads_texts: bool) -> Result<Verification> {
    // Read before the rows: the file may lag behind them, but it is never ahead.
    let saved_heads: Vec<Head> =
        [audit::HEAD_FILE, audit::LOST_HEAD_FILE].iter().filter_map(|name| Head::in_file(store, name)).collect();
    let rows = store.whole_audit()?;
    let row_count = rows.len();
    let mut walk = Walk { reads_texts, ..Walk::default() };
    for (seq, row) in rows {
        walk.check_row(store, seq, row);
    }
    let mut problems = walk.problems;
    for (old, stand_in) in store.stand_ins()? {
        if !walk.purged.contains(&(old.clone(), stand_in)) {
            problems.push(format!("the stored text {old} was replaced, and no purge says so"));
        }
    }
    if saved_heads.is_empty() && row_count > 0 {
        problems.push("the head file is missing or damaged, so a cut-off tail would not show".into());
    }
    for head in saved_heads {
        if !head.is_in_chain(store)? {
            problems
                .push(format!("the tail was cut off or replaced: row {} with hash {} is gone", head.seq, head.hash));
        }
    }
    Ok(Verification { rows: row_count, texts: walk.checked_texts.len(), head: walk.last.hash, problems })
}

/// What the rows so far have shown.
#[derive(Default)]
struct Walk {
    reads_texts: bool,
    last: Head,
    checked_texts: HashSet<TextHash>,
    /// The version of each edited file that was read last, on which the next one is stored.
    latest: HashMap<WorkspacePath, (TextHash, Vec<u8>)>,
    /// Each text that a purge destroyed, with its stand-in.
    purged: HashSet<(TextHash, TextHash)>,
    problems: Vec<String>,
}

impl Walk {
    fn check_row(&mut self, store: &Store, seq: i64, row: Option<AuditRow>) {
        let last_seq = std::mem::replace(&mut self.last.seq, seq);
        let follows = seq == last_seq + 1;
        if !follows {
            self.problems.push(format!("row {} is missing: row {seq} follows row {last_seq}", last_seq + 1));
        }
        let Some(row) = row else { return self.problems.push(format!("row {seq} is damaged")) };
        if audit::digest_of(&row) != row.hash {
            self.problems.push(format!("row {seq} was changed or moved: it does not match its hash"));
        } else if follows && row.previous != self.last.hash {
            self.problems.push(format!("row {seq} does not follow the row before it"));
        }
        self.last.hash.clone_from(&row.hash);
        let Ok(record) = audit::record_of(row) else { return };
        self.purged.extend(record.detail.purged);
        for change in record.changes.into_iter().filter(|_| self.reads_texts) {
            let is_an_edit = change.before.is_some() && change.after.is_some();
            for hash in [change.before, change.after].into_iter().flatten() {
                if !self.checked_texts.insert(hash.clone()) {
                    continue;
                }
                match texts::get_after(store, &hash, self.latest.get(&change.path)) {
                    Ok(text) if is_an_edit => drop(self.latest.insert(change.path.clone(), (hash, text))),
                    Ok(_) => {}
                    Err(error) => self.problems.push(format!("row {seq}, {}: {error}", change.path)),
                }
            }
        }
    }
}
