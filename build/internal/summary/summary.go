// Package summary writes a bundle or a comparison for people, as plain text or
// as Markdown that fits a CI job's summary. The verdicts and the sentences that
// explain them come from the core.
package summary

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/receipt"
)

// mostListed keeps a summary readable, and far below the 1 MiB that a job
// summary may have, however many tests fail.
const mostListed = 20

// Page is a summary under way, in one of the two formats.
type Page interface {
	title(subject string, status receipt.Status)
	heading(text string)
	paragraph(text string, strong bool)
	table(header []string, rows [][]string)
	// item is a list's entry: a name from the evidence, and prose about it.
	item(nested bool, name, prose string)
	fmt.Stringer
}

// Text starts a plain summary, which has colour if it is bound for a terminal.
func Text(destination io.Writer) Page { return &text{destination: destination} }

// Markdown starts a summary in GitHub's Markdown.
func Markdown() Page { return &markdown{} }

// Bundle sums up one run.
func Bundle(p Page, b *receipt.Bundle) string {
	p.title(b.Source.Path, b.Verdict.Overall)
	p.paragraph(b.Receipt.Summary(), false)
	verdicts(p, b)
	advisories(p, b.Advisories)
	failures(p, b.Receipt)
	budgets(p, b.BudgetResults)

	p.heading("Subject")
	s := b.Subject
	revision := s.Repository.Revision
	if s.Repository.Dirty {
		revision += ", with uncommitted changes"
	}
	p.table([]string{"Field", "Value"}, [][]string{
		{"repository", s.Repository.ID}, {"revision", revision}, {"profile", s.Runner.Profile}, {"command", s.Runner.Command},
		{"environment", s.Environment.ID + ", " + s.Environment.Runtime}, {"bundle id", b.ID},
	})
	if len(b.Limitations) > 0 {
		p.heading("Limitations")
		listed(p, false, b.Limitations, func(text string) { p.item(false, "", text) })
	}
	return p.String()
}

// Run sums up a run that has just ended, and what changed since the one before.
func Run(p Page, b *receipt.Bundle, changes []receipt.Sentence) string {
	p.title(b.Source.Path, b.Verdict.Overall)
	p.paragraph(b.Receipt.Summary(), false)
	sentences(p, changes)
	explanation(p, b)
	advisories(p, b.Advisories)
	failures(p, b.Receipt)
	return p.String()
}

// Comparison sums up two runs.
func Comparison(p Page, c *receipt.Comparison) string {
	before, now := c.Baseline.Bundle, c.Current.Bundle
	p.title(now.Source.Path+" against "+before.Source.Path, c.Verdict.Status)
	p.paragraph(c.Explain(), false)
	sentences(p, receipt.Diff(before.Receipt, now.Receipt).Sentences("the baseline"))
	p.table([]string{"Run", "Revision", "Verdict", "Tests"}, [][]string{
		{"baseline", fmt.Sprintf("%.12s", c.Baseline.Revision), string(before.Verdict.Overall), before.Receipt.Summary()},
		{"current", fmt.Sprintf("%.12s", c.Current.Revision), string(now.Verdict.Overall), now.Receipt.Summary()},
	})
	advisories(p, c.AllAdvisories())
	failures(p, now.Receipt)

	p.heading("Metrics")
	var rows [][]string
	for _, m := range c.Metrics {
		rows = append(rows, []string{m.Metric.Label(), amount(m.Metric, m.Baseline, "not measured"),
			amount(m.Metric, m.Current, "not measured"), change(m), string(m.Conclusion)})
	}
	p.table([]string{"Metric", "Baseline", "Current", "Change", "Conclusion"}, rows)
	if len(c.Compatibility.Mismatches) > 0 {
		p.heading("Why the runs are incompatible")
		for _, m := range c.Compatibility.Mismatches {
			p.item(false, m.Field, "")
			p.item(true, fmt.Sprint(m.Baseline), "in the baseline")
			p.item(true, fmt.Sprint(m.Current), "now")
		}
	}
	p.paragraph("Comparison id: "+c.ID, false)
	return p.String()
}

