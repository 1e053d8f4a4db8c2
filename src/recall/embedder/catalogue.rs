//! The model that memsleep uses, pinned to a revision and to the hashes of its files.

use std::path::Path;

pub struct ModelFile {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

pub struct Model {
    pub repo: &'static str,
    pub revision: &'static str,
    pub files: [ModelFile; 2],
}

pub const EMBEDDER: Model = Model {
    repo: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: [
        ModelFile {
            name: "tokenizer.json",
            bytes: 9_081_518,
            sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        },
        ModelFile {
            name: "model.safetensors",
            bytes: 470_641_600,
            sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        },
    ],
};

/// Its size, as the user is told it.
pub const EMBEDDER_MB: u64 = (EMBEDDER.files[0].bytes + EMBEDDER.files[1].bytes).div_ceil(1_000_000);

impl Model {
    pub fn is_in(&self, folder: &Path) -> bool {
        self.files.iter().all(|file| file.is_in(folder))
    }

    pub fn name(&self) -> &'static str {
        self.repo.rsplit('/').next().unwrap_or(self.repo)
    }
}

impl ModelFile {
    /// Hashes are checked on download, and only sizes after that.
    pub fn is_in(&self, folder: &Path) -> bool {
        folder.join(self.name).metadata().is_ok_and(|found| found.len() == self.bytes)
    }
}
