package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/core/journal"
)

func (a *app) pinCommand() *cobra.Command {
	var reason string
	cmd := a.onBench(&cobra.Command{
		Use:     "pin ID",
		Short:   "Keep a transcript out of every retention plan",
		Example: `  reverify transcripts pin 0f8fad5b --reason "Explains the basket design"`,
		Args:    cobra.ExactArgs(1),
	}, func(c benchCall) error {
		id, err := c.Transcripts().Pin(c.args[0], reason)
		if err != nil {
			return err
		}
		return c.result(map[string]any{"id": id, "pinned": true}, func() { c.say("Pinned %s.", id) })
	})
	cmd.Flags().StringVar(&reason, "reason", "", "`TEXT` that says why it is kept")
	return cmd
}

func (a *app) unpinCommand() *cobra.Command {
	return a.onBench(&cobra.Command{
		Use: "unpin ID", Short: "Remove a transcript's pin", Example: "  reverify transcripts unpin 0f8fad5b", Args: cobra.ExactArgs(1),
	}, func(c benchCall) error {
		id, err := c.Transcripts().Unpin(c.args[0])
		if err != nil {
			return err
		}
		return c.result(map[string]any{"id": id, "pinned": false}, func() { c.say("Unpinned %s.", id) })
	})
}

// limitFlag is a count that stays nil unless it is given.
type limitFlag struct{ value **int64 }

func (limitFlag) String() string { return "" }
func (limitFlag) Type() string   { return "int" }

func (f limitFlag) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 53)
	if err != nil {
		return errors.New("it must be a whole number from 0, in digits alone")
	}
	*f.value = new(int64(n))
	return nil
}

func (a *app) planCommand() *cobra.Command {
	var policy journal.Retention
	cmd := a.onBench(&cobra.Command{
		Use:   "plan",
		Short: "Show what retention would remove from the index, and store the plan",
		Long: `Plan the removal of the transcripts past the age, and then of the oldest until the
index fits the size. Nothing is removed until the plan is applied.`,
		Example: "  reverify transcripts plan --max-age-days 90 --max-bytes 500000000",
		Args:    cobra.NoArgs,
	}, func(c benchCall) error {
		plan, err := c.Transcripts().Plan(policy)
		if err != nil {
			return err
		}
		return c.result(plan, func() { c.tellPlan(plan) })
	})
	cmd.Flags().Var(limitFlag{&policy.MaxAgeDays}, "max-age-days", "remove transcripts whose last message is over `N` days old")
	cmd.Flags().Var(limitFlag{&policy.MaxBytes}, "max-bytes", "keep at most `N` bytes of messages")
	return cmd
}

func (c benchCall) tellPlan(plan journal.Plan) {
	rows := [][]string{{"ACTION", "TRANSCRIPT", "BYTES", "WHY"}}
	add := func(action string, transcripts []journal.Planned) {
		for _, t := range transcripts {
			rows = append(rows, []string{action, t.ID, strconv.FormatInt(t.Bytes, 10), strings.Join(t.Reasons, ", ")})
		}
	}
	add("remove", plan.Candidates)
	add("protect", plan.Protected)
	c.table(rows, "No transcript is past a limit that was given.")
	c.say("The index would go from %d to %d bytes. Its fingerprint is %.12s.", plan.BytesBefore, plan.BytesAfter, plan.Fingerprint)
	c.say("Nothing was removed. To go ahead: reverify transcripts apply %s", plan.ID)
}

func (a *app) plansCommand() *cobra.Command {
	return a.onBench(&cobra.Command{
		Use: "plans", Short: "List the retention plans, and what became of each", Example: "  reverify transcripts plans", Args: cobra.NoArgs,
	}, func(c benchCall) error {
		plans, err := c.Transcripts().Plans()
		if err != nil {
			return err
		}
		return c.result(map[string]any{"plans": plans}, func() {
			rows := [][]string{{"PLAN", "CANDIDATES", "OUTCOME", "LABEL"}}
			for _, plan := range plans {
				rows = append(rows, []string{plan.ID, strconv.Itoa(len(plan.Candidates)), plan.Outcome, labelText(plan.Label)})
			}
			c.table(rows, `There are no plans. "reverify transcripts plan" makes one.`)
		})
	})
}

func (a *app) applyCommand() *cobra.Command {
	var expected journal.Retention
	cmd := a.onBench(&cobra.Command{
		Use:   "apply PLAN",
		Short: "Remove a plan's candidates from the index, if nothing has changed",
		Long: `Work the plan out again, and remove its candidates from the index only if it comes
out the same. No transcript file is touched. A plan is applied or rejected once.`,
		Example: "  reverify transcripts apply plan-0123456789abcdef",
		Args:    cobra.ExactArgs(1),
	}, func(c benchCall) error {
		plan, rejection := c.Transcripts().Apply(c.args[0], expected)
		if plan == nil {
			return rejection
		}
		return errors.Join(rejection, c.result(plan, func() {
			if rejection == nil {
				c.say("Transcripts removed from the index: %d. Their files are untouched.", len(plan.Candidates))
			}
		}))
	})
	cmd.Flags().Var(limitFlag{&expected.MaxAgeDays}, "max-age-days", "reject the plan unless its age limit is `N`")
	cmd.Flags().Var(limitFlag{&expected.MaxBytes}, "max-bytes", "reject the plan unless its size limit is `N`")
	return cmd
}
