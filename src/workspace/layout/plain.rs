//! A folder of notes that is no particular agent's: every Markdown file in its root is a page.

use std::path::Path;

use super::contract::{Layout, TextOf};
use super::usual;
use crate::base::WorkspacePath;
use crate::config::LayoutName;

#[derive(Debug)]
pub struct Plain;

impl Layout for Plain {
    fn name(&self) -> LayoutName {
        LayoutName::Plain
    }

    fn is_topic_in_root(&self, _: &Path, name: &str, _: &WorkspacePath, _: TextOf) -> bool {
        !usual::is_beside_memory(name)
    }
}
