//! What a step also does to a draft where MEMORY.md is an index, so that it and the topic files stay in step.

use anyhow::Result;

use super::correction::Correction;
use super::draft::Draft;
use super::indexing;
use crate::base::WorkspacePath;
use crate::review::step::{Destination, Step};
use crate::workspace::layout::Place;
use crate::workspace::{Document, Fragment, IndexLine, markdown};

impl Draft<'_> {
    /// Has a topic file's description and its line in the index follow a correction of it.
    pub(super) fn carry_correction(&mut self, before: &Document, old: &Fragment, new_text: &str) -> Result<()> {
        let is_only_shortened = new_text.ends_with('…') && !old.text.ends_with('…');
        if !self.workspace.has_an_index() || is_only_shortened {
            return Ok(());
        }
        let index = self.workspace.core_path();
        let summed_up = IndexLine::of(old).filter(|_| old.path == index).map(|line| line.topic);
        let path = summed_up.or((old.place == Place::Topic).then(|| old.path.clone()));
        let Some(path) = path.filter(|path| self.workspace.holds_memory(path)) else { return Ok(()) };
        let topic = self.file(&path)?;
        // A description mostly repeats the index, whatever the file says.
        let others = before.prose().filter(|line| line.path == path && line.id != old.id);
        let correction =
            Correction { old: &old.text, new: new_text, others: others.map(|line| line.text.clone()).collect() };
        *topic = correction.in_description(topic);
        if old.path != index {
            let index = self.file(&index)?;
            *index = correction.in_index(index, &path);
        }
        Ok(())
    }

    /// A topic file that has lost its last entry would go on saying it in its description and in the index.
    pub(super) fn retire_topic_if_empty(&mut self, old: &Document) -> Result<()> {
        if !self.workspace.has_an_index() {
            return Ok(());
        }
        let path = &old.path;
        let new = self.file(path)?.clone();
        let Some(first) = old.fragments.first().filter(|_| new.is_an_empty_topic()) else { return Ok(()) };
        self.retire(first, &new.text, None);
        self.file(path)?.exists = false;
        let index = self.file(&self.workspace.core_path())?.clone();
        let own_lines = index.lines_only_for(std::slice::from_ref(path));
        let steps: Vec<Step> = own_lines.map(|line| Step::remove(&index, line, Destination::Retired)).collect();
        if steps.is_empty() { Ok(()) } else { self.remove(&index.path, &steps) }
    }

    /// A new file for the text, and a line for it in the index.
    pub(super) fn add_topic(&mut self, index: &WorkspacePath, headings: &[String], text: &str) -> Result<()> {
        let new = indexing::NewTopic::of(text);
        for path in new.paths(self.workspace.layout) {
            let file = self.file(&path)?;
            if file.prose().any(|known| markdown::before_comments(text) == known.text) {
                break;
            }
            if !file.exists {
                *file = file.with_text(new.file_text(&path));
                let index = self.file(index)?;
                *index = indexing::with_index_line(index, headings, &new.index_line(&path));
                break;
            }
        }
        Ok(())
    }
}
