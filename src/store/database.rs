//! Opens state.db, brings it up to the present format, and runs statements for the files beside this one.

use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row, Transaction, TransactionBehavior};

use crate::base::refused;

/// One for each format, in order. A released one is never edited.
const MIGRATIONS: &[&str] = &[
    include_str!("v1.sql"),
    include_str!("v2.sql"),
    include_str!("v3.sql"),
    include_str!("v4.sql"),
    include_str!("v5.sql"),
    include_str!("v6.sql"),
];
const FILE: &str = "state.db";

pub struct Store {
    pub(super) db: Connection,
    pub dir: PathBuf,
}

/// Makes the state folder, for its owner only and hidden from git.
pub fn make_state_dir(dir: &Path) -> Result<()> {
    let make = || {
        std::fs::DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
        let ignore = dir.join(".gitignore");
        if ignore.exists() { Ok(()) } else { std::fs::write(ignore, "*\n") }
    };
    make().with_context(|| format!("cannot make the state folder {}", dir.display()))
}

impl Store {
    pub fn exists_in(dir: &Path) -> bool {
        dir.join(FILE).exists()
    }
    pub fn open(dir: &Path) -> Result<Self> {
        make_state_dir(dir)?;
        Self::migrated(Connection::open(dir.join(FILE)), dir)
    }

    /// Opens the store without creating or changing anything. Where there is none, it is empty.
    pub fn open_unchanged(dir: &Path) -> Result<Self> {
        let store = Self::migrated(open_or_copy(&dir.join(FILE), |format| format < MIGRATIONS.len()), dir)?;
        store.db.pragma_update(None, "query_only", true)?;
        Ok(store)
    }

    /// A copy in memory, which takes changes and forgets them.
    pub fn open_copy(dir: &Path) -> Result<Self> {
        Self::migrated(open_or_copy(&dir.join(FILE), |_| true), dir)
    }

    fn migrated(db: rusqlite::Result<Connection>, dir: &Path) -> Result<Self> {
        let file = dir.join(FILE);
        let unusable = |error: rusqlite::Error| {
            refused(
                format!("cannot open {}: {error}", file.display()),
                "Check its permissions and the free disk space. If it is damaged, put a backup in its place, or move \
                 the folder away to start a new history. Your Markdown files are not affected.",
            )
        };
        let db = db.map_err(unusable)?;
        let format = format_of(&db).map_err(unusable)?;
        if format > MIGRATIONS.len() {
            return Err(refused(
                format!("{} has format {format}, and this memsleep reads up to {}", file.display(), MIGRATIONS.len()),
                "A newer memsleep wrote it. Upgrade memsleep; nothing was changed.",
            ));
        }
        if format < MIGRATIONS.len() {
            migrate(&db).map_err(unusable)?;
        }
        Ok(Self { db, dir: dir.to_owned() })
    }

    /// Runs `work` as one transaction.
    pub fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let value = work()?;
        transaction.commit()?;
        Ok(value)
    }

    /// The workspace that a configured state folder belongs to.
    pub fn owner(&self) -> Result<Option<String>> {
        self.value("SELECT owner FROM state", [])
    }

    pub fn set_owner(&self, root: &str) -> Result<()> {
        self.run("UPDATE state SET owner = ?", [root])
    }

    pub fn has_built_index(&self) -> Result<bool> {
        self.value("SELECT has_built_index FROM state", [])
    }

    pub fn note_index_built(&self) -> Result<()> {
        self.run("UPDATE state SET has_built_index = 1", [])
    }

    pub(super) fn rows<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self.db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<C>>()?)
    }

    pub(super) fn first_row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.db.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    /// The result of a query that always gives one value.
    pub(super) fn value<T: rusqlite::types::FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        Ok(self.db.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
    }

    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.db.prepare_cached(sql)?.execute(params)?;
        Ok(())
    }
}

/// The database itself, or a copy in memory if its format `needs_a_copy`.
fn open_or_copy(file: &Path, needs_a_copy: impl Fn(usize) -> bool) -> rusqlite::Result<Connection> {
    if !file.metadata().is_ok_and(|file| file.len() > 0) {
        return Connection::open_in_memory();
    }
    // Not read-only, so that SQLite can still roll back the journal of a killed process.
    let db = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    if !needs_a_copy(format_of(&db)?) {
        return Ok(db);
    }
    let mut copy = Connection::open_in_memory()?;
    rusqlite::backup::Backup::new(&db, &mut copy)?.run_to_completion(4096, Duration::from_millis(1), None)?;
    Ok(copy)
}

/// Waits for a writer, and leaves the connection doing so.
fn format_of(db: &Connection) -> rusqlite::Result<usize> {
    db.busy_timeout(Duration::from_secs(10))?;
    let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    Ok(format as usize)
}

fn migrate(db: &Connection) -> rusqlite::Result<()> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    // Another process may have got there first.
    for migration in MIGRATIONS.iter().skip(format_of(db)?) {
        db.execute_batch(migration)?;
    }
    db.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    transaction.commit()
}
