package journal

// Snapshot is what was measured of one commit's tree.
type Snapshot struct {
	Commit string `json:"commit"`
	Time   int64  `json:"time"` // the committer's, in seconds since 1970
	Counts
}

// Counts are a snapshot's measurements.
type Counts struct {
	Files     int64 `json:"files"`
	Bytes     int64 `json:"bytes"`
	Languages int64 `json:"languages"`
	Manifests int64 `json:"manifests"`
	TestFiles int64 `json:"test_files"`
}

// feature is one thing that can change between two snapshots. Values are whole
// numbers of 1/scale, so that sums are exact on every machine.
type feature struct {
	name  string
	scale float64
	value func(Counts) int64
}

var features = [...]feature{
	{"files", 1, func(c Counts) int64 { return c.Files }},
	{"bytes", 1, func(c Counts) int64 { return c.Bytes }},
	{"languages", 1, func(c Counts) int64 { return c.Languages }},
	{"manifests", 1, func(c Counts) int64 { return c.Manifests }},
	{"test_files", 1, func(c Counts) int64 { return c.TestFiles }},
	{"test_share", 1e6, func(c Counts) int64 { return c.TestFiles * 1e6 / max(c.Files, 1) }},
}

// Outcome is what came of a commit.
type Outcome string

// The two outcomes.
const (
	Success Outcome = "success"
	Failure Outcome = "failure"
)

// Exclusion is why an observation does not count.
type Exclusion string

// The exclusions. The first four come from the source, the rest from git.
const (
	ExcludedInvalid       Exclusion = "invalid"
	ExcludedDirty         Exclusion = "dirty"
	ExcludedNoConfidence  Exclusion = "no_confidence"
	ExcludedWaived        Exclusion = "waived"
	ExcludedUnknownCommit Exclusion = "unknown_commit"
	ExcludedFirstCommit   Exclusion = "no_earlier_snapshot"
	ExcludedUnchanged     Exclusion = "unchanged_snapshot"
)

// Observation joins the change from a commit's first parent to that commit with
// one outcome there.
type Observation struct {
	ID         string             `json:"id"`
	Repository string             `json:"repository"`
	Source     Reference          `json:"source"`
	Before     *Snapshot          `json:"before,omitempty"`
	After      *Snapshot          `json:"after,omitempty"`
	Deltas     map[string]float64 `json:"deltas,omitempty"`
	Outcome    Outcome            `json:"outcome,omitempty"`
	Excluded   Exclusion          `json:"excluded,omitempty"`

	// SourceGone is set when, on reading, the source or its commit no longer exists.
	SourceGone bool `json:"source_gone,omitempty"`
	Label
}

// Completed returns the observation with all that follows from its source and
// its snapshots: the deltas, any exclusion, and the id.
func (o Observation) Completed() Observation {
	o.Deltas = nil
	switch {
	case o.Excluded != "" && o.After == nil:
	case o.After == nil:
		o.Excluded = ExcludedUnknownCommit
	case o.Before == nil:
		o.Excluded = ExcludedFirstCommit
	case o.Before.Counts == o.After.Counts:
		o.Excluded = ExcludedUnchanged
	default:
		o.Excluded, o.Deltas = "", map[string]float64{}
		for _, f := range features {
			o.Deltas[f.name] = float64(o.delta(f)) / f.scale
		}
	}
	facts := o
	facts.ID, facts.SourceGone, facts.Label = "", false, Label{}
	o.ID = identify("observation", facts)
	return o
}

func (o Observation) delta(f feature) int64 {
	return f.value(o.After.Counts) - f.value(o.Before.Counts)
}

func (o Observation) outOfOrder() bool {
	return o.Before != nil && o.After != nil && o.After.Time < o.Before.Time
}

// Judged is the outcome that a closure stands for, or why it stands for none.
func (c Closure) Judged() (Outcome, Exclusion) {
	switch {
	case c.Disposition == Waived:
		return "", ExcludedWaived
	case c.Dirty:
		return "", ExcludedDirty
	case c.Disposition == Satisfied:
		return Success, ""
	}
	return Failure, ""
}
