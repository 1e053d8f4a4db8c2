//! The entry names the default of some kind, such as the agent's model, and a later line names another.

use super::rule::{Clash, Rule};
use crate::claims::{Claim, Statement, Token, Words};
use crate::judge::pair::Pair;
use crate::judge::verdict::{Mending, Reason};
use crate::suggestions::Risk;
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "new-default", find, score: 0.7, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let is_taken_back = pair.note.cues.has_any(&[Cue::Reverted, Cue::Once]);
    if !pair.note.cues.has(Cue::Default) || !pair.entry.cues.has(Cue::Default) || is_taken_back {
        return None;
    }
    let kind = kind_of_default(pair.note).filter(|kind| kind.are_all_in(&pair.entry.reach))?;
    if kind_of_default(pair.entry).is_some_and(|own| own.share_in(&kind.as_mentions()) < 0.99 && own.names().is_empty())
    {
        return None;
    }
    let in_entry = default_of(pair.entry, &kind)?;
    let in_note = changed_to(pair.note).or_else(|| stated_in_a_label(pair.note, &kind))?;
    let old = pair.entry.value_words(in_entry);
    let new = pair.note.value_words(in_note);
    // One may be the other with its maker's name or its version.
    let clause = pair.note.tokens_of(pair.note.clause_of(in_note)?);
    let in_full = Words::of(clause.iter().filter(|token| token.span.start >= in_note.span.start));
    let is_unchanged = old.are_all_in(&in_full.as_mentions()) || new.are_all_in(&old.as_mentions());
    let is_known = new.are_all_in(&pair.entry.mentions) && old.shared_with(&new.as_mentions()) > 0.0;
    (!is_unchanged && !is_known && !is_anothers(pair, in_note)).then(|| Clash {
        contested: in_entry.span.clone(),
        reason: Reason::Changed,
        mending: Mending::Ask,
        is_explicit: in_note.is_change,
        risk: Risk::Low,
    })
}

fn word_default<'s>(line: &'s Statement) -> Option<(usize, &'s Token)> {
    line.tokens.iter().enumerate().find(|(_, token)| token.cues.has(Cue::Default))
}

/// The noun in "primary model" or "default printer".
fn kind_of_default(line: &Statement) -> Option<Words> {
    let (at, _) = word_default(line)?;
    let noun = line.tokens[at..].iter().find(|token| !token.cues.has(Cue::Default))?;
    Some(Words::of([noun]).telling()).filter(|noun| !noun.is_empty())
}

fn changed_to<'s>(note: &'s Statement) -> Option<&'s Claim> {
    let (_, word) = word_default(note)?;
    let sentence = |at: usize| {
        note.clauses.iter().find(|clause| clause.span(&note.tokens).contains(&at)).map(|clause| clause.sentence)
    };
    note.names().find(|in_note| {
        in_note.holds() && in_note.is_change && sentence(in_note.span.start) == sentence(word.span.start)
    })
}

/// The value of a line that is just "Default model: Heron".
fn stated_in_a_label<'s>(note: &'s Statement, kind: &Words) -> Option<&'s Claim> {
    let label = note.clauses.first().filter(|first| first.is_label && first.cues.has(Cue::Default))?;
    let is_bare = label.words.telling().missing_from(&kind.as_mentions()).is_empty();
    // A row may set the old default beside the new one.
    default_of(note, kind).filter(|_| is_bare && note.fragment.columns.is_none())
}

/// The name that follows the word "default" in its sentence. Where that word is in brackets, or follows "as", it is the
/// name before.
fn default_of<'s>(line: &'s Statement, kind: &Words) -> Option<&'s Claim> {
    let (at, word) = word_default(line)?;
    let clause = line.clauses.iter().find(|clause| clause.tokens.contains(&at))?;
    let is_value = |claim: &&Claim| {
        let own = line.clause_of(claim).filter(|own| own.sentence == clause.sentence && !own.is_label);
        claim.holds() && own.is_some() && line.value_words(claim).shared_with(&kind.as_mentions()) == 0.0
    };
    let mut values = line.names().filter(is_value);
    match &line.tokens[..at] {
        [.., before] if before.text == "by" => None,
        [.., name, before] if clause.is_aside || before.text == "as" => {
            values.find(|claim| claim.span.contains(&name.span.start))
        }
        _ => values.find(|claim| claim.span.start > word.span.start),
    }
}

/// "The default model of the Lantern Mailer" is not the workspace's.
fn is_anothers(pair: &Pair, in_note: &Claim) -> bool {
    let Some(clause) = pair.note.clause_of(in_note) else { return true };
    let is_given_up =
        |token: &Token| pair.note.names().any(|name| name.is_former && name.span.contains(&token.span.start));
    let before = pair.note.tokens_of(clause).iter().take_while(|token| token.span.start < in_note.span.start);
    let subject = Words::of(before.filter(|token| !is_given_up(token)));
    !subject.names().missing_from(&pair.entry.reach).is_empty()
}

const EXAMPLES: &str = "
**Models:** Primary: Sparrow 2; fallbacks: Wren, Finch << ## Settings // ### Tuning // - **Primary model change:** updated to `acme/heron-3` for speed => ask
Model: Sparrow (default), Wren for code << ## Settings // ### Tuning // - Default model changed to `heron-3` => ask
We lean on Sparrow as primary model << ## Settings // ### Tuning // - Default model: Heron => ask
**Models:** Primary: Sparrow 2; fallbacks: Wren, Finch << ## Settings // ### Tuning // - Primary model set to `sparrow-2` again
**Models:** Primary: Sparrow 2; fallbacks: Wren, Finch << ## Settings // ### Tuning // - The wizard changed the primary model to `heron-3`, so I reverted it
## Models // - Wren: Small and simple jobs (default) << ## Settings // ### Tuning // - Default model: Wren
Model: Wren (default) << ## Settings // ### Tuning // - Default model: Acme 3.5 Wren
**Models:** Primary: Sparrow 2; fallbacks: Wren, Finch << ## Settings // ### Tuning // - Default printer changed to `heron-3`
";
