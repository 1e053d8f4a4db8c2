//! A relation, with the line that shows it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::store::Relation;
use crate::text::fold;
use crate::workspace::Citation;

pub const LINKS_TO: &str = "links to";

#[derive(Clone, Debug, Serialize)]
pub struct Edge {
    #[serde(flatten)]
    pub relation: Relation,
    #[serde(flatten)]
    pub citation: Citation,
}

impl Edge {
    /// Its subject and its object.
    pub fn ends(&self) -> [&str; 2] {
        [&self.relation.subject, &self.relation.object]
    }

    pub fn folded_ends(&self) -> BTreeSet<String> {
        self.ends().map(fold).into()
    }
}
