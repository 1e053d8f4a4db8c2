//! Relative dates and dead paths in the lines that stay.

use super::tidier::Tidier;
use crate::jobs::references::{Reference, references_in};
use crate::review::{EntryRef, Step};
use crate::text::{Cue, RelativeDate, fold, is_cjk, pattern, relative_dates, with_replacements};
use crate::workspace::Fragment;
use crate::workspace::markdown::Inline;

impl Tidier<'_> {
    pub(super) fn dead_references(&self, line: &Fragment) -> Vec<Reference> {
        let mut references = references_in(line);
        references.retain(|reference| reference.leads_nowhere(self.workspace, self.listing));
        references.retain(|reference| !line.secrets().iter().any(|secret| secret.contains(&reference.name)));
        references
    }

    /// Spells out its dates if the day of its writing is known, and points its dead paths at their namesakes.
    pub(super) fn mend(&self, line: &Fragment) -> Option<Step> {
        let spelled = |date: RelativeDate| Some((date.place.clone(), date.spelled_out(&line.text, line.date?)?));
        let redirected = |dead: Reference| Some(dead.redirected_to(&dead.namesake(self.workspace, self.listing)?));
        // After another Chinese character, its first one may end the word before it.
        let opens_its_word = |date: &RelativeDate| !line.text[..date.place.start].ends_with(is_cjk);
        let dates = drifting_dates(line).into_iter().filter(opens_its_word).filter_map(spelled);
        let paths = self.dead_references(line).into_iter().filter_map(redirected);
        let text = with_replacements(&line.text, dates.chain(paths).collect());
        let is_wanted = text != line.text && !self.was_rewrite_refused(line);
        is_wanted.then(|| Step::Rewrite { entry: EntryRef::of(line), text, date: None })
    }
}

/// The relative dates that meant one particular day. Those in a rule, a routine or a quotation mean any day, and
/// "today" and "this week" are clear under a date.
pub fn drifting_dates(line: &Fragment) -> Vec<RelativeDate> {
    pattern!(QUOTED = r#""[^"]*"|“[^”]*”|「[^」]*」|\]\([^)]*\)|\S*/\S*"#);
    let text = &line.text;
    let mut found = relative_dates(text);
    if found.is_empty() {
        return found;
    }
    let headings = fold(&line.headings.join(" "));
    if Cue::any_in(&[Cue::Rule, Cue::Habit, Cue::Condition], &fold(&line.plain))
        || Cue::any_in(&[Cue::OrderTitle, Cue::ChecklistHeading, Cue::Habit], &headings)
    {
        return Vec::new();
    }
    let mut literal = Inline::of(text).code;
    literal.extend(QUOTED.find_iter(text).map(|quoted| quoted.range()));
    found.retain(|date| !literal.iter().any(|span| span.contains(&date.place.start)));
    found.retain(|date| !(date.is_its_own_time() && line.date.is_some()));
    found
}
