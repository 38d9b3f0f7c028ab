package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (a *app) importCommand() *cobra.Command {
	var (
		flags    jobFlags
		exitCode int
		output   pathFlag
	)
	cmd := &cobra.Command{
		Use:   "import REPORT...",
		Short: "Make a receipt from test reports",
		Long: `Print one receipt for the reports, which may be shards of a run: JUnit XML,
go test -json, Jest, Vitest or Playwright JSON, CTRF, TAP or TRX. A REPORT may
be a glob.

Exits 0 whenever it made a receipt, even of failing tests, and 2 if a report
could not be read.`,
		Example: `  reverify import junit.xml --exit-code $? --output verification/receipts/ci/42.json
  reverify import 'shards/**/*.xml' --profile e2e`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name at least one report, as in: reverify import junit.xml")
			}
			job, _, err := a.job(flags, true)
			if err != nil {
				return err
			}
			job.Profile.Reports = args
			progress := term.StartProgress(a.Stderr, "Reading reports")
			data, r, err := job.Import(exitCode, string(output))
			if progress.Stop(); err != nil {
				return err
			}
			if _, err := a.Stdout.Write(data); err != nil {
				return err
			}
			fmt.Fprintln(a.Stderr, r.Summary())
			if r.Verdict().Overall == receipt.NoConfidence {
				a.explain(r.Explain())
			}
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().IntVar(&exitCode, "exit-code", 0, "the test command exited with `N`; unless it is 0, clean reports mean a broken run")
	cmd.Flags().Var(&output, "output", "also write the receipt to `FILE`")
	return cmd
}
