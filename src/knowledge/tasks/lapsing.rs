//! Nobody goes back to strike out a list of next steps, so open work without a box lapses when the notes move on.

use std::collections::HashMap;

use anyhow::Result;
use jiff::civil::Date;

use crate::config::Role;
use crate::store::index::{Index, Line};
use crate::text::terms::words_only;
use crate::text::{Cue, dates, fold, pattern};
use crate::workspace::WorkMark;

/// For so many days before the latest note, a line in a list of open work counts.
pub const LISTED_DAYS: i64 = 14;
/// The same for a line in the plan for one day.
const PLANNED_DAYS: i64 = 7;
/// So many lines of one list that open with a time of day make a timetable.
const TIMETABLE: usize = 3;

/// The lines with a box, and the open work that has not lapsed. `is_held` says which lines the owner holds open, if any.
pub fn current_lines(index: &Index, last_day: Date, is_held: Option<&dyn Fn(&Line) -> bool>) -> Result<Vec<Line>> {
    pattern!(TIME_OF_DAY = r"^\d\d?:\d\d\b");
    let after = if is_held.is_some() { Date::ZERO } else { dates::plus(last_day, -LISTED_DAYS - 1) };
    let mut lines = index.tasks(after)?;
    let mut latest_lists: HashMap<String, Option<Date>> = HashMap::new();
    for line in &lines {
        if let Some(title) = title_of_running_list(line) {
            let latest = latest_lists.entry(title).or_default();
            *latest = line.date.max(*latest);
        }
    }
    let mut timed_lines: HashMap<i64, usize> = HashMap::new();
    for line in lines.iter().filter(|line| TIME_OF_DAY.is_match(&line.plain)) {
        *timed_lines.entry(line.id.passage()).or_default() += 1;
    }
    let is_of_a_timetable =
        |line: &Line| TIME_OF_DAY.is_match(&line.plain) && timed_lines[&line.id.passage()] >= TIMETABLE;
    lines.retain(|line| {
        let age = line.date.map_or(0, |day| dates::days(day, last_day));
        let is_of_a_record = line.date.is_none() && index.layout.role(&line.citation.path) == Role::Record;
        let is_replaced =
            || line.date.is_some() && title_of_running_list(line).is_some_and(|title| latest_lists[&title] > line.date);
        let is_current = match line.work {
            // A box in a day's timetable is over with the day.
            Some(WorkMark::Unticked) => age <= 0 || !is_of_a_timetable(line),
            Some(WorkMark::Ticked) => true,
            _ if is_of_a_record || line.archived => false,
            _ => age <= LISTED_DAYS && !is_replaced(),
        };
        is_current || is_held.is_some_and(|is_held| is_held(line))
    });
    Ok(lines)
}

pub fn is_of_a_past_plan(line: &Line, last_day: Date) -> bool {
    line.date.is_some_and(|day| dates::days(day, last_day) > PLANNED_DAYS) && is_of_a_plan(line)
}

fn is_of_a_plan(line: &Line) -> bool {
    line.headings().any(|heading| Cue::DayPlan.is_in(&fold(heading)))
}

/// "Outstanding" is all that is open on its day, so a later list of that title replaces it. "Next steps" are those of
/// one piece of work, and so is a list under a heading that names some. The plan for a day gives way to any later one.
fn title_of_running_list(line: &Line) -> Option<String> {
    if is_of_a_plan(line) {
        return Some("plan for a day".into());
    }
    let title = fold(line.nearest_heading());
    let is_of_all_work = Cue::OpenWork.is_in(&title) && !Cue::NextSteps.is_in(&title);
    let undated: Vec<&str> = line.headings().filter(|heading| dates::find(heading).is_empty()).collect();
    is_of_all_work.then(|| words_only(&undated.join(" ")))
}
