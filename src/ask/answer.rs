//! Reads the lists and ids in a model's answer.

use serde_json::Value;

/// The items of a list in an answer.
pub fn items<'a>(answer: &'a Value, name: &str) -> &'a [Value] {
    answer[name].as_array().map_or(&[], Vec::as_slice)
}

/// The position that an id such as `n3` stands for, counted from 0.
pub fn position(id: &Value, prefix: char) -> Option<usize> {
    id.as_str()?.trim().strip_prefix(prefix)?.parse::<usize>().ok()?.checked_sub(1)
}

/// The positions that a list of ids stands for, among `count` lines. One unknown id spoils the list.
pub fn positions(ids: &Value, prefix: char, count: usize) -> Option<Vec<usize>> {
    let ids = ids.as_array().map_or(std::slice::from_ref(ids), Vec::as_slice);
    let mut found = Vec::new();
    for id in ids {
        found.push(position(id, prefix).filter(|at| *at < count)?);
    }
    found.sort_unstable();
    found.dedup();
    (!found.is_empty()).then_some(found)
}
