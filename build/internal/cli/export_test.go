//go:build unix

package cli_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reverify-dev/reverify/core/journal"
)

// fillBench leaves a row in every table, and returns the item and its live run.
func (r benchRepo) fillBench() (item string, run printed) {
	r.t.Helper()
	r.commit("check.sh", "echo private-output; echo private-error >&2")
	r.receipt("run", "ok 1")
	r.transcript("expired", 40, "private-transcript")
	r.transcript("private-session", 1, "private-transcript")
	r.ok("transcripts pin", "private-session", "--reason", "private-pin")
	r.ok("transcripts apply", r.ok("transcripts plan", "--max-age-days", "30").text("id"))
	item, run = r.started("--port", "web", "--transcript", "private-session", "--", "sleep", "600")
	checkpoint := r.ok("work checkpoint", item, "--", "/bin/sh", r.Path("check.sh"), run.text("worktree"))
	r.closeItem(item, "satisfied", "--evidence", checkpoint.text("id"), "--transcript", "private-session", "--reason", "See /home/private-user/a")
	r.ok("perf record", "check", "--fixture", r.Path("check.sh"), "--samples", "1", "--", "sh", r.Path("check.sh"))
	r.ok("perf record", "size", "--size", r.Root+".transcripts")
	r.ok("calibrate")
	return item, run
}

func TestTheExportHoldsNothingPrivate(t *testing.T) {
	r := newBenchRepo(t)
	r.fillBench()
	r.ok("export")
	data := r.Read(journal.ExportPath)
	export, findings := journal.Check(journal.ExportPath, data)
	if findings.Failed() || len(export.Items[0].Closures) != 1 || len(export.Performance) != 2 || len(export.Calibration.Observations) != 2 {
		t.Fatalf("got %v from %s", findings, data)
	}
	run := strings.Fields(r.query("SELECT owner_token, process_id, process_start FROM managed_work_runs"))
	for _, private := range []string{run[0], `[:"]` + run[1] + `[,}"]`, regexp.QuoteMeta(run[2]), "private-", regexp.QuoteMeta(os.TempDir() + "/"), `[" ]/\w`} {
		if found := regexp.MustCompile(private).Find(data); found != nil {
			t.Errorf("it holds %q", found)
		}
	}
	r.commit("verification/README.md", "Committing evidence moves nothing.")
	if r.ok("export"); string(r.Read(journal.ExportPath)) != string(data) {
		t.Error("the same ledger gave other bytes")
	}
}

func TestACredentialStopsTheExport(t *testing.T) {
	r := newBenchRepo(t)
	r.ok("export")
	earlier := string(r.Read(journal.ExportPath))
	item := r.ok("work add", "Rotate GITHUB_TOKEN=fakefake").text("id")
	if _, said := r.exits(1, "export"); !strings.Contains(said, "credential") || !strings.Contains(said, item) || strings.Contains(said, "fakefake") {
		t.Errorf("it said %q", said)
	}
	if string(r.Read(journal.ExportPath)) != earlier {
		t.Error("a refused export replaced the last one")
	}
	r.ok("work edit", item, "Rotate the token")
	r.ok("export")
	r.closeItem(item, "waived", "--reason", "password=fakefake")
	r.refused("--omit "+item, "export")
	r.ok("export", "--omit", item)
	if data := string(r.Read(journal.ExportPath)); strings.Contains(data, "fakefake") || !strings.Contains(data, `"omitted_items":1`) {
		t.Errorf("got %s", data)
	}
}

func TestTheWorkbenchChangesNoStatus(t *testing.T) {
	r := newBenchRepo(t)
	r.Do(`{"op": "record", "id": "r1", "stages": "PFU"}`)
	check := func() (report map[string]any) {
		report = r.ok("check").value.(map[string]any)
		// The two files that this test adds are themselves checked.
		report["findings"] = slices.DeleteFunc(report["findings"].([]any), func(f any) bool {
			return printed{f}.text("file") == journal.ExportPath || strings.Contains(printed{f}.text("file"), "receipts/")
		})
		return map[string]any{"findings": report["findings"], "recipes": report["recipes"], "records": report["records"], "matrix": report["matrix"]}
	}
	before := check()
	item, _ := r.fillBench()
	r.closeItem(item, "satisfied", "--evidence", "r1")
	r.ok("export")
	if diff := cmp.Diff(before, check()); diff != "" {
		t.Error(diff)
	}
}
