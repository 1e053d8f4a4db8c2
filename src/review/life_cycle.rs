//! All suggestions, and how each goes from watched to ready, and falls asleep or lapses.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::civil::Date;

use super::authority;
use super::cited_lines::CitedFiles;
use super::look::Look;
use super::merging::absorb;
use super::phrase::Phrase;
use super::policy::Policy;
use super::probation::Probation;
use super::step::Step;
use super::suggestion::{Risk, Suggestion, SuggestionKind};
use crate::base::SuggestionId;
use crate::config::Job;
use crate::history::History;
use crate::store::{Demand, Status, Store};
use crate::text::terms::find_word;
use crate::text::{dates, fold, key_of, short_id};
use crate::workspace::{markdown, sameness};

/// A standing finding that ran out unanswered is raised again after this many times `open_days`.
const QUIET_PERIODS: i64 = 3;

/// What it adds to the score of a promotion that its line was among the best hits on five recent days.
const MOST_SERVED: f32 = 0.5;

/// Today, and the settings that say how fast a suggestion moves on.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub today: Date,
    pub open_days: u16,
    pub confirm_days: u16,
    pub explicit_days: u16,
    pub has_autopilot: bool,
}

impl Timing {
    fn days_since(&self, day: Date) -> i64 {
        dates::days(day, self.today)
    }

    fn quiet_days(&self) -> i64 {
        QUIET_PERIODS * i64::from(self.open_days)
    }

    /// Whether it was seen on enough days, or a stated change has stood for long enough.
    fn confirms(&self, item: &Suggestion) -> bool {
        let days: BTreeSet<Date> = item.evidence.iter().filter_map(|evidence| evidence.date).collect();
        let has_stood = |day: Date| self.days_since(day) >= self.explicit_days.into();
        days.len() >= self.confirm_days.into()
            || item.evidence.iter().any(|evidence| evidence.is_explicit && evidence.date.is_some_and(has_stood))
    }

    /// Its days count from its turn in a report. A high risk, and a note that is held back from the archive, wait for
    /// ever.
    fn has_lapsed(&self, item: &Suggestion) -> bool {
        if item.risk == Risk::High || (item.job == Job::Expire && item.kind == SuggestionKind::Promotion) {
            return false;
        }
        match item.shown {
            Some(shown) => self.days_since(shown.max(item.opened)) > self.open_days.into(),
            None => self.days_since(item.opened) > self.quiet_days(),
        }
    }

    fn may_wake(&self, item: &Suggestion) -> bool {
        item.asleep.is_some_and(|sleep| item.risk == Risk::High || self.days_since(sleep.since) <= self.quiet_days())
    }

    /// Whether a closed suggestion has dealt with a finding about the same thing.
    fn is_covered(&self, finding: &Suggestion, closed: &Suggestion) -> bool {
        let has_no_news = finding.evidence.iter().all(|new| closed.cites(new));
        if closed.status == Status::Rejected {
            let values = closed.new_value.as_deref().zip(finding.new_value.as_deref());
            // A model may take more or fewer words around the same value.
            let holds = |a: &str, b: &str| find_word(&fold(a), &fold(b)).is_some();
            let is_reworded = |a: &str, b: &str| finding.is_by_model() && (has_no_news || holds(a, b) || holds(b, a));
            values.is_none_or(|(rejected, new)| fold(rejected) == fold(new) || is_reworded(rejected, new))
        } else if closed.status == Status::Obsolete && finding.is_by_model() && !closed.is_by_model() {
            false
        } else if finding.is_standing {
            closed.lapsed.is_some_and(|day| self.days_since(day) < self.quiet_days())
        } else {
            has_no_news
        }
    }
}

/// Load it under the write lock if it is to be saved.
#[derive(Clone)]
pub struct Suggestions {
    items: BTreeMap<SuggestionId, Suggestion>,
    /// As they were loaded.
    stored: BTreeMap<SuggestionId, Suggestion>,
    by_kind_and_key: BTreeMap<(SuggestionKind, String), Vec<SuggestionId>>,
    policy: Policy,
    timing: Timing,
    demand: Demand,
    /// It makes the ids differ from those of other workspaces.
    pub salt: Option<String>,
}

