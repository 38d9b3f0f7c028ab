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
		file := test.Get("filePath").Text()
		name := (*scope)(nil).inFile(file)
		for suite := range strings.SplitSeq(test.Get("suite").Text(), separator) {
			name = name.in(suite)
		}
		for _, suite := range test.Get("suite").Items() {
			name = name.in(suite.Text())
		}
		r.add(name.in(cmp.Or(test.Get("name").Text(), unnamed)), file, append(r.ctrfRetries(test), ctrfAttempt(test))...)
	}
	r.promised(summary.Get("tests").Float(), tests.Len())
	if summary.Get("failed").Float() > 0 && r.troubles == 0 {
		r.fault(r.whole(), "", "the summary counts failures, but no test failed")
	}
	if start := summary.Get("start"); start.Kind() == jsjson.Number && (start.Float() > 0 || summary.Get("stop").Float() < 1e11) {
		r.wallMS = summary.Get("stop").Float() - start.Float() // from 0 to a date is no duration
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
	a.ms = test.Get("duration").Float()
	return a
}

// ctrfRetries gives the attempts before the last. Some writers list the last
// among the details too, so their number is only a fallback for the count.
func (r *Report) ctrfRetries(test jsjson.Value) []attempt {
	details, count := test.Get("retryAttempts"), test.Get("retries").Float()
	if test.Get("retries").Kind() != jsjson.Number {
		for _, detail := range details.Items() {
			if detail.Get("status").Text() == "failed" {
				count++
			}
		}
	}
	before := r.failedBefore(count)
	for i, detail := range details.Items() {
		if i < len(before) {
			before[i].ms, before[i].message = detail.Get("duration").Float(), ctrfMessage(detail)
		}
	}
	return before
}
