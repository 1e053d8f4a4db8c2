//! Reads OpenClaw's settings whole, with the files that they take in by `$include`.

use std::path::Path;

use serde_json::Value;

use super::settings::Settings;

/// OpenClaw's own limit.
const MAX_DEPTH: usize = 10;

/// A file that cannot be parsed has no settings, as the usual places are worth a look even then.
pub fn settings_in(file: &Path) -> Value {
    read(file, 0)
}

fn read(file: &Path, depth: usize) -> Value {
    let mut settings = Settings::value_in(file).filter(|_| depth <= MAX_DEPTH).unwrap_or_default();
    resolve(&mut settings, file.parent().unwrap_or(file), depth);
    settings
}

/// The files count in their order, and the keys beside them last.
fn resolve(value: &mut Value, folder: &Path, depth: usize) {
    let included = value.as_object_mut().and_then(|fields| fields.remove("$include"));
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| resolve(field, folder, depth)),
        Value::Array(items) => items.iter_mut().for_each(|item| resolve(item, folder, depth)),
        _ => {}
    }
    let Some(included) = included else { return };
    let names =
        included.as_array().map_or(std::slice::from_ref(&included), Vec::as_slice).iter().filter_map(Value::as_str);
    let beside = Some(value.take()).filter(|beside| beside.as_object().is_some_and(|fields| !fields.is_empty()));
    names.map(|name| read(&folder.join(name), depth + 1)).chain(beside).for_each(|later| merge(value, later));
}

fn merge(earlier: &mut Value, later: Value) {
    match (earlier, later) {
        (Value::Object(fields), Value::Object(more)) => {
            more.into_iter().for_each(|(key, field)| merge(fields.entry(key).or_insert(Value::Null), field));
        }
        (Value::Array(items), Value::Array(more)) => items.extend(more),
        (earlier, later) => *earlier = later,
    }
}
