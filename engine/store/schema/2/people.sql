-- `person` is the name whatever its case and Unicode form.
ALTER TABLE profiles ADD COLUMN person TEXT;
ALTER TABLE profiles ADD COLUMN created TEXT;
UPDATE profiles SET person = name_key(user), created = min(
    updated, coalesce((SELECT min(started) FROM sessions WHERE user = profiles.user), updated)
);

-- Profiles that are one person become one, with the first spelling and the latest traits.
CREATE TEMP TABLE joined AS
SELECT
    user,
    first_value(user) OVER (PARTITION BY person ORDER BY created, user) AS spelling,
    first_value(traits) OVER latest AS traits,
    first_value(updated) OVER latest AS updated
FROM profiles
WINDOW latest AS (PARTITION BY person ORDER BY traits = '{}', updated DESC);
UPDATE sessions SET user = spelling, options = json_set(options, '$.user', spelling)
FROM joined WHERE sessions.user = joined.user AND joined.user != spelling;
DELETE FROM profiles WHERE user NOT IN (SELECT spelling FROM joined);
UPDATE profiles SET traits = joined.traits, updated = joined.updated
FROM joined WHERE profiles.user = joined.user;
DROP TABLE joined;
CREATE UNIQUE INDEX profiles_by_person ON profiles (person);

-- So that `merge` does not bring a bookmark back.
CREATE TABLE removed_bookmarks (
    session TEXT NOT NULL REFERENCES sessions (session) ON DELETE CASCADE,
    item TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (session, item)
) WITHOUT ROWID;

-- NULL for what format 1 erased.
ALTER TABLE erased ADD COLUMN at TEXT;

-- What people dismissed or have had.
CREATE INDEX steps_set_aside ON steps (session) WHERE action IN ('dismiss', 'had', 'restore');
