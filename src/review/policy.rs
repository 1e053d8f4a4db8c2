//! suggestions/POLICY.md: what is muted, and how tasks rank. The file is the only place that holds it.

use super::folder::ReportFolder;
use super::suggestion::{Risk, Suggestion, SuggestionKind};
use crate::secrets;
use crate::store::Tier;
use crate::text::{fold, one_line, pattern};
use crate::workspace::layout::POLICY_FILE;
use crate::workspace::markdown;

/// A kind of suggestion that is not shown under one heading.
#[derive(Clone)]
struct Mute {
    kind: SuggestionKind,
    /// Folded.
    heading: String,
}

/// Where the tasks that have a word go.
#[derive(Clone)]
pub struct TaskRank {
    pub word: String,
    /// `None` ignores them.
    pub tier: Option<Tier>,
}

#[derive(Clone, Default)]
pub struct Policy {
    mutes: Vec<Mute>,
    pub task_ranks: Vec<TaskRank>,
}

impl Policy {
    pub fn read(folder: ReportFolder) -> Self {
        let mut policy = Self::default();
        for (line, number) in folder.read(POLICY_FILE).unwrap_or_default().lines().zip(1..) {
            let rule = markdown::body(line);
            if let Some(mute) = Mute::parse(rule) {
                policy.mutes.push(mute);
            } else if let Some(rank) = TaskRank::parse(rule) {
                policy.task_ranks.push(rank);
            } else if markdown::opening(line).is_item {
                let forms = "`mute KIND under \"HEADING\"` or `rank tasks about \"WORD\" as TIER`";
                folder.warnings.add(format!("{}:{number} is not a rule; write {forms}", folder.path_of(POLICY_FILE)));
            }
        }
        policy
    }

    pub fn mutes(&self, item: &Suggestion) -> bool {
        let covers = |mute: &Mute| mute.kind == item.kind && mute.heading == fold(&as_in_rule(item.heading()));
        item.risk == Risk::Low && self.mutes.iter().any(covers)
    }
}

impl Mute {
    fn parse(rule: &str) -> Option<Self> {
        pattern!(MUTE = r#"(?i)^mute (?<kind>\w+?)s? under ["“「](?<heading>.*)["”」]"#);
        let found = MUTE.captures(rule)?;
        let kind = serde_json::from_value(found["kind"].to_lowercase().into()).ok()?;
        Some(Self { kind, heading: fold(&found["heading"]) })
    }
}

impl TaskRank {
    fn parse(rule: &str) -> Option<Self> {
        pattern!(RANK = r#"(?i)^rank tasks about ["“「](?<word>.+)["”」] as (?<tier>high|medium|low|ignored)"#);
        let found = RANK.captures(rule)?;
        let tier = serde_json::from_value(found["tier"].to_lowercase().into()).ok();
        Some(Self { word: found["word"].to_owned(), tier })
    }

    /// As the file has it.
    pub fn rule(&self) -> String {
        let tier = self.tier.map_or_else(|| "ignored".to_owned(), |tier| tier.to_string());
        format!("rank tasks about \"{}\" as {tier}", as_in_rule(&self.word))
    }
}

/// The rule that would mute a suggestion and those like it.
pub fn mute_rule(item: &Suggestion) -> String {
    format!("mute {} under \"{}\"", item.kind, as_in_rule(item.heading()))
}

fn as_in_rule(words: &str) -> String {
    one_line(&secrets::mask(words)).replace('<', "‹")
}
