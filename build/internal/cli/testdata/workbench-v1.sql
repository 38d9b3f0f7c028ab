-- A sample ledger of schema version 1, with made-up work, as sqlite3's .dump wrote it.
-- Its paths and its process's identity were replaced. Never regenerate it: it stands
-- for the ledgers that people already have.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE work_items (
    id         TEXT PRIMARY KEY,
    version    INTEGER NOT NULL,
    goal       TEXT NOT NULL,
    criteria   TEXT NOT NULL,
    created_at TEXT NOT NULL
);
INSERT INTO work_items VALUES('work-b19a43f7',1,'A goal','["A criterion"]','2026-12-25T03:56:26.975Z');
CREATE TABLE work_item_versions (
    item_id    TEXT NOT NULL REFERENCES work_items,
    version    INTEGER NOT NULL,
    goal       TEXT NOT NULL,
    criteria   TEXT NOT NULL,
    written_at TEXT NOT NULL,
    PRIMARY KEY (item_id, version)
);
INSERT INTO work_item_versions VALUES('work-b19a43f7',1,'A goal','["A criterion"]','2026-12-25T03:56:26.975Z');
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
INSERT INTO managed_work_runs VALUES('run-7fb24007ac624ad8','work-b19a43f7',1,'{"id":"run-7fb24007ac624ad8","item":"work-b19a43f7","number":1,"base_revision":"8f3ecdeef85d3e4cc5dda51ee51afa712d17a82c","command":"sleep 600","port_names":["web"],"started_at":"2026-12-25T03:56:26.988Z","state":"live","now":{"worktree_state":""},"stale":false}','stopped','2026-12-25T03:56:27.244Z','/nonexistent/repo.worktrees/work-b19a43f7-624ad8','/nonexistent/repo/.git/worktrees/work-b19a43f7-624ad8','reverify/work-b19a43f7-624ad8','sample',2,'sample+0','','private-session');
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
INSERT INTO managed_work_checkpoints VALUES('checkpoint-57281fcb8edcb12c','run-7fb24007ac624ad8',1,'{"id":"checkpoint-57281fcb8edcb12c","run":"run-7fb24007ac624ad8","sequence":1,"change_identity":"25c075de0a18d2552cacae6a32b28345c92a2679","files_changed":false,"command":"sh ./check.sh .","exit_code":0,"timed_out":false,"duration_ms":3,"stdout_sha256":"8f3bd57f93558806629d46e972f3da590ffeb4e252eb2eff173f5e4709c9bf9f","stderr_sha256":"4af9a593fa469be617e5e6a6fa26651786350e3bc3c438c4d8ed5039d1bba3cf","recorded_at":"2026-12-25T03:56:27.058Z","stale":false}');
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
INSERT INTO intent_closure_receipts VALUES('closure-a84dd34319c57402','work-b19a43f7',1,1,'private-session','{"id":"closure-a84dd34319c57402","item":"work-b19a43f7","sequence":1,"version":1,"goal":"A goal","criteria":["A criterion"],"run":"run-7fb24007ac624ad8","revision":"8f3ecdeef85d3e4cc5dda51ee51afa712d17a82c","change_identity":"25c075de0a18d2552cacae6a32b28345c92a2679","dirty":false,"evidence":[{"kind":"checkpoint","id":"checkpoint-57281fcb8edcb12c"}],"disposition":"satisfied","reason":"See /home/private-user/a","by":"test","decided_at":"2026-12-25T03:56:27.083Z","stale":false}');
CREATE TABLE local_performance_receipts (
    id       TEXT PRIMARY KEY,
    name     TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    -- Where to hash the fixture again: relative to the project, if it lies inside.
    fixture  TEXT NOT NULL,
    record   TEXT NOT NULL,
    UNIQUE (name, sequence)
);
INSERT INTO local_performance_receipts VALUES('perf-465edcde57feb9ed','check',1,'check.sh','{"id":"perf-465edcde57feb9ed","name":"check","sequence":1,"revision":"8f3ecdeef85d3e4cc5dda51ee51afa712d17a82c","change_identity":"25c075de0a18d2552cacae6a32b28345c92a2679","fixture_sha256":"88344a70cbd7a46593e2798ca2e19a84ee328046564b60a49a4ccf9ef2e03570","machine":{"os":"linux","arch":"amd64","cpu":"AMD EPYC","cores":2,"memory_gib":24},"policy":{"command":"sh ./check.sh","samples":1},"timing":{"cold_ms":1.324,"samples":[{"wall_ms":1.604,"cpu_ms":0.816,"peak_rss_bytes":null}],"errors":0,"p50_ms":1.604,"p95_ms":1.604,"max_ms":1.604,"cpu_ms":0.816,"peak_rss_bytes":null},"recorded_at":"2026-12-25T03:56:27.106Z","stale":false}');
INSERT INTO local_performance_receipts VALUES('perf-c13a3e1c135a69be','size',1,'','{"id":"perf-c13a3e1c135a69be","name":"size","sequence":1,"revision":"8f3ecdeef85d3e4cc5dda51ee51afa712d17a82c","change_identity":"25c075de0a18d2552cacae6a32b28345c92a2679","machine":{"os":"linux","arch":"amd64","cpu":"AMD EPYC","cores":2,"memory_gib":24},"policy":{"labels":"path 1"},"sizes":[{"label":"path 1","bytes":367,"files":2}],"recorded_at":"2026-12-25T03:56:27.138Z","stale":false}');
CREATE TABLE outcome_calibration_observations (
    id     TEXT PRIMARY KEY,
    record TEXT NOT NULL
);
INSERT INTO outcome_calibration_observations VALUES('observation-c89bdfd611d097f0','{"id":"observation-c89bdfd611d097f0","repository":"c7f805c98cbb452adf04f620982148ab3613168a","source":{"kind":"receipt","id":"3bbde463c341d4d33a50bccc341aeee4988958ae35eb764c2eadd087edf763f8"},"before":{"commit":"c7f805c98cbb452adf04f620982148ab3613168a","time":1767225600,"files":14,"bytes":9209,"languages":0,"manifests":0,"test_files":0},"after":{"commit":"8f3ecdeef85d3e4cc5dda51ee51afa712d17a82c","time":1767229200,"files":15,"bytes":9252,"languages":1,"manifests":0,"test_files":0},"deltas":{"bytes":43,"files":1,"languages":1,"manifests":0,"test_files":0,"test_share":0},"outcome":"success","stale":false}');
INSERT INTO outcome_calibration_observations VALUES('observation-cbe0c046624a1137','{"id":"observation-cbe0c046624a1137","repository":"c7f805c98cbb452adf04f620982148ab3613168a","source":{"kind":"closure","id":"closure-a84dd34319c57402"},"before":{"commit":"c7f805c98cbb452adf04f620982148ab3613168a","time":1767225600,"files":14,"bytes":9209,"languages":0,"manifests":0,"test_files":0},"after":{"commit":"8f3ecdeef85d3e4cc5dda51ee51afa712d17a82c","time":1767229200,"files":15,"bytes":9252,"languages":1,"manifests":0,"test_files":0},"deltas":{"bytes":43,"files":1,"languages":1,"manifests":0,"test_files":0,"test_share":0},"outcome":"success","stale":false}');
CREATE TABLE outcome_calibration_summaries (
    number          INTEGER PRIMARY KEY,
    id              TEXT NOT NULL,
    observation_ids TEXT NOT NULL,
    record          TEXT NOT NULL
);
INSERT INTO outcome_calibration_summaries VALUES(1,'calibration-4b2687f4f2bd6b7e','["observation-c89bdfd611d097f0","observation-cbe0c046624a1137"]','{"id":"calibration-4b2687f4f2bd6b7e","repository":"c7f805c98cbb452adf04f620982148ab3613168a","policy":"reverify.calibration/v1","features":[{"feature":"files","outcomes":1,"failures":0,"failure_rate":0,"interval":{"low":0,"high":0.7935},"mean_delta_before_failures":null,"mean_delta_before_successes":1,"direction":"mixed","state":"insufficient"},{"feature":"bytes","outcomes":1,"failures":0,"failure_rate":0,"interval":{"low":0,"high":0.7935},"mean_delta_before_failures":null,"mean_delta_before_successes":43,"direction":"mixed","state":"insufficient"},{"feature":"languages","outcomes":1,"failures":0,"failure_rate":0,"interval":{"low":0,"high":0.7935},"mean_delta_before_failures":null,"mean_delta_before_successes":1,"direction":"mixed","state":"insufficient"},{"feature":"manifests","outcomes":1,"failures":0,"failure_rate":0,"interval":{"low":0,"high":0.7935},"mean_delta_before_failures":null,"mean_delta_before_successes":0,"direction":"mixed","state":"insufficient"},{"feature":"test_files","outcomes":1,"failures":0,"failure_rate":0,"interval":{"low":0,"high":0.7935},"mean_delta_before_failures":null,"mean_delta_before_successes":0,"direction":"mixed","state":"insufficient"},{"feature":"test_share","outcomes":1,"failures":0,"failure_rate":0,"interval":{"low":0,"high":0.7935},"mean_delta_before_failures":null,"mean_delta_before_successes":0,"direction":"mixed","state":"insufficient"}],"observations":null,"repository_now":"","observations_now":"","stale":false}');
CREATE TABLE sessions (
    id       TEXT PRIMARY KEY,
    provider TEXT NOT NULL,
    title    TEXT NOT NULL,
    last_at  INTEGER NOT NULL, -- milliseconds since 1970
    messages INTEGER NOT NULL,
    bytes    INTEGER NOT NULL
);
INSERT INTO sessions VALUES('private-session','claude-code','private-transcript',1798084586944,1,18);
CREATE TABLE session_messages (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    sequence   INTEGER NOT NULL,
    role       TEXT NOT NULL,
    at         TEXT NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (session_id, sequence)
);
INSERT INTO session_messages VALUES('private-session',1,'user','2026-12-24T03:56:26.944Z','private-transcript');
CREATE TABLE session_files (
    path       TEXT PRIMARY KEY,
    size       INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    consumed   INTEGER NOT NULL,
    sha256     TEXT NOT NULL,
    session_id TEXT UNIQUE REFERENCES sessions ON DELETE SET NULL,
    removed    INTEGER NOT NULL DEFAULT 0
);
INSERT INTO session_files VALUES('/nonexistent/repo.transcripts/expired.jsonl',176,1798170986930492441,176,'8880b424eb65e64fe9c008ba3c7838cdde6261ce107e8b21c9b9ad61c70b503f',NULL,1);
INSERT INTO session_files VALUES('/nonexistent/repo.transcripts/private-session.jsonl',191,1798170986942492441,191,'b74fe831aeaf23fa38950b0a1f1f9ba8f7c9eeebea1c543163e7457a6955cc40','private-session',0);
CREATE TABLE session_retention_pins (
    session_id TEXT PRIMARY KEY,
    reason     TEXT NOT NULL,
    pinned_at  TEXT NOT NULL
);
INSERT INTO session_retention_pins VALUES('private-session','private-pin','2026-12-25T03:56:26.956Z');
CREATE TABLE session_retention_runs (
    id     TEXT PRIMARY KEY,
    record TEXT NOT NULL
);
INSERT INTO session_retention_runs VALUES('plan-8cea3cdfc3fb0d33','{"id":"plan-8cea3cdfc3fb0d33","planned_at":"2026-12-25T03:56:26.962782588Z","policy":{"max_age_days":30,"max_bytes":null},"fingerprint":"c6fb87e04d5368a74d3a531fbc3c77d34bf26cb8d9276c4052b1045311e7ff68","candidates":[{"id":"expired","bytes":18,"reasons":["older than the age limit"]}],"protected":[{"id":"private-session","bytes":18,"reasons":["pinned"]}],"bytes_before":36,"bytes_after":18,"stale":false}');
CREATE TABLE session_retention_events (
    number      INTEGER PRIMARY KEY,
    plan_id     TEXT NOT NULL REFERENCES session_retention_runs,
    outcome     TEXT NOT NULL CHECK (outcome IN ('applied', 'rejected')),
    reason      TEXT NOT NULL,
    recorded_at TEXT NOT NULL
);
INSERT INTO session_retention_events VALUES(1,'plan-8cea3cdfc3fb0d33','applied','','2026-12-25T03:56:26.969Z');
CREATE UNIQUE INDEX one_live_run_an_item ON managed_work_runs (item_id) WHERE state = 'live';
CREATE INDEX session_files_by_content ON session_files (sha256);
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
COMMIT;
PRAGMA user_version = 1;
