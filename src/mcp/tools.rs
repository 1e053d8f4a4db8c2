//! The tools that only read memory or add to it. Their comments are what the model reads.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolResult;
use rmcp::{tool, tool_router};
use serde_json::json;

use super::arguments::{
    AuditArguments, ContextArguments, EntityArguments, NoArguments, RecallArguments, RememberArguments, ReviewArguments,
};
use super::session::Session;
use crate::actions::knowledge::profile;
use crate::actions::remember::{self, Remembering};
use crate::actions::review::{open_suggestions, views};
use crate::actions::search::{self, Past};
use crate::actions::{back, context, status};
use crate::recall::Query;
use crate::workspace::Labels;

#[tool_router(router = harmless_tools, vis = "pub")]
impl Session {
    /// Add one line to today's note.
    #[tool(annotations(read_only_hint = false))]
    fn remember(&self, Parameters(given): Parameters<RememberArguments>) -> CallToolResult {
        let request = Remembering {
            text: &given.text,
            labels: Labels::new(&given.tags.unwrap_or_default(), given.entity, given.scope),
            priority: given.priority,
            is_auto: given.auto == Some(true),
        };
        self.call(|site, _| remember::remember(site, &request))
    }

    /// Search memory, the archive included.
    #[tool(annotations(read_only_hint = true))]
    fn recall(&self, Parameters(given): Parameters<RecallArguments>) -> CallToolResult {
        let query = Query {
            text: &given.query,
            limit: given.limit.unwrap_or(10),
            tags: given.tags.as_deref().unwrap_or_default(),
            scope: given.scope.as_deref(),
            skips_instructions: false,
        };
        self.call(|site, searcher| match &given.as_of {
            Some(when) => Past::at(site, when)?.recall(&query),
            None => search::recall(site, searcher, &query),
        })
    }

    /// The few memories that bear on a message.
    #[tool(annotations(read_only_hint = true))]
    fn context(&self, Parameters(given): Parameters<ContextArguments>) -> CallToolResult {
        self.call(|site, searcher| context::context(site, searcher, &given.message))
    }

    /// The suggestions that wait for an answer, the most valuable first.
    #[tool(annotations(read_only_hint = true))]
    fn review(&self, Parameters(given): Parameters<ReviewArguments>) -> CallToolResult {
        self.call(|site, _| {
            let open = open_suggestions(site, given.kind)?;
            let first = &open[..open.len().min(given.limit.unwrap_or(20))];
            Ok(json!({"suggestions": views(site, first)?, "total": open.len()}))
        })
    }

    /// Open tasks by tier, each with a reason.
    #[tool(annotations(read_only_hint = true))]
    fn tasks(&self, _: Parameters<NoArguments>) -> CallToolResult {
        self.call(|site, _| site.task_ledger())
    }

    /// Facts, mentions and tasks of a person, project or concept.
    #[tool(annotations(read_only_hint = true))]
    fn entity(&self, Parameters(given): Parameters<EntityArguments>) -> CallToolResult {
        self.call(|site, _| profile(site, &given.name))
    }

    /// Each job's last and next run.
    #[tool(annotations(read_only_hint = true))]
    fn status(&self, _: Parameters<NoArguments>) -> CallToolResult {
        self.call(|site, _| status::status(site))
    }

    /// The last changes to memory, newest first.
    #[tool(annotations(read_only_hint = true))]
    fn audit(&self, Parameters(given): Parameters<AuditArguments>) -> CallToolResult {
        self.call(|site, _| Ok(json!({"operations": back::audit(site, given.limit.unwrap_or(20))?})))
    }
}
