//! Draws lines at random from those that say something, spread over kinds, days, files and subjects.

use jiff::ToSpan;

use super::gist::Gist;
use super::pool::{Candidate, Pool, day_of};
use crate::store::index::Line;
use crate::text::terms::{content, likeness};

/// The kinds take turns, each with whether it should be recent. A trouble of these days is what an older lesson can
/// still mend.
const TURNS: [(Gist, bool); 4] =
    [(Gist::Trouble, true), (Gist::Lesson, false), (Gist::Trouble, false), (Gist::Choice, true)];
/// A line is recent if it is at most this much older than the newest note.
const RECENT_DAYS: i32 = 7;
/// Each pick is the least like the earlier ones among this many random lines.
const CHOICES: usize = 12;

pub fn draw_from(pool: &Pool, how_many: usize, seed: u64) -> Vec<&Line> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut left: Vec<Candidate> = pool.candidates().collect();
    random.shuffle(&mut left);
    let mut drawn: Vec<&Line> = Vec::new();
    let newest_day = left.iter().filter_map(|candidate| candidate.line.place.day()).max();
    let first_recent_day = newest_day.map(|day| day.saturating_sub(RECENT_DAYS.days()));
    for (gist, must_be_recent) in TURNS.into_iter().cycle().take(how_many) {
        let is_timely = |one: &Candidate| !must_be_recent || one.line.place.day() >= first_recent_day;
        let first_few = |is_fit: &dyn Fn(&Candidate) -> bool| -> Vec<usize> {
            (0..left.len()).filter(|at| is_fit(&left[*at])).take(CHOICES).collect()
        };
        let mut choices = first_few(&|one| one.gist == gist && is_timely(one));
        choices.extend(first_few(&|one| one.gist != Gist::Little));
        if choices.is_empty() {
            choices = first_few(&|_| true);
        }
        let cost = |at: &usize| {
            let one = &left[*at];
            dullness(one.line, &drawn) + 2 * u32::from(one.gist != gist) + 2 * u32::from(!is_timely(one))
        };
        let Some(best) = choices.into_iter().min_by_key(cost) else { break };
        drawn.push(left.remove(best).line);
    }
    drawn
}

/// How little a line would add to those that are drawn: it is from the same day or place, or says the same.
fn dullness(line: &Line, drawn: &[&Line]) -> u32 {
    let terms = content(&line.plain);
    let mut points = 0;
    for other in drawn {
        let is_same_file = other.citation.path == line.citation.path;
        points += u32::from(is_same_file || (day_of(line).is_some() && day_of(other) == day_of(line)));
        points += 3 * u32::from(other.heading == line.heading && (is_same_file || !line.heading.is_empty()));
        points += 4 * u32::from(likeness(&content(&other.plain), &terms) > 0.3);
    }
    points
}
