package testreport

import (
	"cmp"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (r *Report) readJest(top jsjson.Value) error {
	files := top.Get("testResults")
	if files.Kind() != jsjson.Array || files.Len() > 0 && files.At(0).Get("assertionResults").Kind() == jsjson.Absent && files.At(0).Get("status").Text() == "" {
		return errNoReport
	}
	listed, end := 0, 0.0
	for _, file := range files.Items() {
		path, troublesBefore := file.Get("name").Text(), r.troubles
		inFile := (*scope)(nil).inFile(path)
		for _, test := range file.Get("assertionResults").Items() {
			if r.isFull() {
				return errTooMany
			}
			name := inFile.inEach(test.Get("ancestorTitles"))
			r.add(name.in(cmp.Or(test.Get("title").Text(), test.Get("fullName").Text(), unnamed)), path, r.jestAttempts(test)...)
			listed++
		}
		if file.Get("status").Text() == "failed" && r.troubles == troublesBefore {
			r.fault(inFile, path, file.Get("message").Text(), "the file failed to load, or one of its hooks failed")
		}
		end = max(end, jsonNumber(file.Get("endTime")))
	}
	interrupted := top.Get("wasInterrupted").Is(true)
	if r.partial = r.partial || interrupted; (interrupted || top.Get("success").Is(false)) && r.troubles == 0 {
		r.fault(r.whole(), "", "the run failed or was interrupted, but none of its tests failed")
	}
	r.promised(jsonNumber(top.Get("numTotalTests")), listed)
	r.wallMS = span(jsonNumber(top.Get("startTime")), end)
	return nil
}

func (r *Report) jestAttempts(test jsjson.Value) []attempt {
	message := test.Get("failureMessages").At(0).Text()
	if strings.HasPrefix(message, "Error: STACK_TRACE_ERROR") {
		message = "the test timed out" // so Vitest words it
	}
	last := attempt{status: receipt.TestPassed}
	switch status := test.Get("status").Text(); status {
	case "passed":
	case "failed":
		last.status, last.message = receipt.TestFailed, message
	case "pending", "skipped", "todo", "disabled":
		last.status = receipt.TestSkipped
	default:
		last = unknownStatus(status)
	}
	last.ms = jsonNumber(test.Get("duration"))
	before := r.failedBefore(jsonNumber(test.Get("invocations")) - 1)
	for i, reason := range test.Get("retryReasons").Items() {
		if i < len(before) {
			before[i].message = cmp.Or(reason.Text(), reason.Get("message").Text())
		}
	}
	if len(before) == 0 && last.status == receipt.TestPassed && test.Get("failureMessages").Len() > 0 {
		before = []attempt{{status: receipt.TestFailed, message: message}}
	}
	return append(before, last)
}
