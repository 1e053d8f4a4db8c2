//! Saves the lasting lessons in the logs that go to the archive.

use super::classifying::ClassedFile;
use super::tidier::Tidier;
use crate::config::Role;
use crate::jobs::checks::notes;
use crate::jobs::placing::with_day;
use crate::jobs::reflect::Statement;
use crate::review::Step;
use crate::text::phrase;
use crate::workspace::layout::CoreForm;
use crate::workspace::markdown;

/// The best so many stay in the core file, and the others get a page.
const MAX_IN_CORE: usize = 8;
const MAX_ON_PAGE: usize = 100;

impl Tidier<'_> {
    /// The steps that add them. `is_archived` says whether the piece at a position goes to the archive as a log.
    pub(super) fn steps_to_keep_lessons(
        &self,
        classed: &ClassedFile,
        is_archived: impl Fn(usize) -> bool,
    ) -> Vec<Step> {
        let outline = &classed.outline;
        let core = &outline.document.path;
        if !(0..outline.pieces.len()).any(&is_archived) {
            return Vec::new();
        }
        // A heading shares the fate of the first piece under it.
        let leaves = |line: &&Statement| {
            let at = outline.pieces.partition_point(|piece| piece.lines.end <= line.fragment.lines.start);
            at < outline.pieces.len() && is_archived(at)
        };
        let statements: Vec<Statement> = Statement::each_of(outline.document, Role::Note).collect();
        let (leaving, staying): (Vec<&Statement>, Vec<&Statement>) = statements.iter().partition(leaves);
        let mut lessons = notes::promotions_in(&leaving, staying.iter().map(|line| line.fragment));
        for lesson in &mut lessons {
            lesson.text = lesson.notes[0].date.map_or(lesson.text.clone(), |day| with_day(&lesson.text, day));
        }
        let was_refused = |text: &str| {
            let mut steps = self.rejected().flat_map(|item| &item.steps);
            steps.any(|step| matches!(step, Step::Add { text: refused, .. } | Step::Copy { text: refused, .. } if refused == text))
        };
        lessons.retain(|lesson| !lesson.notes.iter().any(|line| line.has_secret()) && !was_refused(&lesson.text));
        lessons.sort_by(|a, b| b.notes.len().min(3).cmp(&a.notes.len().min(3)).then(b.score.total_cmp(&a.score)));

        let title = phrase(self.language, "section-kept-lessons", &[]);
        let has_section = outline.sections.iter().find(|section| section.heading.plain == title);
        let most = if self.form_of(classed) == CoreForm::Sections { MAX_IN_CORE } else { 0 };
        let room = most.saturating_sub(has_section.map_or(0, |section| section.pieces.len()));
        let rest = lessons.split_off(lessons.len().min(room));
        let add_to_core = |text: String| Step::Copy { path: core.clone(), heading: title.clone(), text };
        let mut steps: Vec<Step> = lessons.into_iter().map(|lesson| add_to_core(lesson.text)).collect();
        if !rest.is_empty() {
            let page = self.page_named(classed, phrase(self.language, "page-of-lessons", &[]), &[]);
            steps.extend(self.steps_to_open(&page, core));
            steps.extend(rest.iter().take(MAX_ON_PAGE).map(|lesson| Step::Add {
                path: page.path.clone(),
                title: page.title.clone(),
                headings: Vec::new(),
                text: markdown::with_links_from(&lesson.text, &page.path.way_to_folder_of(core)),
            }));
        }
        steps
    }
}
