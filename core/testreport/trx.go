package testreport

import (
	"cmp"
	"strings"

	"github.com/reverify-dev/reverify/core/receipt"
)

func (r *Report) readTRX(run *element) {
	classes := map[string]*scope{}
	run.each("UnitTest", func(test *element) {
		class, _, _ := strings.Cut(test.child("TestMethod").get("className"), ",")
		classes[test.get("id")] = &scope{name: class}
	})
	results := 0
	var read func(result *element, class *scope)
	read = func(result *element, class *scope) {
		results++
		class = cmp.Or(classes[result.get("testId")], class)
		name, a := class.in(cmp.Or(result.get("testName"), unnamed)), trxAttempt(result)
		resultsBefore, troublesBefore := results, r.troubles
		result.child("InnerResults").each("UnitTestResult", func(row *element) { read(row, class) })
		if results == resultsBefore {
			r.add(name, "", a)
		} else if isTrouble(a.status) && r.troubles == troublesBefore {
			r.fault(name, "", a.message, "the test failed, but none of its rows did")
		}
	}
	run.each("UnitTestResult", func(result *element) { read(result, nil) })

	summary := run.child("ResultSummary")
	r.promised(parseNumber(summary.child("Counters").get("total")), results)
	if outcome := summary.get("outcome"); summary != nil && outcome != "Completed" && outcome != "Passed" && outcome != "Warning" && r.troubles == 0 {
		r.fault(r.whole(), "", "the run did not complete, but none of its tests failed; the test host may have crashed")
	}
	r.wallMS = between(parseTime(run.child("Times").get("start")), parseTime(run.child("Times").get("finish")))
}

func trxAttempt(result *element) (a attempt) {
	switch outcome := result.get("outcome"); outcome {
	case "Passed", "Warning":
		a.status = receipt.TestPassed
	case "Failed", "Error":
		a.status = receipt.TestFailed
	case "Timeout":
		a.status = receipt.TestTimedOut
	case "NotExecuted", "Inconclusive":
		a.status = receipt.TestSkipped
	default:
		a = unknownStatus(outcome)
	}
	a.message = result.child("Output", "ErrorInfo", "Message").content() + "\n" + a.message
	if clock := strings.Split(result.get("duration"), ":"); len(clock) == 3 {
		hours := parseNumber(clock[0])
		if days, rest, found := strings.Cut(clock[0], "."); found {
			hours = 24*parseNumber(days) + parseNumber(rest)
		}
		a.ms = 1000 * (3600*hours + 60*parseNumber(clock[1]) + parseNumber(clock[2]))
	}
	return a
}
