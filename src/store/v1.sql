-- Format 1 of state.db. A released migration is never edited. Times are milliseconds since 1970.

-- Operations. Rows hold paths and hashes, never a note's text.
CREATE TABLE audit (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    channel TEXT NOT NULL,
    summary TEXT NOT NULL,
    changes TEXT NOT NULL,
    detail TEXT NOT NULL,
    previous TEXT NOT NULL,
    hash TEXT NOT NULL
);
CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit BEGIN SELECT RAISE(ABORT, 'audit is append-only'); END;
CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit BEGIN SELECT RAISE(ABORT, 'audit is append-only'); END;

-- File contents by SHA-256: zstd, with the text `base` as its prefix where there is one.
CREATE TABLE texts (hash TEXT PRIMARY KEY, base TEXT, depth INTEGER NOT NULL, data BLOB NOT NULL);

-- Each memory file as last recorded.
CREATE TABLE files (path TEXT PRIMARY KEY, hash TEXT NOT NULL, stamp INTEGER) WITHOUT ROWID;

-- The steps of an operation that has not been committed yet.
CREATE TABLE pending (step INTEGER PRIMARY KEY, path TEXT NOT NULL, before TEXT, after TEXT, spare TEXT NOT NULL);

-- Replaced files, kept for as long as another program may still append to them.
CREATE TABLE displaced (spare TEXT PRIMARY KEY, path TEXT NOT NULL, known TEXT NOT NULL, at INTEGER NOT NULL);

-- When a long-term entry or a note was first seen, and whether the history saw somebody write it then.
CREATE TABLE sightings (key INTEGER PRIMARY KEY, at INTEGER NOT NULL, was_written INTEGER NOT NULL);

-- Entries and notes that the user brought back.
CREATE TABLE returned (key INTEGER PRIMARY KEY);

CREATE TABLE suggestions (id TEXT PRIMARY KEY, is_open INTEGER NOT NULL, body TEXT NOT NULL);

-- Fragments that reflect has judged, and the best engine that did.
CREATE TABLE judged (key INTEGER PRIMARY KEY, engine INTEGER NOT NULL);

-- Small JSON values by topic and name: runs, schedules, alerts, task marks, a model's readings.
CREATE TABLE kept (topic TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (topic, name)) WITHOUT ROWID;
