//! Keeps the index equal to the files.

use anyhow::Result;
use rayon::prelude::*;

use super::tokens::{self, LineTokens};
use crate::base::{TextHash, WordingKey, WorkspacePath};
use crate::secrets::Masked;
use crate::store::index::{Index, IndexedFile, Line, MAX_POSITIONS, NewFile, NewLine};
use crate::workspace::{Document, Fragment, Listed, Listing, Shape, Workspace, skip_warning};

/// So many files are one transaction, so that a hook which is killed over a cold index has not worked in vain. Later
/// transactions are larger, as each costs a pause and a segment of the postings.
const FILES_AT_FIRST: usize = 250;
const FILES_AT_MOST: usize = 1200;
const FILES_PARSED_TOGETHER: usize = 16;

/// Brings the index up to a listing, and says whether any file may have changed.
pub fn refresh(index: &Index, workspace: &Workspace, listing: &Listing) -> Result<bool> {
    let digest = listing.digest();
    if digest.is_some() && index.digest()? == digest {
        return Ok(false);
    }
    let mut done = 0;
    while done == 0 || done < listing.files.len() {
        index.atomically(|| {
            done = update(index, workspace, listing, done)?.max(1);
            if done < listing.files.len() { index.forget_digest() } else { index.finish_update(digest) }
        })?;
    }
    Ok(true)
}

/// A file whose stamp is not the one in the index.
struct Stale<'a> {
    file: &'a Listed,
    indexed: Option<IndexedFile>,
}

impl Stale<'_> {
    /// Its lines, unless its bytes are as before.
    fn read(&self, workspace: &Workspace) -> Option<NewFile> {
        let path = &self.file.path;
        let bytes = match workspace.read(path) {
            Ok(bytes) => bytes.unwrap_or_default(),
            Err(error) => return Some(unreadable(path, None, &error)),
        };
        let is_unchanged = self.indexed.as_ref().is_some_and(|indexed| indexed.hash == Some(TextHash::of(&bytes)));
        (!is_unchanged).then(|| new_file(workspace, path, &bytes))
    }
}

/// Takes in the next stale files after the first `done`, and says how many of the listing are in now.
fn update(index: &Index, workspace: &Workspace, listing: &Listing, done: usize) -> Result<usize> {
    let mut unlisted = index.files()?;
    let mut stale: Vec<Stale> = Vec::new();
    let mut reached = listing.files.len();
    for (at, file) in listing.files.iter().enumerate() {
        let indexed = unlisted.remove(&file.path);
        if (done..reached).contains(&at) && indexed.as_ref().is_none_or(|indexed| indexed.stamp != Some(file.stamp)) {
            stale.push(Stale { file, indexed });
            if stale.len() == if done == 0 { FILES_AT_FIRST } else { FILES_AT_MOST } {
                reached = at + 1;
            }
        }
    }
    for gone in unlisted.values() {
        index.remove_file(gone.id)?;
    }
    // Other threads parse while this one inserts.
    let (sender, receiver) = std::sync::mpsc::sync_channel(4);
    std::thread::scope(|scope| {
        let stale = &stale;
        let parse = |files: &[Stale]| -> Vec<Option<NewFile>> {
            // The usual update is of one note, and is done before a pool of threads has started.
            if files.len() < FILES_PARSED_TOGETHER {
                return files.iter().map(|file| file.read(workspace)).collect();
            }
            files.par_iter().map(|file| file.read(workspace)).collect()
        };
        scope.spawn(move || stale.chunks(FILES_PARSED_TOGETHER).try_for_each(|files| sender.send(parse(files)).ok()));
        for (Stale { file, indexed }, new) in stale.iter().zip(receiver.into_iter().flatten()) {
            let stamp = file.settled_stamp(listing.at);
            match indexed {
                Some(old) if new.is_none() => index.set_stamp(old.id, stamp)?,
                Some(old) => index.remove_file(old.id)?,
                None => {}
            }
            if let Some(new) = new {
                index.add_file(&new, stamp)?;
            }
        }
        Ok(reached)
    })
}

/// A version of a file, ready for the index.
pub fn new_file(workspace: &Workspace, path: &WorkspacePath, bytes: &[u8]) -> NewFile {
    let hash = Some(TextHash::of(bytes));
    let document = match workspace.decode(path, Some(bytes)) {
        Ok(document) => document,
        Err(error) => return unreadable(path, hash, &error),
    };
    let lines = lines_of(&document);
    NewFile { path: path.clone(), hash, warnings: document.warnings, lines }
}

fn unreadable(path: &WorkspacePath, hash: Option<TextHash>, error: &anyhow::Error) -> NewFile {
    NewFile { path: path.clone(), hash, warnings: vec![skip_warning(error)], lines: Vec::new() }
}

fn is_worth_keeping(fragment: &Fragment) -> bool {
    match fragment.shape {
        // Any other heading is found through the lines under it.
        Shape::Heading(level) => level > 1 && fragment.extent == fragment.lines && !fragment.plain.is_empty(),
        _ => fragment.plain.chars().any(char::is_alphanumeric),
    }
}

fn lines_of(document: &Document) -> Vec<NewLine> {
    let mut lines = Vec::new();
    let mut in_passage = 0;
    for (fragment, caption) in document.fragments.iter().zip(document.captions()).take(MAX_POSITIONS) {
        // A bold line is a label within a passage, as "Cause" and "Fix" are.
        if matches!(fragment.shape, Shape::Heading(..=6)) {
            in_passage = 0;
        }
        if is_worth_keeping(fragment) {
            lines.push(new_line(document, fragment, caption, in_passage));
            in_passage += 1;
        }
    }
    lines
}

fn new_line(document: &Document, fragment: &Fragment, caption: Masked, in_passage: usize) -> NewLine {
    let held = document.inside(fragment).iter().filter(|inner| is_worth_keeping(inner)).count() as u32;
    let line = Line { caption, held, work: document.work_in(fragment), ..Line::of(fragment) };
    let LineTokens { tokens, length } = tokens::of_line(&line, fragment);
    let meaning = WordingKey::of([line.meaning().as_str()]);
    NewLine { line, tokens, length, in_passage, meaning, is_prose: fragment.is_prose() && !document.is_transcript() }
}
