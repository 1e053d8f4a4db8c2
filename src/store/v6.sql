-- Format 6 of state.db: what a model has read in the notes. A source is JSON, and holds none of its line's words.

-- `aliases` and `topics` are JSON lists.
CREATE TABLE subjects (name TEXT PRIMARY KEY, kind TEXT NOT NULL, aliases TEXT NOT NULL, topics TEXT NOT NULL);

-- `bullet` is the fact as the autopilot wrote it to its page. `ended_by` is the source of the line that ended it.
CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, subject TEXT NOT NULL, words TEXT NOT NULL, sources TEXT NOT NULL, bullet TEXT,
    ended_by TEXT
);

-- `body` is JSON.
CREATE TABLE read_tasks (id TEXT PRIMARY KEY, body TEXT NOT NULL);

-- By the key of the line that is overtaken.
CREATE TABLE overtaken (line INTEGER PRIMARY KEY, successor TEXT NOT NULL);

-- The user's turns that wait for a model, and the sentences that it has kept, which wait to be written.
CREATE TABLE turns (id INTEGER PRIMARY KEY AUTOINCREMENT, day TEXT NOT NULL, text TEXT NOT NULL, is_kept INTEGER NOT NULL);

-- `body` is JSON.
CREATE TABLE code_checkpoints (entry INTEGER PRIMARY KEY, body TEXT NOT NULL);
ALTER TABLE state ADD COLUMN sends_code INTEGER NOT NULL DEFAULT 0;
