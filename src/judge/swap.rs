//! Whether an entry is true once one of its values is swapped for the note's, and nothing else changes.

use super::pair::Pair;
use crate::claims::measures::MeasureKind;
use crate::claims::{Claim, Measure, Statement, Token};
use crate::text::{Cue, pattern};

pub fn is_safe(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> bool {
    let is_whole = |line: &Statement, claim: &Claim| !is_listed(line, claim) && !is_part_of_a_number(line, claim);
    is_whole(pair.entry, in_entry)
        && is_whole(pair.note, in_note)
        && !is_tied_to_another_value(pair.entry, in_entry)
        && !has_other_neighbours(pair, in_entry, in_note)
        && !changes_another_too(pair, in_entry, in_note)
        && !says_less(pair, in_entry, in_note)
}

fn before<'s>(line: &'s Statement, claim: &Claim) -> &'s str {
    &line.fragment.text[..claim.span.start]
}

fn after<'s>(line: &'s Statement, claim: &Claim) -> &'s str {
    &line.fragment.text[claim.span.end..]
}

fn is_of_kind(claim: &Claim, kind: MeasureKind) -> bool {
    claim.measure().is_some_and(|value| value.kind == kind)
}

/// One of "Monday, Wednesday" or of "3 (A, B and C)" cannot change alone. The slash of "$45/month" lists nothing.
fn is_listed(line: &Statement, claim: &Claim) -> bool {
    pattern!(
        LIST_AFTER = r"^\s*(?:[、+&]|[-–~/]\s*\d|[个個]?\s*[)）]?[*:： ]*[(（][^)）]*[,，、]|[个個][)）][*:： ]*\S)"
    );
    pattern!(LIST_BEFORE = r"(?:[、/+&]\s*|\d[-–~])$");
    let weekdays = line.claims.iter().filter(|own| is_of_kind(own, MeasureKind::Weekday) && own.holds());
    let has_other_day = is_of_kind(claim, MeasureKind::Weekday) && weekdays.count() > 1;
    let has_other_name = claim.measure().is_none() && after(line, claim).trim_start().starts_with('/');
    has_other_day
        || has_other_name
        || LIST_AFTER.is_match(after(line, claim))
        || LIST_BEFORE.is_match(before(line, claim))
}

/// A sign, or more digits, as in "1 350" and "1萬9500".
fn is_part_of_a_number(line: &Statement, claim: &Claim) -> bool {
    pattern!(MORE_BEFORE = r"(?:(?:^|[^\w])[-−–±]|[负負]|\d[ '’_万萬亿億千百])$");
    pattern!(MORE_AFTER = r"^(?:[ '’_]?\d|[,.]\d|[千百亿億]| ?(?:million|billion|thousand)\b)");
    claim.measure().is_some() && (MORE_BEFORE.is_match(before(line, claim)) || MORE_AFTER.is_match(after(line, claim)))
}

/// A port is also in its address, a date has its weekday, and a start has its end.
fn is_tied_to_another_value(entry: &Statement, in_entry: &Claim) -> bool {
    let port = format!(":{}", entry.written(&in_entry.span));
    let is_in_address = entry.fragment.text.match_indices(&port).any(|(at, _)| at + 1 != in_entry.span.start);
    let has = |kind: MeasureKind| entry.claims.iter().any(|claim| is_of_kind(claim, kind));
    let is_a_named_day = (is_of_kind(in_entry, MeasureKind::Date) && has(MeasureKind::Weekday))
        || (is_of_kind(in_entry, MeasureKind::Weekday) && has(MeasureKind::Date));
    let is_end_of_range = entry.tokens.windows(3).any(|range| {
        let ends = range[0].measure().zip(range[2].measure());
        let is_range = ends.is_some_and(|(first, last)| first.kind == last.kind) && range[1].cues.has(Cue::Until);
        is_range && range.iter().any(|token| token.span == in_entry.span)
    });
    is_in_address || is_a_named_day || is_end_of_range
}

/// "MySQL 8" and "Postgres 16", "9:30 PT" and "13:00 ET", or "$45/month" and "$12/week" differ in more than a number.
fn has_other_neighbours(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> bool {
    let name_before = |line: &Statement, claim: &Claim| -> Option<Token> {
        line.tokens.iter().rfind(|token| token.span.end <= claim.span.start).filter(|token| token.is_name()).cloned()
    };
    let unit_after = |line: &Statement, claim: &Claim| -> Option<Token> {
        let mut rest = line.tokens.iter().filter(|token| token.span.start >= claim.span.end);
        let next = rest.next()?;
        if next.is_mark("/") || next.text == "per" { rest.next() } else { Some(next).filter(|next| next.is_name()) }
            .cloned()
    };
    let is_new = |token: Token| token.words.share_in(&pair.entry.mentions) < 0.99;
    in_note.measure().is_some()
        && (name_before(pair.note, in_note)
            .is_some_and(|name| is_new(name) && name_before(pair.entry, in_entry).is_some())
            || unit_after(pair.note, in_note).is_some_and(is_new))
}

/// Whether the note's clause also differs in a second value of the entry's.
fn changes_another_too(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> bool {
    let others_in_note = others_in_clause(pair.note, in_note);
    others_in_clause(pair.entry, in_entry).iter().any(|other| {
        others_in_note.iter().any(|new| new.is_comparable(other))
            && !others_in_note.iter().any(|new| new.agrees_with(other))
    })
}

fn others_in_clause<'s>(line: &'s Statement, claim: &Claim) -> Vec<&'s Measure> {
    let span = line.clause_of(claim).map(|clause| clause.span(&line.tokens)).unwrap_or_default();
    let others = line.measures().filter(|(other, _)| other.holds() && other.span != claim.span);
    others.filter(|(other, _)| span.contains(&other.span.start)).map(|(_, value)| value).collect()
}

/// Whether the note's value lacks the year, the digits or the several parts that the entry's has.
fn says_less(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> bool {
    let Some((old, new)) = in_entry.measure().zip(in_note.measure()) else { return false };
    let has_digits = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let drops_year = old.kind == MeasureKind::Date && old.qualifier.is_some() && new.qualifier.is_none();
    let is_several = |value: &Measure| !value.is_address() && value.norm.contains(['/', '+']);
    drops_year
        || (is_several(old) && !is_several(new))
        || (has_digits(pair.entry.written(&in_entry.span)) && !has_digits(pair.note.written(&in_note.span)))
}
