//! How our types stand in a column.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::{
    AlertId, EntryKey, FactId, FileId, Fingerprint, FragmentId, JudgedMark, OperationId, QuestionId, SuggestionId,
    TaskId, TextHash, TurnId, WordingKey, WorkspacePath,
};
use crate::config::{Answerer, Engine, Job};
use crate::text::Language;
use crate::workspace::WorkMark;
use crate::workspace::tags::Priority;

/// Stores types as the plain value that each wraps.
macro_rules! stored_as {
    ($plain:ty, $to_plain:expr => $($type:ty),*) => {$(
        impl ToSql for $type {
            fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
                $to_plain(self.clone()).to_sql(column)
            }
        }

        impl FromSql for $type {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                <$plain>::column_result(value).map(Self::from)
            }
        }
    )*};
}

stored_as!(String, String::from => AlertId, Fingerprint, OperationId, QuestionId, SuggestionId, TaskId, TextHash);
stored_as!(String, String::from => WorkspacePath);
stored_as!(i64, i64::from => EntryKey, FactId, FileId, FragmentId, JudgedMark, TurnId, WordingKey);

/// Stores choices under the names that they have in JSON.
macro_rules! stored_by_name {
    ($($type:ty),*) => {$(
        impl rusqlite::ToSql for $type {
            fn to_sql(&self, column: rusqlite::types::Assign) -> rusqlite::Result<()> {
                serde_json::json!(self).as_str().to_sql(column)
            }
        }

        impl rusqlite::types::FromSql for $type {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                serde_json::from_value(value.as_str()?.into()).map_err(rusqlite::types::FromSqlError::other)
            }
        }
    )*};
}
pub(super) use stored_by_name;

stored_by_name!(Answerer, Engine, Job, Language, Priority, WorkMark);

/// Reads a struct whose fields are named as the columns are. The one after a semicolon holds its value as JSON.
macro_rules! from_row {
    ($row:ident => $type:ident { $($field:ident),* $(; $json:ident)? }) => {
        $type { $($field: $row.get(stringify!($field))?,)* $($json: $row.get(stringify!($json)).map(Json::into_inner)?)? }
    };
}
pub(super) use from_row;

/// A column that holds a value as JSON.
pub struct Json<T>(pub T);

impl<T> Json<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text =
            serde_json::to_string(&self.0).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
        text.to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}
