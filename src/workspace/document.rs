//! One Markdown file, parsed, with the means to splice lines while every other byte stays.

use std::ops::{Range, RangeInclusive};

use anyhow::Result;
use jiff::civil::Date;

use super::formats::journal;
use super::fragment::{Fragment, Shape};
use super::layout::Place;
use super::limits::MAX_LINES;
use super::markdown::{self, blocks, parse, split_lines, without_ending};
use crate::base::{WorkspacePath, refused};
use crate::text::encoding::{self, Encoding};

#[derive(Clone, Debug)]
pub struct Document {
    pub path: WorkspacePath,
    pub place: Place,
    pub exists: bool,
    pub text: String,
    pub fragments: Vec<Fragment>,
    pub warnings: Vec<String>,
    encoding: Encoding,
    /// Where each line starts, and then where the text ends.
    starts: Vec<usize>,
}

impl Document {
    /// Parses a file's bytes. `None` stands for a file that does not exist yet.
    pub fn decode(path: &WorkspacePath, place: Place, bytes: Option<&[u8]>) -> Result<Self> {
        let decoded = encoding::decode(bytes.unwrap_or_default()).map_err(|why| {
            refused(format!("cannot read {path}: {why}"), "Save it as UTF-8, with an editor or `iconv`.")
        })?;
        Ok(Self { exists: bytes.is_some(), encoding: decoded.encoding, ..Self::parse(path, place, decoded.text) })
    }

    /// A file that does not exist yet.
    pub fn missing(path: &WorkspacePath, place: Place) -> Self {
        Self { exists: false, ..Self::parse(path, place, String::new()) }
    }

    #[cfg(test)]
    pub fn sample(path: &str, text: &str) -> Self {
        use crate::workspace::layout::Layout;
        Self::parse(&path.into(), crate::workspace::layout::OpenClaw.place(&path.into()), text.to_owned())
    }

    fn parse(path: &WorkspacePath, place: Place, text: String) -> Self {
        let mut starts = vec![0];
        let mut end = 0;
        for line in split_lines(&text) {
            end += line.len();
            starts.push(end);
        }
        let lines: Vec<&str> = split_lines(&text).take(MAX_LINES).map(without_ending).collect();
        let mut warnings = Vec::new();
        let fragments = match place {
            Place::Journal => journal::fragments(path, &lines, &mut warnings),
            _ => parse::fragments(path, place, &lines, &mut warnings),
        };
        if starts.len() > MAX_LINES + 1 {
            warnings.push(format!("skipped the end of {path}: it is over the limit of 250,000 lines; split it"));
        }
        Self { path: path.clone(), place, exists: true, text, fragments, warnings, encoding: Encoding::Utf8, starts }
    }

    /// The same file with another text.
    pub fn with_text(&self, text: String) -> Self {
        Self { encoding: self.encoding, ..Self::parse(&self.path, self.place, text) }
    }

