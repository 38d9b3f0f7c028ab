package receipt

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/order"
)

// Header is the little that decides a run's place in history.
type Header struct {
	Name    string `json:"name"`
	Profile string `json:"profile"`
	// Environment leaves the runtime out, so that a new compiler continues a series.
	Environment string `json:"environment"`
	CapturedAt  string `json:"captured_at"`
}

// Header gives the receipt's header under a name.
func (r *Receipt) Header(name string) Header {
	env := r.Subject.Environment
	return Header{name, r.Subject.Runner.Profile, env.ID + " (" + env.Platform + "/" + env.Arch + ")", r.CapturedAt}
}

// PeekHeader reads a header from the start of a receipt that [Receipt.Encode]
// laid out, and fails on any other. It checks nothing of the rest.
func PeekHeader(name string, start []byte) (Header, bool) {
	start, _, found := bytes.Cut(start, []byte(",\n  \"outcome\": "))
	top, err := jsjson.ParseLoose(string(start) + "}")
	var d decoder
	r := Receipt{CapturedAt: d.timestamp(top.Get("captured_at")), Subject: d.subject(top.Get("subject"))}
	return r.Header(name), found && err == nil && d.faults == 0 && r.CapturedAt != "" && r.Subject.Runner.ID != ""
}

// Link names the run before another.
type Link struct {
	Name string `json:"name"`
	// Borrowed is set when the later run is the first in its environment, and
	// this is the latest of the same profile in any other.
	Borrowed bool `json:"borrowed"`
}

type seriesKey struct{ profile, environment string }

// Previous gives, by name, the run before each run that has one.
func Previous(headers []Header) map[string]Link {
	links := map[string]Link{}
	inSeries, inProfile := map[seriesKey]string{}, map[string]string{}
	for _, h := range inOrder(headers) {
		if name, ok := inSeries[seriesKey{h.Profile, h.Environment}]; ok {
			links[h.Name] = Link{name, false}
		} else if name, ok := inProfile[h.Profile]; ok {
			links[h.Name] = Link{name, true}
		}
		inSeries[seriesKey{h.Profile, h.Environment}], inProfile[h.Profile] = h.Name, h.Name
	}
	return links
}

// inOrder sorts by the instant of capture, not by its spelling, and then by name.
func inOrder(headers []Header) []Header {
	instants := make(map[string]time.Time, len(headers))
	for _, h := range headers {
		instants[h.Name], _ = parseTime(h.CapturedAt)
	}
	return order.Sorted(slices.Values(headers), func(a, b Header) int {
		return cmp.Or(instants[a.Name].Compare(instants[b.Name]), strings.Compare(a.Name, b.Name))
	})
}

// History is a project's runs in order. It is safe for concurrent use.
type History struct {
	Runs   []*Run    // oldest first
	Series []*Series // by profile, then environment
}

// Series is the runs of one profile in one environment.
type Series struct {
	Profile, Environment string
	Runs                 []*Run // oldest first; never empty
}

// Run is a receipt in its place.
type Run struct {
	Name    string
	Receipt *Receipt
	Series  *Series

	// Previous is nil for a profile's first run, and Changes is then empty.
	Previous *Run
	Borrowed bool // see [Link]
	Changes  Changes

	position int // in its series
	results  func() map[string]*result
}

// NewHistory orders receipts, given by name, and follows their tests.
func NewHistory(receipts map[string]*Receipt) *History {
	headers := make([]Header, 0, len(receipts))
	for name, r := range receipts {
		headers = append(headers, r.Header(name))
	}
	history, links := &History{}, Previous(headers)
	runs, series := map[string]*Run{}, map[seriesKey]*Series{}
	for _, h := range inOrder(headers) {
		key, r := seriesKey{h.Profile, h.Environment}, receipts[h.Name]
		if series[key] == nil {
			series[key] = &Series{Profile: h.Profile, Environment: h.Environment}
		}
		run := &Run{Name: h.Name, Receipt: r, Series: series[key], position: len(series[key].Runs), results: sync.OnceValue(r.resultsByID)}
		if link, ok := links[h.Name]; ok {
			run.Previous, run.Borrowed, run.Changes = runs[link.Name], link.Borrowed, Diff(receipts[link.Name], r)
		}
		runs[h.Name], run.Series.Runs, history.Runs = run, append(run.Series.Runs, run), append(history.Runs, run)
	}
	history.Series = order.Sorted(maps.Values(series), func(a, b *Series) int {
		return cmp.Or(strings.Compare(a.Profile, b.Profile), strings.Compare(a.Environment, b.Environment))
	})
	return history
}

