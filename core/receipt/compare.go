package receipt

import (
	"math"
	"slices"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// Comparison is what the format concludes from two receipts. [Diff] says what
// became of each test, which this does not.
type Comparison struct {
	SchemaVersion string            `json:"schema_version"`
	ID            string            `json:"comparison_id"`
	Baseline      Side              `json:"baseline"`
	Current       Side              `json:"current"`
	Compatibility Compatibility     `json:"compatibility"`
	Metrics       []MetricChange    `json:"metrics"`
	Failures      FailureChanges    `json:"failures"`
	Inventory     InventoryChange   `json:"inventory"`
	Verdict       ComparisonVerdict `json:"verdict"`
	Limitations   []string          `json:"limitations"`

	// Advisories are those of the comparison; each side's bundle has its own.
	Advisories finding.List `json:"-"`

	canonical []byte
}

// Side is one of the two receipts in a comparison.
type Side struct {
	BundleID string  `json:"bundle_id"`
	Source   Source  `json:"source_receipt"`
	Revision string  `json:"revision"`
	Verdict  Verdict `json:"verdict"`

	Bundle *Bundle `json:"-"`
}

// The kinds of compatibility.
const (
	SameCommit   = "same_commit"
	CrossCommit  = "cross_commit"
	Incompatible = "incompatible"
)

// Compatibility says whether two runs can be held against each other.
type Compatibility struct {
	Kind             string     `json:"kind"`
	Mismatches       []Mismatch `json:"mismatches"`
	BaselineRevision string     `json:"baseline_revision"`
	CurrentRevision  string     `json:"current_revision"`
}

// Mismatch is a part of their identity in which two runs differ. The values
// are strings, or for dirty_state booleans.
type Mismatch struct {
	Field    string `json:"field"`
	Baseline any    `json:"baseline"`
	Current  any    `json:"current"`
}

// MetricChange is how one metric moved.
type MetricChange struct {
	Metric          Metric     `json:"metric"`
	Baseline        *float64   `json:"baseline"`
	Current         *float64   `json:"current"`
	AbsoluteDelta   *float64   `json:"absolute_delta"`
	PercentDelta    *float64   `json:"percent_delta"` // may be infinite
	BaselineSamples int        `json:"baseline_samples"`
	CurrentSamples  int        `json:"current_samples"`
	Thresholds      Thresholds `json:"thresholds"`
	Conclusion      Status     `json:"conclusion"`
}

// Thresholds must both be reached for a change to count.
type Thresholds struct {
	Absolute        float64 `json:"absolute"`
	RelativePercent float64 `json:"relative_percent"`
}

// FailureChanges compares the signatures of failures, not the tests behind them.
type FailureChanges struct {
	New                 []string   `json:"new"`
	Recovered           []string   `json:"recovered"`
	Stable              []string   `json:"stable"`
	TransientRecoveries []Recovery `json:"transient_recoveries"`
}

// InventoryChange compares the lists of tests.
type InventoryChange struct {
	BaselineDeclaredTotal float64  `json:"baseline_declared_total"`
	CurrentDeclaredTotal  float64  `json:"current_declared_total"`
	BaselineSelected      int      `json:"baseline_selected"`
	CurrentSelected       int      `json:"current_selected"`
	AddedTests            []string `json:"added_tests"`
	RemovedTests          []string `json:"removed_tests"`
	Classification        string   `json:"classification"`
}

// ComparisonVerdict sums a comparison up.
type ComparisonVerdict struct {
	Status                     Status `json:"status"`
	ControlledPerformanceClaim bool   `json:"controlled_performance_claim"`
	CorrectnessStatus          Status `json:"correctness_status"`
	PerformanceStatus          Status `json:"performance_status"`
}

const unsafeNarrowing = "unsafe_selector_narrowing"

// Compare holds the current run against a baseline.
func Compare(baseline, current *Bundle) *Comparison {
	side := func(b *Bundle) Side { return Side{b.ID, b.Source, b.Subject.Repository.Revision, b.Verdict, b} }
	before, now := baseline.Receipt, current.Receipt
	c := &Comparison{
		SchemaVersion: ComparisonSchema,
		ID:            blankID,
		Baseline:      side(baseline),
		Current:       side(current),
		Compatibility: compatibility(before, now),
		Inventory:     inventoryChange(before, now),
	}
	earlier := before.readings()
	for i, reading := range now.readings()[:performanceMetrics] {
		c.Metrics = append(c.Metrics, metricChange(earlier[i], reading, now.Budgets.Regression.RelativePercent, c.Compatibility.Kind))
	}
	c.Failures.Recovered, c.Failures.Stable, c.Failures.New = partition(baseline.signatures(), current.signatures())
	c.Failures.TransientRecoveries = current.Taxonomy.TransientRecoveries
	c.Verdict = ComparisonVerdict{c.status(), c.Compatibility.Kind == SameCommit, current.Verdict.Correctness, current.Verdict.Performance}
	c.Limitations = c.limitations()
	c.Advisories = c.advise()
	c.canonical, c.ID = seal(jsjson.Marshal(c), "comparison_id")
	return c
}

// JSON is the comparison's canonical JSON, with no line feed after it.
func (c *Comparison) JSON() []byte { return c.canonical }

func compatibility(before, now *Receipt) Compatibility {
	a, b := before.Subject, now.Subject
	c := Compatibility{Kind: SameCommit, BaselineRevision: a.Repository.Revision, CurrentRevision: b.Repository.Revision}
	c.Mismatches = slices.DeleteFunc([]Mismatch{
		{"repository", a.Repository.ID, b.Repository.ID},
		{"dirty_state", a.Repository.Dirty, b.Repository.Dirty},
		{"runner_id", a.Runner.ID, b.Runner.ID},
		{"runner_version", a.Runner.Version, b.Runner.Version},
		{"runner_profile", a.Runner.Profile, b.Runner.Profile},
		{"runner_command", a.Runner.Command, b.Runner.Command},
		{"environment", string(jsjson.Marshal(a.Environment)), string(jsjson.Marshal(b.Environment))},
		{"inventory", before.Selection.InventoryID, now.Selection.InventoryID},
		{"budget_policy", string(jsjson.Marshal(before.Budgets)), string(jsjson.Marshal(now.Budgets))},
	}, func(m Mismatch) bool { return m.Baseline == m.Current })
	if len(c.Mismatches) > 0 {
		c.Kind = Incompatible
	} else if c.BaselineRevision != c.CurrentRevision {
		c.Kind = CrossCommit
	}
	return c
}

func metricChange(before, now reading, relativePercent float64, kind string) MetricChange {
	m := MetricChange{
		Metric: now.metric, Baseline: before.observed, Current: now.observed,
		BaselineSamples: before.sampleCount(), CurrentSamples: now.sampleCount(),
		Thresholds: Thresholds{now.threshold, relativePercent}, Conclusion: Unavailable,
	}
	if m.Baseline == nil || m.Current == nil {
		return m
	}
	delta, percent := *m.Current-*m.Baseline, 0.0
	if m.AbsoluteDelta = &delta; *m.Baseline != 0 {
		percent, m.PercentDelta = delta / *m.Baseline * 100, &percent
	}
	switch {
	case kind == Incompatible:
	case kind == CrossCommit:
		m.Conclusion = ObservedOnly
	case math.Abs(delta) < now.threshold || math.Abs(percent) < relativePercent:
		m.Conclusion = Stable
	case delta > 0:
		m.Conclusion = Regressed
	default:
		m.Conclusion = Improved
	}
	return m
}

func (b *Bundle) signatures() (list []string) {
	for _, f := range b.Taxonomy.StableFailures {
		list = append(list, f.Signature)
	}
	return list
}

// partition gives three sorted sets: what only a has, what both have, and what only b has.
func partition(a, b []string) (onlyA, both, onlyB []string) {
	a, b = jsjson.SortedSet(a), jsjson.SortedSet(b)
	for len(a) > 0 && len(b) > 0 {
		switch order := jsjson.Compare(a[0], b[0]); {
		case order < 0:
			onlyA, a = append(onlyA, a[0]), a[1:]
		case order > 0:
			onlyB, b = append(onlyB, b[0]), b[1:]
		default:
			both, a, b = append(both, a[0]), a[1:], b[1:]
		}
	}
	return append(onlyA, a...), both, append(onlyB, b...)
}

func inventoryChange(before, now *Receipt) InventoryChange {
	c := InventoryChange{
		BaselineDeclaredTotal: before.Selection.InventoryTotal, CurrentDeclaredTotal: now.Selection.InventoryTotal,
		BaselineSelected: len(before.Selection.Tests), CurrentSelected: len(now.Selection.Tests),
	}
	every := func(*result) bool { return true }
	c.RemovedTests, _, c.AddedTests = partition(before.testsWhere(every), now.testsWhere(every))
	switch added, removed := len(c.AddedTests) > 0, len(c.RemovedTests) > 0; {
	case added && removed:
		c.Classification = "drift"
	case added:
		c.Classification = "selector_widening"
	case removed && now.Selection.SelectorChangeAllowed:
		c.Classification = "allowed_selector_narrowing"
	case removed:
		c.Classification = unsafeNarrowing
	case c.BaselineDeclaredTotal != c.CurrentDeclaredTotal:
		c.Classification = "inventory_drift"
	default:
		c.Classification = "unchanged"
	}
	return c
}

func (c *Comparison) status() Status {
	switch overall := c.Current.Verdict.Overall; {
	case c.Compatibility.Kind == Incompatible:
		return NoConfidence
	case c.Compatibility.Kind == CrossCommit:
		return ObservedOnly
	case overall == Failed || len(c.Failures.New) > 0 || c.Inventory.Classification == unsafeNarrowing || len(c.concluded(Regressed)) > 0:
		return Regressed
	case len(c.Failures.Recovered) > 0 || len(c.concluded(Improved)) > 0:
		return Improved
	case overall == NoConfidence:
		return NoConfidence
	}
	return Stable
}

// concluded names the metrics that came to a conclusion.
func (c *Comparison) concluded(conclusion Status) (labels []string) {
	for _, m := range c.Metrics {
		if m.Conclusion == conclusion {
			labels = append(labels, m.Metric.Label())
		}
	}
	return labels
}

func (c *Comparison) limitations() (found []string) {
	for _, text := range c.Baseline.Bundle.Limitations {
		found = append(found, "Baseline: "+text)
	}
	for _, text := range c.Current.Bundle.Limitations {
		found = append(found, "Current: "+text)
	}
	switch c.Compatibility.Kind {
	case CrossCommit:
		found = append(found, "Baseline and current revisions differ; performance deltas are directional cross-commit evidence, not a controlled same-commit speedup.")
	case Incompatible:
		found = append(found, "Receipt identities are incompatible; no regression or improvement conclusion is available.")
	}
	return jsjson.SortedSet(found)
}
