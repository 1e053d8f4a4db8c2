//! The JSON schema of a reply's type, in the strict form that model servers take.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

const MAX_FIELD_CHARS: usize = 1000;

pub struct ReplySchema(Schema);

impl ReplySchema {
    /// A field that is an `Option` is asked for only if the instructions name it, which a user's own may not.
    pub fn of<R: JsonSchema>(instructions: &str) -> Self {
        let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        let mut schema = settings.into_generator().into_root_schema_for::<R>();
        RecursiveTransform(|part: &mut Schema| make_strict(part, instructions)).transform(&mut schema);
        Self(schema)
    }

    /// The names of the reply's lists.
    pub fn lists(&self) -> impl Iterator<Item = &str> {
        self.0.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys).map(String::as_str)
    }

    pub fn has_field(&self, list: &str, name: &str) -> bool {
        self.0.as_value()["properties"][list]["items"]["properties"].get(name).is_some()
    }

    /// No list is longer than the `lines` that were asked about.
    pub fn bounded(&self, lines: usize) -> Value {
        let mut schema = self.0.as_value().clone();
        for list in self.lists() {
            let bound = &mut schema["properties"][list]["maxItems"];
            *bound = bound.as_u64().unwrap_or(u64::MAX).min(lines as u64).into();
        }
        schema
    }

    pub fn unbounded(&self) -> Value {
        let mut schema = self.0.clone();
        let unbind = |part: &mut Schema| ["maxItems", "maxLength"].iter().for_each(|bound| drop(part.remove(*bound)));
        RecursiveTransform(unbind).transform(&mut schema);
        schema.to_value()
    }
}

fn make_strict(schema: &mut Schema, instructions: &str) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|key, _| !["$schema", "title", "description", "default"].contains(&key.as_str()));
    if let Some(own_type) = type_if_optional(keywords.get("type")).cloned() {
        keywords.insert("type".into(), own_type);
    }
    if keywords.get("type").is_some_and(|name| name == "string") && !keywords.contains_key("enum") {
        keywords.entry("maxLength").or_insert(MAX_FIELD_CHARS.into());
    }
    if let Some(Value::Object(fields)) = keywords.get_mut("properties") {
        let is_named = |name: &str| ['`', '"'].iter().any(|mark| instructions.contains(&format!("{mark}{name}{mark}")));
        fields.retain(|name, field| type_if_optional(field.get("type")).is_none() || is_named(name));
        let required = fields.keys().cloned().collect();
        keywords.extend([("required".into(), required), ("additionalProperties".into(), false.into())]);
    }
}

/// An optional field has its own type, and then "null".
fn type_if_optional(types: Option<&Value>) -> Option<&Value> {
    types?.get(0)
}