func explanation(p Page, b *receipt.Bundle) {
	e := b.Explain()
	if b.Verdict.Overall != receipt.Failed || e.Overall != e.Correctness { // the counts have said as much
		p.paragraph(e.Overall, false)
	}
	if e.OnlyUnbudgeted {
		p.paragraph(e.Remedy, false)
	}
}

func verdicts(p Page, b *receipt.Bundle) {
	explanation(p, b)
	v, e := b.Verdict, b.Explain()
	p.table([]string{"Verdict", "Status", "Why"}, [][]string{
		{"correctness", string(v.Correctness), e.Correctness}, {"performance", string(v.Performance), e.Performance},
		{"safety", string(v.Safety), e.Safety}, {"inventory", string(v.Inventory), e.Inventory},
	})
}

func sentences(p Page, changes []receipt.Sentence) {
	for _, s := range changes {
		if p.paragraph(s.Text, s.Alarm); s.Kind != "added" {
			listed(p, false, s.Tests, func(test receipt.TestResult) { p.item(false, test.ID, "") })
		}
	}
}

func advisories(p Page, list finding.List) {
	if len(list) > 0 {
		p.heading("Advisories")
	}
	for _, f := range list {
		p.item(false, f.Code, f.Detail)
	}
}

func failures(p Page, r *receipt.Receipt) {
	if groups := r.FailureGroups(); len(groups) > 0 {
		p.heading("Failures")
		listed(p, false, groups, func(g receipt.FailureGroup) {
			note := ""
			if g.Broken {
				note = "operational failure"
			}
			p.item(false, g.Signature, note)
			listed(p, true, g.Tests, func(test receipt.TestResult) { p.item(true, test.ID, "") })
		})
	}
	if retried := slices.DeleteFunc(r.Results(), func(test receipt.TestResult) bool { return !test.AfterRetry }); len(retried) > 0 {
		p.heading("Passed only after a retry")
		listed(p, false, retried, func(test receipt.TestResult) { p.item(false, test.ID, test.Signature) })
	}
}

func budgets(p Page, results []receipt.BudgetResult) {
	var rows [][]string
	for _, b := range results {
		if b.Observed != nil || b.Status != receipt.NotConfigured {
			rows = append(rows, []string{b.Metric.Label(), amount(b.Metric, b.Observed, "not measured"),
				amount(b.Metric, b.Maximum, "none"), string(b.Coverage), string(b.Status)})
		}
	}
	p.heading("Budgets")
	p.table([]string{"Metric", "Observed", "Maximum", "Coverage", "Status"}, rows)
}

func listed[T any](p Page, nested bool, items []T, write func(T)) {
	for _, item := range items[:min(len(items), mostListed)] {
		write(item)
	}
	if len(items) > mostListed {
		p.item(nested, "", fmt.Sprintf("and %d more", len(items)-mostListed))
	}
}

func amount(metric receipt.Metric, value *float64, absent string) string {
	if value == nil {
		return absent
	}
	return metric.Format(*value)
}

func change(m receipt.MetricChange) string {
	text := amount(m.Metric, m.AbsoluteDelta, "")
	if m.AbsoluteDelta != nil && *m.AbsoluteDelta > 0 {
		text = "+" + text
	}
	if m.PercentDelta != nil && math.Abs(*m.PercentDelta) < 1e9 {
		text += fmt.Sprintf(" (%+.1f%%)", *m.PercentDelta)
	}
	return text
}

// oneLine is text from evidence as it may be shown: valid UTF-8, on one line,
// of bounded length, and with nothing that a terminal would act on.
func oneLine(text string) string {
	const most = 400
	if runes := []rune(strings.ToValidUTF8(text, "\ufffd")); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return term.Clean(strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\t", " "))
}
