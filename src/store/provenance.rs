//! OpenClaw's records of who wrote each memory file, which are only ever read, and the versions that it last trusted.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, params};

use super::columns::Json;
use super::database::Store;
use crate::base::{TextHash, WorkspacePath};
use crate::text::sha256;

/// What OpenClaw noted at its agent's last write of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Provenance {
    /// The folder of the profile that keeps the record.
    pub profile: PathBuf,
    pub path: WorkspacePath,
    pub hash: TextHash,
    pub is_trusted: bool,
}

/// The records that a profile has on a workspace.
pub fn provenance_in(profile: &Path, root: &Path) -> Result<Vec<Provenance>> {
    let file = profile.join("state/openclaw.sqlite");
    if !file.exists() {
        return Ok(Vec::new());
    }
    let db = open_to_read(&file)?;
    if !db.table_exists(None, "plugin_state_entries")? {
        return Ok(Vec::new());
    }
    let mut query = db.prepare(
        "SELECT value_json ->> 'relativePath', value_json ->> 'fileHash', value_json ->> 'originClass' = 'agent'
        FROM plugin_state_entries
        WHERE plugin_id = 'core:memory-artifact-provenance' AND value_json ->> 'workspaceKey' = ?",
    )?;
    let records = query.query_map([sha256(root.as_os_str().as_encoded_bytes())], |row| {
        Ok(Provenance { profile: profile.to_owned(), path: row.get(0)?, hash: row.get(1)?, is_trusted: row.get(2)? })
    })?;
    Ok(records.collect::<Result<_, _>>()?)
}

/// Even a reader makes SQLite's log files. Where there is no log, nobody is writing, and the file is taken as it is.
fn open_to_read(file: &Path) -> Result<Connection> {
    let has_log = file.with_extension("sqlite-wal").exists();
    let path = percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let address = format!("file:{path}?immutable={}", u8::from(!has_log));
    let db = Connection::open_with_flags(address, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    db.busy_timeout(Duration::from_secs(2))?;
    Ok(db)
}

impl Store {
    /// Takes the recorded version of every file as its last trusted one, apart from some.
    pub fn note_trusted_versions(&self, untrusted: &[&WorkspacePath]) -> Result<()> {
        self.run(
            "REPLACE INTO trusted_versions SELECT path, hash FROM files
            WHERE path NOT IN (SELECT value FROM json_each(?)) EXCEPT SELECT * FROM trusted_versions",
            params![Json(untrusted)],
        )
    }

    pub fn trusted_version(&self, path: &WorkspacePath) -> Result<Option<TextHash>> {
        self.first_row("SELECT hash FROM trusted_versions WHERE path = ?", [path], |row| row.get(0))
    }
}
