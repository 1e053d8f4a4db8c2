//! The entry has something as broken, and the note has it working.

use super::rule::{Clash, Rule};
use crate::claims::{Claim, Stage};
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::verdict::Reason;
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "trouble-over", find, score: 0.7, shows_order: true, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let is_to_be_fixed = |claim: &Claim, stage: Stage| stage.is_open() && claim.cues.has(Cue::Repair);
    // A cross in a record, or in a list of things not to do, is no claim about today.
    let is_broken = |claim: &Claim, stage: Stage| stage == Stage::Broken && pair.entry.written(&claim.span) != "❌";
    let (in_entry, _) =
        pair.entry.stages().find(|(claim, stage)| is_broken(claim, *stage) || is_to_be_fixed(claim, *stage))?;
    if pair.note.stages().any(|(_, stage)| stage.is_open())
        || pair.entry.cues.has(Cue::Done)
        || in_entry.cues.has(Cue::Change)
        || pair.entry.claims.iter().any(|claim| claim.is_former)
    {
        return None;
    }
    let works = |(in_note, stage): &(&Claim, Stage)| {
        let is_mended = *stage == Stage::Working || (*stage == Stage::Done && in_note.cues.has(Cue::Repair));
        // A thing that works has none of its troubles, so the note need not name the trouble.
        let fits = || {
            pair.fit(in_entry, in_note)
                .is_some_and(|fit| fit.shared >= DISTINCT && fit.of_note >= 0.75 && fit.of_entry >= 0.4)
        };
        in_note.holds() && is_mended && fits()
    };
    pair.note.stages().find(works)?;
    Some(Clash::stated(in_entry.span.clone(), Reason::TroubleOver))
}

const EXAMPLES: &str = "
## Known issues // - Label printer driver clash << Label printer working again => ask
The calendar sync is broken << Fixed the calendar sync => ask
語音轉寫暫不可用 << 語音轉寫恢復正常 => ask
## Known issues // - Label printer port: was 9100, changed to 9101 << Label printer working again
The calendar sync is broken << Calendar sync still not working
The calendar sync is broken << The contact import is working
## Known issues // - Label printer driver clash << The label printer should be working by Friday
";
