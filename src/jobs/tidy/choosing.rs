//! Decides what becomes of each piece: the least that has to leave for the file to fit.

use super::classifying::{ClassedFile, Nature};
use super::index_lines::ShortHook;
use super::merging::WordedTwins;
use super::pages::TopicPage;
use super::ranking::Unit;
use super::tidier::Tidier;
use crate::jobs::repeats::Twins;
use crate::review::Step;
use crate::workspace::layout::{CoreForm, LoadLimit};
use crate::workspace::markdown::Outline;
use crate::workspace::{ROOMY, Size};

/// The share that it is brought to when that takes what every conversation needs.
const LAST_RESORT: f32 = 0.92;
/// A new section takes its heading and the blank lines around that.
const NEW_SECTION: Size = Size { lines: 3, chars: 30 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Stays,
    Debris,
    Repeat,
    OldLog,
    /// A log of the last weeks, or work that is over.
    Log,
    Page,
}

#[derive(Default)]
pub struct Choice {
    /// One for each piece.
    pub fates: Vec<Fate>,
    pub repeats: Vec<Twins>,
    /// The steps that give kept twins a strong model's wording.
    pub rewordings: Vec<Step>,
    /// The steps that keep the lessons in the logs.
    pub lessons: Vec<Step>,
    pub tightens: bool,
    pub pages: Vec<TopicPage>,
    /// The lines of an index that get shorter, unless they leave.
    short_hooks: Vec<ShortHook>,
}

impl Choice {
    pub fn pieces_with(&self, fate: Fate) -> Vec<usize> {
        (0..self.fates.len()).filter(|at| self.fates[*at] == fate).collect()
    }

    pub fn short_hooks(&self) -> impl Iterator<Item = &ShortHook> {
        self.short_hooks.iter().filter(|hook| self.fates[hook.piece] == Fate::Stays)
    }

    fn is_archived(&self, piece: usize) -> bool {
        matches!(self.fates[piece], Fate::OldLog | Fate::Log)
    }
}

