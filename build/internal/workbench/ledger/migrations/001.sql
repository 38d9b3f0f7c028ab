-- A "record" column holds the JSON of a core/journal type. The columns beside
-- it are for finding and constraining rows, or are private to this machine.

CREATE TABLE work_items (
    id         TEXT PRIMARY KEY,
    version    INTEGER NOT NULL,
    goal       TEXT NOT NULL,
    criteria   TEXT NOT NULL,
    created_at TEXT NOT NULL
);

CREATE TABLE work_item_versions (
    item_id    TEXT NOT NULL REFERENCES work_items,
    version    INTEGER NOT NULL,
    goal       TEXT NOT NULL,
    criteria   TEXT NOT NULL,
    written_at TEXT NOT NULL,
    PRIMARY KEY (item_id, version)
);

CREATE TABLE managed_work_runs (
    id            TEXT PRIMARY KEY,
    item_id       TEXT NOT NULL REFERENCES work_items,
    number        INTEGER NOT NULL,
    record        TEXT NOT NULL,
    state         TEXT NOT NULL CHECK (state IN ('live', 'stopped', 'disconnected')),
    ended_at      TEXT NOT NULL DEFAULT '',
    worktree      TEXT NOT NULL,
    git_dir       TEXT NOT NULL,
    branch        TEXT NOT NULL,
    owner_token   TEXT NOT NULL,
    process_id    INTEGER NOT NULL DEFAULT 0,
    process_start TEXT NOT NULL DEFAULT '',
    -- What was found in place of the process, once the run is disconnected.
    process_found TEXT NOT NULL DEFAULT '',
    transcript_id TEXT,
    UNIQUE (item_id, number)
);
CREATE UNIQUE INDEX one_live_run_an_item ON managed_work_runs (item_id) WHERE state = 'live';

CREATE TABLE managed_work_port_reservations (
    port   INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES managed_work_runs,
    name   TEXT NOT NULL,
    UNIQUE (run_id, name)
);

CREATE TABLE managed_work_checkpoints (
    id       TEXT PRIMARY KEY,
    run_id   TEXT NOT NULL REFERENCES managed_work_runs,
    sequence INTEGER NOT NULL,
    record   TEXT NOT NULL,
    UNIQUE (run_id, sequence)
);

CREATE TABLE intent_closure_receipts (
    id            TEXT PRIMARY KEY,
    item_id       TEXT NOT NULL,
    sequence      INTEGER NOT NULL,
    version       INTEGER NOT NULL,
    transcript_id TEXT,
    record        TEXT NOT NULL,
    UNIQUE (item_id, sequence),
    FOREIGN KEY (item_id, version) REFERENCES work_item_versions
);

CREATE TABLE local_performance_receipts (
    id       TEXT PRIMARY KEY,
    name     TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    -- Where to hash the fixture again: relative to the project, if it lies inside.
    fixture  TEXT NOT NULL,
    record   TEXT NOT NULL,
    UNIQUE (name, sequence)
);