impl Suggestions {
    pub fn load(store: &Store, policy: Policy, timing: Timing, demand: Demand) -> Result<Self> {
        let mut all = Self {
            items: BTreeMap::new(),
            stored: BTreeMap::new(),
            by_kind_and_key: BTreeMap::new(),
            policy,
            timing,
            demand,
            salt: None,
        };
        for item in store.suggestions()? {
            all.insert(item);
        }
        all.stored = all.items.clone();
        Ok(all)
    }

    /// Writes what changed. Call it inside a transaction.
    pub fn save(&self, store: &Store) -> Result<()> {
        let mut changed = self.all().filter(|item| self.stored.get(&item.id) != Some(item));
        changed.try_for_each(|item| item.save(store))
    }

    pub fn today(&self) -> Date {
        self.timing.today
    }

    pub fn all(&self) -> impl Iterator<Item = &Suggestion> {
        self.items.values()
    }

    pub fn get(&self, id: &SuggestionId) -> Option<&Suggestion> {
        self.items.get(id)
    }

    /// The open suggestions that the policy does not mute, best first.
    pub fn open(&self) -> Vec<&Suggestion> {
        let open = self.all().filter(|item| item.is_open() && !self.policy.mutes(item));
        let mut open: Vec<(&Suggestion, f32)> = open.map(|item| (item, self.worth_of(item))).collect();
        let rank =
            |item: &Suggestion| (item.risk != Risk::High, item.kind, !item.is_by_model(), item.status != Status::Ready);
        open.sort_by(|(a, a_worth), (b, b_worth)| {
            rank(a).cmp(&rank(b)).then(b_worth.total_cmp(a_worth)).then(b.opened.cmp(&a.opened))
        });
        open.into_iter().map(|(item, _)| item).collect()
    }

    /// A line that is looked up again and again is the more worth a place in long-term memory.
    fn worth_of(&self, item: &Suggestion) -> f32 {
        if item.kind != SuggestionKind::Promotion || self.demand.is_empty() {
            return item.score;
        }
        let demands = item.evidence.iter().map(|seen| self.demand.for_text(&markdown::plain(&seen.citation.text)));
        item.score + MOST_SERVED * demands.fold(0.0, f32::max)
    }

    pub fn open_of(&self, job: Job) -> Vec<&Suggestion> {
        self.open().into_iter().filter(|item| item.job == job).collect()
    }

    /// How many open suggestions of a job the policy mutes.
    pub fn muted(&self, job: Job) -> usize {
        self.all().filter(|item| item.is_open() && item.job == job && self.policy.mutes(item)).count()
    }

    /// The latest of some suggestions, to tell a model of. None cites a forgotten line.
    pub fn latest(&self, most: usize, is_wanted: impl Fn(&Suggestion) -> bool) -> Vec<&Suggestion> {
        let mut items: Vec<&Suggestion> = self.all().filter(|item| is_wanted(item) && !item.is_forgotten).collect();
        items.sort_by_key(|item| (std::cmp::Reverse(item.opened), item.kind, &item.key));
        items.truncate(most);
        items
    }

    /// The suggestions that are about the same thing as a finding.
    pub fn like(&self, finding: &Suggestion) -> Vec<&Suggestion> {
        let is_about_same_line = |item: &&Suggestion| match (&item.target, &finding.target) {
            (Some(a), Some(b)) => a.id == b.id || a.heading == b.heading || item.is_standing,
            _ => true,
        };
        let same_key = self.by_kind_and_key.get(&kind_and_key(finding)).into_iter().flatten();
        let mut found: Vec<&Suggestion> = same_key.map(|id| &self.items[id]).filter(is_about_same_line).collect();
        if finding.kind == SuggestionKind::Promotion {
            // A model may find two things in one line. Otherwise a line gives one promotion, however it is worded.
            let is_of_same_line = |item: &&Suggestion| {
                let may_be_another = finding.is_by_model() && item.is_by_model() && item.status != Status::Rejected;
                item.kind == finding.kind
                    && !may_be_another
                    && item.evidence.first().is_some_and(|line| finding.cites(line))
            };
            found.extend(self.all().filter(is_of_same_line));
        }
        found
    }

