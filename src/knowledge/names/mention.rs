//! One place where a text has a candidate, and what the words around it say.

use std::ops::Range;

use super::texts::Text;
use crate::text::{Cue, is_cjk, reading_length};

/// So many characters on each side of a name are looked at.
const REACH: usize = 14;
const MAX_LABEL_LENGTH: usize = 40;

pub struct Mention<'t> {
    pub text: &'t Text<'t>,
    /// In the folded text.
    pub place: Range<usize>,
}

impl Mention<'_> {
    fn folded(&self) -> &str {
        &self.text.folded.text
    }

    fn source(&self) -> Range<usize> {
        self.text.folded.source(self.place.clone())
    }

    pub fn written(&self) -> &str {
        &self.text.written[self.source()]
    }

    fn before(&self) -> &str {
        let before = &self.folded()[..self.place.start];
        &before[before.char_indices().rev().nth(REACH).map_or(0, |(at, _)| at)..]
    }

    fn after(&self) -> &str {
        let after = &self.folded()[self.place.end..];
        &after[..after.char_indices().nth(REACH).map_or(after.len(), |(at, _)| at)]
    }

    /// Whether it is no part of a longer word or identifier.
    pub fn is_whole(&self) -> bool {
        let joins = |c: char| (c.is_alphanumeric() && !is_cjk(c)) || c == '_';
        let (source, name) = (self.source(), self.written());
        let before = &self.text.written[..source.start];
        let after = &self.text.written[source.end..];
        let joins_left = name.starts_with(joins) && before.strip_suffix('-').unwrap_or(before).ends_with(joins);
        let joins_right = name.ends_with(joins) && after.strip_prefix('-').unwrap_or(after).starts_with(joins);
        !joins_left && !joins_right
    }

    /// Code, repositories and labels do not count, as they are often in lower case whatever they name.
    pub fn is_in_lower_case(&self) -> bool {
        let is_code = self.before().ends_with(['`', '/', '#']) || self.after().starts_with(['`', '/', '#']);
        let is_a_label = self.is_a_cell() || (self.opens_the_text() && self.after().starts_with(':'));
        let has_a_small_word = self.written().split(' ').any(|word| !word.contains(char::is_uppercase));
        has_a_small_word && !self.written().contains('-') && !is_code && !is_a_label
    }

    fn is_a_cell(&self) -> bool {
        self.before().trim_end().ends_with('|') && self.after().trim_start().starts_with('|')
    }

    fn opens_the_text(&self) -> bool {
        !self.folded()[..self.place.start].contains(char::is_alphabetic)
    }

    /// Headings, labels and the first word of a sentence have a capital anyway.
    pub fn has_a_telling_capital(&self) -> bool {
        let before = self.text.written[..self.source().start].trim_end();
        let last_word = before.rsplit(' ').next().unwrap_or_default();
        let follows_prose = before.ends_with(is_cjk)
            || (last_word.starts_with(char::is_lowercase) && !last_word.ends_with(['.', ':', '!', '?']));
        let goes_on_in_prose = self.after().starts_with("'s")
            || self.after().trim_start().starts_with(is_cjk)
            || self.is_followed_by(Cue::Acts);
        let is_of_several_words =
            self.written().contains(' ') && self.after().trim_start().starts_with(char::is_alphabetic);
        let is_in_prose = !self.text.is_heading && (follows_prose || is_of_several_words || self.is_a_cell());
        self.written().contains(char::is_uppercase) && (is_in_prose || goes_on_in_prose)
    }

    fn is_followed_by(&self, cue: Cue) -> bool {
        cue.opens(self.after().trim_start())
    }

    fn follows(&self, cue: Cue, mark: &str) -> bool {
        let before = self.before().trim_end().strip_suffix(mark).map(str::trim_end);
        before.is_some_and(|before| cue.ends(before))
    }

    /// As in "Client: Harbour Couriers", where nothing but a remark follows, and in "You are Ada".
    pub fn is_declared_as(&self, noun: Cue) -> bool {
        let opening = self.folded()[..self.place.start].trim();
        let ends_there = self.after().trim_start().chars().next().is_none_or(|next| "(),/—".contains(next));
        if ends_there && self.follows(noun, ":") && reading_length(opening) <= MAX_LABEL_LENGTH {
            return true;
        }
        let is_a_second_name = ends_there && opening.ends_with(['(', '/']) && opening.starts_with("name:");
        let introduces = ["you are", "i am", "我叫"].contains(&opening) && self.after().starts_with(['.', ',', '。']);
        noun == Cue::OwnPerson && (introduces || (is_a_second_name && self.text.is_of_a_profile()))
    }

    /// Whether it opens an entry under a title such as "Team" or "Projects".
    pub fn is_listed_as(&self, noun: Cue) -> bool {
        let title = self.text.title.split('(').next().unwrap_or_default();
        let is_an_early_cell = self.is_a_cell() && self.folded()[..self.place.start].matches('|').count() <= 2;
        // A hyphen between spaces has become three spaces.
        let ends_there = self.after().starts_with("   ")
            || self.after().trim_start().chars().next().is_none_or(|next| ":(|—".contains(next));
        (self.opens_the_text() || is_an_early_cell)
            && ends_there
            && reading_length(title) <= MAX_LABEL_LENGTH
            && if noun == Cue::OwnPerson { Cue::Circle } else { noun }.is_in(title)
    }

    /// How strongly the words beside it say that it is of a kind.
    pub fn sign_of(&self, noun: Cue) -> f32 {
        let name = &self.folded()[self.place.clone()];
        let has_a_ticket = self.after().strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_numeric));
        match noun {
            Cue::OwnPerson if self.is_followed_by(Cue::Acts) || self.follows(Cue::Addressed, "") => 1.0,
            Cue::OwnPerson if self.before().ends_with('@') && name.contains(is_cjk) => 2.0,
            Cue::OwnPerson if self.after().starts_with("'s") => 0.5,
            Cue::OwnPerson => 0.0,
            Cue::OwnProject if has_a_ticket => 1.0,
            // "The Acme server" is Acme's.
            Cue::OwnProject if self.is_followed_by(Cue::OwnMachine) => 0.5,
            Cue::OwnMachine if self.is_followed_by(noun) => 0.0,
            _ if self.is_followed_by(noun) || self.follows(noun, "") => 1.0,
            _ if noun.ends(name) => 0.3,
            _ => 0.0,
        }
    }
}
