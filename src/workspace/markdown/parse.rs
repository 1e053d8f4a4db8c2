//! Turns classified lines into fragments.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use jiff::civil::Date;

use super::blocks::{self, LineKind};
use super::wrapping;
use crate::base::{FragmentId, WorkspacePath};
use crate::text::{cells, dates, key_of, reading_length, shorten};
use crate::workspace::entries::{Observed, Tag, quoted, tags};
use crate::workspace::fragment::{Fragment, Labels, Shape};
use crate::workspace::layout::Place;
use crate::workspace::limits::MAX_NESTING;
use crate::workspace::markdown;

/// In the comment over each entry that OpenClaw's dreaming adds.
pub const PROMOTION_MARK: &str = "openclaw-memory-promotion:";
const BOLD_LEVEL: u8 = 7;
const MAX_WRAPPED_LINES: usize = 100;

/// A heading or an item that the next lines may belong to.
struct Open {
    /// Its position among the fragments.
    fragment: usize,
    /// A heading's level, or an item's indent.
    depth: usize,
}

struct Parser<'a> {
    path: &'a WorkspacePath,
    place: Place,
    lines: &'a [&'a str],
    kinds: Vec<LineKind>,
    fragments: Vec<Fragment>,
    /// Both are outermost first.
    sections: Vec<Open>,
    items: Vec<Open>,
    headings: Arc<[String]>,
    columns: Option<Arc<[String]>>,
    /// For each key, how many fragments had it before the last one that did.
    copies: HashMap<i64, i64>,
}

pub fn fragments(path: &WorkspacePath, place: Place, lines: &[&str], warnings: &mut Vec<String>) -> Vec<Fragment> {
    let mut warn = |at: usize, why: &str| {
        if !warnings.iter().any(|warning| warning.ends_with(why)) {
            warnings.push(format!("skipped {path}:{} and any line like it: {why}", at + 1));
        }
    };
    let kinds = blocks::classify(lines, &mut warn);
    let mut parser = Parser {
        path,
        place,
        lines,
        kinds,
        fragments: Vec::new(),
        sections: Vec::new(),
        items: Vec::new(),
        headings: Arc::default(),
        columns: None,
        copies: HashMap::new(),
    };
    let mut at = 0;
    while at < lines.len() {
        at = parser.read_line(at, &mut warn);
    }
    quoted::flag(&mut parser.fragments, lines);
    parser.fragments
}

/// Whether the whole line is bold, as in `**Servers:**`.
fn is_bold_heading(body: &str) -> bool {
    let inner = body.trim_end_matches([':', '：', ' ']).strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    inner
        .is_some_and(|inner| !inner.contains("**") && !inner.ends_with(['.', '。', '!']) && reading_length(inner) <= 60)
}

