//! One spelling for comparison: lower case, half width, no accents, Simplified Chinese.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_normalization::char::{compose, decompose_compatible, is_combining_mark};

use super::script::is_cjk;

/// Converts a character alone, so that a word folds the same way in every sentence.
pub fn simplify(c: char) -> char {
    thread_local!(static KNOWN: RefCell<FxHashMap<char, char>> = RefCell::default());
    let convert = || fast2s::convert(c.encode_utf8(&mut [0; 4])).chars().next().unwrap_or(c);
    KNOWN.with_borrow_mut(|known| *known.entry(c).or_insert_with(convert))
}

fn push_folded(c: char, out: &mut String) {
    match c {
        _ if c.is_ascii() => out.push(c.to_ascii_lowercase()),
        '\u{3099}' | '\u{309A}' => voice(c, out),
        _ if is_cjk(c) => out.push(simplify(c)),
        // The marks that voice a kana, where they are written apart from it.
        '\u{FF9E}' => voice('\u{3099}', out),
        '\u{FF9F}' => voice('\u{309A}', out),
        '’' | '‘' => out.push('\''),
        '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}' => {}
        _ => decompose_compatible(c, |part| out.extend(part.to_lowercase().filter(|c| !is_combining_mark(*c)))),
    }
}

fn voice(mark: char, out: &mut String) {
    if let Some(voiced) = out.chars().next_back().and_then(|kana| compose(kana, mark)) {
        out.pop();
        out.push(voiced);
    }
}

pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| push_folded(c, &mut out));
    out
}

/// Folded text that can point back into its source, so that an edit uses the source's own bytes.
pub struct Folded {
    pub text: String,
    offsets: Vec<usize>,
}

impl Folded {
    pub fn new(source: &str) -> Self {
        let mut text = String::new();
        let mut offsets = Vec::new();
        for (offset, c) in source.char_indices() {
            push_folded(c, &mut text);
            offsets.resize(text.len(), offset);
        }
        offsets.push(source.len());
        Self { text, offsets }
    }

    /// The bytes of the source that gave `range` of the folded text.
    pub fn source(&self, range: Range<usize>) -> Range<usize> {
        self.offsets[range.start]..self.offsets[range.end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_text_fold_alike() {
        assert_eq!(fold("Cafe\u{301}：傳送 ８０"), fold("café:传送 80"));
        assert_eq!([fold("ﾊﾞｯｸ"), fold("ハ\u{3099}ック")], ["バック", "バック"]);
    }

    #[test]
    fn a_folded_range_maps_to_its_source() {
        let source = "埠：８０ é";
        let folded = Folded::new(source);
        let start = folded.text.find("80").unwrap();
        assert_eq!(&source[folded.source(start..start + 2)], "８０");
    }
}
