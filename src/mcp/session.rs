//! What the tools work on, and how a result or an error reaches the client.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::Value;

use crate::api::questions::UnreadPages;
use crate::app::App;
use crate::base::explain;
use crate::recall::Searcher;
use crate::secrets;

/// Clients cut a result that is much longer, or move it to a file.
const MAX_RESULT_BYTES: usize = 60_000;
/// A list of up to so many items is never cut.
const SHORT_LIST: usize = 5;

pub struct Session {
    /// The searcher keeps the embedder warm between calls.
    state: Mutex<(App, Searcher)>,
    unread_pages: Mutex<UnreadPages>,
}

impl Session {
    pub fn new(app: App) -> Self {
        Self { state: Mutex::new((app, Searcher::default())), unread_pages: Mutex::default() }
    }

    pub fn unread_pages(&self) -> MutexGuard<'_, UnreadPages> {
        self.unread_pages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs one tool. Its result is an object, which gets the warnings as one more field.
    pub fn call<T: Serialize>(&self, work: impl FnOnce(&App, &mut Searcher) -> Result<T>) -> CallToolResult {
        let (app, searcher) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let result = work(app, searcher).and_then(|value| Ok(serde_json::to_value(value)?));
        let mut warnings = app.warnings.take();
        match result {
            Ok(mut value) => {
                if cut_to_size(&mut value) {
                    warnings.push("the longest lists were cut short to fit; `memsleep --json` gives them whole".into());
                }
                value["warnings"] = warnings.into();
                CallToolResult::structured(value)
            }
            Err(error) => tool_error(&error),
        }
    }
}

/// Halves the longest list until a client can hold the result, and says whether it had to.
fn cut_to_size(result: &mut Value) -> bool {
    let mut was_cut = false;
    while result.to_string().len() > MAX_RESULT_BYTES
        && let Some(list) = longest_list(result).and_then(|(_, pointer)| result.pointer_mut(&pointer)?.as_array_mut())
        && list.len() > SHORT_LIST
    {
        list.truncate(list.len() / 2);
        was_cut = true;
    }
    was_cut
}

/// Its length, and a JSON pointer to it.
fn longest_list(value: &Value) -> Option<(usize, String)> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.replace('/', "~1"), field)).collect(),
        _ => return None,
    };
    let below =
        |(key, item): (String, &Value)| longest_list(item).map(|(length, rest)| (length, format!("/{key}{rest}")));
    inner.into_iter().filter_map(below).chain(value.as_array().map(|items| (items.len(), String::new()))).max()
}

/// An error that the model reads, and can act on.
pub fn tool_error(error: &anyhow::Error) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(explain(error))])
}

/// An error may quote an argument, as rmcp's own do.
pub fn mask_error(result: &mut CallToolResult) {
    if result.is_error != Some(true) {
        return;
    }
    for block in &mut result.content {
        if let ContentBlock::Text(content) = block {
            content.text = secrets::mask(&content.text).to_string();
        }
    }
}
