//! The note says that something which the entry has in use is gone.

use super::{Clash, Rule};
use crate::claims::{Claim, Stage, Statement, Token};
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::{Mending, Reason, Risk};
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "ended", find, score: 0.6, shows_order: true, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let (said, _) = pair.note.stages().find(|(said, stage)| *stage == Stage::Dropped && said.holds())?;
    // An entry that knows of the end, or that tells of the past, stays true.
    let knows = [Cue::Ended, Cue::Negation, Cue::Off, Cue::Done, Cue::Change, Cue::Broken, Cue::Lesson];
    if pair.entry.cues.has_any(&knows) || pair.entry.holder_cues.has_any(&knows) || pair.note.cues.has(Cue::Reverted) {
        return None;
    }
    let contested = by_identifier(pair, said).or_else(|| by_subject(pair, said))?.span.clone();
    Some(Clash { contested, reason: Reason::Ended, mending: Mending::Ask, is_explicit: true, risk: Risk::Low })
}

fn ended_tokens<'s>(note: &'s Statement, said: &Claim) -> &'s [Token] {
    note.clause_of(said).map_or(&[], |clause| note.tokens_of(clause))
}

/// The one address or identifier in the note's clause, where that is what ended and the entry has it too.
fn by_identifier<'s>(pair: &Pair<'s>, said: &Claim) -> Option<&'s Token> {
    let tokens = ended_tokens(pair.note, said);
    let mut identifiers = tokens.iter().filter(|token| token.is_identifier());
    let gone = identifiers.next().filter(|_| identifiers.next().is_none())?;
    // "Removed two lines from `notes.txt`" leaves the file.
    let is_a_place = tokens.iter().any(|token| token.cues.has(Cue::Within));
    pair.entry.tokens.iter().find(|token| token.text == gone.text).filter(|_| !is_a_place)
}

/// All that ended is in the entry, and it is what the entry is about.
fn by_subject<'s>(pair: &Pair<'s>, said: &Claim) -> Option<&'s Token> {
    let first = pair.entry.clauses.iter().find(|clause| !clause.words.is_empty())?;
    let fit = pair.fit_of(&first.words, &said.subject)?;
    let is_all_there = said.subject.share_in(&pair.entry.mentions) > 0.99;
    let is_named = !said.subject.names().is_empty() && pair.entry.words.weight() <= 5.0;
    let is_its_subject = fit.shared >= DISTINCT && fit.of_entry >= 0.5;
    let gone = said.subject.telling().as_mentions();
    pair.entry.tokens.iter().find(|token| token.words.shared_with(&gone) > 0.0).filter(|_| is_all_there && (is_named || is_its_subject))
}

const EXAMPLES: &str = "
**Time tracking:** Clockwork << We no longer use Clockwork => ask
**Address:** desk@old.example << Retired the desk@old.example mailbox => ask
Searches go through the `fetch-pages` skill << The `fetch-pages` skill does not exist => ask
行情抓取任务每小时运行一次 << 行情抓取任务已经停用 => ask
Settings are in `shop.yaml` << Removed two unused keys from `shop.yaml`
Clockwork was dropped in May << We no longer use Clockwork
**Time tracking:** Clockwork << Deleted the duplicate Clockwork timers
";
