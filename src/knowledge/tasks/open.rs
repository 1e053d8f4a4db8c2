//! Finds the open tasks. The copies of one task in several notes count once.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use jiff::civil::Date;

use crate::ids::TaskId;
use crate::secrets::Masked;
use crate::store::index::{Index, Line};
use crate::text::terms::words;
use crate::text::{Cue, fold, is_cjk, key_of, pattern, short_id, without_cues};

pub struct OpenTask {
    pub id: TaskId,
    /// Its folded words, without those that only call it urgent or say that it is finished.
    pub gist: String,
    pub first_seen: Option<Date>,
    /// Its latest copy.
    pub line: Line,
}

pub fn open_tasks(index: &Index) -> Result<Vec<OpenTask>> {
    let mut by_words: HashMap<Masked, Vec<Line>> = HashMap::new();
    for line in index.tasks()? {
        by_words.entry(line.plain.clone()).or_default().push(line);
    }
    let mut by_gist: BTreeMap<String, Vec<Line>> = BTreeMap::new();
    for (words, copies) in by_words {
        by_gist.entry(gist_of(&words)).or_default().extend(copies);
    }
    Ok(by_gist.into_iter().filter_map(|(gist, copies)| still_open(gist, copies)).collect())
}

fn still_open(gist: String, copies: Vec<Line>) -> Option<OpenTask> {
    let first_seen = copies.iter().filter_map(|line| line.date).min();
    let is_done = |line: &Line| line.is_done == Some(true);
    // A tick wins its own day, and an undated tick wins always.
    let lateness = |line: &Line| (is_done(line) && line.date.is_none(), line.date, is_done(line), line.id);
    let line = copies.into_iter().max_by_key(lateness).filter(|latest| !is_done(latest))?;
    Some(OpenTask { id: short_id(key_of([gist.as_str()]), 8).into(), gist, first_seen, line })
}

fn gist_of(task: &str) -> String {
    pattern!(REMARK = r"\s*(?:\((?:done|carried|from|again|完成|已完成)[^)]*\)|✅.*|(?: —|——).*)\s*$");
    let text = without_cues(&REMARK.replace(&fold(task), ""), &[Cue::Urgent]);
    let mut gist = String::new();
    for word in words(&text) {
        let needs_no_space = gist.is_empty() || (gist.ends_with(is_cjk) && word.text.starts_with(is_cjk));
        gist.extend([if needs_no_space { "" } else { " " }, word.text]);
    }
    gist
}
