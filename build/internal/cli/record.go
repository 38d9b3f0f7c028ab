package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/author"
	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/record"
)

type recordFlags struct {
	request     author.Request
	run         author.Run
	agent       string
	adapters    []adapter.Adapter
	all, asJSON bool
}

func (a *app) recordCommand() *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use:   "record RECIPE --agent AGENT [--agent-version V -- COMMAND...]",
		Short: "Install a recipe in a temporary folder, run an agent there, and keep the evidence",
		Long: `Install a recipe in a temporary folder, and write an evidence record of that.
With a command after "--", run it there with the input on stdin, and record the
execution too: passing if it exits 0 in time, and otherwise failing.

The recipe must be committed. It exits 0 once a record is written, even one of
a failing run.`,
		Example: `  reverify record --all
  reverify record triage-flaky-test --agent codex
  reverify record triage-flaky-test --agent codex --agent-version 1.4.0 -- ./run-agent.sh`,
		ValidArgsFunction: a.completeRecipe,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.settle(cmd, args); err != nil {
				return err
			}
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			return a.atDesk(f.asJSON, func(desk *author.Desk) error {
				progress := term.StartProgress(a.Stderr, "Recording "+f.request.Recipe)
				defer progress.Stop()
				if f.all {
					return desk.RecordAll(ctx, f.request.Recipe, f.adapters, func(what string) { progress.Set("Recording " + what) })
				}
				return desk.Record(ctx, f.request)
			})
		},
	}
	agentFlag(cmd, &f.agent)
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "record an installation for every recipe and agent that lacks a current one")
	flags.StringVar(&f.run.AgentVersion, "agent-version", "", "the `VERSION` of the agent that the command runs")
	flags.StringVar(&f.run.Input, "input", "", "give the command this `FILE` on stdin (default: the recipe's example)")
	flags.StringVar(&f.run.OutputFile, "output-file", "", "take the result from this `FILE`, which the command writes in its folder (default: stdout)")
	flags.DurationVar(&f.run.Timeout, "timeout", 10*time.Minute, "stop the command after this long, and record a failure")
	flags.StringVar(&f.request.Supersedes, "supersedes", "", "supersede the record with this `ID`; no failing record gives way to a passing one without it")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	return cmd
}

// settle holds the flags to each other, and completes the request.
func (f *recordFlags) settle(cmd *cobra.Command, args []string) (err error) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, f.run.Args, f.request.Run = args[:dash], args[dash:], &f.run
	}
	for _, flag := range []string{"agent-version", "input", "output-file", "timeout"} {
		if cmd.Flags().Changed(flag) && len(f.run.Args) == 0 {
			return fmt.Errorf(`--%s needs the agent's command, after "--"`, flag)
		}
	}
	switch runs := f.request.Run != nil; {
	case len(args) > 1:
		return errors.New(`name one recipe, and put the agent's command after "--"`)
	case len(args) == 0 && !f.all:
		return errors.New("name a recipe, or give --all")
	case f.all && (runs || f.request.Supersedes != ""):
		return errors.New("--all records installations alone, and takes neither a command nor --supersedes")
	case runs && len(f.run.Args) == 0:
		return errors.New(`there is no command after "--"`)
	case runs && strings.TrimSpace(f.run.AgentVersion) == "":
		return errors.New("a record of an execution must say which version of the agent ran; give --agent-version")
	case f.run.Timeout <= 0:
		return errors.New("--timeout must be positive, such as 90s or 20m")
	}
	f.request.Supersedes = recordID(f.request.Supersedes)
	f.request.Recipe, f.adapters = strings.Join(args, ""), adapter.All()
	if f.agent != "" || !f.all {
		f.request.Adapter, err = findAdapter(f.agent)
		f.adapters = []adapter.Adapter{f.request.Adapter}
	}
	return err
}

// recordID lets the path that "record" printed stand for the id in it.
func recordID(typed string) string {
	if id, isPath := strings.CutSuffix(typed, ".yml"); isPath {
		return filepath.Base(id)
	}
	return typed
}

