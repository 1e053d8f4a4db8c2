//! Picks the notes that state something lasting which long-term memory lacks.

use super::claims::{Statement, label_of};
use super::shortlist::Corpus;
use super::{Conflict, Promotion, Theme, restate};
use crate::text::terms::{self, content};
use crate::text::{Cue, fold, pattern, weight, without_cues};
use crate::workspace::Shape;
use crate::workspace::tags::Priority;

const THRESHOLD: f32 = 2.0;
/// The cosine from which two lines say the same.
const SAME_MEANING: f32 = 0.85;

/// Whether a line is a whole statement in words: no command, log line, task or secret.
pub fn is_promotable(note: &Statement) -> bool {
    pattern!(
        COMMAND = r"^(?:[$>#] |`[^`]*`\W*$|sudo |\[?(?:INFO|WARN|WARNING|ERROR|DEBUG)\b|\d{4}-\d\d-\d\d[T ]\d\d:|[a-z][\w.-]* (?:[a-z][\w.-]* ){0,2}--?[a-z])|&&|\| *[a-z]+ -"
    );
    let (fragment, text) = (note.fragment, &note.whole().text);
    fragment.shape != Shape::Row
        && fragment.task().is_none()
        && (12..=320).contains(&weight(text))
        && !text.ends_with([':', '：', '?', '？', ',', '，', '…'])
        && !text.ends_with("...")
        && !text
            .rsplit(' ')
            .next()
            .is_some_and(|last| ["the", "a", "to", "and", "that", "of", "because"].contains(&last))
        && !COMMAND.is_match(text)
        && !fragment.has_secret()
}

pub fn theme(note: &Statement) -> Theme {
    let themes = [
        (Cue::Lesson, Theme::Lesson),
        (Cue::Decision, Theme::Decision),
        (Cue::Preference, Theme::Preference),
        (Cue::Rule, Theme::Rule),
    ];
    themes.into_iter().find(|(cue, _)| note.whole().has(*cue)).map_or(Theme::Fact, |pair| pair.1)
}

pub fn priority(note: &Statement) -> Priority {
    let said = note.whole();
    let stands = said.has(Cue::Rule) || said.has(Cue::Personal) || said.has(Cue::Infrastructure);
    note.fragment.priority.unwrap_or(match theme(note) {
        _ if said.has(Cue::Experiment) => Priority::P2,
        Theme::Decision | Theme::Lesson | Theme::Fact if !stands => Priority::P1,
        _ => Priority::P0,
    })
}

/// How strongly a line's wording says that it will still matter in a month.
fn lastingness(note: &Statement) -> f32 {
    use Cue::*;
    let said = note.whole();
    let kinds = [Rule, Preference, Decision, Lesson];
    let label = label_of(&said.text).map(|(end, _)| fold(&said.text[..end])).unwrap_or_default();
    let is_labelled = kinds.into_iter().any(|cue| cue.is_in(&label));
    let is_filed = [Preference, Decision, Lesson].into_iter().any(|cue| note.context_cues.has(cue));
    let is_tagged = matches!(note.fragment.priority, Some(Priority::P0 | Priority::P1));
    let worth = [
        (Standing, 2.0),
        (Rule, 1.0),
        (Preference, 1.0),
        (Decision, 2.0),
        (Lesson, 1.5),
        (Personal, 2.0),
        (Habit, 0.5),
        (Onward, 0.5),
        (Plan, -1.0),
        (Question, -2.0),
        (Reported, -1.0),
        (Once, -0.5),
        (Past, -0.5),
        (Unchanged, -1.0),
        (Reverted, -1.0),
        (Snapshot, -0.5),
        (Dangling, -2.0),
        (Aside, -3.0),
    ];
    let cues: f32 = worth.into_iter().filter(|(cue, _)| said.has(*cue)).map(|pair| pair.1).sum();
    let is_aside = note.context_cues.has(PlanHeading) || note.context_cues.has(NewsHeading);
    let marks = [(is_labelled, 2.0), (is_filed, 1.5), (is_tagged, 4.0), (is_aside, -2.0)];
    cues + marks.into_iter().filter(|mark| mark.0).map(|mark| mark.1).sum::<f32>()
}

