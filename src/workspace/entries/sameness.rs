//! When two lines are surely the same: they have the same words in the same order, under the same subject.

use std::collections::BTreeSet;
use std::ops::Range;

use super::tags;
use crate::text::terms::words_only;
use crate::text::{Cue, blanked, fold, pattern, without_cues};
use crate::workspace::fragment::{Fragment, Shape};
use crate::workspace::layout::is_file_title;
use crate::workspace::markdown;

/// A word, a Chinese character, a sign, or something that counts only as a whole: a number, a path, a code span.
#[derive(Clone, Debug)]
pub struct Token {
    pub folded: String,
    /// In the text that it was cut from, without a code span's backticks.
    pub place: Range<usize>,
}

/// Markup, punctuation, a box, a tag and what is struck out give none.
pub fn tokens(text: &str) -> Vec<Token> {
    const LETTERS: &str = r"[\p{L}\p{N}\p{M}--\p{Han}--\p{Hiragana}--\p{Katakana}--\x{FE0F}]+";
    pattern!(
        TOKEN = format!(
            r"(?x) ~~.*?~~ | `[^`]+` | \]\([^)]*\) | [a-z]+://[!-(+-~]*[\w/]
            | (?:\B(?:--?|[+~.\#@]|[~.]*/)|\p{{Sc}})? {LETTERS} (?:[.,:/_'’@+-]{LETTERS})* [%+\#/]*
            | [\p{{L}}\p{{S}}?？--[`|~\^]]"
        )
    );
    let opening = markdown::checkbox(text).map(|checkbox| 0..text.len() - checkbox.words.len());
    let bare = blanked(text, opening.or_else(|| tags::of_entry(text).map(|tag| tag.place)));
    let token = |found: regex::Match| {
        let Range { start, end } = found.range();
        let place = match found.as_str().as_bytes() {
            [b'~', b'~', ..] => return None,
            [b'`', ..] => start + 1..end - 1,
            [b']', b'(', ..] => start + 2..end - 1,
            _ => start..end,
        };
        Some(Token { folded: fold(&bare[place.clone()]), place })
    };
    TOKEN.find_iter(&bare).filter_map(token).collect()
}

/// Equal for two texts that differ only in tags, and in such case, markup and punctuation as change nothing.
pub fn wording(text: &str) -> String {
    let tokens = tokens(text);
    let is_ticked = markdown::checkbox(text).map(|checkbox| checkbox.is_ticked);
    format!("{} {:?}", words_of(&tokens), (is_ticked, telling_spellings(text, &tokens)))
}

/// The same for one pair. The quick test of the words comes first, as the other takes long to set up.
pub fn are_the_same(a: &str, b: &str) -> bool {
    a == b || (words_only(a) == words_only(b) && wording(a) == wording(b))
}

fn words_of(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.folded.as_str()).collect::<Vec<&str>>().join(" ")
}

/// The case and the marks that change what a text says: those in code, a path or a pattern, and a comma after "no".
fn telling_spellings(text: &str, tokens: &[Token]) -> Vec<String> {
    pattern!(MARKED = r"(?:^|\s)\*\.\w+|^\W*(?i:no|不) ?[,，]");
    let is_literal =
        |token: &&Token| token.folded.contains('/') || token.folded.starts_with('-') || token.folded.contains(" -");
    let literal = tokens.iter().filter(is_literal).map(|token| text[token.place.clone()].to_owned());
    literal.chain(MARKED.find_iter(text).map(|marked| fold(marked.as_str()))).collect()
}

/// The words of some entries.
pub struct Known(String);

impl Known {
    pub fn of<'d>(entries: impl Iterator<Item = &'d Fragment>) -> Self {
        Self(entries.map(|entry| format!(" {} \n", words_of(&tokens(&entry.text)))).collect())
    }

    /// Whether one of them has a text word for word, if with a subject before it or a date after it.
    pub fn has(&self, text: &str) -> bool {
        self.0.contains(&format!(" {} ", words_of(&tokens(text))))
    }
}

impl Fragment {
    /// Its headings, its lead-in and its parent item, outermost first, without one that only names the file.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        let names_the_file = |heading: &str| is_file_title(heading) || heading.contains(self.path.name());
        let headings = self.headings.iter().filter(move |heading| !names_the_file(heading));
        let lead_in = self.lead_in.iter().filter(|_| self.shape != Shape::Paragraph || !self.is_lead_in());
        headings.chain(lead_in).chain(&self.parent).map(String::as_str)
    }

    /// The words of its titles, without those that only sort entries by kind, as "Rules" and "Notes" do.
    pub fn subject(&self) -> BTreeSet<String> {
        self.titles().flat_map(subject_words).collect()
    }
}

pub fn subject_words(title: &str) -> Vec<String> {
    let words = tokens(&without_cues(&fold(title), &[Cue::Kind])).into_iter().map(|token| token.folded);
    // A mark such as ✅ or ❌ can be all that tells two headings apart.
    words.filter(|word| word.contains(|c: char| c.is_alphanumeric() || "✅❌✓✗🚫⛔".contains(c))).collect()
}

#[cfg(test)]
mod tests {
    use super::wording;

    #[test]
    fn only_case_markup_punctuation_and_tags_may_differ() {
        for (a, b) in [
            ("**Lock** the shed, at night.", "[P0] lock the shed at night"),
            ("Port: `8080`", "port 8080"),
            ("報價單用 PDF 寄出。", "报价单用pdf寄出"),
            ("Lock the ~~van~~ shed", "Lock the shed"),
        ] {
            assert_eq!(wording(a), wording(b));
        }
        for (a, b) in [
            ("Flat A has a boiler", "Flat has a boiler"),
            ("Use acme/kite-4", "Use acme/kite-4-mini"),
            ("Keep it < 5", "Keep it > 5"),
            ("Offset -5", "Offset 5"),
            ("Dose 1.5", "Dose 1-5"),
            ("Backup ✅", "Backup ❌"),
            ("Use C++", "Use C#"),
            ("Costs $5", "Costs €5"),
            ("Read [it](a.md)", "Read [it](b.md)"),
            ("Edit /etc/app", "Edit etc/app"),
            ("The shed is locked?", "The shed is locked"),
            ("Bo pays Cy", "Cy pays Bo"),
        ] {
            assert_ne!(wording(a), wording(b));
        }
    }
}
