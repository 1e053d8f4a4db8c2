//! A secret that is to be purged: where it stands in some bytes, and those bytes without it.

use std::ops::Range;

use serde_json::Value;

use crate::markdown;
use crate::text::encoding::{self, Decoded, Encoding};
use crate::text::{fold, pattern, terms};

pub const PURGED: &str = "[purged]";

/// The fields of a stored suggestion that memsleep fills, and no note does.
const OWN_FIELDS: [&str; 9] = ["id", "job", "kind", "status", "risk", "step", "hash", "path", "rule"];

pub struct Secret {
    /// As typed, and as memsleep may have escaped it.
    spellings: Vec<String>,
    is_number: bool,
}

impl Secret {
    pub fn new(text: &str) -> Self {
        let between_quotes = |quoted: String| Some(quoted.get(quoted.find('"')? + 1..quoted.rfind('"')?)?.to_owned());
        let escaped = [between_quotes(markdown::comment("", &text)), between_quotes(Value::from(text).to_string())];
        let spellings = escaped.into_iter().flatten().chain([markdown::escape(text), text.to_owned()]);
        Self {
            spellings: spellings.filter(|spelling| !spelling.is_empty()).collect(),
            is_number: text.bytes().all(|byte| byte.is_ascii_digit()),
        }
    }

    /// A name that was made from a sentence has its words in lower case, with dashes between them.
    pub fn is_in_name(&self, path: &str) -> bool {
        let as_in_a_name = |spelling: &String| spelling.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-");
        self.is_in(path) || (!self.is_number && self.spellings.iter().any(|own| path.contains(&as_in_a_name(own))))
    }

    /// A PIN's digits inside a date, a longer number or a hash are not the PIN.
    fn places(&self, text: &str, spelling: &str) -> Vec<Range<usize>> {
        pattern!(JOINED_BEFORE = r"(?:[0-9a-f]|\d[-/.:])$");
        pattern!(JOINED_AFTER = r"^(?:[0-9a-f]|[-/.:_]\d|\s?年)");
        let is_part = |place: &Range<usize>| {
            JOINED_BEFORE.is_match(&text[..place.start]) || JOINED_AFTER.is_match(&text[place.end..])
        };
        let places = text.match_indices(spelling).map(|(at, _)| at..at + spelling.len());
        places.filter(|place| !(self.is_number && is_part(place))).collect()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.spellings.iter().any(|spelling| !self.places(text, spelling).is_empty())
    }

    /// Whether one of its words is in a text, in any case, as memsleep keeps the words of a task.
    pub fn has_a_word_in(&self, text: &str) -> bool {
        let text = fold(text);
        let secret = fold(self.spellings.last().map_or("", String::as_str));
        let mut words: Vec<String> = terms::words(&secret).into_iter().map(|word| word.text.to_owned()).collect();
        words.extend(terms::content(&secret));
        words.iter().any(|word| word.len() >= 4 && !self.places(&text, word).is_empty())
    }

    fn taken_from_text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for spelling in &self.spellings {
            self.places(&text, spelling).into_iter().rev().for_each(|place| text.replace_range(place, PURGED));
        }
        text
    }

    /// A file's bytes without the secret, if it is in them.
    pub fn taken_from(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let cleaned = match encoding::decode(bytes) {
            Ok(Decoded { text, encoding }) => encoding.encode(&self.taken_from_text(&text)),
            Err(_) => self.taken_from_undecodable(bytes),
        };
        (cleaned != bytes).then_some(cleaned)
    }

    /// Such a file is partly UTF-8, or UTF-16 without a BOM.
    fn taken_from_undecodable(&self, bytes: &[u8]) -> Vec<u8> {
        for encoding in [Encoding::Utf16Le, Encoding::Utf16Be] {
            let bom = encoding.encode("");
            if let Ok(Decoded { text, .. }) = encoding::decode(&[&bom, bytes].concat())
                && self.is_in(&text)
            {
                return encoding.encode(&self.taken_from_text(&text)).split_off(bom.len());
            }
        }
        let chunks = bytes.utf8_chunks();
        chunks.flat_map(|chunk| [self.taken_from_text(chunk.valid()).as_bytes(), chunk.invalid()].concat()).collect()
    }

    /// A stored suggestion without the secret, if it is in it.
    pub fn taken_from_suggestion(&self, body: &Value) -> Option<Value> {
        let mut cleaned = body.clone();
        self.clean_strings(&mut cleaned);
        if cleaned == *body {
            return None;
        }
        // These bytes have moved.
        cleaned["contested"] = Value::Null;
        Some(cleaned)
    }

    fn clean_strings(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.taken_from_text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.clean_strings(item)),
            Value::Object(fields) => {
                let worded = fields.iter_mut().filter(|(name, _)| !OWN_FIELDS.contains(&name.as_str()));
                worded.for_each(|(_, field)| self.clean_strings(field));
            }
            _ => {}
        }
    }
}
