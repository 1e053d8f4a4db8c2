//! The note says the entry's clause with a "not", or switches on what the entry has off.

use super::rule::{Clash, Rule};
use crate::claims::{Clause, Mentions, Mode, Statement};
use crate::judge::edit;
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::topic::{Topic, shared_topic};
use crate::judge::verdict::{Mending, Reason};
use crate::suggestions::Risk;
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "reversed", find, score: 0.7, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let is_stated = |clause: &&Clause| {
        clause.mode == Mode::State && !clause.is_label && clause.tokens.len() > 1 && !clause.words.telling().is_empty()
    };
    for in_note in pair.note.clauses.iter().filter(is_stated) {
        for in_entry in pair.entry.clauses.iter().filter(is_stated) {
            let is_opposite = in_entry.is_negative(&pair.entry.tokens) != in_note.is_negative(&pair.note.tokens);
            if is_opposite
                && (is_same_matter(pair, in_entry, in_note) || is_switched(pair, in_entry, in_note))
                && !is_said_both_ways(pair, in_entry, in_note)
            {
                return Some(clash(pair, in_entry, in_note));
            }
        }
    }
    None
}

fn is_same_matter(pair: &Pair, in_entry: &Clause, in_note: &Clause) -> bool {
    // That something failed, was removed or is not done yet does not reverse a rule about it.
    let reports = [Cue::Snapshot, Cue::Working, Cue::Broken, Cue::Done, Cue::Waiting];
    let has_switch = in_note.cues.has_any(&[Cue::On, Cue::Off]);
    let is_denial = in_note.cues.has(Cue::Negation) || in_entry.cues.has(Cue::Negation);
    let is_deliberate = has_switch || (is_denial && in_note.cues.has_any(&[Cue::Onward, Cue::NoLonger, Cue::Rule]));
    let is_report = in_note.cues.has_any(&reports) && !in_note.cues.has(Cue::Onward);
    if is_report
        || pair.entry.stages().any(|(_, stage)| stage.is_open())
        || in_entry.words.share_in(&pair.note.mentions) < 0.6
    {
        return false;
    }
    let of_entry =
        in_entry.words.share_in(&Mentions::of(pair.note.tokens_of(in_note)).with(&in_note.label.as_mentions()));
    let of_note =
        in_note.words.share_in(&Mentions::of(pair.entry.tokens_of(in_entry)).with(&in_entry.label.as_mentions()));
    let Some(fit) = pair.fit_of(&in_entry.words, &in_note.words) else { return false };
    let is_word_for_word = of_entry > 0.99 && of_note > 0.99;
    let is_plain_denial = is_denial
        && !in_note.cues.has(Cue::Happened)
        && !in_note.cues.has(Cue::Ended)
        && fit.shared >= 2.0
        && pair.umbrellas_agree();
    (is_deliberate && fit.shared >= 2.0 && of_entry >= 0.7 && of_note >= 0.5)
        || (is_word_for_word && (is_deliberate || is_plain_denial))
}

/// Whether the note, in other words, allows what the entry denies or turns off what the entry has on.
fn is_switched(pair: &Pair, in_entry: &Clause, in_note: &Clause) -> bool {
    let is_allowed = in_entry.cues.has_any(&[Cue::Negation, Cue::Off])
        && in_note.cues.has_any(&[Cue::On, Cue::Onward])
        && !in_note.cues.has(Cue::Rule);
    let is_turned_off = !in_entry.cues.has(Cue::Negation) && in_note.cues.has(Cue::Off) && !in_entry.is_aside;
    let is_about_it = |topic: Topic| {
        let shared = in_entry.words.telling().found_in(&topic.shared.as_mentions());
        shared.specificity() >= DISTINCT || (!shared.is_empty() && in_entry.words.share_in(&pair.note.mentions) >= 0.5)
    };
    (is_allowed || is_turned_off)
        && !pair.entry.stages().any(|(_, stage)| stage.is_open())
        && shared_topic(pair, in_note).is_some_and(is_about_it)
}

/// "Do it for public functions, not for private ones" agrees with itself, and so with its copy.
fn is_said_both_ways(pair: &Pair, in_entry: &Clause, in_note: &Clause) -> bool {
    let has_like = |line: &Statement, other: &Statement, clause: &Clause| {
        let is_like = |own: &Clause| clause.words.share_in(&own.words.as_mentions()) >= 0.6;
        line.clauses
            .iter()
            .any(|own| is_like(own) && own.is_negative(&line.tokens) == clause.is_negative(&other.tokens))
    };
    has_like(pair.note, pair.entry, in_entry) || has_like(pair.entry, pair.note, in_note)
}

fn clash(pair: &Pair, in_entry: &Clause, in_note: &Clause) -> Clash {
    let contested = in_entry.span(&pair.entry.tokens);
    // The note's clause can stand for the entry's if it opens alike and has the same words.
    let note_tokens = pair.note.tokens_of(in_note);
    let note_tokens = &note_tokens[note_tokens.iter().take_while(|token| token.cues.has(Cue::Onward)).count()..];
    let opens_alike = note_tokens
        .first()
        .is_some_and(|first| first.text == pair.entry.tokens_of(in_entry)[0].text || !first.text.is_ascii());
    let keeps_all = in_entry.words.are_all_in(&in_note.words.as_mentions())
        && in_note.words.are_all_in(&in_entry.words.as_mentions())
        && pair.entry.tokens_of(in_entry).iter().all(|token| token.measure().is_none());
    let mending = match note_tokens.first().filter(|_| opens_alike && keeps_all) {
        Some(first) => edit::replace(
            pair,
            contested.clone(),
            pair.note.written(&(first.span.start..in_note.span(&pair.note.tokens).end)),
        ),
        None => Mending::Ask,
    };
    let guards = |clause: &Clause| clause.cues.has_any(&[Cue::Access, Cue::Approval]);
    Clash {
        contested,
        reason: Reason::Opposite,
        mending,
        is_explicit: in_note.cues.has_any(&[Cue::Onward, Cue::Ended, Cue::Change]),
        risk: if guards(in_entry) && guards(in_note) { Risk::High } else { Risk::Low },
    }
}

const EXAMPLES: &str = "
SSH password login is disabled on the bastion << SSH password login is enabled on the bastion => SSH password login is enabled on the bastion
SSH password login is disabled on the bastion << Turned SSH password login back on for the bastion => ask
Kim is vegetarian. << Kim is no longer vegetarian => Kim is no longer vegetarian.
Always squash pull requests << Never squash pull requests => ask
不吃辣，对花生过敏 << 现在可以吃辣了 => 可以吃辣了，对花生过敏
Write docstrings only on public functions. Stop adding them to private helpers. << Write docstrings only on public functions. Stop adding them to private helpers.
Never deploy on Fridays << Did not deploy, as it is Friday
The nightly export sends a summary << The nightly export did not send a summary today
Guest wifi is disabled << Wondering whether guest wifi should be enabled
";
