//! The reply that the reading's prompt asks for.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::llm::{Id, Ids, List, Maybe};
use crate::workspace::layout::EntityType;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReadingReply {
    #[schemars(length(max = 40))]
    pub pages: List<PageItem>,
    #[schemars(length(max = 60))]
    pub overtaken: List<OvertakenItem>,
    #[schemars(length(max = 40))]
    pub opened: List<OpenedItem>,
    #[schemars(length(max = 40))]
    pub closed: List<ClosedItem>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PageItem {
    pub name: Maybe<String>,
    #[schemars(length(max = 6))]
    pub aliases: List<String>,
    #[serde(rename = "type")]
    pub kind: Maybe<EntityType>,
    #[schemars(length(max = 8))]
    pub topics: List<String>,
    #[schemars(length(max = 30))]
    pub facts: List<FactItem>,
    pub drop: Ids,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FactItem {
    pub notes: Ids,
    pub text: Maybe<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OvertakenItem {
    pub lines: Ids,
    pub by: Ids,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OpenedItem {
    pub notes: Ids,
    pub text: Maybe<String>,
    pub task: Id,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ClosedItem {
    pub tasks: Ids,
    pub notes: Ids,
}
