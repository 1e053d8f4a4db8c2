//! Reads memory files. Among many, one that cannot be read is a warning.

use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::document::Document;
use super::limits::MAX_FILE_BYTES;
use super::listing::{Listed, Listing};
use super::root::Workspace;
use crate::base::{Warnings, WorkspacePath, hint_of, refused};

impl Workspace {
    /// A file's bytes, or `None` if there is no such file.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        read_limited(&self.resolve(path)?).with_context(|| format!("cannot read {path}"))
    }

    /// Some version of a file as a document. `None` stands for no file.
    pub fn decode(&self, path: &WorkspacePath, bytes: Option<&[u8]>) -> Result<Document> {
        Document::decode(path, self.place_of(path), bytes)
    }

    /// A file as a document. A missing file is an empty one.
    pub fn document(&self, path: &WorkspacePath) -> Result<Document> {
        self.decode(path, self.read(path)?.as_deref())
    }

    /// Reads the listed files that are wanted.
    pub fn documents(
        &self,
        listing: &Listing,
        is_wanted: impl Fn(&Listed) -> bool,
        warnings: &Warnings,
    ) -> Vec<Document> {
        let mut documents = Vec::new();
        for file in listing.files.iter().filter(|file| is_wanted(file)) {
            match self.document(&file.path) {
                Ok(document) => {
                    warnings.extend(&document.warnings);
                    documents.push(document);
                }
                Err(error) => warnings.add(skip_warning(&error)),
            }
        }
        documents
    }
}

/// The warning for a file that `Workspace::document` could not read.
pub fn skip_warning(error: &anyhow::Error) -> String {
    format!("{error:#}; skipped it. {}", hint_of(error))
}

/// The text of a file of a project's code. There is none for what is binary or lies behind a symlink.
pub fn read_code(top: &Path, path: &str) -> Option<String> {
    let place = top.join(path);
    let bytes = (place.canonicalize().ok()? == place).then(|| read_limited(&place))?.ok()??;
    (!bytes.iter().take(8000).any(|byte| *byte == 0)).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

fn read_limited(place: &Path) -> Result<Option<Vec<u8>>> {
    let metadata = match place.metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other?,
    };
    // Opening a pipe would block for ever.
    if !metadata.is_file() {
        return Err(refused("it is not a regular file", "Move it out of the way."));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(refused("it is over the limit of 16 MiB for a file", "Split it."));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    std::fs::File::open(place)?.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
