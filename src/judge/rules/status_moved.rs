//! The entry has a piece of work as planned, waiting or under way, and the note has it further on.

use super::rule::{Clash, Rule};
use crate::claims::{Claim, Clause, Mode, Stage, Statement, TokenKind, Words};
use crate::judge::edit;
use crate::judge::pair::{DISTINCT, Fit, Pair};
use crate::judge::topic::shared_topic;
use crate::judge::verdict::{Mending, Reason};
use crate::layout::Role;
use crate::text::Cue;
use crate::workspace::Shape;

pub const RULE: Rule = Rule { name: "status-moved", find, score: 0.8, shows_order: true, examples: EXAMPLES };

/// The specificity from which a piece of work is named so fully that no other can be meant.
const NAMED_IN_FULL: f32 = 3.0;
/// The most specificity of a line that tracks a piece of work.
const LONGEST_WORK: f32 = 25.0;

fn find(pair: &Pair) -> Option<Clash> {
    if !may_be_open_work(pair.entry) {
        return None;
    }
    let open =
        pair.entry.stages().filter(|(_, stage)| matches!(stage, Stage::Planned | Stage::Waiting | Stage::UnderWay));
    // A line that holds others is done only when they all are.
    for (in_entry, old) in open.filter(|(in_entry, _)| pair.entry.children.is_empty() || !in_entry.span.is_empty()) {
        let is_further = |new: Stage| match new {
            Stage::Done | Stage::Dropped => true,
            Stage::UnderWay => {
                old == Stage::Waiting && !pair.is_within_memory() && pair.entry.stages().all(|(_, own)| own == old)
            }
            _ => false,
        };
        // "Built, but waiting for review" leaves it open.
        let is_all_it_says = |new: Stage| pair.note.stages().all(|(_, other)| !other.is_open() || other == new);
        let moves_on = |(in_note, new): &(&Claim, Stage)| {
            let is_about_it =
                || is_same_work(pair, in_entry, in_note) || (*new == Stage::Dropped && is_its_project(pair, in_note));
            in_note.holds() && is_further(*new) && is_all_it_says(*new) && is_about_it()
        };
        if let Some((in_note, new)) = pair.note.stages().find(moves_on) {
            return Some(moved_on(in_entry, mending(pair, in_entry, in_note, new)));
        }
        if is_reported(pair, in_entry) || (old == Stage::Waiting && has_what_it_waits_for(pair, in_entry)) {
            return Some(moved_on(in_entry, Mending::Ask));
        }
    }
    None
}

fn moved_on(in_entry: &Claim, mending: Mending) -> Clash {
    Clash { mending, ..Clash::stated(in_entry.span.clone(), Reason::MovedOn) }
}

/// The boxes of a checklist stay empty however often it is gone through, and an essay only mentions work.
fn may_be_open_work(entry: &Statement) -> bool {
    let is_done = entry.stages().next().is_some_and(|(_, stage)| stage == Stage::Done);
    let is_a_checklist = entry.holder_cues.has(Cue::ChecklistHeading)
        || (entry.role == Role::Instructions && entry.fragment.is_ticked.is_some());
    // "Reason: the feed is paused" explains something else.
    let is_a_reason = entry.clauses[0].is_label && entry.clauses[0].cues.has(Cue::Because);
    !is_done && !is_a_checklist && !is_a_reason && entry.words.specificity() <= LONGEST_WORK
}

/// Whether the note tells of the work with all of its words, in the past or under a heading that calls it done.
fn is_reported(pair: &Pair, in_entry: &Claim) -> bool {
    let note = pair.note;
    let work = in_entry.subject.telling();
    let Some(told) = note.clauses.iter().find(|clause| !clause.is_label) else { return false };
    let is_past = note.tokens_of(told)[0].cues.has(Cue::Carried);
    let is_settled =
        told.mode == Mode::State && !told.is_negative(&note.tokens) && note.stages().all(|(_, at)| !at.is_open());
    (is_past || note.holder_cues.has(Cue::Done))
        && is_settled
        && !pair.is_within_memory()
        && work.specificity() >= NAMED_IN_FULL
        && work.are_all_in(&told.words.with(&told.label).as_mentions())
        && !pair.numbers_differ()
}

/// Whether the note has the very thing that the entry waits for as done or come.
fn has_what_it_waits_for(pair: &Pair, in_entry: &Claim) -> bool {
    let Some(clause) = pair.entry.clause_of(in_entry) else { return false };
    let awaited = Words::of(pair.entry.tokens_of(clause).iter().filter(|token| token.span.start >= in_entry.span.end));
    let has_come = |in_note: &Clause| {
        let thing = Words::of(pair.note.tokens_of(in_note).iter().filter(|token| !token.cues.has(Cue::Arrived)));
        in_note.mode == Mode::State
            && in_note.cues.has_any(&[Cue::Done, Cue::Arrived])
            && !in_note.is_negative(&pair.note.tokens)
            && awaited.are_all_in(&thing.as_mentions())
            && thing.share_in(&pair.entry.reach) >= 0.6
    };
    awaited.telling().specificity() >= DISTINCT
        && pair.note.stages().all(|(_, stage)| !stage.is_open())
        && pair.note.clauses.iter().any(has_come)
}

/// Whether all that was dropped is a name that the entry has, as in "stopped all Lantern tasks".
fn is_its_project(pair: &Pair, in_note: &Claim) -> bool {
    let dropped = in_note.subject.telling();
    let is_a_name = !dropped.is_empty() && dropped.names().specificity() >= dropped.specificity();
    is_a_name
        && !pair.entry.is_record
        && !pair.is_within_memory()
        && dropped.are_all_in(&pair.entry.mentions)
        && !in_note.cues.has(Cue::Within)
        && !pair.entry.cues.has(Cue::Ended)
}

