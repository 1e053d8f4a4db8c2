//! How far one wording of a suggestion has come on its way to the autopilot.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::base::OperationId;
use crate::history::Channel;

/// After so many looks that settle nothing, a finding is left to the owner.
const MAX_LOOKS: u8 = 3;

/// Who a suggestion waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awaiting {
    #[default]
    Person,
    SecondLook,
    Autopilot,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probation {
    /// The suggestion's round. In any other, all of this is void.
    pub round: u32,
    /// The day on which it was last judged.
    pub judged: Date,
    pub looks: u8,
    pub is_confirmed: bool,
    /// The day on which a report first had it.
    pub reported: Option<Date>,
}

impl Probation {
    pub fn start(round: u32, today: Date) -> Self {
        Self { round, judged: today, looks: 0, is_confirmed: false, reported: None }
    }

    pub fn may_yet_be_confirmed(self) -> bool {
        !self.is_confirmed && self.looks < MAX_LOOKS
    }
}

/// How a suggestion was last accepted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Acceptance {
    pub operation: OperationId,
    pub channel: Channel,
    pub day: Date,
}
