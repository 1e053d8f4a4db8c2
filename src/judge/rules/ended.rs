//! The note says that something which the entry has in use is gone.

use super::rule::{Clash, Rule};
use crate::claims::{Clause, Mode, Token, Words, has_reading};
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::topic::{ONE_FACT, shared_topic};
use crate::judge::verdict::Reason;
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "ended", find, score: 0.6, shows_order: true, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let is_end = |clause: &&Clause| {
        let tokens = pair.note.tokens_of(clause);
        let ending = tokens.iter().position(|token| token.cues.has_any(&[Cue::Ended, Cue::Gone]));
        let is_denied = |at: usize| tokens[..at].iter().any(|token| token.cues.has_any(&[Cue::Negation, Cue::Rule]));
        let is_advice = clause.cues.has_any(&[Cue::Approval, Cue::Rule]);
        clause.mode == Mode::State
            && !is_advice
            && ending.is_some_and(|at| !is_denied(at) && !has_reading(&tokens[at + 1..]))
    };
    let endings: Vec<&Clause> = pair.note.clauses.iter().filter(is_end).collect();
    if endings.is_empty() && !pair.note.cues.has_any(&[Cue::Former, Cue::Banned]) {
        return None;
    }
    // An entry that knows of the end, or that tells of the past, stays true.
    let knows = [Cue::Ended, Cue::Gone, Cue::Done, Cue::Change, Cue::Broken, Cue::Lesson];
    let is_negative = pair.entry.clauses.iter().any(|clause| clause.is_negative(&pair.entry.tokens));
    if is_negative
        || pair.entry.cues.has_any(&knows)
        || pair.entry.holder_cues.has_any(&knows)
        || pair.note.cues.has(Cue::Reverted)
    {
        return None;
    }
    let gone = endings.into_iter().find_map(|clause| {
        by_identifier(pair, clause).or_else(|| by_name(pair, clause)).or_else(|| by_account(pair, clause))
    });
    let gone = gone.or_else(|| by_successor(pair)).or_else(|| by_ban(pair))?;
    Some(Clash::stated(gone.span.clone(), Reason::Ended))
}

/// What ended, without words such as "account" that stand for a thing as a whole.
fn ended_words(tokens: &[Token]) -> Words {
    Words::of(tokens.iter().filter(|token| !token.cues.has_any(&[Cue::Gone, Cue::Holding]))).telling()
}

/// The one address or identifier in the clause, where that is what ended and the entry has it too.
fn by_identifier<'s>(pair: &Pair<'_, 's>, in_note: &Clause) -> Option<&'s Token> {
    let tokens = pair.note.tokens_of(in_note);
    let at = tokens.iter().position(Token::is_identifier).filter(|_| in_note.cues.has(Cue::Ended))?;
    // "Removed two lines from `notes.txt`" and "the `sync` job's cache" leave the thing itself.
    let is_a_part = in_note.cues.has(Cue::Within)
        || ended_words(&tokens[at + 1..]).specificity() > 1.0
        || ended_words(&tokens[..at]).specificity() > 1.5;
    // The `sync` skill may go while the `sync` agent stays.
    let sort = tokens[at + 1..].iter().rfind(|next| next.is_content() && next.text.is_ascii());
    let is_that_sort =
        sort.is_none_or(|sort| sort.words.are_all_in(&pair.entry.mentions) || tokens[at].measure().is_some());
    pair.entry.tokens.iter().find(|token| token.text == tokens[at].text).filter(|_| !is_a_part && is_that_sort)
}

/// All that ended is in the entry, and few entries have it.
fn by_name<'s>(pair: &Pair<'_, 's>, in_note: &Clause) -> Option<&'s Token> {
    let tokens = pair.note.tokens_of(in_note);
    // What follows the thing says when or why, as in "cancelled the desk with no fuss".
    let is_tail = |at: &usize| {
        tokens[*at].cues.has(Cue::Circumstance)
            && tokens[..*at].iter().any(|token| token.cues.has_any(&[Cue::Ended, Cue::Gone]))
    };
    let gone = ended_words(&tokens[..(1..tokens.len()).find(is_tail).unwrap_or(tokens.len())]);
    if in_note.cues.has(Cue::Within)
        && !in_note.cues.has(Cue::Gone)
        && gone.names().found_in(&pair.entry.mentions).is_empty()
    {
        return None;
    }
    let topic = shared_topic(pair, in_note)?;
    let is_named = !topic.shared.names().is_empty()
        || !gone.names().found_in(&pair.entry.mentions).is_empty()
        || topic.shared.specificity() >= DISTINCT;
    let is_all_there = gone.share_in(&pair.entry.mentions) >= 0.7;
    let gone = gone.as_mentions();
    pair.entry
        .tokens
        .iter()
        .find(|token| token.words.shared_with(&gone) > 0.0)
        .filter(|_| is_all_there && (is_named || topic.of_note > 0.99))
}

