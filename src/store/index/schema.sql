CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp INTEGER, hash TEXT, warnings TEXT NOT NULL,
    is_note INTEGER NOT NULL, is_entity INTEGER NOT NULL
);
-- `id` is a `LineId`. `plain` is NULL where it equals `text`. `meaning` is the key of the line's vector.
CREATE TABLE lines (
    id INTEGER PRIMARY KEY, line INTEGER NOT NULL, text TEXT NOT NULL, plain TEXT, heading TEXT NOT NULL, date TEXT,
    priority TEXT, labels TEXT, work TEXT, is_prose INTEGER NOT NULL, meaning INTEGER NOT NULL,
    caption TEXT NOT NULL, held INTEGER NOT NULL, outside INTEGER NOT NULL
);
CREATE INDEX dates ON lines (date) WHERE date IS NOT NULL;
CREATE INDEX tasks ON lines (work, date) WHERE work IS NOT NULL;
CREATE VIRTUAL TABLE words USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_+#'");
-- A first build writes few segments, and merges none.
INSERT INTO words (words, rank) VALUES ('hashsize', 8388608), ('automerge', 8);

-- One row: a digest of all files' stamps, the number of lines, and the files' warnings.
CREATE TABLE state (digest INTEGER, lines INTEGER NOT NULL, warnings TEXT NOT NULL);
INSERT INTO state VALUES (NULL, 0, '');

-- Embeddings by a key of their text, and the day on which each was made, counted from 1970.
CREATE TABLE vectors (key INTEGER PRIMARY KEY, value BLOB NOT NULL, day INTEGER NOT NULL);
