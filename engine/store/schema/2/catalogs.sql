-- What someone corrected in a file's preview.
CREATE TABLE catalog_edits (
    path TEXT PRIMARY KEY,
    edits TEXT NOT NULL -- JSON
);
