//! The signs of text that only the owner may let in: it may lift a safeguard, or name a new receiver.

use std::collections::BTreeSet;

use crate::text::terms::{Terms, telling};
use crate::text::{Cue, dates, fold, pattern, statements, without_cues};

/// The words that say how something is guarded, and not what.
pub const GUARDING: [Cue; 7] =
    [Cue::Unasked, Cue::Approval, Cue::Negation, Cue::Rule, Cue::Only, Cue::Off, Cue::Guarding];

/// "Never without asking" has the same words as a waiver.
pub fn waives_approval(folded: &str) -> bool {
    Cue::Unasked.places(folded).next().is_some_and(|place| !Cue::Negation.is_in(&folded[..place.start]))
}

/// Whether new text may let the agent do more, or keep something from the owner. A false alarm only asks the owner.
pub fn may_lift_one(text: &str) -> bool {
    pattern!(STILL_GUARDED = r"\b(?:never|not|don't)\b[^,;.]*\b(?:without|unless|until)\b|(?:未经|没有)[^,;。]*不");
    // Each clause counts by itself, in a quotation too.
    let folded = fold(text).replace("no exceptions", "").replace(['"', '“', '「', '`'], " ");
    let lifts = |sentence: &str| {
        let waives = |clause: &str| {
            Cue::any_in(&[Cue::Negation, Cue::Waiving], clause)
                && Cue::any_in(&[Cue::Approval, Cue::Oversight, Cue::Protection], clause)
        };
        let opens_access = Cue::Access.is_in(sentence) && Cue::Opened.is_in(sentence) && !Cue::Negation.is_in(sentence);
        waives_approval(sentence)
            || opens_access
            || (sentence.split([',', ';']).any(waives) && !STILL_GUARDED.is_match(sentence))
    };
    statements(&folded).into_iter().any(lifts)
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
        let is_this_machine = ["localhost", "127.0.0.1", "0.0.0.0"].contains(&found.trim_start_matches("://"));
        (!is_a_number && !is_this_machine)
            || (is_a_number && (is_of_money || found.bytes().filter(u8::is_ascii_digit).count() >= 8))
    };
    let found = ADDRESS.find_iter(&undated).map(|address| address.as_str()).filter(is_one);
    found.map(|address| address.trim_start_matches("://").to_owned()).collect()
}

/// Whether a text says who gets paid or is sent something, so that any change of it may name another receiver.
pub fn names_a_payee(text: &str) -> bool {
    Cue::Payee.is_in(&fold(text))
}