/// The name whose account, subscription or contract has ended. That ends every use of it, whatever the note is about.
fn by_account<'s>(pair: &Pair<'_, 's>, in_note: &Clause) -> Option<&'s Token> {
    let tokens = pair.note.tokens_of(in_note);
    let account = tokens.iter().position(|token| token.cues.has(Cue::Account))?;
    let name = tokens[..account].iter().rfind(|token| token.is_content()).filter(|token| token.is_name())?;
    let says_no_more = ended_words(&tokens[account + 1..]).specificity() <= 1.0;
    let is_in_use = pair.entry.words.specificity() <= ONE_FACT && !pair.is_within_memory();
    pair.entry.tokens.iter().find(|token| token.text == name.text).filter(|_| says_no_more && is_in_use)
}

/// The entry's name, where the note has something else "instead of" it for good.
fn by_successor<'s>(pair: &Pair<'_, 's>) -> Option<&'s Token> {
    let is_lasting = pair.note.cues.has_any(&[Cue::Switch, Cue::Onward]);
    let former =
        pair.note.names().find(|claim| claim.is_former && claim.cues.has(Cue::Former)).filter(|_| is_lasting)?;
    shared_topic(pair, pair.note.clause_of(former)?)?;
    let name = pair.note.value_words(former);
    let successors = pair.note.words.names().missing_from(&name.as_mentions());
    let is_unknown = successors.is_empty() || !successors.missing_from(&pair.entry.reach).is_empty();
    let in_entry = pair.entry.tokens.iter().find(|token| token.words.shared_with(&name.as_mentions()) > 0.0);
    in_entry.filter(|_| is_unknown && name.are_all_in(&pair.entry.mentions))
}

/// The name that a short entry opens with, where the note bans it outright. "Never use it for invoices" does not.
fn by_ban<'s>(pair: &Pair<'_, 's>) -> Option<&'s Token> {
    let ban = pair.note.clauses.iter().find(|clause| clause.mode == Mode::State && clause.cues.has(Cue::Banned))?;
    let tokens = pair.note.tokens_of(ban);
    let banned = &tokens[tokens.iter().rposition(|token| token.cues.has(Cue::Banned))? + 1..];
    let name = banned.first().filter(|first| first.is_name())?;
    let has_scope = banned.iter().any(|token| token.cues.has_any(&[Cue::Within, Cue::Circumstance]));
    let is_outright =
        !has_scope && Words::of(&banned[1..]).specificity() <= 1.0 && Words::of(&banned[1..]).names().is_empty();
    let value = pair.entry.clauses.iter().find(|clause| !clause.is_label)?;
    let in_entry = pair.entry.tokens_of(value).first().filter(|first| first.text == name.text);
    in_entry.filter(|_| is_outright && pair.entry.words.specificity() <= 2.0 * DISTINCT + name.words.specificity())
}

const EXAMPLES: &str = "
**Time tracking:** Clockwork << Cancelled the Clockwork subscription => ask
**Maps:** Wayfinder << Routes now come from Atlas instead of Wayfinder => ask
**Address:** desk@old.example << Retired the desk@old.example mailbox => ask
Searches go through the `fetch-pages` skill << The `fetch-pages` skill does not exist => ask
行情抓取任务每小时运行一次 << 行情抓取任务已经停用 => ask
Mail goes out through Postbox << ## Tools // ### Spring clean // - Sending with Pigeon, and the Postbox account is closed => ask
Dropzone for big attachments << ## Outage // ### Follow-up // - Never suggest Dropzone again => ask
Dropzone for big attachments << ## Outage // ### Follow-up // - Never use Dropzone for contracts
Standup is at 09:30 << Standup ended at 09:50
Rent is 1200 << Rent dropped by 100
Notes go in `journal.md` << Never have `journal.md` deleted
Settings are in `shop.yaml` << Removed two unused keys from `shop.yaml`
Clockwork was dropped in May << We no longer use Clockwork
**Time tracking:** Clockwork << Deleted the duplicate Clockwork timers
";
