//! The questions that wait for the agent, as commands and tools show them.

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use crate::app::App;
use crate::base::QuestionId;
use crate::config::Job;
use crate::llm::estimate_tokens;
use crate::store::WaitingQuestion;

#[derive(Serialize)]
pub struct QuestionView {
    pub id: QuestionId,
    pub job: Job,
    pub asked: Date,
    /// About how many the prompt takes.
    pub tokens: usize,
    pub prompt: String,
}

#[derive(Serialize)]
pub struct Questions {
    pub questions: Vec<QuestionView>,
    /// How many wait in all.
    pub total: usize,
}

impl Questions {
    /// Oldest first, since a later note is judged after an earlier one.
    pub fn waiting(app: &App) -> Result<Self> {
        let view = |question: WaitingQuestion| QuestionView {
            job: question.job(),
            asked: question.asked,
            tokens: estimate_tokens(&question.prompt),
            id: question.id,
            prompt: question.prompt,
        };
        let questions: Vec<QuestionView> = app.waiting_questions()?.into_iter().map(view).collect();
        Ok(Self { total: questions.len(), questions })
    }

    pub fn first(mut self, count: usize) -> Self {
        self.questions.truncate(count);
        self
    }

    /// As many as take so many tokens together, and at least one.
    pub fn within(self, most_tokens: usize) -> Self {
        let mut tokens = 0;
        let fits = |question: &&QuestionView| {
            tokens += question.tokens;
            tokens <= most_tokens
        };
        let fitting = self.questions.iter().take_while(fits).count();
        self.first(fitting.max(1))
    }
}
