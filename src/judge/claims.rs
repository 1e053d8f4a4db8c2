//! A fragment as claims: its clauses or cells, each with its terms, names, values and cues.

use std::collections::BTreeSet;
use std::ops::Range;

use super::values::{self, Value};
use crate::recall::Vector;
use crate::text::terms::{self, Kind, Terms};
use crate::text::{Cue, Cues, Folded, blanked, fold, is_cjk, is_stop, pattern, weight};
use crate::workspace::{Fragment, Place, Shape, dates, inline};

const MAX_CLAIMS: usize = 12;
const MAX_CLAIM_CHARS: usize = 600;

#[derive(Clone, Debug)]
pub struct Name {
    pub folded: String,
    /// In the claim's folded text.
    pub place: Range<usize>,
    pub is_old: bool,
}

pub struct Claim {
    pub text: String,
    pub folded: Folded,
    /// Without values and words of change. Chinese characters count alone as well as in pairs.
    pub terms: Terms,
    /// The terms of what it is about: its label, or else its first words.
    pub key: Terms,
    pub has_label: bool,
    pub values: Vec<Value>,
    pub names: Vec<Name>,
    /// The table column that it stands in.
    pub cell: Option<usize>,
    cues: Cues,
    /// Its embedding alone, and with its heading.
    pub vectors: [Vector; 2],
}

fn terms_of(folded: &str) -> Terms {
    let mut found = Terms::new();
    terms::each(folded, |term, kind| {
        if kind != Kind::Stop {
            found.insert(term.to_owned());
        }
    });
    found
}

/// Where the label of "Label: text" ends, and where the text starts.
pub fn label_of(text: &str) -> Option<(usize, usize)> {
    pattern!(LABEL = r"^([^:：,，。;；—]{1,60}?)(?:\*\*)?(?::(?:\*\*)?\s|：(?:\*\*)?| — )\s*");
    let found = LABEL.captures(text).filter(|found| weight(&found[1]) <= 40 && found[0].len() < text.len())?;
    Some((found[1].len(), found[0].len()))
}

fn names_in(text: &str, folded: &Folded, values: &[Value]) -> Vec<Name> {
    pattern!(WORD = r"[a-z][a-z0-9]*(?:[-_.+][a-z0-9]+)*\+*");
    let is_chinese = text.contains(is_cjk);
    let mut names: Vec<Name> = Vec::new();
    for word in WORD.find_iter(&folded.text) {
        let written = &text[folded.source(word.range())];
        let is_first = folded.text[..word.start()].trim_end().is_empty() || folded.text[..word.start()].ends_with(". ");
        let is_verb = is_first && ["ed", "ing", "s"].iter().any(|ending| written.ends_with(ending));
        let is_marked = written.contains(|c: char| c.is_ascii_digit() || c == '_' || c == '.')
            || folded.text[..word.start()].ends_with('`');
        let is_name = is_chinese || is_marked || (written.contains(char::is_uppercase) && !is_verb);
        if !is_name || is_stop(word.as_str()) || values.iter().any(|value| value.place.contains(&word.start())) {
            continue;
        }
        let joined = names.pop_if(|last| &folded.text[last.place.end..word.start()] == " " && last.place.start > 0);
        let place = joined.map_or(word.start(), |last| last.place.start)..word.end();
        names.push(Name {
            folded: folded.text[place.clone()].to_owned(),
            is_old: values::is_given_up(&folded.text, &place),
            place,
        });
    }
    names
}

impl Claim {
    pub fn new(text: &str) -> Self {
        let text: String = text.trim().chars().take(MAX_CLAIM_CHARS).collect();
        let folded = Folded::new(&text);
        let values = values::find(&folded.text);
        let changes = [Cue::Change, Cue::Onward, Cue::Ended].into_iter().flat_map(|cue| cue.places(&folded.text));
        let bare = blanked(&folded.text, values.iter().map(|value| value.place.clone()).chain(changes));
        let label = label_of(&text).map(|(end, _)| terms_of(&fold(&text[..end])));
        let words = terms::words(&bare).into_iter().filter(|word| !is_stop(word.0));
        let opening = words.take(if text.contains(is_cjk) { 4 } else { 2 }).last().map_or(0, |word| word.1.end);
        Self {
            terms: terms_of(&bare),
            has_label: label.is_some(),
            key: label.unwrap_or_else(|| terms_of(&bare[..opening])),
            names: names_in(&text, &folded, &values),
            cues: Cues::of(&folded.text),
            cell: None,
            vectors: Default::default(),
            values,
            folded,
            text,
        }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.cues.has(cue)
    }

