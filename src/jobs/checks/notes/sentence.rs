//! A line as words, some of which are values: numbers and names.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::jobs::reflect::Statement;
use crate::text::{Cue, dates, fold, is_cjk, joined, key_of, pattern, stem, without_cues};
use crate::workspace::sameness::{Token, tokens};
use crate::workspace::{Fragment, Shape};

/// A longer line is a paragraph, and says more than one thing.
const MAX_TOKENS: usize = 80;

/// Some tokens that stand for one number or one name.
pub type Value = Range<usize>;

pub struct Sentence<'s> {
    pub line: &'s Statement<'s>,
    /// Without a date that only says when it was written, and without "now".
    pub tokens: Vec<Token>,
    pub values: Vec<Value>,
}

impl<'s> Sentence<'s> {
    /// There is none for what states nothing of the owner's: a heading, an open task, a question or outside text.
    pub fn of(line: &'s Statement<'s>) -> Option<Self> {
        pattern!(NOW = r"(?i)\b(?:from now on|now|currently)\b|現在|现在|目前");
        let fragment = line.fragment;
        let text = &fragment.text;
        let is_a_question = text.contains(['?', '？']);
        if !fragment.is_prose() || fragment.is_open_task() || fragment.is_outside || is_a_question {
            return None;
        }
        let stamp = dates::stamp(text).map(|stamp| stamp.place).filter(|place| place.start > 0);
        let mut tokens = tokens(text);
        let left_out: Vec<Range<usize>> = NOW.find_iter(text).map(|now| now.range()).chain(stamp).collect();
        tokens.retain(|token| {
            !left_out.iter().any(|place| place.start <= token.place.start && token.place.end <= place.end)
        });
        (2..=MAX_TOKENS).contains(&tokens.len()).then(|| Self { line, values: values_among(&tokens, text), tokens })
    }

    pub fn fragment(&self) -> &'s Fragment {
        self.line.fragment
    }

    pub fn place_of(&self, value: &Value) -> Range<usize> {
        self.tokens[value.start].place.start..self.tokens[value.end - 1].place.end
    }

    pub fn written(&self, value: &Value) -> &'s str {
        &self.fragment().text[self.place_of(value)]
    }

    /// Some tokens as folded text, with no space between Chinese characters.
    pub fn folded(&self, part: Range<usize>) -> String {
        joined(self.tokens[part].iter().map(|token| token.folded.as_str()))
    }

    pub fn is_a_number(&self, value: &Value) -> bool {
        is_a_number(&self.tokens[value.start].folded)
    }

    /// The same for two sentences that differ at most in this value.
    pub fn frame_around(&self, value: &Value) -> i64 {
        let kind = if self.is_a_number(value) { "number" } else { "name" };
        let columns = self.fragment().columns.iter().flat_map(|columns| columns.iter()).map(String::as_str);
        let [before, after] = [0..value.start, value.end..self.tokens.len()].map(|part| self.folded(part));
        key_of([&*before, kind, &after].into_iter().chain(columns))
    }

    /// Whether the sentence gives this value as the only one of something. "Room 12 has a screen" and "Ada speaks French"
    /// leave room for another room and another language.
    pub fn is_the_only_one(&self, value: &Value) -> bool {
        pattern!(LINK = r"(?:\b(?:is|are)(?: at| set to)?|[是为=])$");
        pattern!(HAPPENED = r"^\S+ed\b|\b(?:was|were|had)\b|[了已]");
        let before = self.folded(0..value.start);
        let text = &self.fragment().text;
        let has_label = text[..self.place_of(value).start].trim_end_matches([' ', '*', '`']).ends_with([':', '：']);
        let is_linked = has_label || LINK.is_match(&before);
        let words_before = telling_words(&self.tokens[..value.start]).len();
        if words_before == 0
            || opens_with_a_pronoun(&before)
            || HAPPENED.is_match(&before)
            || Cue::Liking.is_in(&before)
        {
            return false;
        }
        if !self.is_a_number(value) {
            let has_a_purpose = value.end < self.tokens.len() || words_before > 2;
            let is_defined = is_linked && before.starts_with("the ");
            return is_defined || Cue::Residence.ends(&before) || (Cue::Choice.is_in(&before) && has_a_purpose);
        }
        if self.fragment().shape == Shape::Row {
            return true;
        }
        let is_a_day = dates::find(text).iter().any(|date| date.place.contains(&self.place_of(value).start));
        let numbers_a_thing = Cue::Numbered.ends(&self.folded(0..value.end)) || self.written(value).starts_with('#');
        !numbers_a_thing && (is_linked || (words_before >= 2 && !is_a_day))
    }

    /// The tokens between the marks of punctuation around some.
    pub fn clause_around(&self, part: &Range<usize>) -> Range<usize> {
        let text = &self.fragment().text;
        let opens_clause = |at: &usize| {
            let gap = &text[self.tokens[at - 1].place.end..self.tokens[*at].place.start];
            gap.contains([',', ';', '.', '(', ')', '—', '，', '；', '。', '（', '）']) || gap.contains(" - ")
        };
        let start = (1..=part.start).rev().find(opens_clause).unwrap_or(0);
        start..(part.end..self.tokens.len()).find(opens_clause).unwrap_or(self.tokens.len())
    }

    /// Its own words with those of its titles and its columns.
    pub fn reach(&self) -> BTreeSet<String> {
        let fragment = self.fragment();
        let columns = fragment.columns.iter().flat_map(|columns| columns.iter()).map(String::as_str);
        let above: Vec<Token> = fragment.titles().chain(columns).flat_map(tokens).collect();
        self.tokens.iter().chain(&above).map(|token| stem_of(&token.folded)).collect()
    }

    pub fn is_hedged(&self) -> bool {
        is_hedged(&fold(&self.fragment().plain))
    }

    /// Its folded words without some cues.
    pub fn words_without(&self, part: Range<usize>, cues: &[Cue]) -> BTreeSet<String> {
        telling_words(&tokens(&without_cues(&self.folded(part), cues)))
    }
}

