//! Takes what a model says of open work.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;

use super::cited::{
    Checked, CitedLine, CitedLines, NOT_IN_ITS_LINES, latest_of, shown_of, sources_in, with_days_spelled_out,
};
use super::form::{ClosedItem, OpenedItem, ReadingReply};
use crate::base::{TaskId, WordingKey};
use crate::llm::{Id, retold};
use crate::store::{Closing, ReadTask, Source};
use crate::text::terms::{content, coverage, likeness, telling};
use crate::text::{key_of, short_id};
use crate::workspace::WorkMark;

/// A task keeps so many of its latest lines.
const MOST_SOURCES: usize = 8;

pub fn take_tasks(reply: &ReadingReply, lines: &CitedLines, dropped: &mut u32) -> Result<()> {
    let store = lines.app.store()?;
    let mut named: HashSet<WordingKey> = HashSet::new();
    for item in reply.opened.checked(dropped, Some) {
        named.extend(item.notes.iter().filter_map(|id| lines.line(id)).map(|cited| cited.source.key));
        match lines.passed("task", &item.notes, opened_in(item, lines, &store.read_tasks()?)) {
            Some(task) => store.save_read_task(&task)?,
            None => *dropped += 1,
        }
    }
    // A list under "Next steps" is only a guess at open work, and the model has now read it.
    let passed_over =
        listed_lines(lines).filter(|cited| reply.opened.0.is_some() && !named.contains(&cited.source.key));
    for cited in passed_over.collect::<Vec<CitedLine>>() {
        let task = task_at(&cited.source, None, &store.read_tasks()?);
        if task.words.is_none() && task.closing.is_none() {
            store.save_read_task(&ReadTask { closing: Some(Closing::NoTask), ..task })?;
        }
    }
    for item in reply.closed.checked(dropped, Some) {
        match lines.passed("end of a task", &item.notes, closed_in(item, lines, &store.read_tasks()?)) {
            Some((tasks, by)) => tasks.iter().try_for_each(|task| close(task, by.as_ref(), lines))?,
            None => *dropped += 1,
        }
    }
    Ok(())
}

/// The open task with an id or on a line, or else a new one.
fn task_at(line: &Source, id: Option<&TaskId>, known: &[ReadTask]) -> ReadTask {
    let is_on_it = |task: &&ReadTask| !task.is_dreamt && task.sources.iter().any(|source| source.key == line.key);
    let by_id = known.iter().find(|task| Some(&task.id) == id);
    by_id.or_else(|| known.iter().rfind(is_on_it)).cloned().unwrap_or_else(|| ReadTask {
        id: short_id(key_of(["line", &line.key.to_string()]), 8).into(),
        sources: vec![line.clone()],
        ..ReadTask::default()
    })
}

fn shown_task(id: &Id, lines: &CitedLines, known: &[ReadTask]) -> Option<ReadTask> {
    let (id, line) = lines.shown.tasks.get(id.position('t')?)?;
    Some(task_at(line, Some(id), known))
}

fn opened_in(item: &OpenedItem, lines: &CitedLines, known: &[ReadTask]) -> Checked<ReadTask> {
    let cited = lines.evidence(&item.notes)?;
    let renewed = shown_task(&item.task, lines, known);
    let mut shown = shown_of(&cited);
    shown.extend(renewed.iter().flat_map(|task| task.words.clone()));
    shown.extend(renewed.iter().filter_map(|task| Some(lines.in_index.find(&task.sources[0]).ok()??.meaning())));
    let words = retold(item.text.text(), &shown).map(|words| with_days_spelled_out(words, &cited));
    // Lines that are read again, as under a new prompt, give the task that they gave before.
    let is_the_same = |task: &&ReadTask| {
        let is_alike =
            |own: &String| words.as_ref().is_some_and(|words| likeness(&content(own), &content(words)) >= 0.6);
        task.sources.iter().any(|source| source.key == cited[0].source.key) && task.words.as_ref().is_none_or(is_alike)
    };
    let mut task = match renewed.or_else(|| known.iter().find(is_the_same).cloned()) {
        Some(task) => task,
        None => {
            let words = words.as_deref().ok_or(NOT_IN_ITS_LINES)?;
            ReadTask {
                id: short_id(key_of([words, &cited[0].source.key.to_string()]), 8).into(),
                ..ReadTask::default()
            }
        }
    };
    task.words = words.or(task.words);
    task.is_dreamt = false;
    let latest_day = cited.iter().map(|cited| cited.source.day).max();
    task.closing.take_if(|closing| !matches!(closing, Closing::By(end) if Some(end.day) >= latest_day));
    task.sources.retain(|old| cited.iter().all(|new| new.source.key != old.key));
    task.sources.splice(0..0, sources_in(&cited));
    task.sources.sort_by_key(|source| Reverse(source.day));
    task.sources.truncate(MOST_SOURCES);
    Ok(task)
}

/// With the line that closes them. Without one they are only set aside, and outside text could have talked the model
/// into that, so it then goes only for the question's own lines.
fn closed_in(item: &ClosedItem, lines: &CitedLines, known: &[ReadTask]) -> Checked<(Vec<ReadTask>, Option<CitedLine>)> {
    let by = item.notes.iter().next().map(|_| lines.evidence(&item.notes)).transpose()?.and_then(latest_of);
    let may_be_earlier = by.is_some() || lines.batch.notes.values().all(|note| !note.fragment.is_outside);
    let on_a_line = |id: &Id| lines.line(id).map(|cited| task_at(&cited.source, None, known));
    let earlier = |id: &Id| shown_task(id, lines, known).filter(|_| may_be_earlier);
    let tasks: Vec<ReadTask> = item.tasks.iter().filter_map(|id| on_a_line(id).or_else(|| earlier(id))).collect();
    if tasks.is_empty() { Err("it names no task, or no line that ends it") } else { Ok((tasks, by)) }
}

/// A line that says little besides its task is overtaken with it.
fn close(task: &ReadTask, by: Option<&CitedLine>, lines: &CitedLines) -> Result<()> {
    let store = lines.app.store()?;
    let Some(by) = by else {
        return store.save_read_task(&ReadTask { closing: Some(Closing::NoTask), ..task.clone() });
    };
    for source in &task.sources {
        let Some(line) = lines.in_index.find(source)? else { continue };
        if source.day > by.source.day && !line.place.is_long_term() {
            return Ok(());
        }
        let is_all_of_it = |words: &String| coverage(&telling(&line.plain), &content(words)) >= 0.5;
        if !task.is_dreamt && task.words.as_ref().is_none_or(is_all_of_it) {
            lines.mark_overtaken(source, by)?;
        }
    }
    store.save_read_task(&ReadTask { closing: Some(Closing::By(by.source.clone())), ..task.clone() })
}

/// The notes of the question that stand in a list of open work.
fn listed_lines<'a>(lines: &'a CitedLines) -> impl Iterator<Item = CitedLine> + 'a {
    lines
        .batch
        .notes
        .values()
        .filter_map(|note| lines.of(note))
        .filter(|cited| cited.line.work == Some(WorkMark::Listed))
}
