package testreport

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/receipt"
)

func (r *Report) readJUnit(root *element) {
	r.readSuite(root, nil, "")
	r.wallMS = junitTime(root)
	// When a Node parent test fails on its own, these comments are the only trace.
	for _, c := range root.children {
		words := strings.Fields(c.text)
		if c.name == commentName && len(words) == 2 && (words[0] == "fail" || words[0] == "cancelled") && parseNumber(words[1]) > 0 && r.troubles == 0 {
			r.fault(r.whole(), "", "the run failed, but none of its tests did")
		}
	}
}

// suiteTotals is what lies beneath an element, at any depth.
type suiteTotals struct {
	cases      int
	hasFailure bool // a <failure> or <error>, even one that fails nothing
}

func (r *Report) readSuite(suite *element, outer *scope, file string) (totals suiteTotals) {
	file = cmp.Or(suite.get("file"), suite.get("filepath"), file)
	inner := outer
	// These are what pytest, jest-junit and CTest call a suite that has no name.
	if name := suite.get("name"); suite.name == "testsuite" && !slices.Contains([]string{"", "pytest", "undefined", "(empty)"}, name) {
		inner = outer.in(name)
	}
	troublesBefore := r.troubles
	var ownFault *element
	standIns, seen := map[string]bool{}, map[[2]string]bool{}
	for _, child := range suite.children {
		switch child.name {
		case "failure", "error":
			ownFault, totals.hasFailure = cmp.Or(ownFault, child), true
		case "testcase":
			totals.cases++
			totals.hasFailure = totals.hasFailure || failureOf(child) != nil
			name, class := child.get("name"), child.get("classname")
			if isStandIn(child) {
				if !standIns[name] {
					r.fault(inner.in(name), cmp.Or(child.get("file"), file), junitMessage(child, failureOf(child)), "the tests could not be loaded")
				}
				standIns[name] = true
				continue
			}
			e := r.add(caseName(inner, child), cmp.Or(child.get("file"), file), junitAttempts(child)...)
			failedBefore, isTwin := seen[[2]string{class, name}]
			if seen[[2]string{class, name}] = failedBefore || e.last().Failing(); isTwin && seen[[2]string{class, name}] {
				r.limit("A JUnit report names a failing test more than once, and each counts as a test. If those are reruns, gotestsum --jsonfile or Gradle's mergeReruns would show them as retries.")
			}
		}
		if len(child.children) > 0 && child.name != "failure" && child.name != "error" || child.name == "testsuite" {
			beneath := r.readBeneath(child, inner, file)
			totals.cases, totals.hasFailure = totals.cases+beneath.cases, totals.hasFailure || beneath.hasFailure
		}
	}
	r.promised(parseNumber(suite.get("tests")), totals.cases)
	claimsFailure := parseNumber(suite.get("failures")) > 0 || parseNumber(suite.get("errors")) > 0
	if ownFault != nil {
		r.fault(cmp.Or(inner, r.whole()), file, junitMessage(suite, ownFault), "the suite failed")
	} else if claimsFailure && !totals.hasFailure && r.troubles == troublesBefore {
		r.fault(cmp.Or(inner, r.whole()), file, "the suite counts failures, but none of its tests failed")
	}
	return totals
}

// readBeneath reads a nested suite, or the suites and cases inside a case.
func (r *Report) readBeneath(e *element, outer *scope, file string) suiteTotals {
	if e.name != "testcase" {
		return r.readSuite(e, outer, file)
	}
	nested := slices.DeleteFunc(slices.Clone(e.children), func(c *element) bool { return c.name != "testcase" && c.name != "testsuite" })
	return r.readSuite(&element{children: nested}, caseName(outer, e), file)
}

func caseName(suite *scope, c *element) *scope {
	class, file := c.get("classname"), c.get("file")
	if stem, _, _ := strings.Cut(path.Base(tidy(file)), "."); file != "" && (len(stem) < 5 || !strings.Contains(class, stem)) {
		suite = suite.inFile(file) // unless the class is named after it
	}
	if class != "test" { // Node gives every test that class
		suite = suite.in(class)
	}
	return suite.in(cmp.Or(strings.TrimSpace(c.get("name")), unnamed))
}

func failureOf(c *element) *element { return cmp.Or(c.child("failure"), c.child("error")) }

// isStandIn recognises the cases that pytest, jest-junit and gotestsum invent
// for tests that they could not load.
func isStandIn(c *element) bool {
	return c.child("error").get("message") == "collection failure" || c.get("classname") == "Test suite failed to run" ||
		c.get("name") == "TestMain" && c.get("classname") == ""
}

func junitAttempts(c *element) []attempt {
	failure, skipped, status := failureOf(c), c.child("skipped"), strings.ToLower(c.get("status"))
	main := attempt{status: receipt.TestPassed, ms: 1000 * parseNumber(c.get("time"))}
	switch {
	case skipped.get("type") == "todo":
		main.status = receipt.TestSkipped
	case failure.get("type") == "testTimeoutFailure":
		main.status, main.message = receipt.TestTimedOut, junitMessage(c, failure)
	case failure != nil || status == "fail" || status == "failed" || status == "error":
		main.status, main.message = receipt.TestFailed, junitMessage(c, failure)
	case status == "notrun" && skipped != nil && !strings.HasPrefix(skipped.get("message"), "SKIP_"):
		main.status, main.message = receipt.TestBroken, skipped.get("message")
	case skipped != nil || slices.Contains([]string{"disabled", "notrun", "skipped", "ignored"}, status):
		main.status = receipt.TestSkipped
	}
	var before, after []attempt
	for _, child := range c.children {
		switch child.name {
		case "flakyFailure", "flakyError":
			before = append(before, attempt{receipt.TestFailed, 1000 * parseNumber(child.get("time")), junitMessage(c, child)})
		case "rerunFailure", "rerunError":
			after = append(after, attempt{receipt.TestFailed, 1000 * parseNumber(child.get("time")), junitMessage(c, child)})
		}
	}
	return append(append(before, main), after...)
}

// junitMessage gathers a failure's words, the most telling first.
func junitMessage(c, failure *element) string {
	name, message := c.get("name"), failure.get("message")
	text := strings.TrimLeft(failure.content(), space) + failure.child("stackTrace").content()
	if first, rest, _ := strings.Cut(text, "\n"); name != "" && strings.Contains(first, "::"+name) {
		text = rest // PHPUnit starts with the test's name
	}
	if message == "collection failure" {
		_, text, _ = strings.Cut(text, "\nE ")
	}
	if message == "Failed" || message == "collection failure" || message == name {
		message = ""
	}
	return message + "\n" + text + "\n" + failure.get("type")
}

func junitTime(e *element) (ms float64) {
	if time := e.get("time"); time != "" || e.name == "testcase" {
		return duration(1000 * parseNumber(time))
	}
	for _, child := range e.children {
		ms += junitTime(child)
	}
	return ms
}
