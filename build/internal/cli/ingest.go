package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/summary"
	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (a *app) ingestCommand() *cobra.Command {
	var flags documentFlags
	cmd := &cobra.Command{
		Use:   "ingest --receipt PATH",
		Short: "Work out one receipt's verdicts",
		Long: `Check a receipt and print its bundle: the verdicts, budgets, failures and blast
radius that follow from it. Advisories go to stderr. Paths are relative to
--repo, which here defaults to the working directory.

Exits 0 for passed and passed_with_limits, 1 for failed, and 2 for
no_confidence or an error.`,
		Example: `  reverify ingest --receipt run.json
  reverify ingest --receipt run.json --format markdown >> "$GITHUB_STEP_SUMMARY"`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, bundles, err := a.loadBundles(cmd, "receipt")
			if err != nil {
				return err
			}
			b := bundles[0]
			summarize := func(page summary.Page) string { return summary.Bundle(page, b) }
			if err := a.printDocument(root, flags, document{b.JSON(), summarize, b.Advisories}); err != nil {
				return err
			}
			if flags.format == "json" && b.Verdict.Overall == receipt.NoConfidence {
				a.explain(b.Explain())
			}
			return exitFor(b.Verdict.Overall.ExitCode())
		},
	}
	cmd.Flags().Var(new(pathFlag), "receipt", "read the receipt, or Vault profile, at `PATH`")
	flags.register(cmd)
	return cmd
}

// explain says on stderr why a run has the verdict that it has.
func (a *app) explain(e receipt.Explanation) {
	fmt.Fprintln(a.Stderr, term.Clean(e.Overall))
	if e.OnlyUnbudgeted {
		fmt.Fprintln(a.Stderr, term.Clean(e.Remedy))
	}
}
