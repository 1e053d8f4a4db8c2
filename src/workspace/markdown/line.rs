//! The parts of a line: its ending, its bullet, its box, its cells and the comments after it.

/// The lines of a text, each with its ending: LF, CRLF or a lone CR.
pub fn split_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    // In a file that has LFs, a lone CR is not a line end to the tools whose line numbers ours must match.
    text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' })
}

pub fn without_ending(line: &str) -> &str {
    line.trim_end_matches(['\n', '\r'])
}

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

/// A line without its indent, its quote marks and its bullet.
pub fn body(line: &str) -> &str {
    &line[opening(line).body..]
}

#[derive(Clone, Copy, Debug)]
pub struct Checkbox<'t> {
    pub is_ticked: bool,
    /// The text after the box.
    pub words: &'t str,
}

/// The box that a text opens with.
pub fn checkbox(text: &str) -> Option<Checkbox<'_>> {
    let (mark, rest) = text.strip_prefix('[')?.split_once(']')?;
    let is_ticked = matches!(mark, "x" | "X" | "✓" | "✔" | "-");
    let is_box = (is_ticked || mark.trim().is_empty()) && !rest.starts_with('(');
    is_box.then(|| Checkbox { is_ticked, words: rest.trim_start() })
}

/// The text before the comments that end a line.
pub fn before_comments(text: &str) -> &str {
    let mut text = text.trim_end();
    while let Some(start) = text.strip_suffix("-->").and_then(|rest| rest.rfind("<!--")) {
        text = text[..start].trim_end();
    }
    text
}

/// Hermes puts this on a line between two entries.
pub const ENTRY_SEPARATOR: &str = "§";

pub fn is_entry_separator(line: &str) -> bool {
    line.trim() == ENTRY_SEPARATOR
}
