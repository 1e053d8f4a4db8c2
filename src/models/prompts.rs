//! The prompts in prompts/, compiled in. A file of the same name in `llm.prompts_dir` replaces one.

use anyhow::Result;
use serde_json::{Value, json};

use crate::config::Llm;
use crate::problem::usage;

pub struct Prompt {
    pub name: &'static str,
    text: &'static str,
    /// The lists in the answer, and the fields of their items. A name that ends in `[]` is a list of strings.
    lists: &'static [(&'static str, &'static [&'static str])],
}

pub const REFLECT: Prompt = Prompt {
    name: "reflect",
    text: include_str!("../../prompts/reflect.md"),
    lists: &[
        ("contradictions", &["memory", "notes[]", "reason", "change", "risk", "replacement"]),
        ("promotions", &["notes[]", "text", "priority"]),
        ("relations", &["note", "subject", "relation", "object"]),
    ],
};

pub const DREAM: Prompt = Prompt {
    name: "dream",
    text: include_str!("../../prompts/dream.md"),
    lists: &[("insights", &["fragments[]", "text"])],
};

pub const TASKS: Prompt =
    Prompt { name: "tasks", text: include_str!("../../prompts/tasks.md"), lists: &[("serves", &["task", "priority"])] };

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
        self.lists.iter().any(|(name, _)| answer[name].is_array())
    }

    pub fn schema(&self) -> Value {
        let object = |fields: Vec<(&str, Value)>| {
            let names: Vec<&str> = fields.iter().map(|field| field.0).collect();
            json!({"type": "object", "required": names, "properties": Value::from_iter(fields), "additionalProperties": false})
        };
        let list = |items: Value| json!({"type": "array", "items": items});
        let field = |name: &&'static str| match name.strip_suffix("[]") {
            Some(name) => (name, list(json!({"type": "string"}))),
            None => (*name, json!({"type": "string"})),
        };
        object(
            self.lists.iter().map(|(name, fields)| (*name, list(object(fields.iter().map(field).collect())))).collect(),
        )
    }
}
