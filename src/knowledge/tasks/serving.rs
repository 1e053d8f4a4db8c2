//! Which of the owner's priorities, or which active project, a task serves. Only such a task can be high.

use super::open::FoundTask;
use crate::knowledge::entities::Page;
use crate::store::TaskTies;
use crate::store::index::Line;
use crate::text::terms::{Terms, content};
use crate::text::{Cue, Language, dates, fold, is_cjk, phrase, shorten, stem, without_cues};

pub struct Aims<'a> {
    priorities: Vec<StatedPriority<'a>>,
    projects: Vec<&'a Page>,
    by_model: &'a TaskTies,
}

struct StatedPriority<'a> {
    text: &'a str,
    /// Without the verbs that any task may have.
    terms: Terms,
}

pub struct Served {
    /// The place of the priority in the owner's list. Projects come after all of them.
    pub position: usize,
    pub reason: String,
}

impl<'a> Aims<'a> {
    pub fn new(priorities: &'a [Line], pages: &'a [Page], by_model: &'a TaskTies) -> Self {
        Self {
            priorities: priorities.iter().map(|line| StatedPriority::new(&line.plain)).collect(),
            projects: pages.iter().filter(|page| page.is_active_project()).collect(),
            by_model,
        }
    }

    pub fn served_by(&self, task: &FoundTask, language: Language) -> Option<Served> {
        let terms = if self.priorities.is_empty() { Terms::new() } else { content(&task.gist) };
        let by_model = self.by_model.serves.get(&task.id).and_then(Option::as_deref);
        for (position, priority) in self.priorities.iter().enumerate() {
            if by_model == Some(priority.text) || priority.shares_words(&terms, &task.words) {
                return Some(Served {
                    position,
                    reason: phrase(language, "task-serves", &[&shorten(priority.text, 80)]),
                });
            }
        }
        let project = self.projects.iter().find(|page| is_about(task, page))?;
        Some(Served { position: self.priorities.len(), reason: phrase(language, "task-project", &[&project.name]) })
    }
}

fn is_about(task: &FoundTask, project: &Page) -> bool {
    project.document.path == task.line.citation.path
        || project.is_named_in(&task.gist)
        || project.names().any(|name| task.line.names(&name))
}

impl<'a> StatedPriority<'a> {
    fn new(text: &'a str) -> Self {
        let mut terms = content(&without_cues(&fold(text), &[Cue::Chore]));
        terms.retain(|term| term.contains(char::is_alphabetic) && dates::month_number(term).is_none());
        Self { text, terms }
    }

    /// Whether a task shares a name with it, or two words, or one word if it is short.
    fn shares_words(&self, task_terms: &Terms, task: &str) -> bool {
        let shared: Vec<&String> = task_terms.intersection(&self.terms).collect();
        let is_short = self.terms.len() <= if self.text.contains(is_cjk) { 5 } else { 2 };
        let is_name = |term: &&String| is_capitalised(term, self.text, 1) && is_capitalised(term, task, 0);
        shared.len() >= if is_short { 1 } else { 2 } || shared.iter().any(is_name)
    }
}

fn is_capitalised(term: &str, text: &str, skipped_words: usize) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric()).skip(skipped_words);
    words.any(|word| word.starts_with(char::is_uppercase) && stem(&fold(word)) == term)
}
