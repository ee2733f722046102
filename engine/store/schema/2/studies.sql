ALTER TABLE participants ADD COLUMN lab_id TEXT; -- from the lab's own system; NULL if not asked
CREATE INDEX participants_by_lab_id ON participants (lab_id COLLATE NOCASE)
WHERE lab_id IS NOT NULL;

-- The arms that a participant meets, in order, each with a session of its own. All are written
-- when the arms are drawn. `participants.arm` and `participants.session` are those of period 1.
CREATE TABLE periods (
    participant TEXT NOT NULL REFERENCES participants (participant) ON DELETE CASCADE,
    period INTEGER NOT NULL,
    arm TEXT NOT NULL,
    session TEXT NOT NULL UNIQUE, -- reserved; in `sessions` once it has begun
    PRIMARY KEY (participant, period)
) WITHOUT ROWID;
INSERT INTO periods (participant, period, arm, session)
SELECT participant, 1, arm, session FROM participants WHERE arm IS NOT NULL;

-- Participants who were left out of the results by their code. Their data stays.
CREATE TABLE exclusions (
    participant TEXT PRIMARY KEY REFERENCES participants (participant) ON DELETE CASCADE,
    reason TEXT, -- NULL: taken back in
    at TEXT NOT NULL
) WITHOUT ROWID;
