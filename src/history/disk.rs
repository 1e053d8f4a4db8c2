//! The one seam to the file system. Every call that changes a file passes `step`, where tests make it fail.

use std::fs::{self, File, Metadata};
use std::io::{ErrorKind, Result, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

/// Marks a point at which the disk can fail.
pub fn step() -> Result<()> {
    #[cfg(test)]
    faults::count()?;
    Ok(())
}

pub fn read(place: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(place) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

fn write_and_sync(mut file: File, bytes: &[u8]) -> Result<()> {
    if let Err(error) = step() {
        // A failing write leaves a part behind, as on a full disk.
        file.write_all(&bytes[..bytes.len() / 2])?;
        return Err(error);
    }
    file.write_all(bytes)?;
    step()?;
    file.sync_all()
}

pub fn make_parent(place: &Path) -> Result<()> {
    let Some(folder) = place.parent().filter(|folder| !folder.exists()) else { return Ok(()) };
    step()?;
    fs::create_dir_all(folder)?;
    sync_parent(folder)
}

fn sync_parent(place: &Path) -> Result<()> {
    step()?;
    match place.parent().map(|folder| File::open(folder)?.sync_all()) {
        // Some network file systems cannot sync a folder.
        Some(Err(error)) if !matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Err(error),
        _ => Ok(()),
    }
}

/// Writes a new file, with the mode and, where that is allowed, the owner of `like`.
pub fn create(place: &Path, bytes: &[u8], like: Option<&Metadata>) -> Result<()> {
    make_parent(place)?;
    step()?;
    let file = File::options().write(true).create_new(true).mode(like.map_or(0o666, |_| 0o600)).open(place)?;
    if let Some(like) = like {
        std::os::unix::fs::fchown(&file, Some(like.uid()), Some(like.gid())).ok();
        file.set_permissions(like.permissions())?;
    }
    write_and_sync(file, bytes)
}

pub fn append(place: &Path, bytes: &[u8]) -> Result<()> {
    make_parent(place)?;
    step()?;
    write_and_sync(File::options().append(true).create(true).open(place)?, bytes)
}

pub fn truncate(place: &Path, length: usize) -> Result<()> {
    step()?;
    let file = File::options().write(true).open(place)?;
    file.set_len(length as u64)?;
    file.sync_all()
}

pub fn remove(place: &Path) -> Result<()> {
    step()?;
    fs::remove_file(place).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn is_unsupported(errno: Errno) -> bool {
    [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP].contains(&errno)
}

/// Moves a file to a name that must be free.
pub fn move_new(from: &Path, to: &Path) -> Result<()> {
    make_parent(to)?;
    step()?;
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        Err(errno) if is_unsupported(errno) && to.exists() => return Err(ErrorKind::AlreadyExists.into()),
        Err(errno) if is_unsupported(errno) => fs::rename(from, to)?,
        other => other?,
    }
    sync_parent(to)?;
    sync_parent(from)
}

fn suffixed(place: &Path, suffix: &str) -> PathBuf {
    let mut name = place.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Makes two files trade places. `place` exists at every moment.
pub fn swap(spare: &Path, place: &Path) -> Result<()> {
    step()?;
    match renameat_with(CWD, spare, CWD, place, RenameFlags::EXCHANGE) {
        Err(errno) if is_unsupported(errno) => {
            let aside = suffixed(spare, ".old");
            fs::hard_link(place, &aside).or_else(|_| fs::copy(place, &aside).map(drop))?;
            fs::rename(spare, place)?;
            fs::rename(aside, spare)?;
        }
        other => other?,
    }
    sync_parent(place)
}

/// Finishes or cancels a `swap` that was cut off on a file system where it takes three calls.
pub fn settle_swap(spare: &Path) -> Result<()> {
    let aside = suffixed(spare, ".old");
    match (aside.exists(), spare.exists()) {
        (false, _) => Ok(()),
        (true, true) => remove(&aside),
        (true, false) => move_new(&aside, spare),
    }
}

/// Whether a file can be renamed from one folder into the other.
pub fn share_a_mount(a: &Path, b: &Path) -> bool {
    let device = |folder: &Path| folder.metadata().map(|folder| folder.dev()).ok();
    // Two bind mounts of one device refuse a rename too, and say so before they look for the file.
    let probe = || fs::rename(a.join(".memsleep-none"), b.join(".memsleep-none"));
    device(a) == device(b) && probe().is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

/// Writes a file that is not memory, whole or not at all. A symlink in its place is replaced, not followed.
pub fn write_whole(place: &Path, bytes: &[u8]) -> Result<()> {
    let name = place.file_name().unwrap_or_default().to_string_lossy();
    let draft = place.with_file_name(format!(".{name}.new"));
    remove(&draft)?;
    create(&draft, bytes, place.symlink_metadata().ok().filter(Metadata::is_file).as_ref())?;
    step()?;
    fs::rename(draft, place)
}

#[cfg(test)]
pub mod faults {
    use std::cell::Cell;
    use std::io::{ErrorKind, Result};

    thread_local!(static PLAN: Cell<Option<(usize, bool)>> = const { Cell::new(None) });
    thread_local!(static STRUCK: Cell<bool> = const { Cell::new(false) });

    pub(super) fn count() -> Result<()> {
        match PLAN.get() {
            None => Ok(()),
            Some((0, lasts)) => {
                STRUCK.set(true);
                PLAN.set(lasts.then_some((0, true)));
                Err(if lasts { ErrorKind::StorageFull } else { ErrorKind::Other }.into())
            }
            Some((left, lasts)) => {
                PLAN.set(Some((left - 1, lasts)));
                Ok(())
            }
        }
    }

    /// Runs `work` with call `n` failing, and every later one too if the fault `lasts`. Says whether it struck.
    pub fn fail_call(n: usize, lasts: bool, work: impl FnOnce()) -> bool {
        PLAN.set(Some((n, lasts)));
        work();
        PLAN.set(None);
        STRUCK.replace(false)
    }
}
