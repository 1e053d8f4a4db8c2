//! Which model files memsleep uses, and where they are on this machine.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::download;
use crate::problem::refused;
use crate::site::Site;

pub struct File {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

pub struct Model {
    pub repo: &'static str,
    pub revision: &'static str,
    pub files: [File; 2],
    /// The most that a run with this model adds to the process.
    pub memory_mib: u64,
}

pub const EMBEDDER: Model = Model {
    repo: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: [
        File {
            name: "tokenizer.json",
            bytes: 9_081_518,
            sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        },
        File {
            name: "model.safetensors",
            bytes: 470_641_600,
            sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        },
    ],
    memory_mib: 300,
};

/// Whether the caller can wait for a download.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fetch {
    IfMissing,
    Never,
}

impl Model {
    pub fn name(&self) -> &'static str {
        self.repo.rsplit('/').next().unwrap_or(self.repo)
    }

    /// Where the model is or will be.
    pub fn folder(&self, site: &Site) -> Result<PathBuf> {
        let cache = site.host.cache_dir.as_ref().map(|cache| cache.join("models"));
        let root = site.config.models.dir.clone().or(cache);
        let root = root.ok_or_else(|| refused("there is no folder for the models", "Set `models.dir`, or HOME."))?;
        Ok(Some(root.join(self.repo)).filter(|nested| nested.is_dir()).unwrap_or_else(|| root.join(self.name())))
    }

    /// The files that the folder lacks. Hashes are checked on download, and only sizes after that.
    pub fn missing(&self, folder: &Path) -> Vec<&File> {
        self.files
            .iter()
            .filter(|file| !folder.join(file.name).metadata().is_ok_and(|found| found.len() == file.bytes))
            .collect()
    }
}

pub fn obtain(site: &Site, model: &Model, fetch: Fetch) -> Result<PathBuf> {
    let folder = model.folder(site)?;
    for file in model.missing(&folder) {
        let lacks = format!("{} is missing or incomplete", folder.join(file.name).display());
        if !site.config.models.download || site.host.is_offline {
            let hint = format!("Downloads are off, so copy it there from {}, or allow `models.download`.", model.repo);
            return Err(refused(lacks, hint));
        }
        if fetch == Fetch::Never {
            return Err(refused(lacks, "`memsleep index` downloads it."));
        }
        download::fetch(site, model, file, &folder)?;
    }
    Ok(folder)
}
