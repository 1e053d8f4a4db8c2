//! Carries a correction of a line over to what sums its topic file up: the description, and the line in the index.

use std::ops::Range;

use crate::base::WorkspacePath;
use crate::secrets;
use crate::text::terms::{Terms, content, coverage};
use crate::text::{fold, one_line, opening_words, pattern};
use crate::workspace::{Document, IndexLine, MAX_DESCRIPTION_CHARS, markdown};

/// A summary with this share of its words in a line says what that line says.
const SUMS_UP: f32 = 0.8;
/// A clause with this share of its words in a line is on that line's subject.
const IS_ABOUT: f32 = 0.6;

/// A line's text before and after.
pub struct Correction<'t> {
    pub old: &'t str,
    pub new: &'t str,
    /// The other lines of the topic file, which a summary may be about instead.
    pub others: Vec<String>,
}

impl Correction<'_> {
    pub fn in_description(&self, topic: &Document) -> Document {
        let corrected = topic.front_matter_value("description").and_then(|description| self.in_summary(&description));
        corrected.map_or_else(|| topic.clone(), |description| topic.with_description(&description))
    }

    pub fn in_index(&self, index: &Document, topic: &WorkspacePath) -> Document {
        let Some(IndexLine { line, label, hook, .. }) = index.index_lines().find(|line| line.topic == *topic) else {
            return index.clone();
        };
        let mut text = line.text.clone();
        for place in [hook, label] {
            let corrected = self.in_summary(&markdown::unescape(&line.text[place.clone()]));
            if let Some(corrected) = corrected.filter(|_| !line.text[place.clone()].contains("](")) {
                let as_written =
                    self.with_new_words(&line.text[place.clone()]).filter(|words| !words.contains(['[', ']']));
                text.replace_range(place, &as_written.unwrap_or_else(|| markdown::escape(&corrected)));
            }
        }
        index.splice(line.lines.clone(), &index.source(line.lines.clone()).replacen(&line.text, &text, 1))
    }

    /// A summary with the new words in place of the old. If it lacks those but said just what the line did, the new line
    /// takes its place.
    fn in_summary(&self, summary: &str) -> Option<String> {
        if secrets::has_secret(self.new) {
            return None;
        }
        let terms = content(summary);
        let says_the_line = terms.len() >= 3 && self.is_the_source_of(&terms, SUMS_UP);
        let is_untrue_now = coverage(&terms, &content(self.new)) < SUMS_UP;
        let anew = || opening_words(&one_line(&markdown::plain(self.new)), MAX_DESCRIPTION_CHARS);
        self.with_new_words(summary).or_else(|| (says_the_line && is_untrue_now).then(anew))
    }

    /// Whether the old line has a share of some words, and more of them than any other line has.
    fn is_the_source_of(&self, terms: &Terms, least: f32) -> bool {
        let own = coverage(terms, &content(self.old));
        own >= least && self.others.iter().all(|other| coverage(terms, &content(other)) < own)
    }

    /// The old words must stand in the summary once, in a clause that is about this line.
    fn with_new_words(&self, summary: &str) -> Option<String> {
        let (old, new) = self.changed_words()?;
        let wanted: Vec<String> = words_in(old).map(|word| fold(&old[word])).collect();
        let words: Vec<Range<usize>> = words_in(summary).collect();
        let is_wanted = |run: &&[Range<usize>]| run.iter().map(|word| fold(&summary[word.clone()])).eq(wanted.clone());
        let mut runs = words.windows(wanted.len()).filter(is_wanted);
        let run = runs.next().filter(|_| runs.next().is_none())?;
        let (before, after) = (&summary[..run[0].start], &summary[run[run.len() - 1].end..]);
        let ends_clause = |c: char| ",;()，；（）、。".contains(c);
        let opening = before.rsplit(ends_clause).next().unwrap_or_default();
        let closing = after.split(ends_clause).next().unwrap_or_default();
        let subject = content(&format!("{opening} {closing}"));
        let clause = content(&[opening, old, closing].concat());
        let is_on_the_subject = !subject.is_disjoint(&content(self.old)) && self.is_the_source_of(&clause, IS_ABOUT);
        is_on_the_subject.then(|| [before, new, after].concat())
    }

    /// What lies between the words that both versions open and end with.
    fn changed_words(&self) -> Option<(&str, &str)> {
        let old: Vec<Range<usize>> = words_in(self.old).collect();
        let new: Vec<Range<usize>> = words_in(self.new).collect();
        let is_same = |(a, b): &(&Range<usize>, &Range<usize>)| self.old[(*a).clone()] == self.new[(*b).clone()];
        // Each side keeps a word, so that one which was only added has something to go beside.
        let most = old.len().min(new.len()).checked_sub(1)?;
        let start = old.iter().zip(&new).take(most).take_while(is_same).count();
        let end = old.iter().rev().zip(new.iter().rev()).take(most - start).take_while(is_same).count();
        let middle = |words: &[Range<usize>]| words[start].start..words[words.len() - end - 1].end;
        Some((&self.old[middle(&old)], &self.new[middle(&new)])).filter(|(old, new)| old != new)
    }
}

/// A number, an address or a version is one word, and so is each Chinese character.
fn words_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern!(WORD = r"[\p{Latin}0-9]+(?:[.,:/_'-][\p{Latin}0-9]+)*|\p{L}");
    WORD.find_iter(text).map(|word| word.range())
}
