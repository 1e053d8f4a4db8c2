//! The note gives up the very value that the entry holds, and names another.

use super::rule::{Clash, Rule};
use crate::claims::{Claim, Mode, Statement, Token};
use crate::judge::pair::{Pair, is_same_value};
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "stated-change", find, score: 0.9, shows_order: true, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    // A lesson tells what a value once was.
    if pair.entry.holder_cues.has(Cue::LessonTitle) {
        return None;
    }
    let mut best: Option<(f32, &Claim, &Claim)> = None;
    for former in pair.note.claims.iter().filter(|claim| claim.is_former && claim.mode == Mode::State) {
        let Some(in_note) = successor(pair.note, former).filter(|_| !is_back(pair.note, former)) else { continue };
        for in_entry in pair
            .entry
            .claims
            .iter()
            .filter(|in_entry| in_entry.holds() && is_same_value(pair.note, former, pair.entry, in_entry))
        {
            let fit = subject_fit(pair, in_entry, former, in_note).filter(|_| pair.is_news(in_entry, in_note));
            if let Some(fit) = fit.filter(|fit| best.is_none_or(|(best, ..)| *fit > best)) {
                best = Some((fit, in_entry, in_note));
            }
        }
    }
    best.map(|(_, in_entry, in_note)| Clash { is_explicit: true, ..Clash::of_values(pair, in_entry, in_note) })
}

/// Whether the line goes on to restore the value that it gave up.
fn is_back(note: &Statement, former: &Claim) -> bool {
    let is_restored =
        |claim: &Claim| claim.holds() && claim.span.start > former.span.start && claim.value == former.value;
    note.cues.has(Cue::Reverted) && note.claims.iter().any(is_restored)
}

/// The value that takes the place of a former one: the next of its sort, or else the last before it.
fn successor<'s>(note: &'s Statement, former: &Claim) -> Option<&'s Claim> {
    let is_of_its_sort = |claim: &&Claim| match (former.measure(), claim.measure()) {
        (Some(old), Some(new)) => old.is_comparable(new) || (claim.is_change && !new.is_address()),
        (None, None) => claim.name().is_some(),
        _ => false,
    };
    let sentence = |claim: &Claim| note.clause_of(claim).map(|clause| clause.sentence);
    let others = || {
        note.claims.iter().filter(|claim| claim.holds() && sentence(claim) == sentence(former)).filter(is_of_its_sort)
    };
    let after = others().find(|claim| claim.is_change && claim.span.start > former.span.start);
    let before = || others().rfind(|claim| claim.span.start < former.span.start);
    // Between names, an arrow is more often a flow than a change.
    let is_told = former.cues.has(Cue::Switch)
        || (former.cues.has(Cue::Former) && note.cues.has_any(&[Cue::Change, Cue::Onward]));
    // "Started at 3 instead of 2" tells of one day.
    let is_an_exception = former.cues.has(Cue::Switch)
        && !note.cues.has_any(&[Cue::Change, Cue::Onward])
        && note.tokens.iter().any(Token::is_past_verb);
    let is_change = former.measure().is_some() || is_told || is_whole_value(note, former);
    after.or_else(before).filter(|_| is_change && !is_an_exception)
}

/// Whether the line is no more than "Label: A → B" up to its first comma.
fn is_whole_value(note: &Statement, former: &Claim) -> bool {
    note.clause_of(former).is_some_and(|clause| {
        let arrows = note.tokens_of(clause).iter().filter(|token| token.is_mark("→")).count();
        !clause.label.is_empty() && clause.span(&note.tokens).start == former.span.start && arrows == 1
    })
}

/// The matching value is much of the proof, so a part of the subject is enough. A long number, or a name with
/// digits, is nearly all of it.
fn subject_fit(pair: &Pair, in_entry: &Claim, former: &Claim, in_note: &Claim) -> Option<f32> {
    let subject = former.subject.with(&former.attribute).with(&in_note.subject);
    let entry_subject = in_entry.subject.with(&in_entry.attribute);
    let digits = pair.entry.written(&in_entry.span).matches(|c: char| c.is_ascii_digit()).count();
    let is_unmistakable = digits >= if in_entry.measure().is_some() { 3 } else { 1 };
    let shared = entry_subject.shared_with(&subject.as_mentions());
    let is_the_only_match =
        shared >= 1.0 && pair.singles_out(&entry_subject.telling().found_in(&subject.as_mentions()));
    let is_enough = (is_unmistakable && shared >= 0.5) || (is_the_only_match && in_entry.measure().is_some());
    let by_value = (is_enough && !pair.has_rival_qualifiers()).then_some(0.1 * shared);
    let fit = pair.fit_of(&entry_subject, &subject).filter(|fit| fit.of_entry >= 0.3 && fit.of_note >= 0.5);
    fit.map(|fit| fit.of_entry + fit.of_note).or(by_value)
}

const EXAMPLES: &str = "
Rent is 1200 and the deposit was 1200 << Rent changed from 1200 to 1350 => Rent is 1350 and the deposit was 1200
Upload limit is 500 files, and the batch size is 500 << Raised the upload limit from 500 to 800 files => Upload limit is 800 files, and the batch size is 500
**Mirror:** 192.0.2.7, user `sync`, web port 3000, admin port 5001 << Mirror admin port 5001 → 5443 => **Mirror:** 192.0.2.7, user `sync`, web port 3000, admin port 5443
**Default voice:** alto-2 (chosen in May) << Default voice switched from alto-2 to alto-3 => **Default voice:** alto-3 (chosen in May)
反向代理使用 Nginx << 反向代理從 Nginx 換成 Caddy 了 => 反向代理使用 Caddy
| Team | Budget | // |---|---| // | 設計組 | ¥8,000 | << 設計組：¥8,000 → **¥12,000** => | 設計組 | ¥12,000 |
The wiki is on port 3000 (http://wiki:3000) << Moved the wiki from port 3000 to 3100 => ask
Oil change every 500 hours << Oil change 500 → 400 hours => Oil change every 400 hours
The daily goal is 500 words << Daily goal: 500 → 750 words => The daily goal is 750 words
## Before // - Hosting costs $96 << Hosting costs $96 → $34
Gym costs $45/month, billed on the 3rd << Gym went up from $45 to $52/month => Gym costs $52/month, billed on the 3rd
Standup is from 09:30 to 09:45 << Standup moved from 09:30 to 10:00 => ask
## Staging // - API port is 8080 // ## Production // - API port is 8080 << Staging API port changed from 8080 to 9090 => API port is 9090
Rent is 1200 << Rent changed from 1200 to 1350, then back to 1200
The export starts at 02:30 << The export started at 03:10 instead of 02:30
The ferry holds 40 bikes << Raised the class size from 40 to 45
Orders go through Stripe << Checkout flow: cart → Stripe → receipt
Rent is 1350 << Rent changed from 1200 to 1350
Rent is 1200 << The landlord might raise the rent from 1200 to 1350
";
