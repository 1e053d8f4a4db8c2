//! What git or a manifest proves to be out of date. Wherever a line may mean it otherwise, it is left to a model.

use std::ops::Range;

use super::code::{Pin, Removal, Version};
use super::mentions::{Mention, Named};
use super::survey::{Entry, Standing, Survey};
use crate::jobs::tidy::FaultKind;
use crate::review::Phrase;
use crate::text::{Cue, blanked, dates, fold, is_cjk, is_stop, pattern, sentences};
use crate::workspace::markdown::Outline;
use crate::workspace::{Document, Fragment, Shape};

/// A package of this name is the client of a server or a service, whose own versions count apart.
const CLIENTS: &str = "redis mongodb mongo mysql postgres pg sqlite elasticsearch opensearch kafka docker kubernetes \
    node npm python ruby stripe openai anthropic supabase firebase neo4j clickhouse duckdb graphql oauth http";

pub struct Finding<'s> {
    pub entry: &'s Entry<'s>,
    pub mention: &'s Mention,
    pub kind: FaultKind,
    pub reason: Phrase,
    /// What belongs in place of the name, if that is known.
    pub new_name: Option<String>,
    pub proof: &'s Standing,
}

impl Finding<'_> {
    /// The very line, of an entry that wraps.
    pub fn line(&self) -> usize {
        self.entry.line.line() + self.entry.line.text[..self.mention.place.start].matches('\n').count()
    }
}

pub fn findings_in<'s>(survey: &'s Survey<'s>) -> Vec<Finding<'s>> {
    let mut findings: Vec<Finding> = Vec::new();
    for entry in survey.entries.iter().filter(|entry| !entry.line.is_heading() && entry.line.is_ticked != Some(true)) {
        for (mention, proof) in &entry.mentions {
            let found = match (proof, &mention.named) {
                (Standing::Gone(removal), _) if is_meant_as_there(entry, mention, removal) => {
                    gone(survey, mention, removal)
                }
                (Standing::Pinned(pin), Named::Version { stated, .. }) if is_outdated(entry, mention, stated, pin) => {
                    let reason = Phrase::new("why-pinned", &[&pin.name, &mention.name, &pin.path, &pin.version]);
                    (FaultKind::Version, reason, Some(pin.version.as_precise_as(stated).to_string()))
                }
                _ => continue,
            };
            let (kind, reason, new_name) = found;
            let is_known = findings.iter().any(|known| {
                known.entry.line.id == entry.line.id && known.reason == reason && known.mention.name == mention.name
            });
            findings.extend((!is_known && !is_kept(entry)).then_some(Finding {
                entry,
                mention,
                kind,
                reason,
                new_name,
                proof,
            }));
        }
    }
    findings
}

fn gone(survey: &Survey, mention: &Mention, removal: &Removal) -> (FaultKind, Phrase, Option<String>) {
    let kind = if mention.named == Named::Symbol { FaultKind::GoneSymbol } else { FaultKind::GonePath };
    let new_name = match &removal.new_name {
        // A link keeps its steps up, so it gets a new name only below the folder that those reach.
        Some(new) if kind == FaultKind::GonePath => {
            let old = mention.name.trim_end_matches('/');
            let steps = old.split_inclusive('/').take_while(|part| ["./", "../"].contains(part));
            let (dot, from_here) = old.split_at(steps.map(str::len).sum());
            let as_short = removal.path.strip_suffix(from_here).and_then(|left_out| new.strip_prefix(left_out));
            let from_the_top =
                (!old.starts_with(['.', '/']) && matches!(mention.named, Named::Path { .. })).then_some(new.as_str());
            // A link and a command would each need such a name spelled in their own way.
            let is_plain = |new: &&str| {
                new.chars().all(|c| c.is_alphanumeric() || "_-./@+".contains(c) || old.contains(c) && c != ' ')
            };
            as_short.or(from_the_top).filter(is_plain).map(|new| format!("{dot}{new}{}", &mention.name[old.len()..]))
        }
        new => new.clone(),
    };
    (kind, account_of(survey, mention, removal), new_name)
}

/// Says which commit took a name away, and what it is called now.
pub fn account_of(survey: &Survey, mention: &Mention, Removal { commit, path, new_name }: &Removal) -> Phrase {
    let id = &survey.log.commits[*commit].id;
    let what = if mention.named == Named::Symbol { format!("{} ({path})", mention.name) } else { path.to_string() };
    match (new_name, id.is_empty()) {
        (Some(new), false) => Phrase::new("why-renamed", &[&what, new, id]),
        (Some(new), true) => Phrase::new("why-being-renamed", &[&what, new]),
        (None, false) => Phrase::new("why-removed", &[&what, id]),
        (None, true) => Phrase::new("why-being-removed", &[&what]),
    }
}

