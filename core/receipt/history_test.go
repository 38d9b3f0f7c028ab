package receipt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reverify-dev/reverify/core/receipt"
)

func told(sentences []receipt.Sentence) (lines []string) {
	for _, s := range sentences {
		line := s.Text
		for _, test := range s.Tests {
			line += " " + test.ID
		}
		lines = append(lines, line)
	}
	return lines
}

func wantEqual[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSummary(t *testing.T) {
	wantEqual(t, "1 failed, 2 passed (1 after a retry), 1 skipped, 1 operational failure.", run{tests: "a:P b:TP c:S d:T e:B"}.receipt(t).Summary())
	wantEqual(t, "1,200 passed.", run{tests: manyTests(1200, "P")}.receipt(t).Summary())
	wantEqual(t, "No tests ran.", run{}.receipt(t).Summary())
}

func TestDiffFollowsEveryTest(t *testing.T) {
	before := run{tests: "deleted:F muted:T breaks:P rests:P dropped:P heals:F stays:F build:B"}.receipt(t)
	now := run{tests: "muted:S breaks:F rests:S heals:P stays:F born:F", environment: "mac"}.receipt(t)
	changes := receipt.Diff(before, now)
	wantEqual(t, []string{
		"1 failing test was removed since then. deleted",
		"1 failing test was skipped since then. muted",
		"2 tests are newly failing since then. breaks born",
		"2 tests are newly skipped since then. muted rests",
		"1 test that was not failing was removed since then. dropped",
		"1 test recovered since then. heals",
		"1 test was added since then. born",
	}, told(changes.Sentences("then")))
	if said := words(changes.Advisories()); !strings.Contains(said, "failing_test_removed") || !strings.Contains(said, "failing_test_skipped") {
		t.Errorf("the advisories are %s", said)
	}
}

func TestDiffClaimsNoRemovalThatItCannotSee(t *testing.T) {
	before := run{tests: "a:F"}.receipt(t)
	countsOnly := run{edit: func(r *receipt.Receipt) { r.Outcome.Add(receipt.TestPassed) }}.receipt(t)
	wantEqual(t, []string{"No test can be followed from then, because a receipt gives counts alone."}, told(receipt.Diff(before, countsOnly).Sentences("then")))
	wantEqual(t, []string{"1 failing test was removed, or never reached by this broken run, since then. a"},
		told(receipt.Diff(before, run{tests: "build:B"}.receipt(t)).Sentences("then")))
}

func TestLooserBudgetsAreFlagged(t *testing.T) {
	before := run{tests: "a:P"}.receipt(t)
	for want, edit := range map[string]func(*receipt.Budgets){
		"[the budget for wall time went from 9 s to 1000 min]":     func(b *receipt.Budgets) { b.Maxima.WallMS = new(6e7) },
		"[the budget for wall time went from 9000 to 9001]":        func(b *receipt.Budgets) { b.Maxima.WallMS = new(9001.0) },
		"[the budget for retries went from 20 to none]":            func(b *receipt.Budgets) { b.Maxima.Retries = nil },
		"[the budget for CPU time went from required to optional]": func(b *receipt.Budgets) { b.RequiredMetrics = b.RequiredMetrics[:1] },
		"[the relative regression threshold went from 10% to 50%]": func(b *receipt.Budgets) { b.Regression.RelativePercent = 50 },
		"[]": func(b *receipt.Budgets) { b.Maxima.WallMS = new(1.0) },
	} {
		changes := receipt.Diff(before, run{tests: "a:P", edit: func(r *receipt.Receipt) { edit(&r.Budgets) }}.receipt(t))
		wantEqual(t, want, fmt.Sprint(changes.LooserBudgets))
		wantEqual(t, want != "[]", strings.Contains(words(changes.Advisories()), "budgets_loosened"))
	}
}

func TestThePreviousRun(t *testing.T) {
	var headers []receipt.Header
	for name, r := range map[string]run{
		"z-first":   {at: "2026-01-01T12:00+05:00"},
		"b-tied":    {at: "2026-01-01T08:00:00.001Z"},
		"a-tied":    {at: "2026-01-01T08:00:00.001Z"},
		"mac":       {at: "2026-01-02T00:00Z", environment: "mac"},
		"after-mac": {at: "2026-01-03T00:00Z"},
		"e2e":       {at: "2026-01-04T00:00Z", profile: "e2e"},
	} {
		header, ok := receipt.PeekHeader(name, r.encode(t))
		if wantEqual(t, r.receipt(t).Header(name), header); !ok {
			t.Error("the header was not found")
		}
		headers = append(headers, header)
	}
	wantEqual(t, map[string]receipt.Link{
		"a-tied": {Name: "z-first"}, "b-tied": {Name: "a-tied"}, "mac": {Name: "b-tied", Borrowed: true}, "after-mac": {Name: "b-tied"},
	}, receipt.Previous(headers))
}

func TestSeries(t *testing.T) {
	history := receipt.NewHistory(map[string]*receipt.Receipt{
		"1": run{tests: "retry:FP flip:P fixed:F same:P", revision: "r1"}.receipt(t),
		"2": run{tests: "retry:P flip:F fixed:P same:P", revision: "r2"}.receipt(t),
		"3": run{tests: "retry:TP flip:S fixed:P same:F", revision: "r2"}.receipt(t),
		"4": run{tests: "flip:P fixed:P", revision: "r3"}.receipt(t),
		"5": run{tests: "flip:F", environment: "mac"}.receipt(t),
	})
	wantEqual(t, 2, len(history.Series))
	retried, flipping := history.Series[0].Flaky()
	wantEqual(t, []receipt.Flaky{{ID: "retry", Runs: 3, AfterRetry: 2}}, retried)
	wantEqual(t, []receipt.Flaky{{ID: "flip", Runs: 3, Flips: 2}, {ID: "same", Runs: 3, Flips: 1, SameCodeFlips: 1}}, flipping)
	wantEqual(t, []receipt.Mark{{Run: "2", Status: "passed"}, {Run: "3", Status: "passed", AfterRetry: true}, {Run: "4"}}, history.Runs[3].Marks("retry", 3))
	wantEqual(t, "1 test is newly failing since the last run (in another environment). flip", told(history.Runs[4].Sentences())[0])
	trend := history.Series[0].Trend(receipt.WallMS)
	wantEqual(t, "4 4 4000 9000", fmt.Sprint(len(trend), " ", trend[3].Run.Name, " ", *trend[3].Observed, *trend[3].Maximum))
}

func TestFailureGroups(t *testing.T) {
	var got []string
	for _, g := range (run{tests: "slow:T a:F ok:FP b:F build:B"}).receipt(t).FailureGroups() {
		got = append(got, fmt.Sprintf("%q %v %d", g.Signature, g.Broken, len(g.Tests)))
	}
	wantEqual(t, []string{`"" true 1`, `"boom" false 2`, `"timeout:slow" false 1`}, got)
}
