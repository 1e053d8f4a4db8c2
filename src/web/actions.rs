//! What a form can ask for. Each is one call into `api/`.

use anyhow::Result;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::visit::Visit;
use crate::api::inbox::{accept_tidying, answer};
use crate::api::knowledge::correct_task;
use crate::api::review::Decision;
use crate::api::timeline::roll_back;
use crate::api::undo::{Undoing, undo};
use crate::base::Fingerprint;
use crate::knowledge::tasks::TaskCorrection;
use crate::store::Tier;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Accept,
    Reword,
    Reject,
    Undo,
    Tidy,
    Rollback,
    High,
    Medium,
    Low,
    Done,
    Ignore,
    Unignore,
}

crate::text::display_as_serialized!(Verb);

impl Verb {
    pub fn pinning(tier: Tier) -> Self {
        match tier {
            Tier::High => Self::High,
            Tier::Medium => Self::Medium,
            Tier::Low => Self::Low,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Action {
    pub verb: Verb,
    pub workspace: String,
    /// That of a suggestion, an operation or a task.
    pub id: String,
    #[serde(default)]
    pub seen: Fingerprint,
    #[serde(default)]
    pub words: String,
    /// The place in the list, to come back to.
    pub place: Option<usize>,
}

impl Action {
    /// A pin sorts the list anew, so that the place would be another task's.
    pub fn place_to_return_to(&self) -> Option<usize> {
        self.place.filter(|_| !matches!(self.verb, Verb::High | Verb::Medium | Verb::Low))
    }

    /// Returns the action that takes it back, if one does.
    pub fn carry_out(&self, visit: &Visit) -> Result<Option<Self>> {
        let app = visit.app_named(&self.workspace)?;
        let Self { id, seen, .. } = self;
        let taken_back_by = |verb: Verb, id: &str| Some(Self { verb, id: id.to_owned(), ..self.clone() });
        let decide =
            |decision: Decision| answer(app, &id.clone().into(), seen, decision).map(|_| taken_back_by(Verb::Undo, id));
        let correct = |correction: TaskCorrection| correct_task(app, id, correction).map(|_| None);
        match self.verb {
            Verb::Accept => decide(Decision::Accept(None)),
            Verb::Reword => decide(Decision::Accept(Some(&self.words))),
            Verb::Reject => decide(Decision::Reject),
            Verb::Undo => undo(app, &Undoing::Id(id.clone())).map(|_| None),
            Verb::Tidy => accept_tidying(app, seen).map(|record| taken_back_by(Verb::Undo, &record.id)),
            Verb::Rollback => {
                let folder = visit.address.params.path.as_deref().unwrap_or_default();
                roll_back(app, id, folder, seen).map(|record| taken_back_by(Verb::Undo, &record.id))
            }
            Verb::High => correct(TaskCorrection::Pin(Tier::High)),
            Verb::Medium => correct(TaskCorrection::Pin(Tier::Medium)),
            Verb::Low => correct(TaskCorrection::Pin(Tier::Low)),
            Verb::Done => correct(TaskCorrection::Done).and(Ok(taken_back_by(Verb::Unignore, id))),
            Verb::Ignore => correct(TaskCorrection::Ignore).and(Ok(taken_back_by(Verb::Unignore, id))),
            Verb::Unignore => correct(TaskCorrection::Unignore),
        }
    }
}

/// What a form is about. Its buttons give the verb.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub workspace: &'a str,
    pub id: &'a str,
    pub seen: &'a str,
    pub place: Option<usize>,
}

impl Subject<'_> {
    pub fn form(self, visit: &Visit, controls: Markup) -> Markup {
        html! {
            form method="post" action=(visit.address) {
                input type="hidden" name="workspace" value=(self.workspace);
                input type="hidden" name="id" value=(self.id);
                input type="hidden" name="seen" value=(self.seen);
                @if let Some(place) = self.place { input type="hidden" name="place" value=(place); }
                (controls)
            }
        }
    }
}

/// `key` presses it while its item has the focus.
pub fn button(verb: Verb, label: &str, key: Option<char>) -> Markup {
    let is_main = matches!(verb, Verb::Accept | Verb::Reword | Verb::Tidy | Verb::Rollback);
    html! {
        button.main[is_main] name="verb" value=(verb) aria-keyshortcuts=[key] {
            (label)
            @if let Some(key) = key { kbd aria-hidden="true" { (key) } }
        }
    }
}
