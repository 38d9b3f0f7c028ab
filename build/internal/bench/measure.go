package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// How often each side of a row runs. Short work varies more.
const (
	fewRuns  = 5
	manyRuns = 21
)

// sample is one run, or the medians of several.
type sample struct{ seconds, peakBytes float64 }

func (s sample) time() figure   { return seconds(s.seconds) }
func (s sample) memory() figure { return megabytes(s.peakBytes) }

type trial func() (sample, error)

// inTurn alternates between the trials, so that a busy moment slows them alike, and gives each one's medians.
func inTurn(runs int, trials ...trial) ([]sample, error) {
	times, peaks := make([][]float64, len(trials)), make([][]float64, len(trials))
	for range runs {
		for i, try := range trials {
			s, err := try()
			if err != nil {
				return nil, err
			}
			times[i], peaks[i] = append(times[i], s.seconds), append(peaks[i], s.peakBytes)
		}
	}
	medians := make([]sample, len(trials))
	for i := range medians {
		slices.Sort(times[i])
		slices.Sort(peaks[i])
		medians[i] = sample{times[i][runs/2], peaks[i][runs/2]}
	}
	return medians, nil
}

// command must exit 0, so that no figure comes from work that stopped early.
type command struct {
	dir  string
	args []string
}

// run goes by way of a fresh copy of this program, since Linux counts a
// parent's peak memory towards its child's.
func (c command) run() (s sample, err error) {
	self, err := os.Executable()
	if err != nil {
		return s, err
	}
	out, err := output(c.dir, nil, append([]string{self, stopwatchFlag}, c.args...)...)
	if err == nil {
		_, err = fmt.Sscan(out, &s.seconds, &s.peakBytes)
	}
	return s, err
}

const stopwatchFlag = "-stopwatch"

// stopwatch runs a program, discards its output, and prints its time and peak memory.
func stopwatch(args []string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%.200s: %w", strings.Join(args, " "), err)
	}
	fmt.Println(time.Since(start).Seconds(), peakBytes(cmd.ProcessState))
	return nil
}

// output runs a program apart from the developer's own settings.
func output(dir string, stdin []byte, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(stdin), &stderr
	// With extra certificates, Node would spend its start-up on loading them.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "NODE_") || strings.HasPrefix(entry, "GIT_") || strings.HasPrefix(entry, "REVERIFY_")
	})
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%.2000s", err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

// installed reports whether a baseline is there, and prints a row to say so if not.
func installed(program, work string) bool {
	_, err := exec.LookPath(program)
	if err != nil {
		printUnmeasured(work, program+" is not installed")
	}
	return err == nil
}
