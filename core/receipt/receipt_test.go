package receipt_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/receipt"
)

// run describes a receipt in brief. Tests are "id:attempts", with a letter for
// each attempt: Passed, Failed, Skipped, Timed out or Broken.
type run struct {
	tests, at, profile, environment, revision string
	edit                                      func(*receipt.Receipt)
}

func (s run) encode(t testing.TB) []byte {
	r, findings := receipt.Parse("r.json", read(t, "testdata/cases/verdict-passed/repo/r.json"), receipt.Options{})
	if r == nil {
		t.Fatal(findings)
	}
	r.CapturedAt = cmp.Or(s.at, r.CapturedAt)
	r.Subject.Runner.Profile, r.Subject.Environment.ID = cmp.Or(s.profile, "ci"), cmp.Or(s.environment, "linux")
	r.Subject.Repository.Revision = cmp.Or(s.revision, "abc")
	r.Selection.Tests, r.Attempts, r.Outcome = nil, nil, receipt.Outcome{}
	statuses := map[rune]receipt.TestStatus{'P': "passed", 'F': "failed", 'S': "skipped", 'T': "timed_out", 'B': "operational_failure"}
	for test := range strings.FieldsSeq(s.tests) {
		id, attempts, _ := strings.Cut(test, ":")
		r.Selection.Tests = append(r.Selection.Tests, receipt.Test{ID: id, File: "a_test.go", SelectedBy: r.Selection.ChangedFiles})
		for _, letter := range attempts {
			a := receipt.Attempt{ID: fmt.Sprint(len(r.Attempts)), TestID: id, Phase: receipt.Primary, Status: statuses[letter]}
			if letter == 'F' {
				a.FailureSignature = new("boom")
			}
			r.Attempts = append(r.Attempts, a)
		}
		r.Outcome.Add(r.Attempts[len(r.Attempts)-1].Status)
	}
	r.Safety.Retries = float64(len(r.Attempts) - len(r.Selection.Tests))
	if s.edit != nil {
		s.edit(r)
	}
	return r.Encode()
}

func (s run) receipt(t testing.TB) *receipt.Receipt {
	t.Helper()
	r, findings := receipt.Parse("r.json", s.encode(t), receipt.Options{})
	if r == nil {
		t.Fatal(findings)
	}
	return r
}

func manyTests(n int, attempts string) string {
	var tests strings.Builder
	for i := range n {
		fmt.Fprintf(&tests, "t%d:%s ", i, attempts)
	}
	return tests.String()
}

func TestOnlyTheLargeSchemaPassesTheLimits(t *testing.T) {
	if r := (run{tests: manyTests(5000, "FP")}).receipt(t); r.SchemaVersion != receipt.Schema {
		t.Errorf("5,000 tests were written as %s", r.SchemaVersion)
	}
	data := run{tests: manyTests(5001, "P")}.encode(t)
	if r, findings := receipt.Parse("r.json", data, receipt.Options{}); r == nil || r.SchemaVersion != receipt.LargeSchema || len(receipt.Ingest(r).BlastRadius.Edges) != 5001 {
		t.Fatalf("5,001 tests: %v", findings)
	}
	data = bytes.Replace(data, []byte(receipt.LargeSchema), []byte(receipt.Schema), 1)
	if _, findings := receipt.Parse("r.json", data, receipt.Options{}); !strings.Contains(words(findings), "selection.tests has 5001 entries") {
		t.Errorf("got %v", findings)
	}
}

func TestFaultsAreCappedButNeverHideACredential(t *testing.T) {
	data := run{tests: manyTests(300, "P"), edit: func(r *receipt.Receipt) { r.Limitations = []string{"password=fakefake"} }}.encode(t)
	_, findings := receipt.Parse("r.json", bytes.ReplaceAll(data, []byte(`"primary"`), []byte(`"first"`)), receipt.Options{})
	line := 1 + bytes.Count(data[:bytes.Index(data, []byte("fakefake"))], []byte("\n"))
	if len(findings) > 110 || findings[0].Code != receipt.CodeCredential || findings[0].Line != line || strings.Contains(words(findings), "fakefake") {
		t.Errorf("got %d findings, starting with %v", len(findings), findings[0])
	}
}

