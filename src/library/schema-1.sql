CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL UNIQUE,
    digest TEXT NOT NULL,
    imported_at REAL NOT NULL,
    unfinished_after REAL,
    file TEXT NOT NULL COLLATE NOCASE,
    stem TEXT NOT NULL COLLATE NOCASE,
    name TEXT COLLATE NOCASE,
    author TEXT,
    comments TEXT NOT NULL,
    rule TEXT NOT NULL,
    fate TEXT NOT NULL,
    period NUMERIC,
    speed TEXT,
    direction TEXT,
    population NUMERIC NOT NULL,
    size NUMERIC NOT NULL,
    lifespan NUMERIC,
    object_key TEXT,
    shape_key TEXT,
    facts TEXT NOT NULL,
    original BLOB NOT NULL
);
CREATE INDEX entries_by_file ON entries (file);
CREATE INDEX entries_by_stem ON entries (stem);
CREATE INDEX entries_by_name ON entries (name) WHERE name IS NOT NULL;
CREATE INDEX entries_by_period ON entries (period) WHERE period IS NOT NULL;
CREATE INDEX entries_by_speed ON entries (speed) WHERE speed IS NOT NULL;
CREATE INDEX entries_by_object ON entries (object_key) WHERE object_key IS NOT NULL;
CREATE INDEX entries_by_shape ON entries (shape_key) WHERE shape_key IS NOT NULL;

CREATE TABLE refusals (source TEXT PRIMARY KEY, reason TEXT NOT NULL);

CREATE VIRTUAL TABLE words USING fts5 (file, name, author, comments, content = entries, content_rowid = id);
CREATE TRIGGER words_added AFTER INSERT ON entries BEGIN
    INSERT INTO words (rowid, file, name, author, comments)
    VALUES (new.id, new.file, new.name, new.author, new.comments);
END;
CREATE TRIGGER words_removed AFTER DELETE ON entries BEGIN
    INSERT INTO words (words, rowid, file, name, author, comments)
    VALUES ('delete', old.id, old.file, old.name, old.author, old.comments);
END;
