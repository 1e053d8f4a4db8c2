//! Whether folded text sounds as if it is meant to last. That only ranks and sorts lines, and never drops one.

use super::lexicon::Cue;

/// It opens with "always", "never" or the like.
pub fn is_an_order(folded: &str) -> bool {
    Cue::Commandment.opens(folded.trim_start_matches(|c: char| !c.is_alphabetic()))
}

/// It tells the agent how to behave, by a rule or a preference.
pub fn is_a_rule(folded: &str) -> bool {
    is_an_order(folded) || Cue::any_in(&[Cue::Rule, Cue::Preference], folded)
}

/// It says in so many words that it holds for more than one time.
pub fn is_a_standing_rule(folded: &str) -> bool {
    let is_requested = Cue::Request.is_in(folded) && Cue::Rule.is_in(folded);
    is_an_order(folded) || is_requested || Cue::any_in(&[Cue::Prefers, Cue::Standing], folded)
}

/// A rule, a decision, a lesson, or a fact about a person.
pub fn sounds_lasting(folded: &str) -> bool {
    is_a_rule(folded) || Cue::any_in(&[Cue::Decision, Cue::Lesson, Cue::Personal], folded)
}
