package core

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/record"
)

const receiptsRoute = "/receipts/"

// namedInOpening is how many tests a receipt's page must name for each alarming change.
const namedInOpening = 5

func (x *claimIndex) addReceipts(r *Report) {
	for _, entry := range r.InvalidReceipts {
		x.about(aboutReceipt, entry.Name, receiptsRoute).status("overall", "invalid")
	}
	for _, entry := range r.Receipts {
		s := x.about(aboutReceipt, entry.Name, receiptsRoute+entry.Name+"/")
		addReceipt(s, entry)
		for i, cited := range entry.Bundle.Evidence {
			field := "evidence/" + strconv.Itoa(i)
			if strings.HasPrefix(cited.Path, record.Dir+"/") {
				s.add(hashClaim(field, cited.SHA256, r.hashes[cited.Path]))
			} else {
				s.status(field, string(finding.NotChecked))
			}
		}
		x.tests[s.prefix] = sync.OnceValue(func() testIndex {
			tests := testIndex{entry.Bundle.Receipt.Results(), map[string]int{}}
			for i, result := range tests.results {
				tests.position[result.ID] = i
			}
			return tests
		})
	}
	for _, series := range r.History.Series {
		// A series is known by its latest run.
		addFlaky(x.about(aboutSeries, series.Runs[len(series.Runs)-1].Name), series)
	}
}

func addReceipt(s subject, entry *Receipt) {
	listed := s.alsoOn(receiptsRoute)
	listed.say("summary", entry.Summary)
	listed.status("overall", string(entry.Verdict.Overall))
	for _, sentence := range entry.Run.Sentences() {
		if sentence.Alarm {
			listed.say("change/"+sentence.Kind, sentence.Text)
			for i, test := range sentence.Tests[:min(len(sentence.Tests), namedInOpening)] {
				s.say("change/"+sentence.Kind+"/"+strconv.Itoa(i), test.ID)
			}
		} else {
			s.say("change/"+sentence.Kind, sentence.Text)
		}
	}
	listed.status("correctness", string(entry.Verdict.Correctness))
	s.status("performance", string(entry.Verdict.Performance))
	s.status("safety", string(entry.Verdict.Safety))
	s.status("inventory", string(entry.Verdict.Inventory))
	s.say("bundle_id", entry.BundleID)
	s.say("revision", entry.Bundle.Subject.Repository.Revision)
	if entry.Bundle.Subject.Repository.Dirty {
		listed.say("dirty", "uncommitted changes")
	}
	if n := entry.Findings.Count(finding.Advisory); n > 0 {
		s.add(Claim{"advisories", text.Count(n, "advisory", "advisories"), string(finding.Advisory)})
	}
	for _, budget := range entry.Bundle.BudgetResults {
		field := "budget/" + string(budget.Metric)
		s.status(field, string(budget.Status))
		s.say(field+"/observed", formatOr(budget.Metric, budget.Observed, "not measured"))
		s.say(field+"/maximum", formatOr(budget.Metric, budget.Maximum, "none"))
	}
}

func formatOr(metric receipt.Metric, value *float64, otherwise string) string {
	if value == nil {
		return otherwise
	}
	return metric.Format(*value)
}

func addFlaky(s subject, series *receipt.Series) {
	retried, flipping := series.Flaky()
	runs := func(test receipt.Flaky) string { return text.Count(test.Runs, "run", "runs") }
	for i, test := range retried {
		s.say("retried/"+strconv.Itoa(i), fmt.Sprintf("passed only on a retry in %d of %s", test.AfterRetry, runs(test)))
	}
	for i, test := range flipping {
		s.say("flipping/"+strconv.Itoa(i), fmt.Sprintf("%s in %s, %d with no change of code", text.Count(test.Flips, "flip", "flips"), runs(test), test.SameCodeFlips))
	}
	s.alsoOn(receiptsRoute).say("flaky", text.Count(len(retried), "test", "tests")+" passed only on a retry, and "+text.Count(len(flipping), "flips", "flip")+" between runs.")
}