// atDesk lets work make records, and reports those it made even if it then failed.
func (a *app) atDesk(asJSON bool, work func(*author.Desk) error) error {
	root, err := a.project()
	if err != nil {
		return err
	}
	desk, err := author.Open(root, Version)
	if err != nil {
		return authorError(err)
	}
	err = work(desk)
	desk.Close()
	if asJSON {
		err = errors.Join(err, a.printJSON(map[string]any{"schema_version": "reverify.recorded/v1", "records": desk.Made, "warnings": desk.Warnings}))
	} else {
		a.printMade(desk.Made)
	}
	if len(desk.Made) == 0 && err == nil {
		fmt.Fprintln(a.Stderr, "Nothing to record: no recipe lacks a current installation record.")
	}
	for _, warning := range desk.Warnings {
		fmt.Fprintf(a.Stderr, "warning: %s\n", term.Clean(warning))
	}
	return authorError(err)
}

func authorError(err error) error {
	if _, refused := errors.AsType[author.Refusal](err); refused {
		return refusal{err}
	}
	return err
}

func (a *app) printMade(records []author.Made) {
	for _, made := range records {
		fmt.Fprintf(a.Stdout, "%s\n    installation %s, execution %s, outcome %s\n", made.Path, made.Stages.Installation, made.Stages.Execution, made.Stages.Outcome)
		if made.Supersedes != "" {
			fmt.Fprintf(a.Stdout, "    supersedes %s\n", made.Supersedes)
		}
		if made.Stages.Installation.Observed() && !made.Stages.Execution.Observed() || made.Stages.Outcome.Observed() {
			continue // its notes hold no news
		}
		for _, note := range made.Notes {
			fmt.Fprintf(a.Stdout, "    %s\n", term.Clean(note))
		}
	}
}

func (a *app) reviewCommand() *cobra.Command {
	var review author.Review
	var notesFile string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "review RECORD_ID --reviewer NAME --notes FILE [--pass TEXT]... [--fail TEXT]...",
		Short: "Record a person's review of an agent's output",
		Long: `Record a person's review of the output of a passing execution, as a new record
that supersedes the old one. The outcome passes only if every criterion does.

At a terminal, without --pass or --fail, it walks through the recipe's
completion criteria.`,
		Example: `  reverify review RECORD_ID
  reverify review RECORD_ID --reviewer "$USER" --notes review.md \
      --pass "Every claim cites the input" --fail "The cause is the right one"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			interactive := len(review.Verdicts) == 0 && term.IsTerminal(a.Stdin)
			if !interactive && (review.Reviewer == "" || notesFile == "" || len(review.Verdicts) == 0) {
				return errors.New("give --reviewer, --notes and at least one --pass or --fail; or give none of them at a terminal, to be asked")
			}
			if notesFile != "" {
				if review.Notes, err = disk.Read(notesFile, record.MaxArtifactBytes); err != nil {
					return fmt.Errorf("--notes %w", err)
				}
			}
			return a.atDesk(asJSON, func(desk *author.Desk) error {
				if interactive {
					subject, err := desk.Subject(recordID(args[0]))
					if err == nil {
						err = subject.Interview(a.Stdin, a.Stderr, &review)
					}
					if err != nil {
						return err
					}
				}
				return desk.Review(cmd.Context(), recordID(args[0]), review)
			})
		},
	}
	verdict := func(met bool) func(string) error {
		return func(criterion string) error {
			review.Verdicts = append(review.Verdicts, author.Verdict{Criterion: criterion, Met: met})
			return nil
		}
	}
	flags := cmd.Flags()
	flags.StringVar(&review.Reviewer, "reviewer", "", "the `NAME` of the person who reviewed the output")
	flags.StringVar(&notesFile, "notes", "", "the `FILE` with their notes, which is kept as an artifact")
	flags.Func("pass", "the `TEXT` of a criterion that the output meets; may be repeated", verdict(true))
	flags.Func("fail", "the `TEXT` of a criterion that it does not meet; may be repeated", verdict(false))
	flags.BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}
