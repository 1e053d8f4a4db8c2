//! The prompts in prompts/, compiled in. A file of the same name in `llm.prompts_dir` replaces one.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::problem::usage;

pub struct Prompt {
    pub name: &'static str,
    text: &'static str,
    lists: &'static [List],
}

/// A list that the answer is to have.
struct List {
    name: &'static str,
    max_items: usize,
    /// A name that ends in `[]` is a list of ids, and any other is a string.
    fields: &'static [&'static str],
}

pub const REFLECT: Prompt = Prompt {
    name: "reflect",
    text: include_str!("../../prompts/reflect.md"),
    lists: &[
        List {
            name: "contradictions",
            max_items: 20,
            fields: &["memory", "notes[]", "reason", "change", "risk", "replacement"],
        },
        List { name: "promotions", max_items: 10, fields: &["notes[]", "text", "priority"] },
        List { name: "relations", max_items: 5, fields: &["note", "subject", "relation", "object"] },
    ],
};

pub const DREAM: Prompt = Prompt {
    name: "dream",
    text: include_str!("../../prompts/dream.md"),
    lists: &[List { name: "insights", max_items: 3, fields: &["fragments[]", "text"] }],
};

pub const TASKS: Prompt = Prompt {
    name: "tasks",
    text: include_str!("../../prompts/tasks.md"),
    lists: &[List { name: "serves", max_items: 60, fields: &["task", "priority"] }],
};

impl Prompt {
    pub(super) fn text(&self, overrides: Option<&Path>) -> Result<String> {
        let Some(folder) = overrides else { return Ok(self.text.to_owned()) };
        let file = folder.join(format!("{}.md", self.name));
        if folder.is_dir() && !file.exists() {
            return Ok(self.text.to_owned());
        }
        std::fs::read_to_string(&file)
            .map_err(|error| usage(format!("cannot read {}: {error}", file.display()), "Check `llm.prompts_dir`."))
    }

    /// Whether an answer has at least one of the lists that were asked for.
    pub fn fits(&self, answer: &Value) -> bool {
        self.lists.iter().any(|list| answer[list.name].is_array())
    }

    /// The answer's schema, where no list is longer than the `lines` that were asked about.
    pub fn schema(&self, lines: usize) -> Value {
        let schema_of = |list: &List| {
            let item = object_schema(list.fields.iter().map(|name| field_schema(name)).collect());
            array_schema(item, lines.min(list.max_items))
        };
        object_schema(self.lists.iter().map(|list| (list.name, schema_of(list))).collect())
    }
}

fn object_schema(fields: Vec<(&str, Value)>) -> Value {
    let names: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
    json!({"type": "object", "required": names, "properties": Value::from_iter(fields), "additionalProperties": false})
}

/// Without bounds, a small model that follows the schema can go on until the time is up.
fn array_schema(item: Value, max_items: usize) -> Value {
    json!({"type": "array", "items": item, "maxItems": max_items})
}

fn field_schema(name: &str) -> (&str, Value) {
    match name.strip_suffix("[]") {
        Some(name) => (name, array_schema(json!({"type": "string", "maxLength": 8}), 8)),
        None => (name, json!({"type": "string", "maxLength": 240})),
    }
}
