//! Opens index.db and keeps it equal to the files.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior, params};

use super::line::{LineId, SELECT};
use super::{Line, tokens};
use crate::history::Writer;
use crate::site::Site;
use crate::text::{key_of, sha256};
use crate::workspace::{Document, Listed, Listing, Role, Workspace, WorkspacePath, skip_warning};

/// Raise this when the schema or the tokens change. An index of another version is rebuilt.
const VERSION: u32 = 1;

pub struct Index {
    pub(super) db: Connection,
}

/// A file, ready to be inserted. No lines means that its bytes are as before.
struct Parsed {
    hash: String,
    warnings: Vec<String>,
    lines: Option<Vec<ParsedLine>>,
}

struct ParsedLine {
    line: Line,
    tokens: String,
    length: usize,
    meaning: i64,
    is_prose: bool,
}

fn parse(path: &WorkspacePath, bytes: Result<Option<Vec<u8>>>, known_hash: Option<&str>) -> Parsed {
    let hash = bytes.as_ref().ok().and_then(Option::as_deref).map(sha256).unwrap_or_default();
    if !hash.is_empty() && known_hash == Some(&hash) {
        return Parsed { hash, warnings: Vec::new(), lines: None };
    }
    let document = match bytes.and_then(|bytes| Document::decode(path, bytes.as_deref())) {
        Ok(document) => document,
        Err(error) => return Parsed { hash, warnings: vec![skip_warning(&error)], lines: Some(Vec::new()) },
    };
    let lines = document.fragments.iter().filter(|fragment| Line::is_worth_keeping(fragment)).map(|fragment| {
        let line = Line::of(fragment);
        let (tokens, length) = tokens::of_line(&line, fragment);
        let is_prose = fragment.is_prose() && !document.is_transcript();
        ParsedLine { meaning: key_of([line.meaning().as_str()]), line, tokens, length, is_prose }
    });
    Parsed { hash, lines: Some(lines.collect()), warnings: document.warnings }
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
        listing.files.retain(|file| file.path.role() != Role::Retired);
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
            for suffix in ["", "-wal", "-shm"] {
                std::fs::remove_file(Self::file(site, suffix)).ok();
            }
        }
        let index = Self::in_memory()?;
        index.refresh(site, &listing)?;
        work(&index)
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

    fn refresh(&self, site: &Site, listing: &Listing) -> Result<()> {
        let digest = listing.files.iter().try_fold(0_i64, |sum, file| {
            let named = file
                .path
                .bytes()
                .fold(file.settled_stamp(listing.at)?, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
            Some(sum.rotate_left(7) ^ named)
        });
        let state = || {
            self.db.query_row("SELECT digest, warnings FROM state", [], |row| <(Option<i64>, String)>::try_from(row))
        };
        let (known, mut warnings) = state()?;
        if digest.is_none() || known != digest {
            let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
            self.update(&site.workspace, listing)?;
            self.sum_up(digest)?;
            transaction.commit()?;
            warnings = state()?.1;
            Writer::glance(site);
        }
        site.warn_all(warnings.lines().map(str::to_owned));
        Ok(())
    }

    fn update(&self, workspace: &Workspace, listing: &Listing) -> Result<()> {
        let mut query = self.db.prepare("SELECT path, id, stamp, hash FROM files")?;
        let rows = query.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?, row.get(3)?))))?;
        let mut known: HashMap<String, (i64, Option<i64>, String)> = rows.collect::<Result<_, _>>()?;
        let files = listing.files.iter().map(|file| (file, known.remove(&*file.path)));
        let stale: Vec<(&Listed, Option<(i64, String)>)> = files
            .filter(|(file, known)| known.as_ref().is_none_or(|known| known.1 != Some(file.stamp)))
            .map(|(file, known)| (file, known.map(|known| (known.0, known.2))))
            .collect();
        known.values().try_for_each(|gone| self.remove(gone.0))?;
        // One thread parses while this one inserts.
        let (sender, receiver) = std::sync::mpsc::sync_channel(4);
        std::thread::scope(|scope| {
            let stale = &stale;
            scope.spawn(move || {
                let parsed = |(file, known): &(&Listed, Option<(i64, String)>)| {
                    parse(&file.path, workspace.read(&file.path), known.as_ref().map(|known| known.1.as_str()))
                };
                stale.iter().try_for_each(|file| sender.send(parsed(file)).ok())
            });
            for ((file, known), parsed) in stale.iter().zip(receiver) {
                let (id, stamp) = (known.as_ref().map(|known| known.0), file.settled_stamp(listing.at));
                if parsed.lines.is_none() {
                    self.db.execute("UPDATE files SET stamp = ? WHERE id = ?", params![stamp, id])?;
                    continue;
                }
                id.map_or(Ok(()), |id| self.remove(id))?;
                self.insert(&file.path, stamp, parsed)?;
            }
            Ok(())
        })
    }

    fn remove(&self, file: i64) -> Result<()> {
        let range = [file << 32, (file + 1) << 32];
        self.db.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM lines WHERE id >= ? AND id < ?)", range)?;
        self.db.execute("DELETE FROM lines WHERE id >= ? AND id < ?", range)?;
        self.db.execute("DELETE FROM files WHERE id = ?", [file])?;
        Ok(())
    }

    fn insert(&self, path: &str, stamp: Option<i64>, parsed: Parsed) -> Result<()> {
        let values = params![path, stamp, parsed.hash, parsed.warnings.join("\n")];
        let file = self.db.prepare_cached("INSERT INTO files VALUES (NULL, ?, ?, ?, ?)")?.insert(values)?;
        let mut words = self.db.prepare_cached("INSERT INTO words (rowid, tokens) VALUES (?, ?)")?;
        for (place, mut parsed) in parsed.lines.into_iter().flatten().enumerate() {
            parsed.line.id = LineId::new(file, place, parsed.length);
            parsed.line.insert(&self.db, parsed.meaning, parsed.is_prose)?;
            words.execute(params![parsed.line.id.0, parsed.tokens])?;
        }
        Ok(())
    }

    fn sum_up(&self, digest: Option<i64>) -> Result<()> {
        let sql =
            "UPDATE state SET digest = ?, (lines, words) = (SELECT count(*), coalesce(sum(id & 255), 0) FROM lines),
            warnings = (SELECT coalesce(group_concat(warnings, char(10)), '') FROM files WHERE warnings != '')";
        Ok(self.db.execute(sql, [digest]).map(drop)?)
    }

    /// An index in memory of the files that `fill` passes on.
    pub fn of_files(
        fill: impl FnOnce(&mut dyn FnMut(&WorkspacePath, &[u8]) -> Result<()>) -> Result<()>,
    ) -> Result<Self> {
        let index = Self::in_memory()?;
        let transaction = index.db.unchecked_transaction()?;
        fill(&mut |path, bytes| index.insert(path, None, parse(path, Ok(Some(bytes.to_vec())), None)))?;
        index.sum_up(None)?;
        transaction.commit()?;
        Ok(index)
    }

    /// The lines that meet an SQL condition, in the order of their files.
    pub fn lines(&self, condition: &str, params: impl rusqlite::Params) -> Result<Vec<Line>> {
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
