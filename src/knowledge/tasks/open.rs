//! Finds the tasks. Lines with the same words under the same subject are one task, and its latest line counts.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::lapsing::{LISTED_DAYS, current_lines, is_of_a_past_plan};
use crate::base::{TaskId, WordingKey, WorkspacePath};
use crate::secrets::Masked;
use crate::store::TaskMark;
use crate::store::index::{Index, Line};
use crate::text::terms::words;
use crate::text::{Cue, dates, fold, joined, key_of, pattern, short_id, without_cues};
use crate::workspace::layout::is_file_title;
use crate::workspace::sameness::subject_words;
use crate::workspace::{Citation, WorkMark};

/// A task that is carried from note to note cites so many of its earlier lines.
pub const MOST_COPIES: usize = 5;

pattern!(REMARK = r"\s*(?:\((?:done|carried|from|again|完成|已完成)[^)]*\)|✅.*)\s*$");
pattern!(AFTER_A_DASH = r"(?: —|——)(.*)$");

pub struct FoundTask {
    pub id: TaskId,
    /// Its folded words, without those that only call it urgent or say that it is finished.
    pub gist: String,
    pub first_seen: Option<Date>,
    /// Its latest line that has no tick.
    pub line: Line,
    /// Its earlier lines, the latest first.
    pub copies: Vec<Citation>,
    /// A later line with a tick, or one that a model has read as its end.
    pub closed_by: Option<Line>,
    pub mark: TaskMark,
    /// Those of its line, or a model's.
    pub words: Masked,
    /// The keys of its lines since it was last closed.
    pub keys: Vec<WordingKey>,
    pub origin: TaskOrigin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskOrigin {
    /// A box, a TODO or a list of open work.
    Marked,
    /// A model has found that it is no task, a twin, or past.
    Dismissed,
    Model,
    Dream,
}

/// Open work lapses by its days before `last_day`, which is that of the latest note.
pub fn find_tasks(index: &Index, last_day: Date, marks: &BTreeMap<TaskId, TaskMark>) -> Result<Vec<FoundTask>> {
    let mark_of = |id: &TaskId, line: &Line| {
        if marks.is_empty() {
            return TaskMark::default();
        }
        marks.get(id).or_else(|| marks.get(&id_in_format_3(line))).copied().unwrap_or_default()
    };
    let is_held: &dyn Fn(&Line) -> bool = &|line| mark_of(&id_of(line), line).holds_open();
    let mut by_id: BTreeMap<TaskId, Vec<Line>> = BTreeMap::new();
    let mut subjects: HashMap<(Masked, Option<WorkspacePath>, Option<String>), BTreeSet<String>> = HashMap::new();
    let mut gists: HashMap<Masked, String> = HashMap::new();
    for line in current_lines(index, last_day, marks.values().any(TaskMark::holds_open).then_some(is_held))? {
        // Years of notes carry the same few lines under the same few headings, and each is read once.
        let page = line.place.is_page().then(|| line.citation.path.clone());
        let place = (line.heading.clone(), page, line.labels.scope.clone());
        let subject = subjects.entry(place).or_insert_with(|| subject_of(&line));
        let gist = gists.entry(line.plain.clone()).or_insert_with(|| gist_of(&line.plain));
        by_id.entry(id_from(gist, subject)).or_insert_with(|| Vec::with_capacity(1)).push(line);
    }
    Ok(by_id.into_iter().filter_map(|(id, lines)| latest_of(id, lines, &gists, mark_of)).collect())
}

impl FoundTask {
    /// Whether it is no task by a model's word, is in the plan for a day long past, or has no box and has long gone
    /// unmentioned.
    pub fn has_lapsed(&self, last_day: Date) -> bool {
        const READ_DAYS: i64 = 60;
        let age = self.line.date.map_or(0, |day| dates::days(day, last_day));
        match self.origin {
            TaskOrigin::Dismissed => true,
            TaskOrigin::Marked => is_of_a_past_plan(&self.line, last_day),
            TaskOrigin::Model => age > READ_DAYS && !self.line.place.is_long_term(),
            TaskOrigin::Dream => age > LISTED_DAYS,
        }
    }
}

/// What is written again after a tick starts anew. A tick wins its own day, and an undated one is the last word.
fn latest_of(
    id: TaskId,
    mut lines: Vec<Line>,
    gists: &HashMap<Masked, String>,
    mark_of: impl Fn(&TaskId, &Line) -> TaskMark,
) -> Option<FoundTask> {
    let is_ticked = |line: &Line| line.work == Some(WorkMark::Ticked);
    lines.sort_by_key(|line| (is_ticked(line) && line.date.is_none(), line.date, is_ticked(line), line.id));
    let latest_open = lines.iter().rposition(|line| !is_ticked(line))?;
    let tick = lines.drain(latest_open + 1..).next();
    let line = lines.pop()?;
    let earlier: Vec<&Line> = lines.iter().rev().take_while(|line| !is_ticked(line)).collect();
    Some(FoundTask {
        mark: mark_of(&id, &line),
        id,
        gist: gists[&line.plain].clone(),
        first_seen: earlier.iter().filter_map(|line| line.date).chain(line.date).min(),
        copies: earlier.iter().take(MOST_COPIES).map(|line| line.citation.clone()).collect(),
        words: line.plain.clone(),
        keys: earlier.iter().copied().chain([&line]).map(Line::key).collect(),
        origin: TaskOrigin::Marked,
        line,
        closed_by: tick,
    })
}

fn id_of(line: &Line) -> TaskId {
    id_from(&gist_of(&line.plain), &subject_of(line))
}

/// Stored corrections know a task by this, so it may not change.
fn id_from(gist: &str, subject: &BTreeSet<String>) -> TaskId {
    short_id(key_of([gist].into_iter().chain(subject.iter().map(String::as_str))), 8).into()
}

/// Corrections that were stored in format 3 know a task by its words up to a dash.
fn id_in_format_3(line: &Line) -> TaskId {
    short_id(key_of([gist_of(&AFTER_A_DASH.replace(&line.plain, "")).as_str()]), 8).into()
}

/// The words of its headings, its page and its project, without those that only say that it is open, done, urgent or of
/// some day.
fn subject_of(line: &Line) -> BTreeSet<String> {
    const SORTING: [Cue; 8] = [
        Cue::Occasion,
        Cue::OpenWork,
        Cue::TodoHeading,
        Cue::DoneTitle,
        Cue::DayPlan,
        Cue::NextSteps,
        Cue::Urgent,
        Cue::TopPriority,
    ];
    let page = line.place.is_page().then(|| line.citation.path.stem());
    let headings = line.headings().filter(|heading| !is_file_title(heading));
    let titles = headings.chain(page).chain(line.labels.scope.as_deref());
    let bare = titles.map(|title| without_cues(&fold(&dates::blanked_in(title)), &SORTING));
    bare.flat_map(|title| subject_words(&title)).filter(|word| word.contains(char::is_alphabetic)).collect()
}

fn gist_of(task: &str) -> String {
    let folded = fold(task);
    let only_says_done = |tail: &regex::Captures| Cue::Finished.is_all_of(tail[1].trim());
    let end =
        AFTER_A_DASH.captures(&folded).filter(only_says_done).map_or(folded.len(), |tail| tail.get_match().start());
    let text = without_cues(&REMARK.replace(&folded[..end], ""), &[Cue::Urgent]);
    joined(words(&text).iter().map(|word| word.text))
}
