//! The tools that are served only with `mcp.allow_changes`. Their comments are what the model reads.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolResult;
use rmcp::{tool, tool_router};
use serde_json::json;

use super::arguments::{
    AcceptArguments, ForgetArguments, RejectArguments, RestoreArguments, RollbackArguments, UndoArguments,
};
use super::session::Session;
use crate::api::review::{Decision, answer};
use crate::api::undo::{self, RollbackPreview};
use crate::api::{forget, restore};

#[tool_router(router = changing_tools, vis = "pub")]
impl Session {
    /// Accept a suggestion that is not the owner's alone.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn accept(&self, Parameters(given): Parameters<AcceptArguments>) -> CallToolResult {
        self.call(|app, _| Ok(json!({"operation": answer(app, &given.id, Decision::Accept(given.text.as_deref()))?})))
    }

    /// Reject such a suggestion for good.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn reject(&self, Parameters(given): Parameters<RejectArguments>) -> CallToolResult {
        self.call(|app, _| Ok(json!({"operation": answer(app, &given.id, Decision::Reject)?})))
    }

    /// Retire every line that has all the words of a query.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn forget(&self, Parameters(given): Parameters<ForgetArguments>) -> CallToolResult {
        self.call(|app, searcher| {
            let selection = match given.similar {
                Some(true) => forget::ForgetQuery::by_meaning(app, searcher, &given.query)?,
                _ => forget::ForgetQuery::by_words(&given.query),
            };
            let matches = forget::preview(app, &selection)?;
            let goes_ahead = given.yes == Some(true) && !matches.is_empty();
            let operation = if goes_ahead { Some(forget::forget(app, &selection, &matches)?) } else { None };
            Ok(json!({"matches": matches, "operation": operation}))
        })
    }

    /// Take back memsleep's last changes.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn undo(&self, Parameters(given): Parameters<UndoArguments>) -> CallToolResult {
        self.call(|app, _| Ok(json!({"operation": undo::undo(app, given.count.map_or(1, usize::from))?})))
    }

    /// Return all memory files to an earlier time.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn rollback(&self, Parameters(given): Parameters<RollbackArguments>) -> CallToolResult {
        let folder = given.path.unwrap_or_default();
        self.call(|app, _| {
            let RollbackPreview { point, files } = undo::preview_rollback(app, &given.when, &folder)?;
            let goes_ahead = given.yes == Some(true) && !files.is_empty();
            let operation = if goes_ahead { Some(undo::rollback(app, &point, &folder)?) } else { None };
            Ok(json!({"operation": operation, "files": files}))
        })
    }

    /// Bring back an archived note or entry.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn restore(&self, Parameters(given): Parameters<RestoreArguments>) -> CallToolResult {
        self.call(|app, _| Ok(json!({"operation": restore::restore(app, &given.path)?})))
    }
}