/// A line that stood before the removal cannot tell of it, though it may call for it. One that was written or changed since
/// may tell of it, in any words.
fn is_meant_as_there(entry: &Entry, mention: &Mention, removal: &Removal) -> bool {
    let line = entry.line;
    if entry.written > removal.commit {
        // Whatever it says of a file that has since moved, it says of the new name, unless it knows that already.
        let has_only_moved = removal
            .new_name
            .as_deref()
            .is_some_and(|new| mention.named != Named::Symbol && !line.text.contains(new.trim_end_matches('/')));
        let may_call_for_it =
            || Cue::any_in(&[Cue::Bygone, Cue::Negation, Cue::Past], &words_around(entry, &mention.place));
        return !is_a_report(line) && (has_only_moved || !may_call_for_it());
    }
    let above = line.parent.iter().chain(&line.lead_in).chain(line.headings.last());
    let all = fold(&above.fold(without_names(entry), |all, part| format!("{all} {part}")));
    let doubts = [Cue::Bygone, Cue::Negation, Cue::Ended, Cue::Change, Cue::Past, Cue::Plan, Cue::Finished];
    !is_a_report(line)
        && (line.shape != Shape::Code || mention.named != Named::Symbol)
        && !Cue::any_in(&doubts, &all)
        && !["→", "->", "=>"]
            .iter()
            .any(|arrow| line.shape != Shape::Code && line.text[mention.place.end..].contains(arrow))
        && !["~~", "❌"].iter().any(|mark| line.text.contains(mark))
        && is_in_a_known_language(entry.document)
}

/// Whether it names a day, or stands under a heading that tells of what happened.
fn is_a_report(line: &Fragment) -> bool {
    dates::find(&line.plain)
        .iter()
        .any(|day| day.exact().is_some() && !line.plain[day.place.end..].starts_with(['-', '_', '.', '/']))
        || line.headings.iter().skip(1).any(|heading| Cue::ChangeLog.is_in(&fold(heading)))
}

fn without_names(entry: &Entry) -> String {
    blanked(&entry.line.text, entry.mentions.iter().map(|(mention, _)| mention.place.clone()))
}

/// The sentence that has a place, folded and without the names in it.
fn words_around(entry: &Entry, place: &Range<usize>) -> String {
    let line = entry.line;
    let start_of = |sentence: &&str| sentence.as_ptr().addr() - line.text.as_ptr().addr();
    let sentence =
        sentences(&line.text).into_iter().rfind(|sentence| start_of(sentence) <= place.start).unwrap_or(&line.text);
    fold(&without_names(entry)[start_of(&sentence)..][..sentence.len()])
}

/// A file in a third language has accents, and few of the small words of English.
fn is_in_a_known_language(document: &Document) -> bool {
    let words =
        || document.text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty() && !word.contains(is_cjk));
    let foreign = words().filter(|word| !word.is_ascii()).count();
    foreign * 10 <= words().filter(|word| word.len() > 2 && is_stop(word)).count()
}

fn is_outdated(entry: &Entry, mention: &Mention, stated: &Version, pin: &Pin) -> bool {
    // Many packages have the name of an ordinary word, as in "the next 2".
    pattern!(AFTER_A_PLAIN_WORD = r"(?:^| )[a-z]+ $");
    let line = entry.line;
    pattern!(OPEN_ENDED = r"^[*`)]* ?(?:\+|[-–/~] ?[0-9]|%|or |and (?:later|above|newer|up)|及?以上|或)");
    pattern!(COUNTED = r"^ [a-z]");
    pattern!(JOINED = r"^ (?:and|with|for|on) ");
    pattern!(
        OF_ITS_TIME = r"\b(?:[Ii]n|[Ss]ince|from|before|until|after|than|of|least|minimum|min|requires|supports) +[^ ]+(?: [A-Z][^ ]*)? *[*`]*v?$"
    );
    let (before, after) = (&line.text[..mention.place.start], &line.text[mention.place.end..]);
    let may_be_a_count = stated.0.len() == 1
        && (AFTER_A_PLAIN_WORD.is_match(before) || COUNTED.is_match(after) && !JOINED.is_match(after));
    let pinned = pin.version.as_precise_as(stated);
    pinned > *stated
        && !CLIENTS.split_whitespace().any(|client| pin.name.eq_ignore_ascii_case(client))
        && !may_be_a_count
        && !OPEN_ENDED.is_match(after)
        && !OF_ITS_TIME.is_match(before)
        && !after.contains(&pinned.to_string())
        && !is_a_report(line)
        && !Cue::any_in(&[Cue::Bygone, Cue::Negation, Cue::Change, Cue::Past], &words_around(entry, &mention.place))
}

fn is_kept(entry: &Entry) -> bool {
    let kept = entry.document.text.contains("memsleep").then(|| Outline::of(entry.document).lines_under_keep_marks());
    kept.iter().flatten().any(|lines| lines.contains(&entry.line.lines.start))
}
