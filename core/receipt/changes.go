package receipt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/order"
)

// TestResult is what came of one test in one run.
type TestResult struct {
	ID         string     `json:"id"`
	File       string     `json:"file"`
	Status     TestStatus `json:"status"`              // of its last attempt
	Signature  string     `json:"signature,omitempty"` // why that did not pass, or else why an earlier one did not
	Attempts   int        `json:"attempts"`
	DurationMS float64    `json:"duration_ms"` // of its last attempt
	// AfterRetry is set for a pass that followed a failure or a timeout.
	AfterRetry bool `json:"after_retry,omitempty"`
}

// Results lists what came of each test, in the receipt's order.
func (r *Receipt) Results() []TestResult {
	results := make([]TestResult, len(r.results))
	for i := range results {
		results[i] = r.resultAt(i)
	}
	return results
}

func (r *Receipt) resultAt(position int) TestResult {
	test, t := &r.Selection.Tests[position], &r.results[position]
	result := TestResult{test.ID, test.File, t.last.Status, "", t.attempts, t.last.DurationMS, t.afterRetry()}
	switch {
	case t.last.Status.Failing() || t.last.Status == TestBroken && t.last.FailureSignature != nil:
		result.Signature = t.signature()
	case len(t.signatures) > 0:
		result.Signature = t.signatures[len(t.signatures)-1]
	}
	return result
}

// FailureGroup is the tests that went wrong in the same way.
type FailureGroup struct {
	Signature string // empty only for operational failures that give none
	Broken    bool   // they are operational failures, and not failed tests
	Tests     []TestResult
}

