//! The local models in a build without them: types that have no values.

use std::path::Path;

use anyhow::{Result, bail};

pub enum Embedder {}

pub enum Nli {}

impl Embedder {
    pub fn load(_: &Path) -> Result<Self> {
        bail!("this build has no local models")
    }

    pub fn embed(&self, _: &[&str]) -> Result<Vec<Vec<f32>>> {
        match *self {}
    }
}

impl Nli {
    pub fn load(_: &Path) -> Result<Self> {
        bail!("this build has no local models")
    }

    pub fn read(&self, _: &[(&str, &str)]) -> Result<Vec<[f32; 3]>> {
        match *self {}
    }
}