// Since names the run before for [Changes.Sentences].
func (l Link) Since() string {
	if l.Borrowed {
		return "the last run (in another environment)"
	}
	return "the last run"
}

// Sentences tells what changed since the run before.
func (r *Run) Sentences() []Sentence { return r.Changes.Sentences(Link{Borrowed: r.Borrowed}.Since()) }

// Mark is what came of a test in one run.
type Mark struct {
	Run        string
	Status     TestStatus // empty if the run did not list the test
	AfterRetry bool
}

// Marks gives a test's results in at most the latest n runs of the series, up
// to this one and oldest first.
func (r *Run) Marks(testID string, n int) []Mark {
	runs := r.Series.Runs[max(0, r.position+1-n) : r.position+1]
	marks := make([]Mark, len(runs))
	for i, run := range runs {
		marks[i].Run = run.Name
		if t := run.results()[testID]; t != nil {
			marks[i].Status, marks[i].AfterRetry = t.last.Status, t.afterRetry()
		}
	}
	return marks
}

// Flaky is a test that gave different answers, with the counts that show it.
type Flaky struct {
	ID   string
	Runs int // in which it passed or failed
	// AfterRetry counts the runs in which it passed only on a retry.
	AfterRetry int
	// Flips counts its changes between passing and failing from run to run, and
	// SameCodeFlips those in which both runs tested one clean revision.
	Flips, SameCodeFlips int
}

// Flaky finds both kinds of flaky test, the worst first: those that passed on
// a retry, and those that flip between runs. One flip is an ordinary break or
// fix, so it takes two, or one with no change of code.
func (s *Series) Flaky() (retried, flipping []Flaky) {
	type record struct {
		Flaky
		failing bool
		code    Repository
	}
	records := map[string]*record{}
	for _, run := range s.Runs {
		code := run.Receipt.Subject.Repository
		for i := range run.Receipt.results {
			t := &run.Receipt.results[i]
			failing := t.last.Status.Failing()
			if !failing && t.last.Status != TestPassed {
				continue
			}
			seen := records[t.last.TestID]
			if seen == nil {
				seen = &record{Flaky: Flaky{ID: t.last.TestID}, failing: failing}
				records[t.last.TestID] = seen
			}
			if seen.Runs++; t.afterRetry() {
				seen.AfterRetry++
			}
			if failing != seen.failing {
				if seen.Flips++; code == seen.code && !code.Dirty {
					seen.SameCodeFlips++
				}
			}
			seen.failing, seen.code = failing, code
		}
	}
	for _, seen := range records {
		if seen.AfterRetry > 0 {
			retried = append(retried, seen.Flaky)
		}
		if seen.Flips >= 2 || seen.SameCodeFlips > 0 {
			flipping = append(flipping, seen.Flaky)
		}
	}
	order.Sort(retried, func(a, b Flaky) int { return cmp.Or(b.AfterRetry-a.AfterRetry, strings.Compare(a.ID, b.ID)) })
	order.Sort(flipping, func(a, b Flaky) int { return cmp.Or(b.Flips-a.Flips, strings.Compare(a.ID, b.ID)) })
	return retried, flipping
}

// Point is one run's value of a metric.
type Point struct {
	Run *Run
	BudgetResult
}

// Trend gives a metric and its budget for each run of the series. It shows
// what was measured; runs of different commits support no claim about speed.
func (s *Series) Trend(metric Metric) (points []Point) {
	for _, run := range s.Runs {
		for _, result := range run.Receipt.budgetResults() {
			if result.Metric == metric {
				points = append(points, Point{run, result})
			}
		}
	}
	return points
}
