//! Work that a line marks as open: by a box, or in a list under a heading such as "Next steps".

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::terms::telling;
use crate::text::{Cue, fold, pattern, reading_length, without_cues};
use crate::workspace::document::Document;
use crate::workspace::fragment::{Fragment, Shape, TaskLine};
use crate::workspace::layout::is_user_file;

/// A longer line tells a story, in which something may be pending by the way.
const MAX_LENGTH: usize = 240;
/// A longer heading or parent is a sentence, and no title.
const MAX_TITLE_LENGTH: usize = 50;
const DONE_MARKS: [char; 3] = ['✅', '✔', '✓'];

/// What a line says of some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WorkMark {
    /// It has an empty box, or opens with TODO.
    Unticked,
    Ticked,
    /// It stands in a list of open work.
    Listed,
}

impl WorkMark {
    pub fn of_task(task: TaskLine) -> Self {
        if task.is_done { Self::Ticked } else { Self::Unticked }
    }
}

impl Document {
    pub fn work_in(&self, line: &Fragment) -> Option<WorkMark> {
        if !line.is_prose() || is_in_a_template(line) {
            return None;
        }
        if let Some(task) = line.task() {
            return (!(line.place.is_long_term() && is_a_checklist(line))).then_some(WorkMark::of_task(task));
        }
        if line.shape == Shape::Paragraph || !heads_open_work(&fold(title_over(line))) {
            return None;
        }
        let text = fold(&line.plain);
        let is_a_subtitle = line.is_lead_in() && heads_open_work(&text);
        (!is_a_subtitle && !is_marked_as_done(&text) && !cannot_be_open_work(line, &text)).then_some(WorkMark::Listed)
    }
}

/// The parent item, the line that introduces the list, or else the heading.
fn title_over(line: &Fragment) -> &str {
    line.parent.as_deref().or(line.lead_in.as_deref()).unwrap_or(line.heading())
}

/// In a list of open work, "Get the contract signed" is no report, and "Contract — signed" is one.
fn is_marked_as_done(text: &str) -> bool {
    let is_a_mark = |place: Range<usize>| {
        let is_set_off = text[..place.start].trim_end().ends_with(['(', '—', '-', ':', '|']);
        let ends_its_clause = !text[place.end..].trim_start().starts_with(char::is_alphabetic);
        let is_an_order = Cue::TaskVerb.is_in(&text[place.clone()]) || Cue::Chore.is_in(&text[place.clone()]);
        (place.start == 0 && !is_an_order) || (is_set_off && ends_its_clause)
    };
    text.contains(DONE_MARKS) || (Cue::Finished.places(text).any(is_a_mark) && !Cue::Unsettled.is_in(text))
}

fn is_a_title(text: &str) -> bool {
    reading_length(text) <= MAX_TITLE_LENGTH
}

fn heads_open_work(title: &str) -> bool {
    let names_a_product =
        |place: &Range<usize>| Cue::OwnProject.opens(title[place.end..].trim_start_matches([' ', '事', '项']));
    is_a_title(title)
        && Cue::OpenWork.places(title).any(|place| !names_a_product(&place))
        && !title.contains(DONE_MARKS)
}

fn cannot_be_open_work(line: &Fragment, text: &str) -> bool {
    let is_a_pointer = line.text.starts_with("[[") || (line.text.starts_with('[') && line.text.contains(".md)"));
    reading_length(text) > MAX_LENGTH
        || is_a_pointer
        || says_there_is_none(text)
        || is_a_count(text)
        || is_an_attribute(text)
        || is_only_a_case(text)
        || is_a_routine(line)
        || is_user_file(&line.path)
}

fn is_only_a_case(text: &str) -> bool {
    Cue::Condition.opens(text)
}

/// As in "Backlog: 2 tasks" and "0 awaiting review".
fn is_a_count(text: &str) -> bool {
    pattern!(COUNT = r"^[\p{L} ]+: ?\d+(?: \w+| ?[个项条])?(?:$| ?[(,])");
    COUNT.is_match(text)
}

/// As in "Why: the lease ends in May".
fn is_an_attribute(text: &str) -> bool {
    let label = text.split_once(':').map_or("", |(label, _)| label);
    Cue::Attribute.is_all_of(label)
}

fn says_there_is_none(text: &str) -> bool {
    pattern!(
        NONE = r"(?:^|:)[^\p{L}\d]*(?:(?:none|nothing|n/a)(?: \w+){0,2}|no \w+|暂?无(?:[\p{Han}--法]\p{Han}{0,3})?|没有)(?:[^\p{L} ]| [^\p{L}]|$)"
    );
    NONE.is_match(text)
}

/// Whether it stands in a procedure, a rule or a lesson, which is never done.
fn is_a_routine(line: &Fragment) -> bool {
    let over_it = fold(line.heading());
    Cue::any_in(&[Cue::ChecklistHeading, Cue::LessonTitle, Cue::RuleTitle], &over_it) && !Cue::OpenWork.is_in(&over_it)
}

fn is_in_a_template(line: &Fragment) -> bool {
    let path = fold(&line.path);
    path.ends_with("template.md") || path.split('/').any(|folder| folder == "templates")
}

/// Whether its box is gone through again and again. A checklist for a launch is for one piece of work.
fn is_a_checklist(line: &Fragment) -> bool {
    let heading = fold(line.heading());
    let has_a_subject =
        || !telling(&without_cues(&fold(&line.section()), &[Cue::ChecklistHeading, Cue::Habit])).is_empty();
    Cue::ChecklistHeading.is_in(&heading) && !(heading.contains("list") && has_a_subject())
}
