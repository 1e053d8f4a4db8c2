//! An index of the files as they once were.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;

use super::update::new_file;
use crate::base::{TextHash, WorkspacePath};
use crate::store::index::{Index, IndexedFile, NewFile};
use crate::workspace::Workspace;

const FILES_PARSED_TOGETHER: usize = 64;

/// Where most files are still as they were, it starts from a copy of the present index.
pub fn index_of_versions(
    present: &Index,
    workspace: &Workspace,
    versions: &BTreeMap<WorkspacePath, TextHash>,
    text_of: impl Fn(&TextHash) -> Result<Vec<u8>>,
) -> Result<Index> {
    let is_as_then = |path: &WorkspacePath, file: &IndexedFile| {
        versions.get(path).is_some_and(|hash| file.hash.as_ref() == Some(hash))
    };
    let files = present.files()?;
    let unchanged = files.iter().filter(|(path, file)| is_as_then(path, file)).count();
    let index =
        if unchanged * 2 > files.len() { present.copy_in_memory()? } else { Index::in_memory(workspace.layout)? };
    index.atomically(|| {
        let mut kept = index.files()?;
        for (_, changed) in kept.extract_if(|path, file| !is_as_then(path, file)) {
            index.remove_file(changed.id)?;
        }
        let missing: Vec<(&WorkspacePath, &TextHash)> =
            versions.iter().filter(|(path, _)| !kept.contains_key(*path)).collect();
        for some in missing.chunks(FILES_PARSED_TOGETHER) {
            let texts: Vec<Vec<u8>> = some.iter().map(|(_, hash)| text_of(hash)).collect::<Result<_>>()?;
            let parsed: Vec<NewFile> =
                some.par_iter().zip(texts).map(|((path, _), bytes)| new_file(workspace, path, &bytes)).collect();
            parsed.iter().try_for_each(|file| index.add_file(file, None))?;
        }
        index.finish_update(None)
    })?;
    Ok(index)
}
