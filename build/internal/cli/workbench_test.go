//go:build unix

package cli_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/reverify-dev/reverify/build/internal/catalogtest"
	"github.com/reverify-dev/reverify/build/internal/workbench/transcript/transcripttest"
)

// benchRepo is a real repository with a workbench.
type benchRepo struct {
	*catalogtest.Repo
	t *testing.T
}

func newBenchRepo(t *testing.T) benchRepo {
	t.Parallel()
	return benchRepo{catalogtest.New(t), t}
}

// printed is a command's JSON.
type printed struct{ value any }

// at follows keys and positions, as in "runs.0.stale".
func (p printed) at(path string) printed {
	for step := range strings.SplitSeq(path, ".") {
		if list, isList := p.value.([]any); !isList {
			object, _ := p.value.(map[string]any)
			p.value = object[step]
		} else if i, _ := strconv.Atoi(step); i < len(list) {
			p.value = list[i]
		} else {
			p.value = nil
		}
	}
	return p
}

func (p printed) text(path string) string { return fmt.Sprint(p.at(path).value) }

func (p printed) list(path string) (items []printed) {
	list, _ := p.at(path).value.([]any)
	for _, item := range list {
		items = append(items, printed{item})
	}
	return items
}

// arguments puts the common flags after the command's words, before any "--".
func (r benchRepo) arguments(command string, args ...string) []string {
	return append(append(strings.Fields(command), "--repo", r.Root, "--json"), args...)
}

func (r benchRepo) exits(want int, command string, args ...string) (printed, string) {
	r.t.Helper()
	got := reverify(r.t, r.arguments(command, args...)...)
	var p printed
	if got.exit != want || got.stdout != "" && json.Unmarshal([]byte(got.stdout), &p.value) != nil {
		r.t.Fatalf("%s %v: exit %d, want %d\n%s%s", command, args, got.exit, want, got.stdout, got.stderr)
	}
	return p, got.stderr
}

func (r benchRepo) ok(command string, args ...string) printed {
	r.t.Helper()
	p, _ := r.exits(0, command, args...)
	return p
}

func (r benchRepo) refused(why, command string, args ...string) {
	r.t.Helper()
	if _, said := r.exits(1, command, args...); !strings.Contains(said, why) {
		r.t.Errorf("%s %v said %q, want %q", command, args, said, why)
	}
}

// process is a command as a process of its own.
func (r benchRepo) process(command string, args ...string) *exec.Cmd {
	return exec.Command("reverify", r.arguments(command, args...)...)
}

func (r benchRepo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r benchRepo) writeAt(dir, name, text string) {
	r.t.Helper()
	r.must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
}

func (r benchRepo) ledgerFile() string { return r.Path(".git/reverify/workbench.db") }

// sql runs statements on the ledger, and returns the rows of the last, a line each.
func (r benchRepo) sql(query string) (string, error) {
	db, err := sql.Open("sqlite", r.ledgerFile())
	if err != nil {
		return "", err
	}
	defer db.Close()
	rows, err := db.Query(query)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	columns, _ := rows.Columns()
	var out strings.Builder
	for rows.Next() {
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return "", err
		}
		fmt.Fprintln(&out, values...)
	}
	return out.String(), rows.Err()
}

func (r benchRepo) query(query string) string {
	r.t.Helper()
	out, err := r.sql(query)
	r.must(err)
	return out
}

func (r benchRepo) rows(tables ...string) (all string) {
	r.t.Helper()
	for _, table := range tables {
		all += r.query("SELECT * FROM " + table)
	}
	return all
}

var appendOnlyTables = []string{"work_item_versions", "managed_work_checkpoints", "intent_closure_receipts", "local_performance_receipts",
	"outcome_calibration_observations", "outcome_calibration_summaries", "session_retention_runs", "session_retention_events"}

// started adds an item with a run, whose process the test's end stops.
func (r benchRepo) started(args ...string) (item string, run printed) {
	r.t.Helper()
	item = r.ok("work add", "A goal", "--criterion", "A criterion").text("id")
	run = r.ok("work start", append([]string{item}, args...)...)
	if pid, ok := run.at("pid").value.(float64); ok {
		process, _ := os.FindProcess(int(pid)) // a handle, which cannot reach a later holder of the pid
		r.t.Cleanup(func() { _ = process.Kill() })
	}
	return item, run
}

func (r benchRepo) closeItem(item, disposition string, args ...string) printed {
	r.t.Helper()
	return r.ok("work close", append([]string{item, "--disposition", disposition, "--reason", "A reason", "--by", "test"}, args...)...)
}

// transcript writes and indexes one with a single message, some days old.
func (r benchRepo) transcript(id string, days int, text string) (dir string) {
	r.t.Helper()
	dir = r.Root + ".transcripts"
	r.must(os.MkdirAll(dir, 0o755))
	r.writeAt(dir, id+".jsonl", transcripttest.ClaudeCode(id, "user", time.Now().AddDate(0, 0, -days), text))
	r.ok("transcripts index", dir)
	return dir
}

// receipt imports a run of one test on the present commit.
func (r benchRepo) receipt(name, tap string) {
	r.t.Helper()
	dir := r.t.TempDir()
	r.writeAt(dir, "report.tap", "1..1\n"+tap+"\n")
	made := reverify(r.t, "import", "--repo", r.Root, filepath.Join(dir, "report.tap"))
	if made.stdout == "" {
		r.t.Fatal(made.stderr)
	}
	r.Write("verification/receipts/"+name+".json", []byte(made.stdout))
}

func (r benchRepo) commit(name, text string) {
	r.Write(name, []byte(text))
	r.Git("add", "--all")
	r.Git("commit", "-m", name)
}

// wantLabel wants a record to be stale for a reason, or with none to be current.
func (r benchRepo) wantLabel(record printed, reason string) {
	r.t.Helper()
	if record.text("stale") != strconv.FormatBool(reason != "") || !strings.Contains(record.text("stale_reason"), reason) {
		r.t.Errorf("%s: stale is %s (%s), want %q", record.text("id"), record.text("stale"), record.text("stale_reason"), reason)
	}
}
