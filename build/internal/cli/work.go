package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/workbench"
	"github.com/reverify-dev/reverify/core/journal"
)

func (a *app) workCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:   "work",
		Short: "Track a piece of work from its goal to a person's decision",
		Example: `  item=$(reverify work add "Reject an empty basket" --criterion "A test covers it")
  reverify work start $item
  reverify work checkpoint $item -- go test ./...
  reverify work close $item --disposition satisfied --reason "The new test passes" --by "$USER"`,
	}, a.workAddCommand(), a.workEditCommand(), a.workListCommand(), a.workShowCommand(),
		a.workStartCommand(), a.workCheckpointCommand(), a.workStopCommand(), a.workCloseCommand())
}

func (a *app) workAddCommand() *cobra.Command {
	var criteria []string
	cmd := a.onBench(&cobra.Command{
		Use:     "add GOAL",
		Short:   "Add a work item, and print its id",
		Example: `  reverify work add "Reject an empty basket" --criterion "A test covers it"`,
		Args:    cobra.ExactArgs(1),
	}, func(c benchCall) error {
		id, err := c.Add(c.args[0], criteria)
		if err != nil {
			return err
		}
		return c.written(id)
	})
	cmd.Flags().StringArrayVar(&criteria, "criterion", nil, "`TEXT` that must hold for the work to be done (repeatable)")
	return cmd
}

func (a *app) workEditCommand() *cobra.Command {
	var goal string
	var criteria []string
	var noCriteria bool
	cmd := a.onBench(&cobra.Command{
		Use:     "edit ITEM",
		Short:   "Give an item a new goal or new criteria",
		Long:    "Make a new version of an item. That opens it again, and its closures become stale.",
		Example: `  reverify work edit work-1a2b3c4d --goal "Reject an empty or expired basket"`,
		Args:    cobra.RangeArgs(1, 2),
	}, func(c benchCall) error {
		var newGoal *string
		switch flagged := c.cmd.Flags().Changed("goal"); {
		case flagged && len(c.args) == 2:
			return errors.New("give the goal once: as an argument, or with --goal")
		case flagged:
			newGoal = &goal
		case len(c.args) == 2: // as "work add" takes it
			newGoal = &c.args[1]
		case criteria == nil && !noCriteria:
			return errors.New("nothing to change: give --goal, --criterion or --no-criteria")
		}
		if noCriteria {
			criteria = []string{}
		}
		if err := c.Edit(c.args[0], newGoal, criteria); err != nil {
			return err
		}
		return c.written(c.args[0])
	})
	cmd.Flags().StringVar(&goal, "goal", "", "the new goal's `TEXT`")
	cmd.Flags().StringArrayVar(&criteria, "criterion", nil, "`TEXT` of a criterion; those given replace all the old ones (repeatable)")
	cmd.Flags().BoolVar(&noCriteria, "no-criteria", false, "remove all the criteria")
	cmd.MarkFlagsMutuallyExclusive("criterion", "no-criteria")
	return cmd
}

// written prints only the id of an item that was added or edited, for a shell to capture.
func (c benchCall) written(id string) error {
	it, err := c.Item(id)
	if err != nil {
		return err
	}
	if c.HoldsCredential(append([]string{it.Goal}, it.Criteria...)...) {
		c.note(`Warning: this text looks like a credential, and will stop "reverify export" until it is reworded.`)
	}
	return c.result(it, func() { c.say("%s", id) })
}

func (a *app) workListCommand() *cobra.Command {
	return a.onBench(&cobra.Command{Use: "list", Short: "List the work items", Example: "  reverify work list", Args: cobra.NoArgs},
		func(c benchCall) error {
			items, err := c.Items()
			if err != nil {
				return err
			}
			return c.result(map[string]any{"items": items}, func() {
				rows := [][]string{{"ITEM", "STATE", "CHECKPOINTS", "GOAL"}}
				for _, it := range items {
					rows = append(rows, []string{it.ID, itemState(it), strconv.Itoa(len(it.Checkpoints)), it.Goal})
				}
				c.table(rows, `There are no work items. "reverify work add GOAL" makes one.`)
			})
		})
}

func itemState(it workbench.Item) string {
	state := it.State
	if state == "closed" {
		last := it.Closures[len(it.Closures)-1]
		if state = string(last.Disposition); last.Stale {
			state += " (stale)"
		}
	}
	if len(it.Runs) > 0 && it.Runs[len(it.Runs)-1].State == journal.Live {
		state += ", live run"
	}
	return state
}

func (a *app) workShowCommand() *cobra.Command {
	return a.onBench(&cobra.Command{
		Use:     "show ITEM",
		Short:   "Show an item's runs, checkpoints and closures, and which are stale",
		Example: "  reverify work show work-1a2b3c4d",
		Args:    cobra.ExactArgs(1),
	}, func(c benchCall) error {
		it, err := c.Item(c.args[0])
		if err != nil {
			return err
		}
		return c.result(it, func() { c.tellItem(it) })
	})
}

func (c benchCall) tellItem(it workbench.Item) {
	c.say("%s, version %d: %s", it.ID, it.Version, itemState(it))
	c.say("  %s", it.Goal)
	for _, criterion := range it.Criteria {
		c.say("  - %s", criterion)
	}
	for _, run := range it.Runs {
		c.say("")
		c.say("%s: %s, from %.12s [%s]", run.ID, run.State, run.BaseRevision, labelText(run.Label))
		c.say("  %s", run.Worktree)
		for _, variable := range run.Environment() {
			c.say("  %s", variable)
		}
		for _, checkpoint := range it.Checkpoints {
			if checkpoint.Run == run.ID {
				c.say("  %d. %s: %s [%s]", checkpoint.Sequence, checkpoint.ID, checkpointText(checkpoint), labelText(checkpoint.Label))
				c.say("     %s", checkpoint.Command)
			}
		}
	}
	for _, closure := range it.Closures {
		c.say("")
		c.say("%s: %s, by %s at %s [%s]", closure.ID, closure.Disposition, closure.By, closure.DecidedAt, labelText(closure.Label))
		c.say("  %s", closure.Reason)
		for _, cited := range closure.Evidence {
			c.say("  cites the %s %s", cited.Kind, cited.ID)
		}
	}
}

func checkpointText(c journal.Checkpoint) string {
	text := fmt.Sprintf("exited %d", c.ExitCode)
	if c.TimedOut {
		text = "timed out"
	}
	if text += fmt.Sprintf(" on content %.12s", c.ChangeIdentity); c.FilesChanged {
		text += ", but the files changed while it ran"
	}
	return text
}
