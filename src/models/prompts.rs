//! The prompts in prompts/, compiled in. A file of the same name in `llm.prompts_dir` replaces one.

use anyhow::Result;
use serde_json::{Value, json};

use crate::config::Llm;
use crate::problem::usage;

pub struct Prompt {
    pub name: &'static str,
    text: &'static str,
    /// The lists in the answer, their greatest length, and their fields. A name that ends in `[]` is a list of ids.
    lists: &'static [(&'static str, usize, &'static [&'static str])],
}

pub const REFLECT: Prompt = Prompt {
    name: "reflect",
    text: include_str!("../../prompts/reflect.md"),
    lists: &[
        ("contradictions", 20, &["memory", "notes[]", "reason", "change", "risk", "replacement"]),
        ("promotions", 10, &["notes[]", "text", "priority"]),
        ("relations", 5, &["note", "subject", "relation", "object"]),
    ],
};

pub const DREAM: Prompt = Prompt {
    name: "dream",
    text: include_str!("../../prompts/dream.md"),
    lists: &[("insights", 3, &["fragments[]", "text"])],
};

pub const TASKS: Prompt = Prompt {
    name: "tasks",
    text: include_str!("../../prompts/tasks.md"),
    lists: &[("serves", 60, &["task", "priority"])],
};

impl Prompt {
    pub fn text(&self, config: &Llm) -> Result<String> {
        let Some(folder) = &config.prompts_dir else { return Ok(self.text.to_owned()) };
        let file = folder.join(format!("{}.md", self.name));
        if folder.is_dir() && !file.exists() {
            return Ok(self.text.to_owned());
        }
        std::fs::read_to_string(&file)
            .map_err(|error| usage(format!("cannot read {}: {error}", file.display()), "Check `llm.prompts_dir`."))
    }

    /// Whether an answer has at least one of the lists that were asked for.
    pub fn fits(&self, answer: &Value) -> bool {
        self.lists.iter().any(|(name, ..)| answer[name].is_array())
    }

    /// The answer's schema, where no list is longer than the `lines` that were asked about.
    pub fn schema(&self, lines: usize) -> Value {
        let object = |fields: Vec<(&str, Value)>| {
            let names: Vec<&str> = fields.iter().map(|field| field.0).collect();
            json!({"type": "object", "required": names, "properties": Value::from_iter(fields), "additionalProperties": false})
        };
        // Without bounds, a small model that follows the schema can go on until the time is up.
        let list = |items: Value, most: usize| json!({"type": "array", "items": items, "maxItems": most});
        let field = |name: &&'static str| match name.strip_suffix("[]") {
            Some(name) => (name, list(json!({"type": "string", "maxLength": 8}), 8)),
            None => (*name, json!({"type": "string", "maxLength": 240})),
        };
        object(
            self.lists
                .iter()
                .map(|(name, most, fields)| (*name, list(object(fields.iter().map(field).collect()), lines.min(*most))))
                .collect(),
        )
    }
}
