//! Asks a strong model which priority each task serves.

use anyhow::Result;

use super::ledger::{Ledger, Task};
use crate::ask::{Material, StrongModel, position, prompts};
use crate::ids::WordingKey;
use crate::secrets::Masked;
use crate::store::TaskTies;

/// How many tasks, and how many priorities, a model is given in one run.
const MAX_LINES: usize = 60;
const MAX_LINE_CHARS: usize = 200;

/// The earlier ties, with those of the tasks that the model has not been asked about under the present priorities.
pub fn ask_for_ties(model: &mut StrongModel, ledger: &Ledger, earlier: TaskTies) -> Result<TaskTies> {
    let priorities = Some(WordingKey::of(ledger.priorities.iter().map(|line| &*line.plain)));
    let mut ties =
        if earlier.priorities == priorities { earlier } else { TaskTies { priorities, ..TaskTies::default() } };
    let new: Vec<&Task> =
        ledger.tasks.iter().take(MAX_LINES).filter(|task| !ties.serves.contains_key(&task.id)).collect();
    if new.is_empty() || ledger.priorities.is_empty() || !model.has_budget() {
        return Ok(ties);
    }
    let material = Material::named([
        ("priorities", numbered('p', ledger.priorities.iter().map(|line| &line.plain))),
        ("tasks", numbered('t', new.iter().map(|task| &task.words))),
    ]);
    let answer = model.ask(&prompts::TASKS, &material, new.len())?;
    ties.serves.extend(new.iter().map(|task| (task.id.clone(), None)));
    ties.serves.extend(model.read_list(&answer, "serves", |item| {
        let task = new.get(position(&item["task"], 't')?)?;
        let priority = ledger.priorities.get(position(&item["priority"], 'p')?)?;
        Some((task.id.clone(), Some(priority.plain.to_string())))
    }));
    Ok(ties)
}

fn numbered<'a>(prefix: char, lines: impl Iterator<Item = &'a Masked>) -> Material {
    Material::numbered(prefix, lines.take(MAX_LINES).map(|line| line.shortened(MAX_LINE_CHARS)).enumerate())
}
