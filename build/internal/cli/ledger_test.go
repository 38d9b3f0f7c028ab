//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reverify-dev/reverify/build/internal/workbench/transcript/transcripttest"
)

func (r benchRepo) together(count int, command string, args ...string) (succeeded int) {
	processes, said := make([]*exec.Cmd, count), make([]bytes.Buffer, count)
	for i := range processes {
		processes[i] = r.process(command, args...)
		processes[i].Stderr = &said[i]
		r.must(processes[i].Start())
	}
	for i, process := range processes {
		if err := process.Wait(); err == nil {
			succeeded++
		} else if process.ProcessState.ExitCode() != 1 {
			r.t.Errorf("%s: %v: %s", command, err, &said[i])
		}
	}
	return succeeded
}

func TestSixteenWritersAtOnce(t *testing.T) {
	r := newBenchRepo(t)
	if added := r.together(16, "work add", "The first of these makes the ledger"); added != 16 {
		t.Errorf("%d of 16 items were added", added)
	}
	item := r.ok("work list").text("items.15.id")
	if started := r.together(4, "work start", item); started != 1 {
		t.Errorf("%d runs were started", started)
	}
	r.together(16, "work checkpoint", item, "--", "true")
	checkpoints := r.ok("work show", item).list("checkpoints")
	for i := range 16 {
		if i >= len(checkpoints) || checkpoints[i].text("sequence") != fmt.Sprint(i+1) {
			t.Fatalf("got %v", checkpoints)
		}
	}
}

// killWhileWriting kills a command soon after it first adds to the write-ahead
// log, and reports whether it was still running then.
func (r benchRepo) killWhileWriting(process *exec.Cmd, delay time.Duration) bool {
	r.must(process.Start())
	done := make(chan bool, 1)
	go func() { done <- process.Wait() != nil && !process.ProcessState.Exited() }()
	for len(done) == 0 {
		if info, err := os.Stat(r.ledgerFile() + "-wal"); err == nil && info.Size() > 0 {
			time.Sleep(delay)
			_ = process.Process.Kill()
			break
		}
		time.Sleep(50 * time.Microsecond)
	}
	return <-done
}

func TestAKillInAnyWriteLosesNothing(t *testing.T) {
	r := newBenchRepo(t)
	item, _ := r.fillBench()
	random, killed := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 2 {
		r.commit("round", strings.Repeat("x", round+1))
		dir := t.TempDir()
		r.must(transcripttest.Generate(dir, 1e6, uint64(round)))
		other := r.ok("work add", "Another").text("id")
		for _, write := range [][]string{
			{"work add", "A goal"}, {"work edit", item, fmt.Sprint("Goal ", round)}, {"work start", other, "--port", "web"}, {"work stop", other},
			{"work checkpoint", item, "--", "true"}, {"work close", item, "--disposition", "waived", "--reason", "r", "--by", "test"},
			{"transcripts index", dir}, {"transcripts pin", "private-session"}, {"transcripts plan", "--max-bytes", "0"}, {"transcripts apply"},
			{"perf record", "size", "--size", dir}, {"calibrate"},
		} {
			if write[0] == "transcripts apply" {
				r.ok("transcripts index", dir)
				write = append(write, r.ok("transcripts plan", "--max-bytes", "0").text("id"))
			}
			earlier := r.rows(appendOnlyTables...)
			if r.killWhileWriting(r.process(write[0], write[1:]...), time.Duration(round*random.IntN(500))*time.Microsecond) {
				killed++
			}
			if got := r.query("PRAGMA integrity_check") + r.query("PRAGMA foreign_key_check") + r.query(
				"SELECT id FROM sessions WHERE messages != (SELECT count(*) FROM session_messages WHERE session_id = id)"); got != "ok\n" {
				t.Fatalf("after killing %v: %s", write, got)
			}
			now := r.rows(appendOnlyTables...)
			for row := range strings.Lines(earlier) {
				if !strings.Contains(now, row) {
					t.Fatalf("killing %v lost %s", write, row)
				}
			}
		}
	}
	if r.ok("export"); killed == 0 {
		t.Error("every command finished before it could be killed")
	}
	t.Logf("%d commands were killed", killed)
}