impl Parser<'_> {
    /// Reads the fragment that starts at a line, and returns the next line to read.
    fn read_line(&mut self, at: usize, warn: &mut impl FnMut(usize, &str)) -> usize {
        let line = self.lines[at];
        let opening = markdown::opening(line);
        let body = markdown::before_comments(&line[opening.body..]);
        let kind = self.kinds[at];
        if !matches!(kind, LineKind::Blank | LineKind::Hidden | LineKind::Comment) {
            let is_loose_code = kind == LineKind::Code && self.items.last().is_some();
            self.items.retain(|item| is_loose_code || item.depth < opening.indent);
        }
        let mut end = at + 1;
        match kind {
            LineKind::Blank | LineKind::Hidden => return end,
            LineKind::Comment => {
                if self.trails_entry(at) {
                    self.extend_holders(end);
                    if let Some(last) = self.fragments.last_mut() {
                        last.extent.end = end;
                    }
                }
                return end;
            }
            LineKind::Divider if body.chars().all(|c| "-*_ ".contains(c)) => return end,
            LineKind::Divider => {}
            LineKind::TableHeader => {
                self.columns = Some(cells(body).into_iter().map(|cell| markdown::plain(&body[cell])).collect())
            }
            LineKind::TableRow => self.push(Shape::Row, at..end, body),
            LineKind::Code => self.push(Shape::Code, at..end, line.trim()),
            LineKind::Heading(level) => self.open_section(level, at, body.trim_start_matches('#').trim()),
            LineKind::Text if opening.is_item && self.items.len() >= MAX_NESTING => {
                warn(at, "it is over the limit of 64 levels of nesting");
            }
            LineKind::Text if opening.is_item => {
                end = self.end_of_wrapping(at);
                let whole = self.lines[at..end].join("\n");
                self.push(Shape::Item, at..end, markdown::before_comments(&whole[opening.body..]));
                self.items.push(self.last_as_open(opening.indent));
            }
            LineKind::Text if self.items.is_empty() && is_bold_heading(body) => self.open_section(BOLD_LEVEL, at, body),
            LineKind::Text if self.is_indented_code(at) => self.push(Shape::Code, at..end, line.trim()),
            LineKind::Text => {
                end = self.end_of_wrapping(at);
                let whole = self.lines[at..end].join("\n");
                self.push(Shape::Paragraph, at..end, markdown::before_comments(&whole[opening.body..]));
                // A tagged line without a bullet holds what is indented under it.
                if self.fragments.last().is_some_and(|last| last.tag.is_some()) {
                    self.items.push(self.last_as_open(opening.indent));
                }
            }
        }
        self.extend_holders(end);
        end
    }

    /// The line after the item or the sentence that starts at a line.
    fn end_of_wrapping(&self, start: usize) -> usize {
        let first = markdown::opening(self.lines[start]);
        let continues = |next: &usize| {
            let line = self.lines[*next];
            let opening = markdown::opening(line);
            let is_text = self.kinds[*next] == LineKind::Text && !opening.is_item;
            let is_in_item = first.is_item && (opening.indent > first.indent || !wrapping::opens_statement(line));
            let is_wrapped = is_in_item || wrapping::continues_sentence(self.lines[next - 1], line);
            is_text && is_wrapped && (opening.quotes <= first.quotes || opening.indent > first.indent && first.is_item)
        };
        start + 1 + (start + 1..self.lines.len()).take(MAX_WRAPPED_LINES).take_while(continues).count()
    }

    /// Whether a line outside any list is code by its indent alone.
    fn is_indented_code(&self, at: usize) -> bool {
        let is_indented = self.lines[at].starts_with("    ") || self.lines[at].starts_with('\t');
        let follows_code = self.fragments.last().is_some_and(|last| last.shape == Shape::Code && last.lines.end == at);
        let follows_gap = at > 0 && self.kinds[at - 1] == LineKind::Blank;
        is_indented && self.items.is_empty() && (follows_gap || follows_code)
    }

    /// Whether a comment line belongs to the entry above it. Promotion marks and our archive's stand above theirs.
    fn trails_entry(&self, at: usize) -> bool {
        self.fragments.last().is_some_and(|last| last.extent.end == at && !last.is_heading())
            && !leads_entry(self.lines[at])
    }

    fn last_as_open(&self, depth: usize) -> Open {
        Open { fragment: self.fragments.len() - 1, depth }
    }

    fn extend_holders(&mut self, end: usize) {
        for holder in self.sections.iter().chain(&self.items) {
            self.fragments[holder.fragment].extent.end = end;
        }
    }

    fn open_section(&mut self, level: u8, at: usize, title: &str) {
        self.items.clear();
        self.sections.retain(|section| section.depth < level.into());
        self.name_headings();
        self.push(Shape::Heading(level), at..at + 1, title);
        self.sections.push(self.last_as_open(level.into()));
        self.name_headings();
    }

    fn name_headings(&mut self) {
        self.headings = self.sections.iter().map(|section| self.fragments[section.fragment].title()).collect();
    }

    fn push(&mut self, shape: Shape, lines: Range<usize>, text: &str) {
        let checkbox = markdown::checkbox(text).filter(|_| shape == Shape::Item);
        let tag = match shape {
            Shape::Heading(_) => tags::of_heading(text),
            Shape::Item | Shape::Paragraph if checkbox.is_none() => tags::of_entry(text),
            _ => None,
        };
        let plain = match &tag {
            _ if shape == Shape::Code => text.to_owned(),
            Some(tag) => markdown::plain(&[&text[..tag.place.start], &text[tag.place.end..]].concat()),
            None => markdown::plain(checkbox.map_or(text, |checkbox| checkbox.words)),
        };
        let parent = self.items.last().map(|item| shorten(&self.fragments[item.fragment].plain, 200));
        let id = self.next_id(text, parent.as_deref());
        let lead_in = self.lead_in_of_next().filter(|_| !matches!(shape, Shape::Heading(_)));
        let holder = self.items.last().or(self.sections.last()).map(|open| open.fragment);
        let above = holder.map(|holder| &self.fragments[holder]);
        let start = self.start_with_comments(lines.start);
        let observed = Observed::of(self.lines[start]).and_then(|mark| mark.day);
        let inherited_date = observed.or(above.and_then(|above| above.date));
        let mut labels: Labels = markdown::read_comment("memsleep", self.lines[lines.end - 1]).unwrap_or_default();
        if shape != Shape::Code {
            labels.scope = labels.scope.or_else(|| project_in(self.lines[lines.end - 1]));
            labels.tags.extend(markdown::hashtags(&plain).into_iter().map(str::to_owned));
        }
        self.fragments.push(Fragment {
            id,
            path: self.path.clone(),
            place: self.place,
            shape,
            extent: start..lines.end,
            lines,
            text: text.to_owned(),
            headings: self.headings.clone(),
            holder,
            parent,
            lead_in,
            columns: self.columns.clone().filter(|_| shape == Shape::Row),
            date: self.place.day().or_else(|| own_date(shape, &plain, tag.as_ref(), inherited_date)),
            priority: tag.as_ref().map(|tag| tag.priority).or(above.and_then(|above| above.priority)),
            tag,
            plain,
            is_ticked: checkbox.map(|checkbox| checkbox.is_ticked),
            labels,
            is_outside: false,
        });
    }

    /// A lead-in reaches to the next heading, and no further than the next paragraph.
    fn lead_in_of_next(&self) -> Option<String> {
        let previous = self.fragments.last()?;
        let breaks_off = || ["是", "为", "為", " is"].iter().any(|verb| previous.plain.ends_with(verb));
        match previous.shape {
            Shape::Paragraph => (previous.is_lead_in() || breaks_off()).then(|| shorten(&previous.plain, 200)),
            _ => previous.lead_in.clone(),
        }
    }

    /// Copies of one line in one place get ids of their own, by their number.
    fn next_id(&mut self, text: &str, parent: Option<&str>) -> FragmentId {
        let context = self.headings.iter().map(String::as_str).chain(parent);
        let key = key_of([&**self.path, text].into_iter().chain(context));
        let copy = *self.copies.entry(key).and_modify(|count| *count += 1).or_default();
        FragmentId::from(key ^ copy)
    }

    /// The first of the comment lines above a line that belong to it, or else that line.
    fn start_with_comments(&self, line: usize) -> usize {
        let taken = self.fragments.last().map_or(0, |last| last.extent.end.min(line));
        let is_comment = |at: usize| self.kinds[at] == LineKind::Comment;
        let above = (taken..line).rev();
        let start = above.take_while(|at| is_comment(*at) && is_entry_comment(self.lines[*at])).last().unwrap_or(line);
        // An observed mark may have a blank line under it.
        let nearest = (taken..start).rfind(|at| self.kinds[*at] != LineKind::Blank);
        nearest.filter(|at| is_comment(*at) && Observed::of(self.lines[*at]).is_some()).unwrap_or(start)
    }
}

