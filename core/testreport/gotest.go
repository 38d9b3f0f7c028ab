package testreport

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/receipt"
)

// maxBuildOutputs bounds the packages whose compiler errors are kept for signatures.
const maxBuildOutputs = 10_000

// goStream follows the interleaved packages of go test -json.
type goStream struct {
	*Report
	packages    map[string]*goPackage
	order       []*goPackage
	buildOutput map[string]*goOutput // by import path
	plainOutput goOutput             // since the last "# package" line
	first, last time.Time
}

type goPackage struct {
	name    *scope
	tests   map[string][]*entry // a name's twins, in order
	run     *goRun              // nil between runs
	faulted bool
}

// goRun is one run of a package's test binary. A later one is a retry.
type goRun struct {
	running             map[string]*goTest
	started             []*goTest
	repeats             map[string]int
	failedBelow         map[string]bool // the tests with a failed subtest
	output              goOutput
	crash               string // the line with which the binary panicked
	troubled, hasBroken bool
}

type goTest struct {
	name   string
	output goOutput
}

// goOutput keeps the start of some output.
type goOutput []byte

func (o *goOutput) add(text string) {
	if !strings.HasPrefix(text, "=== ") {
		*o = append(*o, text[:min(len(text), maxMessage-len(*o))]...)
	}
}

func (r *Report) readGoTest(data []byte) {
	s := &goStream{Report: r, packages: map[string]*goPackage{}, buildOutput: map[string]*goOutput{}}
	cutOff := false
	for raw := range bytes.Lines(data) {
		line := string(bytes.Trim(raw, space))
		if len(s.order) > receipt.MaxTests || r.isFull() {
			r.attempts = receipt.MaxAttempts + 1
			return
		} else if line == "" {
			continue
		}
		if cutOff = line[0] == '{'; !cutOff {
			s.plainLine(line)
		} else if event, err := jsjson.ParseLoose(line); err == nil {
			cutOff = false
			s.event(event)
		}
	}
	for _, p := range s.order {
		s.abandon(p)
	}
	if cutOff && !s.hasBroken() {
		r.fault(r.whole(), "", "the report was cut off")
	}
	r.wallMS = between(s.first, s.last)
}

func (s *goStream) hasBroken() bool {
	for _, e := range s.entries {
		if e.last() == receipt.TestBroken {
			return true
		}
	}
	return false
}

// plainLine takes what go wrote outside JSON before version 1.24.
func (s *goStream) plainLine(line string) {
	if name := failedToBuild(line); name != "" {
		s.faultPackage(s.packageNamed(name), string(s.plainOutput), "the package did not build")
	} else if strings.HasPrefix(line, "# ") {
		s.plainOutput = append(s.plainOutput[:0], '\n')
	} else if len(s.plainOutput) > 0 {
		s.plainOutput.add(line + "\n")
	}
}

// failedToBuild gives the package in a line such as "FAIL pkg [build failed]".
func failedToBuild(line string) string {
	if !strings.HasPrefix(line, "FAIL") || len(line) > 4096 {
		return ""
	}
	if words := strings.Fields(line); len(words) == 4 && (words[2] == "[build" || words[2] == "[setup") && words[3] == "failed]" {
		return words[1]
	}
	return ""
}

func (s *goStream) packageNamed(name string) *goPackage {
	if s.packages[name] == nil {
		s.packages[name] = &goPackage{name: &scope{name: name}, tests: map[string][]*entry{}}
		s.order = append(s.order, s.packages[name])
	}
	return s.packages[name]
}

func (s *goStream) event(event jsjson.Value) {
	if at := parseTime(event.Get("Time").Text()); !at.IsZero() {
		if s.first.IsZero() || at.Before(s.first) {
			s.first = at
		}
		if at.After(s.last) {
			s.last = at
		}
	}
	action, test := event.Get("Action").Text(), event.Get("Test").Text()
	status := goStatus(action)
	if action == "build-output" && len(s.buildOutput) < maxBuildOutputs {
		path := event.Get("ImportPath").Text()
		s.buildOutput[path] = cmp.Or(s.buildOutput[path], new(goOutput))
		s.buildOutput[path].add(event.Get("Output").Text())
	}
	if status == "" && action != "start" && action != "run" && action != "output" {
		return
	}
	p := s.packageNamed(event.Get("Package").Text())
	if action == "start" {
		s.abandon(p)
	}
	if p.run == nil && action == "output" && len(p.tests) > 0 {
		return // late output starts no run
	} else if p.run == nil {
		p.run = &goRun{running: map[string]*goTest{}, repeats: map[string]int{}, failedBelow: map[string]bool{}}
	}
	switch {
	case action == "output":
		s.output(p.run, test, event.Get("Output").Text())
	case action == "run" && test != "":
		s.neverEnded(p, p.run.running[test])
		p.run.running[test] = &goTest{name: test}
		if p.run.started = append(p.run.started, p.run.running[test]); len(p.run.running) > receipt.MaxTests {
			s.attempts = receipt.MaxAttempts + 1
		}
	case status != "" && test != "":
		s.endTest(p, test, attempt{status: status, ms: 1000 * event.Get("Elapsed").Float()})
	case status != "":
		s.endPackage(p, status, event.Get("FailedBuild").Text())
	}
}

