-- Format 4 of state.db.

-- The last version of each file that was seen while OpenClaw had not marked it untrusted.
CREATE TABLE trusted_versions (path TEXT PRIMARY KEY, hash TEXT NOT NULL);

-- Text that was fetched back into a file, and when, in milliseconds since 1970.
CREATE TABLE rescued (path TEXT NOT NULL, text TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (path, text));

-- A key of each line that a report has named for a secret in it.
CREATE TABLE told_secrets (line INTEGER PRIMARY KEY);

-- What word rules found before this format is judged again before anybody can accept it.
UPDATE suggestions SET body = json_set(body, '$.is_unchecked', json('true')) WHERE body ->> 'rule' IS NOT 'model';

-- `tasks done` closes what was written up to its day.
ALTER TABLE task_marks ADD COLUMN done_on TEXT;
UPDATE task_marks SET done_on = coalesce(
    (SELECT date(max(at) / 1000, 'unixepoch') FROM audit WHERE summary = 'closed task ' || task), date('now')
) WHERE is_done;
ALTER TABLE task_marks DROP COLUMN is_done;
