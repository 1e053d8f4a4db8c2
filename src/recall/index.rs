//! Opens index.db, replaces it when it is damaged, and reads lines from it.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use super::line::SELECT;
use super::{Line, tokens};
use crate::history::disk;
use crate::site::Site;
use crate::workspace::Place;

/// Raise this when the schema, the tokens or the masking change. An index of another version is rebuilt.
const VERSION: u32 = 3;

pub struct Index {
    pub(super) db: Connection,
}

fn damage(what: String) -> anyhow::Error {
    rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT), Some(what)).into()
}

fn is_damage(error: &anyhow::Error) -> bool {
    let is_passing = |error: &rusqlite::Error| {
        use ErrorCode::{
            CannotOpen, DatabaseBusy, DatabaseLocked, DiskFull, PermissionDenied, ReadOnly, SystemIoFailure,
        };
        matches!(
            error.sqlite_error_code(),
            Some(CannotOpen | DatabaseBusy | DatabaseLocked | DiskFull | PermissionDenied | ReadOnly | SystemIoFailure)
        )
    };
    error.downcast_ref::<rusqlite::Error>().is_some_and(|error| !is_passing(error))
}

impl Index {
    /// Runs `work` on an index that is up to date. A damaged index is rebuilt, and one that is busy or cannot be
    /// written is replaced by one in memory.
    pub fn with<T>(site: &Site, mut work: impl FnMut(&Self) -> Result<T>) -> Result<T> {
        let mut listing = site.workspace.list();
        listing.files.retain(|file| file.path.place() != Place::Retired);
        site.warn_all(listing.warnings.iter().cloned());
        for is_retry in [false, true].into_iter().filter(|_| !site.is_preview) {
            let error = match Self::open(site).and_then(|index| index.refresh(site, &listing).map(|()| index)) {
                Ok(index) => match work(&index) {
                    Err(error) if is_damage(&error) && !is_retry => error,
                    other => return other,
                },
                Err(error) if is_damage(&error) => error,
                Err(_) => break,
            };
            tracing::debug!("{error:#}");
            site.warn("the index was damaged or outdated, so it was rebuilt");
            Self::delete_files(site).ok();
        }
        let index = Self::in_memory()?;
        index.refresh(site, &listing)?;
        work(&index)
    }

    /// Deletes its files. The next use builds it again.
    pub fn delete_files(site: &Site) -> Result<()> {
        Ok(["", "-wal", "-shm"].into_iter().try_for_each(|suffix| disk::remove(&Self::file(site, suffix)))?)
    }

    fn file(site: &Site, suffix: &str) -> PathBuf {
        site.workspace.state_dir.join(format!("index.db{suffix}"))
    }

    fn open(site: &Site) -> Result<Self> {
        if !Self::file(site, "").exists() {
            let store = site.store()?;
            if store.get("index", "built")? == Some(true)
                && site.warnings().iter().all(|warning| !warning.contains("rebuilt"))
            {
                site.warn("the index was missing, so it was rebuilt");
            }
            store.set("index", "built", &true)?;
        }
        let db = Connection::open(Self::file(site, ""))?;
        db.busy_timeout(Duration::from_millis(300))?;
        db.pragma_update(None, "synchronous", "NORMAL")?;
        Self::prepare(db)
    }

    /// An empty index that lasts as long as this value.
    pub fn in_memory() -> Result<Self> {
        Self::prepare(Connection::open_in_memory()?)
    }

    fn prepare(db: Connection) -> Result<Self> {
        let version = || db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
        if version()? == 0 {
            db.pragma_update(None, "journal_mode", "WAL")?;
            let transaction = Transaction::new_unchecked(&db, TransactionBehavior::Immediate)?;
            if version()? == 0 {
                db.execute_batch(include_str!("schema.sql"))?;
                db.pragma_update(None, "user_version", VERSION)?;
            }
            transaction.commit()?;
        }
        match version()? {
            VERSION => Ok(Self { db }),
            other => Err(damage(format!("it has version {other}"))),
        }
    }

    /// The lines of memory that meet an SQL condition. Instructions are only searched: they hold no tasks or facts.
    pub fn lines(&self, condition: &str, params: impl rusqlite::Params) -> Result<Vec<Line>> {
        let mut lines = self.all_lines(condition, params)?;
        lines.retain(|line| line.citation.path.place() != Place::Instructions);
        Ok(lines)
    }

    /// The lines that meet an SQL condition, in the order of their files.
    pub(super) fn all_lines(&self, condition: &str, params: impl rusqlite::Params) -> Result<Vec<Line>> {
        let mut query = self.db.prepare_cached(&format!("{SELECT} WHERE {condition}"))?;
        Ok(query.query_map(params, Line::read)?.collect::<Result<_, _>>()?)
    }

    /// The lines that hold a name as a whole word, or have it as their `entity`.
    pub fn naming(&self, name: &str) -> Result<Vec<Line>> {
        let terms: Vec<String> = tokens::of_query(name).into_iter().filter_map(|wanted| wanted.own).take(8).collect();
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let query = terms.iter().map(|term| format!("(\"{term}\" OR \"_{term}\")")).collect::<Vec<_>>().join(" AND ");
        let mut lines = self.lines("lines.id IN (SELECT rowid FROM words WHERE words MATCH ?)", [query])?;
        let name = crate::text::fold(name);
        lines.retain(|line| line.names(&name));
        Ok(lines)
    }

    /// The prose lines that have all the words of one of some phrases, or that meet an SQL condition.
    pub fn with_any<'a>(&self, phrases: impl Iterator<Item = &'a str>, condition: &str) -> Result<Vec<Line>> {
        let all_of = |phrase: &str| {
            let mut terms = Vec::new();
            crate::text::terms::each(&crate::text::fold(phrase), |term, _| terms.push(format!("\"{term}\"")));
            (!terms.is_empty()).then(|| format!("({})", terms.join(" AND ")))
        };
        let query = phrases
            .filter_map(all_of)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect::<Vec<_>>()
            .join(" OR ");
        self.lines(
            &format!("is_prose AND (lines.id IN (SELECT rowid FROM words WHERE words MATCH ?) OR {condition})"),
            [query],
        )
    }

    /// How many files and lines it holds.
    pub fn size(&self) -> Result<(u32, u32)> {
        Ok(self.db.query_row("SELECT (SELECT count(*) FROM files), lines FROM state", [], |row| row.try_into())?)
    }

    /// Fails if any page of the file is damaged.
    pub fn check(&self) -> Result<()> {
        match self.db.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))?.as_str() {
            "ok" => Ok(()),
            fault => Err(damage(fault.to_owned())),
        }
    }
}
