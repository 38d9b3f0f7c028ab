package run

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/core/receipt"
)

func TestGlobs(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my [project]")
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"junit.xml", "junit.xml", true},
		{"./out/*.xml", "out/a.xml", true},
		{"out/*.xml", "out/deep/a.xml", false},
		{"**/reports/TEST-*.xml", "reports/TEST-a.xml", true},
		{"**/reports/**/*.xml", "a/reports/b/reports/c.xml", true},
		{"**/*.xml", "../a.xml", false},
		{"out", "out/a.xml", false},
	} {
		if got := newGlob(dir, c.pattern).matches(filepath.Join(dir, c.name)); got != c.want {
			t.Errorf("%s against %s: got %v", c.pattern, c.name, got)
		}
	}
}

func TestWhatOneSampleDidNotMeasureStaysNull(t *testing.T) {
	sample := func(seconds time.Duration, rss *int64, tree proc.Coverage) proc.Result {
		return proc.Result{Wall: seconds * time.Second, Usage: proc.Usage{
			CPU: new(seconds * time.Second), PeakRSS: rss, PeakProcesses: new(int(seconds)),
			CPUCoverage: proc.Complete, RSSCoverage: proc.Complete, TreeCoverage: tree,
		}}
	}
	var r receipt.Receipt
	measure(&r, []proc.Result{sample(9, new(int64(1)), proc.Complete), sample(1, nil, proc.Partial), sample(2, new(int64(1)), proc.Complete)})
	m := r.Metrics
	got := fmt.Sprintln(m.WallMS, m.Samples.WallMS, *m.CPUMS, m.Coverage.CPU, m.PeakRSSBytes, m.Coverage.RSS, *m.PeakProcesses, m.Coverage.ProcessTree)
	if want := "2000 [9000 1000 2000] 2000 complete <nil> missing 9 partial\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestCondenserShowsOnlyWhatDidNotPass(t *testing.T) {
	const events = `go: downloading
{"Action":"output","Package":"p","Test":"A","Output":"=== RUN A\n"}
{"Action":"output","Package":"p","Test":"A","Output":"chatter\n"}
{"Action":"output","Package":"p","Test":"B","Output":"got 1\n"}
{"Action":"pass","Package":"p","Test":"A"}
{"Action":"fail","Package":"p","Test":"B"}
{"Action":"output","Package":"p","Test":"C","Output":"panic: test timed out\n"}
{"Action":"output","Package":"p","Output":"FAIL p\n"}
{"Action":"fail","Package":"p"}
{"other": "json"}
{"cut`
	for _, size := range []int{1, 7, len(events)} {
		var out strings.Builder
		condenser := Condense(&out)
		for at := 0; at < len(events); at += size {
			fmt.Fprint(condenser, events[at:min(at+size, len(events))])
		}
		if condenser.Flush(); out.String() != "go: downloading\ngot 1\npanic: test timed out\nFAIL p\n{\"other\": \"json\"}\n{\"cut" {
			t.Errorf("in pieces of %d: %q", size, out.String())
		}
	}
}
