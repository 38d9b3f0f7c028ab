// Bench measures bin/reverify against its baselines, on inputs that it makes up
// from fixed seeds, and prints a Markdown table. "make bench" runs it from the
// checkout's top; content/docs/speed.md gives the method.
//
// Its arguments name the groups of rows to measure, and none means all. It
// leaves the inputs in the folder that BENCH_KEEP names, for a profiler.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

type group struct {
	name    string
	measure func(b *bench) error
}

var groups = []group{
	{"build", (*bench).build},
	{"serve", (*bench).serve},
	{"check", (*bench).check},
	{"ingest", (*bench).ingest},
	{"browser", (*bench).browser},
	{"download", (*bench).download},
	{"pages", (*bench).morePages},
	{"records", (*bench).moreRecords},
	{"receipts", (*bench).moreReceipts},
	{"commits", (*bench).moreCommits},
	{"tests", (*bench).moreTests},
	{"transcripts", (*bench).transcripts},
}

// bench is what a group works with.
type bench struct {
	program string // bin/reverify
	dir     string // the group's own, and empty at first
}

func main() {
	var err error
	if args := os.Args[1:]; len(args) > 1 && args[0] == stopwatchFlag {
		err = stopwatch(args[1:])
	} else {
		err = measure(args)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measure(only []string) error {
	var names []string
	for _, g := range groups {
		names = append(names, g.name)
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no group %q; there are: %s", name, strings.Join(names, " "))
		}
	}
	program, err := filepath.Abs("bin/reverify")
	if _, missing := os.Stat(program); err != nil || missing != nil {
		return errors.New(`there is no bin/reverify; run "make bench" at the checkout's top`)
	}
	keep := os.Getenv("BENCH_KEEP")
	scratch, err := os.MkdirTemp(keep, "reverify-bench-")
	if err != nil {
		return err
	}
	if keep == "" {
		defer os.RemoveAll(scratch)
	}
	fmt.Printf("%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Println("| Work | Ours | Baseline | Ratio | Target | Met |\n|---|--:|---|--:|--:|---|")
	var failures []error
	for _, g := range groups {
		if len(only) > 0 && !slices.Contains(only, g.name) {
			continue
		}
		b := &bench{program, filepath.Join(scratch, g.name)}
		if err := cmp.Or(os.Mkdir(b.dir, 0o755), g.measure(b)); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", g.name, err))
		}
	}
	return errors.Join(failures...)
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) reverify(dir string, args ...string) command {
	return command{dir: dir, args: append([]string{b.program}, args...)}
}

// setAside moves an earlier output away. Deleting it would slow the next run
// by seconds, since ext4 avoids the inodes that it has just freed.
func (b *bench) setAside(output string) error {
	if _, err := os.Stat(output); err != nil {
		return nil
	}
	aside, err := os.MkdirTemp(b.dir, ".old-")
	return cmp.Or(err, os.Rename(output, filepath.Join(aside, "public")))
}

// publish builds a project into a folder that is not there yet.
func (b *bench) publish(project string, flags ...string) trial {
	return func() (sample, error) {
		if err := b.setAside(filepath.Join(project, "public")); err != nil {
			return sample{}, err
		}
		return b.reverify(project, append([]string{"build"}, flags...)...).run()
	}
}
