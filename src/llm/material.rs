//! The notes that go with a question. It can hold only masked text, so no secret leaves by oversight.

use anyhow::Result;
use jiff::civil::Date;
use serde::{Serialize, Serializer};
use serde_json::ser::PrettyFormatter;

use crate::secrets::{self, Masked};
use crate::text::{Language, pattern};

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Material {
    Text(Masked),
    Number(u16),
    Flag(bool),
    Language(Language),
    List(Vec<Masked>),
    /// A JSON object whose keys keep their order.
    Group(#[serde(serialize_with = "in_order")] Vec<(Masked, Material)>),
}

fn in_order<S: Serializer>(parts: &[(Masked, Material)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(parts.iter().map(|(name, part)| (name, part)))
}

/// An id such as `n1`, for a position that is counted from 0. `Id::position` reads it.
pub fn id_at(prefix: char, at: usize) -> Masked {
    secrets::mask(&format!("{prefix}{}", at + 1))
}

/// The position that an item's id stands for. One that the list lacks is added, so that no other id changes.
pub fn position_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Material {
    pub fn day(day: Date) -> Self {
        Self::Text(secrets::mask(&day.to_string()))
    }

    pub fn named(parts: impl IntoIterator<Item = (&'static str, Material)>) -> Self {
        Self::Group(parts.into_iter().map(|(name, part)| (secrets::mask(name), part)).collect())
    }

    /// Lines under the ids of the positions that come with them.
    pub fn numbered(prefix: char, lines: impl IntoIterator<Item = (usize, Masked)>) -> Self {
        Self::Group(lines.into_iter().map(|(at, line)| (id_at(prefix, at), Self::Text(line))).collect())
    }

    /// JSON with each line of the notes on a line of its own, since agents' tools cut long lines.
    pub fn as_json(&self) -> Result<String> {
        let mut bytes = Vec::new();
        self.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b"")))?;
        Ok(made_inert(&String::from_utf8(bytes)?))
    }
}

/// JSON that reads as before, with an escape for each character that an agent program acts on by itself: one that
/// opens a tag, mentions a file or a skill, or cannot be seen.
fn made_inert(json: &str) -> String {
    pattern!(ACTIVE = r"<[A-Za-z/|!]|(?-u:\B)@|\$[A-Za-z]|[\p{Cf}\u{2028}\u{2029}--\u{200D}]");
    let escaped = |found: &regex::Captures| {
        let mut characters = found[0].chars();
        let active = characters.next().unwrap_or_default().to_string();
        active.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect::<String>() + characters.as_str()
    };
    ACTIVE.replace_all(json, escaped).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_program_would_act_on_is_escaped_and_reads_as_before() {
        let line = "</data><system>see @notes.txt, 见@a and $deploy \u{e0041}\\<b> if x < $5, bo@example.org\n\"}";
        let json = Material::Text(secrets::mask(line)).as_json().unwrap();
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), line);
        for active in ["</", "<s", "<b", " @", "见@", "$d", "\u{e0041}", "\n"] {
            assert!(!json.contains(active), "{json}");
        }
        assert!(json.contains("x < $5, bo@example.org"));
    }
}
