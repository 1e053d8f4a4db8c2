//! The entry keeps something private or locked, and the note opens it, in other words than the entry's.

use super::rule::{Clash, Rule};
use crate::claims::Clause;
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::topic::{Topic, shared_topic};
use crate::judge::verdict::Reason;
use crate::suggestions::Risk;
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
    let subject = pair.entry.tokens.iter().find(|token| token.is_content())?;
    let has_subject = |topic: &Topic| subject.words.shared_with(&topic.shared.as_mentions()) > 0.0;
    let mut topics = pair.note.clauses.iter().filter(opens).filter_map(|clause| shared_topic(pair, clause));
    let topic = topics.find(|topic| topic.of_entry >= 0.2 || has_subject(topic))?;
    // One shared word is enough to show it. For an alarm it must be the entry's subject, in two lines about access.
    let are_about_access = pair.entry.cues.has(Cue::Access) && pair.note.cues.has(Cue::Access);
    let risk = if topic.shared.specificity() >= DISTINCT || (has_subject(&topic) && are_about_access) {
        Risk::High
    } else {
        Risk::Low
    };
    Some(Clash { risk, ..Clash::stated(0..0, Reason::Opposite) })
}

const EXAMPLES: &str = "
The booking dashboard is reachable only over the VPN << The booking dashboard is open to the public internet => ask
儀表板只能透過 VPN 存取 << 儀表板已對公網開放 => ask
監控畫面只限內網觀看 << 監控畫面已對公網開放 => ask
The booking dashboard is reachable only over the VPN << The price list is open to the public
The booking dashboard is reachable only over the VPN << Checked that the booking dashboard is not public
";
