//! What a strong model has said of the pieces of the core files, so that it is asked only about new ones.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::columns::Json;
use super::database::Store;
use crate::base::PieceKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PieceClass {
    Standing,
    Current,
    Detail,
    Log,
}

/// One wording for several lines that say the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WordedMerge {
    pub pieces: Vec<PieceKey>,
    pub text: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Opinions {
    /// Each piece that it was shown, with its class if it gave one.
    pub classes: BTreeMap<PieceKey, Option<PieceClass>>,
    pub merges: Vec<WordedMerge>,
}

impl Opinions {
    pub fn class_of(&self, piece: PieceKey) -> Option<PieceClass> {
        self.classes.get(&piece).copied().flatten()
    }

    pub fn keep_only(&mut self, pieces: &BTreeSet<PieceKey>) {
        self.classes.retain(|piece, _| pieces.contains(piece));
        self.merges.retain(|merge| merge.pieces.iter().all(|piece| pieces.contains(piece)));
    }
}

impl Store {
    pub fn opinions(&self) -> Result<Opinions> {
        let opinions = self.first_row("SELECT body FROM opinions", [], |row| row.get(0))?;
        Ok(opinions.map(Json::into_inner).unwrap_or_default())
    }

    pub fn save_opinions(&self, opinions: &Opinions) -> Result<()> {
        self.run("REPLACE INTO opinions VALUES (1, ?)", [Json(opinions)])
    }
}