fn is_a_number(token: &str) -> bool {
    pattern!(NUMBER = r"^[-+~#v\p{Sc}]?\d[\d.,:/-]*[a-z%]{0,3}$");
    NUMBER.is_match(token)
}

/// Whether folded text may tell of a plan, a doubt, another time or somebody else's affairs.
pub fn is_hedged(folded: &str) -> bool {
    Cue::any_in(&[Cue::Plan, Cue::Undecided, Cue::Once, Cue::Past, Cue::Reported], folded)
}

/// Whether only the lines around it say whom it is about.
pub fn opens_with_a_pronoun(text: &str) -> bool {
    Cue::Pronoun.opens(fold(text).trim_start())
}

/// A name is a run of capitalised words after the first, or of Latin words among Chinese ones.
fn values_among(tokens: &[Token], text: &str) -> Vec<Value> {
    let is_chinese = text.contains(is_cjk);
    let is_a_name = |at: usize| {
        let written = &text[tokens[at].place.clone()];
        let is_latin = written.starts_with(|c: char| c.is_ascii_alphabetic()) && !written.contains("://");
        at > 0 && is_latin && (is_chinese || written.starts_with(char::is_uppercase))
    };
    let mut values: Vec<Value> = Vec::new();
    for at in 0..tokens.len() {
        let follows_a_name =
            at > 0 && is_a_name(at - 1) && text[tokens[at - 1].place.end..tokens[at].place.start] == *" ";
        match values.last_mut() {
            _ if is_a_number(&tokens[at].folded) => values.push(at..at + 1),
            Some(name) if is_a_name(at) && follows_a_name && name.end == at => name.end += 1,
            _ if is_a_name(at) => values.push(at..at + 1),
            _ => {}
        }
    }
    values
}

fn stem_of(word: &str) -> String {
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) { stem(word) } else { word.to_owned() }
}

/// The stems of the words that do more than join others.
pub fn telling_words(tokens: &[Token]) -> BTreeSet<String> {
    let words = tokens.iter().map(|token| token.folded.as_str());
    words.filter(|word| word.contains(char::is_alphanumeric) && !Cue::Joining.is_all_of(word)).map(stem_of).collect()
}
