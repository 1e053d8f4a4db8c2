//! The note repeats the entry's sentence word for word, with another name in its one slot.

use std::ops::Range;

use super::rule::{Clash, Rule};
use crate::claims::{Clause, Mode, Statement, Token, TokenKind, Words};
use crate::judge::edit;
use crate::judge::pair::Pair;
use crate::judge::verdict::Reason;
use crate::suggestions::Risk;
use crate::text::{Cue, is_cjk, stem};

pub const RULE: Rule = Rule { name: "same-frame", find, score: 0.7, shows_order: false, examples: EXAMPLES };

/// The most tokens that a slot holds.
const LONGEST_SLOT: usize = 9;

fn find(pair: &Pair) -> Option<Clash> {
    // The frame is some of the entry, and the slot is some of the note.
    if pair.entry.words.share_in(&pair.note.mentions) < 0.1 || pair.note.words.are_all_in(&pair.entry.mentions) {
        return None;
    }
    let note_sentences = sentences(pair.note);
    sentences(pair.entry)
        .iter()
        .find_map(|in_entry| note_sentences.iter().find_map(|in_note| compare(pair, in_entry, in_note)))
}

/// The line as a whole, then each of its sentences, without the words that only say that it holds now.
fn sentences<'s>(line: &'s Statement) -> Vec<Vec<&'s Token>> {
    let is_filler = |token: &Token| {
        token.cues.has(Cue::Onward) || token.is_mark(".。!") || ["the", "a", "an", "了"].contains(&token.text.as_str())
    };
    let tokens_of = |clauses: &[Clause]| {
        let is_stated = clauses.iter().all(|clause| clause.mode == Mode::State);
        let tokens = &line.tokens[clauses[0].tokens.start..clauses[clauses.len() - 1].tokens.end];
        is_stated.then(|| tokens.iter().filter(|token| !is_filler(token)).collect())
    };
    let parts = line.clauses.chunk_by(|a, b| a.sentence == b.sentence);
    let parts = parts.filter(|part| part.len() < line.clauses.len());
    [&line.clauses[..]].into_iter().chain(parts).filter_map(tokens_of).collect()
}

fn is_copula(token: &Token) -> bool {
    ["is", "are", "was", ":", "是", "为", "改成", "改为"].contains(&token.text.as_str())
}

fn is_same(a: &Token, b: &Token) -> bool {
    a.text == b.text
        || (is_copula(a) && is_copula(b) && b.text != "was")
        || (a.kind == TokenKind::Word && stem(&a.text) == stem(&b.text))
}

fn compare(pair: &Pair, in_entry: &[&Token], in_note: &[&Token]) -> Option<Clash> {
    let mut start = in_entry.iter().zip(in_note).take_while(|(a, b)| is_same(a, b)).count();
    let mut end =
        in_entry[start..].iter().rev().zip(in_note[start..].iter().rev()).take_while(|(a, b)| is_same(a, b)).count();
    if start == 0 || start + end >= in_entry.len().min(in_note.len()) {
        return None;
    }
    // "New York" and "New Delhi" differ as wholes.
    while start > 1 && in_entry[start - 1].is_name() && in_entry[start].is_name() {
        start -= 1;
    }
    while end > 0 && in_entry[in_entry.len() - end].is_name() {
        end -= 1;
    }
    let frame = Frame { opening: &in_entry[..start], closing: &in_entry[in_entry.len() - end..] };
    let old = &in_entry[start..in_entry.len() - end];
    let new = &in_note[start..in_note.len() - end];
    let is_explicit = pair.note.cues.has_any(&[Cue::Change, Cue::Onward]);
    if !are_rivals(old, new) || !frame.has_one_value(old, new, is_explicit) || pair.note.cues.has(Cue::Addition) {
        return None;
    }
    let subject = Words::of(frame.opening.iter().chain(frame.closing).copied());
    pair.fit_of(&subject, &subject)?;
    // A bare label such as "Commit:" heads a line of its own in every section.
    let is_bare_label = frame.opening[frame.opening.len() - 1].is_mark(":") && !is_explicit;
    let is_under_one_subject = (pair.note.umbrella.is_empty() && !pair.entry.leans_on_umbrella)
        || pair.entry.umbrella.telling().are_all_in(&pair.note.reach);
    if is_bare_label
        && (old.iter().any(|token| token.text.contains('/') && token.text.contains('.')) || pair.is_within_memory())
    {
        return None;
    }
    if is_bare_label && !(is_under_one_subject && pair.singles_out(&subject.telling())) {
        return None;
    }
    let contested = span_of(old);
    let words = pair.note.written(&span_of(new));
    let guards = |slot: &[&Token]| slot.iter().all(|token| token.cues.has(Cue::Access));
    Some(Clash {
        reason: Reason::Value { old: pair.entry.written(&contested).to_owned(), new: words.to_owned() },
        mending: edit::replace(pair, contested.clone(), words),
        contested,
        is_explicit,
        risk: if guards(old) && guards(new) { Risk::High } else { Risk::Low },
    })
}

