//! The named rules. Each has one file, which ends with what it must and must not flag.
//!
//! In the examples, `<<` parts the entry from the newer line, and `=>` gives the entry once it is mended, or `ask`.
//! A line with no `=>` must be flagged by no rule at all. `//` stands for a line break.

mod access_widened;
mod ended;
mod new_count;
mod new_default;
mod new_name;
mod new_value;
mod permission_widened;
mod reversed;
mod same_frame;
mod stated_change;
mod status_moved;
mod trouble_over;

use std::ops::Range;

use super::pair::{Order, Pair};
use super::{Conflict, Mending, Reason, Risk, edit};
use crate::claims::Claim;
use crate::text::{Cue, fold};
use crate::workspace::Role;

pub struct Rule {
    pub name: &'static str,
    find: fn(&Pair) -> Option<Clash>,
    /// How sure its findings are. The report shows the surest first.
    score: f32,
    /// The wording itself tells which line is the later one, as "done" comes after "planned".
    shows_order: bool,
    pub examples: &'static str,
}

/// The surest first.
pub const RULES: [Rule; 12] = [
    permission_widened::RULE,
    stated_change::RULE,
    status_moved::RULE,
    trouble_over::RULE,
    reversed::RULE,
    new_value::RULE,
    new_count::RULE,
    same_frame::RULE,
    new_name::RULE,
    new_default::RULE,
    ended::RULE,
    access_widened::RULE,
];

/// What a rule found in a pair.
struct Clash {
    contested: Range<usize>,
    reason: Reason,
    mending: Mending,
    is_explicit: bool,
    risk: Risk,
}

impl Clash {
    /// The note says outright that things have changed, and only the owner can word the edit.
    fn stated(contested: Range<usize>, reason: Reason) -> Self {
        Self { contested, reason, mending: Mending::Ask, is_explicit: true, risk: Risk::Low }
    }

    /// The note gives another value. That is a high risk only where the value itself grants or limits access.
    fn of_values(pair: &Pair, held: &Claim, said: &Claim) -> Self {
        let (reason, mending) = edit::swap_value(pair, held, said);
        let guards = |text: &str| Cue::Access.is_in(&fold(text));
        let is_risky = guards(pair.entry.written(&held.span)) && guards(pair.note.written(&said.span));
        let risk = if is_risky { Risk::High } else { Risk::Low };
        Self { contested: held.span.clone(), reason, mending, is_explicit: said.is_change, risk }
    }
}

/// What the first rule that applies finds. `order` says when the note was written, beside the entry.
pub fn first_conflict<'s>(pair: &Pair<'_, 's>, order: Order) -> Option<Conflict<'s>> {
    let applies = |rule: &&Rule| {
        let is_in_order = match order {
            Order::Later => rule.shows_order || !pair.note.is_record,
            Order::Unknown => rule.shows_order,
            Order::Earlier => false,
        };
        // A record stays true, but for what it leaves open: that is a claim about today, wherever it stands.
        let is_about_open_work = [status_moved::RULE.name, trouble_over::RULE.name].contains(&rule.name);
        is_in_order && (!pair.entry.is_record || (is_about_open_work && pair.entry.role == Role::Core))
    };
    let (rule, clash) = RULES.iter().filter(applies).find_map(|rule| Some((rule, (rule.find)(pair)?)))?;
    let has_secret = || pair.entry.fragment.has_secret() || pair.note.fragment.has_secret();
    let shows_secret = matches!(clash.reason, Reason::Value { .. }) && has_secret();
    Some(Conflict {
        entry: pair.entry,
        evidence: pair.note,
        rule: rule.name,
        score: rule.score,
        is_explicit: clash.is_explicit,
        risk: clash.risk,
        reason: if shows_secret { Reason::Differs } else { clash.reason },
        mending: if edit::is_superseded(pair, &clash.contested) { Mending::Retire } else { clash.mending },
        contested: Some(clash.contested).filter(|span| !span.is_empty()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Statement;
    use crate::judge::{Judge, Memory, RuleJudge};
    use crate::workspace::{Document, Role};

    /// Each finding, as its rule and the mended entry.
    fn verdicts(entry: &str, note: &str) -> Vec<String> {
        let document = |path: &str, text: &str| {
            let bullet = if text.starts_with(['#', '|', '-']) { "" } else { "- " };
            Document::parse(&path.into(), format!("{bullet}{}\n", text.replace(" // ", "\n")))
        };
        let (core, note) = (document("MEMORY.md", entry), document("memory/2026-03-09.md", note));
        let entries: Vec<_> = Statement::each_of(&core, Role::Core).collect();
        let notes: Vec<_> = Statement::each_of(&note, Role::Note).collect();
        let memory = Memory::new(&entries, &|_, _| Order::Later);
        let mut judge = RuleJudge { engine: crate::config::Engine::Rules };
        let found = judge.judge(&memory, &notes.iter().collect::<Vec<_>>()).unwrap().conflicts;
        found.iter().map(|found| format!("{}: {}", found.rule, found.mended().unwrap_or("ask".into()))).collect()
    }

    #[test]
    fn every_rule_meets_its_examples() {
        let mut failures = Vec::new();
        for rule in &RULES {
            let examples: Vec<&str> = rule.examples.lines().filter(|line| !line.is_empty()).collect();
            let flagged = examples.iter().filter(|example| example.contains(" => ")).count();
            assert!(flagged >= 2 && examples.len() - flagged >= 2, "{} needs examples for and against", rule.name);
            for example in examples {
                let (lines, mended) = example.split_once(" => ").map_or((example, None), |(a, b)| (a, Some(b)));
                let (entry, note) = lines.split_once(" << ").unwrap();
                let expected: Vec<String> = mended.iter().map(|mended| format!("{}: {mended}", rule.name)).collect();
                let found = verdicts(entry, note);
                failures.extend((found != expected).then(|| format!("{example}\n    got {found:?}")));
            }
        }
        assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    }
}
