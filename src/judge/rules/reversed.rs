//! The note says the entry's clause with a "not", or switches on what the entry has off.

use super::{Clash, Rule};
use crate::claims::{Clause, Mentions, Mode, Statement};
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::topic::{Topic, shared_topic};
use crate::judge::{Mending, Reason, Risk, edit};
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "reversed", find, score: 0.7, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let is_stated = |clause: &&Clause| {
        clause.mode == Mode::State && !clause.is_label && clause.tokens.len() > 1 && !clause.words.telling().is_empty()
    };
    for said in pair.note.clauses.iter().filter(is_stated) {
        for held in pair.entry.clauses.iter().filter(is_stated) {
            let is_opposite = held.is_negative(&pair.entry.tokens) != said.is_negative(&pair.note.tokens);
            if is_opposite
                && (is_same_matter(pair, held, said) || is_switched(pair, held, said))
                && !is_said_both_ways(pair, held, said)
            {
                return Some(clash(pair, held, said));
            }
        }
    }
    None
}

fn is_same_matter(pair: &Pair, held: &Clause, said: &Clause) -> bool {
    // That something failed, was removed or is not done yet does not reverse a rule about it.
    let reports = [Cue::Snapshot, Cue::Working, Cue::Broken, Cue::Done, Cue::Waiting];
    let has_switch = said.cues.has_any(&[Cue::On, Cue::Off]);
    let is_denial = said.cues.has(Cue::Negation) || held.cues.has(Cue::Negation);
    let is_deliberate = has_switch || (is_denial && said.cues.has_any(&[Cue::Onward, Cue::NoLonger, Cue::Rule]));
    let is_report = said.cues.has_any(&reports) && !said.cues.has(Cue::Onward);
    if is_report
        || pair.entry.stages().any(|(_, stage)| stage.is_open())
        || held.words.share_in(&pair.note.mentions) < 0.6
    {
        return false;
    }
    let of_entry = held.words.share_in(&Mentions::of(pair.note.tokens_of(said)).with(&said.label.as_mentions()));
    let of_note = said.words.share_in(&Mentions::of(pair.entry.tokens_of(held)).with(&held.label.as_mentions()));
    let Some(fit) = pair.fit_of(&held.words, &said.words) else { return false };
    let is_word_for_word = of_entry > 0.99 && of_note > 0.99;
    let is_plain_denial = is_denial
        && !said.cues.has(Cue::Happened)
        && !said.cues.has(Cue::Ended)
        && fit.shared >= 2.0
        && pair.owners_agree();
    (is_deliberate && fit.shared >= 2.0 && of_entry >= 0.7 && of_note >= 0.5)
        || (is_word_for_word && (is_deliberate || is_plain_denial))
}

/// Whether the note, in other words, allows what the entry denies or turns off what the entry has on.
fn is_switched(pair: &Pair, held: &Clause, said: &Clause) -> bool {
    let is_allowed = held.cues.has_any(&[Cue::Negation, Cue::Off])
        && said.cues.has_any(&[Cue::On, Cue::Onward])
        && !said.cues.has(Cue::Rule);
    let is_turned_off = !held.cues.has(Cue::Negation) && said.cues.has(Cue::Off) && !held.is_aside;
    let is_about_it = |topic: Topic| {
        let shared = held.words.telling().found_in(&topic.shared.as_mentions());
        shared.weight() >= DISTINCT || (!shared.is_empty() && held.words.share_in(&pair.note.mentions) >= 0.5)
    };
    (is_allowed || is_turned_off)
        && !pair.entry.stages().any(|(_, stage)| stage.is_open())
        && shared_topic(pair, said).is_some_and(is_about_it)
}

/// "Do it for public functions, not for private ones" agrees with itself, and so with its copy.
fn is_said_both_ways(pair: &Pair, held: &Clause, said: &Clause) -> bool {
    let has_like = |line: &Statement, other: &Statement, clause: &Clause| {
        let is_like = |own: &Clause| clause.words.share_in(&own.words.as_mentions()) >= 0.6;
        line.clauses
            .iter()
            .any(|own| is_like(own) && own.is_negative(&line.tokens) == clause.is_negative(&other.tokens))
    };
    has_like(pair.note, pair.entry, held) || has_like(pair.entry, pair.note, said)
}

fn clash(pair: &Pair, held: &Clause, said: &Clause) -> Clash {
    let contested = held.span(&pair.entry.tokens);
    // The note's clause can stand for the entry's if it opens alike and has the same words.
    let said_tokens = pair.note.tokens_of(said);
    let said_tokens = &said_tokens[said_tokens.iter().take_while(|token| token.cues.has(Cue::Onward)).count()..];
    let opens_alike = said_tokens
        .first()
        .is_some_and(|first| first.text == pair.entry.tokens_of(held)[0].text || !first.text.is_ascii());
    let keeps_all = held.words.are_all_in(&said.words.as_mentions())
        && said.words.are_all_in(&held.words.as_mentions())
        && pair.entry.tokens_of(held).iter().all(|token| token.measure().is_none());
    let mending = match said_tokens.first().filter(|_| opens_alike && keeps_all) {
        Some(first) => edit::replace(
            pair,
            contested.clone(),
            pair.note.written(&(first.span.start..said.span(&pair.note.tokens).end)),
        ),
        None => Mending::Ask,
    };
    let guards = |clause: &Clause| clause.cues.has_any(&[Cue::Access, Cue::Approval]);
    Clash {
        contested,
        reason: Reason::Opposite,
        mending,
        is_explicit: said.cues.has_any(&[Cue::Onward, Cue::Ended, Cue::Change]),
        risk: if guards(held) && guards(said) { Risk::High } else { Risk::Low },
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
