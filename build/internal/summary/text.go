package summary

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/receipt"
)

type text struct {
	strings.Builder
	destination io.Writer
	afterBlock  bool // a table or a list has just ended
	afterHead   bool
}

func (t *text) title(subject string, status receipt.Status) {
	colour := []finding.Status{finding.Passed, finding.Failed, finding.NotChecked}[status.ExitCode()]
	if status == receipt.ObservedOnly {
		colour = finding.NotChecked
	}
	fmt.Fprintf(t, "%s: %s\n", oneLine(subject), term.Paint(t.destination, colour, string(status)))
}

func (t *text) heading(text string) {
	fmt.Fprintf(t, "\n%s\n", text)
	t.afterHead = true
}

func (t *text) paragraph(text string, strong bool) {
	if text = oneLine(text); strong {
		text = term.Paint(t.destination, finding.Failed, text)
	}
	if t.afterBlock {
		t.WriteByte('\n')
	}
	fmt.Fprintln(t, text)
	t.afterBlock = false
}

func (t *text) table(header []string, rows [][]string) {
	if !t.afterHead {
		t.WriteByte('\n')
	}
	if len(header) > 3 { // a narrower table explains itself
		rows = append([][]string{header}, rows...)
	}
	columns := tabwriter.NewWriter(t, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, "  "+strings.Join(each(row, oneLine), "\t"))
	}
	_ = columns.Flush() // a strings.Builder cannot fail
	t.afterBlock, t.afterHead = true, false
}

func (t *text) item(nested bool, name, prose string) {
	if nested {
		t.WriteString("    ")
	}
	fmt.Fprintf(t, "  %s\n", joinItem(oneLine(name), oneLine(prose)))
	t.afterHead = false
}

func joinItem(name, prose string) string {
	if name == "" || prose == "" {
		return name + prose
	}
	return name + ": " + prose
}

func each(texts []string, change func(string) string) []string {
	changed := make([]string, len(texts))
	for i, text := range texts {
		changed[i] = change(text)
	}
	return changed
}
