//! Keeps the index equal to the files.

use super::Index;
use std::collections::HashMap;

use anyhow::Result;
use rusqlite::{Transaction, TransactionBehavior, params};

use super::line::LineId;
use super::{Line, tokens};
use crate::history::Writer;
use crate::site::Site;
use crate::text::{key_of, sha256};
use crate::workspace::{Document, Listed, Listing, Workspace, WorkspacePath, skip_warning};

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

impl Index {
    pub(super) fn refresh(&self, site: &Site, listing: &Listing) -> Result<()> {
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
}
