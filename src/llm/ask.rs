//! What a way of asking has to do.

use anyhow::Result;
use derive_more::Display;

use super::answer::Answer;
use super::question::Question;
use crate::store::Usage;

/// One way of reaching a model.
pub trait Ask {
    /// Each call to the model, a failed one too, is counted in the budget, and none is made beyond it.
    fn ask(&mut self, question: &Question, budget: &mut Budget) -> Result<Answer>;

    /// Checks the set-up as far as that costs nothing, and says what it found. It sends no note.
    fn probe(&self) -> Result<String>;
}

pub struct Budget {
    pub max_calls: u32,
    pub usage: Usage,
}

impl Budget {
    pub fn allows_a_call(&self) -> bool {
        self.usage.calls < self.max_calls
    }
}

/// Marks an error that a shorter question may not meet.
#[derive(Clone, Copy, Debug, Display)]
#[display("the question is too long")]
pub struct TooLong {
    /// How many tokens the model takes, if that is known.
    pub context: Option<usize>,
}

impl TooLong {
    /// Whether a server's or a program's error says so.
    pub fn is_told_by(message: &str) -> bool {
        crate::text::pattern!(
            TOLD = r"(?i)context[ _](?:length|size|window|overflow)|(?:prompt|input) is too long|request too large|maximum number of tokens"
        );
        TOLD.is_match(message)
    }
}
