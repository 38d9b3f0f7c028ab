package journal

import (
	"math"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/order"
)

// calibrationPolicy names the features and thresholds. Changing either needs a new name.
const calibrationPolicy = "reverify.calibration/v1"

// Calibration says which kinds of change came before failures in one
// repository. It is a hint where to look, and changes no verdict.
type Calibration struct {
	ID           string        `json:"id"`
	Repository   string        `json:"repository"`
	Policy       string        `json:"policy"`
	Features     []Feature     `json:"features"`
	Observations []Observation `json:"observations"` // by id

	// RepositoryNow and ObservationsNow are the repository's identity, and the
	// digest of the observations that it would give, on reading.
	RepositoryNow   string `json:"repository_now"`
	ObservationsNow string `json:"observations_now"`
	Label
}

// Feature is the figures for one kind of change, to four decimal places.
type Feature struct {
	Name     string `json:"feature"`
	Outcomes int    `json:"outcomes"` // independent ones: one for each commit
	Failures int    `json:"failures"`
	// FailureRate and its 95% Wilson interval are nil with no outcomes.
	FailureRate *float64  `json:"failure_rate"`
	Interval    *Interval `json:"interval"`
	// The mean delta before failures and before successes; nil with none.
	BeforeFailures  *float64 `json:"mean_delta_before_failures"`
	BeforeSuccesses *float64 `json:"mean_delta_before_successes"`
	Direction       string   `json:"direction"` // increases_risk, decreases_risk or mixed
	State           string   `json:"state"`     // qualified, descriptive or insufficient
}

// Interval is a range of failure rates.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Calibrate sums up completed observations. It leaves the labels to Relabel.
func Calibrate(repository string, observations []Observation) *Calibration {
	c := &Calibration{Repository: repository, Policy: calibrationPolicy, Observations: byID(observations)}
	c.sumUp()
	return c
}

func byID(observations []Observation) []Observation {
	sorted := list(observations)
	order.Sort(sorted, func(a, b Observation) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(sorted, func(a, b Observation) bool { return a.ID == b.ID })
}

func observationsDigest(sorted []Observation) string {
	ids := make([]string, len(sorted))
	for i, o := range sorted {
		ids[i] = o.ID
	}
	return digest(ids)
}

func (c *Calibration) sumUp() {
	// Reruns on one commit count once, and a pass does not cancel a failure.
	var independent []Observation
	place := map[string]int{}
	for _, o := range c.Observations {
		if o.Excluded != "" || o.outOfOrder() {
			continue
		}
		if i, seen := place[o.After.Commit]; !seen {
			place[o.After.Commit] = len(independent)
			independent = append(independent, o)
		} else if o.Outcome == Failure {
			independent[i] = o
		}
	}
	c.Features = nil
	for _, f := range features {
		c.Features = append(c.Features, f.sumUp(independent))
	}
	c.ID = identify("calibration", []any{c.Repository, c.Policy, observationsDigest(c.Observations)})
}

func (f feature) sumUp(independent []Observation) Feature {
	counts, sums := map[Outcome]int{}, map[Outcome]float64{}
	for _, o := range independent {
		counts[o.Outcome]++
		sums[o.Outcome] += float64(o.delta(f))
	}
	failures, successes := counts[Failure], counts[Success]
	result := Feature{
		Name: f.name, Outcomes: len(independent), Failures: failures, Direction: "mixed", State: "insufficient",
		FailureRate:     ratio(float64(failures), len(independent)),
		BeforeFailures:  ratio(sums[Failure]/f.scale, failures),
		BeforeSuccesses: ratio(sums[Success]/f.scale, successes),
	}
	if result.Outcomes > 0 {
		result.Interval = wilson(float64(failures), float64(result.Outcomes))
	}
	// The means are compared unrounded. With no outcome of one kind, neither test holds.
	switch bad, good := sums[Failure]*float64(successes), sums[Success]*float64(failures); {
	case bad > good:
		result.Direction = "increases_risk"
	case bad < good:
		result.Direction = "decreases_risk"
	}
	switch {
	case result.Outcomes >= 8 && min(failures, successes) >= 2:
		result.State = "qualified"
	case result.Outcomes >= 3:
		result.State = "descriptive"
	}
	return result
}

// wilson is the 95% score interval. The conversion stops a compiler from fusing
// a product into a sum, which would make the last bit depend on the processor.
func wilson(failures, n float64) *Interval {
	const z = 1.959963984540054
	spread := float64(z * math.Sqrt(failures*(n-failures)/n+z*z/4))
	centre := failures + z*z/2
	return &Interval{round((centre - spread) / (n + z*z)), round((centre + spread) / (n + z*z))}
}

func ratio(sum float64, n int) *float64 {
	if n == 0 {
		return nil
	}
	return new(round(sum / float64(n)))
}

func round(x float64) float64 {
	if x = math.Round(x*1e4) / 1e4; x == 0 {
		return 0 // never negative zero
	}
	return x
}

// Relabel compares the calibration with the repository as it is now, and with
// the completed observations that it gives now.
func (c *Calibration) Relabel(repository string, current []Observation) {
	c.RepositoryNow, c.ObservationsNow = repository, observationsDigest(byID(current))
	type source struct {
		Reference
		hasCommit bool
	}
	present := map[source]bool{}
	for _, o := range current {
		present[source{o.Source, false}], present[source{o.Source, o.After != nil}] = true, true
	}
	for i := range c.Observations {
		o := &c.Observations[i]
		o.SourceGone = !present[source{o.Source, o.After != nil}]
	}
	c.relabel()
}

func (c *Calibration) relabel() {
	anyGone := false
	for i := range c.Observations {
		o := &c.Observations[i]
		o.Label = Label{}
		o.staleIf(o.Repository != c.RepositoryNow, repositoryMoved)
		o.staleIf(o.outOfOrder(), outOfOrder)
		o.staleIf(o.SourceGone, sourceGone)
		anyGone = anyGone || o.SourceGone
	}
	c.Label = Label{}
	c.staleIf(anyGone || observationsDigest(c.Observations) != c.ObservationsNow, observationsMoved)
	c.staleIf(c.Policy != calibrationPolicy, policyMoved)
	c.staleIf(c.Repository != c.RepositoryNow, repositoryMoved)
}
