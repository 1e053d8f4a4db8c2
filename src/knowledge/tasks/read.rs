//! Joins what a model has read of open work with the tasks that boxes and lists mark.

use std::collections::BTreeMap;

use anyhow::Result;

use super::open::{FoundTask, MOST_COPIES, TaskOrigin};
use crate::base::{TaskId, WordingKey};
use crate::secrets;
use crate::store::index::{Index, Line};
use crate::store::{Closing, ReadTask, SourceLines, TaskMark};
use crate::text::fold;
use crate::workspace::WorkMark;

/// A marked task that a model's task cites keeps its id and its words, so that the owner's corrections last.
pub fn add_read_tasks(
    found: &mut Vec<FoundTask>,
    read: &[ReadTask],
    marks: &BTreeMap<TaskId, TaskMark>,
    index: &Index,
) -> Result<()> {
    let sources = SourceLines::in_index(index);
    for task in read {
        let mut lines = Vec::new();
        for source in &task.sources {
            lines.extend(sources.find(source)?.map(|line| Line { date: Some(source.day), ..line }));
        }
        let closed_by = match &task.closing {
            Some(Closing::By(source)) => sources.find(source)?.map(|line| Line { date: Some(source.day), ..line }),
            _ => None,
        };
        let mut marked: Vec<FoundTask> = found.extract_if(.., |other| is_part_of(other, task)).collect();
        marked.sort_by_key(|other| other.mark == TaskMark::default());
        let joined = match marked.into_iter().next() {
            Some(marked) => Some(with_reading(marked, task, &lines)),
            None => of_reading(task, lines, marks),
        };
        found.extend(joined.map(|mut joined| {
            // The owner's word outranks the model's.
            joined.closed_by = joined.closed_by.or(closed_by.filter(|_| joined.mark.is_ignored != Some(false)));
            joined
        }));
    }
    Ok(())
}

/// What is written again after a model has closed it starts anew.
fn is_part_of(marked: &FoundTask, task: &ReadTask) -> bool {
    let is_cited = |key: &WordingKey| task.sources.iter().any(|source| source.key == *key);
    let is_covered = match &task.closing {
        None => true,
        Some(Closing::By(source)) => marked.line.date <= Some(source.day),
        Some(Closing::NoTask) => is_cited(&marked.line.key()),
    };
    let is_marked = matches!(marked.origin, TaskOrigin::Marked | TaskOrigin::Dismissed) && marked.line.work.is_some();
    is_marked && !task.is_dreamt && is_covered && marked.keys.iter().any(is_cited)
}

fn with_reading(mut marked: FoundTask, task: &ReadTask, lines: &[Line]) -> FoundTask {
    let is_no_task = matches!(task.closing, Some(Closing::NoTask));
    marked.origin = if is_no_task { TaskOrigin::Dismissed } else { TaskOrigin::Marked };
    let others = lines.iter().filter(|line| !marked.keys.contains(&line.key()));
    marked.line.date = others.clone().map(|line| line.date).fold(marked.line.date, Option::max);
    marked.copies.extend(others.take(MOST_COPIES).map(|line| line.citation.clone()));
    marked.words = task.words.as_deref().map_or(marked.words, secrets::mask);
    marked
}

fn of_reading(task: &ReadTask, lines: Vec<Line>, marks: &BTreeMap<TaskId, TaskMark>) -> Option<FoundTask> {
    let words = secrets::mask(task.words.as_ref()?);
    let (line, earlier) = lines.split_first()?;
    Some(FoundTask {
        id: task.id.clone(),
        gist: fold(&words),
        first_seen: lines.iter().filter_map(|line| line.date).min(),
        line: line.clone(),
        copies: earlier.iter().take(MOST_COPIES).map(|line| line.citation.clone()).collect(),
        closed_by: (line.work == Some(WorkMark::Ticked) && !task.is_dreamt).then(|| line.clone()),
        mark: marks.get(&task.id).copied().unwrap_or_default(),
        words,
        keys: lines.iter().map(Line::key).collect(),
        origin: match task.closing {
            Some(Closing::NoTask) => TaskOrigin::Dismissed,
            _ if task.is_dreamt => TaskOrigin::Dream,
            _ => TaskOrigin::Model,
        },
    })
}
