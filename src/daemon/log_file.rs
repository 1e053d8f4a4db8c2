//! Keeps the file small that launchd appends our standard error to, as nothing else rotates it.

use std::io::Result;
use std::path::Path;

const MAX_BYTES: u64 = 1 << 20;

/// The file stays open in us and in our children, so it is copied and emptied, not renamed.
pub fn rotate_if_large(log: &Path) -> Result<()> {
    if log.metadata()?.len() > MAX_BYTES {
        std::fs::copy(log, log.with_added_extension("1"))?;
        std::fs::File::create(log)?;
    }
    Ok(())
}
