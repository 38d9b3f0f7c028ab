//go:build unix

package cli_test

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
)

func TestCalibratesFromTheRepositorysOwnEvidence(t *testing.T) {
	r := newBenchRepo(t)
	r.refused("no calibration yet", "calibrate", "--last")
	r.receipt("root", "ok 1")
	for n := range 8 {
		if n < 2 {
			r.commit(fmt.Sprint("large", n), strings.Repeat("x", 9000))
			r.receipt(fmt.Sprint("failed", n), "not ok 1")
		} else {
			r.commit(fmt.Sprint("tests/small", n), "x")
		}
		r.receipt(fmt.Sprint("passed", n), "ok 1") // for the first two, a rerun
	}
	r.Write("recorded", []byte(strings.Repeat("x", 9000)))
	r.Do(`{"op": "commit", "label": "large"}`)
	r.Do(`{"op": "record", "id": "r1", "stages": "PFU", "at": "large"}`)
	r.commit("closed", "x")
	r.closeItem(r.ok("work add", "A goal").text("id"), "satisfied")

	r.receipt("broken", "Bail out!")
	r.commit("verification/README.md", "only evidence")
	r.receipt("unchanged", "not ok 1")
	head := strings.TrimSpace(r.Git("rev-parse", "HEAD"))
	r.Write("verification/receipts/unknown.json", []byte(strings.ReplaceAll(string(r.Read("verification/receipts/unchanged.json")), head, strings.Repeat("a", 40))))
	r.Write("verification/receipts/invalid.json", []byte("{}"))
	r.Write("uncommitted", nil)
	r.receipt("dirty", "not ok 1")

	result := r.ok("calibrate")
	const want = "bytes 10 3 0.1078 0.6032 increases_risk qualified"
	f := result.at("features.1")
	if got := strings.Join([]string{f.text("feature"), f.text("outcomes"), f.text("failures"), f.text("interval.low"), f.text("interval.high"),
		f.text("direction"), f.text("state")}, " "); got != want || result.text("features.4.direction") != "decreases_risk" {
		t.Errorf("got %v", result.at("features"))
	}
	excluded := map[string]int{}
	for _, o := range result.list("observations") {
		excluded[o.text("excluded")]++
	}
	if !maps.Equal(excluded, map[string]int{"<nil>": 12, "no_earlier_snapshot": 1, "no_confidence": 1, "unchanged_snapshot": 1,
		"unknown_commit": 1, "invalid": 1, "dirty": 1}) {
		t.Errorf("got %v", excluded)
	}
	r.ok("export")
}

func TestCalibrationGoesStaleAndNoRowChanges(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change               func(benchRepo)
		summary, observation string
	}{
		"a commit with no outcome": {func(r benchRepo) { r.commit("b", "x") }, "", ""},
		"a new outcome":            {func(r benchRepo) { r.receipt("second", "not ok 1") }, "observations", ""},
		"the source":               {func(r benchRepo) { r.must(os.RemoveAll(r.Path("verification"))) }, "observations", "source is gone"},
		"the repository": {func(r benchRepo) {
			r.Git("checkout", "--orphan", "other")
			r.commit("b", "x")
		}, "repository identity", "repository identity"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newBenchRepo(t)
			r.commit("a", "x")
			r.receipt("first", "ok 1")
			r.ok("calibrate")
			before := r.rows(appendOnlyTables...)
			c.change(r)
			last := r.ok("calibrate", "--last")
			r.wantLabel(last, c.summary)
			r.wantLabel(last.at("observations.0"), c.observation)
			if r.ok("export"); r.rows(appendOnlyTables...) != before {
				t.Error("a row changed")
			}
			r.wantLabel(r.ok("calibrate"), "")
		})
	}
}

func TestASnapshotDatedBeforeItsParentDoesNotCount(t *testing.T) {
	r := newBenchRepo(t)
	r.commit("a", "x")
	backdated := "tree " + strings.TrimSpace(r.Git("rev-parse", "HEAD^{tree}")) + "\nparent " + strings.TrimSpace(r.Git("rev-parse", "HEAD^")) +
		"\nauthor test <test@example.com> 1 +0000\ncommitter test <test@example.com> 1 +0000\n\nbackdated\n"
	r.Write(".git/backdated", []byte(backdated))
	r.Git("reset", strings.TrimSpace(r.Git("hash-object", "-w", "-t", "commit", ".git/backdated")))
	r.receipt("run", "ok 1")
	result := r.ok("calibrate")
	if r.wantLabel(result.at("observations.0"), "dated before"); result.text("features.0.outcomes") != "0" {
		t.Errorf("got %v", result)
	}
}
