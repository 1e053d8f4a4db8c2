//! Gets text ready for a person to read.

use super::script::{is_cjk, reading_length};

const MAX_STEM_CHARS: usize = 40;

/// At most `limit` whole characters, with an ellipsis where it cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// As many whole words as take no longer to read than `limit` letters, with an ellipsis where it cut.
pub fn opening_words(text: &str, limit: usize) -> String {
    if reading_length(text) <= limit {
        return text.to_owned();
    }
    let breaks = text.char_indices().filter(|(_, c)| *c == ' ' || is_cjk(*c)).map(|(at, _)| at);
    match breaks.take_while(|at| reading_length(&text[..*at]) < limit).last() {
        Some(end @ 1..) => format!("{}…", text[..end].trim_end_matches([' ', ',', ';', '，', '；', '、'])),
        _ => shorten(text, limit),
    }
}

/// The first words of a title as a file's name.
pub fn file_stem_of(title: &str) -> String {
    let lower = title.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem: String = words.next().unwrap_or_default().chars().take(MAX_STEM_CHARS).collect();
    for word in words {
        if stem.chars().count() + word.chars().count() >= MAX_STEM_CHARS {
            break;
        }
        stem = format!("{stem}-{word}");
    }
    stem
}

/// The text on one line, without characters that a terminal would act on.
pub fn one_line(text: &str) -> String {
    let parts = text.split(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'));
    let parts: Vec<&str> = parts.map(str::trim).filter(|part| !part.is_empty()).collect();
    in_reading_order(&parts.join(" "))
}

/// Words with a space between them, but none between Chinese ones.
pub fn joined<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    let mut text = String::new();
    for word in words {
        let needs_no_space = text.is_empty() || (text.ends_with(is_cjk) && word.starts_with(is_cjk));
        text.extend([if needs_no_space { "" } else { " " }, word]);
    }
    text
}

/// The text without the invisible characters that make a screen show it in another order.
pub fn in_reading_order(text: &str) -> String {
    text.replace(|c| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'), "")
}

/// A number with an English noun, as in "1 file" and "2 entries".
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e'])) {
        Some(stem) => format!("{number} {stem}ies"),
        None => format!("{number} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_keeps_whole_characters() {
        assert_eq!(shorten("𠮷野家🎉🎉", 5), "𠮷野家🎉🎉");
        assert_eq!(shorten("𠮷野家🎉🎉", 2), "𠮷…");
    }
}
