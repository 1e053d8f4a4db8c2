//! The note gives another amount, time, version or address for the same subject. The old one need be in no note.

use super::rule::{Clash, Rule};
use crate::claims::measures::MeasureKind;
use crate::claims::{Claim, Clause, Measure, Stage, Statement, Token};
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::topic::shared_topic;
use crate::text::Cue;
use crate::workspace::Shape;

pub const RULE: Rule = Rule { name: "new-value", find, score: 0.7, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let mut best: Option<(f32, &Claim, &Claim)> = None;
    for (in_note, new) in
        pair.note.measures().filter(|(in_note, _)| in_note.holds() && !in_note.cues.has(Cue::Addition))
    {
        for (in_entry, old) in pair.entry.measures().filter(|(in_entry, _)| in_entry.holds()) {
            if !old.is_comparable(new) || old.agrees_with(new) || !can_replace(pair, in_entry, in_note) {
                continue;
            }
            let fit = in_the_same_words(pair, in_entry, in_note)
                .or_else(|| in_other_words(pair, in_entry, in_note))
                .or_else(|| as_the_same_tally(pair, in_entry, in_note))
                .or_else(|| as_the_same_slot(pair, in_entry, in_note));
            if let Some(fit) = fit.filter(|fit| best.is_none_or(|(best, ..)| *fit > best)) {
                best = Some((fit, in_entry, in_note));
            }
        }
    }
    best.map(|(_, in_entry, in_note)| Clash::of_values(pair, in_entry, in_note))
}

