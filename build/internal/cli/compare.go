package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/summary"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (a *app) compareCommand() *cobra.Command {
	var flags documentFlags
	var strict bool
	cmd := &cobra.Command{
		Use:   "compare --baseline PATH --current PATH",
		Short: "Hold one receipt against another",
		Long: `Check two receipts and print their comparison. Advisories go to stderr. Paths
are relative to --repo, which here defaults to the working directory.

Exits 0 for stable, improved and observed_only, 1 for regressed, and 2 for
no_confidence or an error. Runs of different commits are always observed_only,
even if tests broke, so a gate between commits needs --strict.`,
		Example: `  reverify compare --baseline before.json --current after.json --format text
  reverify compare --baseline main.json --current branch.json --strict`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, bundles, err := a.loadBundles(cmd, "baseline", "current")
			if err != nil {
				return err
			}
			c := receipt.Compare(bundles[0], bundles[1])
			summarize := func(page summary.Page) string { return summary.Comparison(page, c) }
			if err := a.printDocument(root, flags, document{c.JSON(), summarize, c.AllAdvisories()}); err != nil {
				return err
			}
			if flags.format == "json" && c.Verdict.Status == receipt.NoConfidence {
				fmt.Fprintln(a.Stderr, c.Explain())
			}
			if strict && c.HidesLoss() {
				return exitCode(1)
			}
			return exitFor(c.Verdict.Status.ExitCode())
		},
	}
	cmd.Flags().Var(new(pathFlag), "baseline", "take the receipt at `PATH` as the earlier run")
	cmd.Flags().Var(new(pathFlag), "current", "take the receipt at `PATH` as the later run")
	cmd.Flags().BoolVar(&strict, "strict", false, "also exit 1 on an advisory about a hidden failure or lost tests")
	flags.register(cmd)
	return cmd
}
