//! The notes that go with a question. It can hold only masked text, so no secret leaves by oversight.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::secrets::{self, Masked};
use crate::text::Language;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Material {
    Text(Masked),
    Number(u16),
    Language(Language),
    Group(BTreeMap<Masked, Material>),
}

impl Material {
    pub fn named(parts: impl IntoIterator<Item = (&'static str, Material)>) -> Self {
        Self::Group(parts.into_iter().map(|(name, part)| (secrets::mask(name), part)).collect())
    }

    /// Lines under ids such as `n1`, for the positions that come with them. `position` reads such an id.
    pub fn numbered(prefix: char, lines: impl IntoIterator<Item = (usize, Masked)>) -> Self {
        let id = |at: usize| secrets::mask(&format!("{prefix}{}", at + 1));
        Self::Group(lines.into_iter().map(|(at, line)| (id(at), Self::Text(line))).collect())
    }
}
