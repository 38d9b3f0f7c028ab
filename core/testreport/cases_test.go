package testreport_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/testreport"
)

type reportCase struct {
	dir               string
	Reports, Mentions []string
	Outcome           receipt.Outcome
	Recovered         int
	WallMS            []float64 `json:"wall_ms"`
	SameAs            string    `json:"same_test_ids_as"`
}

func read(t testing.TB, name ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(name...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func cases(t testing.TB) map[string]reportCase {
	all := map[string]reportCase{}
	names, _ := filepath.Glob("testdata/cases/*/case.json")
	for _, name := range names {
		c := reportCase{dir: filepath.Dir(name)}
		if err := json.Unmarshal(read(t, name), &c); err != nil {
			t.Fatal(err)
		}
		c.Outcome.Total = c.Outcome.Passed + c.Outcome.Failed + c.Outcome.Skipped
		all[filepath.Base(c.dir)] = c
	}
	if len(all) < 50 {
		t.Fatalf("found only %d cases", len(all))
	}
	return all
}

func (c reportCase) receipt(t *testing.T) (*receipt.Receipt, error) {
	var reports []*testreport.Report
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.Reports))) {
		report, err := testreport.Read(name, read(t, c.dir, name))
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return merge(t, testreport.Project{}, reports...), nil
}

func merge(t *testing.T, project testreport.Project, reports ...*testreport.Report) *receipt.Receipt {
	t.Helper()
	merged, err := testreport.Merge(reports, project)
	if err != nil {
		t.Fatal(err)
	}
	r, findings := receipt.Parse("r.json", merged.Encode(), receipt.Options{})
	if r == nil {
		t.Fatal(findings)
	}
	return r
}

// identities is what must not depend on the order or the encoding of a report.
func identities(r *receipt.Receipt) (list []string) {
	for _, test := range r.Results() {
		list = append(list, test.ID+": "+test.Signature)
	}
	slices.Sort(list)
	return list
}

func TestCases(t *testing.T) {
	all := cases(t)
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			r, err := c.receipt(t)
			for _, word := range c.Mentions {
				if err == nil || !strings.Contains(err.Error(), word) {
					t.Errorf("the error %v does not mention %q", err, word)
				}
			}
			if len(c.Mentions) > 0 {
				return
			} else if err != nil {
				t.Fatal(err)
			}
			recovered := slices.DeleteFunc(r.Results(), func(test receipt.TestResult) bool { return !test.AfterRetry })
			if r.Outcome != c.Outcome || len(recovered) != c.Recovered {
				t.Errorf("got %+v with %d recovered, want %+v with %d", r.Outcome, len(recovered), c.Outcome, c.Recovered)
			}
			if c.WallMS != nil && (r.Metrics.WallMS < c.WallMS[0] || r.Metrics.WallMS > c.WallMS[1]) {
				t.Errorf("wall_ms is %v, want %v", r.Metrics.WallMS, c.WallMS)
			}
			if data := r.Encode(); bytes.Contains(data, []byte("/home/ci")) || bytes.Contains(data, []byte(`\u001b`)) || bytes.Contains(data, []byte("ci-host")) {
				t.Errorf("the receipt holds a path, a colour or a host:\n%s", data)
			}
			if c.SameAs != "" {
				if other, _ := all[c.SameAs].receipt(t); !slices.Equal(identities(r), identities(other)) {
					t.Errorf("got  %q\nwant %q", identities(r), identities(other))
				}
			}
		})
	}
}

// A report of a failing run must not pass wherever it is cut off, unless all
// that is left is a whole, passing run.
func TestCuttingAReportOffHidesNoFailure(t *testing.T) {
	all := cases(t)
	for _, name := range []string{"go-panic", "go-testmain-exit", "tap-perl-subtests-todo", "tap-hashes", "junit-ctest", "trx-host-crashed", "ctrf-jest-mixed"} {
		data := read(t, all[name].dir, all[name].Reports[0])
		for end := 0; end < len(data); end += 7 {
			if r, _ := testreport.Receipt("report", data[:end]); r != nil && r.Verdict().Correctness == receipt.Passed {
				t.Errorf("%s passes when cut to %d bytes", name, end)
			}
		}
	}
}

func fuzzReports(f *testing.F, prefixes ...string) {
	for name, c := range cases(f) {
		if data := read(f, c.dir, c.Reports[0]); len(data) < 3<<10 && slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) }) {
			f.Add(data)
		}
	}
	// Whatever can be read gives a valid receipt that lists something and
	// flatters no retry, and it can also be read as a command's output.
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = testreport.ReadOutput("stdout", data)
		report, err := testreport.Read("report", data)
		if err != nil {
			return
		}
		merged, err := testreport.Merge([]*testreport.Report{report}, testreport.Project{Roots: []string{"/home/ci/project"}})
		if err != nil || len(merged.Attempts) > 1000 {
			return // a huge count of retries only slows the search
		}
		r, findings := receipt.Parse("r.json", merged.Encode(), receipt.Options{})
		if r == nil {
			t.Fatal(findings)
		}
		if len(r.Selection.Tests) == 0 || testreport.Sniff(data) != report.Format || report.Clean() != (r.Outcome.Failed+r.Outcome.OperationalFailures == 0) {
			t.Fatalf("a %s report gave %+v", report.Format, r.Outcome)
		}
		if r.Safety.Retries != float64(len(r.Attempts)-len(r.Selection.Tests)) || bytes.Contains(r.Encode(), []byte(`"\u001b`)) {
			t.Fatalf("got %s", r.Encode())
		}
	})
}

func FuzzXML(f *testing.F)    { fuzzReports(f, "junit", "trx") }
func FuzzJSON(f *testing.F)   { fuzzReports(f, "jest", "vitest", "playwright", "ctrf") }
func FuzzGoTest(f *testing.F) { fuzzReports(f, "go-") }
func FuzzTAP(f *testing.F)    { fuzzReports(f, "tap") }
