//! The question to a strong model on which priority each task serves.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::app::App;
use crate::base::{TaskId, WordingKey};
use crate::config::{Answerer, Job};
use crate::jobs::plan::Options;
use crate::knowledge::tasks::{Ledger, Task};
use crate::llm::{Id, List, Material, Question, QuestionKind, Queue, Taken};
use crate::review::Phrase;
use crate::secrets::Masked;
use crate::store::TaskTies;

/// How many tasks, and how many priorities, a model is given in one run.
const MAX_LINES: usize = 60;
const MAX_LINE_CHARS: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct AskedTasks {
    tasks: Vec<TaskId>,
    /// A key of the priorities, as they stood.
    priorities: WordingKey,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TasksReply {
    #[schemars(length(max = 60))]
    serves: List<Tie>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Tie {
    task: Id,
    priority: Id,
}

/// Asks about the tasks that the model has not seen under the present priorities.
pub fn ask_about_tasks(queue: &mut Queue, _: Options) -> Result<Option<Phrase>> {
    let app = queue.app;
    let (ledger, earlier) = (app.task_ledger()?, app.store()?.task_ties()?);
    let priorities = key_of_priorities(&ledger);
    let is_new = |task: &&Task| earlier.priorities != Some(priorities) || !earlier.serves.contains_key(&task.id);
    let new: Vec<&Task> = ledger.tasks.iter().take(MAX_LINES).filter(is_new).collect();
    if new.is_empty() || ledger.priorities.is_empty() || !queue.has_room::<AskedTasks>() {
        return Ok(None);
    }
    let material = Material::named([
        ("priorities", numbered('p', ledger.priorities.iter().map(|line| &line.plain))),
        ("tasks", numbered('t', new.iter().map(|task| &task.words))),
    ]);
    let asked = AskedTasks { tasks: new.iter().map(|task| task.id.clone()).collect(), priorities };
    if let Err(error) = queue.put(&asked, &Question::of::<AskedTasks>(&material, new.len(), &app.config.llm)?) {
        app.warnings.add(format!("tasks were tied to priorities by their words only: {error:#}"));
    }
    Ok(None)
}

impl QuestionKind for AskedTasks {
    const NAME: &str = "tasks";
    const PROMPT: &str = include_str!("../../../prompts/tasks.md");
    const JOB: Job = Job::Reflect;
    type Reply = TasksReply;

    fn take(self, reply: TasksReply, app: &App, _: Answerer) -> Result<Taken> {
        let mut taken = Taken { summary: Some(Phrase::new("did-tie-tasks", &[&self.tasks.len()])), ..Taken::default() };
        let ledger = app.task_ledger()?;
        // The ids of priorities that have changed since mean nothing.
        if self.priorities != key_of_priorities(&ledger) {
            return Ok(taken);
        }
        let (priorities, earlier) = (Some(self.priorities), app.store()?.task_ties()?);
        let mut ties =
            if earlier.priorities == priorities { earlier } else { TaskTies { priorities, ..TaskTies::default() } };
        ties.serves.extend(self.tasks.iter().map(|task| (task.clone(), None)));
        ties.serves.extend(reply.serves.checked(&mut taken.dropped, |tie| {
            let priority = ledger.priorities.get(tie.priority.position('p')?)?;
            Some((self.tasks.get(tie.task.position('t')?)?.clone(), Some(priority.plain.to_string())))
        }));
        app.store()?.save_task_ties(&ties)?;
        Ok(taken)
    }
}

fn key_of_priorities(ledger: &Ledger) -> WordingKey {
    WordingKey::of(ledger.priorities.iter().map(|line| &*line.plain))
}

fn numbered<'a>(prefix: char, lines: impl Iterator<Item = &'a Masked>) -> Material {
    Material::numbered(prefix, lines.take(MAX_LINES).map(|line| line.shortened(MAX_LINE_CHARS)).enumerate())
}
