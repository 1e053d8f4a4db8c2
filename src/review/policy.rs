//! suggestions/POLICY.md: what is muted, and how tasks rank. The file is the only place that holds it.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Kind, Suggestion, files, language, say};
use crate::history::Writer;
use crate::judge::Risk;
use crate::site::Site;
use crate::text::{fold, one_line, pattern};
use crate::workspace::{inline, secrets};

const FILE: &str = "POLICY.md";

#[derive(Default)]
pub struct Policy {
    /// Kinds of suggestion, and the folded heading under which they are not shown.
    muted: Vec<(Kind, String)>,
    /// A word, and the tier of the tasks that have it, or `ignored`.
    pub task_ranks: Vec<(String, String)>,
}

impl Policy {
    pub fn read(site: &Site) -> Self {
        pattern!(MUTE = r#"(?i)^mute (\w+?)s? under ["“「](.*)["”」]"#);
        pattern!(RANK = r#"(?i)^rank tasks about ["“「](.+)["”」] as (high|medium|low|ignored)"#);
        let mut policy = Self::default();
        for (at, line) in files::read(site, FILE).unwrap_or_default().lines().enumerate() {
            let opening = inline::opening(line);
            let rule = &line[opening.body..];
            let mute = MUTE.captures(rule).and_then(|found| {
                Some((serde_json::from_value(found[1].to_lowercase().into()).ok()?, fold(&found[2])))
            });
            match (mute, RANK.captures(rule)) {
                (Some(mute), _) => policy.muted.push(mute),
                (_, Some(found)) => policy.task_ranks.push((found[1].to_owned(), found[2].to_lowercase())),
                _ if opening.is_item => site.warn(format!(
                    "{}/{FILE}:{} is not a rule; write `mute KIND under \"HEADING\"` or `rank tasks about \"WORD\" as TIER`",
                    files::FOLDER,
                    at + 1
                )),
                _ => {}
            }
        }
        policy
    }

    pub fn mutes(&self, item: &Suggestion) -> bool {
        item.risk == Risk::Low
            && self.muted.iter().any(|(kind, heading)| *kind == item.kind && *heading == fold(&shown(item.heading())))
    }
}

fn shown(words: &str) -> String {
    one_line(&secrets::mask(words)).replace('<', "‹")
}

/// Counts one answer towards a rule, and writes the rule once enough different ones have. The count then starts
/// again, so a line that the user deletes does not come straight back. Says whether it wrote.
fn count_towards(writer: &Writer, rule: &str, answer: &str) -> Result<bool> {
    let (site, store) = (writer.site, writer.site.store()?);
    let mut answers: BTreeSet<String> = store.get("policy", rule)?.unwrap_or_default();
    answers.insert(answer.to_owned());
    if answers.len() < site.config.review.learn_after.into() {
        return store.set("policy", rule, &answers).map(|()| false);
    }
    let language = language(site)?;
    let exists = site.workspace.read(&format!("{}/{FILE}", files::FOLDER))?.is_some();
    let new = || {
        (!exists).then(|| format!("# {}\n\n{}\n\n", say(language, "policy", &[]), say(language, "policy-intro", &[])))
    };
    let Some(text) = files::read(site, FILE).or_else(new) else { return Ok(false) };
    if !text.contains(rule) {
        files::write(
            writer,
            FILE,
            &format!("{text}{}- {rule}\n", if text.ends_with('\n') || text.is_empty() { "" } else { "\n" }),
        )?;
        site.warn(format!("added to {}/{FILE}: {rule}", files::FOLDER));
    }
    store.unset("policy", rule).map(|()| true)
}

fn mute_rule(item: &Suggestion) -> String {
    format!("mute {} under \"{}\"", item.kind, shown(item.heading()))
}

/// Counts a rejection towards a mute rule. The rule is only ever proposed, as it would hide what nobody has seen.
pub(super) fn note_rejection(site: &Site, item: &Suggestion) -> Result<()> {
    let rule = mute_rule(item);
    let mut rejected: BTreeSet<String> = site.store()?.get("policy", &rule)?.unwrap_or_default();
    rejected.insert(item.id.clone());
    if rejected.len() == usize::from(site.config.review.learn_after) {
        site.warn(format!("to see no more of these, add this line to {}/{FILE}: - {rule}", files::FOLDER));
    }
    site.store()?.set("policy", &rule, &rejected)
}

/// The mute rules that enough rejections speak for, and that would hide one of these suggestions.
pub(super) fn proposed_mutes(site: &Site, open: &[&Suggestion]) -> BTreeSet<String> {
    let mut rules: BTreeSet<String> =
        open.iter().filter(|item| item.risk == Risk::Low).map(|item| mute_rule(item)).collect();
    let rejections = |rule: &str| site.store().ok()?.get::<BTreeSet<String>>("policy", rule).ok()?;
    rules.retain(|rule| rejections(rule).is_some_and(|ids| ids.len() >= site.config.review.learn_after.into()));
    rules
}

/// Counts a correction of a task under each of its words, the most telling first, until one makes a rule.
pub fn learn_from_task(writer: &Writer, id: &str, words: &[String], rank: &str) -> Result<()> {
    let rules: Vec<String> =
        words.iter().map(|word| format!("rank tasks about \"{}\" as {rank}", shown(word))).collect();
    for rule in &rules {
        if count_towards(writer, rule, id)? {
            return rules.iter().try_for_each(|rule| writer.site.store()?.unset("policy", rule));
        }
    }
    Ok(())
}
