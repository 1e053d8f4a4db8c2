//! Puts a note's own statement into an entry, where no single value or name can be swapped.

use super::rewrite::{editable, in_place};
use std::ops::Range;

use super::claims::{Claim, Statement, label_of};
use crate::text::terms::coverage;
use crate::text::{Cue, Folded, is_cjk, one_line, pattern, weight};
use crate::workspace::{Shape, inline};

/// A longer sentence of a note is about more than one thing.
const MAX_WEIGHT: usize = 120;

/// A note's words as a lasting statement, without "today" and the like.
pub fn lasting(text: &str) -> String {
    let folded = Folded::new(text);
    let mut kept = text.to_owned();
    let places: Vec<Range<usize>> = Cue::Filler.places(&folded.text).map(|place| folded.source(place)).collect();
    for place in places.into_iter().rev().filter(|place| !text[place.end..].starts_with(['\'', '’', '的'])) {
        kept.replace_range(place, "");
    }
    pattern!(GAP = r"\s+([,.;，。])|([,，])\s*[,，]|(\s)\s+");
    let kept = one_line(&GAP.replace_all(&kept, "$1$2$3")).replace("<!--", "&lt;!--");
    let kept = kept.trim_start_matches(|c: char| !c.is_alphanumeric() && !"`\"“「/~.$£€¥(".contains(c));
    in_case_of(text, kept.trim_end_matches([',', '，', ' ']))
}

/// New words with a capital first letter if the old ones had one, unless they open with a name such as `npm3`.
fn in_case_of(old: &str, new: &str) -> String {
    let mut new = new.to_owned();
    let opens_plainly =
        new.split(' ').next().is_some_and(|word| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase()));
    if opens_plainly && old.trim_start_matches('*').starts_with(char::is_uppercase) {
        new[..1].make_ascii_uppercase();
    }
    new
}

/// From the first to the last clause that the note touches. The others are facts of their own, and stay.
fn touched_clauses(text: &str, said: &Claim) -> Range<usize> {
    pattern!(BREAK = r"[,;]\s+|[，；。]\s*|\.\s+");
    let breaks: Vec<Range<usize>> = BREAK.find_iter(text).map(|found| found.range()).collect();
    let starts = std::iter::once(0).chain(breaks.iter().map(|gap| gap.end));
    let clauses = starts.zip(breaks.iter().map(|gap| gap.start).chain([text.len()])).map(|(start, end)| start..end);
    // A clause must not end inside brackets or markup.
    let is_whole = |clause: &Range<usize>| {
        let count = |marks: &[char]| text[clause.clone()].matches(marks).count();
        count(&['(', '（', '[']) == count(&[')', '）', ']']) && count(&['`']) % 2 == 0 && count(&['*']) % 4 == 0
    };
    // A note that lifts a restriction also overturns the clause that words it another way.
    let is_touched =
        |clause: Claim| !clause.terms.is_disjoint(&said.terms) || (clause.has(Cue::Access) && said.has(Cue::Access));
    let touched: Vec<Range<usize>> = clauses.filter(|clause| is_touched(Claim::new(&text[clause.clone()]))).collect();
    touched
        .first()
        .zip(touched.last())
        .map(|(first, last)| first.start..last.end)
        .filter(is_whole)
        .unwrap_or(0..text.len())
}

/// A row with the note's statement in the cell that it is about. Where that is unclear, no cell is overwritten.
fn restate_row(entry: &Statement, held: &Claim, said: &Claim, new: &str) -> String {
    let (text, cells) = (&entry.fragment.text, inline::cells(&entry.fragment.text));
    let overlap = |cell: &&Claim| cell.terms.difference(&cell.key).filter(|term| said.terms.contains(*term)).count();
    let about = entry
        .claims
        .iter()
        .skip(1)
        .filter(|cell| overlap(cell) > 0)
        .max_by_key(|cell| (overlap(cell), cell.cell == held.cell));
    let new = in_place(entry.fragment, new);
    // Chinese has no capitals to mark a name, but the words after 搬到 or 改成 are the new value.
    let after_cue =
        Cue::NewValue.places(&said.folded.text).filter(|cue| !said.folded.text[cue.clone()].is_ascii()).map(|cue| {
            said.text[said.folded.source(cue).end..]
                .chars()
                .take_while(|c| is_cjk(*c) && *c != '了')
                .collect::<String>()
        });
    let value = after_cue.into_iter().find(|value| (2..=6).contains(&value.chars().count()));
    match about.and_then(|cell| cells.get(cell.cell?)) {
        Some(cell) => [&text[..cell.start], value.as_ref().unwrap_or(&new), &text[cell.end..]].concat(),
        None => {
            let end = held.cell.and_then(|cell| cells.get(cell)).or(cells.last()).map_or(text.len(), |cell| cell.end);
            [&text[..end], " → ", &new, &text[end..]].concat()
        }
    }
}

/// The entry with the note's statement in place of its own. Its tag and its label stay.
pub fn restate(entry: &Statement, held: &Claim, note: &Statement, said: &Claim) -> String {
    let (fragment, text) = (entry.fragment, entry.fragment.text.as_str());
    // Of a long line, only the clause that has most to do with the entry.
    let shared = |claim: &&Claim| {
        let is_known = |term: &&String| entry.whole().terms.contains(*term) || entry.subject_terms.contains(*term);
        (claim.terms.iter().filter(is_known).count(), std::ptr::eq(*claim, said), claim.states_change())
    };
    let clause = note.claims.iter().skip(1).filter(|claim| weight(&claim.text) <= MAX_WEIGHT).max_by_key(shared);
    let is_long = weight(&note.whole().text) > MAX_WEIGHT;
    let stands_alone =
        coverage(&held.key, &said.terms) >= 0.5 && !said.has(Cue::Dangling) && weight(&said.text) <= MAX_WEIGHT;
    let source = if stands_alone { said } else { clause.filter(|_| is_long).unwrap_or(note.whole()) };
    pattern!(CONJUNCTION = r"^(?:so|and|but|then) |^(?:所以|但是|然後|然后|另外)");
    let mut new = lasting(&CONJUNCTION.replace(&source.text, ""));
    if fragment.shape == Shape::Row {
        return restate_row(entry, held, said, &new);
    }
    let mut part = editable(fragment, text, None);
    part.start += text[part.clone()].len() - text[part.clone()].trim_start().len();
    let sentence = text[part.clone()].find(&held.text).filter(|_| held.text != entry.whole().text && weight(text) > 90);
    if let Some(at) = sentence {
        part = part.start + at..part.start + at + held.text.len();
    } else if let Some((_, start)) =
        label_of(&text[part.clone()]).filter(|(end, _)| !text[part.start..part.start + end].contains(" is "))
    {
        part.start += start;
        new = label_of(&new)
            .filter(|_| coverage(&source.key, &held.key) > 0.5)
            .map_or(new.clone(), |(_, start)| new[start..].to_owned());
    }
    let touched = touched_clauses(&text[part.clone()], source);
    part = part.start + touched.start..part.start + touched.end;
    let old = &text[part.clone()];
    new = in_case_of(old, &new);
    let stop = if old.ends_with(['.', '。']) { if new.contains(is_cjk) { "。" } else { "." } } else { "" };
    // Bold that opened before the replaced part still has to close.
    let close = if text[..part.start].matches("**").count() % 2 == 1 && old.contains("**") { "**" } else { "" };
    [&text[..part.start], new.trim_end_matches(['.', '。']), stop, close, &text[part.end..]].concat()
}
