package workbench

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/build/internal/workbench/checkout"
	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/journal"
)

// ownerFile holds a run's token, among its worktree's git metadata.
const ownerFile = "reverify-owner"

// Run is a run with what never leaves this machine.
type Run struct {
	journal.Run
	Worktree   string         `json:"worktree"`
	Branch     string         `json:"branch"`
	Ports      map[string]int `json:"ports"` // empty once they are freed
	PID        int            `json:"pid,omitempty"`
	Transcript string         `json:"transcript,omitempty"`

	gitDir, token, processStart string
	processFound                journal.Match
}

func (r Run) process() proc.Identity {
	return proc.Identity{PID: r.PID, Start: r.processStart, Token: r.token}
}

func loadRuns(tx ledger.Tx, item string) ([]Run, error) {
	return ledger.All(tx, func(r *Run) []any {
		return []any{ledger.JSON(&r.Run), &r.State, &r.EndedAt, &r.Worktree, &r.gitDir, &r.Branch, &r.token,
			&r.PID, &r.processStart, &r.processFound, &r.Transcript, ledger.JSON(&r.Ports)}
	}, `SELECT record, state, ended_at, worktree, git_dir, branch, owner_token, process_id, process_start, process_found,
			coalesce(transcript_id, ''), (SELECT json_group_object(name, port) FROM managed_work_port_reservations WHERE run_id = id)
		FROM managed_work_runs WHERE item_id = ? ORDER BY number`, item)
}

// sight looks at a run's worktree and process as they are now.
func (b *Bench) sight(run Run) (now journal.Sighting, err error) {
	if now.Process = run.processFound; run.State == journal.Live && run.PID != 0 {
		now.Process = processMatch(run.process().Check())
	}
	var worktree *checkout.Checkout
	if worktree, now.Worktree = b.worktree(run); worktree != nil {
		now.Revision = worktree.Head()
		now.ChangeIdentity, err = worktree.ChangeIdentity()
	}
	return now, err
}

func processMatch(err error) journal.Match {
	switch {
	case err == nil:
		return journal.Matches
	case errors.Is(err, proc.ErrOtherStart):
		return journal.Replaced
	case errors.Is(err, proc.ErrOtherToken):
		return journal.Unowned
	}
	return journal.Gone
}

// worktree opens a run's worktree. It is nil if that is Gone or Replaced.
func (b *Bench) worktree(run Run) (*checkout.Checkout, journal.Match) {
	if _, err := os.Lstat(run.Worktree); errors.Is(err, fs.ErrNotExist) {
		return nil, journal.Gone
	}
	worktree, err := b.checkout.Sibling(run.Worktree)
	if err != nil || worktree.GitDir != run.gitDir {
		return nil, journal.Replaced
	}
	if token, _ := disk.Read(filepath.Join(run.gitDir, ownerFile), 1024); string(token) != run.token {
		return worktree, journal.Unowned
	}
	return worktree, journal.Matches
}

// Stop ends an item's live run and frees its ports. The process is signalled
// only if its id, start time and token all match; otherwise the run is
// disconnected and nothing is signalled.
func (b *Bench) Stop(item string) (Run, error) {
	unlock, err := b.ledger.Lock("runs")
	if err != nil {
		return Run{}, err
	}
	defer unlock()
	it, err := b.stored(item)
	if err != nil {
		return Run{}, err
	}
	run := it.latestRun()
	if run == nil || run.State != journal.Live {
		return Run{}, ledger.Refuse("%s has no live run", item)
	}
	state, found := journal.Stopped, journal.Match("")
	if run.PID != 0 {
		if err := run.process().Stop(); err != nil {
			state, found = journal.Disconnected, processMatch(err)
		}
	}
	if err := b.end(run.ID, state, found); err != nil {
		return Run{}, err
	}
	return b.labelledRun(item)
}

func (b *Bench) end(run string, state journal.RunState, found journal.Match) error {
	return b.ledger.Write(func(tx ledger.Tx) error {
		return errors.Join(
			tx.Exec(`UPDATE managed_work_runs SET state = ?, ended_at = ?, process_found = ? WHERE id = ?`, state, now(), found, run),
			tx.Exec(`DELETE FROM managed_work_port_reservations WHERE run_id = ?`, run))
	})
}

func (b *Bench) labelledRun(item string) (Run, error) {
	it, err := b.Item(item)
	if err != nil {
		return Run{}, err
	}
	return *it.latestRun(), nil
}

// Log is the file to which a run's process writes.
func (b *Bench) Log(run Run) string { return filepath.Join(b.ledger.Dir, run.ID+".log") }
