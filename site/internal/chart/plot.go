// Package chart works out where things go in the site's drawings. The layouts
// write the SVG, and so escape its text like any other.
package chart

import (
	"fmt"
	"math"
	"strings"

	"github.com/reverify-dev/reverify/core/receipt"
)

// The plotting area, within a viewBox of 320 by 130.
const left, right, top, bottom = 4.0, 316.0, 20.0, 108.0

// Plot is a chart with one place for each run.
type Plot struct {
	Title       string
	Scale       string // what the top of the chart stands for
	First, Last string // the days of its ends
	Boxes       []Box
	Dots        []Dot
	Line, Limit string // SVG path data
}

// Box is one part of a stacked bar.
type Box struct {
	X, Y, Width, Height float64
	Class, Tip          string
}

// Dot is one measurement.
type Dot struct {
	X, Y       float64
	Class, Tip string
}

func round(x float64) float64 { return math.Round(x*10) / 10 }

func newPlot(title string, first, last *receipt.Run) Plot {
	day := func(run *receipt.Run) string { return run.Receipt.Time().UTC().Format("2 Jan 2006") }
	return Plot{Title: title, First: day(first), Last: day(last)}
}

// Counts stacks each run's tests by outcome. It draws numbers and not shares,
// so a run that lost tests is visibly shorter.
func Counts(runs []*receipt.Run) Plot {
	plot, most := newPlot("Tests", runs[0], runs[len(runs)-1]), 1.0
	for _, run := range runs {
		most = max(most, run.Receipt.Outcome.Total+run.Receipt.Outcome.OperationalFailures)
	}
	plot.Scale = fmt.Sprintf("%.0f", most)
	step := (right - left) / float64(len(runs))
	width := min(step*0.7, 28)
	for i, run := range runs {
		o, y := run.Receipt.Outcome, bottom
		for j, n := range []float64{o.Passed, o.Skipped, o.Failed, o.OperationalFailures} {
			if n == 0 {
				continue
			}
			// One failure among thousands must still be seen.
			height := max(n/most*(bottom-top), 3)
			y -= height
			class := []string{"passed", "skipped", "failed", "broken"}[j]
			x := left + step*(float64(i)+0.5) - width/2
			plot.Boxes = append(plot.Boxes, Box{round(x), round(y), round(width), round(height), class, fmt.Sprintf("%s: %.0f %s", run.Name, n, class)})
		}
	}
	return plot
}

// Trend draws a metric from zero, with its budget where that is near enough to
// leave the measurements readable.
func Trend(metric receipt.Metric, points []receipt.Point) (plot Plot, measured bool) {
	plot = newPlot(metric.Label(), points[0].Run, points[len(points)-1].Run)
	most := math.SmallestNonzeroFloat64
	for _, point := range points {
		if point.Observed != nil {
			most, measured = max(most, *point.Observed), true
		}
	}
	near := 3 * most
	for _, point := range points {
		if point.Maximum != nil && *point.Maximum <= near {
			most = max(most, *point.Maximum)
		}
	}
	plot.Scale = metric.Format(most)
	step := (right - left) / float64(len(points))
	height := func(value float64) float64 { return round(bottom - value/most*(bottom-top)) }
	var line, limit strings.Builder
	command := "M"
	for i, point := range points {
		x := left + step*(float64(i)+0.5)
		if point.Maximum != nil && *point.Maximum <= most {
			fmt.Fprintf(&limit, "M%v %vh%v", round(x-step/2), height(*point.Maximum), round(step))
		}
		if point.Observed == nil {
			command = "M" // what was not measured is a gap
			continue
		}
		dot := Dot{round(x), height(*point.Observed), classOf(point.Status), point.Run.Name + ": " + metric.Format(*point.Observed)}
		fmt.Fprintf(&line, "%s%v %v", command, dot.X, dot.Y)
		plot.Dots, command = append(plot.Dots, dot), "L"
	}
	plot.Line, plot.Limit = line.String(), limit.String()
	return plot, measured
}

func classOf(budget receipt.Status) string {
	if budget == receipt.Failed {
		return "failed"
	}
	return "fill"
}

// Bar is a measurement and its maximum, in percent of the bar's width.
type Bar struct {
	Value, Limit float64
	Class        string
}

// Budget gives nil unless there is both a measurement and a maximum.
func Budget(budget receipt.BudgetResult) *Bar {
	if budget.Observed == nil || budget.Maximum == nil {
		return nil
	}
	most := max(*budget.Observed, *budget.Maximum)
	if most == 0 {
		return &Bar{0, 0, classOf(budget.Status)}
	}
	// A sliver shows that little was used, where nothing would suggest that nothing was measured.
	return &Bar{max(round(*budget.Observed/most*100), min(*budget.Observed, 1)), round(*budget.Maximum / most * 100), classOf(budget.Status)}
}
