//! Writes a note's text, or a value, into Markdown so that it cannot act as markup, and reads it back.

use super::plain::plain;
use crate::text::{one_line, pattern};

/// Text that shows as itself in rendered Markdown, on one line: no link, box, HTML or emphasis survives.
pub fn escape(text: &str) -> String {
    let line = one_line(text);
    let mut escaped = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let before = &line[..at];
        let after = &line[at + c.len_utf8()..];
        let is_markup = match c {
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '&' => after.starts_with(|next: char| next == '#' || next.is_ascii_alphabetic()),
            // A bare address would become a link in most viewers.
            ':' => after.starts_with("//"),
            '#' | '>' | '-' | '+' | '=' => before.is_empty(),
            _ => "\\`*[]|~".contains(c),
        };
        match c {
            '<' => escaped.push_str("&lt;"),
            _ if is_markup => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// The same for a reader who may see the Markdown raw. Text that `escape` would change goes into a code span.
pub fn inert(text: &str) -> String {
    let line = one_line(text);
    if escape(&line) == line { line } else { code_span(&line) }
}

/// Text on one line, in a code span that it cannot close.
pub fn code_span(text: &str) -> String {
    let line = one_line(text);
    let ticks = "`".repeat(longest_run_of_ticks(&line) + 1);
    let gap = if line.starts_with('`') || line.ends_with('`') { " " } else { "" };
    [&ticks, gap, &line, gap, &ticks].concat()
}

fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Lines in a block of code that they cannot close.
pub fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_run_of_ticks(text).max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// The plain text of a line that `escape` may have written.
pub fn unescape(text: &str) -> String {
    pattern!(ESCAPED = r"\\([[:punct:]])");
    if text.contains('\\') || text.contains("&lt;") {
        ESCAPED.replace_all(&text.replace("&lt;", "<"), "$1").into_owned()
    } else {
        plain(text)
    }
}

/// A value as JSON inside an HTML comment that the value cannot close.
pub fn comment(label: &str, value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(value).unwrap_or_default();
    format!("<!-- {label}: {} -->", json.replace('>', "\\u003e").replace('<', "\\u003c").replace("--", "-\\u002d"))
}

/// The value in the line's last comment that `comment` wrote with this label.
pub fn read_comment<T: serde::de::DeserializeOwned>(label: &str, line: &str) -> Option<T> {
    if !line.contains("<!--") {
        return None;
    }
    let (_, rest) = line.rsplit_once(&format!("<!-- {label}:"))?;
    let (json, _) = rest.split_once("-->")?;
    serde_json::from_str(json).ok()
}
