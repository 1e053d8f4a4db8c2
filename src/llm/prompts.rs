//! The prompts in prompts/, compiled in. A file of the same name in `llm.prompts_dir` replaces one.

use anyhow::Result;
use serde_json::{Value, json};

use crate::base::usage;
use crate::config::Llm;

/// The bounds on a string and on a list of ids, for a server that follows a schema.
const MAX_FIELD_CHARS: usize = 1000;
const MAX_IDS: usize = 12;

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
    /// Further fields, for a prompt that names the first of them. A user's own prompt may not.
    if_named: &'static [&'static str],
    otherwise: &'static [&'static str],
}

impl List {
    const fn of(name: &'static str, max_items: usize, fields: &'static [&'static str]) -> Self {
        Self { name, max_items, fields, if_named: &[], otherwise: &[] }
    }

    fn fields_for(&self, instructions: &str) -> Vec<&'static str> {
        let is_named =
            |field: &&str| ['`', '"'].iter().any(|mark| instructions.contains(&format!("{mark}{field}{mark}")));
        [self.fields, if self.if_named.first().is_some_and(is_named) { self.if_named } else { self.otherwise }].concat()
    }
}

pub const REFLECT: Prompt = Prompt {
    name: "reflect",
    text: include_str!("../../prompts/reflect.md"),
    lists: &[
        List {
            if_named: &["old", "new"],
            otherwise: &["replacement"],
            ..List::of("contradictions", 40, &["memory", "notes[]", "reason", "change", "risk"])
        },
        List { if_named: &["beside"], ..List::of("promotions", 15, &["notes[]", "text", "priority", "risk"]) },
        List::of("withdrawn", 40, &["finding", "notes[]"]),
        List::of("relations", 10, &["note", "subject", "relation", "object"]),
    ],
};

pub const DREAM: Prompt = Prompt {
    name: "dream",
    text: include_str!("../../prompts/dream.md"),
    lists: &[List { if_named: &["action"], ..List::of("insights", 3, &["fragments[]", "text"]) }],
};

pub const TASKS: Prompt = Prompt {
    name: "tasks",
    text: include_str!("../../prompts/tasks.md"),
    lists: &[List::of("serves", 60, &["task", "priority"])],
};

pub const TIDY: Prompt = Prompt {
    name: "tidy",
    text: include_str!("../../prompts/tidy.md"),
    lists: &[List::of("sections", 400, &["id", "class"]), List::of("merges", 30, &["lines[]", "text"])],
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

    /// Whether an answer has at least one of the lists that were asked for, and none of them under a misspelt name.
    pub(super) fn fits(&self, answer: &Value) -> bool {
        let is_given = |list: &List| answer[list.name].is_array();
        let is_misspelt = |list: &List| {
            let mut names = answer.as_object().into_iter().flat_map(|fields| fields.keys());
            !is_given(list) && names.any(|name| (1..=2).contains(&strsim::levenshtein(name, list.name)))
        };
        self.lists.iter().any(is_given) && !self.lists.iter().any(is_misspelt)
    }

    pub fn list_names(&self) -> Vec<&'static str> {
        self.lists.iter().map(|list| list.name).collect()
    }

    /// The answer's schema. With `lines` it has bounds, and no list is longer than the lines that were asked about.
    pub(super) fn schema(&self, instructions: &str, lines: Option<usize>) -> Value {
        let schema_of = |list: &List| {
            let fields = list.fields_for(instructions);
            let item = object_schema(fields.into_iter().map(|name| field_schema(name, lines.is_some())).collect());
            let max_items = lines.map(|lines| lines.min(list.max_items));
            with_bound(json!({"type": "array", "items": item}), "maxItems", max_items)
        };
        object_schema(self.lists.iter().map(|list| (list.name, schema_of(list))).collect())
    }
}

fn object_schema(fields: Vec<(&str, Value)>) -> Value {
    let names: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
    json!({"type": "object", "required": names, "properties": Value::from_iter(fields), "additionalProperties": false})
}

fn with_bound(mut schema: Value, keyword: &str, bound: Option<usize>) -> Value {
    if let Some(bound) = bound {
        schema[keyword] = bound.into();
    }
    schema
}

fn field_schema(name: &str, is_bounded: bool) -> (&str, Value) {
    let string = |chars: usize| with_bound(json!({"type": "string"}), "maxLength", is_bounded.then_some(chars));
    match name.strip_suffix("[]") {
        Some(name) => {
            let ids = json!({"type": "array", "items": string(8)});
            (name, with_bound(ids, "maxItems", is_bounded.then_some(MAX_IDS)))
        }
        None => (name, string(MAX_FIELD_CHARS)),
    }
}
