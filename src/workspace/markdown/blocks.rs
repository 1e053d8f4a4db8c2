//! Gives each line of a file its place in Markdown's block structure.
//!
//! pulldown-cmark reads a skeleton of the file: the same lines with their prose taken out. That keeps its work
//! linear, and lets `•` bullets, `###Heading` and lone CRs be mended first.

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::text::{cells, reading_length};
use crate::workspace::entries::Observed;
use crate::workspace::limits::{MAX_LINE_BYTES, MAX_NESTING};
use crate::workspace::markdown;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Or the line between two of Hermes's entries.
    Blank,
    /// Front matter, a generated block, a superseded entry, or a line over a limit.
    Hidden,
    Comment,
    /// A rule, a fence, or the line under a heading or a table's header.
    Divider,
    Code,
    Heading(u8),
    TableHeader,
    TableRow,
    Text,
}

/// The marks around what `context` prints. If an agent copies that into a note, it is not read again.
pub const CONTEXT_OPEN: &str = "<memsleep-context>";
pub const CONTEXT_CLOSE: &str = "</memsleep-context>";

pub fn classify(lines: &[&str], mut warn: impl FnMut(usize, &str)) -> Vec<LineKind> {
    let mut kinds = kinds_with_superseded(lines, &mut warn);
    superseded_entries(lines, &kinds).into_iter().for_each(|entry| kinds[entry].fill(LineKind::Hidden));
    if ends_in_open_fence(&kinds) {
        let fence = kinds.iter().rposition(|kind| *kind == LineKind::Divider).unwrap_or(0);
        warn(fence, "its code fence never closes, so the rest of the file is read as code");
    }
    kinds
}

fn kinds_with_superseded(lines: &[&str], mut warn: impl FnMut(usize, &str)) -> Vec<LineKind> {
    let is_blank = |line: &str| line.trim().is_empty() || markdown::is_entry_separator(line);
    let mut kinds: Vec<LineKind> =
        lines.iter().map(|line| if is_blank(line) { LineKind::Blank } else { LineKind::Text }).collect();
    kinds[..front_matter(lines)].fill(LineKind::Hidden);
    hide_generated(lines, &mut kinds);
    for (at, line) in lines.iter().enumerate() {
        let opening = markdown::opening(line);
        if line.len() > MAX_LINE_BYTES {
            warn(at, "it is over the limit of 64 KiB for a line");
            kinds[at] = LineKind::Hidden;
        } else if opening.quotes > MAX_NESTING {
            warn(at, "it is over the limit of 64 levels of nesting");
            kinds[at] = LineKind::Hidden;
        }
    }
    mark_comments(lines, &mut kinds);
    mark_blocks(lines, &mut kinds);
    kinds
}

/// Whether a file ends inside a block of code, which may then hold anything.
pub fn ends_in_open_fence(kinds: &[LineKind]) -> bool {
    kinds.iter().rfind(|kind| !matches!(kind, LineKind::Blank | LineKind::Hidden)) == Some(&LineKind::Code)
}

/// How many lines the front matter takes. It may open with comments and blank lines.
pub fn front_matter(lines: &[&str]) -> usize {
    if lines.first().is_none_or(|line| line.trim_end() != "---") {
        return 0;
    }
    let Some(length) = lines[1..].iter().position(|line| matches!(line.trim_end(), "---" | "...")) else { return 0 };
    let inside = &lines[1..=length];
    let key_of = |line: &'_ str| {
        line.split_once(':').map(|(key, _)| key.to_owned()).filter(|key| !key.is_empty() && !key.contains('*'))
    };
    let is_aside = |line: &&&str| line.trim().is_empty() || (line.starts_with('#') && !line.starts_with("##"));
    let is_yaml = |line: &&str| line.starts_with([' ', '\t', '-']) || key_of(line).is_some();
    let first_key = inside.iter().find(|line| !is_aside(line)).and_then(|line| key_of(line));
    let opens_plainly = inside.first().and_then(|line| key_of(line)).is_some_and(|key| !key.contains(' '));
    let reads_as_yaml = first_key.is_some_and(|key| !key.starts_with(['-', '#', '>']))
        && inside.iter().filter(|line| !is_aside(line)).all(is_yaml);
    if opens_plainly || reads_as_yaml { length + 2 } else { 0 }
}

