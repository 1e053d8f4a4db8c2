//! Checks the chain, its head and the stored texts, and names what is wrong.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::audit::{COLUMNS, Head, Row};
use super::texts;
use crate::store::Store;

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub rows: usize,
    pub texts: usize,
    pub head: String,
    pub problems: Vec<String>,
}

pub fn verify(store: &Store) -> Result<Verdict> {
    // Read before the rows: the file may lag behind them, but it is never ahead.
    let saved = ["head", "head.lost"].map(|name| Head::in_file(store, name));
    let rows: Vec<(i64, Option<Row>)> =
        store.rows(&format!("SELECT {COLUMNS} FROM audit ORDER BY seq"), [], |row| {
            Ok((row.get(0)?, Row::read(row).ok()))
        })?;
    let mut verdict = Verdict { rows: rows.len(), texts: 0, head: String::new(), problems: Vec::new() };
    let mut last_seq = 0;
    let mut purged = HashSet::new();
    let mut checked = HashSet::new();
    for (seq, row) in rows {
        let follows = seq == last_seq + 1;
        if !follows {
            verdict.problems.push(format!("row {} is missing: row {seq} follows row {last_seq}", last_seq + 1));
        }
        last_seq = seq;
        let Some(row) = row else {
            verdict.problems.push(format!("row {seq} is damaged"));
            continue;
        };
        if row.digest() != row.hash {
            verdict.problems.push(format!("row {seq} was changed or moved: it does not match its hash"));
        } else if follows && row.previous != verdict.head {
            verdict.problems.push(format!("row {seq} does not follow the row before it"));
        }
        verdict.head.clone_from(&row.hash);
        let (changes, detail) = row.parse().map(|record| (record.changes, record.detail)).unwrap_or_default();
        purged.extend(detail.purged);
        for change in changes {
            for hash in [change.before, change.after].into_iter().flatten().filter(|hash| checked.insert(hash.clone()))
            {
                let problem = texts::get(store, &hash).err();
                verdict.problems.extend(problem.map(|error| format!("row {seq}, {}: {error}", change.path)));
            }
        }
    }
    verdict.texts = checked.len();
    for (old, _) in store.all::<String>("purged")?.into_iter().filter(|stand_in| !purged.contains(stand_in)) {
        verdict.problems.push(format!("the stored text {old} was replaced, and no purge says so"));
    }
    if saved[0].is_none() && saved[1].is_none() && last_seq > 0 {
        verdict.problems.push("the head file is missing or damaged, so a cut-off tail would not show".into());
    }
    for head in saved.into_iter().flatten() {
        if !head.is_in_chain(store)? {
            verdict
                .problems
                .push(format!("the tail was cut off or replaced: row {} with hash {} is gone", head.seq, head.hash));
        }
    }
    Ok(verdict)
}
