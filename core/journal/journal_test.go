package journal

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// observed is an outcome at its own commit, which added some bytes.
func observed(commit int, added int64, outcome Outcome) Observation {
	return Observation{
		Repository: "r", Source: Reference{"receipt", fmt.Sprint(commit, outcome)}, Outcome: outcome,
		Before: &Snapshot{Commit: fmt.Sprint(commit - 1), Time: 1, Counts: Counts{Files: 2, Bytes: 1000}},
		After:  &Snapshot{Commit: fmt.Sprint(commit), Time: 2, Counts: Counts{Files: 2, Bytes: 1000 + added}},
	}.Completed()
}

func series(failures, successes int, beforeFailure int64) (all []Observation) {
	for i := range failures {
		all = append(all, observed(i, beforeFailure, Failure))
	}
	for i := range successes {
		all = append(all, observed(failures+i, 10, Success))
	}
	return all
}

func bytesFeature(observations []Observation) Feature {
	return Calibrate("r", observations).Features[1]
}

func TestCalibrationFigures(t *testing.T) {
	want := Feature{"bytes", 10, 3, new(0.3), &Interval{0.1078, 0.6032}, new(500.0), new(10.0), "increases_risk", "qualified"}
	if diff := cmp.Diff(want, bytesFeature(series(3, 7, 500))); diff != "" {
		t.Error(diff)
	}
	for _, c := range []struct {
		failures, successes int
		added               int64
		direction, state    string
	}{
		{0, 0, 1, "mixed", "insufficient"},
		{1, 1, -5, "decreases_risk", "insufficient"},
		{1, 2, 10, "mixed", "descriptive"},
		{2, 5, 11, "increases_risk", "descriptive"},
		{1, 20, 11, "increases_risk", "descriptive"},
		{9, 0, 11, "mixed", "descriptive"},
		{2, 6, 11, "increases_risk", "qualified"},
	} {
		if got := bytesFeature(series(c.failures, c.successes, c.added)); got.Direction != c.direction || got.State != c.state {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	if got := *bytesFeature(series(0, 5, 0)).Interval; got != (Interval{0, 0.4345}) {
		t.Errorf("no failures in five: got %v", got)
	}
}

func TestRerunsCountOnceInAnyOrder(t *testing.T) {
	all := append(series(3, 7, 500), observed(0, 500, Success), observed(5, 10, Success), observed(20, 0, Failure))
	rapid.Check(t, func(t *rapid.T) {
		c := Calibrate("r", rapid.Permutation(all).Draw(t, "order"))
		if f := c.Features[1]; f.Outcomes != 10 || f.Failures != 3 || c.ID != Calibrate("r", all).ID {
			t.Fatalf("got %+v", f)
		}
	})
}

func TestCalibrationGoesStale(t *testing.T) {
	all := series(1, 2, 5)
	backdated := observed(9, 1, Failure)
	backdated.After.Time = 0
	for name, c := range map[string]struct {
		repository, policy string
		current            []Observation
		summary, first     string
	}{
		"nothing":            {"r", calibrationPolicy, all, "", ""},
		"a new outcome":      {"r", calibrationPolicy, append(all[:3:3], backdated), observationsMoved, ""},
		"no sources":         {"r", calibrationPolicy, nil, observationsMoved, sourceGone},
		"another repository": {"s", calibrationPolicy, all, repositoryMoved, repositoryMoved},
		"an older policy":    {"r", "v0", all, policyMoved, ""},
	} {
		calibration := Calibrate("r", all)
		calibration.Policy = c.policy
		if calibration.Relabel(c.repository, c.current); calibration.StaleReason != c.summary || calibration.Observations[0].StaleReason != c.first {
			t.Errorf("%s: got %+v and %+v", name, calibration.Label, calibration.Observations[0].Label)
		}
	}
	calibration := Calibrate("r", []Observation{backdated})
	if calibration.Relabel("r", calibration.Observations); calibration.Observations[0].StaleReason != outOfOrder || calibration.Features[0].Outcomes != 0 {
		t.Errorf("got %+v", calibration)
	}
}

func TestCount(t *testing.T) {
	got := Count(map[string]int64{"go.mod": 1, "a.go": 2, "a_test.go": 4, "web/package.json": 8, "web/a.tsx": 16, "web/a.spec.ts": 32,
		"tests/data.txt": 64, "latest.md": 128, "App.csproj": 256})
	if want := (Counts{Files: 9, Bytes: 511, Languages: 2, Manifests: 3, TestFiles: 3}); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestTiming(t *testing.T) {
	var warm []Sample
	for ms := 20.0; ms > 0; ms-- {
		warm = append(warm, Sample{WallMS: ms, CPUMS: new(ms / 2)})
	}
	warm[0].PeakRSSBytes = new(1.0)
	if got := NewTiming(99, warm, 0); got.P50MS != 10 || got.P95MS != 19 || got.MaxMS != 20 || *got.CPUMS != 5 || got.PeakRSSBytes != nil {
		t.Errorf("got %+v", got)
	}
}

func TestPlan(t *testing.T) {
	at := time.Date(2026, 1, 31, 0, 0, 0, 0, time.UTC)
	aged := func(id string, days int, protections ...string) Archived {
		return Archived{ID: id, LastAtMS: at.AddDate(0, 0, -days).UnixMilli(), Bytes: 10, Protections: protections}
	}
	archive := []Archived{aged("new", 1), aged("middle", 5), aged("edge", 10), aged("old", 11), aged("pinned", 30, "pinned")}
	for _, c := range []struct {
		policy Retention
		want   []string
	}{
		{Retention{}, nil},
		{Retention{MaxAgeDays: new(int64(10))}, []string{"old"}},
		{Retention{new(int64(10)), new(int64(20))}, []string{"old", "edge", "middle"}},
		{Retention{MaxBytes: new(int64(0))}, []string{"old", "edge", "middle", "new"}},
	} {
		plan := NewPlan(archive, c.policy, at)
		if !slices.EqualFunc(plan.Candidates, c.want, func(p Planned, id string) bool { return p.ID == id }) || len(plan.Protected) != 1 {
			t.Errorf("got %+v, want %v", plan, c.want)
		}
	}
}

func TestHidePaths(t *testing.T) {
	for text, want := range map[string]string{
		"GET /api/users and docs/tmp/a":          "GET /api/users and docs/tmp/a",
		"https://example.test/home/page":         "https://example.test/home/page",
		`See /home/u/a.txt, (C:\b) or "/tmp/c".`: `See <path>, (<path>) or "<path>".`,
		"/Users/u/x file:///y":                   "<path> <path>",
	} {
		if got := hidePaths(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	// An id is of the hidden text, so hiding it again must change nothing.
	rapid.Check(t, func(t *rapid.T) {
		once := hidePaths(rapid.StringMatching(`(/tmp/|C:\\|file://|[ a.,:)"/]){0,12}`).Draw(t, "text"))
		if twice := hidePaths(once); twice != once {
			t.Fatalf("%q, then %q", once, twice)
		}
	})
}
