//! A suggestion as it is stored, and as commands show it.

use std::ops::Range;

use anyhow::Result;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::phrase::Phrase;
use super::probation::{Acceptance, Awaiting, Probation};
use super::step::{EntryRef, Step};
use crate::base::SuggestionId;
use crate::config::Job;
use crate::history::Channel;
use crate::store::{Status, Store};
use crate::text::{Language, dates};
use crate::workspace::{Citation, Fragment};

/// Stands in place of a rule's name where a strong model made the finding.
pub const BY_MODEL: &str = "model";

/// In the order of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SuggestionKind {
    #[default]
    Contradiction,
    Promotion,
    Expiry,
    Stale,
    Duplicate,
    Upkeep,
    Insight,
}

crate::text::display_as_serialized!(SuggestionKind);

/// Who may accept or reject a suggestion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AnswerBy {
    /// By its id, on the command line or by a chat command that the model cannot call.
    Owner,
    /// Also by a tick, by `--all` and through MCP.
    Anyone,
    /// Also by the autopilot, which is on.
    Autopilot,
}

/// A high risk is about permissions or access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    #[default]
    Low,
    High,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    #[serde(flatten)]
    pub citation: Citation,
    pub date: Option<Date>,
    /// The line says that something changed.
    pub is_explicit: bool,
    /// The line is outside text.
    #[serde(default)]
    pub is_outside: bool,
    /// It is not, but it is laid out as pasted text is, or something near it names an outside source.
    #[serde(default)]
    pub may_be_passed_on: bool,
    /// The entry that it speaks against may have been written after it.
    #[serde(default)]
    pub may_be_older: bool,
}

impl Evidence {
    pub fn of(fragment: &Fragment) -> Self {
        Self {
            citation: fragment.citation(),
            date: fragment.date,
            is_explicit: false,
            is_outside: fragment.is_outside,
            may_be_passed_on: false,
            may_be_older: false,
        }
    }

    /// The same words on the same day count once, wherever they stand.
    pub fn repeats(&self, other: &Self) -> bool {
        self.date == other.date && self.citation.text == other.citation.text
    }
}

/// One that an earlier format stored lacks the later fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Suggestion {
    pub id: SuggestionId,
    pub job: Job,
    pub kind: SuggestionKind,
    /// What it is about. Findings with one kind and key are one suggestion.
    pub key: String,
    pub status: Status,
    pub risk: Risk,
    pub target: Option<EntryRef>,
    pub evidence: Vec<Evidence>,
    pub reason: Phrase,
    /// What accepting does. There are none where only the owner can word the edit.
    pub steps: Vec<Step>,
    pub score: f32,
    /// For a contradiction, the new value. A rejection does not cover a different one.
    pub new_value: Option<String>,
    /// It follows from the files as they are, so every run finds it again for as long as it holds.
    pub is_standing: bool,
    pub opened: Date,
    /// The day on which it ran out unanswered.
    pub lapsed: Option<Date>,
    /// Boxes carry this number, and it rises whenever a tick is used or the edit changes. So a tick works once.
    pub round: u32,
    /// Why it was closed, or why a tick did nothing.
    pub remark: Option<Phrase>,
    /// The rule that found a contradiction, or `BY_MODEL` for that or a promotion.
    pub rule: Option<String>,
    /// For a contradiction, the untrue bytes of the target's text.
    pub contested: Option<Range<usize>>,
    /// The day on which a report first showed it.
    pub shown: Option<Date>,
    pub asleep: Option<Sleep>,
    /// Why only the owner may answer it, if that is so.
    pub for_owner: Option<Phrase>,
    /// Word rules that are gone made it, so nobody can accept it until it has been judged again.
    pub is_unchecked: bool,
    /// It cites a line that `forget` has retired, so no model is told of it.
    pub is_forgotten: bool,
    /// It is tidy's, and a strong model has classed all that it moves.
    pub is_classed: bool,
    pub awaits: Awaiting,
    pub probation: Option<Probation>,
    pub acceptance: Option<Acceptance>,
}

/// A suggestion whose lines are missing is obsolete for as long as they are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sleep {
    pub since: Date,
    /// What it wakes as.
    status: Status,
}

impl Suggestion {
    /// A finding that is ready at once. `Suggestions::add` gives it its id and date.
    pub fn new(job: Job, kind: SuggestionKind, key: impl ToString, reason: Phrase, steps: Vec<Step>) -> Self {
        Self { job, kind, key: key.to_string(), reason, steps, score: 0.5, ..Self::default() }
    }

    /// A finding about one long-term entry, which every run makes again.
    pub fn standing(job: Job, kind: SuggestionKind, target: &Fragment, reason: Phrase, steps: Vec<Step>) -> Self {
        Self {
            target: Some(EntryRef::of(target)),
            is_standing: true,
            ..Self::new(job, kind, target.key(), reason, steps)
        }
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        store.save_suggestion(&self.id, self.is_open(), self)
    }

    pub fn is_open(&self) -> bool {
        matches!(self.status, Status::Watching | Status::Ready)
    }

    pub fn is_by_model(&self) -> bool {
        self.rule.as_deref() == Some(BY_MODEL)
    }

