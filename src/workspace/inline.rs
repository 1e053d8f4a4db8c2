//! What stands inside one line of Markdown: markers, markup, comments, cells and links.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::text::pattern;

/// The start of a line, taken apart.
pub struct Opening {
    /// Columns before the bullet or the text. A tab counts as four.
    pub indent: usize,
    pub quotes: usize,
    pub is_item: bool,
    /// Where the text starts, after quote marks and the bullet.
    pub body: usize,
}

pub fn opening(line: &str) -> Opening {
    let rest = line.trim_start_matches([' ', '\t', '>', '\u{3000}', '\u{A0}', '\u{FEFF}']);
    let lead = &line[..line.len() - rest.len()];
    let width = |c: char| match c {
        '\t' => 4,
        '\u{3000}' => 2,
        '\u{FEFF}' => 0,
        _ => 1,
    };
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let spaced = |after: &&str| after.is_empty() || after.starts_with(char::is_whitespace);
    let after_marker = match digits {
        0 => rest
            .strip_prefix(['•', '・', '●', '◦', '‧', '－'])
            .or(rest.strip_prefix(['-', '*', '+', '–', '·']).filter(spaced)),
        1..=3 => rest[digits..].strip_prefix('、').or(rest[digits..].strip_prefix(['.', ')', '．']).filter(spaced)),
        _ => None,
    };
    Opening {
        indent: lead.chars().map(width).sum(),
        quotes: lead.matches('>').count(),
        is_item: after_marker.is_some(),
        body: line.len() - after_marker.unwrap_or(rest).trim_start().len(),
    }
}

/// Whether the text opens with a ticked or an empty box, and the text after it.
pub fn checkbox(text: &str) -> Option<(bool, &str)> {
    let (mark, rest) = text.strip_prefix('[')?.split_once(']')?;
    let is_ticked = matches!(mark, "x" | "X" | "✓" | "✔" | "-");
    ((is_ticked || mark.trim().is_empty()) && !rest.starts_with('(')).then(|| (is_ticked, rest.trim_start()))
}

/// The text before the comments that end a line.
pub fn before_comments(text: &str) -> &str {
    let mut text = text.trim_end();
    while let Some(start) = text.strip_suffix("-->").and_then(|rest| rest.rfind("<!--")) {
        text = text[..start].trim_end();
    }
    text
}

/// The words of a line without Markdown's markup. Code spans keep their backticks.
pub fn plain(text: &str) -> String {
    pattern!(
        MARKUP = r"(?s)(?<code>`[^`]*`)|<!--.*?-->|~~.*?~~|\*\*|\b__|__\b|!?\[(?<label>[^\[\]]*)\]\([^()]*\)|\[\[(?<page>[^\[\]]*)\]\]|</?(?:b|i|em|strong|br|details|summary) ?/?>"
    );
    let mut plain = if text.contains(['*', '_', '[', '<', '~']) {
        MARKUP.replace_all(text, "$code$label$page").into_owned()
    } else {
        text.to_owned()
    };
    if plain.contains(['\n', '\t', '\u{A0}']) || plain.contains("  ") {
        pattern!(WRAPPED_QUOTE = r"\n[ \t]*>+");
        plain = WRAPPED_QUOTE.replace_all(&plain, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    }
    if unicode_normalization::is_nfc(&plain) { plain.trim().to_owned() } else { plain.trim().nfc().collect() }
}

/// A fact on an entity page without the date and source that end it.
pub fn without_source(text: &str) -> &str {
    pattern!(SOURCE = r"\s*\(\d{4}-\d\d-\d\d, `[^`]+`\)$");
    if text.ends_with("`)") { SOURCE.find(text).map_or(text, |source| &text[..source.start()]) } else { text }
}

/// Where the cells of a table row stand, without their padding.
pub fn cells(row: &str) -> Vec<Range<usize>> {
    let bars = row.match_indices('|').map(|(at, _)| at).filter(|at| !row[..*at].ends_with('\\'));
    let mut start = 0;
    let mut cells = Vec::new();
    for end in bars.chain([row.len()]) {
        let cell = &row[start..end];
        let is_edge = start == 0 || end == row.len();
        if !(is_edge && cell.trim().is_empty()) {
            let from = end - cell.trim_start().len();
            cells.push(from..from + cell.trim().len());
        }
        start = (end + 1).min(row.len());
    }
    cells
}

/// The local files that the text links to, as written but with `%20` and the like decoded.
pub fn links(text: &str) -> Vec<String> {
    pattern!(LINK = r#"`[^`\n]*`|\]\((?:<([^<>\n]+)>|([^()\s]+))(?:\s+"[^"\n]*")?\)"#);
    if !text.contains("](") {
        return Vec::new();
    }
    let targets = LINK.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let files = targets.filter_map(|target| target.as_str().split(['#', '?']).next());
    files
        .filter(|file| !file.is_empty() && !file.contains(':') && !file.starts_with(['/', '~']))
        .map(|file| percent_encoding::percent_decode_str(file).decode_utf8_lossy().into_owned())
        .collect()
}

/// A path in the form that a Markdown link needs.
pub fn link_target(path: &str) -> String {
    let escape = |c: char| match c {
        _ if !c.is_ascii() || c.is_ascii_alphanumeric() || "/.-_".contains(c) => c.to_string(),
        _ => format!("%{:02X}", c as u8),
    };
    path.chars().map(escape).collect()
}

/// The names in `[[double brackets]]`.
pub fn wiki_links(text: &str) -> impl Iterator<Item = &str> {
    text.split("[[").skip(1).filter_map(|rest| rest.split_once("]]")?.0.split(['|', '#']).next()).map(str::trim)
}

/// The `#hashtags` of a line. Issue numbers and colours are not tags.
pub fn hashtags(text: &str) -> impl Iterator<Item = &str> {
    let words = text.contains('#').then(|| text.split_whitespace()).into_iter().flatten();
    words.filter_map(|word| {
        let tag = word.strip_prefix('#')?.split(|c: char| !c.is_alphanumeric() && !"-_/".contains(c)).next()?;
        let is_colour = matches!(tag.len(), 3 | 6) && tag.bytes().all(|byte| byte.is_ascii_hexdigit());
        (tag.starts_with(char::is_alphabetic) && !is_colour).then_some(tag)
    })
}

/// Text that shows as itself in rendered Markdown, on one line: no link, box, HTML or emphasis survives.
pub fn escape(text: &str) -> String {
    let line = crate::text::one_line(text);
    let mut escaped = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let in_word =
            || line[..at].ends_with(char::is_alphanumeric) && line[at + 1..].starts_with(char::is_alphanumeric);
        let opens_block = at == 0 && "#>-+=".contains(c);
        match c {
            '<' => escaped.push_str("&lt;"),
            '_' if in_word() => escaped.push(c),
            '&' if !line[at + 1..].starts_with(|next: char| next == '#' || next.is_ascii_alphabetic()) => {
                escaped.push(c)
            }
            // A bare address would become a link in most viewers.
            ':' if line[at..].starts_with("://") => escaped.push_str("\\:"),
            _ if opens_block || "\\`*_[]|~&".contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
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
    serde_json::from_str(rest.split_once("-->")?.0).ok()
}
