//! All suggestions and their life cycle: observe, accumulate, verify, act.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use jiff::civil::Date;
use rusqlite::params;

use super::policy::Policy;
use super::{Kind, Phrase, Status, Step, Suggestion};
use crate::config::Job;
use crate::judge::{Risk, says_the_same};
use crate::problem::{nearest_hint, refused};
use crate::site::Site;
use crate::text::{fold, key_of, short_id};
use crate::workspace::{Document, WorkspacePath, dates};

/// A standing finding that ran out unanswered is raised again after this many times `review.open_days`.
const QUIET_PERIODS: i64 = 3;
const MAX_EVIDENCE: usize = 50;

/// Load it under the write lock if it is to be saved.
pub struct Book<'a> {
    site: &'a Site,
    items: BTreeMap<String, Suggestion>,
    stored: BTreeMap<String, Suggestion>,
    policy: Policy,
}

impl<'a> Book<'a> {
    pub fn load(site: &'a Site) -> Result<Self> {
        let rows: Vec<(String, String)> =
            site.store()?.rows("SELECT id, body FROM suggestions", [], |row| row.try_into())?;
        let items: BTreeMap<String, Suggestion> =
            rows.into_iter().map(|(id, body)| Ok((id, serde_json::from_str(&body)?))).collect::<Result<_>>()?;
        Ok(Self { site, stored: items.clone(), items, policy: Policy::read(site) })
    }

    /// Writes what changed. Call it inside a transaction.
    pub fn save(&self) -> Result<()> {
        self.items
            .values()
            .filter(|item| self.stored.get(&item.id) != Some(item))
            .try_for_each(|item| Self::save_one(self.site, item))
    }

    pub fn save_one(site: &Site, item: &Suggestion) -> Result<()> {
        site.store()?.run(
            "REPLACE INTO suggestions VALUES (?, ?, ?)",
            params![item.id, item.is_open(), serde_json::to_string(item)?],
        )
    }

    pub fn all(&self) -> impl Iterator<Item = &Suggestion> {
        self.items.values()
    }

    pub fn get(&self, id: &str) -> Option<&Suggestion> {
        self.items.get(id)
    }

    /// The suggestion with an id that a person typed.
    pub fn find(&self, id: &str) -> Result<&Suggestion> {
        self.get(&id.trim().to_lowercase()).ok_or_else(|| {
            let open = self.all().filter(|item| item.is_open()).map(|item| item.id.as_str());
            refused(
                format!("there is no suggestion `{id}`"),
                nearest_hint(id, open, "`memsleep review` lists the open ones."),
            )
        })
    }

    /// The open suggestions that the policy does not mute, best first.
    pub fn open(&self) -> Vec<&Suggestion> {
        let mut open: Vec<&Suggestion> = self.all().filter(|item| item.is_open() && !self.policy.mutes(item)).collect();
        let rank = |item: &Suggestion| (item.risk != Risk::High, item.kind, item.status != Status::Ready);
        open.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.score.total_cmp(&a.score)).then(b.opened.cmp(&a.opened)));
        open
    }

    /// The suggestions that are about the same thing as a finding.
    pub fn like<'b>(&'b self, finding: &'b Suggestion) -> impl Iterator<Item = &'b Suggestion> {
        self.all().filter(|item| {
            let is_reworded = || finding.kind == Kind::Promotion && says_the_same(&item.key, &finding.key);
            let is_same_line = || {
                item.target
                    .as_ref()
                    .zip(finding.target.as_ref())
                    .is_none_or(|(a, b)| a.id == b.id || a.heading == b.heading || item.is_standing)
            };
            item.kind == finding.kind && ((item.key == finding.key && is_same_line()) || is_reworded())
        })
    }

    /// Opens a suggestion for a finding, or adds the finding to the one that is open. Returns its id.
    pub fn add(&mut self, mut finding: Suggestion) -> Option<String> {
        let today = self.site.today();
        let open = self.like(&finding).find(|item| item.is_open()).map(|item| item.id.clone());
        if let Some(item) = open.and_then(|id| self.items.get_mut(&id)) {
            absorb(item, finding);
            return Some(item.id.clone());
        }
        let quiet_days = QUIET_PERIODS * i64::from(self.site.config.review.open_days);
        let covers = |closed: &Suggestion| match closed.status {
            Status::Rejected => {
                closed.new_value.as_deref().zip(finding.new_value.as_deref()).is_none_or(|(a, b)| fold(a) == fold(b))
            }
            _ if finding.is_standing => closed.lapsed.is_some_and(|day| dates::days(day, today) < quiet_days),
            _ => finding.evidence.iter().all(|new| closed.evidence.iter().any(|old| old.repeats(new))),
        };
        if self.like(&finding).any(covers) {
            return None;
        }
        let mut ids = (0_u32..)
            .map(|attempt| short_id(key_of([&finding.kind.to_string(), finding.key.as_str(), &attempt.to_string()])));
        finding.id = ids.find(|id| !self.items.contains_key(id))?;
        finding.opened = today;
        self.items.insert(finding.id.clone(), finding.clone());
        Some(finding.id)
    }

    /// Adds all that a job found, and closes its standing suggestions that it no longer finds.
    pub fn add_all(&mut self, job: Job, findings: Vec<Suggestion>) {
        let found: BTreeSet<String> = findings.into_iter().filter_map(|finding| self.add(finding)).collect();
        let gone = self
            .items
            .values_mut()
            .filter(|item| item.is_open() && item.is_standing && item.job == job && !found.contains(&item.id));
        gone.for_each(|item| item.close(Status::Obsolete, None));
    }

    pub fn close(&mut self, id: &str, remark: Phrase) {
        self.items.get_mut(id).into_iter().for_each(|item| item.close(Status::Obsolete, Some(remark.clone())));
    }

    /// Brings the open suggestions up to date with the calendar and the files.
    pub fn advance(&mut self) {
        let (site, today) = (self.site, self.site.today());
        let (limits, open_days) = (&site.config.reflect, site.config.review.open_days);
        let mut files = Files { site, read: HashMap::new() };
        for item in self.items.values_mut().filter(|item| item.is_open()) {
            let days: BTreeSet<Date> = item.evidence.iter().filter_map(|evidence| evidence.date).collect();
            let has_stood =
                |day: Option<Date>| day.is_some_and(|day| dates::days(day, today) >= limits.explicit_days.into());
            let is_explicit = item.evidence.iter().any(|evidence| evidence.is_explicit && has_stood(evidence.date));
            if item.risk == Risk::High || days.len() >= limits.confirm_days.into() || is_explicit {
                item.status = Status::Ready;
            }
            // A high risk, and a note that is held back from the archive, wait for an answer.
            let can_lapse = item.risk == Risk::Low && !(item.job == Job::Expire && item.kind == Kind::Promotion);
            if !files.follow(item) {
                item.close(Status::Obsolete, Some(Phrase::new("target-changed", &[])));
            } else if can_lapse && dates::days(item.opened, today) > open_days.into() {
                item.close(Status::Obsolete, Some(Phrase::new("lapsed", &[&open_days])));
                item.lapsed = Some(today);
            }
        }
    }
}

