package attest

import (
	"bytes"
	"crypto/ed25519"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/receipt"
)

const testResultPredicate = "https://in-toto.io/attestation/test-result/v0.1"

type testResult struct {
	Result        string     `json:"result"`
	Configuration []resource `json:"configuration"`
	Passed        []string   `json:"passedTests"`
	Warned        []string   `json:"warnedTests"`
	Failed        []string   `json:"failedTests"`
}

// SignReceipt returns the envelope for one receipt, with in-toto's test-result predicate.
func SignReceipt(r *receipt.Receipt, key ed25519.PrivateKey) []byte {
	return sign(receiptStatement(r), key)
}

// VerifyReceipt checks the signature, that it covers the receipt, and that the
// statement says exactly what follows from the receipt. The receipt is nil if
// the reader does not have it, and the key may be nil too.
func (e *Envelope) VerifyReceipt(r *receipt.Receipt, key ed25519.PublicKey) finding.List {
	name, _ := e.Subject()
	if e.statement.Get("predicateType").Text() != testResultPredicate {
		findings := e.Verify(key)
		findings.Skip(CodeStatement, e.file, "its statement is not a test result, so what it says was not checked", "give the file that it is about")
		return findings
	}
	if r == nil {
		findings := e.Verify(key)
		findings.Skip(CodeStatement, e.file, "the result that it states was not checked against its receipt", "give "+name+" too")
		return findings
	}
	findings := e.verifyCovering(key, r.Source.Path, r.Source.SHA256)
	if findings.Failed() {
		return findings
	}
	// A bundle's id covers the path, which a receipt that was handed over has lost.
	if bytes.Equal(jsjson.Marshal(e.statement), receiptStatement(r.At(name))) {
		findings.Pass(CodeStatement, e.file, "the result that it states, "+e.statement.Get("predicate", "result").Text()+", follows from "+r.Source.Path)
	} else {
		findings.Fail(CodeStatement, e.file, 0, "its statement does not follow from "+r.Source.Path, `sign the receipt again with "reverify attest"`)
	}
	return findings
}

func receiptStatement(r *receipt.Receipt) []byte {
	bundle := receipt.Ingest(r)
	file := resource{Name: r.Source.Path, Digest: map[string]string{"sha256": r.Source.SHA256}}
	subjects := []resource{file}
	// A dirty tree is not its commit, and a policy must not take it for that.
	if tested := r.Subject.Repository; !tested.Dirty && len(tested.Revision) == 40 && strings.Trim(tested.Revision, "0123456789abcdef") == "" {
		subjects = append(subjects, resource{Name: tested.ID, Digest: map[string]string{"gitCommit": tested.Revision}})
	}
	// The receipt is also the run's configuration: it holds the command and the budgets.
	file.Annotations = map[string]any{"bundle_id": bundle.ID, "verdict": bundle.Verdict}
	result := sortTests(r)
	result.Configuration, result.Result = []resource{file}, overall(bundle, result)
	return jsjson.Marshal(statement{statementType, subjects, testResultPredicate, result})
}

// sortTests files each test by its last attempt. A test that went wrong and
// then passed or was skipped is warned; one that was only skipped is in no list.
func sortTests(r *receipt.Receipt) (result testResult) {
	last, troubled := map[string]receipt.TestStatus{}, map[string]bool{}
	for _, attempt := range r.Attempts {
		last[attempt.TestID] = attempt.Status
		if attempt.Status.Failing() || attempt.Status == receipt.TestBroken {
			troubled[attempt.TestID] = true
		}
	}
	for _, test := range r.Selection.Tests {
		switch status := last[test.ID]; {
		case status.Failing() || status == receipt.TestBroken:
			result.Failed = append(result.Failed, test.ID)
		case troubled[test.ID]:
			result.Warned = append(result.Warned, test.ID)
		case status == receipt.TestPassed:
			result.Passed = append(result.Passed, test.ID)
		}
	}
	return result
}

// overall has three words for four verdicts. A broken run is FAILED. Having no
// budget is no warning, but a budget that could not be judged is.
func overall(b *receipt.Bundle, tests testResult) string {
	unjudged := func(budget receipt.BudgetResult) bool { return budget.Status == receipt.NoConfidence }
	switch {
	case b.Verdict.Overall == receipt.Failed || b.Verdict.Correctness != receipt.Passed:
		return "FAILED"
	case len(tests.Warned) > 0 || b.Observed.Outcome.Passed == 0 || b.Verdict.Inventory != receipt.Passed ||
		slices.ContainsFunc(b.BudgetResults, unjudged):
		return "WARNED"
	}
	return "PASSED"
}
