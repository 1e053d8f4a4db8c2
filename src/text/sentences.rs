//! Cuts text into sentences.

use std::ops::Range;

use super::macros::pattern;

/// The marks that end a sentence or a statement in it. One in a quotation, in code or after "Dr" ends nothing.
pub fn stops(text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern!(
        QUOTATION_OR_STOP = r#""[^"\n]*"|“[^”]*”|「[^」]*」|`[^`\n]*`|\b(?:Dr|Mrs?|Ms|St|vs|etc|e\.g|i\.e)\.|([.!?]+\s+|[。！？]+|[;；\n])"#
    );
    QUOTATION_OR_STOP.captures_iter(text).filter_map(|found| Some(found.get(1)?.range()))
}

/// Each with its closing mark.
pub fn sentences(text: &str) -> Vec<&str> {
    cut_after(text, stops(text).filter(|stop| !text[stop.clone()].starts_with([';', '；'])))
}

/// The same, also cut at each semicolon.
pub fn statements(text: &str) -> Vec<&str> {
    cut_after(text, stops(text))
}

fn cut_after(text: &str, stops: impl Iterator<Item = Range<usize>>) -> Vec<&str> {
    let bounds: Vec<usize> = [0].into_iter().chain(stops.map(|stop| stop.end)).chain([text.len()]).collect();
    bounds.array_windows().map(|[start, end]| text[*start..*end].trim()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stop_in_a_quotation_or_a_title_ends_nothing() {
        let text = "Dr. Wu said \"Go. Now\" on v1.2; we went. 好。去吗？\nYes";
        assert_eq!(super::sentences(text), ["Dr. Wu said \"Go. Now\" on v1.2; we went.", "好。", "去吗？", "", "Yes"]);
        assert_eq!(super::statements(text)[1], "we went.");
    }
}
