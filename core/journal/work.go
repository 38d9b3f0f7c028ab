package journal

import "slices"

// Limits on what a person types, in characters and in entries.
const (
	MaxText     = 2000 // a goal, a criterion, a reason or a command
	MaxName     = 200
	MaxCriteria = 50
	MaxEvidence = 100
)

// Item is a piece of work, with all that was recorded about it, oldest first.
type Item struct {
	ID        string   `json:"id"`
	Goal      string   `json:"goal"`
	Criteria  []string `json:"criteria"`
	Version   int      `json:"version"` // from 1; each edit adds one
	CreatedAt string   `json:"created_at"`
	// State is "closed" while the latest closure is of this version, else "open".
	State       string       `json:"state"`
	Runs        []Run        `json:"runs"`
	Checkpoints []Checkpoint `json:"checkpoints"`
	Closures    []Closure    `json:"closures"`
}

// RunState is where a run is in its life.
type RunState string

// A run is Disconnected when it was ended without proof that its process was
// still its own, and so without a signal.
const (
	Live         RunState = "live"
	Stopped      RunState = "stopped"
	Disconnected RunState = "disconnected"
)

// Run is a stretch of work on an item in a worktree of its own.
type Run struct {
	ID           string   `json:"id"`
	Item         string   `json:"item"`
	Number       int      `json:"number"` // from 1 within the item
	BaseRevision string   `json:"base_revision"`
	Command      string   `json:"command,omitempty"`
	PortNames    []string `json:"port_names"`
	StartedAt    string   `json:"started_at"`

	State   RunState `json:"state"`
	EndedAt string   `json:"ended_at,omitempty"`
	Now     Sighting `json:"now"`
	Label
}

// Sighting is how a run's worktree and process were found on reading.
type Sighting struct {
	Worktree Match `json:"worktree_state"`
	Process  Match `json:"process_state,omitempty"` // empty with no process, or after a clean stop
	// Revision and ChangeIdentity are empty when the worktree is Gone or Replaced.
	Revision       string `json:"revision,omitempty"`
	ChangeIdentity string `json:"change_identity,omitempty"`
}

// Match is how a worktree or a process compares with the one recorded.
type Match string

// Replaced means other git metadata for a worktree, and another start time for
// a process. Unowned means that the owner token is not there.
const (
	Matches  Match = "matches"
	Gone     Match = "gone"
	Replaced Match = "replaced"
	Unowned  Match = "unowned"
)

// Checkpoint is one check, run on exactly one content.
type Checkpoint struct {
	ID             string `json:"id"`
	Run            string `json:"run"`
	Sequence       int    `json:"sequence"` // from 1 within the run, with no gap
	ChangeIdentity string `json:"change_identity"`
	// FilesChanged is set when the change identity moved while the check ran.
	FilesChanged bool   `json:"files_changed"`
	Command      string `json:"command"`
	ExitCode     int    `json:"exit_code"`
	TimedOut     bool   `json:"timed_out"`
	DurationMS   int64  `json:"duration_ms"`
	StdoutSHA256 string `json:"stdout_sha256"`
	StderrSHA256 string `json:"stderr_sha256"`
	ReceiptID    string `json:"receipt_id,omitempty"` // the bundle id of a receipt that the check wrote
	RecordedAt   string `json:"recorded_at"`
	Label
}

// Passed reports whether the check ended by itself and exited 0.
func (c Checkpoint) Passed() bool { return c.ExitCode == 0 && !c.TimedOut }

// Disposition is a person's decision on an item.
type Disposition string

// The four dispositions.
const (
	Satisfied          Disposition = "satisfied"
	PartiallySatisfied Disposition = "partially_satisfied"
	NotSatisfied       Disposition = "not_satisfied"
	Waived             Disposition = "waived"
)