/// Tells a fence from the other dividers.
pub fn has_fence(line: &str) -> bool {
    line.contains("```") || line.contains("~~~")
}

const DREAM_MARK: &str = "<!-- openclaw:dreaming:";

pub fn opens_generated(text: &str) -> bool {
    text.starts_with(DREAM_MARK) || text.starts_with(CONTEXT_OPEN)
}

fn hide_generated(lines: &[&str], kinds: &mut [LineKind]) {
    let mut in_dream = false;
    let mut context_start: Option<usize> = None;
    for (at, line) in lines.iter().enumerate() {
        let mark = line.trim().strip_prefix(DREAM_MARK).and_then(|rest| rest.strip_suffix(" -->"));
        in_dream |= mark.is_some_and(|mark| mark.ends_with(":start"));
        if in_dream {
            kinds[at] = LineKind::Hidden;
        }
        in_dream &= !mark.is_some_and(|mark| mark.ends_with(":end"));
        if line.contains('<') {
            context_start = line.contains(CONTEXT_OPEN).then_some(at).or(context_start);
            if let Some(start) = context_start.take_if(|_| line.contains(CONTEXT_CLOSE)) {
                kinds[start..=at].fill(LineKind::Hidden);
            }
        }
    }
}

/// The lines of each superseded mark together with the one entry under it.
fn superseded_entries(lines: &[&str], kinds: &[LineKind]) -> Vec<Range<usize>> {
    let is_a_mark =
        |at: &usize| kinds[*at] == LineKind::Comment && Observed::of(lines[*at]).is_some_and(|mark| mark.is_superseded);
    let with_its_entry = |mark: usize| {
        let next = (mark + 1..lines.len()).find(|at| kinds[*at] != LineKind::Blank);
        let entry = next.filter(|at| kinds[*at] == LineKind::Text)?;
        let is_part = |at: &usize| {
            let opening = markdown::opening(lines[*at]);
            kinds[*at] == LineKind::Text
                && (!opening.is_item || opening.indent > markdown::opening(lines[entry]).indent)
        };
        Some(mark..(entry + 1..lines.len()).take_while(is_part).last().unwrap_or(entry) + 1)
    };
    (0..lines.len()).filter(is_a_mark).filter_map(with_its_entry).collect()
}

/// The hidden lines after the front matter, each by itself. A superseded entry is one part with its mark, which would
/// otherwise hide the next entry.
pub fn hidden_parts(lines: &[&str]) -> Vec<Range<usize>> {
    let kinds = kinds_with_superseded(lines, |_, _| ());
    let generated = (front_matter(lines)..lines.len()).filter(|at| kinds[*at] == LineKind::Hidden);
    generated.map(|at| at..at + 1).chain(superseded_entries(lines, &kinds)).collect()
}

/// Marks comments that take whole lines. One that never closes stays text, so it cannot hide the rest of a file.
fn mark_comments(lines: &[&str], kinds: &mut [LineKind]) {
    let mut start: Option<usize> = None;
    for (at, line) in lines.iter().map(|line| line.trim()).enumerate() {
        if line.starts_with("<!--") && kinds[at] == LineKind::Text {
            start = Some(at);
        }
        if let Some(from) = start.take_if(|_| line.contains("-->"))
            && (from < at || markdown::before_comments(line).is_empty())
        {
            kinds[from..=at].fill(LineKind::Comment);
        }
    }
}

fn push_skeleton(line: &str, out: &mut String) {
    let opening = markdown::opening(line);
    let body = line[opening.body..].trim_end();
    let bare = line.trim();
    if bare.len() < 512 && bare.chars().all(|c| "-=*_|: \t".contains(c)) && bare.len() > 2 {
        return out.push_str(line.trim_end());
    }
    // Nesting is worked out from indentation later. Here it would only turn deep items into code.
    let indent = if opening.is_item || opening.quotes > 0 { 0 } else { opening.indent.min(3) };
    out.extend(std::iter::repeat_n(' ', indent));
    let hashes = body.bytes().take_while(|byte| *byte == b'#').count();
    let fence = body.bytes().take_while(|byte| matches!(byte, b'`' | b'~')).count();
    if fence >= 3 && !body[fence..].contains('`') {
        out.extend([&body[..fence], if body.len() > fence { "x" } else { "" }]);
    } else if opening.is_item {
        // A rule ends the block before it and opens none, so what follows an item is read on its own.
        out.push_str("***");
    } else if hashes > 1 || (hashes == 1 && body[1..].starts_with(char::is_whitespace)) {
        out.extend([&body[..hashes], " x"]);
    } else {
        out.push_str(if body.starts_with('|') { "|" } else { "" });
        (0..cells(body).len().min(256)).for_each(|at| out.push_str(if at == 0 { "x" } else { "|x" }));
    }
}

