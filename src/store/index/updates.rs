//! Puts files into the index, and takes them out.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::file::Index;
use super::line::{Line, LineId};
use crate::base::{FileId, TextHash, WordingKey, WorkspacePath};
use crate::store::columns::Json;
use crate::workspace::Labels;
use crate::workspace::layout::Place;

pub struct IndexedFile {
    pub id: FileId,
    pub stamp: Option<i64>,
    pub hash: Option<TextHash>,
}

pub struct NewFile {
    pub path: WorkspacePath,
    /// A file that cannot be read has none.
    pub hash: Option<TextHash>,
    pub warnings: Vec<String>,
    pub lines: Vec<NewLine>,
}

pub struct NewLine {
    pub line: Line,
    /// What it is found under, with spaces between.
    pub tokens: String,
    /// How many words it has that carry meaning.
    pub length: usize,
    /// How many lines under the same heading stand above it.
    pub in_passage: usize,
    pub meaning: WordingKey,
    pub is_prose: bool,
}

impl Index {
    /// The digest of the listing that it was last made equal to.
    pub fn digest(&self) -> Result<Option<i64>> {
        Ok(self.db.query_row("SELECT digest FROM state", [], |row| row.get(0))?)
    }

    /// What reading the files gave warning of, a line each.
    pub fn warnings(&self) -> Result<String> {
        Ok(self.db.query_row("SELECT warnings FROM state", [], |row| row.get(0))?)
    }

    pub fn files(&self) -> Result<HashMap<WorkspacePath, IndexedFile>> {
        let mut query = self.db.prepare("SELECT path, id, stamp, hash FROM files")?;
        let files = query.query_map([], |row| {
            Ok((row.get("path")?, IndexedFile { id: row.get("id")?, stamp: row.get("stamp")?, hash: row.get("hash")? }))
        })?;
        Ok(files.collect::<Result<_, _>>()?)
    }

    pub fn set_stamp(&self, file: FileId, stamp: Option<i64>) -> Result<()> {
        self.db.execute("UPDATE files SET stamp = ? WHERE id = ?", params![stamp, file])?;
        Ok(())
    }

    pub fn remove_file(&self, file: FileId) -> Result<()> {
        let ids = [i64::from(file) << 32, (i64::from(file) + 1) << 32];
        self.db.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM lines WHERE id >= ? AND id < ?)", ids)?;
        self.db.execute("DELETE FROM lines WHERE id >= ? AND id < ?", ids)?;
        self.db.execute("DELETE FROM files WHERE id = ?", [file])?;
        Ok(())
    }

    pub fn add_file(&self, file: &NewFile, stamp: Option<i64>) -> Result<()> {
        let place = self.layout.place(&file.path);
        let is_note = matches!(place, Place::Daily(_));
        let is_entity = matches!(place, Place::Entity(_));
        let values = params![file.path, stamp, file.hash, file.warnings.join("\n"), is_note, is_entity];
        let id = self.db.prepare_cached("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)")?.insert(values)?;
        for (position, new) in file.lines.iter().enumerate() {
            self.add_line(LineId::new(id.into(), position, new.in_passage, new.length), new)?;
        }
        Ok(())
    }

    fn add_line(&self, LineId(id): LineId, new: &NewLine) -> Result<()> {
        let Line { citation, plain, heading, caption, held, date, priority, labels, work, outside, .. } = &new.line;
        let plain = (*plain != citation.text).then_some(&**plain);
        let labels = (*labels != Labels::default()).then_some(Json(labels));
        self.db.prepare_cached("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(
            params![
                id,
                citation.line as i64,
                &*citation.text,
                plain,
                &**heading,
                date,
                priority,
                labels,
                work,
                new.is_prose,
                new.meaning,
                &**caption,
                held,
                outside
            ],
        )?;
        self.db.prepare_cached("INSERT INTO words (rowid, tokens) VALUES (?, ?)")?.execute(params![id, new.tokens])?;
        Ok(())
    }

    /// Marks it as equal to no listing, while an update is part of the way.
    pub fn forget_digest(&self) -> Result<()> {
        self.db.execute("UPDATE state SET digest = NULL", [])?;
        Ok(())
    }

    /// Brings the totals up to date, after the last change.
    pub fn finish_update(&self, digest: Option<i64>) -> Result<()> {
        let sql = "UPDATE state SET digest = ?, lines = (SELECT count(*) FROM lines),
            warnings = (SELECT coalesce(group_concat(warnings, char(10)), '') FROM files WHERE warnings != '')";
        self.db.execute(sql, [digest])?;
        Ok(())
    }
}
