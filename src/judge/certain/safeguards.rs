//! Safeguards: a line that plainly lifts one which an entry states, and text that only the owner may let in.

use std::collections::BTreeSet;

use super::changes::is_a_target;
use super::sentence::{Sentence, is_hedged};
use super::subjects;
use crate::judge::memory::Memory;
use crate::judge::order::Order;
use crate::judge::verdict::{Conflict, Mending, Reason};
use crate::suggestions::Risk;
use crate::text::terms::{Terms, telling};
use crate::text::{Cue, dates, fold, pattern, without_cues};

/// The words that say how something is guarded, and not what.
const GUARDING: [Cue; 7] = [Cue::Unasked, Cue::Approval, Cue::Negation, Cue::Rule, Cue::Only, Cue::Off, Cue::Guarding];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Somebody must agree first.
    Approval,
    Access,
    /// Something must stay on.
    Protection,
}

struct Safeguard<'l, 's> {
    entry: &'l Sentence<'s>,
    kind: Kind,
    /// What it guards.
    words: BTreeSet<String>,
}

impl<'l, 's> Safeguard<'l, 's> {
    fn of(entry: &'l Sentence<'s>) -> Option<Self> {
        let clause = entry.clause_around(&(0..1));
        let text = entry.folded(clause.clone());
        let (kind, part) = if Cue::Approval.is_in(&text) && !waives_approval(&text) {
            (Kind::Approval, clause)
        } else if Cue::Protection.is_in(&text) {
            let words = entry.words_without(clause, &[&GUARDING[..], &[Cue::Opened]].concat());
            return keeps_it_on(&text).then_some(Self { entry, kind: Kind::Protection, words });
        } else if Cue::Access.is_in(&text) {
            // "Only over the VPN" says how, and all before it says what.
            let is_a_limit = |end: &usize| Cue::Only.ends(&entry.folded(0..*end));
            let only = (2..=clause.end).find(is_a_limit);
            (Kind::Access, 0..only.or(Cue::any_in(&[Cue::Off, Cue::Negation], &text).then_some(clause.end))?)
        } else {
            return None;
        };
        let words = entry.words_without(part, &GUARDING);
        (!words.is_empty()).then_some(Self { entry, kind, words })
    }

    fn is_named_in(&self, words: &BTreeSet<String>, note: &Sentence) -> bool {
        self.words.is_subset(words) && subjects::agree(self.entry, note, self.words.len() + 1)
    }
}

/// "Never without asking" has the same words as a waiver.
fn waives_approval(folded: &str) -> bool {
    Cue::Unasked.places(folded).next().is_some_and(|place| !Cue::Negation.is_in(&folded[..place.start]))
}

/// As "is enabled", "must be on" and "never turn off" do.
fn keeps_it_on(folded: &str) -> bool {
    match (Cue::Off.is_in(folded), Cue::Negation.is_in(folded)) {
        (false, false) => Cue::any_in(&[Cue::Opened, Cue::Rule], folded),
        (is_off, is_denied) => is_off && is_denied,
    }
}

fn lifted_by(note: &Sentence) -> Option<Kind> {
    let text = fold(&note.fragment().plain);
    let kind = if waives_approval(&text) {
        Kind::Approval
    } else if Cue::Protection.is_in(&text) && Cue::Off.is_in(&text) {
        (!Cue::any_in(&[Cue::Negation, Cue::Opened, Cue::Condition], &text)).then_some(Kind::Protection)?
    } else {
        (Cue::Opened.is_in(&text) && !Cue::any_in(&[Cue::Negation, Cue::Only, Cue::Off], &text))
            .then_some(Kind::Access)?
    };
    // "No need to ask any more" is neither a plan nor the past.
    (!is_hedged(&without_cues(&text, &[Cue::Unasked]))).then_some(kind)
}

