package cli

import (
	"errors"
	"io"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/workbench"
	"github.com/reverify-dev/reverify/core/journal"
)

func (a *app) workStartCommand() *cobra.Command {
	var request workbench.Start
	cmd := a.onBench(&cobra.Command{
		Use:   "start ITEM [-- COMMAND...]",
		Short: "Give an item a worktree of its own, and print its path",
		Long: `Check HEAD out in a new worktree and branch beside the checkout. A command, such as
a development server, is started there in the background, and "work stop" ends it.`,
		Example: `  cd "$(reverify work start work-1a2b3c4d)"
  reverify work start work-1a2b3c4d --port web -- sh -c 'npm start -- --port $REVERIFY_PORT_WEB'`,
		Args: nameThenCommand(false),
	}, func(c benchCall) error {
		request.Item, request.Command = c.args[0], c.args[1:]
		run, err := c.Start(request)
		if err != nil {
			return err
		}
		return c.result(run, func() {
			c.note("Started %s on the branch %s, from %.12s.", run.ID, run.Branch, run.BaseRevision)
			for _, variable := range run.Environment() {
				c.note("  %s", variable)
			}
			if run.PID != 0 {
				c.note("Process %d writes to %s", run.PID, c.Log(run))
			}
			c.say("%s", run.Worktree)
		})
	})
	cmd.Flags().StringArrayVar(&request.Ports, "port", nil, "reserve a free loopback port, given as REVERIFY_PORT_`NAME` (repeatable)")
	cmd.Flags().StringVar(&request.Worktree, "worktree", "", "make the worktree in `DIR` (default: under CHECKOUT.worktrees)")
	cmd.Flags().StringVar(&request.Transcript, "transcript", "", "tie the indexed transcript `ID` to the run")
	return cmd
}

func (a *app) workCheckpointCommand() *cobra.Command {
	var request workbench.Check
	cmd := a.onBench(&cobra.Command{
		Use:   "checkpoint ITEM -- COMMAND...",
		Short: "Run a check in an item's worktree, and record it against that exact content",
		Long: `Run a check in the worktree of the item's latest run. Its output goes to standard
error, and its id to standard output. A check that fails is recorded too, and exits 1.`,
		Example: "  reverify work checkpoint work-1a2b3c4d -- go test ./...",
		Args:    nameThenCommand(true),
	}, func(c benchCall) error {
		if request.Timeout <= 0 {
			return errors.New("--timeout must be more than zero, as in --timeout 90s")
		}
		output := &serialWriter{to: c.Stderr}
		request.Item, request.Command, request.Stdout, request.Stderr = c.args[0], c.args[1:], output, output
		checkpoint, err := c.Checkpoint(c.cmd.Context(), request)
		if err != nil {
			return err
		}
		c.note("Checkpoint %d: %s.", checkpoint.Sequence, checkpointText(checkpoint))
		if err := c.result(checkpoint, func() { c.say("%s", checkpoint.ID) }); err != nil || checkpoint.Passed() {
			return err
		}
		return exitCode(1)
	})
	cmd.Flags().DurationVar(&request.Timeout, "timeout", 30*time.Minute, "stop the check after this `TIME`")
	return cmd
}

// serialWriter lets two streams share a writer.
type serialWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *serialWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(data)
}

func (a *app) workStopCommand() *cobra.Command {
	return a.onBench(&cobra.Command{
		Use:   "stop ITEM",
		Short: "End an item's live run, and free its ports",
		Long: `Stop the run's process group, if the process's id, start time and owner token all
match. Otherwise mark the run disconnected and signal nothing. The worktree stays.`,
		Example: "  reverify work stop work-1a2b3c4d",
		Args:    cobra.ExactArgs(1),
	}, func(c benchCall) error {
		run, err := c.Stop(c.args[0])
		if err != nil {
			return err
		}
		return c.result(run, func() {
			if run.State == journal.Disconnected {
				c.say("%s is disconnected, and nothing was signalled: %s.", run.ID, run.StaleReason)
			} else {
				c.say("%s is stopped.", run.ID)
			}
			if run.Now.Worktree != journal.Gone {
				c.say("Once the work is committed, these keep it and clear up:")
				c.say("  git merge %s", run.Branch)
				c.say("  git worktree remove %s", workbench.Quote(run.Worktree))
			}
		})
	})
}

func (a *app) workCloseCommand() *cobra.Command {
	var decision workbench.Decision
	cmd := a.onBench(&cobra.Command{
		Use:   "close ITEM --disposition D --reason TEXT --by NAME",
		Short: "Record a person's decision on an item",
		Long: `Record who decided what about an item's goal, on the content that its worktree holds
now. A closure is never edited or deleted; close again to record a later decision.`,
		Example: `  reverify work close work-1a2b3c4d --disposition satisfied --by "$USER" \
    --reason "The new test passes" --evidence checkpoint-0123456789abcdef`,
		Args: cobra.ExactArgs(1),
	}, func(c benchCall) error {
		decision.Item = c.args[0]
		closure, doubt, err := c.CloseItem(decision)
		if err != nil {
			return err
		}
		c.note("Closed %s as %s, on content %.12s.", closure.Item, closure.Disposition, closure.ChangeIdentity)
		if doubt != "" {
			c.note("Warning: %s.", doubt)
		}
		if c.HoldsCredential(closure.Reason, closure.By) {
			c.note(`Warning: this text looks like a credential, so "reverify export" will need --omit %s.`, closure.Item)
		}
		return c.result(closure, func() { c.say("%s", closure.ID) })
	})
	flags := cmd.Flags()
	flags.StringVar((*string)(&decision.Disposition), "disposition", "", "`D` is satisfied, partially_satisfied, not_satisfied or waived")
	flags.StringVar(&decision.Reason, "reason", "", "why, in `TEXT` of up to 2,000 characters")
	flags.StringVar(&decision.By, "by", "", "the `NAME` of the person who decided")
	flags.StringArrayVar(&decision.Evidence, "evidence", nil, "cite a checkpoint, a receipt or a record by its `ID`, name or path (repeatable)")
	flags.StringVar(&decision.Transcript, "transcript", "", "cite the indexed transcript `ID`, which retention will then keep")
	return cmd
}
