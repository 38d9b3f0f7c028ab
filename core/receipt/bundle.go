package receipt

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/collate"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/order"
)

// Bundle is everything that follows from one receipt.
type Bundle struct {
	SchemaVersion string           `json:"schema_version"`
	ID            string           `json:"bundle_id"`
	Source        Source           `json:"source_receipt"`
	Subject       Subject          `json:"subject"`
	Selection     SelectionSummary `json:"selection"`
	Observed      Observed         `json:"observed"`
	BudgetResults []BudgetResult   `json:"budget_results"`
	Taxonomy      Taxonomy         `json:"taxonomy"`
	Verdict       Verdict          `json:"verdict"`
	BlastRadius   BlastRadius      `json:"blast_radius"`
	Evidence      []Evidence       `json:"evidence"`
	Limitations   []string         `json:"limitations"`

	// Receipt is what the bundle was made from.
	Receipt *Receipt `json:"-"`
	// Advisories are no part of the document. Each one's code is its name.
	Advisories finding.List `json:"-"`

	canonical []byte
}

// SelectionSummary is a [Selection] with its lists counted.
type SelectionSummary struct {
	Mode           string  `json:"mode"`
	InventoryID    string  `json:"inventory_id"`
	InventoryTotal float64 `json:"inventory_total"`
	SelectedTests  int     `json:"selected_tests"`
	ChangedFiles   int     `json:"changed_files"`
}

// Observed is the receipt's own figures.
type Observed struct {
	Outcome      Outcome       `json:"outcome"`
	Metrics      Metrics       `json:"metrics"`
	Safety       Safety        `json:"safety"`
	Observations []Observation `json:"producer_observations,omitzero"`
}

// Taxonomy sorts what went wrong by kind.
type Taxonomy struct {
	StableFailures      []Failure    `json:"stable_failures"`
	TransientRecoveries []Recovery   `json:"transient_recoveries"`
	Timeouts            []AttemptRef `json:"timeouts"`
	OperationalFailures []AttemptRef `json:"operational_failures"`
	Retries             float64      `json:"retries"`
	FixedWaits          *float64     `json:"fixed_waits"`
	LiveNetworkRequests *float64     `json:"live_network_requests"`
	InventoryCoverage   Coverage     `json:"inventory_coverage"`
	SelectionCoverage   Coverage     `json:"selection_coverage"`
}

// Failure is a test whose last attempt failed or timed out.
type Failure struct {
	TestID    string     `json:"test_id"`
	Signature string     `json:"signature"`
	Status    TestStatus `json:"status"`
}

// Recovery is a test that failed and then passed.
type Recovery struct {
	TestID            string   `json:"test_id"`
	FailureSignatures []string `json:"failure_signatures"`
}

// AttemptRef points at one attempt.
type AttemptRef struct {
	TestID    string `json:"test_id"`
	AttemptID string `json:"attempt_id"`
}

// Ingest works out a receipt's bundle.
func Ingest(r *Receipt) *Bundle {
	b := &Bundle{
		SchemaVersion: BundleSchema,
		ID:            blankID,
		Source:        r.Source,
		Subject:       r.Subject,
		Selection: SelectionSummary{r.Selection.Mode, r.Selection.InventoryID, r.Selection.InventoryTotal,
			len(r.Selection.Tests), len(r.Selection.ChangedFiles)},
		Observed:      Observed{r.Outcome, r.Metrics, r.Safety, r.Observations},
		BudgetResults: r.budgetResults(),
		Verdict:       r.Verdict(),
		Evidence:      r.Evidence,
		Receipt:       r,
	}
	var sorting sync.WaitGroup
	sorting.Go(func() { b.Taxonomy, b.Advisories = r.taxonomy(), b.advise() })
	b.BlastRadius = r.blastRadius()
	sorting.Go(b.BlastRadius.sortNodes)
	b.BlastRadius.keepFirstEdges(limitsOf(r.SchemaVersion).edges)
	sorting.Wait()
	b.Limitations = b.limitations()
	b.canonical, b.ID = seal(jsjson.Append(make([]byte, 0, b.sizeHint()), b), "bundle_id")
	return b
}

// JSON is the bundle's canonical JSON, with no line feed after it.
func (b *Bundle) JSON() []byte { return b.canonical }

