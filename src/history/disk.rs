//! The one seam to the file system. Every call that changes a file passes `step`, where tests make it fail.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{ErrorKind, Result, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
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
    sync(&file)
}

pub fn sync(file: &File) -> Result<()> {
    or_plain_sync(file.sync_all(), || Ok(rustix::fs::fsync(file)?))
}

/// On macOS the full sync is F_FULLFSYNC, which a network share refuses. A failed write is never tried again.
fn or_plain_sync(full: Result<()>, plain: impl FnOnce() -> Result<()>) -> Result<()> {
    match full {
        Err(error) if Errno::from_io_error(&error).is_some_and(is_unsupported) => plain(),
        other => other,
    }
}

pub fn make_parent(place: &Path) -> Result<()> {
    let Some(folder) = place.parent().filter(|folder| !folder.exists()) else { return Ok(()) };
    step()?;
    fs::create_dir_all(folder)?;
    sync_parent(folder)
}

fn sync_parent(place: &Path) -> Result<()> {
    step()?;
    match place.parent().map(|folder| sync(&File::open(folder)?)) {
        // Some network file systems cannot sync a folder.
        Some(Err(error)) if !Errno::from_io_error(&error).is_some_and(is_unsupported) => Err(error),
        _ => Ok(()),
    }
}

/// A file's mode and owner.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub mode: u32,
    pub user: u32,
    pub group: u32,
}

impl Access {
    pub fn of(file: &Metadata) -> Self {
        Self { mode: file.mode() & 0o7777, user: file.uid(), group: file.gid() }
    }

    /// What both allow. The owner keeps all that either does.
    pub fn shared_with(self, other: Self) -> Self {
        let classes = if self.group == other.group { 0o066 } else { 0o006 };
        Self { mode: (self.mode | other.mode) & 0o600 | self.mode & other.mode & classes, ..self }
    }
}

/// Writes a new file, with the mode and, where that is allowed, the owner of `like`.
pub fn create(place: &Path, bytes: &[u8], like: Option<Access>) -> Result<()> {
    make_parent(place)?;
    step()?;
    let file = File::options().write(true).create_new(true).mode(like.map_or(0o666, |_| 0o600)).open(place)?;
    if let Some(like) = like {
        std::os::unix::fs::fchown(&file, Some(like.user), Some(like.group)).ok();
        file.set_permissions(Permissions::from_mode(like.mode))?;
    }
    write_and_sync(file, bytes)
}

/// Gives a file the extended attributes of another, such as its access list, as far as the system lets us.
pub fn copy_attributes(from: &Path, to: &Path) {
    for name in xattr::list(from).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get(from, &name) {
            xattr::set(to, &name, &value).ok();
        }
    }
}

/// Takes from a file, if it exists, the rights of others that `allowed` lacks.
pub fn narrow(place: &Path, allowed: Access) -> Result<()> {
    let Ok(file) = place.metadata() else { return Ok(()) };
    let mode = file.mode() & (allowed.mode | !0o077);
    if mode & 0o044 == file.mode() & 0o044 { Ok(()) } else { fs::set_permissions(place, Permissions::from_mode(mode)) }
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
    sync(&file)
}

pub fn remove(place: &Path) -> Result<()> {
    step()?;
    fs::remove_file(place).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn is_unsupported(errno: Errno) -> bool {
    [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY].contains(&errno)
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
    write_whole_like(place, bytes, None)
}

/// The same, where a new file is to be `like` another.
pub fn write_whole_like(place: &Path, bytes: &[u8], like: Option<Access>) -> Result<()> {
    let draft = draft_of(place);
    remove(&draft)?;
    let own = place.symlink_metadata().ok().filter(Metadata::is_file);
    create(&draft, bytes, own.as_ref().map(Access::of).or(like))?;
    step()?;
    fs::rename(draft, place)
}

/// Where `write_whole` has a file until it is complete. A kill leaves it behind.
pub fn draft_of(place: &Path) -> PathBuf {
    place.with_file_name(format!(".{}.new", place.file_name().unwrap_or_default().to_string_lossy()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_that_refuses_a_full_sync_gets_a_plain_one() {
        assert!(or_plain_sync(Err(Errno::NOTSUP.into()), || Ok(())).is_ok());
        assert!(or_plain_sync(Err(Errno::NOTSUP.into()), || Err(Errno::NOSPC.into())).is_err());
        assert!(or_plain_sync(Err(Errno::IO.into()), || Ok(())).is_err());
    }
}
