-- Format 3 of state.db.

-- The questions that wait for the agent. `subject` is JSON, and says which lines the ids in the prompt stand for.
CREATE TABLE questions (id TEXT PRIMARY KEY, asked TEXT NOT NULL, prompt TEXT NOT NULL, subject TEXT NOT NULL);

-- What a strong model has said for tidy, as JSON. There is one row at most.
CREATE TABLE opinions (id INTEGER PRIMARY KEY, body TEXT NOT NULL);
