//! The embedder in a build without it: a type that has no values.

use std::path::Path;

use anyhow::{Result, bail};

pub enum Embedder {}

impl Embedder {
    pub fn load(_: &Path, _: Option<&Path>) -> Result<Self> {
        bail!("this build has no local models")
    }

    pub fn embed(&self, _: &[&str]) -> Result<Vec<Vec<f32>>> {
        match *self {}
    }
}