fn absorb(item: &mut Suggestion, finding: Suggestion) {
    let latest = |of: &Suggestion| of.evidence.iter().filter_map(|evidence| evidence.date).max();
    let is_news = finding.evidence.iter().any(|new| !item.evidence.iter().any(|old| old.repeats(new)))
        && latest(&finding) >= latest(item);
    // A later value wins. A later mention that gives none must also be surer.
    let is_better = finding.new_value.is_some() || (item.new_value.is_none() && finding.score > item.score);
    let edits = finding.is_standing || (item.kind == Kind::Contradiction && is_news && is_better);
    // A promotion that holds a note back is expire's from then on.
    if finding.job == Job::Expire && item.job != Job::Expire {
        (item.job, item.is_standing, item.reason) = (Job::Expire, true, finding.reason.clone());
    }
    if finding.is_standing && item.is_standing {
        item.evidence.clear();
    }
    if edits && (item.is_standing || !finding.is_standing) {
        item.round += u32::from(!Step::same(&item.steps, &finding.steps));
        (item.steps, item.reason, item.new_value, item.target) =
            (finding.steps, finding.reason, finding.new_value, finding.target);
    }
    (item.risk, item.score) = (item.risk.max(finding.risk), item.score.max(finding.score));
    for new in finding.evidence {
        if item.evidence.len() < MAX_EVIDENCE && !item.evidence.iter().any(|old| old.repeats(&new) && !item.is_standing)
        {
            item.evidence.push(new);
        }
    }
}

/// The files that open suggestions cite, each read once. `None` is a file that cannot be read.
struct Files<'a> {
    site: &'a Site,
    read: HashMap<WorkspacePath, Option<Document>>,
}

impl Files<'_> {
    fn get(&mut self, path: &WorkspacePath) -> Option<&Document> {
        self.read.entry(path.clone()).or_insert_with(|| self.site.workspace.document(path).ok()).as_ref()
    }

    /// Moves a suggestion's citations to where their lines are now. False if its target or all its evidence is gone.
    fn follow(&mut self, item: &mut Suggestion) -> bool {
        if let Some(target) = &mut item.target
            && let Some(document) = self.get(&target.path)
        {
            let Some(found) = document.locate(target.id, &target.text) else { return false };
            target.line = found.line();
        }
        let had_evidence = !item.evidence.is_empty();
        let mut kept = item.evidence.clone();
        kept.retain_mut(|evidence| {
            let cited = &mut evidence.citation;
            [cited.path.clone(), format!("memory/archive/{}", cited.path.name()).into()].into_iter().any(|path| {
                let Some(document) = self.get(&path) else { return true };
                let start = cited.text.split(crate::workspace::secrets::MASK).next().unwrap_or_default();
                let same = document
                    .fragments
                    .iter()
                    .filter(|line| line.text.starts_with(start) && line.citation().text == cited.text);
                let Some(line) = same.map(|line| line.line()).min_by_key(|line| line.abs_diff(cited.line)) else {
                    return false;
                };
                (cited.path, cited.line) = (path, line);
                true
            })
        });
        if had_evidence && kept.is_empty() {
            return false;
        }
        item.evidence = kept;
        true
    }
}
