//! The list of the rules, and the first one that applies to a pair.

use super::rule::Rule;
use super::{
    access_widened, ended, new_count, new_default, new_name, new_value, permission_widened, reversed, same_frame,
    stated_change, status_moved, trouble_over,
};
use crate::claims::Statement;
use crate::judge::edit;
use crate::judge::order::Order;
use crate::judge::pair::Pair;
use crate::judge::verdict::{Conflict, Mending, Reason};
use crate::layout::Role;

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

/// What the first rule that applies finds. `order` says when the note was written, beside the entry.
pub fn first_conflict<'s>(pair: &Pair<'_, 's>, order: Order) -> Option<Conflict<'s>> {
    let applies = |rule: &&Rule| is_in_order(rule, pair, order) && may_contradict(rule, pair.entry);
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

fn is_in_order(rule: &Rule, pair: &Pair, order: Order) -> bool {
    match order {
        Order::Later => rule.shows_order || !pair.note.is_record,
        Order::Unknown => rule.shows_order,
        Order::Earlier => false,
    }
}

/// A record stays true, but for what it leaves open: that is a claim about today, wherever it stands.
fn may_contradict(rule: &Rule, entry: &Statement) -> bool {
    let is_about_open_work = [status_moved::RULE.name, trouble_over::RULE.name].contains(&rule.name);
    !entry.is_record || (is_about_open_work && entry.role == Role::Core)
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::judge::{Briefing, Judge, Memory, RuleJudge, Unjudged};
    use crate::workspace::Document;

    /// Each finding, as its rule and the mended entry.
    fn verdicts(entry: &str, note: &str) -> Vec<String> {
        let document = |path: &str, text: &str| {
            let bullet = if text.starts_with(['#', '|', '-']) { "" } else { "- " };
            Document::sample(path, &format!("{bullet}{}\n", text.replace(" // ", "\n")))
        };
        let core = document("MEMORY.md", entry);
        let note = document("memory/2026-03-09.md", note);
        let entries: Vec<_> = Statement::each_of(&core, Role::Core).collect();
        let notes: Vec<_> = Statement::each_of(&note, Role::Note).collect();
        let memory = Memory::of_earlier_lines(&entries);
        let mut judge = RuleJudge { engine: crate::config::Engine::Rules };
        let lines = Unjudged { entries: &[], notes: &notes.iter().collect::<Vec<_>>() };
        let found = judge.judge(&memory, lines, &Briefing::default()).unwrap().unwrap().conflicts;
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
