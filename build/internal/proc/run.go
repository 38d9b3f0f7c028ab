// Package proc runs a command as a tree of processes that can be measured and
// stopped as one, and says which process and what kind of machine this is.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// Command is a program to run. No shell reads it.
type Command struct {
	Args []string
	Dir  string
	Env  []string // added to this process's environment
	// Stdin may be nil. A terminal is not handed on, since a process outside
	// the foreground group would be suspended on reading it.
	Stdin io.Reader
	// Stdout and Stderr may be nil. If they differ they are written concurrently.
	Stdout, Stderr io.Writer
	Timeout        time.Duration // 0 for none
}

// Result is how a command ended, and what it used.
type Result struct {
	ExitCode  int    // 128 plus the signal's number if one ended it, as in a shell
	Signal    string // such as "killed"; empty if it exited
	TimedOut  bool
	Cancelled bool // by the context, or by Ctrl-C
	// Leftovers is the number of processes that outlived the command and were stopped.
	Leftovers int
	Started   time.Time
	Wall      time.Duration
	Usage
}

// Succeeded reports whether the command ran to its own end and exited 0.
func (r Result) Succeeded() bool { return r.ExitCode == 0 && !r.TimedOut && !r.Cancelled }

// Run runs a command to its end. The time limit, the context and an interrupt
// each stop the whole tree. When the command ends by itself, what remains of
// its process group is stopped; a daemon that left the group is let be.
//
// An error means that it could not start, or that its output could not be
// written. A failing command is only a Result.
func Run(ctx context.Context, c Command) (Result, error) {
	// A terminal's Ctrl-C does not reach another process group.
	ctx, release := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer release()
	// Linux kills the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cmd, err := c.prepare()
	if err != nil {
		return Result{}, err
	}
	cmd.SysProcAttr = ownGroup()
	streams, err := connect(cmd, c)
	if err != nil {
		return Result{}, err
	}
	defer streams.close()
	result := Result{Started: time.Now()}
	if err := cmd.Start(); err != nil {
		return Result{}, startError(c, err)
	}
	streams.start()
	tree := watch(cmd.Process.Pid)
	defer tree.group.release()

	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // all that it says is in ProcessState
		result.Wall = time.Since(result.Started)
	}()
	result.TimedOut, result.Cancelled = follow(ctx, tree, c.Timeout, exited)
	if result.TimedOut || result.Cancelled {
		tree.stop(true)
		<-exited
	} else if tree.sample(); len(tree.members) > 0 {
		streams.linger()
		result.Leftovers = tree.stop(false)
	}
	result.ExitCode, result.Signal = exitStatus(cmd.ProcessState)
	result.Usage = tree.usage(cmd.ProcessState)
	return result, streams.finish()
}

// follow samples the tree until there is a reason to stop. The first samples
// come quickly, so that a short command is seen at all.
func follow(ctx context.Context, tree *tree, limit time.Duration, exited <-chan struct{}) (timedOut, cancelled bool) {
	var deadline <-chan time.Time
	if limit > 0 {
		deadline = time.After(limit)
	}
	for pause := time.Millisecond; ; pause = min(2*pause, SampleInterval) {
		tree.sample()
		select {
		case <-exited:
			return false, false
		case <-deadline:
			return true, false
		case <-ctx.Done():
			return false, true
		case <-time.After(pause):
		}
	}
}

func (c Command) prepare() (*exec.Cmd, error) {
	if len(c.Args) == 0 {
		return nil, errors.New("no command to run")
	}
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	return cmd, nil
}

func startError(c Command, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot start %q: %w", c.Args[0], err)
}

func exitStatus(state *os.ProcessState) (code int, signal string) {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), status.Signal().String()
	}
	return state.ExitCode(), ""
}