fn span_of(slot: &[&Token]) -> Range<usize> {
    slot[0].span.start..slot[slot.len() - 1].span.end
}

/// Whether two fillings exclude each other: neither is the other in more words or in another order.
fn are_rivals(old: &[&Token], new: &[&Token]) -> bool {
    let words = |slot: &[&Token]| {
        Words::joined(slot.iter().filter(|token| token.kind != TokenKind::Stop).map(|token| &token.words))
    };
    let is_value = |slot: &[&Token]| {
        let is_out_of_place = |token: &&Token| {
            token.measure().is_some() || token.is_mark("(:;|→+") || token.cues.has(Cue::Negation) || is_copula(token)
        };
        slot.len() <= LONGEST_SLOT && !slot.iter().any(is_out_of_place) && !words(slot).is_empty()
    };
    is_value(old)
        && is_value(new)
        && !words(old).are_all_in(&words(new).as_mentions())
        && !words(new).are_all_in(&words(old).as_mentions())
}

/// What two sentences share, before and after the slot.
struct Frame<'t> {
    opening: &'t [&'t Token],
    closing: &'t [&'t Token],
}

impl Frame<'_> {
    /// Whether the slot is the one value of something, and neither the subject nor one of many.
    fn has_one_value(&self, old: &[&Token], new: &[&Token], is_explicit: bool) -> bool {
        let last = self.opening[self.opening.len() - 1];
        let is_verb = |token: &&Token| token.cues.has(Cue::Verb) || token.cues.has(Cue::Residence);
        let is_inflected =
            |token: &&Token| token.kind == TokenKind::Word && (token.text.ends_with('s') || token.text.ends_with("ed"));
        let has_verb =
            last.is_mark(":") || self.opening.iter().any(is_verb) || self.opening[1..].iter().any(is_inflected);
        let is_subject = self.closing.iter().any(|token| is_copula(token));
        let is_one_of_many =
            self.opening.iter().any(|token| token.cues.has(Cue::Liking) && token.kind != TokenKind::Name);
        let is_named = |slot: &[&Token]| slot[0].is_name() || slot[slot.len() - 1].is_name() && slot.len() <= 2;
        // Ordinary words are a value where the frame names the attribute, as "the sport of" and "the size of X is" do.
        let names_attribute =
            last.text == "of" || (is_verb(&last) && self.opening.iter().any(|token| token.text == "of"));
        let is_told = is_explicit && (last.is_mark(":") || last.text.starts_with(is_cjk));
        let is_value = (is_named(old) && is_named(new)) || names_attribute || is_told || last.cues.has(Cue::Residence);
        has_verb && !is_subject && !is_one_of_many && is_value
    }
}

const EXAMPLES: &str = "
Ines prefers LINE for alerts << Ines prefers Telegram for alerts now => Ines prefers Telegram for alerts
The chair of the allotment society is Wen Hartley. << The chair of the allotment society is Bo van Dijk. => The chair of the allotment society is Bo van Dijk.
Ruben plays the position of keeper << Ruben plays the position of left back => Ruben plays the position of left back
Timezone is Europe/Lisbon << Timezone is Asia/Taipei => Timezone is Asia/Taipei
偏好用 LINE 傳送訊息 << 偏好用 Telegram 傳送訊息 => 偏好用 Telegram 傳送訊息
住在台北 << 現在住在台中 => 住在台中
The stock service uses Redis << The stock service now also uses Sentry
Odile is the head of finance << Odile is now the admin of the GitLab group
Audit reports go to the treasurer + board << Audit reports = board + treasurer, who want TOTALS not detail
The owner of Lantern is Ada << The owner of Beacon is Ada
Kim likes Jazz << Kim likes Techno
The queue runs on Redis << The queue runs on Redis Cluster
終端機使用 iTerm2 << 考慮終端機使用 Ghostty
";
