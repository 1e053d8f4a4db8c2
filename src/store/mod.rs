//! The state folder: the durable database, its migrations and the locks.

mod lock;

use std::collections::BTreeMap;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::problem::refused;
pub use lock::{Lock, LockName};

/// One migration for each format version, in order.
const MIGRATIONS: [&str; 1] = [include_str!("v1.sql")];

pub struct Store {
    pub db: Connection,
    pub dir: PathBuf,
}

/// Makes the state folder, for its owner only and hidden from git.
pub fn make_dir(dir: &Path) -> Result<()> {
    let make = || {
        std::fs::DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
        let ignore = dir.join(".gitignore");
        if ignore.exists() { Ok(()) } else { std::fs::write(ignore, "*\n") }
    };
    make().with_context(|| format!("cannot make the state folder {}", dir.display()))
}

impl Store {
    pub fn open(dir: &Path) -> Result<Self> {
        make_dir(dir)?;
        Self::prepare(Connection::open(dir.join("state.db")), dir)
    }

    /// Opens the store without creating or changing anything. Where there is none, it is empty.
    pub fn peek(dir: &Path) -> Result<Self> {
        let file = dir.join("state.db");
        if !file.metadata().is_ok_and(|file| file.len() > 0) {
            return Self::prepare(Connection::open_in_memory(), dir);
        }
        // Not read-only, so that SQLite can still roll back the journal of a killed process.
        let store = Self::prepare(Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_WRITE), dir)?;
        store.db.pragma_update(None, "query_only", true)?;
        Ok(store)
    }

    fn prepare(db: rusqlite::Result<Connection>, dir: &Path) -> Result<Self> {
        let file = dir.join("state.db");
        let unusable = |error: rusqlite::Error| {
            refused(
                format!("cannot open {}: {error}", file.display()),
                "Check its permissions and the free disk space. If it is damaged, put a backup in its place, or move \
                 the folder away to start a new history. Your Markdown files are not affected.",
            )
        };
        let store = Self { db: db.map_err(unusable)?, dir: dir.to_owned() };
        store.db.busy_timeout(Duration::from_secs(10))?;
        let version = store.version().map_err(unusable)?;
        if version > MIGRATIONS.len() {
            return Err(refused(
                format!("{} has format {version}, and this memsleep reads up to {}", file.display(), MIGRATIONS.len()),
                "A newer memsleep wrote it. Upgrade memsleep; nothing was changed.",
            ));
        }
        if version < MIGRATIONS.len() {
            store.migrate().map_err(unusable)?;
        }
        Ok(store)
    }

    fn version(&self) -> rusqlite::Result<usize> {
        self.db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|version| version as usize)
    }

    fn migrate(&self) -> rusqlite::Result<()> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        for migration in MIGRATIONS.iter().skip(self.version()?) {
            self.db.execute_batch(migration)?;
        }
        self.db.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        transaction.commit()
    }

    /// Runs `work` as one transaction.
    pub fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let value = work()?;
        transaction.commit()?;
        Ok(value)
    }

    /// Every row of a query.
    pub fn rows<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self.db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<C>>()?)
    }

    pub fn run(&self, sql: &str, params: impl rusqlite::Params) -> Result<()> {
        self.db.prepare_cached(sql)?.execute(params)?;
        Ok(())
    }

    pub fn get<T: DeserializeOwned>(&self, topic: &str, name: &str) -> Result<Option<T>> {
        let mut query = self.db.prepare_cached("SELECT value FROM kept WHERE topic = ? AND name = ?")?;
        let value: Option<String> = query.query_row([topic, name], |row| row.get(0)).optional()?;
        Ok(value.map(|value| serde_json::from_str(&value)).transpose()?)
    }

    pub fn all<T: DeserializeOwned>(&self, topic: &str) -> Result<BTreeMap<String, T>> {
        let rows: Vec<(String, String)> =
            self.rows("SELECT name, value FROM kept WHERE topic = ?", [topic], |row| row.try_into())?;
        rows.into_iter().map(|(name, value)| Ok((name, serde_json::from_str(&value)?))).collect()
    }

    pub fn set(&self, topic: &str, name: &str, value: &impl Serialize) -> Result<()> {
        self.run("REPLACE INTO kept VALUES (?, ?, ?)", [topic, name, &serde_json::to_string(value)?])
    }

    pub fn unset(&self, topic: &str, name: &str) -> Result<()> {
        self.run("DELETE FROM kept WHERE topic = ? AND name = ?", [topic, name])
    }
}
