//! The path by which a service or an agent calls memsleep.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::environment::{self, absolute_text};
use crate::history::disk::{self, Access};

/// The folders in which `npx`, `uvx` and `pipx run` unpack a program, and which they clear at will.
const CACHES: [&str; 3] = ["_npx", ".cache", "Caches"];

pub struct OwnProgram {
    running: PathBuf,
    lasting: PathBuf,
}

impl OwnProgram {
    pub fn find() -> Result<Self> {
        let running = std::env::current_exe()?;
        let is_cached = running.iter().any(|part| CACHES.iter().any(|cache| part == *cache))
            || environment::xdg("XDG_CACHE_HOME", ".cache").is_some_and(|cache| running.starts_with(cache));
        let copy = environment::xdg("XDG_DATA_HOME", ".local/share").map(|data| data.join("memsleep/bin/memsleep"));
        Ok(Self { lasting: copy.filter(|_| is_cached).unwrap_or_else(|| running.clone()), running })
    }

    pub fn path(&self) -> Result<String> {
        absolute_text(&self.lasting)
    }

    /// Copies a program that runs from a cache to that path.
    pub fn keep(&self) -> Result<()> {
        let copy = |from: &Path| {
            disk::write_whole_like(&self.lasting, &std::fs::read(from)?, Some(Access::of(&from.metadata()?)))
        };
        if self.running != self.lasting {
            copy(&self.running).with_context(|| format!("cannot copy memsleep to {}", self.lasting.display()))?;
        }
        Ok(())
    }
}