func TestTheLedgerIsPrivateAndAppendOnly(t *testing.T) {
	r := newBenchRepo(t)
	item, run := r.fillBench()
	if info, err := os.Stat(r.ledgerFile()); err != nil || info.Mode().Perm() != 0o600 || r.query("PRAGMA journal_mode") != "wal\n" {
		t.Errorf("got %v, %v", info, err)
	}
	for _, table := range appendOnlyTables {
		for _, statement := range []string{"DELETE FROM " + table, "UPDATE " + table + " SET rowid = rowid"} {
			if _, err := r.sql(statement); err == nil || !strings.Contains(err.Error(), "append-only") {
				t.Errorf("%s: got %v", statement, err)
			}
		}
	}
	if got := reverify(t, "work", "show", item, "--repo", run.text("worktree")); got.exit != 0 {
		t.Errorf("a worktree does not share the ledger: %s", got.stderr)
	}
}

func TestALedgerThatCannotBeReadIsLeftUntouched(t *testing.T) {
	r := newBenchRepo(t)
	r.ok("work add", "A goal")
	r.query("PRAGMA user_version = 999")
	newer, _ := os.ReadFile(r.ledgerFile())
	for want, c := range map[string]struct {
		content []byte
		exit    int
	}{"version 999, newer": {newer, 1}, "not a database": {bytes.Repeat([]byte("text"), 500), 2}} {
		r.must(os.WriteFile(r.ledgerFile(), c.content, 0o600))
		_, said := r.exits(c.exit, "work add", "Another")
		if after, _ := os.ReadFile(r.ledgerFile()); !strings.Contains(said, want) || !bytes.Equal(after, c.content) {
			t.Errorf("it said %q, or changed the file", said)
		}
	}
}

func TestAVersionOneLedgerOpensWhole(t *testing.T) {
	r := newBenchRepo(t)
	dump, err := os.ReadFile("testdata/workbench-v1.sql")
	r.must(err)
	r.must(os.MkdirAll(filepath.Dir(r.ledgerFile()), 0o700))
	r.query(string(dump))
	before := r.rows(appendOnlyTables...)

	item := r.ok("work list").at("items.0")
	if len(item.list("runs")) != 1 || len(item.list("checkpoints")) != 1 || item.text("closures.0.disposition") != "satisfied" ||
		len(r.ok("perf list").list("receipts")) != 2 || len(r.ok("calibrate", "--last").list("observations")) != 2 ||
		r.ok("transcripts plans").text("plans.0.outcome") != "applied" || len(r.ok("transcripts search", "transcript").list("matches")) != 1 {
		t.Errorf("something is missing; the item is %v", item)
	}
	// An export recomputes every id, so the old records must still hash as they did.
	r.ok("export")
	for _, id := range strings.Fields(r.query(`SELECT id FROM managed_work_runs UNION SELECT id FROM intent_closure_receipts
		UNION SELECT id FROM local_performance_receipts UNION SELECT id FROM outcome_calibration_summaries`)) {
		if !bytes.Contains(r.Read("verification/workbench/export.json"), []byte(id)) {
			t.Errorf("%s is not in the export", id)
		}
	}
	if r.rows(appendOnlyTables...) != before {
		t.Error("a row changed")
	}

	const schema = "SELECT name, sql FROM sqlite_schema ORDER BY name"
	upgraded := r.query(schema)
	r.must(os.Remove(r.ledgerFile()))
	if r.ok("work list"); r.query(schema) != upgraded {
		t.Error("an upgraded ledger differs from a new one: add a migration, and edit none")
	}
}