/// Whether the note's value is a setting that could take the place of the entry's, whatever their subjects.
fn can_replace(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> bool {
    let Some((old, new)) = in_entry.measure().zip(in_note.measure()) else { return false };
    let is_unsettled = pair.note.stages().any(|(_, stage)| matches!(stage, Stage::Planned | Stage::Waiting));
    let is_an_exception = pair.note.cues.has(Cue::Former)
        && !pair.note.cues.has_any(&[Cue::Change, Cue::Onward])
        && pair.note.tokens.iter().any(Token::is_past_verb);
    let is_reading = is_unsettled || is_an_exception || (in_note.cues.has(Cue::Snapshot) && !in_note.is_change);
    // A count of whole things does not turn into a price or a rate.
    let is_whole = |value: &Measure| value.amount().map(|number| number.fract() == 0.0);
    let is_another_sort = is_whole(old) == Some(true)
        && is_whole(new) == Some(false)
        && !in_entry.attribute.is_empty()
        && !in_note.is_change;
    let counts_other_things = !in_entry.attribute.is_empty()
        && !in_note.attribute.is_empty()
        && old.kind == MeasureKind::Number
        && in_entry.attribute.share_in(&pair.note.reach) < 0.5;
    // Versions only rise, so the entry is the newer line.
    let is_older_version = new.kind == MeasureKind::Version && new.parts() < old.parts() && !in_note.is_change;
    // "Effective 1 May" says since when the rest holds.
    let is_since_when =
        new.kind == MeasureKind::Date && follows(pair.note, in_note, Cue::Onward) && !in_note.cues.has(Cue::Verb);
    !is_reading
        && !is_since_when
        && !counts_other_things
        && !is_another_sort
        && !is_older_version
        && !starts_elsewhere(pair.note, old)
        && !names_another_value(pair, in_entry, in_note)
        && pair.is_news(in_entry, in_note)
}

/// Whether the word before the note's value stands before some other value of the entry, and not before this one.
fn names_another_value(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> bool {
    let word_before = |line: &Statement, claim: &Claim| {
        let token = line.tokens.iter().rfind(|token| token.span.end <= claim.span.start)?;
        token.is_content().then(|| token.text.clone())
    };
    let Some(name) = word_before(pair.note, in_note) else { return false };
    let is_named = |claim: &Claim| word_before(pair.entry, claim).as_ref() == Some(&name);
    !is_named(in_entry) && pair.entry.measures().any(|(other, _)| is_named(other))
}

fn follows(line: &Statement, claim: &Claim, cue: Cue) -> bool {
    line.tokens.iter().rfind(|token| token.span.end <= claim.span.start).is_some_and(|token| token.cues.has(cue))
}

/// A change from a third value is about something else, unless the entry's version has only fallen further behind.
fn starts_elsewhere(note: &Statement, old: &Measure) -> bool {
    let is_behind = |former: &Measure| old.kind == MeasureKind::Version && old.parts() < former.parts();
    note.measures().any(|(claim, former)| claim.is_former && former.is_comparable(old) && !is_behind(former))
}

/// How well the subjects fit, from 1 up, if they are worded alike.
fn in_the_same_words(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> Option<f32> {
    let fit = pair.fit(in_entry, in_note)?;
    let is_same = if in_note.is_change {
        fit.of_note >= 0.6 && fit.of_entry >= 0.3 && fit.shared > 0.0
    } else {
        let is_exact = fit.shared > 0.0 && fit.of_entry.min(fit.of_note) > 0.99;
        let is_close = fit.shared >= DISTINCT && fit.of_entry >= 0.7 && fit.of_note >= 0.6 && pair.umbrellas_agree();
        is_setting(pair, in_entry, in_note)
            && !pair.note.clause_of(in_note).is_some_and(|clause| is_anothers(pair, clause))
            && (is_exact || is_close)
            && pair.singles_out(&in_entry.subject.with(&in_entry.attribute).telling())
    };
    is_same.then_some(1.0 + fit.of_entry + fit.of_note)
}

/// How well the subjects fit, below 1, if the note is about this entry alone and the entry has one such value.
fn in_other_words(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> Option<f32> {
    let old = in_entry.measure()?;
    let clause = pair.note.clause_of(in_note)?;
    let topic = shared_topic(pair, clause)?;
    let is_the_only_one = pair.entry.measures().filter(|(_, own)| own.is_comparable(old)).count() == 1;
    let counts_the_same = in_entry.attribute.shared_with(&clause.words.as_mentions()) > 0.0;
    let is_as_long = old.norm.len() >= 3 && in_note.measure().is_some_and(|new| new.norm.len() == old.norm.len());
    let is_a_version =
        old.kind == MeasureKind::Number && pair.entry.cues.has(Cue::Version) && !pair.note.cues.has(Cue::Version);
    let is_typed = old.kind != MeasureKind::Number
        || counts_the_same
        || (in_note.attribute.is_empty() && (in_entry.attribute.is_empty() || is_as_long));
    let is_told = in_note.is_change
        || (in_note.cues.has(Cue::Change) && !in_note.cues.has(Cue::Switch))
        || pair.note.cues.has(Cue::Onward);
    let is_same = is_told
        || (is_setting(pair, in_entry, in_note)
            && topic.of_note.max(topic.of_entry) >= 0.4
            && !is_anothers(pair, clause));
    let is_an_aside = pair.entry.clause_of(in_entry).is_some_and(|clause| clause.is_aside) || clause.is_aside;
    (is_the_only_one && !is_an_aside && !is_a_version && is_typed && is_same).then_some(topic.of_note / 2.0)
}

/// A figure under the same label, near the entry's in size, is that figure on a later day, whatever the headings.
fn as_the_same_tally(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> Option<f32> {
    let old = in_entry.measure()?.amount()?;
    let new = in_note.measure()?.amount()?;
    // A port or a year has no comma, and counts nothing.
    let is_a_count = pair.entry.written(&in_entry.span).contains(',') || !in_entry.attribute.is_empty();
    let is_near = is_a_count && old >= 100.0 && (0.8..1.25).contains(&(new / old));
    let labels = [(pair.entry, in_entry), (pair.note, in_note)]
        .map(|(line, claim)| line.clause_of(claim).filter(|clause| clause.words.is_empty()));
    let [Some(in_entry), Some(in_note)] = labels else { return None };
    let is_alike = in_entry.label.share_in(&in_note.label.as_mentions()) >= 0.5
        && in_note.label.share_in(&pair.entry.reach) >= 0.5;
    (is_near && is_alike && !in_entry.label.telling().is_empty() && pair.singles_out(&in_entry.label.telling()))
        .then_some(0.5)
}

/// Two rows of timetables that open with the same job. A time that is not round is when it ran, not when it is due.
fn as_the_same_slot(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> Option<f32> {
    let is_the_only_time = |line: &Statement, claim: &Claim| {
        let mut times = line.measures().filter(|(_, value)| value.kind == MeasureKind::Time);
        let is_round = |(time, value): (&Claim, &Measure)| time.span == claim.span && value.norm.ends_with(['0', '5']);
        line.fragment.shape == Shape::Row && times.next().is_some_and(is_round) && times.next().is_none()
    };
    let job = &pair.entry.clause_of(in_entry)?.label;
    let named = &pair.note.clause_of(in_note)?.label;
    let is_the_same_job = job.telling().specificity() >= DISTINCT
        && job.are_all_in(&named.as_mentions())
        && named.are_all_in(&job.as_mentions());
    (is_the_same_job && is_the_only_time(pair.entry, in_entry) && is_the_only_time(pair.note, in_note)).then_some(0.5)
}

/// Whether the clause names an owner of its own, as in "the port at Ada's office".
fn is_anothers(pair: &Pair, clause: &Clause) -> bool {
    let is_unknown = |token: &Token| token.is_content() && token.words.shared_with(&pair.entry.reach) == 0.0;
    let is_foreign = |words: &[Token]| match words {
        [owner, mark] if mark.text == "的" => is_unknown(owner) && !owner.words.telling().is_empty(),
        [name, verb] if verb.text == "is" && name.is_name() => is_unknown(name),
        _ => words[0].text.ends_with("'s") && is_unknown(&words[0]),
    };
    let sentence = pair
        .note
        .clauses
        .iter()
        .filter(|other| other.sentence == clause.sentence && other.tokens.start <= clause.tokens.start);
    sentence.flat_map(|clause| pair.note.tokens_of(clause).windows(2)).any(is_foreign)
}

/// With no word of change, both must read as settings. Links, paths and times of events differ all the time.
fn is_setting(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> bool {
    let is_report = |line: &Statement, claim: &Claim| {
        let clause = line.clause_of(claim).map_or(&[][..], |clause| line.tokens_of(clause));
        line.stages().any(|(_, stage)| matches!(stage, Stage::Done | Stage::Dropped))
            || clause.iter().any(|token| token.is_past_verb() || token.cues.has(Cue::Happened))
            || line.cues.has(Cue::Stamp)
    };
    let is_pointer = in_entry.measure().is_some_and(|old| matches!(old.kind, MeasureKind::Link | MeasureKind::Path));
    let is_total = in_note.cues.has(Cue::Total);
    let is_under_a_limit = pair.entry.cues.has(Cue::Limit) && !pair.note.cues.has(Cue::Limit);
    !is_pointer
        && !pair.note.is_heading()
        && !is_under_a_limit
        && (is_total || (!is_report(pair.note, in_note) && !is_report(pair.entry, in_entry)))
}

const EXAMPLES: &str = "
The lease ends on 2026-06-30 << The lease ends on 2027-06-30 => The lease ends on 2027-06-30
Tokens last 30 days << Tokens last 30 seconds => Tokens last 30 seconds
The zoom factor is 1 << The zoom factor is 1.5 => The zoom factor is 1.5
The deposit is $500 << The deposit is €500 => The deposit is €500
Relay v1.4 on both hosts << **Host A:** v1.5 → **v1.9** ✅ => Relay v1.9 on both hosts
Standup is at 09:30 in room Oak << Standup moved to 10:00 => Standup is at 10:00 in room Oak
## Projects // ### Lantern // - **Port:** 8080 << ## Lantern deploy // - Port: 8443 => **Port:** 8443
日志保留 14 天 << 日志保留期改为 90 天 => 日志保留 90 天
## Shop // - **Subscribers:** 1,240 << ## Evening report // - Subscribers: 1,310 => **Subscribers:** 1,310
Database is MySQL 8 << Database switched to Postgres 16 => ask
Standup is at 9:30 PT << Standup moved to 13:00 ET => ask
Launch is on Friday, March 20 << Launch moved to March 24 => ask
Relay ports are 3000+5001 << Relay ports changed to 5443 => ask
Balance is -200 << Balance is now 300 => ask
Thermostat offset is 2 << Thermostat offset changed to -3 => ask
Rent is 1200 << Rent changed to 1 350 => ask
房租每月 18000 元 << 房租調整為 1萬9500 元 => ask
## Jobs // | Job | At | // |---|---| // | Stock report | 08:00 | << ## Night // ### All green // | Job | Due | Took | // |---|---|---| // | Stock report | 08:30 | 31s ✅ | => | Stock report | 08:30 |
Acme Holdings 200 shares << Acme Holdings 5.06
The wiki runs on MariaDB 10 on port 3307 << Upgraded the wiki to MariaDB 11; the port is unchanged => The wiki runs on MariaDB 11 on port 3307
Rent is $1200 << Rent increased by $50
房租每月 18000 元 << 房租調漲 500 元
房租每月 18000 元 << 小王的房租每月 12000 元
Daughter Mia is 7 << Mia's friend Leo is 8
Standup is at 09:30 << Tomorrow's standup moved to 10:00
**Before:** 19 alerts a day << Alerts cut from 19 to 2 a day
Parking permit: renew by 30 June << | Permit | Status | // |---|---| // | Parking permit | Effective 1 March |
The class holds 12 pupils at most << The class had 9 pupils
Holiday: March 23–27 << Holiday moved to March 25–29 => ask
Payroll runs on Tuesdays at 10:00 << Payroll runs on Thursdays at 08:30 => ask
Both kiosks run v3.2.14 << Kiosks still on v3.2.14, both missing fixes
## Projects // ### Lantern // - **Port:** 8080 << ## Beacon deploy // - Port: 8443
Redis listens on port 6379 << Caddy listens on port 8443
The staging cluster has 2 nodes << The production cluster has 6 nodes
Redis listens on port 6379 << Should Redis listen on port 7000?
## Review of 2 March // - Disk usage is 40% << Disk usage is 60%
| Day | Disk usage | // |---|---| // | 2026-03-02 | 40% | << Disk usage is 60%
";
