//! The tools that are served only with `mcp.allow_changes`. Their comments are what the model reads.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolResult;
use rmcp::{tool, tool_router};
use serde_json::json;

use super::arguments::{
    AcceptArguments, ForgetArguments, RejectArguments, RestoreArguments, RollbackArguments, UndoArguments,
};
use super::session::Session;
use crate::actions::back::{self, RollbackPreview};
use crate::actions::review::{Answer, answer};
use crate::actions::{forget, restore};

#[tool_router(router = changing_tools, vis = "pub")]
impl Session {
    /// Accept a suggestion that is not the owner's alone.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn accept(&self, Parameters(given): Parameters<AcceptArguments>) -> CallToolResult {
        self.call(|site, _| Ok(json!({"operation": answer(site, &given.id, Answer::Accept(given.text.as_deref()))?})))
    }

    /// Reject such a suggestion for good.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn reject(&self, Parameters(given): Parameters<RejectArguments>) -> CallToolResult {
        self.call(|site, _| Ok(json!({"operation": answer(site, &given.id, Answer::Reject)?})))
    }

    /// Retire every line that has all the words of a query.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn forget(&self, Parameters(given): Parameters<ForgetArguments>) -> CallToolResult {
        self.call(|site, searcher| {
            let selection = match given.similar {
                Some(true) => forget::Selection::by_meaning(site, searcher, &given.query)?,
                _ => forget::Selection::by_words(&given.query),
            };
            let matches = forget::preview(site, &selection)?;
            let goes_ahead = given.yes == Some(true) && !matches.is_empty();
            let operation = if goes_ahead { Some(forget::forget(site, &selection, &matches)?) } else { None };
            Ok(json!({"matches": matches, "operation": operation}))
        })
    }

    /// Take back memsleep's last changes.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn undo(&self, Parameters(given): Parameters<UndoArguments>) -> CallToolResult {
        self.call(|site, _| Ok(json!({"operation": back::undo(site, given.count.map_or(1, usize::from))?})))
    }

    /// Return all memory files to an earlier time.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn rollback(&self, Parameters(given): Parameters<RollbackArguments>) -> CallToolResult {
        let folder = given.path.unwrap_or_default();
        self.call(|site, _| {
            let RollbackPreview { point, files } = back::preview_rollback(site, &given.when, &folder)?;
            let goes_ahead = given.yes == Some(true) && !files.is_empty();
            let operation = if goes_ahead { Some(back::rollback(site, &point, &folder)?) } else { None };
            Ok(json!({"operation": operation, "files": files}))
        })
    }

    /// Bring back an archived note or entry.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn restore(&self, Parameters(given): Parameters<RestoreArguments>) -> CallToolResult {
        self.call(|site, _| Ok(json!({"operation": restore::restore(site, &given.path)?})))
    }
}