    fn insert(&mut self, item: Suggestion) {
        self.by_kind_and_key.entry(kind_and_key(&item)).or_default().push(item.id.clone());
        self.items.insert(item.id.clone(), item);
    }

    /// Gives a suggestion its turn in today's report, or takes that away.
    pub fn set_shown(&mut self, id: &SuggestionId, is_shown: bool) {
        if let Some(item) = self.items.get_mut(id) {
            item.shown = is_shown.then_some(self.timing.today);
        }
    }

    /// Notes that today's report has it, which the autopilot waits for.
    pub fn set_reported(&mut self, id: &SuggestionId) {
        let Some(item) = self.items.get_mut(id) else { return };
        item.probation.iter_mut().for_each(|probation| _ = probation.reported.get_or_insert(self.timing.today));
    }

    /// Applies what a second look made of a suggestion, unless that has changed since it was asked about.
    pub fn take_look(&mut self, id: &SuggestionId, round: u32, look: impl FnOnce(&Suggestion) -> Look) {
        let Some(item) = self.items.get_mut(id).filter(|item| item.is_open() && item.round == round) else { return };
        look(item).apply_to(item, self.timing.today);
    }

    pub fn make_obsolete(&mut self, id: &SuggestionId, remark: Phrase) {
        if let Some(item) = self.items.get_mut(id) {
            item.close(Status::Obsolete, Some(remark));
        }
    }

    /// Closes an open suggestion. Its turn in today's report goes to another.
    fn withdraw_if(&mut self, id: &SuggestionId, remark: &str, may_go: impl Fn(&Suggestion) -> bool) {
        if let Some(item) = self.items.get_mut(id).filter(|item| item.is_open() && may_go(item)) {
            item.close(Status::Obsolete, Some(Phrase::new(remark, &[])));
            item.shown = None;
        }
    }

    /// Closes a finding of the rules that a strong model has not confirmed.
    pub fn overrule(&mut self, id: &SuggestionId) {
        self.withdraw_if(id, "overruled", |item| !item.is_by_model());
    }

    /// Closes a finding that a strong model takes back. A high risk stays, as a note may have talked the model round.
    pub fn take_back(&mut self, id: &SuggestionId) {
        self.withdraw_if(id, "overtaken", |item| item.risk != Risk::High);
    }

    /// Gives a finding of the rules what they make of its lines now, and withdraws it if that is nothing.
    pub fn renew(&mut self, id: &SuggestionId, findings: &[Suggestion]) {
        let Some(item) = self.items.get(id).filter(|item| item.is_open() && item.is_by_the_rules()) else { return };
        let Some((first, later)) = findings.split_first() else { return self.withdraw_if(id, "withdrawn", |_| true) };
        let mut renewed = first.clone();
        later.iter().for_each(|finding| absorb(&mut renewed, finding.clone()));
        let has_its_edit = Step::same(&item.steps, &renewed.steps);
        let round = item.round + u32::from(!has_its_edit);
        let status = if has_its_edit { item.status } else { renewed.status };
        let remark = item.remark.clone().filter(|_| has_its_edit);
        self.insert(Suggestion {
            id: id.clone(),
            status,
            round,
            remark,
            opened: item.opened,
            shown: item.shown,
            ..renewed
        });
    }

    /// Withdraws what is still unchecked, apart from what never rested on a word rule.
    pub fn withdraw_unchecked(&mut self) {
        for item in self.items.values_mut().filter(|item| item.is_open() && item.is_unchecked) {
            let is_a_models_insight = item.kind == SuggestionKind::Insight && item.reason.key() == "why-said";
            item.is_unchecked = false;
            if !is_a_models_insight && (item.job != Job::Expire || item.kind == SuggestionKind::Promotion) {
                item.close(Status::Obsolete, Some(Phrase::new("withdrawn", &[])));
            }
        }
    }

