package receipt

import "slices"

// Status is a verdict or a conclusion.
type Status string

// The statuses of a bundle's verdicts and budgets.
const (
	Passed           Status = "passed"
	PassedWithLimits Status = "passed_with_limits"
	Failed           Status = "failed"
	NoConfidence     Status = "no_confidence"
	NotConfigured    Status = "not_configured"
)

// The further statuses of a comparison and its metrics.
const (
	Stable       Status = "stable"
	Improved     Status = "improved"
	Regressed    Status = "regressed"
	ObservedOnly Status = "observed_only"
	Unavailable  Status = "unavailable"
)

// ExitCode is the format's exit code for an overall verdict or a comparison's.
func (s Status) ExitCode() int {
	switch s {
	case Passed, PassedWithLimits, Stable, Improved, ObservedOnly:
		return 0
	case Failed, Regressed:
		return 1
	}
	return 2
}

// Verdict holds the four verdicts on a run, and the one that sums them up.
type Verdict struct {
	Correctness Status `json:"correctness"`
	Performance Status `json:"performance"`
	Safety      Status `json:"safety"`
	Inventory   Status `json:"inventory"`
	Overall     Status `json:"overall"`
}

// BudgetResult is one metric held against its maximum.
type BudgetResult struct {
	Metric   Metric   `json:"metric"`
	Observed *float64 `json:"observed"`
	Maximum  *float64 `json:"maximum"`
	Coverage Coverage `json:"coverage"`
	Required bool     `json:"required"`
	Status   Status   `json:"status"`
	Reason   string   `json:"reason"`
}

// Verdict is the verdict that the receipt's bundle has, at a fraction of the cost.
func (r *Receipt) Verdict() Verdict {
	budgets := r.budgetResults()
	v := Verdict{Passed, groupVerdict(budgets[:performanceMetrics]), groupVerdict(budgets[performanceMetrics:]), Passed, Passed}
	if r.Outcome.OperationalFailures > 0 || slices.ContainsFunc(r.Attempts, func(a Attempt) bool { return a.Status == TestBroken }) {
		v.Correctness = NoConfidence
	} else if r.Outcome.Failed > 0 {
		v.Correctness = Failed
	}
	if r.Metrics.Coverage.Inventory != Complete {
		v.Inventory = NoConfidence
	}
	switch four := []Status{v.Correctness, v.Performance, v.Safety, v.Inventory}; {
	case slices.Contains(four, Failed):
		v.Overall = Failed
	case slices.Contains(four, NoConfidence):
		v.Overall = NoConfidence
	case len(r.Limitations) > 0 || len(r.testsWhere((*result).recovered)) > 0:
		v.Overall = PassedWithLimits
	}
	return v
}

func groupVerdict(group []BudgetResult) Status {
	for _, status := range []Status{Failed, NoConfidence, Passed} {
		if anyBudget(group, status) {
			return status
		}
	}
	return NoConfidence
}

func anyBudget(results []BudgetResult, status Status) bool {
	return slices.ContainsFunc(results, func(b BudgetResult) bool { return b.Status == status })
}

func (r *Receipt) budgetResults() []BudgetResult {
	results := make([]BudgetResult, len(metrics))
	for i, m := range r.readings() {
		b := BudgetResult{Metric: m.metric, Observed: m.observed, Maximum: m.maximum, Coverage: m.coverage,
			Required: slices.Contains(r.Budgets.RequiredMetrics, m.metric)}
		switch {
		case b.Maximum == nil && b.Required:
			b.Status, b.Reason = NoConfidence, "Required metric has no declared maximum."
		case b.Maximum == nil:
			b.Status, b.Reason = NotConfigured, "No maximum was declared."
		case b.Observed == nil:
			b.Status, b.Reason = NoConfidence, "Required measurement is missing."
		case b.Required && b.Coverage != Complete:
			b.Status, b.Reason = NoConfidence, "Required coverage is "+string(b.Coverage)+"."
		case b.over():
			b.Status, b.Reason = Failed, "Observed value exceeds the declared maximum."
		default:
			b.Status, b.Reason = Passed, "Observed value is within the declared maximum."
		}
		results[i] = b
	}
	return results
}

func (b BudgetResult) over() bool {
	return b.Observed != nil && b.Maximum != nil && *b.Observed > *b.Maximum
}
