package receipt

import (
	"slices"
	"strings"
)

// Explanation says in plain words why each verdict is what it is.
type Explanation struct {
	Correctness, Performance, Safety, Inventory, Overall string

	// OnlyUnbudgeted is set when a run is clean and complete, and its overall
	// verdict is no_confidence only because it set no budget.
	OnlyUnbudgeted bool
	// Remedy says how to set the budgets that are lacking, if any are.
	Remedy string
}

// Explain gives the reasons for the bundle's verdicts.
func (b *Bundle) Explain() Explanation { return b.Receipt.Explain() }

// Explain gives the reasons for the receipt's verdicts.
func (r *Receipt) Explain() Explanation {
	v, budgets, recovered := r.Verdict(), r.budgetResults(), len(r.testsWhere((*result).recovered))
	performance, safety := budgets[:performanceMetrics], budgets[performanceMetrics:]
	e := Explanation{
		Correctness: r.explainCorrectness(v.Correctness),
		Performance: explainBudgets(performance, "time or memory"),
		Safety:      explainBudgets(safety, "retries, fixed waits or live network requests"),
		Inventory:   "The receipt says that it accounts for every selected test.",
	}
	if v.Inventory != Passed {
		e.Inventory = "The receipt's coverage of its tests is " + string(r.Metrics.Coverage.Inventory) + ", so some may be unaccounted for."
	}
	var examples []string
	if isUnbudgeted(performance) {
		examples = append(examples, "wall_ms: "+number(roundUp(3*r.Metrics.WallMS)))
	}
	if isUnbudgeted(safety) {
		examples = append(examples, "retries: 0")
	}
	if len(examples) > 0 {
		profile := shorten(r.Subject.Runner.Profile, 64)
		e.Remedy = "Set budgets in reverify.yaml, such as: profiles: {" + profile + ": {budgets: {" + strings.Join(examples, ", ") + "}}}"
	}
	e.OnlyUnbudgeted = v.Overall == NoConfidence && v.Correctness == Passed && v.Inventory == Passed && !anyBudget(budgets, NoConfidence)

	var reasons []string
	for i, status := range []Status{v.Correctness, v.Performance, v.Safety, v.Inventory} {
		// Beside a broken run, a lack of budgets is no news.
		if status == v.Overall && (i == 0 || v.Correctness != NoConfidence || v.Overall == Failed) {
			reasons = append(reasons, []string{e.Correctness, e.Performance, e.Safety, e.Inventory}[i])
		}
	}
	switch {
	case e.OnlyUnbudgeted && len(examples) == 1:
		e.Overall = "Nothing failed. The verdict is no_confidence only because n" + reasons[0][1:]
	case e.OnlyUnbudgeted:
		e.Overall = "Nothing failed. The verdict is no_confidence only because no budget was set."
	case v.Overall == Passed:
		e.Overall = "No test failed, and every budget that was set held."
	case v.Overall == PassedWithLimits && recovered > 0:
		e.Overall = "Every budget held, but " + counted(recovered, "test", "tests") + " passed only on a retry."
	case v.Overall == PassedWithLimits:
		e.Overall = "No test failed and every budget held, within the " + counted(len(r.Limitations), "limitation", "limitations") + " that the receipt states."
	default:
		e.Overall = strings.Join(reasons, " ")
	}
	return e
}

// roundUp gives a round number of milliseconds that is at least the time.
func roundUp(milliseconds float64) float64 {
	for _, round := range []float64{10_000, 30_000, 60_000, 300_000, 600_000, 1_800_000} {
		if milliseconds <= round {
			return round
		}
	}
	return 7_200_000
}

func isUnbudgeted(group []BudgetResult) bool {
	return !slices.ContainsFunc(group, func(b BudgetResult) bool { return b.Status != NotConfigured })
}

func (r *Receipt) explainCorrectness(verdict Status) string {
	switch o := r.Outcome; {
	case verdict == NoConfidence && o.OperationalFailures == 0:
		return "The run itself broke on an earlier attempt, so its results cannot be relied on."
	case verdict == NoConfidence:
		return "The run itself broke, so its results cannot be relied on."
	case o.Failed > 0:
		return counted(o.Failed, "test", "tests") + " failed."
	case o.Passed == 0:
		return "No test failed, but none passed either."
	default:
		return counted(o.Passed, "test", "tests") + " passed, and none failed."
	}
}

func explainBudgets(group []BudgetResult, subjects string) string {
	if isUnbudgeted(group) {
		return "No budget was set for " + subjects + "."
	}
	verdict := groupVerdict(group)
	var parts []string
	for _, b := range group {
		switch label := b.Metric.Label(); {
		case b.Status != verdict:
		case b.Maximum == nil:
			parts = append(parts, "a budget for "+label+" is required, but none was set")
		case b.Observed == nil:
			parts = append(parts, "there is a budget for "+label+", but no measurement")
		case b.Status == NoConfidence:
			parts = append(parts, "the required measurement of "+label+" is "+string(b.Coverage))
		case b.Status == Failed:
			parts = append(parts, label+" came to "+b.Metric.Format(*b.Observed)+", over the budget of "+b.Metric.Format(*b.Maximum))
		default:
			parts = append(parts, label)
		}
	}
	if verdict == Passed {
		return sentence(series(parts) + " stayed within budget")
	}
	return sentence(strings.Join(parts, "; "))
}

// Explain gives the reason for the comparison's status.
func (c *Comparison) Explain() string {
	var reasons []string
	add := func(applies bool, reason string) {
		if applies {
			reasons = append(reasons, reason)
		}
	}
	switch c.Verdict.Status {
	case ObservedOnly:
		return "The runs tested different commits, so the differences are shown but not judged."
	case Stable:
		return "No failure is new, and no metric moved past its thresholds."
	case Regressed:
		add(c.Current.Verdict.Overall == Failed, "the current run failed")
		add(len(c.Failures.New) > 0, counted(len(c.Failures.New), "failure is", "failures are")+" new")
		add(c.Inventory.Classification == unsafeNarrowing, counted(len(c.Inventory.RemovedTests), "test was", "tests were")+" removed")
		add(len(c.concluded(Regressed)) > 0, series(c.concluded(Regressed))+" grew past the thresholds")
	case Improved:
		add(len(c.Failures.Recovered) > 0, counted(len(c.Failures.Recovered), "failure is", "failures are")+" gone")
		add(len(c.concluded(Improved)) > 0, series(c.concluded(Improved))+" improved by the thresholds")
	default:
		var fields []string
		for _, m := range c.Compatibility.Mismatches {
			fields = append(fields, strings.ReplaceAll(m.Field, "_", " "))
		}
		add(len(fields) > 0, "the runs differ in "+series(fields)+", so no conclusion is drawn")
		add(len(fields) == 0, "nothing changed, but the current run's own verdict is no_confidence")
	}
	return sentence(strings.Join(reasons, "; "))
}
