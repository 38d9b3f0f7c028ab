package journal

const (
	// ExportPath is where a project keeps its export.
	ExportPath = "verification/workbench/export.json"
	// MaxExportBytes is the size of the largest export.
	MaxExportBytes = 16 << 20

	exportFamily  = "reverify.workbench-export/"
	exportVersion = exportFamily + "v1"
)

// Export is all that may leave the ledger. Its fields are the list of what is
// allowed: none of them can hold an owner token, a process id, the place of a
// worktree, transcript text or a command's output.
type Export struct {
	SchemaVersion string `json:"schema_version"`
	ID            string `json:"export_id"`
	// ChangeIdentity and Machine are those of the checkout that was exported.
	ChangeIdentity string  `json:"change_identity"`
	Machine        Machine `json:"machine"`
	Items          []Item  `json:"items"`
	// OmittedItems is how many items the publisher chose to leave out.
	OmittedItems int           `json:"omitted_items"`
	Calibration  *Calibration  `json:"calibration"` // nil if none was made
	Performance  []Performance `json:"performance"`
}

// Encode returns the export's canonical bytes, with absolute paths hidden and
// with every id, label and figure worked out afresh.
func (e Export) Encode() []byte { return append(canonical(e.recomputed()), '\n') }

// LabelAt says whether the export as a whole describes a checkout with the
// given change identity.
func (e Export) LabelAt(checkout string) (l Label) {
	l.staleIf(e.ChangeIdentity != checkout, contentMoved)
	return l
}

// recomputed derives all that can be derived, and leaves e as it was.
func (e Export) recomputed() Export {
	e.SchemaVersion, e.Items, e.Performance = exportVersion, list(e.Items), list(e.Performance)
	for i := range e.Items {
		e.Items[i] = e.Items[i].recomputed(e.ChangeIdentity)
	}
	for i := range e.Performance {
		p := &e.Performance[i]
		if p.ID = p.Identity(); p.Timing != nil {
			p.Timing = NewTiming(p.Timing.ColdMS, p.Timing.Warm, p.Timing.Errors)
		}
	}
	RelabelPerformance(e.Performance, e.ChangeIdentity, e.Machine)
	if e.Calibration != nil {
		c := *e.Calibration
		c.Observations = list(c.Observations)
		for i, o := range c.Observations {
			c.Observations[i] = o.Completed()
		}
		c.sumUp()
		c.relabel()
		e.Calibration = &c
	}
	e.ID = ""
	e.ID = digest(e)
	return e
}

func (it Item) recomputed(checkout string) Item {
	it = it.published()
	it.Relabel(checkout) // by the ids as stated, so that one bad id gives one finding
	for i, run := range it.Runs {
		it.Runs[i].ID = run.Identity()
	}
	for i, checkpoint := range it.Checkpoints {
		it.Checkpoints[i].ID = checkpoint.Identity()
	}
	for i, closure := range it.Closures {
		it.Closures[i].ID = closure.Identity()
	}
	return it
}
