//! The MCP tools: their parameters, and the action behind each.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json, to_value};

use crate::actions::remember::{Memory, remember};
use crate::actions::review::{self, Answer};
use crate::actions::{back, context, forget, restore, search, status};
use crate::knowledge::{entities, tasks};
use crate::problem::{nearest_hint, refused, usage};
use crate::recall::{Query, Searcher};
use crate::site::Site;
use crate::workspace::Labels;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Adds,
    /// Served only with `mcp.allow_changes`.
    Changes,
}

pub struct Tool {
    pub name: &'static str,
    pub effect: Effect,
    pub description: &'static str,
    /// Name, JSON type and description. A name that ends in `!` is required.
    parameters: &'static [(&'static str, &'static str, &'static str)],
}

const TAGS: (&str, &str, &str) = ("tags", "array", "Tags, without #.");
const SCOPE: (&str, &str, &str) = ("scope", "string", "A scope, such as a project.");
const ID: (&str, &str, &str) = ("id!", "string", "A suggestion's id, from `review`.");
const CONFIRM: (&str, &str, &str) = ("yes", "boolean", "Carry it out. Without this, it is a preview.");

#[rustfmt::skip]
const TOOLS: [Tool; 14] = [
    Tool { name: "remember", effect: Effect::Adds, description: "Add one line to today's note.", parameters: &[
        ("text!", "string", "One statement that stands alone."), TAGS, SCOPE,
        ("entity", "string", "Who or what it is about."),
        ("priority", "string", "P0 (for ever), P1 (90 days) or P2 (30 days)."),
        ("auto", "boolean", "Skip trivia and repeats."),
    ] },
    Tool { name: "recall", effect: Effect::Reads, description: "Search memory, the archive included.", parameters: &[
        ("query!", "string", "Any words."), ("limit", "integer", "How many hits; 10 by default."), TAGS, SCOPE,
        ("as_of", "string", "Search memory as it was then, such as `3 days ago`."),
    ] },
    Tool { name: "context", effect: Effect::Reads, description: "The few memories that bear on a message.",
        parameters: &[("message!", "string", "The user's message.")] },
    Tool { name: "review", effect: Effect::Reads, description: "The suggestions that wait for an answer, the most valuable first.", parameters: &[
        ("kind", "string", "Only this kind, such as contradiction or promotion."), ("limit", "integer", "How many; 20 by default."),
    ] },
    Tool { name: "tasks", effect: Effect::Reads, description: "Open tasks by tier, each with a reason.", parameters: &[] },
    Tool { name: "entity", effect: Effect::Reads, description: "Facts, mentions and tasks of a person, project or concept.",
        parameters: &[("name!", "string", "Its name or an alias.")] },
    Tool { name: "status", effect: Effect::Reads, description: "Each job's last and next run.", parameters: &[] },
    Tool { name: "audit", effect: Effect::Reads, description: "The last changes to memory, newest first.",
        parameters: &[("limit", "integer", "How many; 20 by default.")] },
    Tool { name: "accept", effect: Effect::Changes, description: "Accept a low-risk suggestion.",
        parameters: &[ID, ("text", "string", "Other words for the entry. An item with `needs_text` must have them.")] },
    Tool { name: "reject", effect: Effect::Changes, description: "Reject a low-risk suggestion for good.", parameters: &[ID] },
    Tool { name: "forget", effect: Effect::Changes, description: "Retire every line that has all the words of a query.",
        parameters: &[("query!", "string", "The words."), CONFIRM] },
    Tool { name: "undo", effect: Effect::Changes, description: "Take back memsleep's last changes.",
        parameters: &[("count", "integer", "How many; 1 by default.")] },
    Tool { name: "rollback", effect: Effect::Changes, description: "Return all memory files to an earlier time.",
        parameters: &[("when!", "string", "A time such as `1h`, or an operation's id."), ("path", "string", "Only files under this."), CONFIRM] },
    Tool { name: "restore", effect: Effect::Changes, description: "Bring back an archived note or entry.",
        parameters: &[("path!", "string", "PATH or PATH:LINE.")] },
];

pub fn served(allows_changes: bool) -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().filter(move |tool| allows_changes || tool.effect != Effect::Changes)
}

