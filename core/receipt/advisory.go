package receipt

import (
	"slices"

	"github.com/reverify-dev/reverify/core/finding"
)

// advice collects the advisories about one file.
type advice struct {
	file string
	list finding.List
}

func (a *advice) when(holds bool, name, detail string) {
	if holds {
		a.list.Advise(name, a.file, 0, detail, "")
	}
}

// about adds an advisory that holds for some tests or metrics, and names them.
func (a *advice) about(subjects []string, name, detail string) {
	a.when(len(subjects) > 0, name, detail+": "+firstFew(subjects))
}

func (b *Bundle) advise() finding.List {
	r, v, o := b.Receipt, b.Verdict, b.Receipt.Outcome
	a := advice{file: r.Source.Path}
	a.when(v.Correctness == Passed && o.Passed == 0, "no_tests_executed", "correctness passes although not one test did")
	a.about(r.testsWhere(func(t *result) bool { return t.last.Status == TestPassed && t.timedOut && !t.recovered() }),
		"timeout_then_pass", "a pass that followed a timeout counts as a clean pass")
	a.about(r.testsWhere(func(t *result) bool { return t.last.Status == TestSkipped && t.everFailed() }),
		"failure_then_skip", "a failure is not counted, because the test was skipped afterwards")
	a.about(r.testsWhere(func(t *result) bool { return t.outOfOrder }),
		"attempts_out_of_order", "a recheck is listed before a first attempt, and the one listed last decides")
	repeats := float64(len(r.Attempts) - len(r.results))
	a.when(r.Safety.Retries < repeats, "retries_understated",
		"the receipt declares "+counted(r.Safety.Retries, "retry", "retries")+", but its attempts show "+number(repeats))
	a.when(v.Correctness == NoConfidence && o.Failed > 0, "failures_masked",
		counted(o.Failed, "test", "tests")+" failed, but correctness is not failed, because the run also broke")

	complete := r.Metrics.Coverage.Inventory == Complete
	a.when(complete && len(r.results) == 0 && o.Total > 0, "inventory_unlisted",
		"the inventory passes on counts alone: the receipt lists no test")
	a.when(complete && r.Selection.Mode == "all" && o.Total+o.OperationalFailures < r.Selection.InventoryTotal, "inventory_shortfall",
		"the receipt says that all tests ran, but accounts for "+number(o.Total+o.OperationalFailures)+" of "+number(r.Selection.InventoryTotal))

	b.adviseOnBudgets(&a)
	a.when(v.Overall == Passed && (r.Metrics.Coverage.Selection != Complete || r.Metrics.Coverage.ProcessTree != Complete),
		"passed_despite_coverage_gaps", "the verdict is a plain pass, although the selection or the process tree was not fully seen")
	a.when(v.Correctness == Passed && r.runnerError, "runner_error_ignored", "correctness passes although the runner reported an error of its own")
	return a.list
}

func (b *Bundle) adviseOnBudgets(a *advice) {
	var partial, masked, sampled []string
	for i, m := range b.Receipt.readings() {
		result, label := b.BudgetResults[i], m.metric.Label()
		if result.Status == Passed && result.Coverage != Complete {
			partial = append(partial, label)
		}
		if result.Status == NoConfidence && result.over() {
			masked = append(masked, label)
		}
		if result.Status == Passed && m.samples != nil && slices.ContainsFunc(*m.samples, func(s float64) bool { return s > *m.maximum }) {
			sampled = append(sampled, label)
		}
		if m.metric == LiveNetworkRequests && result.Status == NotConfigured && m.observed != nil && *m.observed > 0 {
			a.when(true, "unbudgeted_live_network", "the tests made "+counted(*m.observed, "live network request", "live network requests")+", and no budget covers that")
		}
	}
	a.about(partial, "budget_passed_on_partial_coverage", "a budget passes on a measurement that did not see the whole run")
	a.about(masked, "budget_overrun_masked", "an incomplete measurement is already over its budget, yet does not fail")
	a.about(sampled, "sample_exceeds_budget", "a budget passes although one of its samples is over it")
}