func goStatus(action string) receipt.TestStatus {
	switch action {
	case "pass":
		return receipt.TestPassed
	case "fail":
		return receipt.TestFailed
	case "skip":
		return receipt.TestSkipped
	}
	return ""
}

const goTimeout = "panic: test timed out"

func (s *goStream) output(run *goRun, test, text string) {
	if (strings.HasPrefix(text, "panic: ") || strings.HasPrefix(text, "fatal error: ")) && !strings.HasPrefix(run.crash, goTimeout) {
		run.crash = text
	}
	if running := run.running[test]; running != nil {
		running.output.add(text)
	} else if test == "" {
		run.output.add(text)
	}
	if test == "" && strings.HasPrefix(text, "ok  \t") && strings.Contains(text, "\t(cached)") {
		s.limit("Go replayed some results from its cache and did not run those tests again; -count=1 prevents that.")
	}
}

func (s *goStream) endTest(p *goPackage, name string, a attempt) {
	run := p.run
	if test := run.running[name]; test != nil {
		if isTrouble(a.status) {
			a.message += string(test.output)
		}
		test.output = nil
		delete(run.running, name)
	}
	if _, crash, found := strings.Cut("\n"+a.message, "\npanic: "); found {
		a.message = "panic: " + crash // it says more than what was logged before it
	}
	if run.failedBelow[name] {
		a.message = "a subtest failed"
	}
	if isTrouble(a.status) {
		run.troubled, run.hasBroken = true, run.hasBroken || a.status == receipt.TestBroken
		if slash := strings.LastIndexByte(name, '/'); slash >= 0 && a.status == receipt.TestFailed {
			run.failedBelow[name[:slash]] = true
		}
	}
	delete(run.failedBelow, name)
	// A repeat within one run is a twin, since go test fails if any repeat does.
	twin := run.repeats[name]
	if run.repeats[name]++; twin < len(p.tests[name]) {
		p.tests[name][twin].attempts = append(p.tests[name][twin].attempts, a)
		s.attempts++
		return
	}
	p.tests[name] = append(p.tests[name], s.add(p.name.in(name), p.name.name, a))
}

func (s *goStream) neverEnded(p *goPackage, test *goTest) {
	if test == nil || p.run.running[test.name] != test || strings.HasPrefix(test.name, "Benchmark") {
		return // a healthy benchmark gets no end event
	}
	test.output, s.partial = nil, true
	delete(p.run.failedBelow, test.name)
	a := attempt{status: receipt.TestBroken, message: p.run.crash + "\nthe test never ended"}
	if strings.HasPrefix(p.run.crash, goTimeout) {
		a.status = receipt.TestTimedOut
	}
	s.endTest(p, test.name, a)
}

func (s *goStream) closeRun(p *goPackage) *goRun {
	run := p.run
	for _, test := range run.started {
		s.neverEnded(p, test)
	}
	p.run = nil
	return run
}

func (s *goStream) endPackage(p *goPackage, status receipt.TestStatus, failedBuild string) {
	run := s.closeRun(p)
	if status != receipt.TestFailed {
		return
	}
	if run.crash != "" {
		s.partial = true
		s.limit("A Go test binary panicked or timed out, so the tests after that point are absent.")
	}
	if failedBuild != "" {
		s.faultPackage(p, string(*cmp.Or(s.buildOutput[failedBuild], new(goOutput))), "the package did not build")
	} else if !run.troubled {
		s.faultPackage(p, run.crash, string(run.output), "the package failed, but none of its tests did")
	}
}

// abandon closes a run of a package that has no end event.
func (s *goStream) abandon(p *goPackage) {
	if p.run != nil && !s.closeRun(p).hasBroken {
		s.faultPackage(p, "the package never finished")
	}
}

func (s *goStream) faultPackage(p *goPackage, reasons ...string) {
	if name := p.name; !p.faulted {
		if name.name == "" {
			name = s.whole()
		}
		p.faulted = true
		s.fault(name, p.name.name, reasons...)
	}
}
