//! An agent's settings in JSON or JSON5. An edit keeps the comments, the order and the spacing of all else.

use std::path::Path;

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use crate::base::{refused, usage};
use crate::history::disk;

pub struct Settings {
    root: CstRootNode,
}

fn unusable(file: &Path, why: &str) -> anyhow::Error {
    usage(
        format!("cannot parse {}: {why}", file.display()),
        "Nothing was changed. Mend that file, and run the command again.",
    )
}

/// A missing file is an empty one.
pub fn text_to_edit(file: &Path) -> Result<String> {
    let bytes = disk::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    String::from_utf8(bytes.unwrap_or_default()).map_err(|_| unusable(file, "it is not UTF-8"))
}

impl Settings {
    pub fn read(file: &Path) -> Result<Self> {
        Self::parse(&text_to_edit(file)?).map_err(|error| unusable(file, &error.to_string()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let root = CstRootNode::parse(text, &options)?;
        anyhow::ensure!(root.value().is_none_or(|value| value.as_object().is_some()), "it does not hold an object");
        Ok(Self { root })
    }

    /// All of a file, which may hold a list too.
    pub fn value_in(file: &Path) -> Option<Value> {
        let text = std::fs::read_to_string(file).ok()?;
        CstRootNode::parse(&text, &ParseOptions::default()).ok()?.value()?.to_serde_value()
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }

    /// The value under some keys, or null.
    pub fn get(&self, keys: &[&str]) -> Value {
        let whole = self.root.value().and_then(|value| value.to_serde_value()).unwrap_or_default();
        keys.iter().fold(&whole, |value, key| &value[key]).clone()
    }

    pub fn set(&self, keys: &[&str], value: &Value) -> Result<()> {
        let Some((last, outer)) = keys.split_last() else { return Ok(()) };
        let mut object = self.root.object_value_or_set();
        for key in outer {
            object = object.object_value_or_create(key).ok_or_else(|| {
                refused(format!("the setting `{key}` is not an object"), "Nothing was changed. Mend or remove it.")
            })?;
        }
        match object.get(last) {
            Some(property) => property.set_value(as_input(value)),
            None => drop(object.append(last, as_input(value))),
        }
        Ok(())
    }

    pub fn remove(&self, keys: &[&str]) {
        let Some((last, outer)) = keys.split_last() else { return };
        if let Some(property) = self.object_at(outer).and_then(|object| object.get(last)) {
            property.remove();
        }
    }

    /// Puts a name into a list that exists, or takes it out.
    pub fn set_listed(&self, outer: &[&str], list: &str, name: &str, is_listed: bool) {
        let Some(list) = self.object_at(outer).and_then(|object| object.array_value(list)) else { return };
        match list.elements().into_iter().find(|element| element.to_serde_value().is_some_and(|own| own == name)) {
            Some(element) if !is_listed => element.remove(),
            None if is_listed => drop(list.append(name.into())),
            _ => {}
        }
    }

    /// Has a list hold one item of ours, where it was or else at the end, or none. What that leaves empty goes too.
    pub fn set_own_item(
        &self,
        outer: &str,
        list: &str,
        is_ours: impl Fn(&Value) -> bool,
        item: Option<&Value>,
    ) -> Result<()> {
        if let Some(item) = item.filter(|_| self.get(&[outer, list]).is_null()) {
            return self.set(&[outer, list], &Value::Array(vec![item.clone()]));
        }
        let Some(items) = self.object_at(&[outer]).and_then(|object| object.array_value(list)) else {
            let no_list =
                || refused(format!("the setting `{list}` is not a list"), "Nothing was changed. Mend or remove it.");
            return item.map_or(Ok(()), |_| Err(no_list()));
        };
        let ours = items
            .elements()
            .into_iter()
            .enumerate()
            .find(|(_, own)| own.to_serde_value().is_some_and(|own| is_ours(&own)));
        match (ours, item) {
            (None, None) => return Ok(()),
            (None, Some(item)) => drop(items.append(as_input(item))),
            (Some((_, own)), Some(item)) if own.to_serde_value().as_ref() == Some(item) => {}
            (Some((at, own)), item) => {
                own.remove();
                item.map(|item| items.insert(at, as_input(item)));
            }
        }
        if items.elements().is_empty() {
            self.remove(&[outer, list]);
        }
        if self.get(&[outer]).as_object().is_some_and(|lists| lists.is_empty()) {
            self.remove(&[outer]);
        }
        Ok(())
    }

    fn object_at(&self, keys: &[&str]) -> Option<CstObject> {
        keys.iter().try_fold(self.root.object_value()?, |object, key| object.object_value(key))
    }
}

fn as_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(switch) => CstInputValue::Bool(*switch),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(values) => CstInputValue::Array(values.iter().map(as_input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), as_input(value))).collect())
        }
    }
}