func (c *Comparison) advise() finding.List {
	before, now := c.Baseline.Bundle.Receipt, c.Current.Bundle.Receipt
	status, overall := c.Verdict.Status, c.Current.Verdict.Overall
	a := advice{file: now.Source.Path}
	a.when(status == ObservedOnly && (len(c.Failures.New) > 0 || overall == Failed), "cross_commit_hides_failure",
		"the current run failed, but a comparison across commits never does")
	a.when(status == ObservedOnly && overall == NoConfidence, "cross_commit_hides_no_confidence",
		"the current run's verdict is no_confidence, but a comparison across commits always succeeds")
	a.when(status == Improved && overall == NoConfidence, "improved_without_confidence",
		"the comparison says improved, although the current run's verdict is no_confidence")
	c.adviseOnMetrics(&a)
	if c.Compatibility.Kind != Incompatible {
		c.adviseOnFailures(&a)
	}
	if succeeds := status.ExitCode() == 0; succeeds && !now.Selection.SelectorChangeAllowed {
		a.about(c.Inventory.RemovedTests, "tests_dropped", "the comparison succeeds although tests were removed")
	}
	ranBefore, ranNow := before.Outcome.Passed+before.Outcome.Failed, now.Outcome.Passed+now.Outcome.Failed
	a.when(status.ExitCode() == 0 && len(c.Inventory.RemovedTests) == 0 && ranNow < ranBefore, "fewer_tests_ran",
		"the comparison succeeds although "+counted(ranNow, "test", "tests")+" ran, down from "+number(ranBefore))
	a.when(c.Compatibility.Kind == SameCommit && now.Subject.Repository.Dirty, "dirty_same_commit",
		"both runs had uncommitted changes, so they may not have tested the same code")
	a.when(before.Source.SHA256 == now.Source.SHA256, "self_comparison", "both sides are the same receipt")
	return a.list
}

func (c *Comparison) adviseOnMetrics(a *advice) {
	var grown, unchanged, thin []string
	before, now := c.Baseline.Bundle.BudgetResults, c.Current.Bundle.BudgetResults
	for i, m := range c.Metrics {
		switch label := m.Metric.Label(); {
		case m.Conclusion == Stable && *m.Baseline == 0 && *m.Current > 0 && *m.Current >= m.Thresholds.Absolute:
			grown = append(grown, label)
		case m.Conclusion != Improved:
		case *m.AbsoluteDelta == 0:
			unchanged = append(unchanged, label)
		case before[i].Coverage != Complete || now[i].Coverage != Complete,
			m.Metric != PeakProcesses && min(m.BaselineSamples, m.CurrentSamples) < 2:
			thin = append(thin, label)
		}
	}
	a.about(grown, "zero_baseline_growth", "growth from zero counts as stable")
	a.about(unchanged, "unchanged_called_improved", "no change counts as an improvement, because the thresholds are zero")
	a.about(thin, "improvement_on_thin_evidence", "an improvement rests on one sample or on an incomplete measurement")
}

func (c *Comparison) adviseOnFailures(a *advice) {
	before, now := c.Baseline.Bundle.Receipt.resultsByID(), c.Current.Bundle.Receipt.resultsByID()
	stable, recovered := setOf(c.Failures.Stable), setOf(c.Failures.Recovered)
	var moved, unproven []string
	for _, f := range c.Current.Bundle.Taxonomy.StableFailures {
		if old := before[f.TestID]; stable[f.Signature] && (old == nil || !old.last.Status.Failing() || old.signature() != f.Signature) {
			moved = append(moved, f.TestID)
		}
	}
	for _, f := range c.Baseline.Bundle.Taxonomy.StableFailures {
		if test := now[f.TestID]; recovered[f.Signature] && (test == nil || test.last.Status != TestPassed) {
			unproven = append(unproven, f.TestID)
		}
	}
	a.about(moved, "failure_moved", "a failure is not counted as new, because another test had failed with the same words")
	a.about(unproven, "recovery_without_pass", "a failure counts as recovered although its test did not pass")
}

func setOf(list []string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}

// HidesLoss reports whether one of the comparison's advisories is about a
// hidden failure or lost tests.
func (c *Comparison) HidesLoss() bool {
	return slices.ContainsFunc(c.Advisories, func(f finding.Finding) bool {
		return slices.Contains([]string{"cross_commit_hides_failure", "failure_moved", "recovery_without_pass", "tests_dropped", "fewer_tests_ran"}, f.Code)
	})
}

// AllAdvisories lists the comparison's advisories, then those of the [Changes]
// between its two runs, then each side's own, saying which side that is.
func (c *Comparison) AllAdvisories() finding.List {
	before, now := c.Baseline.Bundle, c.Current.Bundle
	all := slices.Concat(c.Advisories, Diff(before.Receipt, now.Receipt).Advisories())
	for i, side := range []*Bundle{before, now} {
		for _, f := range side.Advisories {
			f.Detail = []string{"in the baseline run, ", "in the current run, "}[i] + f.Detail
			all = append(all, f)
		}
	}
	return all
}