// sizeHint is a little over the usual size of the JSON, which spares copying
// megabytes as the buffer grows.
func (b *Bundle) sizeHint() int {
	size := 8 << 10
	for _, n := range b.BlastRadius.Nodes {
		size += 64 + len(n.ID) + len(n.Label) + len(n.Source)
	}
	for _, e := range b.BlastRadius.Edges {
		if size += 96 + len(e.From) + len(e.To); e.Reason != nil {
			size += len(*e.Reason)
		}
	}
	t := &b.Taxonomy
	return size + 256*(len(t.StableFailures)+len(t.TransientRecoveries)+len(t.Timeouts)+len(t.OperationalFailures))
}

const blankID = "0000000000000000000000000000000000000000000000000000000000000000"

// seal hashes a canonical document around its id's key, and writes the id in,
// so that the document is printed only once. The key cannot be mistaken for
// text in a string, where its quotes would be escaped.
func seal(document []byte, key string) (sealed []byte, id string) {
	member := `,"` + key + `":"`
	start := bytes.Index(document, []byte(member))
	digits := document[start+len(member):][:len(blankID)]
	hash := sha256.New()
	hash.Write(document[:start])
	hash.Write(document[start+len(member)+len(blankID)+len(`"`):])
	hex.Encode(digits, hash.Sum(nil))
	return slices.Clip(document), string(digits)
}

func (r *Receipt) taxonomy() Taxonomy {
	t := Taxonomy{
		Retries: r.Safety.Retries, FixedWaits: r.Safety.FixedWaitMS, LiveNetworkRequests: r.Safety.LiveNetworkRequests,
		InventoryCoverage: r.Metrics.Coverage.Inventory, SelectionCoverage: r.Metrics.Coverage.Selection,
	}
	// Entries that collate alike keep the order of their tests' first attempts.
	var eventful []*result
	for i := range r.results {
		if test := &r.results[i]; len(test.signatures)+len(test.troubled) > 0 {
			eventful = append(eventful, test)
		}
	}
	order.Sort(eventful, func(a, b *result) int { return cmp.Compare(a.first, b.first) })
	for _, test := range eventful {
		id := test.last.TestID
		if test.last.Status.Failing() {
			t.StableFailures = append(t.StableFailures, Failure{id, test.signature(), test.last.Status})
		} else if test.recovered() {
			t.TransientRecoveries = append(t.TransientRecoveries, Recovery{id, jsjson.SortedSet(test.signatures)})
		}
		for _, a := range test.troubled {
			if a.Status == TestTimedOut {
				t.Timeouts = append(t.Timeouts, AttemptRef{id, a.ID})
			} else {
				t.OperationalFailures = append(t.OperationalFailures, AttemptRef{id, a.ID})
			}
		}
	}
	byAttempt := func(key []byte, a *AttemptRef) []byte { return joinKey(key, a.TestID, a.AttemptID) }
	collate.Sort(t.StableFailures, func(key []byte, f *Failure) []byte { return joinKey(key, f.TestID, f.Signature) })
	collate.Sort(t.TransientRecoveries, func(key []byte, r *Recovery) []byte { return joinKey(key, r.TestID, "") })
	collate.Sort(t.Timeouts, byAttempt)
	collate.Sort(t.OperationalFailures, byAttempt)
	return t
}

// joinKey makes one string of a sort key's parts. Comparing them part by part
// would look the same and give other bytes: "pay card:a" precedes "pay:z".
func joinKey(key []byte, first string, rest ...string) []byte {
	key = append(key, first...)
	for _, part := range rest {
		key = append(append(key, ':'), part...)
	}
	return key
}

func (b *Bundle) limitations() []string {
	r := b.Receipt
	found := slices.Clone(r.Limitations)
	add := func(applies bool, text ...string) {
		if applies {
			found = append(found, strings.Join(text, ""))
		}
	}
	c := r.Metrics.Coverage
	add(c.Inventory != Complete, "Test inventory coverage is ", string(c.Inventory), ".")
	add(c.Selection != Complete, "Test selection explanation coverage is ", string(c.Selection), ".")
	add(c.ProcessTree != Complete, "Process-tree resource coverage is ", string(c.ProcessTree), ".")
	add(slices.ContainsFunc(r.Selection.Tests, func(t Test) bool { return len(t.SelectedBy) == 0 }),
		"At least one executed test has no declared changed-file selection relationship.")
	add(len(b.Taxonomy.TransientRecoveries) > 0, "One or more failures recovered only after a bounded recheck.")
	add(anyBudget(b.BudgetResults, NoConfidence), "At least one required budget could not be evaluated with complete evidence.")
	add(b.BlastRadius.Truncated, "Blast-radius evidence exceeded graph bounds and was truncated.")
	return jsjson.SortedSet(found)
}
