package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/build/internal/workbench"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (a *app) perfCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:     "perf",
		Short:   "Keep timings and sizes, tied to the code and the machine class",
		Example: "  reverify perf record parse --fixture testdata/big.json -- bin/tool testdata/big.json\n  reverify perf list",
	}, a.perfRecordCommand(), a.perfListCommand())
}

func (a *app) perfRecordCommand() *cobra.Command {
	var timed workbench.Timed
	var sizes []string
	cmd := a.onBench(&cobra.Command{
		Use:   "record NAME (--fixture PATH -- COMMAND... | --size [LABEL=]PATH...)",
		Short: "Time a command, or measure the bytes under some paths",
		Long: `Run a command once cold, then through its warm-up, then once for each sample. It finds
the fixture's path in REVERIFY_FIXTURE. If a run fails, the receipt says so and the exit
code is 1. With --size, store the bytes under each path, by its label and not the path.`,
		Example: `  reverify perf record parse --fixture testdata/big.json --samples 20 -- bin/tool testdata/big.json
  reverify perf record caches --size build="$(go env GOCACHE)" modules=node_modules`,
		Args: func(cmd *cobra.Command, args []string) error {
			if sizes != nil && len(args) > 0 && cmd.ArgsLenAtDash() < 0 {
				return nil
			}
			return nameThenCommand(true)(cmd, args)
		},
	}, func(c benchCall) (err error) {
		var p journal.Performance
		if c.cmd.ArgsLenAtDash() < 0 {
			p, err = c.recordSizes(append(sizes, c.args[1:]...))
		} else {
			p, err = c.recordTiming(timed)
		}
		if err != nil {
			return err
		}
		if err := c.result(p, func() { c.tellPerformance([]journal.Performance{p}) }); err != nil || p.Timing == nil || p.Timing.Errors == 0 {
			return err
		}
		return refusal{fmt.Errorf("%d of the runs failed or timed out; %s records that", p.Timing.Errors, p.ID)}
	})
	flags := cmd.Flags()
	flags.StringVar(&timed.Fixture, "fixture", "", "the file or folder at `PATH` that the command works on")
	flags.IntVar(&timed.Samples, "samples", 10, "time `N` warm runs")
	flags.IntVar(&timed.Warmup, "warmup", 0, "make `N` untimed runs after the cold one")
	flags.DurationVar(&timed.Timeout, "timeout", 30*time.Minute, "stop a run after this `TIME`")
	flags.StringArrayVar(&sizes, "size", nil, "measure `[LABEL=]PATH`, and any further arguments")
	for _, other := range []string{"fixture", "samples", "warmup", "timeout"} {
		cmd.MarkFlagsMutuallyExclusive("size", other)
	}
	return cmd
}

func (c benchCall) recordTiming(request workbench.Timed) (p journal.Performance, err error) {
	if request.Fixture == "" || request.Timeout <= 0 {
		return p, errors.New("timing a command needs --fixture PATH, and a --timeout of more than zero")
	}
	if request.Fixture, err = c.existingPath(request.Fixture); err != nil {
		return p, err
	}
	progress := term.StartProgress(c.Stderr, "Timing")
	defer progress.Stop()
	request.Name, request.Command, request.Dir, request.Stderr = c.args[0], c.args[1:], cmp.Or(c.repoFlag, "."), c.Stderr
	request.Progress = func(run, of int) { progress.Set(fmt.Sprintf("Timing run %d of %d", run, of)) }
	return c.RecordTiming(c.cmd.Context(), request)
}

func (c benchCall) recordSizes(typed []string) (p journal.Performance, err error) {
	var paths []workbench.Sized
	for _, text := range typed {
		var sized workbench.Sized
		// A path may itself hold "=".
		if _, err := os.Lstat(text); err != nil && strings.Contains(text, "=") {
			sized.Label, text, _ = strings.Cut(text, "=")
		}
		if sized.Path, err = c.existingPath(text); err != nil || text == "" {
			return p, errors.Join(err, errors.New("--size needs a path"))
		}
		paths = append(paths, sized)
	}
	progress := term.StartProgress(c.Stderr, "Measuring")
	defer progress.Stop()
	return c.RecordSizes(c.args[0], paths)
}

func (a *app) perfListCommand() *cobra.Command {
	return a.onBench(&cobra.Command{
		Use: "list", Short: "List the measurements, each current or stale", Example: "  reverify perf list", Args: cobra.NoArgs,
	}, func(c benchCall) error {
		all, err := c.Performance()
		if err != nil {
			return err
		}
		return c.result(map[string]any{"receipts": all}, func() { c.tellPerformance(all) })
	})
}

func (c benchCall) tellPerformance(all []journal.Performance) {
	rows := [][]string{{"RECEIPT", "NAME", "MEASURED", "LABEL"}}
	for _, p := range all {
		rows = append(rows, []string{p.ID, p.Name, measuredText(p), labelText(p.Label)})
	}
	c.table(rows, `There are no measurements. "reverify perf record --help" says how to take one.`)
}

func measuredText(p journal.Performance) string {
	var parts []string
	add := func(label string, metric receipt.Metric, value *float64) {
		if value != nil {
			parts = append(parts, label+" "+metric.Format(*value))
		}
	}
	for _, size := range p.Sizes {
		add(size.Label+":", receipt.PeakRSSBytes, new(float64(size.Bytes)))
	}
	if t := p.Timing; t != nil {
		add("cold", receipt.WallMS, &t.ColdMS)
		add("p50", receipt.WallMS, &t.P50MS)
		add("p95", receipt.WallMS, &t.P95MS)
		add("max", receipt.WallMS, &t.MaxMS)
		add("CPU", receipt.CPUMS, t.CPUMS)
		add("memory", receipt.PeakRSSBytes, t.PeakRSSBytes)
		if t.Errors > 0 {
			parts = append(parts, fmt.Sprintf("errors %d", t.Errors))
		}
	}
	return strings.Join(parts, ", ")
}
