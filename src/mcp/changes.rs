//! The tools that are served only with `mcp.allow_changes`. Their comments are what the model reads.

use std::num::NonZeroUsize;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolResult;
use rmcp::{tool, tool_router};

use super::arguments::{
    AcceptArguments, ForgetArguments, RejectArguments, RestoreArguments, RollbackArguments, UndoArguments,
};
use super::session::Session;
use crate::api::results::Done;
use crate::api::review::{Decision, decide};
use crate::api::undo::{self, Undoing};
use crate::api::{forget, restore};

#[tool_router(router = changing_tools, vis = "pub")]
impl Session {
    /// Accept a suggestion that is not the owner's alone.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn accept(&self, Parameters(given): Parameters<AcceptArguments>) -> CallToolResult {
        self.call(|app, _| decide(app, &given.id, Decision::Accept(given.text.as_deref())).map(Done::from))
    }

    /// Reject such a suggestion for good.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn reject(&self, Parameters(given): Parameters<RejectArguments>) -> CallToolResult {
        self.call(|app, _| decide(app, &given.id, Decision::Reject).map(Done::from))
    }

    /// Retire every line that has all the words of a query.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn forget(&self, Parameters(given): Parameters<ForgetArguments>) -> CallToolResult {
        self.call(|app, searcher| {
            let searcher = (given.similar == Some(true)).then_some(searcher);
            forget::forget(app, &given.query, searcher, |_, _| Ok(given.yes == Some(true)))
        })
    }

    /// Take back memsleep's last changes.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn undo(&self, Parameters(given): Parameters<UndoArguments>) -> CallToolResult {
        self.call(|app, _| undo::undo(app, &Undoing::Last(given.count.unwrap_or(NonZeroUsize::MIN))))
    }

    /// Return all memory files to an earlier time.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn rollback(&self, Parameters(given): Parameters<RollbackArguments>) -> CallToolResult {
        let folder = given.path.unwrap_or_default();
        self.call(|app, _| undo::rollback(app, &given.when, &folder, |_, _| Ok(given.yes == Some(true))))
    }

    /// Bring back an archived note or entry.
    #[tool(annotations(read_only_hint = false, open_world_hint = false))]
    fn restore(&self, Parameters(given): Parameters<RestoreArguments>) -> CallToolResult {
        self.call(|app, _| restore::restore(app, &given.path))
    }
}
