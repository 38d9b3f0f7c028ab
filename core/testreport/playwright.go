package testreport

import (
	"cmp"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (r *Report) readPlaywright(top jsjson.Value) error {
	if top.Get("suites").Kind() != jsjson.Array {
		return errNoReport
	}
	rootDir := top.Get("config", "rootDir").Text()
	if rootDir != "" {
		rootDir += "/"
	}
	var read func(suite jsjson.Value, outer *scope)
	read = func(suite jsjson.Value, outer *scope) {
		inner := outer.in(suite.Get("title").Text()) // the outermost is the file
		for _, spec := range suite.Get("specs").Items() {
			name, file := inner.in(cmp.Or(spec.Get("title").Text(), unnamed)), cmp.Or(spec.Get("file").Text(), suite.Get("file").Text())
			if file != "" {
				file = rootDir + file
			}
			for _, test := range spec.Get("tests").Items() {
				if r.isFull() {
					return
				}
				inProject := name
				if project := test.Get("projectName").Text(); project != "" {
					inProject = name.in("[" + project + "]")
				}
				r.add(inProject, file, playwrightAttempts(test)...)
			}
		}
		for _, child := range suite.Get("suites").Items() {
			read(child, inner)
		}
	}
	for _, suite := range top.Get("suites").Items() {
		read(suite, nil)
	}
	stats := top.Get("stats")
	r.promised(jsonNumber(stats.Get("expected"))+jsonNumber(stats.Get("unexpected"))+jsonNumber(stats.Get("flaky"))+jsonNumber(stats.Get("skipped")), len(r.entries))
	if errors := top.Get("errors"); errors.Len() > 0 {
		r.fault(r.whole(), "", errors.At(0).Get("message").Text(), "the run had an error outside any test")
	}
	r.wallMS = jsonNumber(stats.Get("duration"))
	return nil
}

func playwrightAttempts(test jsjson.Value) (attempts []attempt) {
	neverRan := attempt{status: receipt.TestBroken, message: "the test never ran"}
	results, expected := test.Get("results"), cmp.Or(test.Get("expectedStatus").Text(), "passed")
	for i, result := range results.Items() {
		a := attempt{message: cmp.Or(result.Get("error", "message").Text(), result.Get("errors").At(0).Get("message").Text())}
		switch status := result.Get("status").Text(); {
		case status == expected && (status == "passed" || status == "failed"):
			a.status = receipt.TestPassed
		case status == "passed":
			a.status, a.message = receipt.TestFailed, "the test passed, but was expected to fail"
		case status == "failed":
			a.status = receipt.TestFailed
		case status == "timedOut":
			a.status = receipt.TestTimedOut
		case status == "interrupted":
			a.status, a.message = receipt.TestBroken, "the test was interrupted"
		// A serial group reruns whole, so a skip may precede a real result.
		case status == "skipped" && (expected == "skipped" || i < results.Len()-1):
			a.status = receipt.TestSkipped
		case status == "skipped":
			a = neverRan
		default:
			a = unknownStatus(status)
		}
		a.ms = jsonNumber(result.Get("duration"))
		attempts = append(attempts, a)
	}
	if len(attempts) == 0 {
		return []attempt{neverRan}
	}
	return attempts
}
