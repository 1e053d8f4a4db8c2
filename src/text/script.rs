//! What differs between Latin and Chinese writing.

/// Whether the character belongs to a script that is written without spaces.
pub fn is_cjk(c: char) -> bool {
    matches!(c as u32, 0x3040..=0x30FF | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

/// How long a text is to read, in letters. A Chinese character says about as much as two and a half.
pub fn reading_length(text: &str) -> usize {
    text.chars().map(|c| if is_cjk(c) { 5 } else { 2 }).sum::<usize>() / 2
}
