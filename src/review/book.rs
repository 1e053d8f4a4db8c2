//! All suggestions and their life cycle: observe, accumulate, verify, act.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::civil::Date;
use rusqlite::params;

use super::following::Files;
use super::policy::Policy;
use super::{Kind, Phrase, Status, Step, Suggestion};
use crate::config::{Job, Reflect};
use crate::judge::Risk;
use crate::judge::sameness::{Gist, Wordings};
use crate::problem::{nearest_hint, refused};
use crate::site::Site;
use crate::text::{fold, key_of, short_id};
use crate::workspace::dates;

/// A standing finding that ran out unanswered is raised again after this many times `review.open_days`.
const QUIET_PERIODS: i64 = 3;
const MAX_EVIDENCE: usize = 50;

/// Load it under the write lock if it is to be saved.
pub struct Book<'a> {
    site: &'a Site,
    items: BTreeMap<String, Suggestion>,
    stored: BTreeMap<String, Suggestion>,
    /// The ids of each kind and key.
    by_key: BTreeMap<(Kind, String), Vec<String>>,
    /// The ids of the promotions by what they say, once that is needed.
    wordings: OnceCell<Wordings<String>>,
    policy: Policy,
}

impl<'a> Book<'a> {
    pub fn load(site: &'a Site) -> Result<Self> {
        let rows: Vec<(String, String)> =
            site.store()?.rows("SELECT id, body FROM suggestions", [], |row| row.try_into())?;
        let items: BTreeMap<String, Suggestion> =
            rows.into_iter().map(|(id, body)| Ok((id, serde_json::from_str(&body)?))).collect::<Result<_>>()?;
        let mut book = Self {
            site,
            items: BTreeMap::new(),
            stored: items.clone(),
            by_key: BTreeMap::new(),
            wordings: OnceCell::new(),
            policy: Policy::read(site),
        };
        items.into_values().for_each(|item| book.insert(item));
        Ok(book)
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

    /// How many open suggestions of a job the policy mutes.
    pub fn muted(&self, job: Job) -> usize {
        self.all().filter(|item| item.is_open() && item.job == job && self.policy.mutes(item)).count()
    }

    /// The suggestions that are about the same thing as a finding.
    pub fn like<'b>(&'b self, finding: &'b Suggestion) -> impl Iterator<Item = &'b Suggestion> {
        let is_same_line = |item: &&Suggestion| {
            let targets = item.target.as_ref().zip(finding.target.as_ref());
            targets.is_none_or(|(a, b)| a.id == b.id || a.heading == b.heading || item.is_standing)
        };
        let keyed = self.by_key.get(&(finding.kind, finding.key.clone())).into_iter().flatten();
        let reworded = match finding.kind {
            Kind::Promotion => self.wordings().same_as(&Gist::of(&finding.key)),
            _ => Vec::new(),
        };
        keyed.map(|id| &self.items[id]).filter(is_same_line).chain(reworded.into_iter().map(|id| &self.items[id]))
    }

    fn wordings(&self) -> &Wordings<String> {
        self.wordings.get_or_init(|| {
            let mut wordings = Wordings::default();
            let promotions = self.all().filter(|item| item.kind == Kind::Promotion);
            promotions.for_each(|item| wordings.add(Gist::of(&item.key), item.id.clone()));
            wordings
        })
    }

    fn insert(&mut self, item: Suggestion) {
        self.by_key.entry((item.kind, item.key.clone())).or_default().push(item.id.clone());
        if let Some(wordings) = self.wordings.get_mut().filter(|_| item.kind == Kind::Promotion) {
            wordings.add(Gist::of(&item.key), item.id.clone());
        }
        self.items.insert(item.id.clone(), item);
    }

    pub fn mark_shown(&mut self, id: &str) {
        self.items.get_mut(id).into_iter().for_each(|item| item.shown = Some(self.site.today()));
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
        let id = finding.id.clone();
        self.insert(finding);
        Some(id)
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

    /// Brings the suggestions up to date with the calendar and the files.
    pub fn advance(&mut self) {
        let mut files = Files::new(self.site);
        self.wake(&mut files);
        let today = self.site.today();
        let limits = &self.site.config;
        self.items.values_mut().for_each(|item| item.forget_the_future(today));
        for item in self.items.values_mut().filter(|item| item.is_open()) {
            if item.risk == Risk::High || is_confirmed(item, &limits.reflect, today) {
                item.status = Status::Ready;
            }
            if !files.follow(item) {
                item.sleep(today);
            } else if has_lapsed(item, limits.review.open_days.into(), today) {
                item.close(Status::Obsolete, Some(Phrase::new("lapsed", &[&limits.review.open_days])));
                item.lapsed = Some(today);
            }
        }
    }

    /// Reopens the sleeping suggestions whose lines are back, unless another has taken their place.
    fn wake(&mut self, files: &mut Files) {
        let longest = QUIET_PERIODS * i64::from(self.site.config.review.open_days);
        let can_wake = |item: &&Suggestion| {
            item.asleep
                .is_some_and(|sleep| item.risk == Risk::High || dates::days(sleep.since, self.site.today()) <= longest)
        };
        for mut item in self.all().filter(can_wake).cloned().collect::<Vec<Suggestion>>() {
            if files.follow(&mut item) && !self.like(&item).any(Suggestion::is_open) {
                item.wake();
                self.items.insert(item.id.clone(), item);
            }
        }
    }
}

/// Whether it was seen on enough days, or a stated change has stood for long enough.
fn is_confirmed(item: &Suggestion, limits: &Reflect, today: Date) -> bool {
    let days: BTreeSet<Date> = item.evidence.iter().filter_map(|evidence| evidence.date).collect();
    let has_stood = |day: Date| dates::days(day, today) >= limits.explicit_days.into();
    days.len() >= limits.confirm_days.into()
        || item.evidence.iter().any(|evidence| evidence.is_explicit && evidence.date.is_some_and(has_stood))
}

/// Its days count from its turn in a report. A high risk, and a note that is held back from the archive, wait for ever.
fn has_lapsed(item: &Suggestion, open_days: i64, today: Date) -> bool {
    let can_lapse = item.risk == Risk::Low && !(item.job == Job::Expire && item.kind == Kind::Promotion);
    can_lapse
        && match item.shown {
            Some(shown) => dates::days(shown.max(item.opened), today) > open_days,
            None => dates::days(item.opened, today) > QUIET_PERIODS * open_days,
        }
}

fn absorb(item: &mut Suggestion, finding: Suggestion) {
    let latest = |of: &Suggestion| of.evidence.iter().filter_map(|evidence| evidence.date).max();
    let is_news = finding.evidence.iter().any(|new| !item.evidence.iter().any(|old| old.repeats(new)))
        && latest(&finding) >= latest(item);
    // A later value wins. A later mention that gives none must be surer, or bring an edit.
    let is_surer = finding.score > item.score || (item.needs_text() && !finding.needs_text());
    let is_better = finding.new_value.is_some() || (item.new_value.is_none() && is_surer);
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
        item.steps = finding.steps;
        item.reason = finding.reason;
        item.new_value = finding.new_value;
        item.target = finding.target;
        item.contested = finding.contested;
        item.rule = finding.rule;
    }
    (item.risk, item.score) = (item.risk.max(finding.risk), item.score.max(finding.score));
    for new in finding.evidence {
        if item.evidence.len() < MAX_EVIDENCE && !item.evidence.iter().any(|old| old.repeats(&new) && !item.is_standing)
        {
            item.evidence.push(new);
        }
    }
}
