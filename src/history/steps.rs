//! Carries out one file's part of an operation, and takes it back after a failure or a crash.
//!
//! A new version is written to a spare file, which then trades places with the real one. So the old file survives
//! with whatever another program still appends to it, and taking a step back needs no free space.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};
use derive_more::{Display, Error};

use super::disk::{self, Access};
use super::operation::Edit;
use super::{displaced, privacy, texts};
use crate::store::Store;
use crate::workspace::Workspace;

/// The folder for spare files, in the state folder.
pub const SPARES: &str = "displaced";

/// Another program changed a file between the plan and the write.
#[derive(Debug, Display, Error)]
#[display("another program keeps changing it")]
pub struct Raced;

/// Where an edit's spare file goes, relative to the state folder if it is in there.
pub fn spare_for(workspace: &Workspace, edit: &Edit) -> Result<String> {
    workspace.check_writable(&edit.path)?;
    let place = workspace.resolve(&edit.path)?;
    let folder = place.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("/"));
    let name = format!("{:016x}", fastrand::u64(..));
    if disk::share_a_mount(&workspace.state_dir, folder) {
        Ok(format!("{SPARES}/{name}"))
    } else {
        Ok(folder.join(format!(".memsleep-{name}")).to_string_lossy().into_owned())
    }
}

/// Whether the file is as planned, or has only been appended to.
fn extends(place: &Path, known: &[u8]) -> Result<bool> {
    Ok(disk::read(place)?.is_some_and(|now| now.starts_with(known)))
}

/// Fails if the file is not exactly as planned.
pub fn check_unchanged(workspace: &Workspace, edit: &Edit) -> Result<()> {
    if disk::read(&workspace.resolve(&edit.path)?)? == edit.before { Ok(()) } else { Err(Raced.into()) }
}

pub fn apply(workspace: &Workspace, edit: &Edit, spare: &str) -> Result<()> {
    let place = workspace.resolve(&edit.path)?;
    let spare = workspace.state_dir.join(spare);
    let check =
        |file: &Path, before: &[u8]| if extends(file, before)? { Ok(()) } else { Err(anyhow::Error::new(Raced)) };
    match (edit.before.as_deref(), edit.after.as_deref()) {
        (None, None) => Ok(()),
        (None, Some(after)) => {
            disk::create(&spare, after, privacy::access_for_new(workspace, edit))?;
            match disk::move_new(&spare, &place) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Raced.into()),
                other => Ok(other?),
            }
        }
        (Some(before), Some(after)) if after.starts_with(before) => {
            check(&place, before)?;
            Ok(disk::append(&place, &after[before.len()..])?)
        }
        (Some(before), Some(after)) => {
            disk::create(&spare, after, place.metadata().ok().as_ref().map(Access::of))?;
            disk::copy_attributes(&place, &spare);
            check(&place, before)?;
            disk::swap(&spare, &place)?;
            check(&spare, before)
        }
        (Some(before), None) => {
            check(&place, before)?;
            disk::move_new(&place, &spare)?;
            check(&spare, before)
        }
    }
}

/// How far a step got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Undone,
    Done,
    /// Done, and somebody has edited the result.
    BuiltOn,
}

fn state(edit: &Edit, place: Option<&[u8]>, spare: Option<&[u8]>) -> State {
    match (edit.before.as_deref(), edit.after.as_deref(), place, spare) {
        (None, Some(after), Some(now), None) if now.starts_with(after) => State::Done,
        (Some(before), Some(after), Some(now), _) if after.starts_with(before) => {
            let is_ours = now.len() > before.len() && after.starts_with(now);
            if is_ours {
                State::Done
            } else if now.starts_with(after) {
                State::BuiltOn
            } else {
                State::Undone
            }
        }
        (Some(_), Some(after), now, Some(spare)) if !after.starts_with(spare) => {
            if now.is_some_and(|now| now.starts_with(after)) { State::Done } else { State::BuiltOn }
        }
        (Some(_), None, now, Some(_)) => now.map_or(State::Done, |_| State::BuiltOn),
        _ => State::Undone,
    }
}

/// Takes back the steps of an operation that was not committed, last first.
///
/// Once somebody has built on a step, it and the steps before it stay. Those only add text, and the next scan
/// records them as outside edits. `retract` gets each edit that is no longer in its file.
pub fn recover(workspace: &Workspace, store: &Store, retract: impl Fn(&Edit) -> Result<()>) -> Result<()> {
    let mut must_stay = false;
    for step in store.pending_steps_last_first()? {
        let before = texts::get_file(store, step.before.as_ref())?;
        let after = texts::get_file(store, step.after.as_ref())?;
        let edit = Edit::new(step.path.clone(), before, after);
        let place = workspace.resolve(&step.path)?;
        let spare = workspace.state_dir.join(&step.spare);
        disk::settle_swap(&spare)?;
        let state = state(&edit, disk::read(&place)?.as_deref(), disk::read(&spare)?.as_deref());
        must_stay |= state == State::BuiltOn;
        let stays = must_stay && state != State::Undone;
        if !stays && state == State::Done {
            take_back(&edit, &place, &spare)
                .with_context(|| format!("cannot take back an unfinished change to {}", edit.path))?;
        }
        if !stays {
            retract(&edit)?;
        }
        let in_spare = if stays { &step.before } else { &step.after };
        store.atomically(|| {
            displaced::watch(store, &step.spare, &step.path, in_spare.as_ref())?;
            store.remove_pending_step(&step)
        })?;
    }
    Ok(())
}

fn take_back(edit: &Edit, place: &Path, spare: &Path) -> std::io::Result<()> {
    match (&edit.before, &edit.after) {
        (None, _) => disk::move_new(place, spare),
        (Some(before), Some(after)) if after.starts_with(before) => disk::truncate(place, before.len()),
        (Some(_), Some(_)) => disk::swap(spare, place),
        (Some(_), None) => disk::move_new(spare, place),
    }
}