/// Finishing a part or a neighbour of the work does not finish it, so both lines must name it in full.
fn is_same_work(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> bool {
    let is_named_in_full = |fit: Fit| fit.shared >= DISTINCT && fit.of_entry >= 0.65 && fit.of_note >= 0.6;
    // An entry that says in words what it waits for is often answered in other words.
    let is_worded = pair.entry.written(&in_entry.span).contains(char::is_alphabetic);
    let is_answered = || {
        let topic = pair.note.clause_of(in_note).and_then(|clause| shared_topic(pair, clause));
        topic.is_some_and(|topic| topic.of_entry >= 0.3 && topic.of_note >= 0.3)
    };
    let are_rows = pair.entry.fragment.shape == Shape::Row && pair.note.fragment.shape == Shape::Row;
    let is_the_same_row = || {
        let is_within = |a: &Claim, b: &Claim| a.subject.are_all_in(&b.subject.as_mentions());
        are_rows
            && in_entry.subject.telling().specificity() >= 1.0
            && is_within(in_entry, in_note)
            && is_within(in_note, in_entry)
    };
    let is_the_same_step = || {
        let step = Words::of(pair.entry.tokens.iter().take(3).filter(|token| token.kind == TokenKind::Numbered));
        let is_of_one_plan = pair.entry.leans_on_umbrella && pair.entry.umbrella.share_in(&pair.note.reach) >= 0.6;
        is_of_one_plan && step.shared_with(&in_note.subject.as_mentions()) > 0.0
    };
    if in_note.subject.telling().is_empty() && pair.note.is_heading() {
        return false;
    }
    is_the_same_row()
        || is_the_same_step()
        || pair.fit(in_entry, in_note).is_some_and(is_named_in_full)
        || (is_worded && is_answered())
}

/// Ticks the box, or swaps the mark or the words of the stage, if the entry has only that one sign of being open.
fn mending(pair: &Pair, in_entry: &Claim, in_note: &Claim, new: Stage) -> Mending {
    let entry = pair.entry;
    let has_one_sign =
        entry.stages().filter(|(claim, _)| !claim.span.is_empty()).count() == 1 && !in_entry.span.is_empty();
    if !has_one_sign || in_note.cues.has(Cue::Partly) || (new.is_open() && in_note.cues.has(Cue::Done)) {
        return Mending::Ask;
    }
    let is_in_words = |line: &Statement, claim: &Claim| {
        !line.written(&claim.span).starts_with('[') && line.written(&claim.span).contains(char::is_alphabetic)
    };
    if !is_in_words(entry, in_entry) {
        let mark = if entry.fragment.is_ticked.is_some() { "[x]" } else { "✅" };
        // In a cell, the words after the mark say the stage again.
        let is_worded_too =
            entry.fragment.shape == Shape::Row && entry.clause_of(in_entry).is_some_and(|cell| !cell.words.is_empty());
        return if new == Stage::Done && !is_worded_too {
            Mending::Replace { span: in_entry.span.clone(), words: mark.into() }
        } else {
            Mending::Ask
        };
    }
    // "Waiting for the code" goes as a whole, as what was waited for is over too.
    let clause = entry.clause_of(in_entry).map(|clause| clause.span(&entry.tokens)).unwrap_or_default();
    let worded = pair.note.stages().find(|(claim, stage)| *stage == new && is_in_words(pair.note, claim));
    let says_more = entry.clauses.iter().filter(|other| !other.is_label && !other.is_aside).count() > 1
        && entry.fragment.shape != Shape::Row;
    match worded.map_or(in_note, |(claim, _)| claim) {
        in_note if !says_more && clause.start == in_entry.span.start && is_in_words(pair.note, in_note) => {
            edit::replace(pair, clause, pair.note.written(&in_note.span))
        }
        _ => Mending::Ask,
    }
}

const EXAMPLES: &str = "
Domain transfer: waiting for the auth code << Domain transfer completed => Domain transfer: completed
- [ ] Set up the invoice export << Invoice export is live ✅ => [x] Set up the invoice export
⏳ Supplier portal login << ## Supplier portal login — DONE => ✅ Supplier portal login
## Next steps // - Build the label printer bridge << Built the label printer bridge => ask
## 專案 // ### 會員積分 // - 狀態：進行中 << 會員積分已完成 => 狀態：已完成
Card payments: awaiting review, cash until then << Card payments approved => ask
| Work | State | // |---|---| // | Supplier portal | 🔄 growing | << Supplier portal completed => ask
Podcast pilot (in progress) << Cancelled the podcast pilot => Podcast pilot (Cancelled)
- [ ] Add a VAT column to the invoice export << ## Billing // ### Exports // - Added the VAT column to the invoice export, after the net sum => ask
Domain transfer: waiting for the auth code << ## Mail // ### Inbox // - Received the auth code => ask
- [ ] Write the last two Lantern posts << ## Clean-up // ### Jobs // - Stopped all Lantern tasks => ask
Domain transfer: pending << Domain transfer half done => ask
Domain transfer: pending << Domain transfer 80% done => ask
網域轉移：進行中 << 網域轉移即將完成
## Release checklist // - [ ] Invoice export tested << Invoice export tested ✅
- [ ] Add a VAT column to the invoice export << Discussed the VAT column of the invoice export
Domain transfer: waiting for the auth code << Domain transfer not completed
Domain transfer: waiting for the auth code << ## Tomorrow // - Domain transfer completed
- [ ] Set up the invoice export << Fixed a typo in the wording of the invoice footer
- [ ] Phase 2: stock import << Phase 1: stock import done
- [ ] Set up the invoice export << Invoice export built, waiting for review
";
