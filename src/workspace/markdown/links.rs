//! Links between files.

use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::inline::{Inline, Link};
use crate::text::pattern;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

impl Link {
    /// The file that it names by a relative path, with `%20` and the like decoded.
    pub fn file(&self) -> Option<String> {
        relative_file(&self.target).filter(|_| !self.is_wiki)
    }

    /// The heading that it names, in lower case.
    pub fn anchor(&self) -> Option<String> {
        let anchor = self.target.split_once('#').filter(|_| !self.is_wiki)?.1;
        Some(percent_decode_str(anchor).decode_utf8_lossy().to_lowercase())
    }

    /// Where the text names that file: its target without an anchor or a title.
    pub fn file_place(&self, text: &str) -> Range<usize> {
        let inside_parentheses = self.label.end..self.whole.end - 1;
        let rest = text[inside_parentheses.clone()].trim_start_matches([']', '(', ' ', '\t', '\r', '\n']);
        let (rest, ends): (&str, &[char]) = match rest.strip_prefix('<') {
            Some(rest) => (rest, &['#', '?', '>']),
            None => (rest, &['#', '?', ' ', '\t', '\r', '\n']),
        };
        let start = inside_parentheses.end - rest.len();
        start..start + rest.find(ends).unwrap_or(rest.len())
    }
}

/// The files that a text links to by relative paths.
pub fn linked_files(text: &str) -> Vec<String> {
    Inline::of(text).links.iter().filter_map(Link::file).collect()
}

/// The names in `[[double brackets]]`.
pub fn wiki_links(text: &str) -> Vec<&str> {
    if !text.contains("[[") {
        return Vec::new();
    }
    let links = Inline::of(text).links.into_iter().filter(|link| link.is_wiki);
    links.filter_map(|link| text[link.label].split(['|', '#']).next()).map(str::trim).collect()
}

/// A text for another folder, from which `way_back`, such as `../`, leads to the one that it was written for.
pub fn with_links_from(text: &str, way_back: &str) -> String {
    with_files(text, |_, written| Some(link_target(way_back) + written))
}

/// Takes `with_links_from` back.
pub fn with_links_back(text: &str, way_back: &str) -> String {
    with_files(text, |_, written| written.strip_prefix(&link_target(way_back)).map(str::to_owned))
}

/// `change` gets each file that a link or an HTML element names by a relative path, decoded and as written.
pub fn with_files(text: &str, change: impl Fn(&str, &str) -> Option<String>) -> String {
    pattern!(IN_HTML = r#"(?i)\b(?:src|href|poster)\s*=\s*["']?([^\s"'<>#?]+)"#);
    let mut changed = with_targets(text, |link, written| change(&link.file()?, written));
    let tags = Inline::of(&changed).html.into_iter().filter(|tag| !changed[tag.clone()].starts_with("<!--"));
    let in_tag = |tag: Range<usize>| {
        let paths = IN_HTML.captures_iter(&changed[tag.clone()]).filter_map(|found| found.get(1));
        paths.map(|path| tag.start + path.start()..tag.start + path.end()).collect::<Vec<Range<usize>>>()
    };
    for place in tags.flat_map(in_tag).collect::<Vec<Range<usize>>>().into_iter().rev() {
        let written = &changed[place.clone()];
        if let Some(file) = relative_file(written).and_then(|file| change(&file, written)) {
            changed.replace_range(place, &file);
        }
    }
    changed
}

fn relative_file(target: &str) -> Option<String> {
    let file = target.split(['#', '?']).next()?;
    let is_relative = !file.is_empty() && !file.contains(':') && !file.starts_with(['/', '~']);
    is_relative.then(|| percent_decode_str(file).decode_utf8_lossy().into_owned())
}

/// A text whose links to some headings of its own file lead to another file.
pub fn with_anchors_in(text: &str, file: &str, has_moved: impl Fn(&str) -> bool) -> String {
    with_targets(text, |link, _| {
        (link.target.starts_with('#') && has_moved(&link.anchor()?)).then(|| link_target(file))
    })
}

/// `change` gets each link with its file as written, and may give another.
fn with_targets(text: &str, change: impl Fn(&Link, &str) -> Option<String>) -> String {
    let links = Inline::of(text).links;
    let mut places: Vec<(Range<usize>, &Link)> =
        links.iter().filter(|link| !link.is_wiki).map(|link| (link.file_place(text), link)).collect();
    places.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
    let mut changed = text.to_owned();
    for (place, link) in places {
        if let Some(file) = change(link, &text[place.clone()]) {
            changed.replace_range(place, &file);
        }
    }
    changed
}

/// The name by which a link reaches a heading, as GitHub makes it.
pub fn anchor_of(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}

/// A path in the form that a link needs. Letters outside ASCII stay readable.
pub fn link_target(path: &str) -> String {
    let encode = |c: char| match c {
        _ if c.is_ascii() => utf8_percent_encode(&c.to_string(), RESERVED).to_string(),
        _ => c.to_string(),
    };
    path.chars().map(encode).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_read_as_a_viewer_reads_them() {
        let text = "[a](x%20y.md#top) ``[b](`b`.md)`` ![c](<p q.png> \"t\") [d](v(2).md) [e](https://e.org) [[Bo|him]]";
        assert_eq!(linked_files(text), ["x y.md", "p q.png", "v(2).md"]);
        assert_eq!(wiki_links(text), ["Bo"]);
        assert_eq!(link_target("人/a b(1).md"), "人/a%20b%281%29.md");
    }

    #[test]
    fn only_relative_links_follow_a_move() {
        let text = "[![a](a.png)](<b c.md>) `[d](d.md)` [e](https://e.org) [f](#top) [](g.md)";
        let moved = "[![a](../a.png)](<../b c.md>) `[d](d.md)` [e](https://e.org) [f](#top) [](../g.md)";
        assert_eq!(with_links_from(text, "../"), moved);
        assert_eq!(with_links_back(moved, "../"), text);
    }
}
