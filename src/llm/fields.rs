//! The types that a reply is made of. A model gets details wrong, so a bad field spoils no more than itself.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A field that counts as left out if it has the wrong form.
pub struct Maybe<T>(pub Option<T>);

impl<T> Default for Maybe<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Maybe<T> {
    fn deserialize<D: Deserializer<'de>>(given: D) -> Result<Self, D::Error> {
        Ok(Self(serde_json::from_value(Value::deserialize(given)?).ok()))
    }
}

impl<T: JsonSchema> JsonSchema for Maybe<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Maybe{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

impl Maybe<String> {
    pub fn text(&self) -> &str {
        self.0.as_deref().unwrap_or_default().trim()
    }
}

pub type List<T> = Maybe<Vec<Maybe<T>>>;

impl<T> List<T> {
    /// With `None` for an item that has the wrong form.
    pub fn items(&self) -> impl Iterator<Item = Option<&T>> {
        self.0.iter().flatten().map(|item| item.0.as_ref())
    }

    /// What `check` makes of each item. One that it refuses is counted in `dropped`.
    pub fn checked<'l, U>(&'l self, dropped: &mut u32, mut check: impl FnMut(&'l T) -> Option<U>) -> Vec<U> {
        let kept: Vec<U> = self.items().filter_map(|item| check(item?)).collect();
        *dropped += (self.items().count() - kept.len()) as u32;
        kept
    }
}

/// Such as `n3`.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Id(#[schemars(length(max = 8))] Maybe<String>);

impl Id {
    /// The position that it stands for, counted from 0.
    pub fn position(&self, prefix: char) -> Option<usize> {
        self.0.text().strip_prefix(prefix)?.parse::<usize>().ok()?.checked_sub(1)
    }
}

/// A list of ids, or one without a list around it.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Ids(
    #[schemars(length(max = 12), with = "Vec<Id>")]
    #[serde(deserialize_with = "one_or_more")]
    Vec<Id>,
);

fn one_or_more<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<Id>, D::Error> {
    let given = Value::deserialize(given)?;
    let ids = given.as_array().map_or(std::slice::from_ref(&given), Vec::as_slice);
    let first_mentions = ids.iter().enumerate().filter(|(at, id)| !ids[..*at].contains(id));
    Ok(first_mentions.map(|(_, id)| Id(Maybe(id.as_str().map(str::to_owned)))).collect())
}

impl Ids {
    pub fn iter(&self) -> impl Iterator<Item = &Id> {
        self.0.iter()
    }

    /// What `find` makes of each. One unknown id spoils the list.
    pub fn found<T>(&self, find: impl Fn(&Id) -> Option<T>) -> Option<Vec<T>> {
        self.iter().map(find).collect::<Option<Vec<T>>>().filter(|found| !found.is_empty())
    }
}
