//! A secret that is to be purged: where it stands in some bytes, and those bytes without it.

use std::ops::Range;

use regex::Regex;
use serde_json::Value;

use crate::text::encoding::{self, Decoded, Encoding};
use crate::text::{fold, is_cjk, pattern, terms};
use crate::workspace::markdown;

pub const PURGED: &str = "[purged]";

/// The fields of a stored suggestion that memsleep fills, and no note does.
const OWN_FIELDS: [&str; 12] =
    ["awaits", "probation", "acceptance", "id", "job", "kind", "status", "risk", "step", "hash", "path", "rule"];

/// What stands where a line is wrapped, in Markdown or inside a JSON string.
const WRAP: &str = r"(?:\r?\n|\r|\\n)[ \t>]*";
/// A secret shorter than this may be part of something else by chance.
const LONG: usize = 8;
/// So many digits are no date, however they are grouped.
const LONG_NUMBER: usize = 12;

pub struct Secret {
    text: String,
    /// As typed, escaped in any way, or wrapped.
    spellings: Regex,
}

/// A pattern for one character: itself, or an escape of Markdown's, HTML's, JSON's or a web address's.
fn spellings_of(character: char) -> String {
    if character.is_whitespace() {
        return format!(r"(?:[ \t]*{WRAP}|\s+|%20)");
    }
    let own = character.to_string();
    let literal = regex::escape(&own);
    if character.is_ascii_alphanumeric() {
        return literal;
    }
    let in_json: String = own.encode_utf16().map(|unit| format!(r"\\+u(?i:{unit:04x})")).collect();
    let in_an_address: String = own.bytes().map(|byte| format!("%(?i:{byte:02x})")).collect();
    let name = [('&', "amp"), ('<', "lt"), ('>', "gt"), ('"', "quot")].into_iter().find(|(sign, _)| *sign == character);
    let in_html = name.map_or_else(|| format!("&#{};", u32::from(character)), |(_, name)| format!("&{name};"));
    format!(r"(?:{in_html}|\\*{literal}|{in_json}|{in_an_address})")
}

impl Secret {
    pub fn new(text: &str) -> Result<Self, regex::Error> {
        let between_quotes = |quoted: String| Some(quoted.get(quoted.find('"')? + 1..quoted.rfind('"')?)?.to_owned());
        let as_we_escape = between_quotes(markdown::comment("", &text)).into_iter().chain([markdown::escape(text)]);
        let mut patterns: Vec<String> = as_we_escape.map(|spelling| regex::escape(&spelling)).collect();
        // Chinese is wrapped between any two characters.
        let wrap = format!("(?:{WRAP})?");
        let characters: Vec<String> = text.chars().map(spellings_of).collect();
        patterns.push(characters.join(if text.contains(is_cjk) { &wrap } else { "" }));
        // A long number, such as a card's, is written in groups or without.
        let digits: Vec<String> = text.chars().filter(|c| !" -".contains(*c)).map(String::from).collect();
        if digits.len() >= LONG_NUMBER && digits.iter().all(|digit| digit.parse::<u8>().is_ok()) {
            patterns.push(digits.join("[ -]?"));
        }
        Ok(Self { text: text.to_owned(), spellings: Regex::new(&patterns.join("|"))? })
    }

    fn is_a_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// A name that was made from a sentence has its words in lower case, with dashes between them.
    pub fn is_in_name(&self, path: &str) -> bool {
        let as_in_a_name = self.text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-");
        self.is_in(path) || (!self.is_a_number() && path.contains(&as_in_a_name))
    }

    pub fn places(&self, text: &str) -> Vec<Range<usize>> {
        self.spellings
            .find_iter(text)
            .map(|found| found.range())
            .filter(|place| self.stands_alone(text, place))
            .collect()
    }

    /// A PIN's digits inside a date, a longer number or a hash are not the PIN, nor is a word inside a longer word.
    fn stands_alone(&self, text: &str, place: &Range<usize>) -> bool {
        pattern!(NUMBER_BEFORE = r"(?:[0-9a-f]|\d[-/.:])$");
        pattern!(NUMBER_AFTER = r"^(?:[0-9a-f]|[-/.:_]\d|\s?年)");
        pattern!(ESCAPE_OR_FLAG = r"(?:\\[nrt]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2}|\s-[a-zA-Z])$");
        let (before, after) = (&text[..place.start], &text[place.end..]);
        if self.is_a_number() {
            return !NUMBER_BEFORE.is_match(before) && !NUMBER_AFTER.is_match(after);
        }
        let is_letter = |c: char| c.is_alphabetic() && !is_cjk(c);
        let may_be_a_word = self.text.len() < LONG || self.text.chars().all(|c| is_letter(c) || c == ' ');
        let joins = |c: char| c.is_alphanumeric() && !is_cjk(c);
        let joins_before = self.text.starts_with(joins) && before.ends_with(joins) && !ESCAPE_OR_FLAG.is_match(before);
        let joins_after = self.text.ends_with(joins) && after.starts_with(joins);
        !may_be_a_word || !(joins_before || joins_after)
    }

    pub fn is_in(&self, text: &str) -> bool {
        !self.places(text).is_empty()
    }

    /// Whether one of its words is in a text, in any case, as memsleep keeps the words of a task.
    pub fn has_a_word_in(&self, text: &str) -> bool {
        let text = fold(text);
        let secret = fold(&self.text);
        let mut words: Vec<String> = terms::words(&secret).into_iter().map(|word| word.text.to_owned()).collect();
        words.extend(terms::content(&secret));
        words.iter().any(|word| {
            word.len() >= 4 && text.match_indices(word).any(|(at, _)| self.stands_alone(&text, &(at..at + word.len())))
        })
    }

    fn taken_from_text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.places(&text).into_iter().rev().for_each(|place| text.replace_range(place, PURGED));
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
