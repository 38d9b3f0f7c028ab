// Package run makes receipts: from a test command that it runs and measures,
// or from reports that exist already.
package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/config"
	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/testreport"
)

// Job is what a receipt is to be made for.
type Job struct {
	Root        string // the project's absolute path
	Dir         string // where the command runs, and what its paths are relative to
	SiteOutput  string // relative to Root; like verification/, it never makes the tree dirty
	Version     string // this program's
	ProfileName string
	Profile     config.Profile
	KeepReports bool

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// ErrInterrupted is returned when Ctrl-C stopped the command.
var ErrInterrupted = errors.New("interrupted; no receipt was written")

// sample is one run of the command.
type sample struct {
	proc.Result
	reports []*testreport.Report
	files   []rawReport
	tests   *receipt.Receipt
	hint    string // what to do about a missing report
}

// Result is a receipt that has been written.
type Result struct {
	Receipt *receipt.Receipt
	// Hint says what to do if the command gave no readable report.
	Hint string
}

// Run runs the profile's command and stores its receipt. A run that breaks
// still gets one, which says so; a command that cannot start does not.
func (j Job) Run(ctx context.Context) (Result, error) {
	project, status := j.project(), j.status(j.isReport)
	wanted := int(*cmp.Or(j.Profile.Samples, new(config.Samples(1))))
	var measured []proc.Result
	var worst *sample
	for len(measured) < wanted && (worst == nil || worst.isClean()) {
		if wanted > 1 {
			fmt.Fprintf(j.Stderr, "reverify: sample %d of %d\n", len(measured)+1, wanted)
		}
		s, err := j.sample(ctx, project)
		if err != nil {
			return Result{}, err
		}
		// The tests are those of the worst sample, so that repeating hides nothing.
		if measured = append(measured, s.Result); worst == nil || !s.isClean() || s.tests.Safety.Retries > worst.tests.Safety.Retries {
			worst = s
		}
	}
	r := worst.tests
	j.identify(r, project, status, j.commandLine())
	measure(r, measured)
	if len(measured) < wanted {
		r.Limitations = append(r.Limitations, fmt.Sprintf("Sample %d of %d did not pass, so no more were taken.", len(measured), wanted))
	}
	if err := j.keep(r, worst.files); err != nil {
		return Result{}, err
	}
	stored, err := j.store(r)
	return Result{stored, worst.hint}, err
}

func (s *sample) isClean() bool { return s.tests.Verdict().Correctness == receipt.Passed }

func (j Job) sample(ctx context.Context, project testreport.Project) (*sample, error) {
	before := j.snapshot()
	stdout := &capture{}
	result, err := proc.Run(ctx, proc.Command{Args: j.args(), Dir: j.Dir, Stdin: j.Stdin, Stdout: io.MultiWriter(stdout, j.Stdout), Stderr: j.Stderr})
	if flusher, ok := j.Stdout.(interface{ Flush() }); ok {
		flusher.Flush()
	}
	if result.Cancelled {
		return nil, ErrInterrupted
	} else if err != nil {
		return nil, err
	}
	s := &sample{Result: result}
	j.gather(s, before, stdout.Bytes())
	if result.Signal != "" {
		s.reports = append(s.reports, testreport.Broken(commandName, "the command was ended by a signal: "+result.Signal))
	} else {
		s.reports = withExitCode(s.reports, result.ExitCode)
	}
	s.tests, err = testreport.Merge(s.reports, project)
	return s, err
}

// commandName stands for the command where it is at fault and no test is.
const commandName = "(test command)"

// withExitCode adds the failure that reports cannot show: the command failed, yet they are clean.
func withExitCode(reports []*testreport.Report, exitCode int) []*testreport.Report {
	if exitCode == 0 || slices.ContainsFunc(reports, func(r *testreport.Report) bool { return !r.Clean() }) {
		return reports
	}
	return append(reports, testreport.Broken(commandName, fmt.Sprintf("the command exited with status %d, but its report shows no failure", exitCode)))
}

// capture keeps output up to just past the size of the largest report.
type capture struct{ bytes.Buffer }

func (c *capture) Write(data []byte) (int, error) {
	c.Buffer.Write(data[:min(len(data), testreport.MaxBytes+1-c.Len())])
	return len(data), nil
}

func (j Job) args() []string {
	switch command := j.Profile.Command; {
	case command.Shell == "":
		return command.Args
	case runtime.GOOS == "windows":
		return []string{"cmd", "/C", command.Shell}
	default:
		return []string{"sh", "-c", command.Shell}
	}
}

// commandLine is the command as one would type it at the top of the project.
func (j Job) commandLine() string {
	line := j.Profile.Command.Shell
	for _, arg := range j.Profile.Command.Args {
		line += " " + quote(arg)
	}
	if line = strings.TrimSpace(line); j.Dir != j.Root {
		return "cd " + quote(j.name(j.Dir)) + " && " + line
	}
	return line
}

func quote(arg string) string {
	if arg != "" && !strings.ContainsAny(arg, " \t\n'\"`$&|;<>()*?[]{}#~!") {
		return arg
	}
	return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
}

// ExitCode is 2 for a broken run, 1 for failed tests or budgets, and otherwise
// 0. A verdict of no_confidence alone, as for want of a budget, stops nothing.
func ExitCode(v receipt.Verdict) int {
	switch {
	case v.Correctness == receipt.NoConfidence:
		return 2
	case v.Overall == receipt.Failed:
		return 1
	}
	return 0
}