/// The fences that open inside a list item and never close there, each under the line before which that item ends.
fn fences_left_open<'t>(lines: &[&'t str]) -> HashMap<usize, &'t str> {
    let fence_of = |at: usize| {
        let opening = markdown::opening(lines[at]);
        let body = lines[at][opening.body..].trim_end();
        let rest = body.trim_start_matches(['`', '~']);
        (body.len() - rest.len() >= 3 && !rest.contains('`'))
            .then(|| (&body[..body.len() - rest.len()], rest, opening.body))
    };
    let is_at_the_margin = |at: &usize| lines[*at].starts_with(|c: char| !c.is_whitespace() && c != '>');
    let mut unclosed = HashMap::new();
    let mut at = 0;
    while at < lines.len() {
        let Some((fence, _, indent)) = fence_of(at) else {
            at += 1;
            continue;
        };
        let closes = |at: &usize| fence_of(*at).is_some_and(|(own, rest, _)| own.starts_with(fence) && rest.is_empty());
        let next_fence = (at + 1..lines.len()).find(|at| fence_of(*at).is_some()).unwrap_or(lines.len());
        // People also leave the code at the margin, between two fences that are indented alike.
        let is_paired =
            next_fence < lines.len() && closes(&next_fence) && fence_of(next_fence).is_some_and(|own| own.2 == indent);
        at = match (at + 1..next_fence).find(is_at_the_margin).filter(|_| indent > 0 && !is_paired) {
            Some(end_of_item)
                if markdown::opening(lines[end_of_item]).is_item || lines[end_of_item].starts_with("##") =>
            {
                unclosed.insert(end_of_item, fence);
                end_of_item
            }
            _ => (at + 1..lines.len()).find(closes).map_or(lines.len(), |closing| closing + 1),
        };
    }
    unclosed
}

fn mark_blocks(lines: &[&str], kinds: &mut [LineKind]) {
    let mut skeleton = String::new();
    let mut starts = Vec::with_capacity(lines.len());
    let unclosed = fences_left_open(lines);
    for (at, (line, kind)) in lines.iter().zip(&*kinds).enumerate() {
        skeleton.extend(unclosed.get(&at).into_iter().flat_map(|fence| [fence, "\n"]));
        starts.push(skeleton.len());
        if *kind == LineKind::Text {
            push_skeleton(line, &mut skeleton);
        }
        skeleton.push('\n');
    }

    let line_at = |offset: usize| starts.partition_point(|start| *start <= offset).saturating_sub(1);
    for (event, range) in Parser::new_ext(&skeleton, Options::ENABLE_TABLES).into_offset_iter() {
        let first = line_at(range.start);
        let last = line_at(range.end.saturating_sub(1));
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                for kind in
                    kinds[first..=last].iter_mut().filter(|kind| matches!(kind, LineKind::Text | LineKind::Comment))
                {
                    *kind = LineKind::Code;
                }
                kinds[first] = LineKind::Divider;
                if has_fence(lines[last]) && lines[last].trim().chars().all(|c| matches!(c, '`' | '~')) {
                    kinds[last] = LineKind::Divider;
                }
            }
            Event::Start(Tag::Heading { level, .. }) => {
                // Several lines above a `---` are a paragraph and a rule, whatever CommonMark says.
                kinds[last] = LineKind::Divider;
                if last - first < 2
                    && (first == last || reading_length(lines[first]) < 50 && !lines[first].starts_with([' ', '[']))
                {
                    kinds[first] = LineKind::Heading(level as u8);
                }
            }
            Event::Start(Tag::TableHead) => {
                kinds[first] = LineKind::TableHeader;
                kinds[(first + 1).min(lines.len() - 1)] = LineKind::Divider;
            }
            Event::Start(Tag::TableRow) if lines[first].contains('|') => kinds[first] = LineKind::TableRow,
            Event::Rule if !lines[first].chars().any(|c| !"-*_ \t".contains(c)) => kinds[first] = LineKind::Divider,
            _ => {}
        }
    }
}
