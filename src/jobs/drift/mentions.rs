//! The words of a line that may name a path, a symbol or a package's version. Only the repository shows whether they do.

use std::ops::Range;

use super::code::{Pins, Version, is_in_identifier};
use super::trees::Branch;
use crate::text::{blanked, pattern};
use crate::workspace::markdown::Inline;
use crate::workspace::{Fragment, Shape};

#[derive(Clone, Debug, PartialEq)]
pub enum Named {
    /// A marked one is a link or a code span, and so is meant as a name.
    Path {
        is_marked: bool,
    },
    /// A line of a drawing of folders.
    Branch {
        within: String,
    },
    Symbol,
    /// With the keys that its package may have.
    Version {
        packages: Vec<String>,
        stated: Version,
    },
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub named: Named,
    pub name: String,
    /// Where the name stands in the line's text.
    pub place: Range<usize>,
}

pub fn mentions_in(line: &Fragment, branch: Option<&Branch>) -> Vec<Mention> {
    pattern!(ADDRESS = r"(?:[a-z]+://|~/|[A-Za-z]:\\|\$\{?[A-Z_]+\}?/)[^ \n`)]*");
    let inline = if line.shape == Shape::Code { Inline::default() } else { Inline::of(&line.text) };
    let text = blanked(&line.text, ADDRESS.find_iter(&line.text).map(|address| address.range()));
    let mut marked = inline.code.clone();
    marked.extend(inline.links.iter().filter(|link| !link.is_wiki).map(|link| link.file_place(&line.text)));

    let as_mention = |Branch { within, place }: &Branch| {
        Some(Mention {
            named: Named::Branch { within: within.clone() },
            name: line.text.get(place.clone())?.to_owned(),
            place: place.clone(),
        })
    };
    let mut mentions: Vec<Mention> = branch.and_then(as_mention).into_iter().collect();
    mentions.extend(unusual_paths_in(&line.text, &inline));
    mentions.extend(paths_in(&text, &marked));

    let beside_paths =
        blanked(&text, mentions.iter().filter(|path| path.name.contains('/')).map(|path| path.place.clone()));
    mentions.extend(symbols_in(&beside_paths, &inline.code));
    mentions.extend(versions_in(&text));
    mentions
}

fn has_an_ending(name: &str) -> bool {
    pattern!(ENDING = r"\.[a-z][a-z0-9]{0,6}$");
    ENDING.is_match(name)
}

/// Only the marks around it show where a path with a space, an accent or Chinese in it starts and ends.
fn unusual_paths_in(text: &str, inline: &Inline) -> Vec<Mention> {
    let linked = inline.links.iter().filter_map(|link| Some((link.file()?, link.file_place(text))));
    let quoted = inline.code.iter().filter_map(|span| {
        let name = text[span.clone()].trim_matches('`');
        let start = span.start + text[span.clone()].find(name)?;
        let is_one_word = name.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
        (is_one_word && name.contains('/') && has_an_ending(name)).then(|| (name.to_owned(), start..start + name.len()))
    });
    let unusual = linked.chain(quoted).filter(|(name, _)| !name.is_ascii() || name.contains(' '));
    unusual.map(|(name, place)| Mention { named: Named::Path { is_marked: true }, name, place }).collect()
}

fn paths_in(text: &str, marked: &[Range<usize>]) -> Vec<Mention> {
    // Some frameworks name folders `[id]` or `(group)`.
    pattern!(PATH = r"(?:[A-Za-z0-9_@+.*{}<>/-]|\[[A-Za-z.]+\]/|\([a-z-]+\)/)+");
    let mention = |found: regex::Match| {
        let is_marked = marked.iter().any(|span| span.contains(&found.start()));
        let word = if is_marked { found.as_str() } else { found.as_str().trim_matches('*') };
        let name = word.trim_end_matches(['.', '-']);
        let start = found.start() + found.as_str().find(name)?;
        // Erlang and Elixir write a function with its number of arguments.
        let has_an_arity = name.rsplit_once('/').is_some_and(|(_, last)| last.parse::<u8>().is_ok());
        let is_a_call = has_an_arity || text[found.end()..].starts_with('(');
        let has_its_form = match name.contains('/') {
            // An address of a web page starts with a slash too.
            true => has_an_ending(name) || (!name.starts_with('/') && (is_marked || name.ends_with('/'))),
            false => has_an_ending(name) && (name.len() > 4 || is_marked),
        };
        let is_a_path = has_its_form
            && !is_a_call
            && name.contains(char::is_alphabetic)
            && !name.contains(['*', '{', '}', '<', '>']);
        is_a_path.then(|| Mention {
            named: Named::Path { is_marked },
            name: name.to_owned(),
            place: start..start + name.len(),
        })
    };
    PATH.find_iter(text).filter_map(mention).collect()
}

/// Words that no language but code spells so: with an underscore, with a hump, or called in a code span.
fn symbols_in(text: &str, code_spans: &[Range<usize>]) -> Vec<Mention> {
    pattern!(WORD = r"[A-Za-z0-9_]{4,}");
    pattern!(HUMP = r"[a-z][A-Z]");
    let is_a_symbol = |word: &regex::Match| {
        let is_in_code = code_spans.iter().any(|span| span.contains(&word.start()));
        let (before, name, after) = (&text[..word.start()], word.as_str(), &text[word.end()..]);
        let is_a_part = name.ends_with('_')
            || after.starts_with(['*', '{', '<']) && is_in_code
            || before.ends_with(['*', '}']) && is_in_code
            || (before.ends_with(['{', '<']) && after.starts_with(['}', '>']));
        let has_an_underscore = name[1..].contains('_') || (is_in_code && name.starts_with('_'));
        let is_spelled_as_code = has_an_underscore || HUMP.is_match(name) || (is_in_code && after.starts_with('('));
        is_spelled_as_code && !is_a_part && !name.starts_with(|c: char| c.is_ascii_digit())
    };
    let mention =
        |word: regex::Match| Mention { named: Named::Symbol, name: word.as_str().to_owned(), place: word.range() };
    WORD.find_iter(text).filter(is_a_symbol).map(mention).collect()
}

fn versions_in(text: &str) -> Vec<Mention> {
    pattern!(
        VERSION = r"(?:([A-Za-z][A-Za-z0-9.-]*) )?([A-Za-z][A-Za-z0-9.-]*)[*`]*(?::[*]* | \| | \(?|@)[*`]*v?([0-9]+(?:\.[0-9]+){0,2})"
    );
    let mention = |found: regex::Captures| {
        let number = found.get(3).filter(|number| !text[number.end()..].starts_with(is_in_identifier))?;
        let both = found.get(1).map(|first| Pins::key_of(&format!("{}{}", first.as_str(), &found[2])));
        let packages = both.into_iter().chain([Pins::key_of(&found[2])]).collect();
        let named = Named::Version { packages, stated: Version::parse(number.as_str()) };
        Some(Mention { named, name: number.as_str().to_owned(), place: number.range() })
    };
    VERSION.captures_iter(text).filter_map(mention).collect()
}