    pub fn has_arrow(&self) -> bool {
        ["→", "->", "=>"].iter().any(|arrow| self.text.contains(arrow))
    }

    pub fn states_change(&self) -> bool {
        self.has(Cue::Change) || self.has(Cue::Ended) || self.has(Cue::Onward) || self.has_arrow()
    }

    pub fn is_negative(&self) -> bool {
        self.has(Cue::Negation) || self.has(Cue::Off) || self.has(Cue::Ended)
    }

    /// The terms just before and after a value, which say what it is the value of.
    pub fn around(&self, value: &Value) -> Terms {
        let (text, place) = (&self.folded.text, &value.place);
        let near = text.floor_char_boundary(place.start.saturating_sub(18))
            ..text.ceil_char_boundary(text.len().min(place.end + 12));
        terms_of(&text[near]).intersection(&self.terms).cloned().collect()
    }

    /// The text as it was written at a place in the folded text.
    pub fn written(&self, place: &Range<usize>) -> &str {
        &self.text[self.folded.source(place.clone())]
    }

    pub fn mentions(&self, name: &Name) -> bool {
        name.folded.split(' ').any(|word| terms::find_word(&self.folded.text, word).is_some())
    }

    /// A value of this entry, and the different one that a note gives in its place.
    pub fn clash<'a>(&'a self, said: &'a Self) -> Option<(&'a Value, &'a Value)> {
        let current = || said.values.iter().filter(|new| !new.is_old);
        let pairs =
            self.values.iter().filter(|old| !old.is_old && !current().any(|new| new.equals(old))).flat_map(|old| {
                let is_new = |new: &&Value| !self.values.iter().any(|held| held.equals(new));
                let given_up = said.values.iter().find(|named| named.is_old && named.equals(old));
                let fits = move |new: &&Value| {
                    new.is_comparable(old)
                        || given_up.is_some_and(|named| named.is_comparable(new) || new.kind.is_empty())
                };
                current()
                    .filter(is_new)
                    .filter(fits)
                    .map(move |new| (given_up.is_none(), old.kind.is_empty(), old, new))
            });
        pairs.min_by_key(|pair| (pair.0, pair.1)).map(|pair| (pair.2, pair.3))
    }
}

/// Sentences, or with `commas` also the clauses within them.
fn split(text: &str, commas: bool) -> Vec<&str> {
    pattern!(SENTENCE = r"[;；。！!]\s*|\.\s+| — ");
    pattern!(CLAUSE = r"[;；。！!，、：]\s*|[.,:]\s+(?:and |but |then )?| — ");
    let parts = if commas { CLAUSE.split(text) } else { SENTENCE.split(text) };
    parts.map(str::trim).filter(|part| weight(part) >= 12).collect()
}

pub struct Statement<'a> {
    pub fragment: &'a Fragment,
    /// The whole line first, then its parts.
    pub claims: Vec<Claim>,
    /// The nearest thing above it that may be its subject: its parent item, its heading or its page.
    pub subject: String,
    pub subject_terms: Terms,
    /// The terms of everything above it.
    pub context: Terms,
    pub context_cues: Cues,
    /// Whether that subject is one particular thing, as opposed to a category such as "Tools".
    pub has_own_subject: bool,
}

impl<'a> Statement<'a> {
    pub fn new(fragment: &'a Fragment) -> Self {
        let is_note = fragment.path.place().day().is_some();
        let page = (fragment.path.place() == Place::Topic).then(|| fragment.path.stem().replace(['-', '_'], " "));
        let above = fragment.context();
        let parts: Vec<&str> = above.split(" › ").filter(|part| !part.is_empty()).collect();
        let subject = match (parts.as_slice(), &fragment.parent) {
            ([.., heading, parent], Some(_)) if weight(parent) < 30 => format!("{heading} {parent}"),
            ([.., last], _) => (*last).to_owned(),
            _ => page.clone().unwrap_or_default(),
        };
        let folded = fold(&format!("{above} {}", page.as_deref().unwrap_or_default()));
        let mut text = inline::without_source(&fragment.plain);
        let stamp = dates::stamp(text).filter(|_| !is_note);
        let unstamped = stamp.map(|stamp| {
            [&text[..stamp.place.start], &text[stamp.place.end..]].concat().replace("()", "").replace("（）", "")
        });
        text = unstamped.as_deref().map_or(text, |text| text.trim_start_matches([':', '：', ' ']));
        pattern!(CLOCK = r"^\[?\d{1,2}:\d\d\]?\s+");
        text = CLOCK.find(text).filter(|_| is_note).map_or(text, |clock| &text[clock.end()..]);
        let claims =
            if fragment.shape == Shape::Row { cell_claims(fragment, is_note) } else { clause_claims(text, is_note) };
        Self {
            fragment,
            claims,
            subject_terms: terms_of(&fold(&subject)),
            subject,
            context: terms_of(&folded),
            context_cues: Cues::of(&fold(&above)),
            has_own_subject: fragment.parent.is_some() || fragment.headings.len() > 2 || page.is_some(),
        }
    }

