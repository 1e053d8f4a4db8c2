//! The tools that are served only with `mcp.allow_changes`. Their comments are what the model reads.

use anyhow::Result;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolResult;
use rmcp::{tool, tool_router};
use serde_json::{Value, json};

use super::arguments::{
    AcceptArguments, ForgetArguments, RejectArguments, RestoreArguments, RollbackArguments, UndoArguments,
};
use super::session::Session;
use crate::actions::back::{self, RollbackPreview};
use crate::actions::review::{Answer, answer};
use crate::actions::{forget, restore};
use crate::problem::refused;
use crate::review::find_suggestion;
use crate::site::Site;
use crate::suggestions::Risk;

#[tool_router(router = changing_tools, vis = "pub")]
impl Session {
    /// Accept a low-risk suggestion.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn accept(&self, Parameters(given): Parameters<AcceptArguments>) -> CallToolResult {
        self.call(|site, _| answer_for_the_user(site, &given.id, Answer::Accept(given.text.as_deref())))
    }

    /// Reject a low-risk suggestion for good.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn reject(&self, Parameters(given): Parameters<RejectArguments>) -> CallToolResult {
        self.call(|site, _| answer_for_the_user(site, &given.id, Answer::Reject))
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

/// A high risk is often about the agent's own permissions, so the agent never answers one.
fn answer_for_the_user(site: &Site, id: &str, given: Answer) -> Result<Value> {
    let item = find_suggestion(site.store()?, id)?;
    let why_not = if item.risk == Risk::High {
        "is high-risk"
    } else if item.edits_instructions(&site.workspace) {
        "edits the agent's instructions"
    } else {
        return Ok(json!({"operation": answer(site, id, given)?}));
    };
    let hint = format!("Ask them to run `memsleep {} {id}`.", given.verb());
    Err(refused(format!("suggestion {id} {why_not}, so only the user answers it"), hint))
}
