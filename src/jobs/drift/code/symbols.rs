//! A name in the text of code, whatever its language.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;

use crate::text::pattern;

/// So many lines after a declaration show that it is the same under another name.
const LINES_OF_A_BODY: usize = 5;

pub fn is_in_identifier(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn stands_apart(text: &str, start: usize, end: usize) -> bool {
    !text[..start].ends_with(is_in_identifier) && !text[end..].starts_with(is_in_identifier)
}

/// The number of each pattern that is there as a whole word, with the line that has it.
pub(super) fn words_found_in<'t>(automaton: &'t AhoCorasick, text: &'t str) -> impl Iterator<Item = (usize, &'t str)> {
    let words = automaton.find_overlapping_iter(text).filter(|found| stands_apart(text, found.start(), found.end()));
    words.map(|found| {
        let start = text[..found.start()].rfind('\n').map_or(0, |at| at + 1);
        (found.pattern().as_usize(), text[start..].lines().next().unwrap_or_default())
    })
}

pub(super) fn place_of(symbol: &str, text: &str) -> Option<usize> {
    text.match_indices(symbol).map(|(at, _)| at).find(|at| stands_apart(text, *at, at + symbol.len()))
}

/// Whether a line declares a symbol, and does not just use one that may be a library's.
pub fn defines(line: &str, symbol: &str) -> bool {
    pattern!(
        KEYWORD = r"(?-u:\b)(?:fn|def|defp|defmodule|func|fun|function\*?|sub|class|module|struct|enum|union|trait|interface|protocol|type|record|object|const|let|var|val|static|mod|define|macro_rules!|TABLE|EXISTS) +(?:mut +|self\.|\([^)]*\) *|(?:[A-Za-z]+::)+)?$"
    );
    pattern!(FIELD = r"^(?:self\.|this\.|@|(?:pub|public|private|protected|readonly|export|final) +)*$");
    pattern!(VALUE = r"^ +=[^=>]|^\??: +[A-Z&(\[]");
    pattern!(TYPED = r"^(?:[A-Za-z0-9_<>\[\],.?*&:]+ +)*\*?$");
    pattern!(BODY = r"^\([^;=]*\)[^;=]*(?:\{|->)\s*$");
    let Some(at) = place_of(symbol, line) else { return false };
    let (before, after) = (line[..at].trim_start(), &line[at + symbol.len()..]);
    let is_imported =
        line.contains("require(") || ["import ", "use ", "from "].iter().any(|word| before.starts_with(word));
    let is_a_condition =
        ["if ", "while ", "for ", "match ", "switch ", "return ", "else "].iter().any(|word| before.contains(word));
    !is_imported
        && (KEYWORD.is_match(before)
            || (FIELD.is_match(before) && VALUE.is_match(after))
            || (TYPED.is_match(before) && BODY.is_match(after) && !is_a_condition))
}

/// The one new word that stands where a symbol was declared, in a line that is otherwise the same.
pub(super) fn name_in_place_of<'t>(symbol: &str, old: &str, new: &'t str) -> Option<&'t str> {
    let declaration = old.lines().find(|line| defines(line, symbol))?;
    let at = place_of(symbol, declaration)?;
    let (before, after) = (&declaration[..at], &declaration[at + symbol.len()..]);
    let between = new.lines().filter_map(|line| line.strip_prefix(before)?.strip_suffix(after));
    let is_a_new_word = |word: &&str| {
        !word.is_empty() && word.chars().all(is_in_identifier) && !old.lines().any(|line| defines(line, word))
    };
    let mut names: BTreeSet<&str> = between.filter(is_a_new_word).collect();
    let name = names.pop_first().filter(|_| names.is_empty())?;
    // Any other new class has the line of an old one too.
    let body_of = |text: &str, name: &str| -> Vec<String> {
        let lines = text.lines().skip_while(|line| !defines(line, name)).skip(1);
        lines.take(LINES_OF_A_BODY).map(|line| line.replace(name, "")).collect()
    };
    (body_of(old, symbol) == body_of(new, name) || strsim::normalized_levenshtein(symbol, name) > 0.7).then_some(name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_declaration_is_told_from_a_use() {
        for line in [
            "pub async fn load_user(id: u32) {",
            "    def load_user(self):",
            "func (s *Store) load_user(id int) error {",
            "export const load_user = async () => {",
            "    self.load_user = None",
            "    load_user = [] :: list(),",
            "  private static User load_user(int id) throws Missing {",
            "load_user(Id) ->",
        ] {
            assert!(super::defines(line, "load_user"), "{line}");
        }
        for line in [
            "const load_user = require('users')",
            "import type load_user from 'users'",
            "    load_user(() => {",
            "    if load_user(id) {",
            "    load_user=True,",
            "def load_user_by_name(name):",
        ] {
            assert!(!super::defines(line, "load_user"), "{line}");
        }
    }
}
