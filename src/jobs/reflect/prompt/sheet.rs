//! Sets lines out for a model as they stand in their files: in order, under their headings, and with their markup.

use std::collections::HashMap;

use jiff::civil::Date;

use crate::base::FragmentId;
use crate::config::Role;
use crate::jobs::reflect::statement::Statement;
use crate::llm::{Material, estimate_tokens, id_at};
use crate::secrets::{self, Masked};
use crate::text::one_line;
use crate::workspace::Fragment;

/// A longer line is pasted output.
const MAX_LINE_CHARS: usize = 4000;
/// What the id, the quotes and the line break take.
const TOKENS_AROUND_A_LINE: usize = 4;

/// Lines that follow each other under one heading.
struct Passage {
    place: Masked,
    lines: Vec<(Masked, Material)>,
}

/// Each line comes with the position for its id. A heading shows as the place of the lines under it.
pub fn set_out<'s>(
    prefix: char,
    lines: impl Iterator<Item = (usize, &'s Statement<'s>)>,
    written: &HashMap<FragmentId, Date>,
) -> Material {
    let mut passages: Vec<Passage> = Vec::new();
    let mut previous: Option<&Fragment> = None;
    let mut holders: Vec<&Fragment> = Vec::new();
    for (at, line) in lines {
        let fragment = line.fragment;
        holders.retain(|holder| holder.path == fragment.path && holder.extent.contains(&fragment.lines.start));
        let place = place_of(line, holders.is_empty());
        // A heading with nothing but further headings under it shows in their places.
        passages.pop_if(|last| last.lines.is_empty() && place.starts_with(&*last.place));
        if passages.last().is_none_or(|last| last.place != place) {
            passages.push(Passage { place, lines: Vec::new() });
        }
        if let Some(passage) = passages.last_mut().filter(|_| fragment.is_prose()) {
            let opens_table =
                passage.lines.is_empty() || previous.is_none_or(|above| above.columns != fragment.columns);
            let mut parts = vec![secrets::mask(">"); holders.len()];
            parts.extend(written.get(&fragment.id).map(|day| secrets::mask(&format!("(written {day})"))));
            parts.extend(fragment.is_outside.then(|| secrets::mask("(outside)")));
            parts.extend(columns_of(fragment).filter(|_| opens_table));
            parts.push(text_of(fragment));
            passage.lines.push((id_at(prefix, at), Material::Text(Masked::join(&parts, " "))));
            holders.push(fragment);
        }
        previous = Some(fragment);
    }
    under_distinct_keys(passages)
}

/// A file may have one heading twice, and JSON cannot have one key twice.
fn under_distinct_keys(passages: Vec<Passage>) -> Material {
    let mut times: HashMap<Masked, usize> = HashMap::new();
    let keyed = passages.into_iter().map(|Passage { place, lines }| {
        let key = match *times.entry(place.clone()).and_modify(|times| *times += 1).or_insert(1) {
            1 => place,
            times => Masked::join(&[place, secrets::mask(&format!("({times})"))], " "),
        };
        (key, Material::Group(lines))
    });
    Material::Group(keyed.collect())
}

/// The file and the headings, and also the parent item if that is not shown.
fn place_of(line: &Statement, lacks_parent: bool) -> Masked {
    let fragment = line.fragment;
    let file = match fragment.date.filter(|_| line.role == Role::Note).map(|day| day.to_string()) {
        Some(day) if fragment.path.stem().contains(&day) => fragment.path.stem().to_owned(),
        Some(day) => format!("{day} {}", fragment.path.stem()),
        None => fragment.path.to_string(),
    };
    let within = if line.is_heading() {
        fragment.own_section()
    } else if lacks_parent {
        fragment.context()
    } else {
        fragment.section()
    };
    let file = secrets::mask(&file);
    if within.is_empty() { file } else { Masked::join(&[file, within], " › ") }
}

fn columns_of(row: &Fragment) -> Option<Masked> {
    Some(secrets::mask(&format!("(columns: {})", row.columns.as_ref()?.join(" | "))))
}

fn text_of(line: &Fragment) -> Masked {
    line.citation().text.reduced(one_line).shortened(MAX_LINE_CHARS)
}

/// All that the model was told about a line, to check its words against.
pub fn source_of(line: &Statement) -> String {
    let columns = columns_of(line.fragment).unwrap_or_default();
    format!("{} {columns} {}", place_of(line, true), text_of(line.fragment))
}

/// About what a line adds to a question, after the line `above`.
pub fn tokens_of(line: &Statement, above: Option<&Statement>) -> usize {
    if line.is_heading() {
        return 0;
    }
    let fragment = line.fragment;
    let is_in_same_passage = above.is_some_and(|above| !above.is_heading() && shares_section(above, line));
    let place = if is_in_same_passage { 0 } else { estimate_tokens(&place_of(line, false)) + TOKENS_AROUND_A_LINE };
    place + estimate_tokens(&fragment.text).min(MAX_LINE_CHARS) + TOKENS_AROUND_A_LINE
}

pub fn tokens_of_all(lines: &[&Statement]) -> usize {
    let above = |at: usize| at.checked_sub(1).map(|above| lines[above]);
    lines.iter().enumerate().map(|(at, line)| tokens_of(line, above(at))).sum()
}

pub fn shares_section(a: &Statement, b: &Statement) -> bool {
    a.fragment.path == b.fragment.path && a.fragment.headings == b.fragment.headings
}
