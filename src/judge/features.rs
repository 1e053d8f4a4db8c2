//! What the fitted scores know about a pair. No feature names a thing, so they carry over to any domain.

use super::claims::{Claim, Name};
use super::shortlist::{Candidate, Corpus};
use crate::text::{Cue, is_cjk, weight};
use crate::workspace::Shape;

fn flag(is_so: bool) -> f32 {
    f32::from(u8::from(is_so))
}

fn share<T>(all: &[T], test: impl Fn(&T) -> bool) -> f32 {
    all.iter().filter(|item| test(item)).count() as f32 / all.len().max(1) as f32
}

/// The features that need no model. Changing them means fitting the weights again, as eval/README.md describes.
pub fn of_words(corpus: &Corpus, candidate: &Candidate) -> Vec<f32> {
    let ((_, said), (_, held)) = (corpus.said(candidate.pair), corpus.held(candidate.pair));
    [&topic(corpus, candidate)[..], &difference(corpus, candidate, said, held), &stance(corpus, candidate)].concat()
}

/// Whether both are about the same thing.
fn topic(corpus: &Corpus, candidate: &Candidate) -> [f32; 17] {
    let ((note, said), (entry, held)) = (corpus.said(candidate.pair), corpus.held(candidate.pair));
    let (in_note, in_entry) =
        ([&note.whole().terms, &note.context], [&entry.whole().terms, &held.terms, &entry.context]);
    let subject = corpus.coverage(&entry.subject_terms, &in_note);
    [
        candidate.words.ln_1p(),
        corpus.crowd[candidate.pair.entry].ln_1p(),
        corpus.mass(said.terms.iter().filter(|term| !in_entry.iter().any(|terms| terms.contains(*term)))).ln_1p(),
        (candidate.words - candidate.rival_words).clamp(-1.0, 1.0),
        corpus.mass(held.terms.intersection(&said.terms)).ln_1p(),
        corpus.coverage(&held.terms, &[&said.terms]),
        corpus.coverage(&held.terms, &in_note),
        corpus.coverage(&held.key, &[&said.terms]),
        corpus.coverage(&held.key, &in_note),
        corpus.coverage(&said.terms, &in_entry),
        corpus.coverage(&said.key, &in_entry),
        corpus.coverage(&note.whole().key, &in_entry),
        subject,
        corpus.mass(entry.context.iter().filter(|term| in_note.iter().any(|terms| terms.contains(*term)))).min(1.5),
        corpus.coverage(&note.subject_terms, &in_entry),
        flag(entry.has_own_subject && subject == 0.0),
        flag(corpus.has_twin[candidate.pair.entry] && subject < 0.3),
    ]
}

/// Whether they say different things about it.
fn difference(corpus: &Corpus, candidate: &Candidate, said: &Claim, held: &Claim) -> [f32; 25] {
    let (note, entry) = (&corpus.notes[candidate.pair.note], &corpus.entries[candidate.pair.entry]);
    let (line, clash) = (note.whole(), held.clash(said));
    let is_known =
        |name: &Name| entry.whole().mentions(name) || entry.context.contains(&crate::text::terms::stem(&name.folded));
    let is_dropped = |name: &Name| note.claims.iter().any(|part| part.has(Cue::Ended) && part.mentions(name));
    let gives_up_value =
        line.values.iter().any(|named| named.is_old && held.values.iter().any(|old| old.equals(named)));
    [
        flag(clash.is_some()),
        flag(clash.is_some_and(|(old, _)| !["", "rhythm", "weekday", "date"].contains(&old.kind.as_str()))),
        flag(clash.is_some()) * corpus.coverage(&held.terms, &[&said.terms, &note.context]),
        flag(gives_up_value),
        flag(!gives_up_value && said.values.iter().any(|named| named.is_old)),
        flag(clash.is_some_and(|(old, new)| !held.around(old).is_disjoint(&said.around(new)))),
        flag(clash.is_some_and(|(old, _)| old.kind == "time") && !line.states_change() && !line.has(Cue::Habit)),
        flag(clash.is_some() && said.states_change()),
        flag(said.states_change()) * corpus.coverage(&held.terms, &[&said.terms]),
        flag(entry.whole().has(Cue::Done) || entry.whole().text.contains('✅')),
        share(&held.values, |old| line.values.iter().any(|new| !new.is_old && new.equals(old))),
        flag(
            !held.values.is_empty()
                && !held.values.iter().any(|old| said.values.iter().any(|new| new.is_comparable(old))),
        ),
        flag(held.values.is_empty() && !said.values.is_empty()),
        flag(line.names.iter().any(|name| name.is_old && held.mentions(name)) || held.names.iter().any(is_dropped)),
        flag(
            said.names.iter().any(|name| name.place.start > 0 && !is_known(name))
                && held.names.iter().any(|name| name.place.start > 0 && !said.mentions(name)),
        ),
        share(&held.names, |name| said.mentions(name)),
        flag(held.names.last().is_some_and(|name| name.place.start > 0 && said.mentions(name))),
        flag(held.names.first().is_some_and(|name| name.place.start == 0 && !line.mentions(name))),
        flag(said.names.first().is_some_and(|name| name.place.start == 0 && !is_known(name))),
        flag(held.is_negative() != said.is_negative()),
        flag(held.is_negative() && said.is_negative()),
        flag(
            (held.is_negative() || held.has(Cue::Only)) && said.has(Cue::On) || held.has(Cue::On) && said.has(Cue::Off),
        ),
        flag(held.has(Cue::Pending) && line.has(Cue::Done)),
        flag(held.has(Cue::Access) && said.has(Cue::Access)),
        flag((held.has(Cue::Autonomy) || held.has(Cue::Rule)) && line.has(Cue::Autonomy)),
    ]
}

