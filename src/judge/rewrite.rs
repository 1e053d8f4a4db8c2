//! The smallest edit that makes an entry agree with a note: a value, else a name, else the statement.

use std::ops::Range;

use super::Reason;
use super::claims::{Claim, Name, Statement, label_of};
use super::restate::restate;
use super::rules::swapped;
use crate::text::terms::find_word;
use crate::text::{Cue, Folded, fold, pattern};
use crate::workspace::{Fragment, Shape, inline, secrets};

/// What is wrong with the entry, and its text once that is mended.
pub fn correct(entry: &Statement, held: &Claim, note: &Statement, said: &Claim) -> (Reason, Option<String>) {
    let fragment = entry.fragment;
    let is_ended = said.has(Cue::Ended) && !said.has(Cue::Change);
    let in_row = || entry.claims.iter().skip(1).find_map(|cell| Some((cell, changes(cell, said)?)));
    let own = changes(held, said).map(|changes| (held, changes));
    let swaps = if fragment.shape == Shape::Row && held.cell.is_none() {
        in_row()
    } else {
        own.or_else(|| in_row().filter(|_| fragment.shape == Shape::Row))
    };
    let flips = held.is_negative() != said.is_negative() && !said.has(Cue::Change);
    // "Hours go in Kimai; Toggl is gone" ends one thing and names its successor in a clause of its own.
    let has_successor = |swaps: &[(String, String)]| {
        let ends_elsewhere = |clause: &str| clause.contains(&swaps[0].1) && !Cue::Ended.is_in(&fold(clause));
        is_ended && said.text.split([',', ';', '，', '；', '。']).flat_map(|part| part.split(". ")).any(ends_elsewhere)
    };
    let swapped = swaps
        .filter(|(_, swaps)| !flips || (held.clash(said).is_some() && !is_ended) || has_successor(swaps))
        .and_then(|(claim, swaps)| {
            let text = swaps
                .iter()
                .try_fold(fragment.text.clone(), |text, (old, new)| replace(fragment, &text, claim.cell, old, new))?;
            let (old, new) = swaps.into_iter().next()?;
            Some((Reason::Value { old, new }, text))
        });
    let (reason, text) = swapped.unwrap_or_else(|| {
        let reason = match () {
            _ if is_ended => Reason::Ended,
            _ if flips => Reason::Opposite,
            _ if said.states_change() => Reason::Changed,
            _ => Reason::Differs,
        };
        (reason, restate(entry, held, note, said))
    });
    // A secret must not travel from a note into long-term memory, nor into the reason.
    let is_new = |secret: Range<usize>| {
        text.contains(&note.fragment.text[secret.clone()]) && !fragment.text.contains(&note.fragment.text[secret])
    };
    let adds_secret = note.fragment.has_secret()
        && (fragment.mask(&text) != text || secrets::find(&note.fragment.text).into_iter().any(is_new));
    let reason = if fragment.has_secret() || note.fragment.has_secret() { Reason::Differs } else { reason };
    (reason, Some(text).filter(|text| !adds_secret && *text != fragment.text))
}

