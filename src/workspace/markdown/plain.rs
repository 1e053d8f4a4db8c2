//! The words of a line, without its markup.

use unicode_normalization::UnicodeNormalization;

use super::inline::{Inline, Link};
use crate::text::pattern;

/// The text as a reader sees it, on one line. Code spans keep their backticks, and what is struck out goes.
pub fn plain(text: &str) -> String {
    pattern!(WRAPPED_QUOTE = r"\n[ \t]*>+");
    let mut plain = if text.contains(['*', '_', '[', '<', '~']) { without_markup(text) } else { text.to_owned() };
    if plain.contains(['\n', '\t', '\u{A0}']) || plain.contains("  ") {
        plain = WRAPPED_QUOTE.replace_all(&plain, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    }
    if unicode_normalization::is_nfc(&plain) { plain.trim().to_owned() } else { plain.trim().nfc().collect() }
}

fn without_markup(text: &str) -> String {
    pattern!(EMPHASIS = r"(?s)~~.*?~~|\*\*|\b__|__\b");
    // Any other word in angle brackets is more likely a placeholder, as in `<name>`.
    pattern!(STYLING = r"^(?:<!--|</?(?:b|i|em|strong|br|details|summary) ?/?>)");
    let inline = Inline::of(text);
    let mut cuts = inline.places_outside_code(text, &EMPHASIS);
    cuts.extend(inline.links.iter().flat_map(Link::marks));
    cuts.extend(inline.html.into_iter().filter(|tag| STYLING.is_match(&text[tag.clone()])));
    cuts.sort_by_key(|cut| cut.start);
    let mut words = String::with_capacity(text.len());
    let mut next = 0;
    for cut in cuts {
        words += &text[next..cut.start.max(next)];
        next = cut.end.max(next);
    }
    words + &text[next..]
}

/// A fact on an entity page without the date and source that end it.
pub fn without_source(text: &str) -> &str {
    pattern!(SOURCE = r"\s*\(\d{4}-\d\d-\d\d, `[^`]+`\)$");
    if text.ends_with("`)") { SOURCE.find(text).map_or(text, |source| &text[..source.start()]) } else { text }
}

/// The `#hashtags` of a line. Issue numbers and colours are not tags.
pub fn hashtags(text: &str) -> Vec<&str> {
    if !text.contains('#') {
        return Vec::new();
    }
    text.split_whitespace().filter_map(hashtag).collect()
}

fn hashtag(word: &str) -> Option<&str> {
    let tag = word.strip_prefix('#')?.split(|c: char| !c.is_alphanumeric() && !"-_/".contains(c)).next()?;
    let is_colour = matches!(tag.len(), 3 | 6) && tag.bytes().all(|byte| byte.is_ascii_hexdigit());
    (tag.starts_with(char::is_alphabetic) && !is_colour).then_some(tag)
}

#[cfg(test)]
mod tests {
    use crate::workspace::markdown;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn markup_goes_and_words_stay() {
        for (text, expected) in [
            ("**標題：**文字 ~~old~~ <b>new</b> <!-- note -->", "標題：文字 new"),
            ("[**the** plan](plans/v(2).md) and [[Bo]]", "the plan and Bo"),
            ("`**kwargs` in ``a ` [b](c)`` for <name>", "`**kwargs` in ``a ` [b](c)`` for <name>"),
            ("1. # [a]: b", "1. # [a]: b"),
        ] {
            assert_eq!(plain(text), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn any_markup_only_loses_characters(text in r"(\[|\[\[|\]|\]\]|\]\(|[()!|`<>*\\ \na貓]|<!--|-->|~~|&amp;){0,16}") {
            let mut source = text.chars();
            prop_assert!(without_markup(&text).chars().all(|kept| source.any(|c| c == kept)));
            prop_assert_eq!(markdown::with_links_from(&text, "../").replace("../", ""), text.clone());
            prop_assert!(markdown::wiki_links(&text).iter().all(|name| text.contains(name)));
        }
    }
}
