// Package finding holds the result of one check.
//
// Bad evidence is a finding, not an error: a check reports every problem that
// it sees, each with a place and a remedy. An error means it could not look.
package finding

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/reverify-dev/reverify/core/internal/order"
)

// Status is what came of a check.
type Status string

// The four statuses. What could not be checked is NotChecked, never Passed.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	NotChecked Status = "not_checked"
	Advisory   Status = "advisory" // valid, but flattering
)

// Finding is the result of one check on one file.
type Finding struct {
	Status Status `json:"status"`
	Code   string `json:"code"`
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"` // from 1; 0 where no one line is at fault
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`

	// Expected and Actual are the two sides of a mismatch, in full.
	Expected string `json:"expected,omitempty"`
	Actual   string `json:"actual,omitempty"`
}

// Place is "file:line", or the file alone.
func (f Finding) Place() string {
	if f.Line == 0 {
		return f.File
	}
	return f.File + ":" + strconv.Itoa(f.Line)
}

// List collects findings. The zero value is ready to use.
type List []Finding

// Fail adds a failed finding.
func (l *List) Fail(code, file string, line int, detail, remedy string) {
	*l = append(*l, Finding{Status: Failed, Code: code, File: file, Line: line, Detail: detail, Remedy: remedy})
}

// Mismatch adds a failed finding for two values that should have been equal.
func (l *List) Mismatch(code, file string, line int, detail, remedy, expected, actual string) {
	*l = append(*l, Finding{Failed, code, file, line, detail, remedy, expected, actual})
}

// Advise adds an advisory.
func (l *List) Advise(code, file string, line int, detail, remedy string) {
	*l = append(*l, Finding{Status: Advisory, Code: code, File: file, Line: line, Detail: detail, Remedy: remedy})
}

// Skip adds a check that could not be made. The remedy says what to supply.
func (l *List) Skip(code, file, detail, remedy string) {
	*l = append(*l, Finding{Status: NotChecked, Code: code, File: file, Detail: detail, Remedy: remedy})
}

// Pass adds a check that held.
func (l *List) Pass(code, file, detail string) {
	*l = append(*l, Finding{Status: Passed, Code: code, File: file, Detail: detail})
}

// Count is the number of findings with the status.
func (l List) Count(status Status) int {
	n := 0
	for i := range l {
		if l[i].Status == status {
			n++
		}
	}
	return n
}

// Failed reports whether any finding failed.
func (l List) Failed() bool { return l.Count(Failed) > 0 }

// Sorted returns the findings by place, without repeats and never nil. It
// orders by bytes, not by locale or discovery: reports are hashed, and the
// browser must arrive at the same one as the command line.
func (l List) Sorted() List {
	sorted := append(List{}, l...)
	order.Sort(sorted, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Detail, b.Detail), cmp.Compare(a.Status, b.Status))
	})
	return slices.Compact(sorted)
}
