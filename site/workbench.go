package site

import (
	"math"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/journal"
)

// event is one step of a work item's timeline. One of its pointers is set.
type event struct {
	At, ID     string
	Run        *journal.Run
	Checkpoint *journal.Checkpoint
	Closure    *journal.Closure
}

// Timeline is all that was recorded about an item, oldest first.
func (s *model) Timeline(item journal.Item) (events []event) {
	for _, run := range item.Runs {
		events = append(events, event{At: run.StartedAt, ID: run.ID, Run: &run})
	}
	for _, checkpoint := range item.Checkpoints {
		events = append(events, event{At: checkpoint.RecordedAt, ID: checkpoint.ID, Checkpoint: &checkpoint})
	}
	for _, closure := range item.Closures {
		events = append(events, event{At: closure.DecidedAt, ID: closure.ID, Closure: &closure})
	}
	slices.SortStableFunc(events, func(a, b event) int { return strings.Compare(a.At, b.At) })
	return events
}

// span is a failure rate and its interval, in percent.
type span struct{ Low, Width, Rate float64 }

// Interval places a feature's interval on a scale from 0 to 100, or is nil with no outcomes.
func (s *model) Interval(feature journal.Feature) *span {
	if feature.Interval == nil || feature.FailureRate == nil {
		return nil
	}
	percent := func(share float64) float64 { return math.Round(share*1000) / 10 }
	return &span{percent(feature.Interval.Low), percent(feature.Interval.High - feature.Interval.Low), percent(*feature.FailureRate)}
}

// Exclusions counts the observations that calibration left out, by reason.
func (s *model) Exclusions(calibration *journal.Calibration) map[journal.Exclusion]int {
	counts := map[journal.Exclusion]int{}
	for _, observation := range calibration.Observations {
		if observation.Excluded != "" {
			counts[observation.Excluded]++
		}
	}
	return counts
}
