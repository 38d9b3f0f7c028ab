package site

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/site/internal/chart"
)

// A receipt may list a quarter of a million tests. Its page lists those that
// have something to tell, and fills up with others.
const (
	marksPerTest    = 8
	mostTellingRows = 100
	fewestRows      = 25
	mostIndexed     = 2000
	trendRuns       = 60
)

// receiptPage is the data of a receipt's own page.
type receiptPage struct{ *core.Receipt }

func (r receiptPage) searchText(*view) string {
	var text strings.Builder
	text.WriteString(r.Name + " " + r.Bundle.Subject.Repository.Revision + " " + r.Bundle.Subject.Runner.Command)
	for _, sentence := range r.Run.Sentences() {
		text.WriteString(" " + sentence.Text)
		for _, test := range sentence.Tests[:min(len(sentence.Tests), mostTellingRows)] {
			text.WriteString(" " + test.ID)
		}
	}
	for i, test := range byInterest(r.Bundle.Receipt.Results(), nil) {
		if i == mostIndexed {
			break
		}
		text.WriteString(" " + test.ID + " " + test.Signature)
	}
	return text.String()
}

// receiptView is a receipt as layouts see it.
type receiptView struct {
	*core.Receipt
	Site *model
	Why  receipt.Explanation
}

// Receipt finds a receipt by its name.
func (s *model) Receipt(name string) (*receiptView, error) {
	found := cmp.Or(s.receipts[name], s.receipts[strings.TrimSuffix(name, ".json")])
	if found == nil {
		return nil, layoutRefusal(fmt.Sprintf("there is no valid receipt %q; its name is its path below verification/receipts/, without .json", name))
	}
	return &receiptView{found, s, found.Bundle.Explain()}, nil
}

func (r *receiptView) URL() string { return pageURL("receipts", r.Name) }

// Previous is the run before, or nil.
func (r *receiptView) Previous() *core.Receipt {
	if r.Run.Previous == nil {
		return nil
	}
	return r.Site.receipts[r.Run.Previous.Name]
}

// Radius is the blast radius, laid out.
func (r *receiptView) Radius() chart.Graph { return chart.BlastRadius(r.Bundle.BlastRadius) }

// Bar draws a measurement against its maximum.
func (r *receiptView) Bar(budget receipt.BudgetResult) *chart.Bar { return chart.Budget(budget) }

type testRow struct {
	receipt.TestResult
	Status, Marks template.HTML
}

type testTable struct {
	Rows   []testRow
	Others int // left out
}

// Tests is the table of tests, each with its recent history.
func (r *receiptView) Tests() testTable {
	eventful := map[string]bool{}
	runs := r.Run.Series.Runs[:slices.Index(r.Run.Series.Runs, r.Run)+1]
	runs = runs[max(len(runs)-marksPerTest, 0):]
	for _, run := range runs {
		bundle := r.Site.receipts[run.Name].Bundle
		for _, failure := range bundle.Taxonomy.StableFailures {
			eventful[failure.TestID] = true
		}
		for _, recovery := range bundle.Taxonomy.TransientRecoveries {
			eventful[recovery.TestID] = true
		}
	}
	results := byInterest(r.Bundle.Receipt.Results(), eventful)
	var table testTable
	for i, result := range results {
		if i == mostTellingRows || i >= fewestRows && interest(result, eventful) == 0 {
			table.Others = len(results) - i
			break
		}
		now, _ := r.Site.Report.TestClaim(r.Name, result.ID)
		row := testRow{TestResult: result, Status: claimElement("span", ` class="status"`, now)}
		for _, run := range runs {
			row.Marks += r.mark(run, result.ID)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (r *receiptView) mark(run *receipt.Run, testID string) template.HTML {
	when := html.EscapeString(formatTime(run.Receipt.Time()))
	claim, listed := r.Site.Report.TestClaim(run.Name, testID)
	if !listed {
		return template.HTML(`<span class="mark" title="not in the run of ` + when + `">absent</span>`)
	}
	return claimElement("span", ` class="mark" title="`+claim.Text+" on "+when+`"`, claim)
}

func interest(test receipt.TestResult, eventful map[string]bool) int {
	switch {
	case test.Status == receipt.TestBroken, test.Status.Failing():
		return 3
	case test.AfterRetry, eventful[test.ID]:
		return 2
	case test.Status == receipt.TestSkipped:
		return 1
	}
	return 0
}

// byInterest puts failures first, and the slowest first among equals.
func byInterest(results []receipt.TestResult, eventful map[string]bool) []receipt.TestResult {
	// Sorting the results themselves took a seventh of a build of many receipts.
	type rank struct {
		interest, position int
		duration           float64
	}
	ranks := make([]rank, len(results))
	for i, result := range results {
		ranks[i] = rank{interest(result, eventful), i, result.DurationMS}
	}
	slices.SortFunc(ranks, func(a, b rank) int {
		return cmp.Or(b.interest-a.interest, cmp.Compare(b.duration, a.duration), a.position-b.position)
	})
	sorted := make([]receipt.TestResult, len(results))
	for i, r := range ranks {
		sorted[i] = results[r.position]
	}
	return sorted
}

// seriesView is the runs of one profile in one environment.
type seriesView struct {
	*receipt.Series
	Newest            []*core.Receipt // all its runs, the latest first
	Retried, Flipping []receipt.Flaky
	Counts            chart.Plot
	Trends            []chart.Plot
}

// Series lists each profile and environment apart.
func (s *model) Series() (all []seriesView) {
	for _, series := range s.Report.History.Series {
		v := seriesView{Series: series}
		for _, run := range slices.Backward(series.Runs) {
			v.Newest = append(v.Newest, s.receipts[run.Name])
		}
		v.Retried, v.Flipping = series.Flaky()
		from := max(len(series.Runs)-trendRuns, 0)
		v.Counts = chart.Counts(series.Runs[from:])
		for _, metric := range []receipt.Metric{receipt.WallMS, receipt.PeakRSSBytes} {
			if plot, measured := chart.Trend(metric, series.Trend(metric)[from:]); measured {
				v.Trends = append(v.Trends, plot)
			}
		}
		all = append(all, v)
	}
	return all
}

// Latest is the latest run of each series.
func (s *model) Latest() (latest []*core.Receipt) {
	for _, series := range s.Report.History.Series {
		latest = append(latest, s.receipts[series.Runs[len(series.Runs)-1].Name])
	}
	return latest
}

// Runs is every receipt, the latest first.
func (s *model) Runs() (runs []*core.Receipt) {
	for _, run := range slices.Backward(s.Report.History.Runs) {
		runs = append(runs, s.receipts[run.Name])
	}
	return runs
}
