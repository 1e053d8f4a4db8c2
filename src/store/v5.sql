-- Format 5 of state.db.

-- Every question is stored. `kind` is the name of its prompt, and `answerer` is `agent` or `llm`.
ALTER TABLE questions ADD COLUMN kind TEXT NOT NULL DEFAULT '';
ALTER TABLE questions ADD COLUMN job TEXT NOT NULL DEFAULT '';
ALTER TABLE questions ADD COLUMN answerer TEXT NOT NULL DEFAULT 'agent';
UPDATE questions SET
    kind = CASE (SELECT key FROM json_each(subject))
        WHEN 'lines' THEN 'reflect' WHEN 'draw' THEN 'dream' WHEN 'pieces' THEN 'tidy' ELSE 'tasks'
    END,
    subject = (SELECT value FROM json_each(subject));
UPDATE questions SET job = replace(kind, 'tasks', 'reflect');

-- When a digest last looked for news.
ALTER TABLE state ADD COLUMN digested_at TEXT;

-- The news that the owner has had, each by what it is about and by the form in which it was told.
CREATE TABLE told (subject TEXT PRIMARY KEY, version TEXT NOT NULL);

-- What keeps failing outside a job's own run, until it works again.
CREATE TABLE troubles (subject TEXT PRIMARY KEY, message TEXT NOT NULL);