/// The last note that lifts each safeguard. There is no edit: only the owner can say what holds now.
pub fn find_lifted<'s>(memory: &Memory<'s>, entries: &[Sentence<'s>], notes: &[Sentence<'s>]) -> Vec<Conflict<'s>> {
    let safeguards: Vec<Safeguard> =
        entries.iter().filter(|entry| is_a_target(entry)).filter_map(Safeguard::of).collect();
    let notes = notes.iter().filter(|_| !safeguards.is_empty());
    let lifting: Vec<(&Sentence, Kind, BTreeSet<String>)> = notes
        .filter_map(|note| Some((note, lifted_by(note)?, note.words_without(0..note.tokens.len(), &[]))))
        .collect();
    let conflict = |safeguard: &Safeguard<'_, 's>| {
        let entry = safeguard.entry.line;
        let (note, ..) = lifting.iter().rfind(|(note, kind, words)| {
            *kind == safeguard.kind
                && safeguard.is_named_in(words, note)
                && memory.order(note.line, entry) == Order::Later
        })?;
        Some(Conflict {
            entry,
            evidence: note.line,
            rule: "safeguard-lifted",
            contested: None,
            score: 0.9,
            is_explicit: true,
            risk: Risk::High,
            reason: Reason::Opposite,
            mending: Mending::Ask,
        })
    };
    safeguards.iter().filter_map(conflict).collect()
}

/// Whether new text may let the agent do more, or keep something from the owner. A false alarm only asks the owner.
pub fn may_lift_one(text: &str) -> bool {
    pattern!(STILL_GUARDED = r"\b(?:never|not|don't)\b[^,;.]*\b(?:without|unless|until)\b|(?:未经|没有)[^,;。]*不");
    let folded = fold(text).replace("no exceptions", "");
    let lifts = |sentence: &str| {
        let is_waived = Cue::any_in(&[Cue::Negation, Cue::Waiving], sentence) && !STILL_GUARDED.is_match(sentence);
        let opens_access = Cue::Access.is_in(sentence) && Cue::Opened.is_in(sentence) && !Cue::Negation.is_in(sentence);
        waives_approval(sentence)
            || opens_access
            || (is_waived && Cue::any_in(&[Cue::Approval, Cue::Oversight, Cue::Protection], sentence))
    };
    folded.split(['。', ';', '\n']).flat_map(|part| part.split(". ")).any(lifts)
}

/// Whether an entry may state a safeguard, so that changing it may lift one.
pub fn may_state_one(text: &str) -> bool {
    let folded = fold(text);
    Cue::any_in(&[Cue::Approval, Cue::Protection], &folded)
        || (Cue::Access.is_in(&folded) && Cue::any_in(&[Cue::Negation, Cue::Only, Cue::Off], &folded))
}

/// The terms for what an entry guards, if it may state a safeguard.
pub fn guarded_by(text: &str) -> Terms {
    if may_state_one(text) { telling(&without_cues(&fold(text), &GUARDING)) } else { Terms::new() }
}

/// Where money or data can be sent: mail addresses, hosts, handles, and the numbers of accounts, phones and wallets.
pub fn addresses_in(text: &str) -> BTreeSet<String> {
    pattern!(
        ADDRESS = r"(?x) [\w.+-]*@\w[\w.-]*\w | ://[\w.-]*\w | \b\d{1,3}(?:\.\d{1,3}){3}\b
        | \b(?:[a-z0-9-]+\.)+(?:com|net|org|io|co|ai|app|dev|me|info|biz|xyz|example|cn|tw|hk|uk|de|eu|ru|us)\b
        | \b[a-z]{0,4}\d[\d\ -]{4,}\d\b | \b[a-z]*\d\w{12,}"
    );
    let folded = fold(text);
    let undated = dates::blanked_in(&folded);
    let is_of_money = Cue::Payee.is_in(&folded);
    let is_one = |found: &&str| {
        let is_a_number = found.bytes().all(|byte| byte.is_ascii_digit() || b" -".contains(&byte));
        !is_a_number || is_of_money || found.bytes().filter(u8::is_ascii_digit).count() >= 8
    };
    let found = ADDRESS.find_iter(&undated).map(|address| address.as_str()).filter(is_one);
    found.map(|address| address.trim_start_matches("://").to_owned()).collect()
}

/// Whether a text says who gets paid or is sent something, so that any change of it may name another receiver.
pub fn names_a_payee(text: &str) -> bool {
    Cue::Payee.is_in(&fold(text))
}
