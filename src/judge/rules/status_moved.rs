//! The entry has a piece of work as planned, waiting or under way, and the note has it further on.

use super::{Clash, Rule};
use crate::claims::{Claim, Stage, Statement};
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::{Mending, Reason, Risk, edit};

pub const RULE: Rule = Rule { name: "status-moved", find, score: 0.8, shows_order: true, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let is_open = |stage: &Stage| matches!(stage, Stage::Planned | Stage::Waiting | Stage::UnderWay);
    let (held, old) = pair.entry.stages().find(|(_, stage)| is_open(stage))?;
    let is_further = |new: Stage| match new {
        Stage::Done | Stage::Dropped => true,
        Stage::UnderWay => old == Stage::Waiting && !pair.is_within_memory() && pair.entry.stages().all(|(_, own)| own == old),
        _ => false,
    };
    let moves_on = |(said, new): &(&Claim, Stage)| said.holds() && is_further(*new) && is_same_work(pair, held, said);
    let (said, new) = pair.note.stages().find(moves_on)?;
    // "Built, but waiting for review" leaves it open.
    if pair.note.stages().any(|(_, other)| other.is_open() && other != new) {
        return None;
    }
    let mending = mending(pair, held, said, new);
    Some(Clash { contested: held.span.clone(), reason: Reason::MovedOn, mending, is_explicit: true, risk: Risk::Low })
}

/// Finishing a part or a neighbour of the work does not finish it, so both lines must name it in full.
pub fn is_same_work(pair: &Pair, held: &Claim, said: &Claim) -> bool {
    pair.fit(held, said).is_some_and(|fit| fit.shared >= DISTINCT && fit.of_entry >= 0.75 && fit.of_note >= 0.6)
}

/// Ticks the box, or swaps the mark or the words of the stage, if the entry has only that one sign of being open.
fn mending(pair: &Pair, held: &Claim, said: &Claim, new: Stage) -> Mending {
    let entry = pair.entry;
    if entry.stages().filter(|(claim, _)| !claim.span.is_empty()).count() != 1 || held.span.is_empty() {
        return Mending::Ask;
    }
    let is_in_words = |line: &Statement, claim: &Claim| !line.written(&claim.span).starts_with('[') && line.written(&claim.span).contains(char::is_alphabetic);
    if !is_in_words(entry, held) {
        let mark = if entry.fragment.is_ticked.is_some() { "[x]" } else { "✅" };
        return if new == Stage::Done { Mending::Replace { span: held.span.clone(), words: mark.into() } } else { Mending::Ask };
    }
    // "Waiting for the code" goes as a whole, as what was waited for is over too.
    let clause = entry.clause_of(held).map(|clause| clause.span(&entry.tokens)).unwrap_or_default();
    let worded = pair.note.stages().find(|(claim, stage)| *stage == new && is_in_words(pair.note, claim));
    match worded.map_or(said, |(claim, _)| claim) {
        said if clause.start == held.span.start && is_in_words(pair.note, said) => edit::replace(pair, clause, pair.note.written(&said.span)),
        _ => Mending::Ask,
    }
}

const EXAMPLES: &str = "
Domain transfer: waiting for the auth code << Domain transfer completed => Domain transfer: completed
- [ ] Set up the invoice reminder << Invoice reminder is live ✅ => [x] Set up the invoice reminder
⏳ Supplier portal login << ## Supplier portal login — DONE => ✅ Supplier portal login
## Next steps // - Build the label printer bridge << Built the label printer bridge => ask
## 專案 // ### 會員積分 // - 狀態：進行中 << 會員積分已完成 => 狀態：已完成
Podcast pilot (in progress) << Cancelled the podcast pilot => Podcast pilot (Cancelled)
Domain transfer: waiting for the auth code << Domain transfer not completed
Domain transfer: waiting for the auth code << ## Tomorrow // - Domain transfer completed
- [ ] Set up the invoice reminder << Fixed a typo in the wording of the invoice footer
- [ ] Phase 2: stock import << Phase 1: stock import done
- [ ] Set up the invoice reminder << Invoice reminder built, waiting for review
";