impl Tidier<'_> {
    pub(super) fn choose(&self, classed: &ClassedFile) -> Choice {
        let worded = self.worded_twins(classed);
        let mut choice = self.choose_archive(classed, &worded, false);
        // Logs and records leave for a budget of lines too. Nothing else leaves a file that the agent loads whole.
        let budget = LoadLimit { cuts_lines: true, ..self.limit };
        if self.size_after(classed, &choice).share_of(budget) <= ROOMY {
            return choice;
        }
        choice = self.choose_archive(classed, &worded, true);
        let can_move = |at: &usize| {
            let is_reworded = worded.iter().any(|twins| twins.kept == *at);
            choice.fates[*at] == Fate::Stays && classed.natures[*at] != Nature::Standing && !is_reworded
        };
        let is_index_line = |at: &usize| self.index_line_of(classed, &classed.outline.pieces[*at]).is_some();
        let (index_lines, text): (Vec<usize>, Vec<usize>) =
            (0..choice.fates.len()).filter(can_move).partition(is_index_line);
        let records = self.records_among(classed, &text, |at| choice.fates[at] == Fate::Stays);
        self.move_until(ROOMY, budget, &records, classed, &mut choice);
        if self.share_after(classed, &choice) <= ROOMY {
            return choice;
        }
        let mut spare = self.units_of(classed, text.into_iter().filter(|at| choice.fates[*at] == Fate::Stays));
        // Hermes keeps its files nearly full on purpose, and reads no page by itself.
        let has_no_spare = self.form_of(classed) == CoreForm::Separated;
        let mut needed = spare.split_off(spare.partition_point(|unit| !unit.is_needed() && !has_no_spare));
        needed.extend(self.units_of(classed, index_lines.iter().copied()));
        choice.tightens = self.is_worth_tightening(classed, &choice);
        self.move_until(ROOMY, self.limit, &spare, classed, &mut choice);
        self.shorten_hooks(&index_lines, classed, &mut choice);
        if self.share_after(classed, &choice) > 1.0 {
            self.move_until(LAST_RESORT, self.limit, &needed, classed, &mut choice);
        }
        choice
    }

    /// Shortens as few lines of an index as bring its length to the goal, the longest first.
    fn shorten_hooks(&self, index_lines: &[usize], classed: &ClassedFile, choice: &mut Choice) {
        let goal = (self.limit.max_chars as f32 * ROOMY) as usize;
        let mut length = self.size_after(classed, choice).chars;
        let is_twin = |at: &usize| choice.repeats.iter().any(|twins| twins.kept == *at);
        let mut hooks: Vec<ShortHook> =
            index_lines.iter().filter(|at| !is_twin(at)).filter_map(|at| self.short_hook(classed, *at)).collect();
        hooks.sort_by_key(|hook| hook.saved.chars);
        while let Some(hook) = hooks.pop().filter(|_| length > goal) {
            length -= hook.saved.chars;
            choice.short_hooks.push(hook);
        }
    }

    /// Debris, repeats and old logs, and with `takes_all_logs` the other logs too.
    fn choose_archive(&self, classed: &ClassedFile, worded: &[WordedTwins], takes_all_logs: bool) -> Choice {
        let fate_of = |nature: &Nature| match nature {
            Nature::Debris => Fate::Debris,
            Nature::Log(Some(day)) if self.is_old(*day) => Fate::OldLog,
            Nature::Log(_) if takes_all_logs => Fate::Log,
            _ => Fate::Stays,
        };
        let mut choice = Choice { fates: classed.natures.iter().map(fate_of).collect(), ..Choice::default() };
        let is_free = |at: usize| choice.fates[at] == Fate::Stays && !worded.iter().any(|twins| twins.has(at));
        choice.repeats =
            self.repeats_in(classed).into_iter().filter(|twins| is_free(twins.copy) && is_free(twins.kept)).collect();
        for WordedTwins { kept, copies, rewording } in worded {
            choice.repeats.extend(copies.iter().map(|copy| Twins { copy: *copy, kept: *kept }));
            choice.rewordings.push(rewording.clone());
        }
        for twins in &choice.repeats {
            choice.fates[twins.copy] = Fate::Repeat;
        }
        choice.lessons = self.steps_to_keep_lessons(classed, |piece| choice.is_archived(piece));
        choice
    }

    /// The look of a file is the owner's, so it changes only to save a twentieth of the limit.
    fn is_worth_tightening(&self, classed: &ClassedFile, choice: &Choice) -> bool {
        let rest = rest_of(classed, choice);
        let saved = rest.size().share_of(self.limit) - Outline::of(&rest).tightened().size().share_of(self.limit);
        let is_tighten = |step: &Step| matches!(step, Step::Tighten { path } if *path == rest.path);
        saved >= 0.05 && !self.rejected().flat_map(|item| &item.steps).any(is_tighten)
    }

    /// Moves as few of the first units as bring the file to a share of the limit, or all of them. A move that would
    /// save less than its pointers take is not made.
    fn move_until(&self, goal: f32, limit: LoadLimit, units: &[Unit], classed: &ClassedFile, choice: &mut Choice) {
        let before = choice.fates.clone();
        let mut share_with = |count: usize| {
            choice.fates.clone_from(&before);
            units[..count].iter().flat_map(|unit| &unit.pieces).for_each(|at| choice.fates[*at] = Fate::Page);
            choice.pages = self.pages_for(classed, &choice.pieces_with(Fate::Page));
            self.size_after(classed, choice).share_of(limit)
        };
        let counts: Vec<usize> = (0..units.len()).collect();
        let enough = counts.partition_point(|count| share_with(*count) > goal);
        if share_with(0) <= share_with(enough) {
            share_with(0);
        }
    }

    /// The share of the limit that the file would take.
    fn share_after(&self, classed: &ClassedFile, choice: &Choice) -> f32 {
        self.size_after(classed, choice).share_of(self.limit)
    }

    fn size_after(&self, classed: &ClassedFile, choice: &Choice) -> Size {
        let rest = rest_of(classed, choice);
        let mut size =
            if choice.tightens { Outline::of(&rest).tightened() } else { rest.clone() }.counted_size(self.limit);
        let lessons = choice.lessons.iter().filter_map(|step| match step {
            Step::Add { path, text, .. } | Step::Copy { path, text, .. } if *path == rest.path => Some(text.as_str()),
            _ => None,
        });
        let pointers = choice.pages.iter().filter_map(|page| page.pointer.as_deref());
        for added in [lessons.collect::<Vec<_>>(), pointers.collect()].iter().filter(|lines| !lines.is_empty()) {
            size = size.plus(NEW_SECTION).plus(Size::of(&format!("- {}\n", added.join("\n- "))));
        }
        choice.short_hooks().map(|hook| hook.saved).fold(size, Size::minus)
    }
}

fn rest_of(classed: &ClassedFile, choice: &Choice) -> crate::workspace::Document {
    let leaving: Vec<bool> = choice.fates.iter().map(|fate| *fate != Fate::Stays).collect();
    classed.outline.without(&classed.outline.passages(&leaving))
}
