//! What the tools work on, and how a result or an error reaches the client.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;

use crate::problem::explain;
use crate::recall::Searcher;
use crate::secrets;
use crate::site::Site;

pub struct Session {
    /// The searcher keeps the embedder warm between calls.
    state: Mutex<(Site, Searcher)>,
}

impl Session {
    pub fn new(site: Site) -> Self {
        Self { state: Mutex::new((site, Searcher::default())) }
    }

    /// Runs one tool. Its result is an object, which gets the warnings as one more field.
    pub fn call<T: Serialize>(&self, work: impl FnOnce(&Site, &mut Searcher) -> Result<T>) -> CallToolResult {
        let (site, searcher) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let result = work(site, searcher).and_then(|value| Ok(serde_json::to_value(value)?));
        let warnings = site.warnings.take();
        match result {
            Ok(mut value) => {
                value["warnings"] = warnings.into();
                CallToolResult::structured(value)
            }
            Err(error) => tool_error(&error),
        }
    }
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
