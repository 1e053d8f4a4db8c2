//! Turns repeated answers into rules for the policy. `learn_after` is how many different answers that takes.

use std::collections::BTreeSet;

use anyhow::Result;

use super::folder::ReportFolder;
use super::policy::{TaskRank, mute_rule};
use super::suggestion::{Risk, Suggestion};
use crate::base::TaskId;
use crate::history::Writer;
use crate::store::Store;
use crate::text::{Language, phrase};
use crate::workspace::layout::POLICY_FILE;

/// Counts a rejection towards a mute rule. The rule is only ever proposed, as it would hide what nobody has seen.
pub(super) fn count_rejection(store: &Store, item: &Suggestion, learn_after: u16, folder: ReportFolder) -> Result<()> {
    let rule = mute_rule(item);
    store.add_vote(&rule, &item.id)?;
    if store.votes_for(&rule)? == learn_after {
        folder
            .warnings
            .add(format!("to see no more of these, add this line to {}: - {rule}", folder.path_of(POLICY_FILE)));
    }
    Ok(())
}

/// The mute rules that enough rejections speak for, and that would hide one of these suggestions.
pub fn proposed_mutes(store: &Store, open: &[&Suggestion], learn_after: u16) -> Result<BTreeSet<String>> {
    let mut rules = BTreeSet::new();
    for item in open.iter().filter(|item| item.risk == Risk::Low) {
        let rule = mute_rule(item);
        if store.votes_for(&rule)? >= learn_after {
            rules.insert(rule);
        }
    }
    Ok(rules)
}

/// Counts a correction of a task towards each of some ranks, the most telling first, until one becomes a rule. The
/// counts then start again, so that a line which the user deletes does not come straight back.
pub fn count_correction(
    writer: &Writer,
    task: &TaskId,
    ranks: &[TaskRank],
    learn_after: u16,
    language: Language,
) -> Result<()> {
    let store = writer.history.store;
    let rules: Vec<String> = ranks.iter().map(TaskRank::rule).collect();
    for rule in &rules {
        store.add_vote(rule, task)?;
        if store.votes_for(rule)? >= learn_after && add_to_policy(writer, rule, language)? {
            return rules.iter().try_for_each(|rule| store.clear_votes(rule));
        }
    }
    Ok(())
}

/// Says whether the policy has the rule now. A file that cannot be decoded is left alone.
fn add_to_policy(writer: &Writer, rule: &str, language: Language) -> Result<bool> {
    let folder = ReportFolder::of(writer);
    let text = if folder.has(POLICY_FILE)? {
        folder.read(POLICY_FILE)
    } else {
        Some(format!("# {}\n\n{}\n\n", phrase(language, "policy", &[]), phrase(language, "policy-intro", &[])))
    };
    let Some(text) = text else { return Ok(false) };
    if !text.contains(rule) {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        folder.write(writer, POLICY_FILE, &format!("{text}{gap}- {rule}\n"))?;
        folder.warnings.add(format!("added to {}: {rule}", folder.path_of(POLICY_FILE)));
    }
    Ok(true)
}
