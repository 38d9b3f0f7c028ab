package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/config"
	"github.com/reverify-dev/reverify/build/internal/run"
	"github.com/reverify-dev/reverify/build/internal/summary"
	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (a *app) runCommand() *cobra.Command {
	var (
		flags    jobFlags
		reports  []string
		samples  int
		condense bool
	)
	cmd := &cobra.Command{
		Use:   "run [flags] [-- COMMAND...]",
		Short: "Run the tests, and keep a receipt of the run",
		Long: `Run a test command, measure it, read its report from the --report files or else
from its output, and write a new receipt under verification/receipts/<profile>/.
With no command, the profile in reverify.yaml gives one.

Exits 0 when the command did and no verdict failed, 1 for failed tests or
budgets, and 2 for a broken run.`,
		Example: `  reverify run -- go test -json ./...
  reverify run --report junit.xml -- pytest --junitxml=junit.xml
  reverify run --profile e2e --samples 3`,
		RunE: func(cmd *cobra.Command, args []string) error {
			job, settings, err := a.job(flags, len(args) > 0)
			if err != nil {
				return err
			}
			if err := overrideProfile(cmd, &job, args, reports, config.Samples(samples)); err != nil {
				return err
			}
			if job.Profile.Command.IsZero() {
				return noCommand(job.ProfileName, settings)
			}
			if condense || !cmd.Flags().Changed("condense") && term.IsTerminal(a.Stdout) {
				job.Stdout = run.Condense(a.Stdout)
			}
			result, err := job.Run(cmd.Context())
			if err != nil {
				return err
			}
			b := receipt.Ingest(result.Receipt)
			fmt.Fprint(a.Stderr, "\n", summary.Run(summary.Text(a.Stderr), b, job.Changes(result.Receipt)))
			if result.Hint != "" {
				fmt.Fprintf(a.Stderr, "\n%s\n", term.Clean(result.Hint))
			}
			return exitFor(run.ExitCode(b.Verdict))
		},
	}
	flags.register(cmd)
	cmd.Flags().StringArrayVar(&reports, "report", nil, "read the files that the command writes to `GLOB`; may be repeated")
	cmd.Flags().IntVar(&samples, "samples", 1, "run the command `N` times, and take the median time")
	cmd.Flags().BoolVar(&condense, "condense", false, "show go test -json as plain go test would (default: on a terminal)")
	cmd.Flags().SetInterspersed(false) // the command's flags are its own, even without "--"
	return cmd
}

// overrideProfile lets the command line take the place of the profile's settings.
func overrideProfile(cmd *cobra.Command, job *run.Job, args []string, reports config.Patterns, samples config.Samples) error {
	if len(args) > 0 {
		job.Profile.Command = config.Command{Args: args}
	}
	if len(reports) > 0 {
		job.Profile.Reports = reports
	}
	if cmd.Flags().Changed("samples") {
		job.Profile.Samples = &samples
	}
	if err := samples.Check(); err != nil {
		return fmt.Errorf("--samples: %w", err)
	}
	if err := reports.Check(); err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	return nil
}

func noCommand(profile string, settings config.Config) error {
	const how = `give one after "--", as in "reverify run -- go test -json ./..."`
	if _, configured := settings.Profiles[profile]; configured {
		return fmt.Errorf("the profile %q in %s has no command; add one, or %s", profile, config.Name, how)
	}
	if len(settings.Profiles) > 0 {
		return fmt.Errorf("%s has no profile %q; choose one with --profile: %s", config.Name, profile, strings.Join(settings.ProfileNames(), ", "))
	}
	return errors.New("there is no command to run; " + how)
}

// jobFlags are what run and import share.
type jobFlags struct {
	profile    string
	keepReport bool
}

func (f *jobFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.profile, "profile", "", "take budgets and settings from the profile `NAME` (default: the only one, or \"default\")")
	cmd.Flags().BoolVar(&f.keepReport, "keep-report", false, "store the raw reports, host names and paths included, under verification/artifacts/")
}

// job gathers the project's settings. What was typed is relative to where it
// was typed, unless --repo says otherwise; a profile's own command and reports
// are relative to the project.
func (a *app) job(flags jobFlags, typed bool) (run.Job, config.Config, error) {
	root, settings, err := a.configuredProject()
	if err != nil {
		return run.Job{}, settings, err
	}
	name, err := settings.ProfileName(flags.profile)
	if err != nil {
		return run.Job{}, settings, err
	}
	profile, configured := settings.Profiles[name]
	if !configured && len(settings.Profiles) > 0 && typed {
		fmt.Fprintf(a.Stderr, "reverify: %s has no profile %q, so no budget applies; it has: %s\n",
			config.Name, name, term.Clean(strings.Join(settings.ProfileNames(), ", ")))
	}
	job := run.Job{
		Root: root, Dir: root, SiteOutput: settings.Output, Version: Version,
		ProfileName: name, Profile: profile, KeepReports: flags.keepReport,
		Stdin: a.Stdin, Stdout: a.Stdout, Stderr: a.Stderr,
	}
	if typed && a.repoFlag == "" {
		job.Dir, err = os.Getwd()
	}
	return job, settings, err
}
