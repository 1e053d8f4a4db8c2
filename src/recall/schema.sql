CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp INTEGER, hash TEXT NOT NULL, warnings TEXT NOT NULL);
CREATE TABLE lines (
    id INTEGER PRIMARY KEY, line INTEGER NOT NULL, text TEXT NOT NULL, plain TEXT, heading TEXT NOT NULL, date TEXT,
    priority INTEGER, labels TEXT, task INTEGER, is_prose INTEGER NOT NULL, meaning INTEGER NOT NULL
);
CREATE INDEX tasks ON lines (task) WHERE task IS NOT NULL;
CREATE VIRTUAL TABLE words USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_+#'");

-- One row: a digest of all files' stamps, the totals that BM25 needs, and the files' warnings.
CREATE TABLE state (digest INTEGER, lines INTEGER NOT NULL, words INTEGER NOT NULL, warnings TEXT NOT NULL);
INSERT INTO state VALUES (NULL, 0, 0, '');

-- What the models have computed, by a key of their input, and the day on which that was.
CREATE TABLE computed (key INTEGER PRIMARY KEY, value BLOB NOT NULL, day INTEGER NOT NULL);
