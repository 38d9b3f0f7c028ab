// Package journal holds the workbench's records, the rules by which they go
// stale, and its statistics. The ledger on disk and the reader of a published
// export both use it, so they cannot disagree.
//
// A record has two parts. Its facts never change, and its id is their hash. Its
// [Label] is worked out on every reading, from how things stand now, and is no
// part of the id. Nothing here creates or changes a verification status.
//
// To read an export, start at [Check].
package journal

import (
	"strings"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// Label says whether a record still describes the present.
type Label struct {
	Stale bool `json:"stale"`
	// StaleReason gives every reason, joined by "; ".
	StaleReason string `json:"stale_reason,omitempty"`
}

// The reasons are compared when an export is checked, so their wording is part
// of its format.
const (
	contentMoved      = "the change identity has moved"
	goalMoved         = "the goal or its criteria have changed"
	worktreeGone      = "the worktree is gone"
	worktreeDiffers   = "the worktree's git metadata no longer matches"
	ownerDiffers      = "the worktree no longer carries the owner token"
	revisionMoved     = "the worktree is no longer at the base revision"
	processEnded      = "the process has ended"
	processRestarted  = "the process's start time no longer matches"
	processUnowned    = "the process does not carry the owner token"
	codeMoved         = "the code has changed"
	fixtureMoved      = "the fixture has changed or is gone"
	machineMoved      = "the machine class has changed"
	policyMoved       = "the policy has changed"
	repositoryMoved   = "the repository identity has changed"
	outOfOrder        = "the later snapshot is dated before the earlier one"
	sourceGone        = "its source is gone"
	observationsMoved = "the set of observations has changed"
	transcriptGone    = "its transcript has been removed"
	archiveMoved      = "the archive has changed"
	protectedMoved    = "the protected set has changed"
)

// staleIf adds a reason when its condition holds.
func (l *Label) staleIf(condition bool, reason string) {
	if condition {
		l.Stale, l.StaleReason = true, strings.TrimPrefix(l.StaleReason+"; "+reason, "; ")
	}
}

// digest is the SHA-256 of a value's canonical JSON.
func digest(value any) string { return tree.Sum(canonical(value)) }

// identify gives a record its id: short enough to type, and only a checksum.
func identify(kind string, facts any) string { return kind + "-" + digest(facts)[:16] }

// document is a record as JSON. It is written as by encoding/json, which reads
// the ledger, so that both agree on every key. Only an infinite figure can
// fail, and that gives the absent value, which equals nothing.
func document(record any) jsjson.Value {
	value, _ := jsjson.From(record)
	return value
}

func canonical(record any) []byte { return jsjson.Marshal(document(record)) }

// list keeps an empty list from being written as null.
func list[T any](items []T) []T { return append([]T{}, items...) }