    pub fn has_unchecked(&self, job: Job) -> bool {
        self.all().any(|item| item.is_open() && item.is_unchecked && item.job == job)
    }

    /// Opens a suggestion for a finding, or adds the finding to the one that is open. Returns its id, unless a closed
    /// one has dealt with it.
    pub fn add(&mut self, finding: Suggestion) -> Option<SuggestionId> {
        let earlier = self.like(&finding);
        if let Some(open) = earlier.iter().find(|item| item.is_open()) {
            let id = open.id.clone();
            absorb(self.items.get_mut(&id)?, finding);
            return Some(id);
        }
        if earlier.iter().any(|closed| self.timing.is_covered(&finding, closed)) {
            return None;
        }
        let id = self.free_id(&finding)?;
        self.insert(Suggestion { id: id.clone(), opened: self.timing.today, ..finding });
        Some(id)
    }

    /// It follows from the edit too, so that two workspaces do not give one id to different things.
    fn free_id(&self, finding: &Suggestion) -> Option<SuggestionId> {
        let mut content = serde_json::to_string(&(finding.kind, &finding.key, &finding.steps)).ok()?;
        content.extend(self.salt.as_deref());
        let id_at = |attempt: u32| short_id(key_of([content.as_str(), &attempt.to_string()]), 6).into();
        (0..).map(id_at).find(|id| !self.items.contains_key(id))
    }

    /// The same for several.
    pub fn add_each(&mut self, findings: Vec<Suggestion>) -> BTreeSet<SuggestionId> {
        findings.into_iter().filter_map(|finding| self.add(finding)).collect()
    }

    /// Adds all that a job found, and closes its standing suggestions that it no longer finds.
    pub fn add_all(&mut self, job: Job, findings: Vec<Suggestion>) {
        let found = self.add_each(findings);
        for item in self.items.values_mut() {
            if item.is_open() && item.is_standing && item.job == job && !found.contains(&item.id) {
                item.close(Status::Obsolete, None);
            }
        }
    }

    /// Brings the suggestions up to date with the calendar and the files, and says who may answer each.
    pub fn advance(&mut self, history: History) {
        let timing = self.timing;
        let mut files = CitedFiles::new(history);
        self.wake(&mut files);
        for item in self.items.values_mut() {
            item.forget_the_future(timing.today);
            if !item.is_open() {
                continue;
            }
            let probation = item.probation.filter(|probation| probation.round == item.round);
            let probation = item.probation.insert(probation.unwrap_or(Probation::start(item.round, timing.today)));
            if item.risk == Risk::High || probation.is_confirmed || timing.confirms(item) {
                item.status = Status::Ready;
            }
            if !files.follow(item) {
                item.sleep(timing.today);
            } else if timing.has_lapsed(item) {
                item.close(Status::Obsolete, Some(Phrase::new("lapsed", &[&timing.open_days])));
                item.lapsed = Some(timing.today);
            }
        }
        let open = self.items.values_mut().filter(|item| item.is_open());
        authority::assign(history.workspace, open.collect(), timing.has_autopilot);
    }

    /// Reopens the sleeping suggestions whose lines are back, unless another has taken their place.
    fn wake(&mut self, files: &mut CitedFiles) {
        let sleeping: Vec<Suggestion> = self.all().filter(|item| self.timing.may_wake(item)).cloned().collect();
        for mut item in sleeping {
            if files.follow(&mut item) && !self.like(&item).into_iter().any(Suggestion::is_open) {
                item.wake();
                self.items.insert(item.id.clone(), item);
            }
        }
    }
}

/// A promotion's key is its text, which counts in any spelling.
fn kind_and_key(item: &Suggestion) -> (SuggestionKind, String) {
    (item.kind, if item.kind == SuggestionKind::Promotion { sameness::wording(&item.key) } else { item.key.clone() })
}
