-- Format 2 of state.db: a table for each topic of `kept`. Times and days in these tables are ISO 8601 text.

-- The values of which there is only one. It has one row.
CREATE TABLE state (
    -- The workspace that a configured state folder belongs to.
    owner TEXT,
    -- The last scan for outside edits: by the command's clock, and by the real one.
    scanned_at TEXT,
    listed_at TEXT,
    has_built_index INTEGER NOT NULL,
    language TEXT,
    -- The first day whose lines some judge must have read.
    judged_from TEXT,
    -- A key of the priorities that `task_ties` was made for.
    tied_priorities INTEGER
);
INSERT INTO state VALUES (
    (SELECT value ->> '$' FROM kept WHERE topic = 'store' AND name = 'workspace'),
    (SELECT value ->> 0 FROM kept WHERE topic = 'history' AND name = 'look'),
    NULL,
    EXISTS (SELECT 1 FROM kept WHERE topic = 'index'),
    (SELECT value ->> '$' FROM kept WHERE topic = 'review' AND name = 'language'),
    (SELECT value ->> '$' FROM kept WHERE topic = 'reflect' AND name = 'from'),
    (SELECT value ->> '$' FROM kept WHERE topic = 'tasks' AND name = 'priorities')
);

-- The files and folders that the last scan had to leave out.
CREATE TABLE skipped (path TEXT PRIMARY KEY);
INSERT INTO skipped SELECT path.value FROM kept, json_each(kept.value, '$[1]') AS path
    WHERE topic = 'history' AND name = 'look';

-- For each text that a purge destroyed, the one that stands in for it.
CREATE TABLE stand_ins (purged TEXT PRIMARY KEY, stand_in TEXT NOT NULL);

-- Outside edits that took most of a core file away.
CREATE TABLE wipes (
    path TEXT PRIMARY KEY, at TEXT NOT NULL, entries INTEGER NOT NULL, removed INTEGER NOT NULL,
    operation TEXT NOT NULL, hash TEXT NOT NULL, reported TEXT
);

CREATE TABLE alerts (id TEXT PRIMARY KEY, attempts INTEGER NOT NULL, at TEXT NOT NULL, error TEXT);
INSERT INTO alerts SELECT name, value ->> 'attempts', value ->> 'at', value ->> 'error' FROM kept WHERE topic = 'alert';

-- The suggestions or tasks whose answers speak for a line in the policy.
CREATE TABLE rule_votes (rule TEXT NOT NULL, voter TEXT NOT NULL, PRIMARY KEY (rule, voter));
INSERT INTO rule_votes SELECT name, voter.value FROM kept, json_each(kept.value) AS voter WHERE topic = 'policy';

-- Each job's latest run. `warnings` is a JSON list.
CREATE TABLE runs (
    job TEXT PRIMARY KEY, at TEXT NOT NULL, ok INTEGER NOT NULL, engine TEXT, summary TEXT NOT NULL,
    warnings TEXT NOT NULL, calls INTEGER NOT NULL, tokens INTEGER NOT NULL, dropped INTEGER NOT NULL
);
INSERT INTO runs SELECT name, value ->> 'at', value ->> 'ok', value ->> 'engine', value ->> 'summary',
    value -> 'warnings', value ->> '$.usage.calls', value ->> '$.usage.tokens', value ->> '$.usage.dropped'
    FROM kept WHERE topic = 'run';

-- Up to when each job has run, and its retry.
CREATE TABLE timetables (
    job TEXT PRIMARY KEY, line TEXT NOT NULL, covered TEXT NOT NULL, retry_at TEXT, failures INTEGER NOT NULL,
    calls INTEGER NOT NULL
);
INSERT INTO timetables SELECT name, value ->> 'line', value ->> 'covered', value ->> 'retry_at', value ->> 'failures',
    value ->> 'calls' FROM kept WHERE topic = 'schedule';

-- What the daemon runs with, in at most one row. `schedule` is JSON.
CREATE TABLE daemon (one INTEGER PRIMARY KEY, engine TEXT NOT NULL, schedule TEXT NOT NULL, timezone TEXT);
INSERT INTO daemon SELECT 1, value ->> 0, value -> 1, value ->> 2 FROM kept WHERE topic = 'daemon';

-- What expire moved on the last day that it ran, in at most one row. `moves` is JSON.
CREATE TABLE expired (one INTEGER PRIMARY KEY, day TEXT NOT NULL, moves TEXT NOT NULL);
INSERT INTO expired SELECT 1, value ->> 0, value -> 1 FROM kept WHERE topic = 'expire';

-- The first day whose lines each judge must have read.
CREATE TABLE judges (fingerprint TEXT PRIMARY KEY, judged_from TEXT NOT NULL);

-- What a model read in a line, by a key of the line's text.
CREATE TABLE relations (line INTEGER NOT NULL, subject TEXT NOT NULL, relation TEXT NOT NULL, object TEXT NOT NULL);
CREATE INDEX relations_by_line ON relations (line);
INSERT INTO relations SELECT CAST(name AS INTEGER), parts.value ->> 0, parts.value ->> 1, parts.value ->> 2
    FROM kept, json_each(kept.value) AS parts WHERE topic = 'relations';

-- The user's corrections of tasks.
CREATE TABLE task_marks (task TEXT PRIMARY KEY, pin TEXT, is_ignored INTEGER, is_done INTEGER NOT NULL);
INSERT INTO task_marks SELECT name, value ->> 'pin', value ->> 'is_ignored', value ->> 'is_done'
    FROM kept WHERE topic = 'task';

-- The tasks that a model was asked about, with the priority that it said each serves, if any.
CREATE TABLE task_ties (task TEXT PRIMARY KEY, priority TEXT);
INSERT INTO task_ties SELECT name, value ->> '$' FROM kept WHERE topic = 'serves';

DROP TABLE kept;
