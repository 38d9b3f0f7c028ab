//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestPerformanceGoesStaleAndNoRowChanges(t *testing.T) {
	t.Parallel()
	record := func(r benchRepo, name, fixture, samples string) {
		r.ok("perf record", name, "--fixture", fixture, "--samples", samples, "--", "true")
	}
	for name, c := range map[string]struct {
		change func(r benchRepo, fixture string)
		reason string
	}{
		"the same again":   {func(r benchRepo, fixture string) { record(r, "a", fixture, "1") }, ""},
		"another name":     {func(r benchRepo, fixture string) { record(r, "b", fixture, "2") }, ""},
		"the policy":       {func(r benchRepo, fixture string) { record(r, "a", fixture, "2") }, "policy"},
		"the code":         {func(r benchRepo, _ string) { r.Write("untracked", nil) }, "code"},
		"the fixture":      {func(r benchRepo, fixture string) { r.writeAt(fixture, "input", "edited") }, "fixture"},
		"the fixture gone": {func(r benchRepo, fixture string) { r.must(os.RemoveAll(fixture)) }, "fixture"},
	} {
		t.Run(name, func(t *testing.T) {
			r, fixture := newBenchRepo(t), t.TempDir()
			r.writeAt(fixture, "input", "first")
			record(r, "a", fixture, "1")
			before := r.rows("local_performance_receipts")
			c.change(r, fixture)
			if r.wantLabel(r.ok("perf list").at("receipts.0"), c.reason); !strings.HasPrefix(r.rows("local_performance_receipts"), before) {
				t.Error("the row changed")
			}
		})
	}
}

func TestAMeasurementOfAnotherMachineClassIsStale(t *testing.T) {
	r := newBenchRepo(t)
	r.ok("perf record", "a", "--size", r.Root)
	r.query(`INSERT INTO local_performance_receipts SELECT 'other', 'b', 1, fixture, json_set(record, '$.machine.cores', 9999) FROM local_performance_receipts`)
	listed := r.ok("perf list")
	r.wantLabel(listed.at("receipts.0"), "")
	r.wantLabel(listed.at("receipts.1"), "machine class")
}

func TestPerfRecord(t *testing.T) {
	r, dir := newBenchRepo(t), t.TempDir()
	counter := filepath.Join(dir, "runs")
	r.Write("input", []byte("x"))
	timed, _ := r.exits(1, "perf record", "a", "--fixture", "input", "--samples", "3", "--warmup", "2", "--",
		"sh", "-c", `cat "$REVERIFY_FIXTURE" >>"$0"; test "$(cat "$0")" != xxxx`, counter)
	if runs, _ := os.ReadFile(counter); string(runs) != "xxxxxx" || len(timed.list("timing.samples")) != 3 || timed.text("timing.errors") != "1" {
		t.Errorf("ran %q, and got %v", runs, timed)
	}

	r.must(os.Symlink(".", filepath.Join(dir, "loop")))
	r.must(syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	sized := r.ok("perf record", "sizes", "--size", "cache="+dir, "input")
	if got := sized.text("sizes"); got != "[map[bytes:6 files:1 label:cache] map[bytes:1 files:1 label:path 2]]" {
		t.Errorf("got %s", got)
	}
	if strings.Contains(r.rows("local_performance_receipts"), dir) {
		t.Error("a path was stored")
	}
	r.refused("not a regular file", "perf record", "a", "--fixture", dir, "--", "true")
	r.refused("no such file", "perf record", "a", "--size", "missing")
	r.refused("--samples", "perf record", "a", "--fixture", "input", "--samples", "0", "--", "true")
	r.refused("absolute path", "perf record", dir, "--size", dir)
}
