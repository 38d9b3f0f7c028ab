package workbench

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"time"

	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/receipt"
)

// Check is a request for a checkpoint. Its output is passed on, and only hashes are kept.
type Check struct {
	Item           string
	Command        []string
	Timeout        time.Duration
	Stdout, Stderr io.Writer // written concurrently
}

// Checkpoint runs a check in the worktree of an item's latest run and records
// it, passed or not. An interrupted check is not recorded.
func (b *Bench) Checkpoint(ctx context.Context, request Check) (c journal.Checkpoint, err error) {
	it, err := b.stored(request.Item)
	if err != nil {
		return c, err
	}
	run := it.latestRun()
	if run == nil {
		return c, ledger.Refuse(`%s has no run to check; "reverify work start %[1]s" makes one`, it.ID)
	}
	worktree, match := b.worktree(*run)
	if match != journal.Matches {
		return c, ledger.Refuse("%s is gone, or is no longer the worktree of %s; stop that run and start another", run.Worktree, run.ID)
	}
	c = journal.Checkpoint{Run: run.ID, Command: describe(request.Command, worktree.Project(), b.checkout.Project())}
	if c.ChangeIdentity, err = worktree.ChangeIdentity(); err != nil {
		return c, err
	}
	earlier := receiptPaths(worktree.Project())
	if err := request.run(ctx, worktree.Project(), run.Environment(), &c); err != nil {
		return c, err
	}
	after, err := worktree.ChangeIdentity()
	if err != nil {
		return c, err
	}
	c.FilesChanged, c.ReceiptID = after != c.ChangeIdentity, newReceipt(worktree.Project(), earlier)
	err = b.ledger.Write(func(tx ledger.Tx) error {
		if err := tx.QueryRow(`SELECT coalesce(max(sequence), 0) + 1 FROM managed_work_checkpoints WHERE run_id = ?`, c.Run).
			Scan(&c.Sequence); err != nil {
			return err
		}
		c.RecordedAt = now()
		c.ID = c.Identity()
		return tx.Exec(`INSERT INTO managed_work_checkpoints VALUES (?, ?, ?, ?)`, c.ID, c.Run, c.Sequence, ledger.JSON(c))
	})
	c.Relabel(journal.Sighting{ChangeIdentity: after})
	return c, err
}

func (request Check) run(ctx context.Context, dir string, env []string, c *journal.Checkpoint) error {
	stdout, stderr := sha256.New(), sha256.New()
	result, err := proc.Run(ctx, proc.Command{
		Args: request.Command, Dir: dir, Env: env, Timeout: request.Timeout,
		Stdout: io.MultiWriter(stdout, request.Stdout), Stderr: io.MultiWriter(stderr, request.Stderr),
	})
	if err = notRecorded(result, err); err != nil {
		return err
	}
	c.ExitCode, c.TimedOut, c.DurationMS = result.ExitCode, result.TimedOut, result.Wall.Milliseconds()
	c.StdoutSHA256, c.StderrSHA256 = hex.EncodeToString(stdout.Sum(nil)), hex.EncodeToString(stderr.Sum(nil))
	return nil
}

// notRecorded is the refusal for a command that gave no result worth keeping, if it is one.
func notRecorded(result proc.Result, err error) error {
	switch {
	case err != nil:
		return ledger.Refuse("%v; nothing was recorded", err)
	case result.Cancelled:
		return ledger.Refuse("interrupted; nothing was recorded")
	}
	return nil
}

// newReceipt is the bundle id of the receipt that a check wrote, if it wrote exactly one.
func newReceipt(project string, earlier []string) string {
	added := slices.DeleteFunc(receiptPaths(project), func(path string) bool {
		_, found := slices.BinarySearch(earlier, path)
		return found
	})
	if len(added) != 1 {
		return ""
	}
	if r := readReceipt(project, added[0]); r != nil {
		return receipt.Ingest(r).ID
	}
	return ""
}
