//! Turns classified lines into fragments.

use std::collections::HashMap;
use std::sync::Arc;

use super::skeleton::{self, Line};
use super::{Fragment, FragmentId, Labels, MAX_NESTING, Shape, WorkspacePath, dates, inline, tags, wrapping};
use crate::text::key_of;

const BOLD_LEVEL: u8 = 7;
const MAX_WRAPPED_LINES: usize = 100;

struct Parser<'a> {
    path: &'a WorkspacePath,
    lines: &'a [&'a str],
    kinds: Vec<Line>,
    fragments: Vec<Fragment>,
    /// The open headings and their levels, outermost first.
    sections: Vec<(usize, u8)>,
    /// The open items and their indents, outermost first.
    items: Vec<(usize, usize)>,
    headings: Arc<[String]>,
    columns: Option<Arc<[String]>>,
    copies: HashMap<i64, i64>,
}

pub fn fragments(path: &WorkspacePath, lines: &[&str], warnings: &mut Vec<String>) -> Vec<Fragment> {
    let mut warn = |at: usize, why: &str| {
        if !warnings.iter().any(|warning| warning.ends_with(why)) {
            warnings.push(format!("skipped {path}:{} and any line like it: {why}", at + 1));
        }
    };
    let kinds = skeleton::classify(lines, &mut warn);
    let mut parser = Parser {
        path,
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
    parser.fragments
}

/// Whether the whole line is bold, as in `**Servers:**`.
fn is_bold_heading(body: &str) -> bool {
    let inner = body.trim_end_matches([':', '：', ' ']).strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    inner.is_some_and(|inner| {
        !inner.contains("**") && !inner.ends_with(['.', '。', '!']) && crate::text::weight(inner) <= 60
    })
}

impl Parser<'_> {
    /// Reads the fragment that starts at a line, and returns the next line to read.
    fn read_line(&mut self, at: usize, warn: &mut impl FnMut(usize, &str)) -> usize {
        let line = self.lines[at];
        let opening = inline::opening(line);
        let body = inline::before_comments(&line[opening.body..]);
        let kind = self.kinds[at];
        if !matches!(kind, Line::Blank | Line::Hidden | Line::Comment) {
            let is_loose_code = kind == Line::Code && self.items.last().is_some();
            self.items.retain(|(_, indent)| is_loose_code || *indent < opening.indent);
        }
        let mut end = at + 1;
        match kind {
            Line::Blank | Line::Hidden => return end,
            Line::Comment => {
                if self.trails_entry(at) {
                    self.extend_holders(end);
                    if let Some(last) = self.fragments.last_mut() {
                        last.extent.end = end;
                    }
                }
                return end;
            }
            Line::Divider if body.chars().all(|c| "-*_ ".contains(c)) => return end,
            Line::Divider => {}
            Line::TableHeader => {
                self.columns = Some(inline::cells(body).into_iter().map(|cell| inline::plain(&body[cell])).collect())
            }
            Line::TableRow => self.push(Shape::Row, at..end, body),
            Line::Code => self.push(Shape::Code, at..end, line.trim()),
            Line::Heading(level) => self.open_section(level, at, body.trim_start_matches('#').trim()),
            Line::Text if opening.is_item && self.items.len() >= MAX_NESTING => {
                warn(at, "it is over the limit of 64 levels of nesting");
            }
            Line::Text if opening.is_item => {
                end = self.end_of_wrapping(at);
                let whole = self.lines[at..end].join("\n");
                self.push(Shape::Item, at..end, inline::before_comments(&whole[opening.body..]));
                self.items.push((self.fragments.len() - 1, opening.indent));
            }
            Line::Text if self.items.is_empty() && is_bold_heading(body) => self.open_section(BOLD_LEVEL, at, body),
            Line::Text if self.is_indented_code(at) => self.push(Shape::Code, at..end, line.trim()),
            Line::Text => {
                end = self.end_of_wrapping(at);
                let whole = self.lines[at..end].join("\n");
                self.push(Shape::Paragraph, at..end, inline::before_comments(&whole[opening.body..]));
                // A tagged line without a bullet holds what is indented under it.
                if self.fragments.last().is_some_and(|last| last.tag.is_some()) {
                    self.items.push((self.fragments.len() - 1, opening.indent));
                }
            }
        }
        self.extend_holders(end);
        end
    }

    /// The line after the item or the sentence that starts at a line.
    fn end_of_wrapping(&self, start: usize) -> usize {
        let first = inline::opening(self.lines[start]);
        let continues = |next: &usize| {
            let line = self.lines[*next];
            let opening = inline::opening(line);
            let is_text = self.kinds[*next] == Line::Text && !opening.is_item;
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
        let follows_gap = at > 0 && self.kinds[at - 1] == Line::Blank;
        is_indented && self.items.is_empty() && (follows_gap || follows_code)
    }

    /// Whether a comment line belongs to the entry above it. Promotion marks and our archive's stand above theirs.
    fn trails_entry(&self, at: usize) -> bool {
        self.fragments.last().is_some_and(|last| last.extent.end == at && !matches!(last.shape, Shape::Heading(_)))
            && !leads_entry(self.lines[at])
    }

    fn extend_holders(&mut self, end: usize) {
        for holder in self.sections.iter().map(|open| open.0).chain(self.items.iter().map(|open| open.0)) {
            self.fragments[holder].extent.end = end;
        }
    }

    fn open_section(&mut self, level: u8, at: usize, title: &str) {
        self.items.clear();
        self.sections.retain(|(_, open)| *open < level);
        self.name_headings();
        self.push(Shape::Heading(level), at..at + 1, title);
        self.sections.push((self.fragments.len() - 1, level));
        self.name_headings();
    }

    fn name_headings(&mut self) {
        let title = |open: &(usize, u8)| self.fragments[open.0].title();
        self.headings = self.sections.iter().map(title).collect();
    }

    fn push(&mut self, shape: Shape, lines: std::ops::Range<usize>, text: &str) {
        let item = self.items.last().map(|open| open.0);
        let holder = item.or(self.sections.last().map(|open| open.0));
        let checkbox = inline::checkbox(text).filter(|_| shape == Shape::Item);
        let tag = match shape {
            Shape::Heading(_) => tags::of_heading(text),
            Shape::Item | Shape::Paragraph if checkbox.is_none() => tags::of_entry(text),
            _ => None,
        };
        let plain = match (&tag, checkbox) {
            _ if shape == Shape::Code => text.to_owned(),
            (Some(tag), _) => inline::plain(&[&text[..tag.place.start], &text[tag.place.end..]].concat()),
            (None, checkbox) => inline::plain(checkbox.map_or(text, |(_, rest)| rest)),
        };
        let above = holder.map(|holder| &self.fragments[holder]);
        let day = self.path.place().day();
        let own_date = || {
            let in_heading = || dates::find(&plain).into_iter().next().filter(|_| matches!(shape, Shape::Heading(2..)));
            let stamp = dates::stamp(&plain).or_else(in_heading);
            let inherited = above.and_then(|above| above.date);
            let stamped = stamp.and_then(|stamp| stamp.exact().or_else(|| stamp.near(inherited?)));
            tag.as_ref().and_then(|tag| tag.date).max(stamped).or(inherited)
        };
        let parent = item.map(|item| crate::text::shorten(&self.fragments[item].plain, 200));
        let context = self.headings.iter().map(String::as_str).chain(parent.as_deref());
        let key = key_of([&**self.path, text].into_iter().chain(context));
        let copy = *self.copies.entry(key).and_modify(|count| *count += 1).or_default();
        let mut labels: Labels = inline::read_comment("memsleep", self.lines[lines.end - 1]).unwrap_or_default();
        if shape != Shape::Code {
            labels.tags.extend(inline::hashtags(&plain).map(str::to_owned));
        }
        let taken = self.fragments.last().map_or(0, |last| last.extent.end.min(lines.start));
        let is_own_comment = |at: &usize| self.kinds[*at] == Line::Comment && is_entry_comment(self.lines[*at]);
        let leading = (taken..lines.start).rev().take_while(is_own_comment).count();
        self.fragments.push(Fragment {
            id: FragmentId(key ^ copy),
            path: self.path.clone(),
            shape,
            extent: lines.start - leading..lines.end,
            lines,
            text: text.to_owned(),
            headings: self.headings.clone(),
            holder,
            parent,
            columns: self.columns.clone().filter(|_| shape == Shape::Row),
            date: day.or_else(own_date),
            priority: tag.as_ref().map(|tag| tag.priority).or(above.and_then(|above| above.priority)),
            tag,
            plain,
            is_ticked: checkbox.map(|(is_ticked, _)| is_ticked),
            labels,
        });
    }
}

fn leads_entry(comment: &str) -> bool {
    comment.contains("openclaw-memory-promotion:") || !is_entry_comment(comment) && !comment.starts_with([' ', '\t'])
}

/// The comments that agents attach to single entries.
fn is_entry_comment(comment: &str) -> bool {
    let inner = comment.trim_start().trim_start_matches("<!--").trim_start();
    ["openclaw-memory-promotion:", "trigger:", "importance:"].iter().any(|name| inner.starts_with(name))
}
