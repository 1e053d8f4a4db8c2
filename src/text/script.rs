//! What differs between Latin, Chinese, Japanese and Korean writing.

/// Whether the character belongs to a script that is written without spaces.
pub fn is_cjk(c: char) -> bool {
    matches!(c as u32, 0x3040..=0x30FF | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

pub fn is_han(c: char) -> bool {
    is_cjk(c) && c as u32 >= 0x3400
}

/// Whether it is a letter of a Korean syllable, which folding takes apart.
pub fn is_jamo(c: char) -> bool {
    matches!(c as u32, 0x1100..=0x11FF)
}

/// Whether it is such a letter that opens a syllable.
pub fn opens_syllable(c: char) -> bool {
    matches!(c as u32, 0x1100..=0x115F)
}

/// How long a text is to read, in letters. A Chinese character says about as much as two and a half.
pub fn reading_length(text: &str) -> usize {
    text.chars().map(|c| if is_cjk(c) { 5 } else { 2 }).sum::<usize>() / 2
}
