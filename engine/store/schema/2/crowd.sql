-- In a choice among several, `item` was chosen over these: a JSON array of ids.
ALTER TABLE opinions ADD COLUMN others TEXT;

-- NOCASE knows only ASCII, so other spellings of a name are looked for among these.
CREATE INDEX opinions_by_non_ascii_user ON opinions (user) WHERE user GLOB '*[^ -~]*';

-- The catalog version whose ids the file was matched to, so that a later reading keeps them.
ALTER TABLE rating_files ADD COLUMN version TEXT REFERENCES catalog_versions (version);
UPDATE rating_files SET version = coalesce(
    (SELECT version FROM catalogs WHERE name = rating_files.catalog),
    (SELECT version FROM sessions WHERE catalog = rating_files.catalog ORDER BY started DESC)
);
