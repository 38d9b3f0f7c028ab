package core

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/attest"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/receipt"
)

// The codes of this package's findings.
const (
	codeFileHash         = "FILE_HASH"
	codeFileMismatch     = "FILE_HASH_MISMATCH"
	codeFileMissing      = "FILE_MISSING"
	codeFileExtra        = "FILE_EXTRA"
	codeFileUnreadable   = "FILE_UNREADABLE"
	codeEvidenceHash     = "EVIDENCE_HASH"
	codeEvidenceMismatch = "EVIDENCE_HASH_MISMATCH"
	codeArtifactHash     = "ARTIFACT_HASH"
	codePack             = "PACK_MISMATCH"
	codeZip              = "ZIP_REFUSED"
	codeManifest         = "MANIFEST_INVALID"

	codeRecomputed   = "RECOMPUTED"
	codeReport       = "REPORT_MISMATCH"
	codeClaim        = "CLAIM_MISMATCH"
	codeClaimMissing = "CLAIM_MISSING"
	codeClaims       = "CLAIMS"

	codeProof       = "HISTORY_PROOF"
	codeCommit      = "COMMIT_ANCHOR"
	codeCommitWord  = "COMMIT_NOT_CHECKED"
	codeUncommitted = "EVIDENCE_UNCOMMITTED"
	codeDigest      = "RECIPE_DIGEST"
	codeStale       = "RECORD_STALE"

	// These qualify an answer, and do not leave it open.
	codePublishersWord = "PUBLISHERS_WORD"
	codeScope          = "OUT_OF_SCOPE"
	codePathAssumed    = "PATH_ASSUMED"
	codeNotEvidence    = "NOT_EVIDENCE"
)

const (
	remedyFetchAgain      = "fetch the site again; if it stays the same, it is not as it was built"
	remedyDistrust        = "do not rely on this site; check the repository itself"
	remedyBelieveEvidence = "go by the recomputed value, and tell the publisher"
	remedyCommit          = "commit it, and publish again"
)

// Answer is one of the four things that a reader wants to know. They are kept
// apart because only a mismatch of bytes or verdicts suggests an edit.
type Answer struct {
	Question string         `json:"question"`
	Status   finding.Status `json:"status"`
	Answer   string         `json:"answer"`
}

type question int

const (
	ofBytes question = iota
	ofVerdict
	ofCurrency
	ofSigner
	ofNothing
)

func questionOf(code string) question {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(code, prefix) })
	}
	switch {
	case starts(codePublishersWord, codeScope, codePathAssumed, codeNotEvidence):
		return ofNothing
	case starts(attest.CodeSignature):
		return ofSigner
	case starts(codeProof, "COMMIT_", codeUncommitted, codeDigest, codeStale, "SHALLOW_CLONE", "DIGEST_MISMATCH"):
		return ofCurrency
	case starts("FILE_", "EVIDENCE_", "ARTIFACT_", codePack, codeZip, codeManifest, receipt.CodeDerivedID, journal.CodeID):
		return ofBytes
	}
	return ofVerdict
}

// conclude puts a verification's findings in order, and sums them up.
func (r *Report) conclude(ofSite bool) *Report {
	r.Findings = r.Findings.Sorted()
	r.Answers = []Answer{}
	if !r.Recognised() {
		r.Summary = "Nothing here is evidence that this verifier can check."
		return r
	}
	var groups [ofNothing + 1]finding.List
	for _, f := range r.Findings {
		groups[questionOf(f.Code)] = append(groups[questionOf(f.Code)], f)
	}
	r.Answers = []Answer{
		answer("Do the bytes match?", groups[ofBytes], "Every file has the hash that is stated for it.", "Nothing given states a hash for anything else given."),
		answer("Does the verdict follow?", groups[ofVerdict], "Recomputed from the evidence. That holds for a failing verdict too.", "There was no verdict to recompute."),
		answer("Is it current?", withoutOwnProof(groups[ofCurrency]), "", "Only a commit id or a recipe that you bring can show that this is the project as it is now."),
		answer("Who signed it?", groups[ofSigner], "", "Nobody: it is unsigned. That does not suggest an edit."),
	}
	r.Summary = tally(r.Findings)
	if ofSite {
		r.Summary += " " + r.anchor(groups[ofCurrency], groups[ofSigner])
	}
	return r
}

// tally is like "2 checks failed, 1 advisory, 3 not checked."
func tally(findings finding.List) string {
	sentence := "No check failed"
	if n := findings.Count(finding.Failed); n > 0 {
		sentence = text.Count(n, "check failed", "checks failed")
	}
	if n := findings.Count(finding.Advisory); n > 0 {
		sentence += ", " + text.Count(n, "advisory", "advisories")
	}
	if n := findings.Count(finding.NotChecked); n > 0 {
		sentence += ", " + strconv.Itoa(n) + " not checked"
	}
	return sentence + "."
}

// withoutOwnProof drops what a site proves about the commit that it names itself, which may be years old.
func withoutOwnProof(findings finding.List) finding.List {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Code == codeProof && f.Status == finding.Passed })
}

// Recognised reports whether verifying found anything to check.
func (r *Report) Recognised() bool {
	return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Status != finding.NotChecked })
}

// answer takes the worst of the findings that bear on a question.
func answer(asked string, findings finding.List, held, unasked string) Answer {
	first := func(status finding.Status) string {
		f := findings[slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Status == status })]
		sentence := strings.TrimSuffix(f.Detail, ".") + "."
		if status == finding.Passed {
			sentence = strings.ToUpper(sentence[:1]) + sentence[1:]
		} else if f.File != "" {
			sentence = f.File + ": " + sentence
		}
		if more := findings.Count(status) - 1; more > 0 {
			sentence += " (" + text.Count(more, "more is", "more are") + " below.)"
		}
		return sentence
	}
	// An advisory on a verdict leaves the verdict as it is; one on currency is the answer.
	for _, status := range []finding.Status{finding.Failed, finding.Advisory, finding.NotChecked, finding.Passed} {
		switch {
		case findings.Count(status) == 0, status == finding.Advisory && held != "":
		case status == finding.Passed && held != "":
			return Answer{asked, status, held}
		default:
			return Answer{asked, status, first(status)}
		}
	}
	return Answer{asked, finding.NotChecked, unasked}
}

func (r *Report) anchor(currency, signer finding.List) string {
	r.Anchors = []string{}
	if r.Findings.Failed() {
		return "It is not anchored."
	}
	passed := func(findings finding.List, code string) bool {
		return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == code && f.Status == finding.Passed })
	}
	byCommit, byKey := passed(currency, codeCommit), passed(signer, attest.CodeSignature)
	if byCommit {
		r.Anchors = append(r.Anchors, "commit")
	}
	if byKey {
		r.Anchors = append(r.Anchors, "key")
	}
	switch {
	case byCommit && byKey:
		return "Anchored by your commit and your key."
	case byKey:
		return "Anchored by your key."
	case byCommit:
		return "The evidence is anchored by your commit; only a key anchors the pages as well."
	}
	return "Self-consistent, not anchored: that takes a commit id or a key from elsewhere."
}
