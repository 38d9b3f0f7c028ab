package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/project"
	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/finding"
)

func (a *app) verifyCommand() *cobra.Command {
	var asJSON, strict bool
	var keyFile string
	var options core.VerifyOptions
	cmd := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Redo the checks on files, folders, a pack or a built site",
		Long: `Redo the checks on files, folders, a pack or a built site, as the browser does.

Each file is known by its content. It exits 0 when no check failed, 1 when one
did, and 2 when it could not run or recognised nothing.`,
		Example: `  reverify verify public/
  reverify verify pack.zip --commit "$(git rev-parse HEAD)" --key release.pub
  reverify verify receipt.json bundle.json --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			// An unset variable in a script must not turn an anchored check into an unanchored one.
			for _, flag := range []string{"commit", "key"} {
				if cmd.Flags().Changed(flag) && strings.TrimSpace(cmd.Flag(flag).Value.String()) == "" {
					return fmt.Errorf("--%s is empty; give a value, or leave the flag out", flag)
				}
			}
			if options.Key, err = trustedKey(keyFile); err != nil {
				return fmt.Errorf("--key: %w", err)
			}
			report, err := a.verify(paths, options)
			if err != nil {
				return err
			}
			if asJSON {
				err = a.printJSON(report)
			} else {
				printVerification(a.Stdout, report)
			}
			switch {
			case err != nil:
				return err
			case report.Findings.Failed():
				return exitCode(1)
			case !report.Recognised(), strict && report.Findings.Count(finding.NotChecked) > 0:
				return exitCode(2)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the whole report as JSON")
	cmd.Flags().BoolVar(&strict, "strict", false, "also exit 2 when anything could not be checked")
	cmd.Flags().StringVar(&options.Commit, "commit", "", "require a site's evidence to be exactly that of the commit `ID`")
	cmd.Flags().StringVar(&keyFile, "key", "", "require a signature by the public key in `FILE`")
	return cmd
}

func (a *app) verify(paths []string, options core.VerifyOptions) (*core.Report, error) {
	progress := term.StartProgress(a.Stderr, "Verifying")
	defer progress.Stop()
	files, err := project.Gather(paths)
	if err != nil {
		return nil, err
	}
	return core.Verify(files, options)
}

const mostReceiptsShown = 6

func printVerification(w io.Writer, report *core.Report) {
	term.Findings(w, report.Findings)
	if len(report.Receipts) <= mostReceiptsShown {
		for _, r := range report.Receipts {
			v := r.Verdict
			fmt.Fprintf(w, "\n%s: %s\n  overall %s: correctness %s, performance %s, safety %s, inventory %s\n  bundle id %s\n",
				term.Clean(r.Path), r.Summary, v.Overall, v.Correctness, v.Performance, v.Safety, v.Inventory, r.BundleID)
		}
	}
	if c := report.Comparison; c != nil {
		fmt.Fprintf(w, "\nFrom %s to %s: %s. %s\n", term.Clean(c.Baseline), term.Clean(c.Current), c.Status, term.Clean(c.Reason))
		for _, change := range c.Changes {
			fmt.Fprintf(w, "  %s\n", term.Clean(change.Text))
			for _, test := range change.Tests[:min(len(change.Tests), 10)] {
				fmt.Fprintf(w, "    %s\n", term.Clean(test))
			}
		}
	}
	fmt.Fprintln(w)
	for _, answer := range report.Answers {
		fmt.Fprintf(w, "%-26s%s\n", answer.Question, term.Paint(w, answer.Status, strings.ReplaceAll(string(answer.Status), "_", " ")))
	}
	fmt.Fprintln(w, report.Summary)
}