func TestHoldsCredentialSeesIntoBrokenFiles(t *testing.T) {
	for text, want := range map[string]bool{
		`{"a": "password=fakefake`:                              true,
		`{"a": "x\npassword=fakefake",,}`:                       true,
		`{"a": "\u0070assword=fakefake`:                         true,
		"\xff\xfea\x00u\x00t\x00h\x00:\x00f\x00a\x00k\x00e\x00": true,
		`{"a": "password",`:                                     false,
	} {
		if got := receipt.HoldsCredential([]byte(text)); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestSniff(t *testing.T) {
	r := run{tests: "a:P"}
	data, bundle := string(r.encode(t)), string(receipt.Ingest(r.receipt(t)).JSON())
	for text, want := range map[string]receipt.Kind{
		"\ufeff\r\n" + data: receipt.ReceiptFile,
		data[:len(data)/2]:  receipt.ReceiptFile,
		bundle[:100]:        receipt.BundleFile,
		strings.Replace(data, "receipt/v1", "receipt/v2", 1):                receipt.UnknownVersion,
		string(read(t, "testdata/cases/vault-passed-mode-all/repo/r.json")): receipt.VaultFile,
		`{"schema_version": "other/v1", "inside": ` + data + `}`:            receipt.OtherFile,
		"see " + receipt.Schema: receipt.OtherFile,
		"":                      receipt.OtherFile,
	} {
		if got := receipt.Sniff([]byte(text)); got != want {
			t.Errorf("%.60q: got %v, want %v", text, got, want)
		}
	}
	_, findings := receipt.Parse("r.json", []byte(strings.Replace(data, "receipt/v1", "receipt/v2", 1)), receipt.Options{})
	if len(findings) != 1 || findings[0].Code != receipt.CodeUnknownVersion {
		t.Errorf("another version gave %v", findings)
	}
}

func TestTimestampsAreJavaScripts(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-14T09:26":                     "2026-03-14 09:26:00 +0000 UTC",
		"2026-02-31T24:00:00.000z":             "2026-03-04 00:00:00 +0000 UTC",
		"2026-03-14T09:26:53.1234567891-01:30": "2026-03-14 10:56:53.123456789 +0000 UTC",
		"2026-03-14T09:26+0100":                "2026-03-14 08:26:00 +0000 UTC",
		"2026-03-14T24:00:00.1":                "",
		"2026-03-14T09:26.5":                   "",
		"2026-03-14T09:26:60":                  "",
		"2026-03-14T09:26+01":                  "",
		"2026-03-14 09:26":                     "",
		"2026-03-14T09:26Z ":                   "",
	} {
		got := ""
		if r, _ := receipt.Parse("r.json", run{at: text}.encode(t), receipt.Options{}); r != nil {
			got = r.Time().String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestExplanations(t *testing.T) {
	unbudgeted := func(r *receipt.Receipt) { r.Budgets.Maxima, r.Budgets.RequiredMetrics = receipt.Maxima{}, nil }
	for want, r := range map[string]run{
		"Nothing failed. The verdict is no_confidence only because no budget was set.": {tests: "a:P", edit: unbudgeted},
		"The run itself broke, so its results cannot be relied on.":                    {tests: "a:B", edit: unbudgeted},
		"2 tests failed.": {tests: "a:F b:T", edit: unbudgeted},
		"Every budget held, but 1 test passed only on a retry.": {tests: "a:FP"},
		"Wall time came to 13.8 s, over the budget of 9 s.":     {tests: "a:P", edit: func(r *receipt.Receipt) { r.Metrics.WallMS = 13_840 }},
		"There is a budget for CPU time, but no measurement.":   {tests: "a:P", edit: func(r *receipt.Receipt) { r.Metrics.CPUMS = nil }},
	} {
		if got := r.receipt(t).Explain(); got.Overall != want || got.OnlyUnbudgeted != strings.Contains(want, "only because") {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

// reseal renews a bundle's id after an edit, as a careful forger would.
func reseal(t interface{ Fatal(...any) }, edited string) string {
	var fields map[string]any
	if err := json.Unmarshal([]byte(edited), &fields); err != nil {
		t.Fatal(err)
	}
	delete(fields, "bundle_id")
	fields["bundle_id"] = tree.Sum(jsjson.Marshal(fields))
	return string(jsjson.Marshal(fields))
}

func check(document string, receipts ...*receipt.Receipt) finding.List {
	derived, findings := receipt.ParseDerived("b.json", []byte(document))
	if derived == nil {
		return findings
	}
	return derived.Check(receipts)
}

func TestAnIDIsOnlyAChecksum(t *testing.T) {
	r := run{tests: "a:F"}.receipt(t)
	edited := strings.Replace(string(receipt.Ingest(r).JSON()), `"overall":"failed"`, `"overall":"passed"`, 1)
	if got := check(edited); got[0].Code != receipt.CodeDerivedID || got[0].Status != finding.Failed {
		t.Errorf("an edit gave %v", got)
	}
	forged := reseal(t, edited)
	if got := check(forged); got[0].Status != finding.Passed || got[1].Status != finding.NotChecked {
		t.Errorf("without its receipt, a forgery gave %v", got)
	}
	got := check(forged, run{tests: "a:P"}.receipt(t), r.At("dropped.json"))
	if len(got) != 2 || !strings.HasPrefix(got[1].Detail, "verdict.overall ") || got[1].Expected != `"failed"` || got[1].Actual != `"passed"` {
		t.Errorf("with its receipt, a forgery gave %v", got)
	}
}

func TestTheLaterRevisionsEmptyListIsNoTampering(t *testing.T) {
	r := run{tests: "a:P"}.receipt(t)
	later := *r
	later.Observations = []receipt.Observation{}
	b := receipt.Ingest(&later)
	if b.ID == receipt.Ingest(r).ID {
		t.Fatal("the empty list changed nothing")
	}
	wantHonest(t, b.JSON(), []*receipt.Receipt{r})
	wantHonest(t, receipt.Compare(b, b).JSON(), []*receipt.Receipt{r})
}

func TestNoEditToABundlePassesUnnoticed(t *testing.T) {
	r := run{tests: "a:P b:F c:FP d:TS"}.receipt(t)
	honest := string(receipt.Ingest(r).JSON())
	swaps := [][2]string{{"failed", "passed"}, {"true", "false"}, {"false", "true"}, {"null", "0"}, {"0,", "1,"}, {`"}`, `x"}`}, {"{", `{"x":1,`}, {"[", "[1,"}}
	rapid.Check(t, func(t *rapid.T) {
		swap, from := rapid.SampledFrom(swaps).Draw(t, "swap"), rapid.IntRange(0, len(honest)).Draw(t, "from")
		edited := honest[:from] + strings.Replace(honest[from:], swap[0], swap[1], 1)
		if json.Valid([]byte(edited)) && rapid.Bool().Draw(t, "reseal") {
			edited = reseal(t, edited)
		}
		movedOnly := strings.Contains(edited, "r.jsonx")
		if got := check(edited, r); edited != honest && !movedOnly && got.Count(finding.Passed) == len(got) {
			t.Fatalf("passed: %s", edited)
		}
	})
}

// Whatever is done to a failing test short of making it pass, the comparison
// fails or an advisory says so.
func TestNoWayToLoseAFailureGoesUnnoticed(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		others := rapid.SampledFrom([]string{"a:P", "a:P b:P", "a:F", "new:P"})
		fate := rapid.SampledFrom([]string{"", "x:S", "x:FS", "x:TS", "x:B", "x:FB", "x:T", "renamed:P"}).Draw(rt, "fate")
		before := run{tests: "x:F " + others.Draw(rt, "before")}.receipt(t)
		now := run{tests: fate + " " + others.Draw(rt, "now"), revision: rapid.SampledFrom([]string{"abc", "def"}).Draw(rt, "revision")}.receipt(t)
		c := receipt.Compare(receipt.Ingest(before), receipt.Ingest(now))
		if c.Verdict.Status.ExitCode() == 0 && len(c.AllAdvisories()) == 0 {
			rt.Fatalf("%s with no advisory", c.Verdict.Status)
		}
	})
}

func TestLayoutChangesNothingButTheSourceHash(t *testing.T) {
	data := run{tests: "b:F a:TP é:S"}.encode(t)
	top, _ := jsjson.Parse(data)
	var bundles [][]byte
	for _, layout := range [][]byte{data, jsjson.Marshal(top), bytes.ReplaceAll(data, []byte("\n"), []byte("\t\r\n"))} {
		r, _ := receipt.Parse("r.json", layout, receipt.Options{SHA256: tree.Sum(nil)})
		bundles = append(bundles, receipt.Ingest(r).JSON())
	}
	if len(slices.CompactFunc(bundles, bytes.Equal)) != 1 {
		t.Error("the bundles differ")
	}
}

func BenchmarkIngest(b *testing.B) {
	data := run{tests: manyTests(5000, "FP")}.encode(b)
	for b.Loop() {
		r, _ := receipt.Parse("r.json", data, receipt.Options{})
		receipt.Ingest(r)
	}
}
