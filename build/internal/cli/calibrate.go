package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/journal"
)

func (a *app) calibrateCommand() *cobra.Command {
	var last bool
	cmd := a.onBench(&cobra.Command{
		Use:   "calibrate",
		Short: "Ask which kinds of change came before failures in this repository",
		Long: `Join each receipt, record and closure to the change that its commit made, and store
the result. It is a hint where to look, and changes no verdict.`,
		Example: "  reverify calibrate\n  reverify calibrate --last",
		Args:    cobra.NoArgs,
	}, func(c benchCall) error {
		get := c.Calibrate
		if last {
			get = c.LastCalibration
		}
		progress := term.StartProgress(c.Stderr, "Measuring commits")
		calibration, err := get()
		if progress.Stop(); err != nil {
			return err
		} else if calibration == nil {
			return refusal{errors.New(`there is no calibration yet; "reverify calibrate" makes one`)}
		}
		return c.result(calibration, func() { c.tellCalibration(calibration) })
	})
	cmd.Flags().BoolVar(&last, "last", false, "show the stored calibration and whether it is stale, and store nothing")
	return cmd
}

func (c benchCall) tellCalibration(calibration *journal.Calibration) {
	c.say("%s [%s]", calibration.ID, labelText(calibration.Label))
	rows := [][]string{{"FEATURE", "OUTCOMES", "FAILURE RATE", "95% INTERVAL", "DIRECTION", "STATE"}}
	for _, f := range calibration.Features {
		if f.Outcomes > 0 {
			rows = append(rows, []string{f.Name, strconv.Itoa(f.Outcomes), fmt.Sprintf("%.4f", *f.FailureRate),
				fmt.Sprintf("%.4f to %.4f", f.Interval.Low, f.Interval.High), f.Direction, f.State})
		}
	}
	c.table(rows, "Insufficient: there is no outcome to learn from. Keep receipts of clean commits under verification/receipts/.")
	uncounted := map[string]int{}
	for _, o := range calibration.Observations {
		if o.Excluded != "" {
			uncounted["Excluded as "+string(o.Excluded)]++
		} else if o.Stale {
			uncounted["Stale, since "+o.StaleReason]++
		}
	}
	for _, why := range slices.Sorted(maps.Keys(uncounted)) {
		c.say("%s: %d", why, uncounted[why])
	}
}
