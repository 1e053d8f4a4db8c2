//! Sets lines out for a model as they stand in their files: in order, under their headings, and with their markup.

use std::collections::HashMap;

use crate::config::Role;
use crate::jobs::reflect::memory::Memory;
use crate::jobs::reflect::snapshot::Snapshot;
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
struct Group<'s> {
    /// The line that it opens with, and where that stands.
    first: &'s Statement<'s>,
    place: Vec<Masked>,
    lines: Vec<(Masked, Material)>,
}

pub struct Sheet<'m, 's> {
    memory: &'m Memory<'s>,
    snapshot: &'m Snapshot<'m>,
    /// Those that it has shown so far. Each got its id where it first showed.
    pub headings: Vec<&'s Statement<'s>>,
}

impl<'m, 's> Sheet<'m, 's> {
    pub fn new(memory: &'m Memory<'s>, snapshot: &'m Snapshot<'m>) -> Self {
        Self { memory, snapshot, headings: Vec::new() }
    }

    /// Each line comes with the position for its id. A heading shows in the place of the lines under it.
    pub fn set_out(&mut self, prefix: char, lines: impl Iterator<Item = (usize, &'s Statement<'s>)>) -> Material {
        let mut groups: Vec<Group> = Vec::new();
        let mut previous: Option<&Fragment> = None;
        let mut holders: Vec<&Fragment> = Vec::new();
        for (at, line) in lines {
            let fragment = line.fragment;
            holders.retain(|holder| holder.path == fragment.path && holder.extent.contains(&fragment.lines.start));
            let place = place_of(line, holders.is_empty());
            // A heading with nothing but further headings under it shows in their places.
            groups.pop_if(|last| last.lines.is_empty() && place.starts_with(&last.place));
            if groups.last().is_none_or(|last| last.place != place) {
                groups.push(Group { first: line, place, lines: Vec::new() });
            }
            if let Some(group) = groups.last_mut().filter(|_| fragment.is_prose()) {
                let opens_table =
                    group.lines.is_empty() || previous.is_none_or(|above| above.columns != fragment.columns);
                let written = self.snapshot.day_written(fragment).filter(|_| line.role != Role::Note);
                let mut parts = vec![secrets::mask(">"); holders.len()];
                parts.extend(written.map(|day| secrets::mask(&format!("(written {day})"))));
                parts.extend(fragment.is_outside.then(|| secrets::mask("(outside)")));
                parts.extend(columns_of(fragment).filter(|_| opens_table));
                parts.push(text_of(fragment));
                group.lines.push((id_at(prefix, at), Material::Text(Masked::join(&parts, " "))));
                holders.push(fragment);
            }
            previous = Some(fragment);
        }
        let mut times: HashMap<Masked, usize> = HashMap::new();
        let keyed = groups.into_iter().map(|Group { first, place, lines }| {
            // A file may have one place twice, and JSON cannot have one key twice.
            let place = self.with_ids(first, place);
            let key = match *times.entry(place.clone()).and_modify(|times| *times += 1).or_insert(1) {
                1 => place,
                times => Masked::join(&[place, secrets::mask(&format!("({times})"))], " "),
            };
            (key, Material::Group(lines))
        });
        Material::Group(keyed.collect())
    }

    /// The place of a line, with an id after each heading that has not shown before.
    fn with_ids(&mut self, line: &Statement, mut place: Vec<Masked>) -> Masked {
        let Fragment { path, lines, .. } = line.fragment;
        let is_over_it =
            |heading: &&&Statement| heading.fragment.path == *path && heading.fragment.extent.contains(&lines.start);
        for heading in self.memory.headings.iter().filter(is_over_it) {
            // Its own place ends in its title, unless that only names the file.
            let at = place_of(heading, false).len() - 1;
            if at > 0 && at < place.len() && !self.headings.iter().any(|shown| shown.fragment.id == heading.fragment.id)
            {
                let outside = if heading.fragment.is_outside { " (outside)" } else { "" };
                let id = secrets::mask(&format!("[{}]{outside}", id_at('h', self.headings.len())));
                place[at] = Masked::join(&[place[at].clone(), id], " ");
                self.headings.push(heading);
            }
        }
        Masked::join(&place, " › ")
    }
}

/// The file and the headings, and also the parent item if that is not shown.
fn place_of(line: &Statement, lacks_parent: bool) -> Vec<Masked> {
    let fragment = line.fragment;
    let file = match fragment.date.filter(|_| line.role == Role::Note).map(|day| day.to_string()) {
        Some(day) if fragment.path.stem().contains(&day) => fragment.path.stem().to_owned(),
        Some(day) => format!("{day} {}", fragment.path.stem()),
        None => fragment.path.to_string(),
    };
    let innermost =
        if fragment.is_heading() { Some(fragment.title()) } else { fragment.parent.clone().filter(|_| lacks_parent) };
    [vec![secrets::mask(&file)], fragment.headings_and(innermost.as_ref())].concat()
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
    format!("{} {columns} {}", Masked::join(&place_of(line, true), " › "), text_of(line.fragment))
}

/// About what a line adds to a question, after the line `above`.
pub fn tokens_of(line: &Statement, above: Option<&Statement>) -> usize {
    if line.fragment.is_heading() {
        return 0;
    }
    let fragment = line.fragment;
    let is_in_same_passage = above.is_some_and(|above| !above.fragment.is_heading() && shares_section(above, line));
    let place = if is_in_same_passage {
        0
    } else {
        estimate_tokens(&Masked::join(&place_of(line, false), " › ")) + TOKENS_AROUND_A_LINE
    };
    place + estimate_tokens(&fragment.text).min(MAX_LINE_CHARS) + TOKENS_AROUND_A_LINE
}

pub fn tokens_of_all(lines: &[&Statement]) -> usize {
    let above = |at: usize| at.checked_sub(1).map(|above| lines[above]);
    lines.iter().enumerate().map(|(at, line)| tokens_of(line, above(at))).sum()
}

pub fn shares_section(a: &Statement, b: &Statement) -> bool {
    a.fragment.path == b.fragment.path && a.fragment.headings == b.fragment.headings
}