impl Tool {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().map(|parameter| parameter.0.trim_end_matches('!'))
    }

    pub fn schema(&self) -> Map<String, Value> {
        let properties = self.parameters.iter().map(|(_, kind, description)| match *kind {
            "array" => json!({"type": kind, "items": {"type": "string"}, "description": description}),
            _ => json!({"type": kind, "description": description}),
        });
        let required: Vec<&str> =
            self.parameters.iter().filter_map(|parameter| parameter.0.strip_suffix('!')).collect();
        let fields = [
            ("type", "object".into()),
            ("properties", self.names().zip(properties).collect()),
            ("required", required.into()),
            ("additionalProperties", false.into()),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

struct Arguments(Map<String, Value>);

impl Arguments {
    fn maybe<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let value = self.0.get(name).cloned().unwrap_or_default();
        serde_json::from_value(value)
            .map_err(|error| usage(format!("the argument `{name}` is wrong: {error}"), "See the tool's schema."))
    }

    fn text(&self, name: &str) -> Result<String> {
        self.maybe(name)?.ok_or_else(|| usage(format!("the argument `{name}` is missing"), "Give it as a string."))
    }
}

pub fn call(site: &Site, searcher: &mut Searcher, name: &str, arguments: Map<String, Value>) -> Result<Value> {
    let allows_changes = site.config.mcp.allow_changes;
    let tool = served(allows_changes).find(|tool| tool.name == name).ok_or_else(|| {
        match TOOLS.iter().any(|tool| tool.name == name) {
            true => refused(format!("`{name}` is not allowed"), "The user can allow it with `mcp.allow_changes`."),
            false => usage(
                format!("there is no tool `{name}`"),
                nearest_hint(name, served(allows_changes).map(|tool| tool.name), "List the tools."),
            ),
        }
    })?;
    if let Some(unknown) = arguments.keys().find(|given| tool.names().all(|known| known != *given)) {
        return Err(usage(
            format!("`{name}` has no argument `{unknown}`"),
            nearest_hint(unknown, tool.names(), "See the tool's schema."),
        ));
    }
    let given = Arguments(arguments);
    let (tags, scope): (Vec<String>, Option<String>) =
        (given.maybe("tags")?.unwrap_or_default(), given.maybe("scope")?);
    Ok(match name {
        "remember" => {
            let labels = Labels::new(&tags, given.maybe("entity")?, scope);
            to_value(remember(
                site,
                &Memory {
                    text: &given.text("text")?,
                    labels,
                    priority: given.maybe("priority")?,
                    is_auto: given.maybe("auto")? == Some(true),
                },
            )?)?
        }
        "recall" => {
            let query = Query {
                skips_instructions: false,
                text: &given.text("query")?,
                limit: given.maybe("limit")?.unwrap_or(10),
                tags: &tags,
                scope: scope.as_deref(),
            };
            match given.maybe::<String>("as_of")? {
                Some(when) => to_value(search::Past::at(site, &when)?.recall(&query)?)?,
                None => to_value(search::recall(site, searcher, &query)?)?,
            }
        }
        "context" => to_value(context::context(site, searcher, &given.text("message")?)?)?,
        "review" => {
            let open = review::open_of(site, given.maybe("kind")?)?;
            let shown = &open[..open.len().min(given.maybe("limit")?.unwrap_or(20))];
            json!({"suggestions": review::views(site, shown)?, "total": open.len()})
        }
        "tasks" => to_value(tasks::current(site)?)?,
        "entity" => to_value(entities::get(site, &given.text("name")?)?)?,
        "status" => to_value(status::status(site)?)?,
        "audit" => json!({"operations": back::audit(site, given.maybe("limit")?.unwrap_or(20))?}),
        _ => change(site, name, &given)?,
    })
}

fn change(site: &Site, name: &str, given: &Arguments) -> Result<Value> {
    let is_confirmed = given.maybe("yes")? == Some(true);
    Ok(match name {
        "accept" | "reject" => {
            let (id, words) = (given.text("id")?, given.maybe::<String>("text")?);
            // A high risk is often about the agent's own permissions.
            let item = crate::review::Book::load(site)?.find(&id)?.clone();
            let is_risky = item.risk == crate::judge::Risk::High;
            if is_risky || item.edits_instructions(&site.workspace.roles) {
                let why = if is_risky { "is high-risk" } else { "edits the agent's instructions" };
                return Err(refused(
                    format!("suggestion {id} {why}, so only the user answers it"),
                    format!("Ask them to run `memsleep {name} {id}`."),
                ));
            }
            json!({"operation": review::answer(site, &id, if name == "accept" { Answer::Accept(words.as_deref()) } else { Answer::Reject })?})
        }
        "forget" => {
            let lines = forget::preview(site, &given.text("query")?)?;
            let operation = (is_confirmed && !lines.is_empty())
                .then(|| forget::forget(site, &given.text("query")?, &lines))
                .transpose()?;
            json!({"matches": lines, "operation": operation})
        }
        "rollback" => {
            let folder: String = given.maybe("path")?.unwrap_or_default();
            let (point, files) = back::preview_rollback(site, &given.text("when")?, &folder)?;
            json!({"operation": (is_confirmed && !files.is_empty()).then(|| back::rollback(site, &point, &folder)).transpose()?, "files": files})
        }
        "undo" => {
            json!({"operation": back::undo(site, given.maybe::<std::num::NonZeroUsize>("count")?.map_or(1, usize::from))?})
        }
        _ => json!({"operation": restore::restore(site, &given.text("path")?)?}),
    })
}
