// Package receipt reads the record of a test run and works out what follows
// from it. The receipt, bundle and comparison formats are the CodeVetter
// project's, and the documents made here match that project's byte for byte.
//
// Start with [Parse]. [Ingest] turns a receipt into a [Bundle] of verdicts and
// [Compare] two bundles into a [Comparison]; both come with advisories, which
// say where the format's verdict flatters the evidence. [ParseDerived] checks
// such a document that someone else made, and [NewHistory] follows tests from
// run to run.
//
// Numbers are doubles, counts included, and a nil *float64 is a measurement
// that was not made. A string may hold a lone UTF-16 surrogate as WTF-8.
package receipt

import (
	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// The schema_version of each document.
const (
	Schema           = "codevetter.project-verification-receipt/v1"
	LargeSchema      = "reverify.large-receipt/v1" // the same document with higher limits
	BundleSchema     = "codevetter.verification-bundle/v1"
	ComparisonSchema = "codevetter.verification-comparison/v1"
)

// Limits of the format.
const (
	MaxBytes        = 128 << 20 // of a large receipt
	MaxTests        = 250_000   // of a large receipt
	MaxAttempts     = 500_000   // of a large receipt
	MaxTextLength   = 1024      // in UTF-16 code units
	MaxChangedFiles = 1000
	MaxSamples      = 100
	MaxEvidence     = 64
	MaxLimitations  = 128
)

// limits are the bounds in which the two receipt schemas differ.
type limits struct{ bytes, tests, attempts, edges int }

func limitsOf(schema string) limits {
	if schema == LargeSchema {
		return limits{MaxBytes, MaxTests, MaxAttempts, 1_200_000}
	}
	return limits{2 << 20, 5_000, 10_000, 24_000}
}

// Receipt is the record of one test run. The functions of this package take
// one that [Parse] returned, and never change it.
type Receipt struct {
	SchemaVersion string     `json:"schema_version"`
	CapturedAt    string     `json:"captured_at"`
	Subject       Subject    `json:"subject"`
	Outcome       Outcome    `json:"outcome"`
	Metrics       Metrics    `json:"metrics"`
	Safety        Safety     `json:"safety"`
	Budgets       Budgets    `json:"budgets"`
	Evidence      []Evidence `json:"evidence"`
	Limitations   []string   `json:"limitations"`
	Selection     Selection  `json:"selection"`
	Attempts      []Attempt  `json:"attempts"`

	// Observations is nil when the key is absent, which is not the same as empty.
	Observations []Observation `json:"producer_observations,omitzero"`

	// Source is the file that the receipt was read from.
	Source Source `json:"-"`
	// FromVault is set when that file is a Vault profile. The repository's id
	// then comes from package.json and not from the file.
	FromVault bool `json:"-"`

	results     []result // one for each of Selection.Tests
	runnerError bool     // a Vault profile reports a failure of its own
}

// Source names a file by its path in the repository and its raw bytes.
type Source struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// Subject is what was tested, with what, and where.
type Subject struct {
	Repository  Repository  `json:"repository"`
	Runner      Runner      `json:"runner"`
	Environment Environment `json:"environment"`
}

// Repository is the code that was tested.
type Repository struct {
	ID       string `json:"id"`
	Revision string `json:"revision"`
	Dirty    bool   `json:"dirty"`
}

// Runner is the program that ran the tests.
type Runner struct {
	ID      string `json:"id"`
	Version string `json:"version"`
	Profile string `json:"profile"`
	Command string `json:"command"`
}

// Environment is the kind of machine that they ran on.
type Environment struct {
	ID       string `json:"id"`
	Platform string `json:"platform"`
	Arch     string `json:"arch"`
	Runtime  string `json:"runtime"`
}

// Selection is which tests ran, and why.
type Selection struct {
	Mode                  string   `json:"mode"` // none, scoped or all
	InventoryID           string   `json:"inventory_id"`
	InventoryTotal        float64  `json:"inventory_total"`
	SelectorChangeAllowed bool     `json:"selector_change_allowed"`
	ChangedFiles          []string `json:"changed_files"`
	Tests                 []Test   `json:"tests"`
}

// Test is one listed test.
type Test struct {
	ID         string   `json:"id"`
	File       string   `json:"file"`
	SelectedBy []string `json:"selected_by"`
	Reason     *string  `json:"reason"`
}

// Outcome counts tests by their last attempts. Operational failures are
// outside the total.
type Outcome struct {
	Total               float64 `json:"total"`
	Passed              float64 `json:"passed"`
	Failed              float64 `json:"failed"`
	Skipped             float64 `json:"skipped"`
	OperationalFailures float64 `json:"operational_failures"`
}

// Add counts one test that ended with the status.
func (o *Outcome) Add(last TestStatus) {
	switch {
	case last == TestPassed:
		o.Passed++
	case last == TestSkipped:
		o.Skipped++
	case last.Failing():
		o.Failed++
	default:
		o.OperationalFailures++
	}
	o.Total = o.Passed + o.Failed + o.Skipped
}

// TestStatus is how an attempt ended.
type TestStatus string

// The statuses of an attempt.
const (
	TestPassed   TestStatus = "passed"
	TestFailed   TestStatus = "failed"
	TestSkipped  TestStatus = "skipped"
	TestTimedOut TestStatus = "timed_out"
	TestBroken   TestStatus = "operational_failure" // the run broke, so the test gave no answer
)

// Failing reports whether the status counts as a failed test.
func (s TestStatus) Failing() bool { return s == TestFailed || s == TestTimedOut }

// The phases of an attempt.
const (
	Primary = "primary"
	Recheck = "recheck"
)

// Attempt is one try at one test.
type Attempt struct {
	ID               string     `json:"id"`
	TestID           string     `json:"test_id"`
	Phase            string     `json:"phase"`
	Status           TestStatus `json:"status"`
	DurationMS       float64    `json:"duration_ms"`
	FailureSignature *string    `json:"failure_signature"`
}

// Metrics is what the run cost.
type Metrics struct {
	WallMS        float64   `json:"wall_ms"`
	CPUMS         *float64  `json:"cpu_ms"`
	PeakRSSBytes  *float64  `json:"peak_rss_bytes"`
	PeakProcesses *float64  `json:"peak_processes"`
	Samples       Samples   `json:"samples"`
	Coverage      Coverages `json:"coverage"`
}

// Samples are the single measurements behind the metrics. A nil pointer is
// null in place of the list.
type Samples struct {
	WallMS       []float64  `json:"wall_ms"`
	CPUMS        *[]float64 `json:"cpu_ms"`
	PeakRSSBytes *[]float64 `json:"peak_rss_bytes"`
}

// Coverage is how much of a run a measurement saw.
type Coverage string

// The degrees of coverage.
const (
	Complete  Coverage = "complete"
	Partial   Coverage = "partial"
	Aggregate Coverage = "aggregate"
	Missing   Coverage = "missing"
)

// Coverages holds the coverage of each kind of measurement.
type Coverages struct {
	Inventory   Coverage `json:"inventory"`
	CPU         Coverage `json:"cpu"`
	RSS         Coverage `json:"rss"`
	ProcessTree Coverage `json:"process_tree"`
	Network     Coverage `json:"network"`
	FixedWaits  Coverage `json:"fixed_waits"`
	Selection   Coverage `json:"selection"`
}

// Safety counts the habits that make tests slow or unreliable.
type Safety struct {
	FixedWaitMS         *float64 `json:"fixed_wait_ms"`
	LiveNetworkRequests *float64 `json:"live_network_requests"`
	MockCostUSD         *float64 `json:"mock_cost_usd"`
	Retries             float64  `json:"retries"`
}

// Budgets is the policy that a receipt declares for itself.
type Budgets struct {
	PolicyID        string     `json:"policy_id"`
	Maxima          Maxima     `json:"maxima"`
	RequiredMetrics []Metric   `json:"required_metrics"`
	Regression      Regression `json:"regression"`
}

// Maxima holds each metric's budget. Nil is no budget.
type Maxima struct {
	WallMS              *float64 `json:"wall_ms"`
	CPUMS               *float64 `json:"cpu_ms"`
	PeakRSSBytes        *float64 `json:"peak_rss_bytes"`
	PeakProcesses       *float64 `json:"peak_processes"`
	FixedWaitMS         *float64 `json:"fixed_wait_ms"`
	LiveNetworkRequests *float64 `json:"live_network_requests"`
	Retries             *float64 `json:"retries"`
}

// Regression holds the thresholds that a change must reach to count.
type Regression struct {
	RelativePercent       float64 `json:"relative_percent"`
	WallAbsoluteMS        float64 `json:"wall_absolute_ms"`
	CPUAbsoluteMS         float64 `json:"cpu_absolute_ms"`
	PeakRSSAbsoluteBytes  float64 `json:"peak_rss_absolute_bytes"`
	PeakProcessesAbsolute float64 `json:"peak_processes_absolute"`
}

// Evidence is a file that a receipt cites. This package never opens it.
type Evidence struct {
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// Observation is a producer's own measurement. No verdict reads it.
type Observation struct {
	Metric   string  `json:"metric"`
	Value    float64 `json:"value"`
	Unit     string  `json:"unit"`
	Scope    string  `json:"scope"`
	Evidence string  `json:"evidence"`
}

// Encode writes a receipt that a producer has filled in, under the first
// schema whose limits it fits. It checks nothing else: [Parse] does.
func (r *Receipt) Encode() []byte {
	encoded, small := *r, limitsOf(Schema)
	if len(r.Selection.Tests) <= small.tests && len(r.Attempts) <= small.attempts {
		encoded.SchemaVersion = Schema
		if data := jsjson.MarshalReadable(&encoded); len(data) <= small.bytes {
			return data
		}
		// Other tools read only the small schema, so it is worth the layout.
		if data := append(jsjson.Marshal(&encoded), '\n'); len(data) <= small.bytes {
			return data
		}
	}
	encoded.SchemaVersion = LargeSchema
	return jsjson.MarshalReadable(&encoded)
}

// At returns the same receipt as if read from another path. A bundle's id
// covers the path, which a file that was handed over alone has lost.
func (r *Receipt) At(path string) *Receipt {
	moved := *r
	moved.Source.Path = path
	return &moved
}
