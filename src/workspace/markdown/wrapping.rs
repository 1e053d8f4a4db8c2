//! Tells a hard-wrapped line from the start of a new statement.
//!
//! To CommonMark, all lines up to the next blank one are a paragraph. Agents also write one fact on each line with no
//! bullet, and those must stay apart.

use crate::text::{is_cjk, is_stop, pattern, reading_length};
use crate::workspace::entries::tags;
use crate::workspace::markdown;

/// Editors do not wrap lines that are shorter than this.
const NARROWEST_WRAP: usize = 60;

/// Whether a line opens as a statement of its own does: with a tag, a label, bold words or a symbol.
pub fn opens_statement(line: &str) -> bool {
    pattern!(LABEL = r"^(?:\p{Lu}[^:.,;]{0,30}: |[\w.-]+: |\p{Han}[^:：，。；]{0,12}[:：])");
    let body = markdown::body(line);
    let opens_with_words = body.starts_with(|c: char| c.is_alphanumeric() || "`(（\"“「[$£€¥".contains(c));
    !opens_with_words || LABEL.is_match(body) || tags::of_entry(body).is_some()
}

/// Whether `next` goes on with the sentence that `line` leaves unfinished.
pub fn continues_sentence(line: &str, next: &str) -> bool {
    let before = markdown::before_comments(line).trim_end_matches(['*', '_', '"', '”', '」']);
    if before.ends_with(['.', '!', '?', ':', '。', '！', '？', '：']) || opens_statement(next) {
        return false;
    }
    let last_word = before.rsplit(' ').next().unwrap_or_default();
    let breaks_off = before.ends_with([',', ';', '，', '、', '；']) || is_stop(last_word);
    let next_body = markdown::body(next);
    let goes_on = next_body.starts_with(char::is_lowercase) && !next_body.contains(is_cjk);
    let is_full_width = reading_length(before) >= NARROWEST_WRAP && !line.ends_with("  ");
    breaks_off || goes_on || is_full_width
}