CREATE TABLE outcome_calibration_observations (
    id     TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

CREATE TABLE outcome_calibration_summaries (
    number          INTEGER PRIMARY KEY,
    id              TEXT NOT NULL,
    observation_ids TEXT NOT NULL,
    record          TEXT NOT NULL
);

CREATE TABLE sessions (
    id       TEXT PRIMARY KEY,
    provider TEXT NOT NULL,
    title    TEXT NOT NULL,
    last_at  INTEGER NOT NULL, -- milliseconds since 1970
    messages INTEGER NOT NULL,
    bytes    INTEGER NOT NULL
);

CREATE TABLE session_messages (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    sequence   INTEGER NOT NULL,
    role       TEXT NOT NULL,
    at         TEXT NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (session_id, sequence)
);

-- How far each file has been read. A row outlives its session, which is how a
-- transcript that retention removed is known and not brought back.
CREATE TABLE session_files (
    path       TEXT PRIMARY KEY,
    size       INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    consumed   INTEGER NOT NULL,
    sha256     TEXT NOT NULL,
    session_id TEXT UNIQUE REFERENCES sessions ON DELETE SET NULL,
    removed    INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX session_files_by_content ON session_files (sha256);

CREATE TABLE session_retention_pins (
    session_id TEXT PRIMARY KEY,
    reason     TEXT NOT NULL,
    pinned_at  TEXT NOT NULL
);

CREATE TABLE session_retention_runs (
    id     TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

CREATE TABLE session_retention_events (
    number      INTEGER PRIMARY KEY,
    plan_id     TEXT NOT NULL REFERENCES session_retention_runs,
    outcome     TEXT NOT NULL CHECK (outcome IN ('applied', 'rejected')),
    reason      TEXT NOT NULL,
    recorded_at TEXT NOT NULL
);
CREATE UNIQUE INDEX a_plan_applies_once ON session_retention_events (plan_id) WHERE outcome = 'applied';

CREATE TRIGGER work_item_versions_no_update BEFORE UPDATE ON work_item_versions
BEGIN SELECT RAISE(ABORT, 'work_item_versions is append-only'); END;
CREATE TRIGGER work_item_versions_no_delete BEFORE DELETE ON work_item_versions
BEGIN SELECT RAISE(ABORT, 'work_item_versions is append-only'); END;

CREATE TRIGGER managed_work_checkpoints_no_update BEFORE UPDATE ON managed_work_checkpoints
BEGIN SELECT RAISE(ABORT, 'managed_work_checkpoints is append-only'); END;
CREATE TRIGGER managed_work_checkpoints_no_delete BEFORE DELETE ON managed_work_checkpoints
BEGIN SELECT RAISE(ABORT, 'managed_work_checkpoints is append-only'); END;

CREATE TRIGGER intent_closure_receipts_no_update BEFORE UPDATE ON intent_closure_receipts
BEGIN SELECT RAISE(ABORT, 'intent_closure_receipts is append-only'); END;
CREATE TRIGGER intent_closure_receipts_no_delete BEFORE DELETE ON intent_closure_receipts
BEGIN SELECT RAISE(ABORT, 'intent_closure_receipts is append-only'); END;

CREATE TRIGGER local_performance_receipts_no_update BEFORE UPDATE ON local_performance_receipts
BEGIN SELECT RAISE(ABORT, 'local_performance_receipts is append-only'); END;
CREATE TRIGGER local_performance_receipts_no_delete BEFORE DELETE ON local_performance_receipts
BEGIN SELECT RAISE(ABORT, 'local_performance_receipts is append-only'); END;

CREATE TRIGGER outcome_calibration_observations_no_update BEFORE UPDATE ON outcome_calibration_observations
BEGIN SELECT RAISE(ABORT, 'outcome_calibration_observations is append-only'); END;
CREATE TRIGGER outcome_calibration_observations_no_delete BEFORE DELETE ON outcome_calibration_observations
BEGIN SELECT RAISE(ABORT, 'outcome_calibration_observations is append-only'); END;

CREATE TRIGGER outcome_calibration_summaries_no_update BEFORE UPDATE ON outcome_calibration_summaries
BEGIN SELECT RAISE(ABORT, 'outcome_calibration_summaries is append-only'); END;
CREATE TRIGGER outcome_calibration_summaries_no_delete BEFORE DELETE ON outcome_calibration_summaries
BEGIN SELECT RAISE(ABORT, 'outcome_calibration_summaries is append-only'); END;

CREATE TRIGGER session_retention_runs_no_update BEFORE UPDATE ON session_retention_runs
BEGIN SELECT RAISE(ABORT, 'session_retention_runs is append-only'); END;
CREATE TRIGGER session_retention_runs_no_delete BEFORE DELETE ON session_retention_runs
BEGIN SELECT RAISE(ABORT, 'session_retention_runs is append-only'); END;

CREATE TRIGGER session_retention_events_no_update BEFORE UPDATE ON session_retention_events
BEGIN SELECT RAISE(ABORT, 'session_retention_events is append-only'); END;
CREATE TRIGGER session_retention_events_no_delete BEFORE DELETE ON session_retention_events
BEGIN SELECT RAISE(ABORT, 'session_retention_events is append-only'); END;
