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
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

func (a *app) checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check the project's recipes and evidence, and publish nothing",
		Long: `Check the project's recipes and evidence, and publish nothing.

It exits 0 when no check failed, 1 when one did, and 2 when it could not run.
Honest evidence of a failure is valid, and so is evidence that has gone stale.`,
		Example: `  reverify check
  reverify check --repo ../other --json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			root, err := a.project()
			if err != nil {
				return err
			}
			progress := term.StartProgress(a.Stderr, "Checking")
			report, err := project.Check(root)
			progress.Stop()
			if err != nil {
				return fmt.Errorf("%s: %w", root, err)
			}
			if asJSON {
				err = a.printJSON(report)
			} else {
				printReport(a.Stdout, report)
			}
			if err == nil && report.Findings.Failed() {
				return exitCode(1)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the whole report as JSON")
	return cmd
}

// printReport gives people the findings, and then a summary.
func printReport(w io.Writer, report *core.Report) {
	if shown := withoutPassed(report.Findings); len(shown) > 0 {
		term.Findings(w, shown)
		fmt.Fprintln(w)
	}
	printCatalogSummary(w, report)
	if len(report.Receipts) > 0 {
		overall := map[receipt.Status]int{}
		for _, r := range report.Receipts {
			overall[r.Verdict.Overall]++
		}
		fmt.Fprintf(w, "%-14s%s (overall verdicts)\n", "Receipts:", listCounts(overall, receipt.Passed, receipt.PassedWithLimits, receipt.Failed, receipt.NoConfidence))
	}
	verdict := term.Paint(w, finding.Passed, "No check failed")
	if failed := report.Findings.Count(finding.Failed); failed > 0 {
		verdict = term.Paint(w, finding.Failed, fmt.Sprintf("%d failed", failed))
	}
	if n := report.Findings.Count(finding.Advisory); n > 0 {
		verdict += fmt.Sprintf(", %d advisory", n)
	}
	if n := report.Findings.Count(finding.NotChecked); n > 0 {
		verdict += fmt.Sprintf(", %d not checked", n)
	}
	fmt.Fprintln(w, verdict+".")
}

func printCatalogSummary(w io.Writer, report *core.Report) {
	if len(report.Recipes)+len(report.Records) == 0 {
		return
	}
	structural, states, results := map[stage.Status]int{}, map[record.State]int{}, map[stage.Stage]map[stage.Status]int{}
	for _, s := range stage.All() {
		results[s] = map[stage.Status]int{}
	}
	for _, r := range report.Recipes {
		structural[r.Structural]++
		for _, agent := range r.Agents {
			for _, s := range stage.All() {
				results[s][agent.Of(s).Status]++
			}
		}
	}
	for _, entry := range report.Records {
		states[entry.State]++
	}
	fmt.Fprintf(w, "%-14s%s\n", "Recipes:", listCounts(structural, stage.Passing, stage.Failing)+" (structural checks)")
	fmt.Fprintf(w, "%-14s%s\n", "Records:", listCounts(states, record.Current, record.Unconfirmed, record.Superseded, record.Stale, record.Invalid))
	for _, s := range stage.All() {
		label := strings.ToUpper(string(s[:1])) + string(s[1:]) + ":"
		fmt.Fprintf(w, "%-14s%s (by recipe and agent)\n", label, listCounts(results[s], stage.Passing, stage.Failing, stage.Untested, stage.NotApplicable))
	}
}

// listCounts is like "2 passing, 1 failing", and leaves out what is zero.
func listCounts[K ~string](counts map[K]int, order ...K) string {
	var parts []string
	for _, key := range order {
		if counts[key] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
		}
	}
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}
