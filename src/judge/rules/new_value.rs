//! The note gives another amount, time, version or address for the same subject. The old one need be in no note.

use super::{Clash, Rule};
use crate::claims::measures::Kind;
use crate::claims::{Claim, Measure, Statement};
use crate::judge::pair::{DISTINCT, Fit, Pair};
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "new-value", find, score: 0.7, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let mut best: Option<(f32, &Claim, &Claim)> = None;
    for (said, new) in pair.note.measures().filter(|(said, _)| said.holds() && !said.cues.has(Cue::Addition)) {
        for (held, old) in pair.entry.measures().filter(|(held, _)| held.holds()) {
            if !old.is_comparable(new) || old.agrees_with(new) || !can_replace(pair, held, said) {
                continue;
            }
            let Some(fit) = pair.fit(held, said).filter(|fit| is_same_subject(pair, held, said, *fit)) else { continue };
            if best.is_none_or(|(best, ..)| fit.of_entry + fit.of_note > best) {
                best = Some((fit.of_entry + fit.of_note, held, said));
            }
        }
    }
    best.map(|(_, held, said)| Clash::of_values(pair, held, said))
}

/// Whether the note's value is a setting that could take the place of the entry's, whatever their subjects.
fn can_replace(pair: &Pair, held: &Claim, said: &Claim) -> bool {
    let Some((old, new)) = held.measure().zip(said.measure()) else { return false };
    let is_reading = said.cues.has(Cue::Snapshot) && !said.is_change;
    let counts_other_things = !held.attribute.is_empty()
        && !said.attribute.is_empty()
        && old.kind == Kind::Number
        && held.attribute.share_in(&pair.note.reach) < 0.5;
    // Versions only rise, so the entry is the newer line.
    let is_older_version = new.kind == Kind::Version && new.parts() < old.parts() && !said.is_change;
    !is_reading && !counts_other_things && !is_older_version && !starts_elsewhere(pair.note, old) && pair.is_news(held, said)
}

/// A change from a third value is about something else, unless the entry's version has only fallen further behind.
fn starts_elsewhere(note: &Statement, old: &Measure) -> bool {
    let is_behind = |former: &Measure| old.kind == Kind::Version && old.parts() < former.parts();
    note.measures().any(|(claim, former)| claim.is_former && former.is_comparable(old) && !is_behind(former))
}

fn is_same_subject(pair: &Pair, held: &Claim, said: &Claim, fit: Fit) -> bool {
    if said.is_change {
        return fit.of_note >= 0.6 && fit.of_entry >= 0.3 && fit.shared > 0.0;
    }
    let is_sure_of_subject = fit.shared >= DISTINCT || (fit.shared > 0.0 && fit.of_entry.min(fit.of_note) > 0.99);
    let _ = (pair, held);
    is_sure_of_subject && fit.of_entry >= 0.6 && fit.of_note >= 0.6
}

const EXAMPLES: &str = "
The lease ends on 2026-06-30 << The lease ends on 2027-06-30 => The lease ends on 2027-06-30
Tokens last 30 days << Tokens last 30 seconds => Tokens last 30 seconds
The zoom factor is 1 << The zoom factor is 1.5 => The zoom factor is 1.5
The deposit is $500 << The deposit is €500 => The deposit is €500
Relay v1.4 on both hosts << **Host A:** v1.5 → **v1.9** ✅ => Relay v1.9 on both hosts
Standup is at 09:30 in room Oak << Standup moved to 10:00 => Standup is at 10:00 in room Oak
## Projects // ### Lantern // - **Port:** 8080 << ## Lantern deploy // - Port: 8443 => **Port:** 8443
日志保留 14 天 << 日志保留期改为 90 天 => 日志保留 90 天
Payroll runs on Tuesdays at 10:00 << Payroll runs on Thursdays at 08:30 => ask
Both kiosks run v3.2.14 << Kiosks still on v3.2.14, both missing fixes
## Projects // ### Lantern // - **Port:** 8080 << ## Beacon deploy // - Port: 8443
Redis listens on port 6379 << Caddy listens on port 8443
The staging cluster has 2 nodes << The production cluster has 6 nodes
Redis listens on port 6379 << Should Redis listen on port 7000?
## Review of 2 March // - Disk usage is 40% << Disk usage is 60%
| Day | Disk usage | // |---|---| // | 2026-03-02 | 40% | << Disk usage is 60%
";
