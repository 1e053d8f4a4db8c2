//! The reply that reflect's prompt asks for.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::jobs::reflect::reading::ReadingReply;
use crate::llm::{Id, Ids, List, Maybe};
use crate::review::Risk;
use crate::workspace::tags::Priority;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReflectReply {
    #[schemars(length(max = 40))]
    pub contradictions: List<ContradictionItem>,
    #[schemars(length(max = 15))]
    pub promotions: List<PromotionItem>,
    #[schemars(length(max = 40))]
    pub withdrawn: List<WithdrawalItem>,
    #[schemars(length(max = 10))]
    pub relations: List<RelationItem>,
    #[serde(flatten)]
    pub reading: ReadingReply,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ContradictionItem {
    pub memory: Id,
    pub notes: Ids,
    pub reason: Maybe<String>,
    pub change: Maybe<Change>,
    pub risk: Maybe<Risk>,
    pub old: Option<String>,
    pub new: Option<String>,
    pub remove: Option<bool>,
    /// All of the entry as it should be, which a user's own prompt may ask for.
    pub replacement: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Explicit,
    Implied,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PromotionItem {
    pub notes: Ids,
    pub text: Maybe<String>,
    pub priority: Maybe<Priority>,
    pub risk: Maybe<Risk>,
    pub beside: Option<Id>,
    pub extends: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct WithdrawalItem {
    pub finding: Id,
    pub notes: Ids,
}

#[derive(Deserialize, JsonSchema)]
pub struct RelationItem {
    pub note: Id,
    pub subject: String,
    pub relation: String,
    pub object: String,
}