/// Whether two lines are wordings of one statement.
pub fn says_the_same(a: &str, b: &str) -> bool {
    let parts = |text: &str| {
        let claim = super::claims::Claim::new(text);
        let bare = without_cues(
            &claim.folded.text,
            &[Cue::Standing, Cue::Rule, Cue::Preference, Cue::Decision, Cue::Onward, Cue::Unchanged],
        );
        (content(&bare), claim)
    };
    let ((a_terms, a), (b_terms, b)) = (parts(a), parts(b));
    let lacks = |a: &super::claims::Claim, b: &super::claims::Claim| {
        a.names.iter().any(|name| {
            !b.mentions(name)
                && (name.place.start > 0
                    || b.names.first().is_some_and(|other| other.place.start == 0 && a_terms.len() < 5))
        })
    };
    let overlap = terms::coverage(&a_terms, &b_terms).max(terms::coverage(&b_terms, &a_terms));
    overlap >= 0.7
        && terms::likeness(&a_terms, &b_terms) >= 0.4
        && a.clash(&b).is_none()
        && !(lacks(&a, &b) && lacks(&b, &a))
}

/// Whether long-term memory has this already.
pub fn is_known(corpus: &Corpus, note: &Statement) -> bool {
    let said = note.whole();
    let near = super::shortlist::best(&corpus.by_words(note, said), 3).into_iter().map(|entry| &corpus.entries[entry]);
    let by_words = |entry: &Statement| {
        corpus.coverage(&said.terms, &[&entry.whole().terms, &entry.context]) >= 0.75
            || says_the_same(&said.text, &entry.whole().text)
    };
    near.into_iter().any(by_words)
        || corpus.entries.iter().any(|entry| entry.whole().vectors[0].cosine(&said.vectors[0]) >= SAME_MEANING + 0.05)
}

/// A note's statement as an entry. A line that leans on its parent takes it along.
pub fn wording(note: &Statement) -> String {
    let has_web_link = note.fragment.text.contains("](http") && note.fragment.tag.is_none();
    let text =
        if has_web_link { crate::text::one_line(&note.fragment.text) } else { restate::lasting(&note.whole().text) };
    let (said, heading) = (note.whole(), note.subject.as_str());
    let lacks_subject = [Cue::Preference, Cue::Liking]
        .into_iter()
        .any(|cue| cue.places(&said.folded.text).any(|place| place.start == 0));
    let is_category = Cue::DayHeading.is_in(&fold(heading))
        || Cue::Preference.is_in(&fold(heading))
        || heading.contains(|c: char| c.is_ascii_digit());
    let subject = note.fragment.parent.as_deref().or((lacks_subject && !is_category).then_some(heading));
    match subject
        .filter(|subject| (1..40).contains(&weight(subject)) && !crate::workspace::secrets::has_secret(subject))
    {
        Some(subject) => format!("{}: {text}", subject.trim_end_matches([':', '：'])),
        None => text,
    }
}

pub fn find<'a>(corpus: &Corpus<'a, '_>, conflicts: &[Conflict]) -> Vec<Promotion<'a>> {
    let is_free = |note: &&Statement| {
        is_promotable(note) && !conflicts.iter().any(|conflict| conflict.note.id == note.fragment.id)
    };
    let mut free: Vec<(&Statement, f32)> =
        corpus.notes.iter().filter(is_free).map(|note| (note, lastingness(note))).filter(|note| note.1 > 0.0).collect();
    free.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut groups: Vec<(&Statement, Promotion)> = Vec::new();
    for (note, score) in free {
        let said = note.whole();
        let is_same = |first: &Statement| {
            let other = first.whole();
            terms::coverage(&said.terms, &other.terms) > 0.2 && says_the_same(&other.text, &said.text)
                || (other.vectors[0].cosine(&said.vectors[0]) >= SAME_MEANING && other.clash(said).is_none())
        };
        if let Some((_, group)) = groups.iter_mut().find(|(first, _)| is_same(first)) {
            group.notes.push(note.fragment);
        } else if score >= THRESHOLD && !is_known(corpus, note) {
            let score = score / (score + 2.0);
            groups.push((
                note,
                Promotion {
                    notes: vec![note.fragment],
                    text: wording(note),
                    theme: theme(note),
                    priority: priority(note),
                    score,
                },
            ));
        }
    }
    groups.into_iter().map(|group| group.1).collect()
}
