package journal

import (
	"cmp"

	"github.com/reverify-dev/reverify/core/internal/order"
)

// MaxSamples bounds the warm runs of one measurement, and its warm-up runs.
const MaxSamples = 1000

// Machine is a class of machine. It holds no host name, user or path.
type Machine struct {
	OS        string `json:"os"`
	Arch      string `json:"arch"`
	CPU       string `json:"cpu"`
	Cores     int    `json:"cores"`
	MemoryGiB int    `json:"memory_gib"`
}

// Performance is one measurement: a Timing of a command, or Sizes on disk.
type Performance struct {
	ID             string  `json:"id"`
	Name           string  `json:"name"`
	Sequence       int     `json:"sequence"` // from 1 within the name, with no gap
	Revision       string  `json:"revision,omitempty"`
	ChangeIdentity string  `json:"change_identity"`
	FixtureSHA256  string  `json:"fixture_sha256,omitempty"`
	Machine        Machine `json:"machine"`
	Policy         Policy  `json:"policy"`
	Timing         *Timing `json:"timing,omitempty"`
	Sizes          []Size  `json:"sizes,omitempty"`
	RecordedAt     string  `json:"recorded_at"`

	// FixtureNow is the fixture's hash on reading; empty if it is gone.
	FixtureNow string `json:"fixture_now,omitempty"`
	Label
}

// Policy is how a measurement was taken.
type Policy struct {
	Command string `json:"command,omitempty"`
	Samples int    `json:"samples,omitempty"`
	Warmup  int    `json:"warmup,omitempty"`
	Labels  string `json:"labels,omitempty"` // of the sizes, joined by ", "
}

// Timing is the runs of one command. Warm-up runs leave only their errors.
type Timing struct {
	ColdMS float64  `json:"cold_ms"`
	Warm   []Sample `json:"samples"`
	Errors int      `json:"errors"` // runs of any kind that did not exit 0

	// These follow from Warm.
	P50MS        float64  `json:"p50_ms"`
	P95MS        float64  `json:"p95_ms"`
	MaxMS        float64  `json:"max_ms"`
	CPUMS        *float64 `json:"cpu_ms"`         // the median
	PeakRSSBytes *float64 `json:"peak_rss_bytes"` // the greatest
}

// Sample is one warm run. What was not measured over the whole tree is nil.
type Sample struct {
	WallMS       float64  `json:"wall_ms"`
	CPUMS        *float64 `json:"cpu_ms"`
	PeakRSSBytes *float64 `json:"peak_rss_bytes"`
}

// Size is what one path held.
type Size struct {
	Label string `json:"label"`
	Bytes int64  `json:"bytes"`
	Files int64  `json:"files"`
}

// Identity is the id that the measurement's facts give it.
func (p Performance) Identity() string {
	p.ID, p.FixtureNow, p.Label = "", "", Label{}
	return identify("perf", p)
}

// NewTiming works out the figures for a cold run and at least one warm one.
func NewTiming(coldMS float64, warm []Sample, errors int) *Timing {
	t := &Timing{ColdMS: coldMS, Warm: warm, Errors: errors}
	rank := func(percent int, of func(Sample) *float64) *float64 { return percentile(warm, percent, of) }
	wall := func(s Sample) *float64 { return &s.WallMS }
	if len(warm) > 0 {
		t.P50MS, t.P95MS, t.MaxMS = *rank(50, wall), *rank(95, wall), *rank(100, wall)
		t.CPUMS = rank(50, func(s Sample) *float64 { return s.CPUMS })
		t.PeakRSSBytes = rank(100, func(s Sample) *float64 { return s.PeakRSSBytes })
	}
	return t
}

// percentile is by nearest rank, so it is always a value that was measured. It
// is nil if any sample lacks the value.
func percentile(samples []Sample, percent int, of func(Sample) *float64) *float64 {
	values := make([]float64, len(samples))
	for i, sample := range samples {
		value := of(sample)
		if value == nil {
			return nil
		}
		values[i] = *value
	}
	order.Sort(values, cmp.Compare)
	return &values[(percent*len(values)+99)/100-1]
}

// RelabelPerformance works out the labels of measurements given oldest first.
// The policy in force for a name is that of its latest measurement.
func RelabelPerformance(all []Performance, checkout string, machine Machine) {
	policies := map[string]Policy{}
	for _, p := range all {
		policies[p.Name] = p.Policy
	}
	for i := range all {
		p := &all[i]
		p.Label = Label{}
		p.staleIf(p.ChangeIdentity != checkout, codeMoved)
		p.staleIf(p.FixtureSHA256 != p.FixtureNow, fixtureMoved)
		p.staleIf(p.Machine != machine, machineMoved)
		p.staleIf(p.Policy != policies[p.Name], policyMoved)
	}
}
