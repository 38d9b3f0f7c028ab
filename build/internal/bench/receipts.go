package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/core/receipt"
)

// The largest receipt of version 1 has two attempts for each of these.
const mostTests = 5000

// receipt is a passing run, one of a series, in which the first tests needed a second attempt.
func (m *maker) receipt(run, tests, retried int, evidence ...receipt.Evidence) string {
	var r receipt.Receipt
	m.err = cmp.Or(m.err, json.Unmarshal([]byte(m.read("static/sample/sample-receipt.json")), &r))
	r.CapturedAt = time.Date(2026, 1, 1, run, 0, 0, 0, time.UTC).Format("2006-01-02T15:04:05.000Z")
	r.Evidence = append([]receipt.Evidence{}, evidence...)
	r.Outcome = receipt.Outcome{Total: float64(tests), Passed: float64(tests)}
	r.Safety.Retries = float64(retried)
	r.Budgets.Maxima.WallMS, r.Budgets.Maxima.Retries = new(600_000.0), new(float64(tests))
	r.Selection.InventoryTotal, r.Selection.Tests, r.Attempts = float64(tests), nil, nil
	for n := range tests {
		id := fmt.Sprintf("%s %s %d", m.words[n], m.words[n+1], n)
		r.Selection.Tests = append(r.Selection.Tests, receipt.Test{ID: id, File: fmt.Sprintf("test/%s.js", m.words[n/25]), SelectedBy: []string{}})
		attempt := func(phase string, status receipt.TestStatus, signature *string) {
			r.Attempts = append(r.Attempts, receipt.Attempt{
				ID: fmt.Sprint("a", len(r.Attempts)), TestID: id, Phase: phase, Status: status,
				DurationMS: float64(m.random.IntN(900)), FailureSignature: signature,
			})
		}
		if n < retried {
			attempt(receipt.Primary, receipt.TestFailed, new("timeout in "+m.words[m.random.IntN(40)]))
			attempt(receipt.Recheck, receipt.TestPassed, nil)
		} else {
			attempt(receipt.Primary, receipt.TestPassed, nil)
		}
	}
	data, err := json.Marshal(&r)
	m.err = cmp.Or(m.err, err)
	return string(data)
}

func (m *maker) largestReceipt() (name string) {
	m.write("receipt.json", m.receipt(0, mostTests, mostTests))
	return "receipt.json"
}

// report is JUnit XML in which one test in fifty fails.
func (m *maker) report(tests int) string {
	var out strings.Builder
	out.WriteString("<testsuites>\n")
	for first := 0; first < tests; first += 50 {
		suite := fmt.Sprint(m.word(), first)
		fmt.Fprintf(&out, "<testsuite name=%q tests=\"50\" failures=\"1\">\n", suite)
		for n := range 50 {
			fmt.Fprintf(&out, `<testcase classname=%q name="%s %d" time="%.3f">`, suite, m.phrase(4), n, m.random.Float64())
			if n == 0 {
				fmt.Fprintf(&out, "<failure message=%q>%s</failure>", m.phrase(6), m.phrase(60))
			}
			out.WriteString("</testcase>\n")
		}
		out.WriteString("</testsuite>\n")
	}
	return out.String() + "</testsuites>\n"
}

const nodeBaseline = `
const data = require("node:fs").readFileSync(process.argv[1]);
process.stdout.write(JSON.stringify(JSON.parse(data)));
console.log(require("node:crypto").createHash("sha256").update(data).digest("hex"));`

func (b *bench) ingest() error {
	const work = "`ingest` of 5,000 tests and 10,000 attempts"
	if !installed("node", work) {
		return nil
	}
	m := newMaker(b.dir)
	name := m.largestReceipt()
	version, err := output(b.dir, nil, "node", "--version")
	if err := cmp.Or(m.err, err); err != nil {
		return err
	}
	medians, err := inTurn(manyRuns, b.reverify(b.dir, "ingest", "--receipt", name).run, command{b.dir, []string{"node", "-e", nodeBaseline, name}}.run)
	if err == nil {
		printRatio(work, medians[0].time(), "Node "+strings.TrimPrefix(version, "v"), medians[1].time(), 0.7)
	}
	return err
}