// FailureGroups gathers the tests that failed or broke by their signatures:
// the operational failures first, and then the largest groups.
func (r *Receipt) FailureGroups() []FailureGroup {
	type key struct {
		signature string
		broken    bool
	}
	var groups []FailureGroup
	positions := map[key]int{}
	for i := range r.results {
		if status := r.results[i].last.Status; status == TestPassed || status == TestSkipped {
			continue
		}
		test := r.resultAt(i)
		k := key{test.Signature, test.Status == TestBroken}
		if _, known := positions[k]; !known {
			positions[k], groups = len(groups), append(groups, FailureGroup{Signature: k.signature, Broken: k.broken})
		}
		group := &groups[positions[k]]
		group.Tests = append(group.Tests, test)
	}
	order.Sort(groups, func(a, b FailureGroup) int {
		return cmp.Or(trueFirst(a.Broken, b.Broken), len(b.Tests)-len(a.Tests), strings.Compare(a.Signature, b.Signature))
	})
	return groups
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Summary says what happened in a run: "10 passed (1 after a retry), 1 skipped."
func (r *Receipt) Summary() string {
	var parts []string
	add := func(n float64, one, many string) {
		if n > 0 {
			parts = append(parts, counted(n, one, many))
		}
	}
	passed := "passed"
	if retried := len(r.testsWhere((*result).afterRetry)); retried > 0 {
		passed += " (" + counted(retried, "after a retry", "after a retry") + ")"
	}
	add(r.Outcome.Failed, "failed", "failed")
	add(r.Outcome.Passed, passed, passed)
	add(r.Outcome.Skipped, "skipped", "skipped")
	add(r.Outcome.OperationalFailures, "operational failure", "operational failures")
	if len(parts) == 0 {
		return "No tests ran."
	}
	return strings.Join(parts, ", ") + "."
}

// Changes is what became of the tests and the budgets between two runs. A test
// that is gone is described as it last was, and any other as it is now.
type Changes struct {
	NewlyFailing        []TestResult `json:"newly_failing"` // new tests that fail too
	RemovedWhileFailing []TestResult `json:"removed_while_failing"`
	NewlySkipped        []TestResult `json:"newly_skipped"`
	SkippedWhileFailing []TestResult `json:"skipped_while_failing"` // a part of NewlySkipped
	Recovered           []TestResult `json:"recovered"`             // failed before, and passes now
	Removed             []TestResult `json:"removed"`               // apart from those removed while failing
	Added               []TestResult `json:"added"`
	LooserBudgets       []Loosening  `json:"looser_budgets"`

	// Unlisted is set when a receipt counts tests but lists none, so that
	// nothing can be said about single tests.
	Unlisted bool `json:"unlisted"`

	file   string
	broken bool // a test may be absent because the later run never reached it
}

// Loosening is one way in which a run asks less of itself than the run before.
type Loosening struct {
	Subject string `json:"subject"` // such as "the budget for wall time"
	Before  string `json:"before"`
	Now     string `json:"now"`
}

func (l Loosening) String() string { return l.Subject + " went from " + l.Before + " to " + l.Now }

// Diff follows each test from one run to another. Unlike [Compare] it answers
// for any two runs, however incompatible their measurements are.
func Diff(previous, current *Receipt) Changes {
	unlisted := func(r *Receipt) bool { return len(r.results) == 0 && r.Outcome.Total > 0 }
	c := Changes{
		LooserBudgets: looserBudgets(previous, current),
		Unlisted:      unlisted(previous) || unlisted(current),
		file:          current.Source.Path,
		broken:        current.Outcome.OperationalFailures > 0,
	}
	if c.Unlisted {
		return c
	}
	unseen := previous.resultsByID()
	for i := range current.results {
		now := current.results[i].last
		add := func(list *[]TestResult, holds bool) {
			if holds {
				*list = append(*list, current.resultAt(i))
			}
		}
		var before TestStatus
		if old := unseen[now.TestID]; old != nil {
			before = old.last.Status
			delete(unseen, now.TestID)
		}
		// An operational failure that comes or goes is the run's, and no test.
		add(&c.Added, before == "" && now.Status != TestBroken)
		add(&c.NewlyFailing, now.Status.Failing() && !before.Failing())
		add(&c.NewlySkipped, now.Status == TestSkipped && before != "" && before != TestSkipped)
		add(&c.SkippedWhileFailing, now.Status == TestSkipped && before.Failing())
		add(&c.Recovered, now.Status == TestPassed && before.Failing())
	}
	for i := range previous.results {
		switch last := previous.results[i].last; {
		case unseen[last.TestID] == nil || last.Status == TestBroken:
		case last.Status.Failing():
			c.RemovedWhileFailing = append(c.RemovedWhileFailing, previous.resultAt(i))
		default:
			c.Removed = append(c.Removed, previous.resultAt(i))
		}
	}
	return c
}

func looserBudgets(previous, current *Receipt) (found []Loosening) {
	earlier := previous.readings()
	for i, now := range current.readings() {
		m, before := now.metric, earlier[i]
		switch budget := "the budget for " + m.Label(); {
		case before.maximum != nil && now.maximum == nil:
			found = append(found, Loosening{budget, m.Format(*before.maximum), "none"})
		case before.maximum != nil && *now.maximum > *before.maximum:
			found = append(found, raised(budget, m, *before.maximum, *now.maximum))
		case slices.Contains(previous.Budgets.RequiredMetrics, m) && !slices.Contains(current.Budgets.RequiredMetrics, m):
			found = append(found, Loosening{budget, "required", "optional"})
		}
		if now.threshold > before.threshold {
			found = append(found, raised("the regression threshold for "+m.Label(), m, before.threshold, now.threshold))
		}
	}
	if before, now := previous.Budgets.Regression.RelativePercent, current.Budgets.Regression.RelativePercent; now > before {
		found = append(found, Loosening{"the relative regression threshold", number(before) + "%", number(now) + "%"})
	}
	return found
}

func raised(subject string, m Metric, before, now float64) Loosening {
	if m.Format(before) == m.Format(now) { // rounding would hide it
		return Loosening{subject, number(before), number(now)}
	}
	return Loosening{subject, m.Format(before), m.Format(now)}
}

// Sentence is one change in words.
type Sentence struct {
	Kind  string       `json:"kind"` // the JSON key of its list in [Changes]
	Text  string       `json:"text"`
	Alarm bool         `json:"alarm"` // the counts look better than the truth, or something broke
	Tests []TestResult `json:"tests"`
}

// Sentences tells the changes, the most telling first: "1 failing test was
// removed since the last run." Since names the earlier run, as "the last run" does there.
func (c Changes) Sentences(since string) (found []Sentence) {
	say := func(kind string, alarm bool, tests []TestResult, one, many string) {
		if len(tests) > 0 {
			found = append(found, Sentence{kind, counted(len(tests), one, many) + " since " + since + ".", alarm, tests})
		}
	}
	gone := "removed"
	if c.broken {
		gone = "removed, or never reached by this broken run,"
	}
	say("removed_while_failing", true, c.RemovedWhileFailing, "failing test was "+gone, "failing tests were "+gone)
	say("skipped_while_failing", true, c.SkippedWhileFailing, "failing test was skipped", "failing tests were skipped")
	say("newly_failing", true, c.NewlyFailing, "test is newly failing", "tests are newly failing")
	if len(c.LooserBudgets) > 0 {
		found = append(found, Sentence{Kind: "looser_budgets", Text: "The budgets are looser than in " + since + ": " + c.loosenings() + ".", Alarm: true})
	}
	if len(c.NewlySkipped) > len(c.SkippedWhileFailing) {
		say("newly_skipped", false, c.NewlySkipped, "test is newly skipped", "tests are newly skipped")
	}
	say("removed", false, c.Removed, "test that was not failing was "+gone, "tests that were not failing were "+gone)
	say("recovered", false, c.Recovered, "test recovered", "tests recovered")
	say("added", false, c.Added, "test was added", "tests were added")
	if c.Unlisted {
		found = append(found, Sentence{Kind: "unlisted", Text: "No test can be followed from " + since + ", because a receipt gives counts alone."})
	}
	return found
}

func (c Changes) loosenings() string {
	parts := make([]string, len(c.LooserBudgets))
	for i, l := range c.LooserBudgets {
		parts[i] = l.String()
	}
	return strings.Join(parts, "; ")
}

// Advisories are the changes that make the later run look better than it is:
// budgets_loosened, failing_test_removed and failing_test_skipped.
func (c Changes) Advisories() finding.List {
	ids := func(tests []TestResult) (list []string) {
		for _, test := range tests {
			list = append(list, test.ID)
		}
		return list
	}
	a := advice{file: c.file}
	a.when(len(c.LooserBudgets) > 0, "budgets_loosened", "the receipt sets itself looser budgets than the run before: "+c.loosenings())
	a.about(ids(c.RemovedWhileFailing), "failing_test_removed", "a test that failed in the run before is absent from this one")
	a.about(ids(c.SkippedWhileFailing), "failing_test_skipped", "a test that failed in the run before is skipped in this one")
	return a.list
}
