//! An app's questions for the agent.

use anyhow::Result;
use jiff::civil::Date;

use super::App;
use crate::config::Answerer;
use crate::store::{StoredQuestion, WaitingTurn};
use crate::text::dates;

impl App {
    /// Those that the agent is to answer, oldest first.
    pub fn waiting_questions(&self) -> Result<Vec<StoredQuestion>> {
        let mut questions = self.store()?.questions()?;
        questions
            .retain(|question| question.answerer == Answerer::Agent && question.asked >= self.first_day_of_questions());
        Ok(questions)
    }

    /// A question lapses as a suggestion does. Its lines have no mark, so reflect asks about them anew. The user's turns
    /// lapse too.
    pub fn drop_lapsed_questions(&self) -> Result<()> {
        let (store, first_day) = (self.store()?, self.first_day_of_questions());
        let has_lapsed = |turn: &WaitingTurn| !turn.is_kept && turn.day < first_day;
        store.turns()?.iter().filter(|turn| has_lapsed(turn)).try_for_each(|turn| store.remove_turn(turn.id))?;
        store.remove_questions_before(first_day)
    }

    fn first_day_of_questions(&self) -> Date {
        dates::plus(self.clock.today(), -i64::from(self.config.review.open_days))
    }
}