    pub fn whole(&self) -> &Claim {
        &self.claims[0]
    }

    /// A claim with its subject before it, for a model that sees nothing else.
    pub fn in_context(&self, claim: &Claim) -> String {
        if self.subject.is_empty() { claim.text.clone() } else { format!("{}: {}", self.subject, claim.text) }
    }

    /// Whether the line could state how things are: an open task or a question cannot.
    pub fn can_assert(&self) -> bool {
        !matches!(self.fragment.task(), Some((false, _))) && !self.whole().text.ends_with(['?', '？'])
    }

    /// Whether nothing in or above a claim marks it as a plan, a question, news, the past or a one-off.
    pub fn plainly_asserts(&self, claim: &Claim) -> bool {
        let hedges = [Cue::Plan, Cue::Question, Cue::Reported, Cue::Once, Cue::Past, Cue::Reverted];
        let is_hedged = hedges.into_iter().any(|cue| claim.has(cue) || self.whole().has(cue));
        self.can_assert()
            && !is_hedged
            && !self.context_cues.has(Cue::PlanHeading)
            && !self.context_cues.has(Cue::NewsHeading)
    }

    /// Whether the entry is filed under a date, as what happened on a day is.
    pub fn is_logged(&self) -> bool {
        let opens_with_date = |text: &str| dates::find(text).first().is_some_and(|date| date.place.start == 0);
        self.fragment.tag.is_none()
            && (opens_with_date(&self.fragment.plain) || !dates::find(self.fragment.heading()).is_empty())
    }

    /// Whether the entry records how things were on some day, which no later note can make untrue.
    pub fn is_snapshot(&self) -> bool {
        self.context_cues.has(Cue::SnapshotHeading)
            || (self.whole().has(Cue::SnapshotHeading) && self.fragment.plain.contains(|c: char| c.is_ascii_digit()))
    }
}

fn clause_claims(text: &str, is_note: bool) -> Vec<Claim> {
    let mut parts = vec![text];
    if weight(text) > if is_note { 40 } else { 90 } {
        parts.extend(split(text, false));
    }
    if is_note && weight(text) > 40 {
        parts.extend(split(text, true));
    } else if !is_note && label_of(text).is_none() {
        // Only an entry's first clause is sure to name its subject.
        parts.extend(split(text, true).first());
    }
    let mut seen = BTreeSet::new();
    parts.retain(|part| seen.insert(part.trim_end_matches(['.', '。'])));
    parts.into_iter().take(MAX_CLAIMS).map(Claim::new).collect()
}

/// A row as a whole, and for an entry each cell as "first cell, column: value".
fn cell_claims(row: &Fragment, is_note: bool) -> Vec<Claim> {
    let cells: Vec<String> = inline::cells(&row.text).into_iter().map(|cell| inline::plain(&row.text[cell])).collect();
    let (Some((first, rest)), Some(columns)) = (cells.split_first(), &row.columns) else {
        return vec![Claim::new(&row.plain)];
    };
    let own =
        cells.iter().zip(columns.iter()).enumerate().skip(1).filter(|(_, (cell, _))| !is_note && !cell.is_empty());
    let own = own.map(|(at, (cell, column))| Claim {
        cell: Some(at),
        key: terms_of(&fold(first)),
        ..Claim::new(&format!("{first} {column}: {cell}"))
    });
    std::iter::once(Claim::new(&format!("{first}: {}", rest.join(", ")))).chain(own).take(MAX_CLAIMS).collect()
}
