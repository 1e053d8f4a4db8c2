//! A claim: a subject, a value, and the way in which the line puts them forward.

use std::ops::Range;

use super::measures::Measure;
use super::words::Words;
use crate::text::Cues;

/// One thing that a line says about a subject.
#[derive(Clone, Debug)]
pub struct Claim {
    /// What it is about, from the line itself. The statement's `umbrella` may be needed to tell which one.
    pub subject: Words,
    /// What of the subject the value gives, where the line has a word for it: a column, or what a number counts.
    pub attribute: Words,
    pub value: Value,
    /// The value's bytes in the fragment's text. It is empty for a stage that only a heading gives.
    pub span: Range<usize>,
    /// The line gives this value up, as in "from 80" or "80 →".
    pub is_former: bool,
    /// The line says that the subject came to have this value, as in "moved to 80".
    pub is_change: bool,
    pub mode: Mode,
    /// The cues of its clause.
    pub cues: Cues,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Measure(Measure),
    /// The folded words of a tool, person, place or the like.
    Name(String),
    Stage(Stage),
}

/// How far a piece of work has come, or whether a thing works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Planned,
    Waiting,
    UnderWay,
    Done,
    Dropped,
    Broken,
    Working,
}

impl Stage {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Planned | Self::Waiting | Self::UnderWay | Self::Broken)
    }
}

/// In what way a clause holds. Only a state can make another line untrue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    State,
    /// It was so once, or for a while.
    Event,
    /// It is wished, asked or proposed.
    Plan,
    /// It is news, or somebody else's affair.
    Quotation,
}

impl Claim {
    pub fn measure(&self) -> Option<&Measure> {
        if let Value::Measure(measure) = &self.value { Some(measure) } else { None }
    }

    pub fn name(&self) -> Option<&str> {
        if let Value::Name(name) = &self.value { Some(name) } else { None }
    }

    pub fn stage(&self) -> Option<Stage> {
        if let Value::Stage(stage) = self.value { Some(stage) } else { None }
    }

    /// Whether the line puts it forward as true now.
    pub fn holds(&self) -> bool {
        self.mode == Mode::State && !self.is_former
    }
}
