package author

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

// Run is an agent's command, to be run where the recipe was installed.
type Run struct {
	Args         []string
	AgentVersion string
	Input        string // a file for stdin; "" for the recipe's example
	OutputFile   string // where, below that folder, the result appears; "" for stdout
	Timeout      time.Duration
}

// execute runs the agent, and gives the lines for the command log.
func (d *Desk) execute(ctx context.Context, keep *keeper, dir string, r *recipe.Recipe, run *Run) (log string, err error) {
	next := keep.draft
	input, args := r.Files[recipe.InputFile], append([]string{}, run.Args...)
	next.Fixture = r.Dir + "/" + recipe.InputFile
	if run.Input != "" {
		if input, err = disk.Read(run.Input, record.MaxArtifactBytes); err != nil {
			return "", fmt.Errorf("--input %w", err)
		}
		next.Fixture = keep.text(filepath.ToSlash(run.Input))
	}
	if filepath.Base(args[0]) != args[0] { // the user means it from where they stand
		if args[0], err = filepath.Abs(args[0]); err != nil {
			return "", err
		}
	}
	outputPath := run.OutputFile
	if !filepath.IsAbs(outputPath) {
		outputPath = filepath.Join(dir, outputPath)
	}
	before, _ := os.Lstat(outputPath) // mostly there is nothing yet

	var stdout, stderr capture
	result, err := proc.Run(ctx, proc.Command{Args: args, Dir: dir, Stdin: bytes.NewReader(input), Stdout: &stdout, Stderr: &stderr, Timeout: run.Timeout})
	if err != nil {
		return "", fmt.Errorf("%w; no record was made", err)
	} else if result.Cancelled {
		return "", errors.New("interrupted; no record was made")
	}
	ending, output := describeEnding(result, run.Timeout), &stdout
	next.kind, next.Stages.Execution = "execution", stage.Passing
	if !result.Succeeded() {
		next.Stages.Execution = stage.Failing
		next.Notes = append(next.Notes, "The command "+ending+".")
		d.warnOfRelativeArgs(run.Args[1:])
	}
	if run.OutputFile != "" {
		if output, err = readOutput(outputPath, before); err != nil {
			next.Stages.Execution = stage.Failing
			next.Notes = append(next.Notes, keep.text(fmt.Sprintf("The output is empty, since the command left no result in %s: %v.", run.OutputFile, err)))
		}
	}
	next.Command, next.AgentVersion = keep.text(shellWords(run.Args)), keep.text(run.AgentVersion)
	next.ExitCode = new(int(min(uint32(result.ExitCode), 255))) // Windows has wider ones
	keep.artifact(record.InputFile, input, false)
	keep.artifact(record.Stdout, stdout.data, stdout.overflowed)
	keep.artifact(record.Stderr, stderr.data, stderr.overflowed)
	keep.artifact(record.OutputFile, output.data, output.overflowed)
	next.Notes = append(next.Notes, contractNote(r.Contract, next.content[record.OutputFile]))
	return fmt.Sprintf("\n$ %s\nIt ran in that folder, with the input on stdin and a limit of %s.\nAfter %s it %s.\n",
		shellWords(run.Args), run.Timeout, result.Wall.Round(time.Millisecond), ending), nil
}

func describeEnding(result proc.Result, limit time.Duration) string {
	switch {
	case result.TimedOut:
		return fmt.Sprintf("timed out, and was stopped at the time limit of %s", limit)
	case result.Signal != "":
		return "was ended by a signal (" + result.Signal + ")"
	}
	return fmt.Sprintf("exited with %d", result.ExitCode)
}

func (d *Desk) warnOfRelativeArgs(args []string) {
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() && !filepath.IsAbs(arg) {
			d.warn("the command ran in a temporary folder, where %s is not the file that is here; give its absolute path", arg)
		}
	}
}

// readOutput reads the file that the command was to write. One that was there
// before, such as the installed example, is not the command's result.
func readOutput(name string, before fs.FileInfo) (*capture, error) {
	output := &capture{}
	info, err := os.Lstat(name)
	switch {
	case err != nil:
		return output, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return output, errors.New("it is not a regular file")
	case before != nil && os.SameFile(before, info) && before.ModTime().Equal(info.ModTime()) && before.Size() == info.Size():
		return output, errors.New("that file was there before, and was not written")
	}
	file, err := os.Open(name)
	if err != nil {
		return output, errors.Unwrap(err)
	}
	defer file.Close()
	_, err = io.Copy(output, io.LimitReader(file, captureBytes+1))
	return output, err
}

func contractNote(contract *recipe.Contract, output []byte) string {
	const caveat = " That concerns its form alone, and is not an outcome review."
	faults := contract.Check(artifactNames[record.OutputFile], output)
	if len(faults) == 0 {
		return "The output meets the recipe's output contract." + caveat
	}
	var details []string
	for _, fault := range faults[:min(len(faults), 5)] {
		details = append(details, fault.Detail)
	}
	if more := len(faults) - len(details); more > 0 {
		details = append(details, fmt.Sprintf("and %d more", more))
	}
	return "The output does not meet the recipe's output contract: " + strings.Join(details, "; ") + "." + caveat
}

// shellWords shows a command as it could be typed.
func shellWords(args []string) string {
	needsQuotes := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-", r)
	}
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; arg == "" || strings.ContainsFunc(arg, needsQuotes) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