/// The later of the dates in a line's tag and in its stamp, or else the date of what holds it.
fn own_date(shape: Shape, plain: &str, tag: Option<&Tag>, inherited: Option<Date>) -> Option<Date> {
    let mut stamp = dates::stamp(plain);
    if stamp.is_none() && matches!(shape, Shape::Heading(2..)) {
        stamp = dates::find(plain).into_iter().next();
    }
    let stamped = stamp.and_then(|stamp| stamp.exact().or_else(|| stamp.near(inherited?)));
    tag.and_then(|tag| tag.date).max(stamped).or(inherited)
}

fn leads_entry(comment: &str) -> bool {
    comment.contains(PROMOTION_MARK) || !is_entry_comment(comment) && !comment.starts_with([' ', '\t'])
}

/// The comments that agents attach to single entries.
fn is_entry_comment(comment: &str) -> bool {
    let inner = comment.trim_start().trim_start_matches("<!--").trim_start();
    [PROMOTION_MARK, "trigger:", "importance:"].iter().any(|name| inner.starts_with(name))
}

/// OpenClaw's mark on a line that holds for one project only.
fn project_in(line: &str) -> Option<String> {
    let (project, _) = line.split_once("<!-- project:")?.1.split_once("-->")?;
    Some(project.trim().to_owned()).filter(|project| !project.is_empty())
}
