package receipt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// Metric names something that can have a budget.
type Metric string

// The metrics. The first four decide performance, and the rest safety.
const (
	WallMS              Metric = "wall_ms"
	CPUMS               Metric = "cpu_ms"
	PeakRSSBytes        Metric = "peak_rss_bytes"
	PeakProcesses       Metric = "peak_processes"
	FixedWaitMS         Metric = "fixed_wait_ms"
	LiveNetworkRequests Metric = "live_network_requests"
	Retries             Metric = "retries"
)

const performanceMetrics = 4

var (
	metrics      = []Metric{WallMS, CPUMS, PeakRSSBytes, PeakProcesses, FixedWaitMS, LiveNetworkRequests, Retries}
	metricLabels = []string{"wall time", "CPU time", "peak memory", "peak processes", "fixed waits", "live network requests", "retries"}
)

// Label is the metric's name for people, such as "wall time".
func (m Metric) Label() string {
	if i := slices.Index(metrics, m); i >= 0 {
		return metricLabels[i]
	}
	return string(m)
}

// Format writes a value of the metric for people, such as "13.8 s" or "793 MiB".
func (m Metric) Format(value float64) string {
	if value < 0 {
		return "-" + m.Format(-value)
	}
	isTime := strings.HasSuffix(string(m), "_ms")
	switch {
	case isTime && value >= 120_000:
		return threeDigits(value/60_000) + " min"
	case isTime && value >= 1000:
		return threeDigits(value/1000) + " s"
	case isTime:
		return threeDigits(value) + " ms"
	case m != PeakRSSBytes:
		return number(value)
	}
	units := []string{" B", " KiB", " MiB", " GiB", " TiB"}
	for value >= 1024 && len(units) > 1 {
		value, units = value/1024, units[1:]
	}
	return threeDigits(value) + units[0]
}

func threeDigits(value float64) string {
	decimals := 0
	for limit := 100.0; value < limit && decimals < 2; limit /= 10 {
		decimals++
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'f', decimals, 64), 64)
	return number(rounded)
}

func number(value float64) string { return string(jsjson.AppendNumber(nil, value)) }

// reading is all that a receipt says about one metric.
type reading struct {
	metric            Metric
	observed, maximum *float64
	coverage          Coverage
	samples           *[]float64
	threshold         float64 // the least change that counts
}

// readings lists the metrics in the order that bundles do.
func (r *Receipt) readings() []reading {
	m, limit, change := &r.Metrics, r.Budgets.Maxima, r.Budgets.Regression
	return []reading{
		{WallMS, new(m.WallMS), limit.WallMS, Complete, &m.Samples.WallMS, change.WallAbsoluteMS},
		{CPUMS, m.CPUMS, limit.CPUMS, m.Coverage.CPU, m.Samples.CPUMS, change.CPUAbsoluteMS},
		{PeakRSSBytes, m.PeakRSSBytes, limit.PeakRSSBytes, m.Coverage.RSS, m.Samples.PeakRSSBytes, change.PeakRSSAbsoluteBytes},
		{PeakProcesses, m.PeakProcesses, limit.PeakProcesses, m.Coverage.ProcessTree, nil, change.PeakProcessesAbsolute},
		{FixedWaitMS, r.Safety.FixedWaitMS, limit.FixedWaitMS, m.Coverage.FixedWaits, nil, 0},
		{LiveNetworkRequests, r.Safety.LiveNetworkRequests, limit.LiveNetworkRequests, m.Coverage.Network, nil, 0},
		{Retries, new(r.Safety.Retries), limit.Retries, Complete, nil, 0},
	}
}

func (m reading) sampleCount() int {
	switch {
	case m.samples != nil:
		return len(*m.samples)
	case m.observed != nil:
		return 1
	}
	return 0
}
