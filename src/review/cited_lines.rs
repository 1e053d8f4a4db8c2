//! Finds the lines that suggestions cite, wherever they have moved.

use std::collections::HashMap;

use super::step::Step;
use super::suggestion::{Evidence, Suggestion};
use crate::base::WorkspacePath;
use crate::config::Job;
use crate::history::{History, OutsideText};
use crate::secrets;
use crate::workspace::{Citation, Document, Fragment, Workspace, capture, quotations, read_code};

/// The cited files, each read once. `None` is a file that cannot be read, whose lines are taken to be there.
pub struct CitedFiles<'a> {
    workspace: &'a Workspace,
    outside: OutsideText<'a>,
    read: HashMap<WorkspacePath, Option<Document>>,
}

impl<'a> CitedFiles<'a> {
    pub fn new(history: History<'a>) -> Self {
        Self { workspace: history.workspace, outside: OutsideText::of(history), read: HashMap::new() }
    }

    fn get(&mut self, path: &WorkspacePath) -> Option<&Document> {
        let read = || {
            let mut document = self.workspace.document(path).ok()?;
            self.outside.mark_document(&mut document);
            Some(document)
        };
        self.read.entry(path.clone()).or_insert_with(read).as_ref()
    }

    /// Moves a suggestion's citations to where their lines are now. False if its target or all its evidence is gone.
    pub fn follow(&mut self, item: &mut Suggestion) -> bool {
        if let Some(target) = &mut item.target
            && let Some(document) = self.get(&target.path)
        {
            let Some(found) = target.find_in(document) else { return false };
            target.line = found.line();
            let in_steps =
                item.steps.iter_mut().filter_map(Step::entry_mut).filter(|entry| entry.path == document.path);
            in_steps.chain([target]).for_each(|entry| entry.note_twins_in(document));
        }
        let mut kept = item.evidence.clone();
        if item.job == Job::Drift {
            kept.retain_mut(|evidence| self.follow_code(&mut evidence.citation));
        } else {
            kept.retain_mut(|evidence| self.follow_evidence(evidence, item.is_confirmed()));
        }
        if kept.is_empty() && !item.evidence.is_empty() {
            return false;
        }
        item.evidence = kept;
        true
    }

    /// What git says of a file holds until drift looks again.
    fn follow_code(&self, cited: &mut Citation) -> bool {
        if cited.line == 0 {
            return true;
        }
        let text = self.workspace.project.as_ref().and_then(|top| read_code(top, &cited.path)).unwrap_or_default();
        let start = cited
            .text
            .split([secrets::MASK, "…"][usize::from(!cited.text.hides_a_secret())])
            .next()
            .unwrap_or_default();
        let places =
            text.lines().zip(1_usize..).filter(|(line, _)| line.trim().starts_with(start)).map(|(_, number)| number);
        places.min_by_key(|number| number.abs_diff(cited.line)).map(|number| cited.line = number).is_some()
    }

    fn follow_evidence(&mut self, evidence: &mut Evidence, judges_sources: bool) -> bool {
        let cited = &mut evidence.citation;
        for path in [cited.path.clone(), self.workspace.layout.archived_note(cited.path.name())] {
            let is_vouched_for = self.workspace.is_vouched_for(&path);
            let Some(document) = self.get(&path) else { return true };
            if let Some(line) = line_of(document, cited) {
                let found = document.fragment_at(line - 1);
                evidence.is_outside = found.is_some_and(|found| found.is_outside);
                evidence.may_be_passed_on = judges_sources
                    && !is_vouched_for
                    && found.is_some_and(|found| quotations::may_be_passed_on(document, found));
                cited.path = path;
                cited.line = line;
                return true;
            }
        }
        false
    }
}

/// The nearest line with the cited text.
fn line_of(document: &Document, cited: &Citation) -> Option<usize> {
    let start = cited.text.split(secrets::MASK).next().unwrap_or_default();
    let is_cited = |line: &&Fragment| line.text.starts_with(start) && line.citation().text == cited.text;
    let at = document.fragments.partition_point(|line| line.line() < cited.line);
    let unmoved = document.fragments.get(at).filter(|line| line.line() == cited.line).filter(is_cited);
    let nearest = || document.fragments.iter().filter(is_cited).min_by_key(|line| line.line().abs_diff(cited.line));
    let in_a_turn = || capture::lasting_lines_of(document).iter().find(is_cited).map(Fragment::line);
    unmoved.or_else(nearest).map(Fragment::line).or_else(in_a_turn)
}
