//! The entries, facts and lines of code of one question, within a number of tokens.

use std::collections::{BTreeMap, HashMap};

use super::clues::Clue;
use super::code::Files;
use super::survey::Entry;
use crate::base::WorkspacePath;
use crate::llm::{Material, estimate_tokens, id_at};
use crate::secrets::{self, Masked};
use crate::text::{one_line, pattern};
use crate::workspace::{Citation, Fragment, Shape};

const MAX_CODE_CHARS: usize = 180;
const MAX_ENTRY_CHARS: usize = 1500;
/// What the id and the marks around a line take.
const TOKENS_AROUND: usize = 3;

pub fn tokens_of(entry: &Entry) -> usize {
    estimate_tokens(&entry.line.text).min(MAX_ENTRY_CHARS) + TOKENS_AROUND
}

/// A line of code as it may be shown. A value on a line of its own is masked by the name above it.
pub fn shown_line(lines: &[&str], at: usize) -> Option<Masked> {
    pattern!(ENCODED = r"[A-Za-z0-9+/=]{48,}");
    let line = lines.get(at)?.trim();
    let above = at.checked_sub(1).map_or("", |above| lines[above].trim());
    let is_continued = above.ends_with(['=', ':', '(', '|', '>', '\\', '[']) && line.len() < 4 * MAX_CODE_CHARS;
    let is_secret_value = is_continued
        && !secrets::has_secret(above)
        && secrets::has_secret(&format!("{} {line}", above.trim_end_matches(['(', '|', '>', '\\', '[', ' '])));
    let line = if is_secret_value { secrets::MASK } else { &line[..line.floor_char_boundary(8 * MAX_CODE_CHARS)] };
    Some(secrets::mask(&ENCODED.replace_all(line, secrets::MASK)).shortened(MAX_CODE_CHARS))
}

pub struct Sheet<'s> {
    files: &'s Files,
    texts: HashMap<WorkspacePath, String>,
    pub facts: Vec<Citation>,
    /// By the number of each line.
    pub code: BTreeMap<WorkspacePath, BTreeMap<usize, Masked>>,
}

impl<'s> Sheet<'s> {
    pub fn new(files: &'s Files) -> Self {
        Self { files, texts: HashMap::new(), facts: Vec::new(), code: BTreeMap::new() }
    }

    /// Adds clues in turn, until one finds no room. Returns the room that is left.
    pub fn fill(&mut self, clues: impl IntoIterator<Item = Clue>, mut room: usize) -> usize {
        for clue in clues {
            let Some(taken) = self.add(clue, room) else { break };
            room -= taken;
        }
        room
    }

    fn add(&mut self, clue: Clue, room: usize) -> Option<usize> {
        match clue {
            Clue::Fact(path, text) => {
                let fact = Citation { path, line: 0, text: secrets::mask(&one_line(&text)) };
                let tokens = if self.facts.contains(&fact) { 0 } else { estimate_tokens(&fact.text) + TOKENS_AROUND };
                (tokens <= room).then(|| self.facts.extend((tokens > 0).then_some(fact))).map(|()| tokens)
            }
            Clue::Lines(path, range) => {
                let text =
                    self.texts.entry(path.clone()).or_insert_with(|| self.files.quotable(&path).unwrap_or_default());
                let lines: Vec<&str> = text.lines().take(range.end).collect();
                let known = self.code.get(&path);
                let is_new = |at: &usize| known.is_none_or(|known| !known.contains_key(&(at + 1)));
                let shown = range.filter(is_new).filter_map(|at| Some((at + 1, shown_line(&lines, at)?)));
                let new: Vec<(usize, Masked)> =
                    shown.filter(|(_, line)| line.contains(char::is_alphanumeric)).collect();
                if new.is_empty() {
                    return Some(0);
                }
                let for_the_path = if known.is_none() { estimate_tokens(&path) + TOKENS_AROUND } else { 0 };
                let tokens =
                    for_the_path + new.iter().map(|(_, line)| estimate_tokens(line) + TOKENS_AROUND).sum::<usize>();
                (tokens <= room).then(|| self.code.entry(path).or_default().extend(new)).map(|()| tokens)
            }
        }
    }

    pub fn material(&self, entries: &[&Entry]) -> Vec<(&'static str, Material)> {
        let numbered: Vec<(usize, &Fragment)> = entries.iter().map(|entry| entry.line).enumerate().collect();
        let of_one_file = |lines: &[(usize, &Fragment)]| {
            let above = [None].into_iter().chain(lines.iter().map(|(_, line)| Some(*line)));
            let shown = lines
                .iter()
                .zip(above)
                .map(|((at, line), above)| (id_at('m', *at), Material::Text(marked(line, above))));
            (secrets::mask(&lines[0].1.path), Material::Group(shown.collect()))
        };
        let lines_of = |lines: &BTreeMap<usize, Masked>| {
            Material::Group(
                lines
                    .iter()
                    .map(|(number, line)| (secrets::mask(&number.to_string()), Material::Text(line.clone())))
                    .collect(),
            )
        };
        vec![
            ("memory", Material::Group(numbered.chunk_by(|a, b| a.1.path == b.1.path).map(of_one_file).collect())),
            ("facts", Material::numbered('f', self.facts.iter().map(|fact| fact.text.clone()).enumerate())),
            (
                "code",
                Material::Group(self.code.iter().map(|(path, lines)| (secrets::mask(path), lines_of(lines))).collect()),
            ),
        ]
    }
}

fn marked(line: &Fragment, above: Option<&Fragment>) -> Masked {
    let mark = match (line.shape, &line.columns) {
        (Shape::Heading(level), _) => "#".repeat(level.into()),
        (Shape::Code, _) => "(code)".to_owned(),
        (_, Some(columns)) if above.is_none_or(|above| above.columns != line.columns) => {
            format!("(columns: {})", columns.join(", "))
        }
        _ if line.parent.is_some() => ">".to_owned(),
        _ => String::new(),
    };
    let text = line.citation().text.reduced(one_line).shortened(MAX_ENTRY_CHARS);
    if mark.is_empty() { text } else { Masked::join(&[secrets::mask(&mark), text], " ") }
}
