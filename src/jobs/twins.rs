//! What tells two lines apart although they have the same words.

use std::collections::{BTreeSet, HashMap};

use crate::text::terms::{Terms, content, stems};
use crate::text::{Cue, fold, is_vague, reading_length, without_cues};
use crate::workspace::Fragment;
use crate::workspace::tags::{self, Priority};

/// Whether one denies what the other says, or has its parts the other way round.
pub fn are_opposed(a: &Fragment, b: &Fragment) -> bool {
    let differ_in = |cue: Cue| cue.is_in(&fold(&a.plain)) != cue.is_in(&fold(&b.plain));
    differ_in(Cue::Negation)
        || a.is_ticked != b.is_ticked
        || [Cue::Towards, Cue::Negation].into_iter().any(|turn| swap_sides(&a.plain, &b.plain, turn))
}

/// "Ada reports to Bo" and "Bo reports to Ada" have the same words, on other sides of "to".
fn swap_sides(a: &str, b: &str, turn: Cue) -> bool {
    let sides = |text: &str| {
        let folded = fold(text);
        let turn = turn.places(&folded).last()?;
        Some((content(&folded[..turn.start]), content(&folded[turn.end..])))
    };
    let Some((a_before, a_after)) = sides(a) else { return false };
    let Some((b_before, b_after)) = sides(b) else { return false };
    !a_after.is_disjoint(&b_before) && !b_after.is_disjoint(&a_before)
}

/// Whether two words change places around a third, as in "Ada cooks, Bo cleans" and "Bo cooks, Ada cleans". A phrase
/// that only moves to the other end does not.
pub fn words_trade_places(a: &Fragment, b: &Fragment) -> bool {
    let in_b: HashMap<String, usize> = stems_in_order(b).into_iter().zip(0..).collect();
    let places: Vec<usize> = stems_in_order(a).iter().filter_map(|word| in_b.get(word).copied()).collect();
    let is_a_pivot = |at: usize| {
        places[..at].iter().any(|before| *before > places[at]) && places[at..].iter().any(|after| *after < places[at])
    };
    (0..places.len()).any(is_a_pivot)
}

/// Each once, where it first stands.
fn stems_in_order(entry: &Fragment) -> Vec<String> {
    let folded = fold(&entry.plain);
    let mut seen = Terms::new();
    stems(&folded).filter(|term| seen.insert(term.clone())).collect()
}

/// With those inside names, such as the 3 of `run_3.md`, and without a tag's.
pub fn numbers(text: &str) -> BTreeSet<&str> {
    let words = tags::of_entry(text).map_or(text, |tag| &text[tag.place.end..]);
    words.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect()
}

/// An entry without a tag stays for ever.
pub fn lifetime_of(entry: &Fragment) -> Priority {
    entry.priority.unwrap_or(Priority::P0)
}

/// A lead-in belongs to the list after it, and HTML to the elements around it.
pub fn stands_alone(entry: &Fragment) -> bool {
    !entry.is_lead_in() && !entry.text.starts_with('<')
}

/// A line such as "Port: 80" is about whatever stands over it.
pub fn is_short_label(entry: &Fragment) -> bool {
    entry.plain.contains([':', '：']) && reading_length(&entry.plain) < 40
}

/// The words by which a heading names one thing, as "Staging" does. A kind of entry, such as "Preferences", has none.
pub fn subject_of(heading: &str, kinds: &[Cue]) -> Terms {
    let folded = without_cues(&fold(heading), kinds);
    stems(&folded).filter(|term| !is_vague(term)).collect()
}