    /// The file's bytes, if it exists.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        self.exists.then(|| self.encoding.encode(&self.text))
    }

    pub fn prose(&self) -> impl Iterator<Item = &Fragment> + Clone {
        self.fragments.iter().filter(|fragment| fragment.is_prose())
    }

    /// Leaves only the fragments of some days, for a reader that needs no more of a long journal.
    pub fn keep_days(&mut self, days: RangeInclusive<Date>) {
        self.fragments =
            journal::only(std::mem::take(&mut self.fragments), |day| day.is_some_and(|day| days.contains(&day)));
    }

    pub fn line_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whole lines as written, with their endings.
    pub fn source(&self, lines: Range<usize>) -> &str {
        &self.text[self.starts[lines.start]..self.starts[lines.end]]
    }

    pub fn line(&self, at: usize) -> &str {
        without_ending(self.source(at..at + 1))
    }

    pub fn front_matter(&self) -> Option<&str> {
        let lines: Vec<&str> = split_lines(&self.text).take(500).map(without_ending).collect();
        let count = blocks::front_matter(&lines);
        (count > 0).then(|| self.source(1..count - 1))
    }

    /// The line ending that the file uses.
    pub fn newline(&self) -> &'static str {
        match split_lines(&self.text).next() {
            Some(line) if line.ends_with("\r\n") => "\r\n",
            Some(line) if line.ends_with('\r') => "\r",
            _ => "\n",
        }
    }

    /// The bullet of the last top-level item before a line, or else of any item, with the space after it.
    pub fn bullet_near(&self, line: usize) -> &str {
        let bullet_at = |at: usize| {
            let source = self.line(at);
            let bullet = source[..markdown::opening(source).body].trim_start();
            let is_plain = bullet.len() > 1 && !bullet.starts_with(|c: char| c.is_ascii_digit() || c == '>');
            is_plain.then_some(bullet)
        };
        let items = self.fragments.iter().filter(|item| item.shape == Shape::Item && item.parent.is_none());
        let bulleted = items.map(|item| item.lines.start).filter(|at| bullet_at(*at).is_some());
        let nearest = bulleted.min_by_key(|at| (*at >= line, at.abs_diff(line)));
        nearest.and_then(bullet_at).unwrap_or("- ")
    }

    /// The fragments inside another's extent.
    pub fn inside<'a>(&'a self, outer: &'a Fragment) -> &'a [Fragment] {
        self.fragments_in(&(outer.lines.end..outer.extent.end))
    }

    /// The fragments that start in some lines.
    pub fn fragments_in(&self, lines: &Range<usize>) -> &[Fragment] {
        let before = |line: usize| self.fragments.partition_point(|fragment| fragment.lines.start < line);
        &self.fragments[before(lines.start)..before(lines.end)]
    }

    /// Some lines as written, after `change` has been made to all of them that are not code.
    pub fn source_with(&self, lines: Range<usize>, change: impl Fn(&str) -> String) -> String {
        let mut text = String::new();
        let mut next = lines.start;
        // Between the fragments stand the headers of tables, among other things.
        let between = |gap: Range<usize>| gap.map(|at| change(self.source(at..at + 1))).collect::<String>();
        for part in self.fragments_in(&lines) {
            let source = self.source(part.lines.clone());
            text += &between(next..part.lines.start);
            text += &if part.shape == Shape::Code { source.to_owned() } else { change(source) };
            next = part.lines.end;
        }
        text + &between(next..lines.end)
    }

    /// The file for another folder, with its links to the files that `stay` leading where they led.
    pub fn relinked_for(&self, to: &WorkspacePath, stays: impl Fn(&WorkspacePath) -> bool) -> Self {
        let (way_back, way_there) = (to.way_to_folder_of(&self.path), self.path.way_to_folder_of(to));
        let relinked = |file: &str, written: &str| {
            self.path.follow(file).filter(&stays)?;
            let shorter = written.strip_prefix(&markdown::link_target(&way_there)).filter(|_| !way_there.is_empty());
            Some(shorter.map_or_else(|| markdown::link_target(&way_back) + written, str::to_owned))
        };
        self.with_text(self.source_with(0..self.line_count(), |text| markdown::with_files(text, relinked)))
    }

    /// A fragment and those inside it.
    pub fn with_inside<'a>(&'a self, outer: &'a Fragment) -> impl Iterator<Item = &'a Fragment> {
        std::iter::once(outer).chain(self.inside(outer))
    }

    /// The fragment that a line is part of.
    pub fn fragment_at(&self, line: usize) -> Option<&Fragment> {
        let next = self.fragments.get(self.fragments.partition_point(|fragment| fragment.lines.end <= line));
        next.filter(|fragment| fragment.lines.contains(&line))
    }

    /// The file with `lines` replaced by `new`, whose lines take this file's ending.
    /// A file without a final newline stays without one.
    pub fn splice(&self, lines: Range<usize>, new: &str) -> Self {
        self.splice_all(&[(lines, new)])
    }

    /// Several splices at once. They are in order and do not overlap.
    pub fn splice_all(&self, edits: &[(Range<usize>, &str)]) -> Self {
        let is_open = |text: &str| !text.is_empty() && !text.ends_with(['\n', '\r']);
        let mut text = String::new();
        let mut next = 0;
        for (lines, new) in edits {
            text.push_str(self.source(next..lines.start));
            // In a file of mixed endings, a replaced line keeps its own.
            let old = self.source(lines.clone());
            let ending = Some(&old[without_ending(old).len()..]).filter(|ending| matches!(*ending, "\n" | "\r\n"));
            let ending = ending.unwrap_or(self.newline());
            for line in split_lines(new) {
                text.extend([if is_open(&text) { ending } else { "" }, without_ending(line), ending]);
            }
            next = lines.end;
        }
        text.push_str(self.source(next..self.line_count()));
        if is_open(&self.text) && !is_open(&text) {
            text.truncate(text.len().saturating_sub(if text.ends_with("\r\n") { 2 } else { 1 }));
        }
        self.with_text(text)
    }

    /// The file with `block` at its end, byte for byte, on a line of its own.
    pub fn append(&self, block: &str) -> Self {
        let gap = if self.text.is_empty() || self.text.ends_with(['\n', '\r']) { "" } else { self.newline() };
        self.with_text([&self.text, gap, block].concat())
    }
}
