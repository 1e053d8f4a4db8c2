//! The question to a strong model on which priority each task serves.

use anyhow::Result;

use crate::base::WordingKey;
use crate::config::Llm;
use crate::knowledge::tasks::{Ledger, Task};
use crate::llm::{Answer, Material, Question, position, prompts};
use crate::secrets::Masked;
use crate::store::{AskedTasks, TaskTies};

/// How many tasks, and how many priorities, a model is given in one run.
const MAX_LINES: usize = 60;
const MAX_LINE_CHARS: usize = 200;

pub struct QuestionOnTasks {
    pub question: Question,
    pub asked: AskedTasks,
}

/// There is one if the model has not been asked about some task under the present priorities.
pub fn question_on_tasks(ledger: &Ledger, earlier: &TaskTies, config: &Llm) -> Result<Option<QuestionOnTasks>> {
    let priorities = key_of_priorities(ledger);
    let is_new = |task: &&Task| earlier.priorities != Some(priorities) || !earlier.serves.contains_key(&task.id);
    let new: Vec<&Task> = ledger.tasks.iter().take(MAX_LINES).filter(is_new).collect();
    if new.is_empty() || ledger.priorities.is_empty() {
        return Ok(None);
    }
    let material = Material::named([
        ("priorities", numbered('p', ledger.priorities.iter().map(|line| &line.plain))),
        ("tasks", numbered('t', new.iter().map(|task| &task.line.plain))),
    ]);
    Ok(Some(QuestionOnTasks {
        question: Question::new(&prompts::TASKS, &material, new.len(), config)?,
        asked: AskedTasks { tasks: new.iter().map(|task| task.id.clone()).collect(), priorities },
    }))
}

/// The earlier ties with those of an answer. An answer about priorities that have changed since adds none.
pub fn ties_after(earlier: TaskTies, asked: &AskedTasks, answer: &Answer, ledger: &Ledger) -> TaskTies {
    if asked.priorities != key_of_priorities(ledger) {
        return earlier;
    }
    let priorities = Some(asked.priorities);
    let mut ties =
        if earlier.priorities == priorities { earlier } else { TaskTies { priorities, ..TaskTies::default() } };
    ties.serves.extend(asked.tasks.iter().map(|task| (task.clone(), None)));
    ties.serves.extend(answer.list("serves", |item| {
        let task = asked.tasks.get(position(&item["task"], 't')?)?;
        let priority = ledger.priorities.get(position(&item["priority"], 'p')?)?;
        Some((task.clone(), Some(priority.plain.to_string())))
    }));
    ties
}

fn key_of_priorities(ledger: &Ledger) -> WordingKey {
    WordingKey::of(ledger.priorities.iter().map(|line| &*line.plain))
}

fn numbered<'a>(prefix: char, lines: impl Iterator<Item = &'a Masked>) -> Material {
    Material::numbered(prefix, lines.take(MAX_LINES).map(|line| line.shortened(MAX_LINE_CHARS)).enumerate())
}
