package run

import (
	"fmt"
	"slices"
	"time"

	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/core/receipt"
)

// measure sets a receipt's metrics from the samples: times are their median,
// and peaks their highest. What one sample did not measure stays null.
func measure(r *receipt.Receipt, samples []proc.Result) {
	var wall, cpu, rss, processes series
	leftovers := 0
	for _, s := range samples {
		note(&wall, &s.Wall, time.Millisecond, proc.Complete)
		note(&cpu, s.CPU, time.Millisecond, s.CPUCoverage)
		note(&rss, s.PeakRSS, 1, s.RSSCoverage)
		note(&processes, s.PeakProcesses, 1, s.TreeCoverage)
		leftovers = max(leftovers, s.Leftovers)
	}
	m := &r.Metrics
	m.WallMS, m.Samples.WallMS = median(wall.values), wall.values
	m.CPUMS, m.Samples.CPUMS, m.Coverage.CPU = cpu.summarize(median)
	m.PeakRSSBytes, m.Samples.PeakRSSBytes, m.Coverage.RSS = rss.summarize(slices.Max)
	m.PeakProcesses, _, m.Coverage.ProcessTree = processes.summarize(slices.Max)
	if leftovers > 0 {
		r.Limitations = append(r.Limitations, fmt.Sprintf("Processes outlived the command and were stopped: %d.", leftovers))
	}
}

type series struct {
	values           []float64
	partial, missing bool
}

func note[N int | int64 | time.Duration](s *series, value *N, unit N, coverage proc.Coverage) {
	if value == nil {
		s.missing = true
		return
	}
	const precision = 1000 // microseconds are enough
	s.values = append(s.values, float64(int64(float64(*value)/float64(unit)*precision))/precision)
	s.partial = s.partial || coverage != proc.Complete
}

func (s series) summarize(by func([]float64) float64) (*float64, *[]float64, receipt.Coverage) {
	switch {
	case s.missing:
		return nil, nil, receipt.Missing
	case s.partial:
		return new(by(s.values)), &s.values, receipt.Partial
	}
	return new(by(s.values)), &s.values, receipt.Complete
}

// median takes the higher of two middle values, so it is always one that was measured.
func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