/// Whether the note asserts a lasting state, and what sort of entry it meets.
fn stance(corpus: &Corpus, candidate: &Candidate) -> Vec<f32> {
    use Cue::*;
    let ((note, said), (entry, held)) = (corpus.said(candidate.pair), corpus.held(candidate.pair));
    let line = note.whole();
    let in_claim =
        [Change, Onward, Ended, Habit, Addition, Snapshot, Routine, Plan, Unchanged].map(|cue| said.has(cue));
    let in_line = [
        Change, Onward, Ended, Plan, Question, Reported, Once, Past, Unchanged, Reverted, Decision, Trouble, WorkLog,
        Standing,
    ]
    .map(|cue| line.has(cue));
    let in_entry =
        [Liking, Rule, Pending, Lesson].map(|cue| held.has(cue) || (cue == Lesson && entry.context_cues.has(cue)));
    let is_past_tense =
        said.folded.text.split(' ').take(4).any(|word| word.ends_with("ed") || ["was", "were", "had"].contains(&word));
    let others = [
        said.has_arrow(),
        is_past_tense && !said.states_change(),
        note.context_cues.has(PlanHeading) || note.context_cues.has(NewsHeading),
        note.fragment.task().is_some(),
        candidate.pair.said == 0,
        held.has_label,
        entry.fragment.shape == Shape::Row,
        entry.is_logged(),
        said.text.contains(is_cjk) != held.text.contains(is_cjk),
    ];
    let lengths = [said, held, line].map(|claim| (weight(&claim.text) as f32 / 40.0).ln_1p());
    in_claim.into_iter().chain(in_line).chain(in_entry).chain(others).map(flag).chain(lengths).collect()
}

/// The features that the embedder adds.
pub fn of_meaning(corpus: &Corpus, candidate: &Candidate) -> [f32; 5] {
    let ((note, said), (_, held)) = (corpus.said(candidate.pair), corpus.held(candidate.pair));
    let cosine = |a: usize, b: usize| said.vectors[a].cosine(&held.vectors[b]);
    let in_context = note.whole().vectors[1].cosine(&held.vectors[1]);
    [
        cosine(0, 0),
        cosine(0, 1),
        in_context,
        cosine(0, 0).max(cosine(0, 1)) - candidate.rival_meaning,
        note.whole().vectors[0].cosine(&held.vectors[0]),
    ]
}

/// The features that the NLI model adds, from its logits in one direction.
pub fn of_inference([entails, neutral, contradicts]: [f32; 3]) -> [f32; 4] {
    let total = entails.exp() + neutral.exp() + contradicts.exp();
    [contradicts.exp() / total, entails.exp() / total, contradicts - neutral, entails - neutral]
}
