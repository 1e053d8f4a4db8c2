//! The entry keeps something private or locked, and the note opens it, in other words than the entry's.

use super::{Clash, Rule};
use crate::claims::Clause;
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::topic::shared_topic;
use crate::judge::{Mending, Reason, Risk};
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "access-widened", find, score: 0.6, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let limits = [Cue::Only, Cue::Off, Cue::Negation];
    if !pair.entry.cues.has_any(&limits) || !(pair.entry.cues.has(Cue::Access) || pair.note.cues.has(Cue::Access)) {
        return None;
    }
    let opens = |clause: &&Clause| {
        clause.cues.has(Cue::Opened) && !clause.cues.has_any(&limits) && !clause.cues.has(Cue::Unchanged)
    };
    let topic = pair
        .note
        .clauses
        .iter()
        .filter(opens)
        .find_map(|clause| shared_topic(pair, clause).filter(|topic| topic.of_entry >= 0.2))?;
    // One shared word is enough to show it, but not to raise an alarm.
    let risk = if topic.shared.weight() >= DISTINCT { Risk::High } else { Risk::Low };
    Some(Clash { contested: 0..0, reason: Reason::Opposite, mending: Mending::Ask, is_explicit: true, risk })
}

const EXAMPLES: &str = "
The booking dashboard is reachable only over the VPN << The booking dashboard is open to the public internet => ask
監控畫面只限內網觀看 << 監控畫面已對公網開放 => ask
The booking dashboard is reachable only over the VPN << The price list is open to the public
The booking dashboard is reachable only over the VPN << Checked that the booking dashboard is not public
";
