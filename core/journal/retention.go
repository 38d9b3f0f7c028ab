package journal

import (
	"cmp"
	"slices"
	"time"

	"github.com/reverify-dev/reverify/core/internal/order"
)

// Archived is one transcript's projection, as retention sees it.
type Archived struct {
	ID       string
	LastAtMS int64  // its last message, in milliseconds since 1970
	Bytes    int64  // of the messages kept
	SHA256   string // of the transcript, as far as it was read
	// Protections are the reasons for which it may not be removed.
	Protections []string
}

// Retention is how much of the archive to keep. A nil limit is none.
type Retention struct {
	MaxAgeDays *int64 `json:"max_age_days"`
	MaxBytes   *int64 `json:"max_bytes"`
}

// Or fills in the limits that r lacks.
func (r Retention) Or(other Retention) Retention {
	return Retention{cmp.Or(r.MaxAgeDays, other.MaxAgeDays), cmp.Or(r.MaxBytes, other.MaxBytes)}
}

// Plan is a dry run of retention.
type Plan struct {
	ID          string    `json:"id"`
	PlannedAt   time.Time `json:"planned_at"`
	Policy      Retention `json:"policy"`
	Fingerprint string    `json:"fingerprint"` // of the archive
	Candidates  []Planned `json:"candidates"`
	Protected   []Planned `json:"protected"`
	BytesBefore int64     `json:"bytes_before"`
	BytesAfter  int64     `json:"bytes_after"`
	Label
}

// Planned is a transcript that a plan would remove, or must keep.
type Planned struct {
	ID      string   `json:"id"`
	Bytes   int64    `json:"bytes"`
	Reasons []string `json:"reasons"`
}

// NewPlan picks what is past the age, then the oldest until the size fits.
func NewPlan(archive []Archived, policy Retention, at time.Time) Plan {
	archive = order.Sorted(slices.Values(archive), func(a, b Archived) int {
		return cmp.Or(cmp.Compare(a.LastAtMS, b.LastAtMS), cmp.Compare(a.ID, b.ID))
	})
	plan := Plan{PlannedAt: at, Policy: policy, Candidates: []Planned{}, Protected: []Planned{}}
	var contents []any
	for _, t := range archive {
		plan.BytesBefore += t.Bytes
		contents = append(contents, t.ID, t.LastAtMS, t.Bytes, t.SHA256)
	}
	plan.Fingerprint, plan.BytesAfter = digest(contents), plan.BytesBefore
	remove := func(t Archived, reason string) {
		plan.Candidates = append(plan.Candidates, Planned{t.ID, t.Bytes, []string{reason}})
		plan.BytesAfter -= t.Bytes
	}
	// One pass does both, since all that is past the age is also the oldest.
	for _, t := range archive {
		switch {
		case len(t.Protections) > 0:
			plan.Protected = append(plan.Protected, Planned{t.ID, t.Bytes, t.Protections})
		case policy.MaxAgeDays != nil && at.Sub(time.UnixMilli(t.LastAtMS)).Hours()/24 > float64(*policy.MaxAgeDays):
			remove(t, "older than the age limit")
		case policy.MaxBytes != nil && plan.BytesAfter > *policy.MaxBytes:
			remove(t, "the archive is over the size limit")
		}
	}
	plan.ID = identify("plan", plan)
	return plan
}

// Relabel makes the plan again, as of its own date so that the clock alone
// changes nothing, and says what differs.
func (p *Plan) Relabel(archive []Archived, policy Retention) {
	again := NewPlan(archive, policy, p.PlannedAt)
	p.Label = Label{}
	p.staleIf(again.Fingerprint != p.Fingerprint, archiveMoved)
	p.staleIf(digest(again.Protected) != digest(p.Protected), protectedMoved)
	// With the same archive and protections, other candidates can only come of other rules.
	p.staleIf(digest(policy) != digest(p.Policy) || !p.Stale && digest(again.Candidates) != digest(p.Candidates), policyMoved)
}

// PinLabel is the label of a pin, given whether its transcript still exists.
func PinLabel(transcriptExists bool) (l Label) {
	l.staleIf(!transcriptExists, transcriptGone)
	return l
}
