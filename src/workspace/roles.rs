//! Gives a file its role, and finds the records inside it: the lines and sections that tell of one day.

use super::document::Document;
use super::fragment::{Fragment, Shape};
use super::layout::CoreForm;
use super::root::Workspace;
use crate::base::WorkspacePath;
use crate::config::Role;
use crate::text::{Cue, dates, fold, pattern};

impl Workspace {
    /// The role that a path alone gives. A page may still turn out to be a record by its title.
    pub fn role_of_path(&self, path: &WorkspacePath) -> Role {
        self.role_overrides.of(path).unwrap_or_else(|| self.layout.role(path))
    }

    /// Whether the agent loads a file, by itself or when it needs it.
    pub fn is_loaded(&self, path: &WorkspacePath) -> bool {
        self.place_of(path).is_long_term() || self.role_of_path(path) == Role::Instructions
    }

    /// Whether its lines are compared with each other, and it is kept within a budget.
    pub fn is_tidied(&self, path: &WorkspacePath) -> bool {
        let role = self.role_of_path(path);
        role == Role::Core || (role == Role::Instructions && self.layout.keeps_facts_in(path))
    }

    /// How a file holds its entries. Only the core files have a form of their agent's own.
    pub fn form_of(&self, path: &WorkspacePath) -> CoreForm {
        if self.layout.role(path) == Role::Core { self.layout.core_form() } else { CoreForm::Sections }
    }

    pub fn has_an_index(&self) -> bool {
        self.layout.core_form() == CoreForm::Index
    }

    /// An edited file as its agent needs it.
    pub fn in_form(&self, edited: Document) -> Document {
        let is_separated = edited.exists && self.form_of(&edited.path) == CoreForm::Separated;
        if is_separated { edited.separated_anew() } else { edited }
    }

    pub fn role_of(&self, document: &Document) -> Role {
        self.role_overrides.of(&document.path).unwrap_or_else(|| match self.layout.role(&document.path) {
            Role::Page if has_dated_title(document) => Role::Record,
            role => role,
        })
    }
}

/// Whether the title, or a line such as "Date:" right under it, gives the day that the file tells of.
fn has_dated_title(document: &Document) -> bool {
    pattern!(DATE_LINE = r"^\W*(?:date|time|日期|时间|[\p{Han}]{2}(?:日期|时间)) ?:");
    pattern!(KEPT_UP = r"更新|修改|创建");
    let is_dated = |line: &&Fragment| line.tag.is_none() && !dates::find(&line.plain).is_empty();
    let is_title = |line: &Fragment| {
        let text = fold(&line.plain);
        line.shape == Shape::Heading(1) || (DATE_LINE.is_match(&text) && !KEPT_UP.is_match(&text))
    };
    document.fragments.iter().take(3).filter(is_dated).any(is_title)
}

impl Fragment {
    /// A date that opens a line, or that is part of a heading, makes a record. One in a tag or in brackets only says
    /// since when the line holds.
    pub fn tells_of_one_day(&self) -> bool {
        pattern!(BRACKETS = r"[(（\[][^()（）\[\]]*[)）\]]");
        let text = &self.plain;
        match self.shape {
            Shape::Heading(1) => false,
            Shape::Heading(_) => {
                !dates::find(&BRACKETS.replace_all(text, "")).is_empty() || Cue::SnapshotHeading.is_in(&fold(text))
            }
            _ => {
                let opens_line = |date: &dates::Mention| !text[..date.place.start].contains(char::is_alphanumeric);
                dates::find(text).first().is_some_and(opens_line) || self.is_copied_by_a_dream()
            }
        }
    }

    /// OpenClaw's dreaming ends each line that it copies from a note with a score.
    pub fn is_copied_by_a_dream(&self) -> bool {
        pattern!(SCORE = r"\[score=[\d.]+ (?:\w+=\S+ )*recalls=");
        SCORE.is_match(&self.plain)
    }
}

impl Document {
    /// Its prose without the records in it.
    pub fn standing_prose(&self) -> impl Iterator<Item = &Fragment> {
        self.standing_lines().filter(|line| line.is_prose())
    }

    /// The same with its headings and its code.
    pub fn standing_lines(&self) -> impl Iterator<Item = &Fragment> {
        let mut record_end = 0;
        self.fragments.iter().filter(move |line| {
            if line.lines.start >= record_end && line.tells_of_one_day() {
                record_end = line.extent.end;
            }
            line.lines.start >= record_end && line.plain.contains(char::is_alphanumeric)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dated_title_makes_a_page_a_record() {
        let workspace =
            Workspace::open(".".as_ref(), crate::config::LayoutName::Openclaw, &Default::default()).unwrap();
        let role = |path, text| workspace.role_of(&Document::sample(path, text));
        assert_eq!(role("reference/disks.md", "# Disks"), Role::Page);
        assert_eq!(role("reference/disks.md", "# Disks on 2 March"), Role::Record);
        assert_eq!(role("MEMORY.md", "# Memory, 2026-03-01"), Role::Core);
    }
}
