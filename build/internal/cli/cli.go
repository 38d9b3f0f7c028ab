// Package cli is the command line: flags in, text and exit codes out. It
// decides nothing about evidence.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/config"
	"github.com/reverify-dev/reverify/build/internal/term"
)

// Version is this program's version, in the semver form that manifests need.
const Version = "0.1.0"

// Env is the world of one run of the program.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Shipped holds what the binary carries: static/, and the verifier's source.
	Shipped fs.FS
	// Prebuilt holds the compiled verifier in a release build, and is nil otherwise.
	Prebuilt fs.FS
}

type app struct {
	Env
	repoFlag string
}

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return "exit status " + strconv.Itoa(int(c)) }

// refusal is an error that exits 1: the command ran, and its answer is no.
// Any other error exits 2.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// Run carries out one command line and returns its exit code.
func Run(ctx context.Context, args []string, env Env) int {
	root := (&app{Env: env}).rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintf(env.Stderr, "reverify: %s\n", term.CleanLines(err.Error()))
	if _, ok := errors.AsType[refusal](err); ok {
		return 1
	}
	return 2
}

// project returns the absolute folder that a command works on: --repo, or else
// the nearest folder, from the working directory up, that looks like a project.
func (a *app) project() (string, error) {
	if a.repoFlag != "" {
		if info, err := os.Stat(a.repoFlag); err != nil || !info.IsDir() {
			return "", fmt.Errorf("--repo %s: no such folder", a.repoFlag)
		}
		return filepath.Abs(a.repoFlag)
	}
	start, err := os.Getwd()
	if err != nil || holdsAny(start, "content", "verification") {
		return start, err
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if holdsAny(dir, config.Name, ".git") {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return start, nil
		}
	}
}

// configuredProject is project with its reverify.yaml, or the defaults.
func (a *app) configuredProject() (string, config.Config, error) {
	root, err := a.project()
	if err != nil {
		return "", config.Config{}, err
	}
	settings, err := config.Load(root)
	return root, settings, err
}

// untilInterrupted lets a command undo its work on Ctrl-C, rather than die.
func untilInterrupted(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(cmd.Context(), signals...)
}

func holdsAny(dir string, names ...string) bool {
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// parent makes a command that only holds others, and that refuses an unknown
// one rather than print its help and succeed.
func parent(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(children...)
	return cmd
}
