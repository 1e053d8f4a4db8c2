//! What a second look at a finding comes to.

use jiff::civil::Date;

use super::merging::take_proposal;
use super::phrase::Phrase;
use super::probation::Probation;
use super::step::Step;
use super::suggestion::{Risk, Suggestion, SuggestionKind};
use crate::store::Status;
use crate::text::terms::{Terms, content, coverage};
use crate::text::{Cue, fold};

/// The share of the shorter wording's new words that the other must have.
const SHARED_WORDS: f32 = 0.5;

pub enum Look {
    /// The reply says nothing of it that can be used.
    Undecided,
    NotFound,
    Same(Risk),
    /// The entry is untrue, but this would mend it in another way.
    Otherwise(Box<Suggestion>),
}

impl Look {
    /// Holds a finding against what a model has found in the same lines without knowing of it.
    pub fn comparing(item: &Suggestion, mut found: Vec<Suggestion>) -> Self {
        let risk = found.iter().map(|other| other.risk).max().unwrap_or_default();
        if risk == Risk::High || found.iter().any(|other| agree(item, other)) {
            return Self::Same(risk);
        }
        let Some(mut last) = found.pop().filter(|_| item.target.is_some()) else { return Self::NotFound };
        last.evidence.splice(0..0, found.into_iter().flat_map(|other| other.evidence));
        if last.needs_text() { Self::Undecided } else { Self::Otherwise(Box::new(last)) }
    }

    pub(super) fn apply_to(self, item: &mut Suggestion, today: Date) {
        let Some(earlier) = item.probation else { return };
        let mut probation = Probation { judged: today, looks: earlier.looks + 1, ..earlier };
        match self {
            Self::Undecided => {}
            Self::NotFound => item.close(Status::Obsolete, Some(Phrase::new("not-found-again", &[]))),
            Self::Same(risk) => (item.risk, probation.is_confirmed) = (item.risk.max(risk), true),
            Self::Otherwise(mut finding) => {
                let more: Vec<_> = finding.evidence.drain(..).filter(|seen| !item.cites(seen)).collect();
                item.evidence.extend(more);
                take_proposal(item, *finding);
                probation = Probation { round: item.round, reported: None, ..probation };
            }
        }
        item.probation = Some(probation);
    }
}

fn agree(first: &Suggestion, second: &Suggestion) -> bool {
    match (&first.steps[..], &second.steps[..]) {
        ([], []) | ([Step::Remove { .. }], [Step::Remove { .. }]) => true,
        _ if first.kind == SuggestionKind::Promotion => say_the_same("", &first.key, &second.key),
        ([Step::Rewrite { entry, text, .. }], [Step::Rewrite { text: other, .. }]) => {
            say_the_same(&entry.text, text, other)
        }
        _ => false,
    }
}

/// Whether two wordings bring much the same news into a text. A disagreement only costs one more look.
fn say_the_same(old: &str, first: &str, second: &str) -> bool {
    let old_terms = content(old);
    let [first_news, second_news] = [first, second].map(|text| &content(text) - &old_terms);
    let numbers_in =
        |news: &Terms| -> Terms { news.iter().filter(|term| term.contains(char::is_numeric)).cloned().collect() };
    let (first_numbers, second_numbers) = (numbers_in(&first_news), numbers_in(&second_news));
    // Two retellings of a line may each leave out some of its numbers.
    let values_agree =
        old.is_empty() || first_numbers.is_subset(&second_numbers) || second_numbers.is_subset(&first_numbers);
    let denies = |text: &str| Cue::Negation.is_in(&fold(text));
    let shared = coverage(&first_news, &second_news).max(coverage(&second_news, &first_news));
    first == second || (values_agree && (old.is_empty() || denies(first) == denies(second)) && shared >= SHARED_WORDS)
}
