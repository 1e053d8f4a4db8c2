//! The entry says how many there are of something, and the note counts them all and gets another number.

use super::rule::{Clash, Rule};
use crate::claims::{Claim, Clause, Stage, Statement, Token, Words};
use crate::judge::pair::Pair;
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "new-count", find, score: 0.6, shows_order: true, examples: EXAMPLES };

/// The specificity from which a noun says which things are counted, as "cron jobs" does and "files" does not.
const NAMES_THE_THINGS: f32 = 1.7;

fn find(pair: &Pair) -> Option<Clash> {
    for in_note in counts(pair.note).filter(|in_note| counts_them_all(pair.note, in_note)) {
        for in_entry in counts(pair.entry).filter(|in_entry| !in_entry.claim.cues.has(Cue::Limit)) {
            // Two entries may have no order to go by, and things are added more often than taken away.
            let is_later =
                !pair.is_within_memory() || (pair.note.fragment.date.is_some() && in_note.number > in_entry.number);
            if is_later && are_the_same_things(pair, &in_entry, &in_note) && pair.is_news(in_entry.claim, in_note.claim)
            {
                return Some(Clash::of_values(pair, in_entry.claim, in_note.claim));
            }
        }
    }
    None
}

struct Count<'s> {
    claim: &'s Claim,
    clause: &'s Clause,
    number: f64,
}

impl Count<'_> {
    /// The noun after the number, or else the label that the number stands under.
    fn things(&self) -> &Words {
        if self.claim.attribute.is_empty() { &self.claim.subject } else { &self.claim.attribute }
    }
}

fn counts<'s>(line: &'s Statement) -> impl Iterator<Item = Count<'s>> {
    line.measures().filter(|(claim, _)| claim.holds()).filter_map(|(claim, value)| {
        let number = value.amount().filter(|number| number.fract() == 0.0)?;
        Some(Count { claim, clause: line.clause_of(claim)?, number })
    })
}

/// "Total: 7" and "7 jobs running" count all there are. "Added 2 jobs" does not.
fn counts_them_all(note: &Statement, count: &Count) -> bool {
    let is_a_total = count.clause.cues.has(Cue::Total) || (note.cues.has(Cue::Total) && count.clause.words.is_empty());
    let are_in_service = count.clause.cues.has(Cue::InService) && note.stages().all(|(_, at)| at == Stage::Working);
    let is_of_one_day = note.tokens.first().is_some_and(Token::is_past_verb)
        || count.clause.cues.has_any(&[Cue::Addition, Cue::Snapshot])
        || note.holder_cues.has(Cue::Addition);
    (is_a_total || are_in_service) && !is_of_one_day
}

fn are_the_same_things(pair: &Pair, in_entry: &Count, in_note: &Count) -> bool {
    let noun = in_entry.things();
    let spoken_of = in_note.clause.words.with(&in_note.clause.label);
    let is_unqualified = spoken_of.telling().missing_from(&pair.entry.reach).specificity() <= 1.0;
    // A step of more than twofold is a count of something else.
    let is_near = (0.5..=2.0).contains(&(in_note.number / in_entry.number));
    noun.specificity() >= NAMES_THE_THINGS
        && !noun.telling().is_empty()
        && noun.are_all_in(&spoken_of.as_mentions())
        && is_unqualified
        && is_near
        && !pair.has_rival_qualifiers()
}

const EXAMPLES: &str = "
Nightly upkeep (4 backup jobs) << ## Health check // - 6 backup jobs running => Nightly upkeep (6 backup jobs)
The shop has 12 rental bikes << ## Stock take // - **Total rental bikes:** 15 => The shop has 15 rental bikes
機櫃清潔靠4個巡檢腳本 << ## 早晨 // ### 健康檢查 // - 5個巡檢腳本正常 => 機櫃清潔靠5個巡檢腳本
Nightly upkeep (4 backup jobs) << ## Work done // - Added 3 backup jobs, running well
Nightly upkeep (4 backup jobs) << ## Health check // - 6 print jobs running
At most 4 backup jobs << ## Health check // - 3 backup jobs running
";
