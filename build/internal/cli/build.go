package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/config"
	"github.com/reverify-dev/reverify/build/internal/publish"
	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/finding"
)

type buildFlags struct {
	out, baseURL, signKey     string
	proofs, keepGoing, drafts bool
}

func (a *app) buildCommand() *cobra.Command {
	var flags buildFlags
	cmd := &cobra.Command{
		Use:   "build",
		Short: "Check everything, then publish the site",
		Long: `Check everything, then publish the site.

If a check fails it exits 1 and leaves the last good site as it is. The output
folder is replaced whole, so it must be empty or an earlier output.`,
		Example: `  reverify build
  reverify build --base-url https://example.com/project/ --history-proofs
  reverify build --out ../preview --keep-going`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			options, err := a.siteOptions(ctx, false)
			if err == nil {
				err = flags.applyTo(&options, cmd)
			}
			if err != nil {
				return err
			}
			return a.build(ctx, options, flags.keepGoing)
		},
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "publish to `DIR` (default: the project's public/)")
	cmd.Flags().StringVar(&flags.baseURL, "base-url", "", "the site's address or path, as a `URL`")
	cmd.Flags().BoolVar(&flags.proofs, "history-proofs", false, "publish the git objects that tie the evidence to a commit")
	cmd.Flags().StringVar(&flags.signKey, "sign-key", "", "sign the manifest with the private key in `FILE` (default: $REVERIFY_SIGN_KEY)")
	cmd.Flags().BoolVar(&flags.keepGoing, "keep-going", false, "publish despite failed checks, with the failures shown; still exits 1")
	cmd.Flags().BoolVarP(&flags.drafts, "drafts", "D", false, "include pages marked as drafts")
	return cmd
}

func (f buildFlags) applyTo(options *publish.Options, cmd *cobra.Command) (err error) {
	if cmd.Flags().Changed("base-url") {
		if err := config.CheckBaseURL(f.baseURL); err != nil {
			return fmt.Errorf("--base-url: %w", err)
		}
		options.Config.BaseURL = f.baseURL
	}
	if cmd.Flags().Changed("history-proofs") {
		options.Config.HistoryProofs = f.proofs
	}
	options.Drafts, options.OutDir = f.drafts, filepath.Join(options.Root, options.Config.Output)
	if f.out != "" {
		if options.OutDir, err = filepath.Abs(f.out); err != nil {
			return err
		}
	}
	options.Key, err = signingKey(f.signKey)
	return err
}

func (a *app) build(ctx context.Context, options publish.Options, keepGoing bool) error {
	progress := term.StartProgress(a.Stderr, "Checking")
	defer progress.Stop()
	output, err := publish.OpenOutput(options.OutDir, options.Root, options.Config.StaticDir)
	if err != nil {
		return err
	}
	defer output.Close()
	site, err := publish.Prepare(options)
	if err != nil {
		return err
	}
	// The pages are rendered even after a failed check, so that one run reports every fault.
	err = site.Render(ctx, output.Write, func(done, total int) { progress.Set(fmt.Sprintf("Rendering page %d of %d", done, total)) })
	if progress.Stop(); err != nil {
		return err
	}
	findings := site.Findings()
	term.Findings(a.Stderr, withoutPassed(findings))
	failed, place := findings.Count(finding.Failed), shortPath(options.OutDir)
	if failed > 0 && !keepGoing {
		return refusal{fmt.Errorf("%s, so nothing was published and %s is as it was; --keep-going publishes with the failures shown", checksFailed(failed), place)}
	}
	if err := output.Commit(); err != nil {
		return err
	}
	manifest := site.Manifest()
	pages := 0
	for name := range manifest.Files {
		if strings.HasSuffix(name, "index.html") {
			pages++
		}
	}
	fmt.Fprintf(a.Stdout, "Published %d pages to %s (receipts: %d, recipes: %d, records: %d).\n",
		pages, place, len(site.Report.Receipts), len(site.Report.Recipes), len(site.Report.Records))
	if n := len(manifest.Uncommitted); n > 0 {
		fmt.Fprintf(a.Stderr, "The site labels evidence that is not yet committed: %s (files: %d).\n", term.Clean(manifest.Uncommitted[0]), n)
	}
	if failed > 0 {
		return refusal{fmt.Errorf("%s; the site was published all the same", checksFailed(failed))}
	}
	return nil
}

func checksFailed(n int) string {
	if n == 1 {
		return "1 check failed"
	}
	return fmt.Sprintf("%d checks failed", n)
}

func withoutPassed(findings finding.List) finding.List {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Status == finding.Passed })
}

// shortPath names a place from the working directory if it lies below that.
func shortPath(name string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, name); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return name
}
