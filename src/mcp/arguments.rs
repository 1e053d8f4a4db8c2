//! The arguments of each tool. Their comments are what the model reads in its schema.

use std::num::NonZeroUsize;

use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::review::SuggestionKind;
use crate::workspace::tags::Priority;

/// Clients pass a schema on to their model's API, so it keeps to the plainest form: it always has `properties`, and
/// each has one type and no format.
fn simplify(schema: &mut Schema) {
    let Value::Object(properties) = schema.ensure_object().entry("properties").or_insert(json!({})) else { return };
    for property in properties.values_mut().filter_map(Value::as_object_mut) {
        property.remove("format");
        // An optional argument has its own type, and then "null".
        if let Some(own_type) = property.get("type").and_then(|types| types.get(0)).cloned() {
            property.insert("type".into(), own_type);
        }
    }
}

/// Declares a tool's arguments. A misspelt one is an error, and is not passed over.
macro_rules! arguments {
    ($($definition:item)*) => {$(
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        #[schemars(transform = simplify)]
        $definition
    )*};
}

arguments! {
pub struct NoArguments {}

pub struct RememberArguments {
    /// One statement that stands alone.
    pub text: String,
    /// Tags, without #.
    pub tags: Option<Vec<String>>,
    /// A scope, such as a project.
    pub scope: Option<String>,
    /// Who or what it is about.
    pub entity: Option<String>,
    /// P0 (for ever), P1 (90 days) or P2 (30 days).
    #[schemars(with = "Option<String>")]
    pub priority: Option<Priority>,
    /// Skip trivia and repeats.
    pub auto: Option<bool>,
}

pub struct RecallArguments {
    /// Any words.
    pub query: String,
    /// How many hits; 10 by default.
    pub limit: Option<usize>,
    /// Tags, without #.
    pub tags: Option<Vec<String>>,
    /// A scope, such as a project.
    pub scope: Option<String>,
    /// Search memory as it was then, such as `3 days ago`.
    pub as_of: Option<String>,
}

pub struct ContextArguments {
    /// The user's message.
    pub message: String,
}

pub struct ReviewArguments {
    /// Only this kind, such as contradiction or promotion.
    #[schemars(with = "Option<String>")]
    pub kind: Option<SuggestionKind>,
    /// How many; 20 by default.
    pub limit: Option<usize>,
}

pub struct QuestionsArguments {
    /// One question; by default the oldest, as many as fit one result.
pub id: Option<String>,
/// A long question has several `pages`; 1 by default.
pub page: Option<NonZeroUsize>,
/// At most so many.
pub limit: Option<NonZeroUsize>,
}

pub struct AnswerArguments {
    /// A question's id, from `questions`.
    pub id: String,
    /// The JSON object that its prompt asks for, as text.
    #[serde(alias = "answer")]
    #[schemars(with = "String")]
    pub reply: Value,
}

pub struct EntityArguments {
    /// Its name or an alias.
    pub name: String,
}

pub struct AuditArguments {
    /// How many; 20 by default.
    pub limit: Option<u32>,
}

pub struct AcceptArguments {
    /// A suggestion's id, from `review`.
    pub id: String,
    /// Other words for the entry. An item with `needs_text` must have them.
    pub text: Option<String>,
}

pub struct RejectArguments {
    /// A suggestion's id, from `review`.
    pub id: String,
}

pub struct ForgetArguments {
    /// The words.
    pub query: String,
    /// Also the lines that mean much the same.
    pub similar: Option<bool>,
    /// Carry it out. Without this, it is a preview.
    pub yes: Option<bool>,
}

pub struct UndoArguments {
    /// How many; 1 by default.
    pub count: Option<NonZeroUsize>,
}

pub struct RollbackArguments {
    /// A time such as `1h`, or an operation's id.
    pub when: String,
    /// Only files under this.
    pub path: Option<String>,
    /// Carry it out. Without this, it is a preview.
    pub yes: Option<bool>,
}

pub struct RestoreArguments {
    /// PATH or PATH:LINE.
    pub path: String,
}
}