    /// Whether it is one of the contradictions and promotions that reflect finds without a model.
    pub fn is_by_the_rules(&self) -> bool {
        let is_a_verdict = matches!(self.kind, SuggestionKind::Contradiction | SuggestionKind::Promotion);
        is_a_verdict && self.job == Job::Reflect && !self.is_by_model()
    }

    pub fn answer_by(&self) -> AnswerBy {
        match self.awaits {
            _ if self.for_owner.is_some() => AnswerBy::Owner,
            Awaiting::Autopilot => AnswerBy::Autopilot,
            Awaiting::Person | Awaiting::SecondLook => AnswerBy::Anyone,
        }
    }

    pub fn needs_a_person(&self) -> bool {
        self.awaits == Awaiting::Person
    }

    /// The day after which it is due for a second look, if it gets one. A high risk does not, as only a person answers it.
    /// Nor does what rests on outside text, which a look is not shown.
    pub fn next_look_after(&self) -> Option<Date> {
        let gets_looks = self.is_by_model()
            && self.job == Job::Reflect
            && self.risk == Risk::Low
            && !self.evidence.iter().any(|seen| seen.is_outside);
        self.probation
            .filter(|probation| gets_looks && probation.may_yet_be_confirmed())
            .map(|probation| probation.judged)
    }

    pub fn is_confirmed(&self) -> bool {
        self.probation.is_some_and(|probation| probation.is_confirmed)
    }

    /// The autopilot's operation that last accepted it, even if that was undone.
    pub fn by_autopilot(&self) -> Option<&Acceptance> {
        self.acceptance.as_ref().filter(|acceptance| acceptance.channel == Channel::Autopilot)
    }

    pub fn new_texts(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(Step::new_text)
    }

    pub fn cites(&self, evidence: &Evidence) -> bool {
        self.evidence.iter().any(|own| own.repeats(evidence))
    }

    /// The day of its latest evidence.
    pub fn last_seen(&self) -> Option<Date> {
        self.evidence.iter().filter_map(|evidence| evidence.date).max()
    }

    /// The heading that it falls under: its target's, or the one that it would add to.
    pub fn heading(&self) -> &str {
        let mut steps = self.steps.iter();
        let added_to =
            steps.find_map(|step| if let Step::Add { headings, .. } = step { headings.last() } else { None });
        self.target.as_ref().map(|target| &target.heading).or(added_to).map_or("", String::as_str)
    }

    pub fn close(&mut self, status: Status, remark: Option<Phrase>) {
        self.status = status;
        self.remark = remark;
        self.asleep = None;
        self.round += 1;
    }

    pub fn sleep(&mut self, today: Date) {
        let sleep = Sleep { since: today, status: self.status };
        self.close(Status::Obsolete, Some(Phrase::new("target-changed", &[])));
        self.asleep = Some(sleep);
    }

    pub fn wake(&mut self) {
        self.close(self.asleep.map_or(self.status, |sleep| sleep.status), None);
        self.is_forgotten = false;
    }

    /// Takes back what a clock that was ahead has done to it.
    pub fn forget_the_future(&mut self, today: Date) {
        // A change of time zone can set the day back by one.
        let is_future = |day: Date| dates::days(today, day) > 1;
        if self.lapsed.take_if(|day| is_future(*day)).is_some() && self.status == Status::Obsolete {
            self.close(Status::Ready, None);
        }
        self.shown.take_if(|day| is_future(*day));
        self.probation.take_if(|probation| is_future(probation.judged));
    }

    /// Whether accepting it takes the owner's own words.
    pub fn needs_text(&self) -> bool {
        self.steps.is_empty()
    }

    /// Whether it moves or drops so many lines that a list says more than a diff.
    pub fn works_in_bulk(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Move { .. } | Step::Tighten { .. }))
    }

    /// Of an entry that wraps, drift cites the very line that is untrue.
    pub fn target_citation(&self) -> Option<Citation> {
        let target = self.target.as_ref()?;
        let before =
            self.contested.as_ref().filter(|_| self.job == Job::Drift).and_then(|span| target.text.get(..span.start));
        Some(Citation { line: target.line + before.unwrap_or_default().matches('\n').count(), ..target.citation() })
    }

    pub fn view(&self, language: Language) -> SuggestionView {
        SuggestionView {
            id: self.id.clone(),
            kind: self.kind,
            status: self.status,
            risk: self.risk,
            answer_by: self.answer_by(),
            target: self.target_citation(),
            evidence: self.evidence.iter().map(|evidence| evidence.citation.clone()).collect(),
            reason: self.reason.as_text(language),
            opened: self.opened,
            needs_text: self.needs_text(),
            awaits: self.awaits,
            rule: self.rule.clone(),
        }
    }
}

/// A suggestion in `--json`, in MCP results and in alerts. Its text is masked.
#[derive(Clone, Debug, Serialize)]
pub struct SuggestionView {
    pub id: SuggestionId,
    pub kind: SuggestionKind,
    pub status: Status,
    pub risk: Risk,
    pub answer_by: AnswerBy,
    pub target: Option<Citation>,
    pub evidence: Vec<Citation>,
    pub reason: String,
    pub opened: Date,
    pub needs_text: bool,
    pub awaits: Awaiting,
    pub rule: Option<String>,
}
