//! Opens the index, and tells when its file is damaged.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::workspace::layout::Layout;

/// Raise this when the schema, the tokens or the masking change. An index of another version is rebuilt.
const VERSION: u32 = 8;
const FILE: &str = "index.db";

pub struct Index {
    pub(super) db: Connection,
    /// It gives each line its place.
    pub layout: &'static dyn Layout,
}

fn damage(what: String) -> anyhow::Error {
    rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT), Some(what)).into()
}

/// Whether building the index again would mend an error. It would not mend a busy or a full disk.
pub fn is_damage(error: &anyhow::Error) -> bool {
    use ErrorCode::{CannotOpen, DatabaseBusy, DatabaseLocked, DiskFull, PermissionDenied, ReadOnly, SystemIoFailure};
    let Some(error) = error.downcast_ref::<rusqlite::Error>() else { return false };
    !matches!(
        error.sqlite_error_code(),
        Some(CannotOpen | DatabaseBusy | DatabaseLocked | DiskFull | PermissionDenied | ReadOnly | SystemIoFailure)
    )
}

impl Index {
    pub fn exists_in(state_dir: &Path) -> bool {
        state_dir.join(FILE).exists()
    }

    /// Its file, and those that SQLite keeps beside it.
    pub fn files_in(state_dir: &Path) -> [PathBuf; 3] {
        ["", "-wal", "-shm"].map(|suffix| state_dir.join(format!("{FILE}{suffix}")))
    }

    pub fn open(state_dir: &Path, layout: &'static dyn Layout) -> Result<Self> {
        let db = Connection::open(state_dir.join(FILE))?;
        db.busy_timeout(Duration::from_millis(300))?;
        db.pragma_update(None, "synchronous", "NORMAL")?;
        Self { db, layout }.with_schema()
    }

    /// An empty index that lasts as long as this value.
    pub fn in_memory(layout: &'static dyn Layout) -> Result<Self> {
        Self { db: Connection::open_in_memory()?, layout }.with_schema()
    }

    pub fn copy_in_memory(&self) -> Result<Self> {
        let mut db = Connection::open_in_memory()?;
        Backup::new(&self.db, &mut db)?.run_to_completion(i32::MAX, Duration::from_millis(10), None)?;
        Ok(Self { db, layout: self.layout })
    }

    fn with_schema(self) -> Result<Self> {
        if self.version()? == 0 {
            self.db.pragma_update(None, "journal_mode", "WAL")?;
            self.atomically(|| {
                // Another process may have got there first.
                if self.version()? == 0 {
                    self.db.execute_batch(include_str!("schema.sql"))?;
                    self.db.pragma_update(None, "user_version", VERSION)?;
                }
                Ok(())
            })?;
        }
        match self.version()? {
            VERSION => Ok(self),
            other => Err(damage(format!("it has version {other}"))),
        }
    }

    fn version(&self) -> Result<u32> {
        Ok(self.db.pragma_query_value(None, "user_version", |row| row.get(0))?)
    }

    /// Runs `work` as one transaction.
    pub fn atomically(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        work()?;
        Ok(transaction.commit()?)
    }

    /// Fails if any page of the file is damaged.
    pub fn check(&self) -> Result<()> {
        let verdict: String = self.db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" { Ok(()) } else { Err(damage(verdict)) }
    }
}
