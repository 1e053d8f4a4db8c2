//! Finds the JSON object in a model's reply.

use anyhow::Result;
use derive_more::Display;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::schema::ReplySchema;

pub struct Answer(Value);

/// Why a reply is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Flaw {
    #[display("was empty")]
    Empty,
    #[display("held no JSON")]
    NoJson,
    #[display("was cut off")]
    CutOff,
    #[display("was not valid JSON")]
    InvalidJson,
    #[display("had another shape")]
    OtherShape,
}

impl Answer {
    /// Reads a reply, which may have thoughts, talk or a code fence around its JSON. `{}` finds nothing.
    pub fn read(reply: &str, schema: &ReplySchema) -> Result<Self, Flaw> {
        let answer = Self(object_in(reply)?);
        if answer.is_blank() || answer.fits(schema) { Ok(answer) } else { Err(Flaw::OtherShape) }
    }

    /// Whether it is `{}`.
    pub fn is_blank(&self) -> bool {
        self.0.as_object().is_some_and(Map::is_empty)
    }

    /// Whether it has at least one of the lists that were asked for, none of them under a misspelt name, and none in
    /// which no item has a field that was asked for.
    fn fits(&self, schema: &ReplySchema) -> bool {
        let is_given = |list: &str| self.0[list].is_array();
        let is_misspelt = |list: &str| {
            let mut names = self.0.as_object().into_iter().flat_map(Map::keys);
            !is_given(list) && names.any(|name| (1..=2).contains(&strsim::levenshtein(name, list)))
        };
        let has_other_fields = |list: &str| {
            let mut names = self.0[list]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_object)
                .flat_map(Map::keys)
                .peekable();
            names.peek().is_some() && !names.any(|name| schema.has_field(list, name))
        };
        schema.lists().any(is_given) && !schema.lists().any(|list| is_misspelt(list) || has_other_fields(list))
    }

    pub fn into_reply<R: DeserializeOwned>(self) -> Result<R> {
        Ok(serde_json::from_value(self.0)?)
    }
}

fn object_in(reply: &str) -> Result<Value, Flaw> {
    let answer = match reply.split_once("</think>") {
        Some((_, answer)) if !reply.trim_start().starts_with('{') => answer,
        None if reply.trim_start().starts_with("<think>") => return Err(Flaw::CutOff),
        _ => reply,
    };
    if answer.trim().is_empty() {
        return Err(Flaw::Empty);
    }
    // Only the outermost object counts: a whole one inside a cut-off answer would pass for the answer.
    let mut rest = answer;
    loop {
        rest = &rest[start_of_object(rest).ok_or(Flaw::NoJson)?..];
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let value = match values.next() {
            Some(Ok(value)) => value,
            Some(Err(error)) if error.is_eof() => return Err(Flaw::CutOff),
            _ => return Err(Flaw::InvalidJson),
        };
        rest = &rest[values.byte_offset()..];
        // `{}` is a verdict on every line, so one that more words follow is taken for talk.
        if value != Value::Object(Map::new()) || !rest.contains(char::is_alphanumeric) {
            return Ok(value);
        }
    }
}

/// The first brace, or where there is talk before a code fence, the first one after the fence.
fn start_of_object(answer: &str) -> Option<usize> {
    let fence = answer.find("```").filter(|_| !answer.trim_start().starts_with('{'));
    let in_fence = fence.and_then(|fence| Some(fence + answer[fence..].find('{')?));
    in_fence.or_else(|| answer.find('{'))
}
