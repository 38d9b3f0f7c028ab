package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/workbench"
	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/journal"
)

func (a *app) workbenchCommands() []*cobra.Command {
	return []*cobra.Command{a.workCommand(), a.transcriptsCommand(), a.calibrateCommand(), a.perfCommand(), a.exportCommand()}
}

// benchCall is one run of a workbench command.
type benchCall struct {
	*app
	*workbench.Bench
	cmd    *cobra.Command
	args   []string
	asJSON bool
}

// onBench gives a command its --json flag and an open workbench.
func (a *app) onBench(cmd *cobra.Command, run func(benchCall) error) *cobra.Command {
	cmd.DisableFlagsInUseLine = strings.Contains(cmd.Use, "-- COMMAND") // no flag may follow that
	asJSON := cmd.Flags().Bool("json", false, "print the result as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		root, settings, err := a.configuredProject()
		if err != nil {
			return err
		}
		bench, err := workbench.Open(root, settings.Output)
		if err == nil {
			defer bench.Close()
			err = run(benchCall{a, bench, cmd, args, *asJSON})
		}
		if errors.As(err, new(ledger.Refusal)) {
			return refusal{err}
		}
		return err
	}
	return cmd
}

// result prints a value as JSON, or else has it told in words.
func (c benchCall) result(value any, tell func()) error {
	if c.asJSON {
		return c.printJSON(value)
	}
	tell()
	return nil
}

// table prints rows under the first, or a hint if there are no others.
func (c benchCall) table(rows [][]string, hint string) {
	if len(rows) == 1 {
		c.note("%s", hint)
		return
	}
	printTable(c.Stdout, rows)
}

// nameThenCommand accepts one argument, then after "--" a command.
func nameThenCommand(commandNeeded bool) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash == 1 && len(args) > 1 || dash != 0 && len(args) == 1 && !commandNeeded {
			return nil
		}
		return fmt.Errorf("usage: %s", cmd.UseLine())
	}
}

func labelText(label journal.Label) string {
	if label.Stale {
		return "stale: " + label.StaleReason
	}
	return "current"
}
