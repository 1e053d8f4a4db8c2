//! Shortens the words after the link in a line of an index. All of them go to the end of the topic file.

use super::classifying::ClassedFile;
use super::tidier::Tidier;
use crate::review::{EntryRef, Step};
use crate::text::{opening_words, phrase, reading_length, stops};
use crate::workspace::markdown::{self, escape};
use crate::workspace::{MAX_HOOK_CHARS, Size};

/// A cut that saves less is not worth a change to two files.
const MIN_SAVED_CHARS: usize = 20;

pub struct ShortHook {
    pub piece: usize,
    pub saved: Size,
    pub steps: [Step; 2],
}

impl Tidier<'_> {
    pub(super) fn short_hook(&self, classed: &ClassedFile, piece: usize) -> Option<ShortHook> {
        let index_line = self.index_line_of(classed, &classed.outline.pieces[piece])?;
        let (line, topic) = (index_line.line, &index_line.topic);
        let is_listed = self.listing.files.iter().any(|file| file.path == *topic && file.place.is_page());
        let was_refused = self.was_rewrite_refused(line);
        // A cut could part a secret from the label by which it is masked.
        if !is_listed || was_refused || line.has_secret() || !index_line.is_for_one_topic(classed.outline.document) {
            return None;
        }
        let hook = &line.text[index_line.hook.clone()];
        let text = line.text[..index_line.hook.start].to_owned() + &opening_of(hook);
        let saved = Size::of(&line.text).minus(Size::of(&text));
        let headings = vec![phrase(self.language, "section-from-index", &[])];
        let keep = Step::Add { path: topic.clone(), title: String::new(), headings, text: hook.to_owned() };
        let steps = [keep, Step::Rewrite { entry: EntryRef::of(line), text, date: None }];
        (saved.chars >= MIN_SAVED_CHARS && !hook.ends_with('…')).then_some(ShortHook { piece, saved, steps })
    }
}

/// The first sentences, if they end outside all brackets and markup and say enough. Else the first words.
fn opening_of(hook: &str) -> String {
    let is_closed = |start: &&str| {
        let count = |marks: &[&str]| marks.iter().map(|mark| start.matches(mark).count()).sum::<usize>();
        ["`", "**", "\"", "~~"].iter().all(|mark| count(&[mark]) % 2 == 0) && count(&["(", "（"]) == count(&[")", "）"])
    };
    let starts = stops(hook).filter(|stop| !hook[stop.clone()].contains(['?', '？'])).map(|stop| &hook[..stop.start]);
    let fitting = starts.take_while(|start| reading_length(start) <= MAX_HOOK_CHARS * 3 / 2).filter(is_closed);
    match fitting.last().filter(|start| reading_length(start) >= MAX_HOOK_CHARS / 2) {
        Some(start) => format!("{start} …"),
        None => escape(&opening_words(&markdown::plain(hook), MAX_HOOK_CHARS)),
    }
}
