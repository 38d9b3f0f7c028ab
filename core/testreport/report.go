// Package testreport turns the reports that test tools write into a receipt.
//
// It reads JUnit XML, go test -json, Jest and Vitest JSON, Playwright JSON,
// CTRF, TAP and TRX, and fails closed: a package that did not build, a stream
// that was cut off or a suite that failed with no failing test becomes an
// operational failure, so a broken run never yields a passing receipt.
//
// [Read] each file, then [Merge] them. [Receipt] does both for a file that
// comes with no repository.
package testreport

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/receipt"
)

// MaxBytes is the size of the largest report that can be read.
const MaxBytes = 256 << 20

// The reasons for which a report cannot be read.
var (
	ErrEmpty         = errors.New("empty")
	ErrMalformed     = errors.New("malformed")
	ErrUnknownFormat = errors.New("unknown format")
	ErrTooLarge      = errors.New("too large")
)

var errTooMany = fmt.Errorf("%w: a receipt holds at most 250,000 tests, 500,000 attempts and 128 MiB; split the run into profiles", ErrTooLarge)

// Report is what one file says about a run.
type Report struct {
	Path   string
	Format Format

	entries     []*entry
	attempts    int // how many the entries have, or would have past the limit
	troubles    int // how many entries ended failed, timed out or broken
	wallMS      float64
	partial     bool // tests that should have run may be absent
	lacksPlan   bool // TAP with no plan, which any output may pass for
	limitations []string
}

// scope is one part of a test's id, inside the parts before it.
type scope struct {
	parent *scope
	name   string
	isFile bool
}

func (s *scope) in(name string) *scope { return &scope{parent: s, name: name} }

func (s *scope) inFile(path string) *scope { return &scope{s, path, true} }

// inEach goes into the suites that a list names, but no deeper than an id could show.
func (s *scope) inEach(names jsjson.Value) *scope {
	const deepest = 32
	for depth, name := range names.Items() {
		if depth < deepest && name.Text() != "" {
			s = s.in(name.Text())
		}
	}
	return s
}

// entry is a test, or a container that is at fault.
type entry struct {
	name     *scope
	file     string // as reported; for Go, the package
	attempts []attempt
}

type attempt struct {
	status  receipt.TestStatus
	ms      float64
	message string // the signature is taken from it
}

func (e *entry) last() receipt.TestStatus { return e.attempts[len(e.attempts)-1].status }

func isTrouble(status receipt.TestStatus) bool {
	return status.Failing() || status == receipt.TestBroken
}

func (r *Report) add(name *scope, file string, attempts ...attempt) *entry {
	e := &entry{name: name, file: file, attempts: attempts}
	if r.attempts += len(attempts); r.attempts <= receipt.MaxAttempts {
		r.entries = append(r.entries, e)
	}
	if isTrouble(e.last()) {
		r.troubles++
	}
	return e
}

// isFull reports whether the report has passed the limits of any receipt.
func (r *Report) isFull() bool {
	return r.attempts > receipt.MaxAttempts || len(r.entries) > receipt.MaxTests
}

// failedBefore makes the failed attempts that a report gives only as a count.
func (r *Report) failedBefore(count float64) []attempt {
	if count > float64(receipt.MaxAttempts-r.attempts) {
		r.attempts = receipt.MaxAttempts + 1
		return nil
	}
	return slices.Repeat([]attempt{{status: receipt.TestFailed}}, int(max(count, 0)))
}

// fault records that a container broke. The first reason with any text is used.
func (r *Report) fault(container *scope, file string, reasons ...string) {
	r.partial = true
	r.add(container, file, attempt{status: receipt.TestBroken, message: strings.Join(reasons, "\n")})
}

// whole names the report as a container.
func (r *Report) whole() *scope { return &scope{name: r.Path, isFile: true} }

func (r *Report) limit(text string) {
	if !slices.Contains(r.limitations, text) {
		r.limitations = append(r.limitations, text)
	}
}

// promised holds a header's count against the tests listed under it.
func (r *Report) promised(count float64, listed int) {
	if count > float64(listed) {
		r.partial = true
		r.limit("A report's header counts more tests than the report lists.")
	}
}

// unknownStatus is a status word that the format does not define.
func unknownStatus(word string) attempt {
	return attempt{status: receipt.TestBroken, message: fmt.Sprintf("the report gives the status %q", word)}
}

// Read reads one report, whose format it tells from the content. The path
// names the file in errors, and stands in for a test's file where the report
// gives none.
func Read(path string, data []byte) (*Report, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: %w: the limit for a report is 256 MiB", path, ErrTooLarge)
	}
	data = toUTF8(data)
	r := &Report{Path: path, Format: sniff(data)}
	var err error
	switch r.Format {
	case JUnit:
		err = fromXML(data, r.readJUnit)
	case TRX:
		err = fromXML(data, r.readTRX)
	case Jest:
		err = fromJSON(data, r.readJest)
	case Playwright:
		err = fromJSON(data, r.readPlaywright)
	case CTRF:
		err = fromJSON(data, r.readCTRF)
	case GoTest:
		r.readGoTest(data)
	case TAP:
		r.readTAP(data)
	default:
		err = whyUnread(data)
	}
	if err == nil && r.isFull() {
		err = errTooMany
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(r.entries) == 0 {
		// An empty shard and one that crashed while loading look the same.
		r.fault(r.whole(), "", "the report lists no test")
	}
	r.wallMS = duration(r.wallMS)
	for _, e := range r.entries {
		for i := range e.attempts {
			e.attempts[i].ms = duration(e.attempts[i].ms)
			r.wallMS = max(r.wallMS, e.attempts[i].ms)
		}
	}
	return r, nil
}

// Broken is a report for a fault that no report shows, such as a command that
// wrote none. It holds one operational failure, with the name and the reason.
func Broken(name, reason string) *Report {
	r := &Report{Path: name}
	r.fault(&scope{name: name}, "", reason)
	return r
}

// Clean reports whether every test in the report passed or was skipped.
func (r *Report) Clean() bool {
	return !slices.ContainsFunc(r.entries, func(e *entry) bool { return isTrouble(e.last()) })
}

// duration rounds milliseconds to the microsecond. One that no run could have
// taken is 0.
func duration(ms float64) float64 {
	if ms > 0 && ms < 1e15 {
		return math.Round(ms*1000) / 1000
	}
	return 0
}
