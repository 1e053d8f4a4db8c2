//! The note says that the entry's subject has changed to another tool, person or place, and leaves out the old one.

use super::rule::{Clash, Rule};
use crate::claims::{Claim, Clause, Mentions, Token, Words};
use crate::judge::pair::Pair;
use crate::judge::topic::{Topic, shared_topic};
use crate::judge::verdict::Reason;
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "new-name", find, score: 0.5, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    // A change from a name that the entry lacks is about something else.
    let is_foreign =
        |former: &Claim| former.is_former && pair.note.value_words(former).shared_with(&pair.entry.mentions) == 0.0;
    if pair.note.names().any(is_foreign) || pair.note.cues.has_any(&[Cue::Reverted, Cue::Unchanged]) {
        return None;
    }
    pair.note.clauses.iter().find_map(|clause| {
        let topic = is_switch(pair, clause).then(|| shared_topic(pair, clause)).flatten()?;
        clash(pair, clause, &topic)
    })
}

/// Whether the clause says that one thing has given way to another. A changed number is another rule's.
fn is_switch(pair: &Pair, clause: &Clause) -> bool {
    let has_new_measure = pair
        .note
        .measures()
        .any(|(claim, _)| claim.is_change && clause.span(&pair.note.tokens).contains(&claim.span.start));
    clause.cues.has_any(&[Cue::Switch, Cue::Onward]) && !clause.cues.has(Cue::Addition) && !has_new_measure
}

fn clash(pair: &Pair, clause: &Clause, topic: &Topic) -> Option<Clash> {
    let tokens = pair.note.tokens_of(clause);
    let is_told = clause.cues.has(Cue::Switch);
    if is_told && !is_what_changed(pair, tokens) {
        return None;
    }
    // A name before the subject says who acted. A lower-case word in a Chinese line is only a loan word.
    let subject = topic.shared.as_mentions();
    let value_start =
        tokens.iter().find(|token| token.words.shared_with(&subject) > 0.0).map_or(0, |token| token.span.end);
    let value_span = value_start.max(tokens[0].span.start)..clause.span(&pair.note.tokens).end;
    let is_new = |in_note: &&Claim| {
        let is_proper = is_told || pair.note.written(&in_note.span).contains(|c: char| c.is_uppercase() || c == '-');
        in_note.holds()
            && is_proper
            && value_span.contains(&in_note.span.start)
            && pair.note.value_words(in_note).shared_with(&pair.entry.reach) == 0.0
    };
    let is_replaced = |in_entry: &&Claim| {
        let words = pair.entry.value_words(in_entry);
        in_entry.holds()
            && !in_entry.cues.has(Cue::Liking)
            && !is_subject(pair, in_entry)
            && words.shared_with(&clause.words.as_mentions()) == 0.0
    };
    let new: Vec<&Claim> = pair.note.names().filter(is_new).collect();
    let old: Vec<&Claim> = pair.entry.names().filter(is_replaced).collect();
    let has_a_value = !pair.entry.words.telling().missing_from(&Mentions::of(tokens)).is_empty();
    match (old.as_slice(), new.as_slice()) {
        ([in_entry], [in_note]) if is_told && in_note.subject.share_in(&pair.entry.reach) >= 0.6 => {
            Some(Clash { is_explicit: true, ..Clash::of_values(pair, in_entry, in_note) })
        }
        ([_, ..], [_, ..]) => Some(differs()),
        _ => (is_told && has_a_value && topic.of_note >= 0.2 && !has_the_rest(pair, clause)).then(differs),
    }
}

fn differs() -> Clash {
    Clash::stated(0..0, Reason::Changed)
}

/// Whether the thing that changed is the entry's. It is not in "the report's footer moved" or "Ada moved the footer".
fn is_what_changed(pair: &Pair, tokens: &[Token]) -> bool {
    let turn = tokens.iter().position(|token| token.cues.has(Cue::Switch)).unwrap_or(0);
    let is_telling = |token: &&Token| token.is_content() && !token.words.telling().is_empty();
    let object =
        tokens[turn..].iter().take_while(|token| !token.cues.has_any(&[Cue::Latter, Cue::From])).filter(is_telling);
    let has_object = tokens[turn].is_past_verb() || tokens.get(turn + 1).is_some_and(|next| next.text == "了");
    let object = Words::of(object.filter(|_| has_object));
    let subject = tokens[..turn].iter().rfind(is_telling);
    match subject {
        _ if !object.is_empty() => object.share_in(&pair.entry.reach) >= 0.5,
        Some(subject) => subject.words.shared_with(&pair.entry.reach) > 0.0,
        None => true,
    }
}

/// Whether the entry has what follows the word of change, and so knows of it.
fn has_the_rest(pair: &Pair, clause: &Clause) -> bool {
    let tokens = pair.note.tokens_of(clause);
    let turn = tokens.iter().rposition(|token| token.cues.has_any(&[Cue::Switch, Cue::Latter])).unwrap_or(0);
    let rest = Words::of(&tokens[turn..]).telling();
    rest.is_empty() || rest.share_in(&pair.entry.reach) >= 0.5
}

/// A name that opens the entry, or is in its label, is its subject.
fn is_subject(pair: &Pair, in_entry: &Claim) -> bool {
    let first = pair.entry.tokens.iter().find(|token: &&Token| token.is_content());
    first.is_some_and(|first| first.span.start == in_entry.span.start)
        || pair.entry.clause_of(in_entry).is_some_and(|clause| clause.is_label)
}

const EXAMPLES: &str = "
The blog is hosted on Netlify << Moved the blog to Fly => The blog is hosted on Fly
**Default model:** Sparrow << Switched the default model to Heron => **Default model:** Heron
反向代理使用 Nginx << 反向代理已換成 Caddy => 反向代理使用 Caddy
The blog is hosted on Netlify << Moved the shop to Fly
The blog is hosted on Netlify << Moved the blog from Heroku to Fly
The blog is hosted on Netlify << Thinking about moving the blog to Fly
";
