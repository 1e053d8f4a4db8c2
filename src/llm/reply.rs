//! A model's answer: the JSON object in its reply, and the lists and ids in that.

use std::cell::Cell;

use serde_json::{Map, Value};

use super::prompts::Prompt;

pub struct Answer {
    value: Value,
    dropped: Cell<u32>,
}

/// Why a reply is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Empty,
    NoJson,
    CutOff,
    InvalidJson,
    OtherShape,
}

impl std::fmt::Display for Flaw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Empty => "was empty",
            Self::NoJson => "held no JSON",
            Self::CutOff => "was cut off",
            Self::InvalidJson => "was not valid JSON",
            Self::OtherShape => "had another shape",
        })
    }
}

impl Answer {
    /// Reads a reply, which may have thoughts, talk or a code fence around its JSON. `{}` finds nothing.
    pub fn read(reply: &str, prompt: &Prompt) -> Result<Self, Flaw> {
        let answer = Self { value: object_in(reply)?, dropped: Cell::new(0) };
        if answer.is_blank() || prompt.fits(&answer.value) { Ok(answer) } else { Err(Flaw::OtherShape) }
    }

    /// Whether it is `{}`.
    pub fn is_blank(&self) -> bool {
        self.value.as_object().is_some_and(Map::is_empty)
    }

    /// What `read` makes of each item of a list. An item that it refuses is counted as dropped.
    pub fn list<T>(&self, name: &str, read: impl Fn(&Value) -> Option<T>) -> Vec<T> {
        let given = self.items(name);
        let kept: Vec<T> = given.iter().filter_map(read).collect();
        self.dropped.update(|dropped| dropped + (given.len() - kept.len()) as u32);
        kept
    }

    /// The items of a list, unchecked.
    pub fn items(&self, name: &str) -> &[Value] {
        self.value[name].as_array().map_or(&[], Vec::as_slice)
    }

    pub fn dropped(&self) -> u32 {
        self.dropped.get()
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

/// The position that an id such as `n3` stands for, counted from 0.
pub fn position(id: &Value, prefix: char) -> Option<usize> {
    id.as_str()?.trim().strip_prefix(prefix)?.parse::<usize>().ok()?.checked_sub(1)
}

/// What `find` makes of each id in a list, once each and in the list's order. One unknown id spoils the list.
pub fn positions<T>(ids: &Value, find: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    let ids = ids.as_array().map_or(std::slice::from_ref(ids), Vec::as_slice);
    let first_mentions = ids.iter().enumerate().filter(|(at, id)| !ids[..*at].contains(id));
    let found: Vec<T> = first_mentions.map(|(_, id)| find(id)).collect::<Option<_>>()?;
    (!found.is_empty()).then_some(found)
}
