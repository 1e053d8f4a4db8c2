//! The entry names the default of some kind, and the note says that this default has changed to another.

use super::{Clash, Rule};
use crate::claims::{Claim, Statement, Words};
use crate::judge::pair::Pair;
use crate::judge::{Mending, Reason, Risk};
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "new-default", find, score: 0.7, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let is_taken_back = pair.note.cues.has_any(&[Cue::Reverted, Cue::Once]);
    if !pair.note.cues.has(Cue::Default) || !pair.entry.cues.has(Cue::Default) || is_taken_back {
        return None;
    }
    let kind = kind_of_default(pair.note)?;
    let said = pair.note.names().find(|said| said.holds() && said.is_change)?;
    let held = default_of(pair.entry, &kind)?;
    let old = pair.entry.value_words(held);
    let new = pair.note.value_words(said);
    let is_known = new.share_in(&pair.entry.mentions) > 0.99 && old.shared_with(&new.as_mentions()) > 0.0;
    let is_unchanged = is_known || old.share_in(&new.as_mentions()) > 0.99;
    // "The default model of the mail job" is not the workspace's.
    let before_value = pair.note.tokens.iter().take_while(|token| token.span.start < said.span.start);
    let others = Words::of(before_value.filter(|token| !token.cues.has(Cue::Default))).telling();
    let is_anothers = others.missing_from(&pair.entry.reach).missing_from(&old.as_mentions()).names().weight() > 1.5;
    (!is_unchanged && !is_anothers && kind.share_in(&pair.entry.reach) > 0.99).then(|| Clash {
        contested: held.span.clone(),
        reason: Reason::Changed,
        mending: Mending::Ask,
        is_explicit: true,
        risk: Risk::Low,
    })
}

/// The noun in "primary model" or "default printer".
fn kind_of_default(line: &Statement) -> Option<Words> {
    let at = line.tokens.iter().position(|token| token.cues.has(Cue::Default))?;
    let noun = line.tokens[at..].iter().find(|token| !token.cues.has(Cue::Default))?;
    Some(Words::of([noun]).telling()).filter(|noun| !noun.is_empty())
}

/// The name that follows the word "default" in its sentence, or else the one just before it.
fn default_of<'s>(entry: &'s Statement, kind: &Words) -> Option<&'s Claim> {
    let word = entry.tokens.iter().find(|token| token.cues.has(Cue::Default))?;
    let clause = entry.clauses.iter().find(|clause| clause.span(&entry.tokens).contains(&word.span.start))?;
    let is_value = |claim: &&Claim| {
        let is_in_label = entry.clause_of(claim).is_some_and(|own| own.is_label);
        let is_in_sentence = entry.clause_of(claim).is_some_and(|own| own.sentence == clause.sentence);
        claim.holds()
            && is_in_sentence
            && !is_in_label
            && entry.value_words(claim).shared_with(&kind.as_mentions()) == 0.0
    };
    let mut values = entry.names().filter(is_value);
    if clause.is_aside {
        values.filter(|claim| claim.span.start < word.span.start).last()
    } else {
        values.find(|claim| claim.span.start > word.span.start)
    }
}

const EXAMPLES: &str = "
**Models:** Primary: Sparrow 2; fallbacks: Wren, Finch << ## Settings // ### Tuning // - **Primary model change:** updated to `acme/heron-3` for speed => ask
Model: Sparrow (default), Wren for code << ## Settings // ### Tuning // - Default model changed to `heron-3` => ask
**Models:** Primary: Sparrow 2; fallbacks: Wren, Finch << ## Settings // ### Tuning // - Primary model set to `sparrow-2` again
**Models:** Primary: Sparrow 2; fallbacks: Wren, Finch << ## Settings // ### Tuning // - The wizard changed the primary model to `heron-3`, so I reverted it
**Models:** Primary: Sparrow 2; fallbacks: Wren, Finch << ## Settings // ### Tuning // - Default printer changed to `heron-3`
";