/// What to replace in the entry, and with what, as each was written.
fn changes(held: &Claim, said: &Claim) -> Option<Vec<(String, String)>> {
    let pair = |old: &Range<usize>, new: &Range<usize>| (held.written(old).to_owned(), said.written(new).to_owned());
    if let Some((old, new)) = held.clash(said) {
        // One day of a list, or words of another language, cannot be swapped in.
        let is_wordy = |text: &str| !text.contains(|c: char| c.is_ascii_digit());
        let is_foreign = is_wordy(said.written(&new.place))
            && held.written(&old.place).is_ascii() != said.written(&new.place).is_ascii();
        if is_foreign || held.folded.text[old.place.end..].starts_with('、') {
            return None;
        }
        // "Tuesdays 10:00" against "Thursdays 08:30" changes two values.
        let only = |claim: &'_ Claim, kind: &str| {
            let mut of_kind = claim.values.iter().filter(|value| value.kind == kind && !value.is_old);
            of_kind.next().filter(|_| of_kind.next().is_none()).cloned()
        };
        let others = ["time", "weekday"]
            .into_iter()
            .filter(|kind| *kind != old.kind && ["time", "weekday", "date"].contains(&old.kind.as_str()));
        let others = others.filter_map(|kind| only(held, kind).zip(only(said, kind))).filter(|(a, b)| !a.equals(b));
        let (written_old, mut written_new) = pair(&old.place, &new.place);
        // A bare number takes the entry's unit.
        if new.kind.is_empty() && !old.kind.is_empty() {
            pattern!(DIGITS = r"\d[0-9,.]*");
            written_new = DIGITS.replace(&written_old, regex::NoExpand(&written_new)).into_owned();
        }
        return Some(
            std::iter::once((written_old, written_new)).chain(others.map(|(a, b)| pair(&a.place, &b.place))).collect(),
        );
    }
    if let Some([old, new]) = swapped(held, said).filter(|[_, new]| {
        !Cue::Change.is_in(&said.folded.text[new.clone()]) && held.is_negative() == said.is_negative()
    }) {
        return Some(vec![pair(&old, &new)]);
    }
    let value_start = label_of(&held.folded.text).map_or(1, |(_, start)| start);
    let follows_cue = |name: &&Name| {
        let before = said.folded.text[..name.place.start].trim_end_matches([' ', '`']);
        before.ends_with(['→', '>'])
            || [Cue::NewValue, Cue::Slot]
                .into_iter()
                .any(|cue| cue.places(before).any(|place| place.end == before.len()))
    };
    let new = said.names.iter().filter(|name| !name.is_old && !held.mentions(name)).find(follows_cue)?;
    let candidates: Vec<&Name> = held.names.iter().filter(|name| name.place.start >= value_start).collect();
    let given_up =
        candidates.iter().find(|old| said.names.iter().any(|named| named.is_old && named.folded == old.folded));
    let mut absent = candidates.iter().filter(|old| !said.mentions(old));
    let only_absent = absent.next().filter(|_| absent.next().is_none() && (candidates.len() == 1 || !held.has_label));
    let old = given_up.or(only_absent).or(candidates.first().filter(|_| candidates.len() == 1))?;
    Some(vec![pair(&old.place, &new.place)])
}

/// The part of a fragment's text that an edit may touch: one cell, or all that follows the tag.
pub(super) fn editable(fragment: &Fragment, text: &str, cell: Option<usize>) -> Range<usize> {
    let in_cell = cell.and_then(|cell| inline::cells(text).get(cell).cloned());
    in_cell.unwrap_or_else(|| fragment.tag.as_ref().map_or(0, |tag| tag.place.end)..text.len())
}

fn replace(fragment: &Fragment, text: &str, cell: Option<usize>, old: &str, new: &str) -> Option<String> {
    let part = editable(fragment, text, cell);
    let folded = Folded::new(&text[part.clone()]);
    let old = fold(old);
    // A number must not match inside a longer one, nor inside the entry's date.
    let typed = super::values::find(&folded.text)
        .into_iter()
        .map(|value| value.place)
        .find(|place| folded.text[place.clone()] == old);
    let place = folded.source(typed.or_else(|| find_word(&folded.text, &old))?);
    let (before, after) = (&text[..part.start + place.start], &text[part.start + place.end..]);
    let mut replaced = [before, &in_place(fragment, new), after].concat();
    // The same number further on, as in a link to a port, would keep the line false.
    let is_number = |text: &str| text.len() >= 4 && text.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | 'v'));
    if cell.is_none() && is_number(&old) && is_number(new) {
        let again = crate::text::compile(
            &format!(r"\b{}(?<end>$|[^\w.-]|\.\B)", regex::escape(&old)).replace(r"[^\w.-]", "[^0-9A-Za-z.-]"),
        );
        replaced = format!(
            "{}{}",
            &replaced[..part.start],
            again.replace_all(&replaced[part.start..], format!("{new}${{end}}"))
        );
    }
    Some(replaced)
}

pub(super) fn in_place(fragment: &Fragment, text: &str) -> String {
    if fragment.shape == Shape::Row { text.replace("\\|", "|").replace('|', "\\|") } else { text.to_owned() }
}
