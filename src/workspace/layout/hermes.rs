//! Hermes's `memories` folder: a short MEMORY.md and USER.md, with a line of `§` between their entries.

use std::path::Path;

use super::contract::{CoreForm, Layout};
use super::limit::LoadLimit;
use super::usual;
use crate::base::WorkspacePath;
use crate::config::LayoutName;
use crate::workspace::markdown;

#[derive(Debug)]
pub struct Hermes;

impl Hermes {
    pub(super) fn is_used_in(root: &Path) -> bool {
        let is_in_its_home = root.ends_with("memories") && root.iter().any(|folder| folder == ".hermes");
        let mut texts = [usual::CORE, "USER.md"].into_iter().filter_map(|name| usual::text_at(&root.join(name)));
        let is_only_its_files = !usual::houses_an_agent(root) && !usual::keeps_notes(root);
        is_in_its_home
            || (is_only_its_files && texts.any(|text| markdown::split_lines(&text).any(markdown::is_entry_separator)))
    }
}

impl Layout for Hermes {
    fn name(&self) -> LayoutName {
        LayoutName::Hermes
    }

    fn core_form(&self) -> CoreForm {
        CoreForm::Separated
    }

    fn lock_file(&self, path: &WorkspacePath) -> Option<WorkspacePath> {
        (&**path == usual::CORE || usual::is_user_file(path)).then(|| format!("{path}.lock").into())
    }

    fn load_limit(&self, _: &Path, path: &WorkspacePath) -> LoadLimit {
        LoadLimit::of_characters(if usual::is_user_file(path) { 1375 } else { 2200 })
    }
}
