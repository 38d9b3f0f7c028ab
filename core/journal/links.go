package journal

import (
	"fmt"
	"slices"
)

// checkLinks checks what holds between records: order, and what refers to what.
func (c *checker) checkLinks(e *Export) {
	top := fields{c, c.top}
	checkpoints, closures, items := map[string]Checkpoint{}, map[string]Closure{}, map[string]bool{}
	for _, it := range e.Items {
		for _, checkpoint := range it.Checkpoints {
			checkpoints[checkpoint.ID] = checkpoint
		}
		for _, closure := range it.Closures {
			closures[closure.ID] = closure
		}
	}
	top.each("items", func(i int, f fields) {
		it := e.Items[i]
		f.refers(!items[it.ID], "an earlier item has the same id")
		items[it.ID] = true
		f.itemLinks(it, checkpoints)
	})
	last := map[string]int{}
	top.each("performance", func(i int, f fields) { f.follows("sequence", last, e.Performance[i].Name) })
	if e.Calibration != nil {
		top.in("calibration").observationLinks(e.Calibration, closures)
	}
	if e.OmittedItems > 0 {
		c.findings.Advise(CodeOmitted, c.file, 0, fmt.Sprintf("the publisher left out %d of the ledger's work items", e.OmittedItems), "")
	}
}

func (f fields) refers(holds bool, problem string) {
	if !holds {
		f.fail(CodeReference, f.at, problem)
	}
}

// follows wants the number under key to be one more than the last in its series.
func (f fields) follows(key string, last map[string]int, series string) {
	number := int(f.at.Get(key).Float())
	if want := last[series] + 1; number != want {
		f.mismatch(CodeSequence, f.at.Get(key), "a record is missing, repeated or out of order", fmt.Sprint(want), fmt.Sprint(number))
	}
	last[series] = number
}

func (f fields) itemLinks(it Item, checkpoints map[string]Checkpoint) {
	runs, last := map[string]bool{}, map[string]int{}
	f.each("runs", func(i int, f fields) {
		run := it.Runs[i]
		runs[run.ID] = true
		f.follows("number", last, "runs")
		f.refers(run.Item == it.ID, "it belongs to another item")
		f.refers(run.State != Live || i == len(it.Runs)-1, "it is live, but a later run was started")
	})
	f.each("checkpoints", func(i int, f fields) {
		f.refers(runs[it.Checkpoints[i].Run], "its run is not one of this item's")
		f.follows("sequence", last, it.Checkpoints[i].Run)
	})
	f.each("closures", func(i int, f fields) {
		closure := it.Closures[i]
		f.follows("sequence", last, "closures")
		f.refers(closure.Item == it.ID, "it belongs to another item")
		f.refers(closure.Run == "" || runs[closure.Run], "its run is not one of this item's")
		f.refers(closure.Version >= 1 && closure.Version <= it.Version, "the item has no such version")
		f.refers(closure.Version != it.Version || closure.Goal == it.Goal && slices.Equal(closure.Criteria, it.Criteria),
			"the item's goal or criteria are not those decided on, yet its version is the same")
		for _, cited := range closure.Evidence {
			_, found := checkpoints[cited.ID]
			f.refers(found || cited.Kind != "checkpoint", "it cites a checkpoint that is not in the export")
		}
		if doubt := closure.Doubt(checkpoints); doubt != "" && i == len(it.Closures)-1 {
			f.findings.Advise(CodeUnsupported, f.file, 0, it.ID+" is closed as satisfied, but "+doubt, "")
		}
	})
}

// Doubt says why a closure as satisfied looks better than its evidence, given
// the checkpoints by id. It is empty if there is no such reason.
func (c Closure) Doubt(checkpoints map[string]Checkpoint) string {
	if c.Disposition != Satisfied {
		return ""
	}
	if len(c.Evidence) == 0 {
		return "it cites no evidence"
	}
	for _, cited := range c.Evidence {
		if checkpoint, found := checkpoints[cited.ID]; found && checkpoint.Passed() &&
			!checkpoint.FilesChanged && checkpoint.ChangeIdentity == c.ChangeIdentity {
			return ""
		}
	}
	if slices.ContainsFunc(c.Evidence, func(r Reference) bool { return r.Kind == "checkpoint" }) {
		return "no checkpoint that it cites passed on the content that was closed"
	}
	return ""
}

func (f fields) observationLinks(c *Calibration, closures map[string]Closure) {
	snapshots := map[string]Snapshot{}
	f.each("observations", func(i int, f fields) {
		o := c.Observations[i]
		if i > 0 && c.Observations[i-1].ID >= o.ID {
			f.fail(CodeSequence, f.at, "it is repeated or out of order")
		}
		f.refers(o.Repository == c.Repository, "it is of another repository")
		if closure, found := closures[o.Source.ID]; found && o.Source.Kind == "closure" {
			outcome, _ := closure.Judged()
			f.refers(o.Outcome == outcome, "its outcome is not that of its closure")
		}
		for _, snapshot := range []*Snapshot{o.Before, o.After} {
			if snapshot != nil {
				known, seen := snapshots[snapshot.Commit]
				f.refers(!seen || known == *snapshot, "another observation measures the same commit differently")
				snapshots[snapshot.Commit] = *snapshot
			}
		}
	})
}
