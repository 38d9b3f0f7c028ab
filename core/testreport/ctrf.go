package testreport

import (
	"cmp"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (r *Report) readCTRF(top jsjson.Value) error {
	tests, summary := top.Get("results", "tests"), top.Get("results", "summary")
	if tests.Kind() != jsjson.Array {
		return errNoReport
	}
	for _, test := range tests.Items() {
		if r.isFull() {
			return errTooMany
		}
		file, suite := test.Get("filePath").Text(), test.Get("suite")
		// Writers start a suite with its file's name, which the id then need not repeat.
		first, rest, _ := strings.Cut(suite.Text(), separator)
		name := (*scope)(nil).inFile(file).in(first).in(rest).inEach(suite)
		r.add(name.in(cmp.Or(test.Get("name").Text(), unnamed)), file, append(r.ctrfRetries(test), ctrfAttempt(test))...)
	}
	r.promised(jsonNumber(summary.Get("tests")), tests.Len())
	if jsonNumber(summary.Get("failed")) > 0 && r.troubles == 0 {
		r.fault(r.whole(), "", "the summary counts failures, but no test failed")
	}
	if start := summary.Get("start"); start.Kind() > jsjson.Null && (jsonNumber(start) > 0 || jsonNumber(summary.Get("stop")) < 1e11) {
		r.wallMS = jsonNumber(summary.Get("stop")) - jsonNumber(start) // from 0 to a date is no duration
	}
	return nil
}

func ctrfMessage(v jsjson.Value) string {
	return cmp.Or(v.Get("message").Text(), v.Get("trace").Text())
}

func ctrfAttempt(test jsjson.Value) attempt {
	a := attempt{message: ctrfMessage(test)}
	switch status, raw := test.Get("status").Text(), test.Get("rawStatus").Text(); {
	case status == "passed":
		a.status = receipt.TestPassed
	case status == "skipped", status == "pending", status == "other" && raw == "todo":
		a.status = receipt.TestSkipped
	case status == "failed" && raw == "timedOut":
		a.status = receipt.TestTimedOut
	case status == "failed" && raw == "interrupted":
		a.status, a.message = receipt.TestBroken, "the test was interrupted"
	case status == "failed":
		a.status = receipt.TestFailed
	default:
		a = unknownStatus(status)
	}
	a.ms = jsonNumber(test.Get("duration"))
	return a
}

// ctrfRetries gives the attempts before the last. Some writers list the last
// among the details too, so their number is only a fallback for the count.
func (r *Report) ctrfRetries(test jsjson.Value) []attempt {
	details, count := test.Get("retryAttempts"), jsonNumber(test.Get("retries"))
	if test.Get("retries").Kind() <= jsjson.Null {
		for _, detail := range details.Items() {
			if detail.Get("status").Text() == "failed" {
				count++
			}
		}
	}
	before := r.failedBefore(count)
	for i, detail := range details.Items() {
		if i < len(before) {
			before[i].ms, before[i].message = jsonNumber(detail.Get("duration")), ctrfMessage(detail)
		}
	}
	return before
}