// Valid reports whether d is one of the four.
func (d Disposition) Valid() bool {
	return slices.Contains([]Disposition{Satisfied, PartiallySatisfied, NotSatisfied, Waived}, d)
}

// Closure is a person's decision, with the goal and the content as they were then.
type Closure struct {
	ID             string   `json:"id"`
	Item           string   `json:"item"`
	Sequence       int      `json:"sequence"` // from 1 within the item, with no gap
	Version        int      `json:"version"`
	Goal           string   `json:"goal"`
	Criteria       []string `json:"criteria"`
	Run            string   `json:"run,omitempty"` // empty when it is about the checkout itself
	Revision       string   `json:"revision,omitempty"`
	ChangeIdentity string   `json:"change_identity"`
	// Dirty is set when the content was not that of the revision.
	Dirty       bool        `json:"dirty"`
	Evidence    []Reference `json:"evidence"`
	Disposition Disposition `json:"disposition"`
	Reason      string      `json:"reason"`
	By          string      `json:"by"`
	DecidedAt   string      `json:"decided_at"`
	Label
}

// Reference names a checkpoint, a receipt, a record or a closure.
type Reference struct {
	Kind string `json:"kind"`
	ID   string `json:"id"` // for a receipt, its bundle id
}

// Identity is the id that the run's facts give it.
func (r Run) Identity() string {
	r = r.published()
	r.ID, r.State, r.EndedAt, r.Now, r.Label = "", "", "", Sighting{}, Label{}
	return identify("run", r)
}

// Identity is the id that the checkpoint's facts give it.
func (c Checkpoint) Identity() string {
	c.ID, c.Label = "", Label{}
	return identify("checkpoint", c)
}

// Identity is the id that the closure's facts give it, as they would be published.
func (c Closure) Identity() string {
	c = c.published()
	c.ID, c.Label = "", Label{}
	return identify("closure", c)
}

// Relabel works out the item's state and every label in it, from each run's
// Sighting and the change identity of the checkout.
func (it *Item) Relabel(checkout string) {
	sightings := map[string]Sighting{}
	for i := range it.Runs {
		run := &it.Runs[i]
		run.Label, sightings[run.ID] = run.label(), run.Now
	}
	for i := range it.Checkpoints {
		it.Checkpoints[i].Relabel(sightings[it.Checkpoints[i].Run])
	}
	it.State = "open"
	for i := range it.Closures {
		c := &it.Closures[i]
		now := sightings[c.Run]
		if c.Run == "" || now.Worktree == Gone {
			// Once its worktree is removed, merged work lives on in the checkout.
			now = Sighting{ChangeIdentity: checkout}
		}
		c.Label = now.labelContent(c.ChangeIdentity)
		if c.staleIf(c.Version != it.Version, goalMoved); c.Version == it.Version {
			it.State = "closed"
		}
	}
}

// Relabel works out the checkpoint's label from how its worktree was found.
func (c *Checkpoint) Relabel(now Sighting) { c.Label = now.labelContent(c.ChangeIdentity) }

func (r Run) label() (l Label) {
	l.staleIf(r.Now.Process == Gone, processEnded)
	l.staleIf(r.Now.Process == Replaced, processRestarted)
	l.staleIf(r.Now.Process == Unowned, processUnowned)
	l.staleIf(r.Now.Worktree == Gone, worktreeGone)
	l.staleIf(r.Now.Worktree == Replaced, worktreeDiffers)
	l.staleIf(r.Now.Worktree == Unowned, ownerDiffers)
	l.staleIf(r.Now.ChangeIdentity != "" && r.Now.Revision != r.BaseRevision, revisionMoved)
	return l
}

func (s Sighting) labelContent(recorded string) (l Label) {
	l.staleIf(s.Worktree == Gone, worktreeGone)
	l.staleIf(s.Worktree == Replaced, worktreeDiffers)
	l.staleIf(!l.Stale && s.ChangeIdentity != recorded, contentMoved)
	return l
}
