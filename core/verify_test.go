package core_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/receipt"
)

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// failingRun is a receipt of a failed test, which cites a log and a second file.
func failingRun(t testing.TB, log []byte) []byte {
	t.Helper()
	data, err := os.ReadFile("receipt/testdata/cases/verdict-failed-correctness/repo/r.json")
	if err != nil {
		t.Fatal(err)
	}
	parsed, faults := receipt.Parse("r.json", data, receipt.Options{})
	if parsed == nil {
		t.Fatal(faults)
	}
	parsed.Evidence = []receipt.Evidence{
		{Kind: "log", Path: "verification/artifacts/log.txt", SHA256: hashOf(log)},
		{Kind: "log", Path: "verification/artifacts/copy.txt", SHA256: hashOf(log)},
	}
	return parsed.Encode()
}

const runPath = "verification/receipts/run.json"

// packOf publishes a project's evidence, and returns the files of its pack.
func packOf(t testing.TB, run, log []byte) map[string][]byte {
	t.Helper()
	project := fstest.MapFS{runPath: {Data: run}, "verification/artifacts/log.txt": {Data: log}, "verification/artifacts/copy.txt": {Data: log}}
	report, err := core.Check(project, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	publication, err := core.Publish(project, report, core.PublishOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if err := publication.Emit(func(string, []byte) error { return nil }); err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{core.EvidencePath(hashOf(run)): run, core.EvidencePath(hashOf(log)): log}
	publication.Manifest.Files = map[string]string{}
	for name, data := range files {
		publication.Manifest.Files[name] = hashOf(data)
	}
	if err := publication.Seal(func(name string, data []byte) error { files[name] = data; return nil }); err != nil {
		t.Fatal(err)
	}
	return files
}

func verify(t interface{ Fatal(...any) }, files map[string][]byte) *core.Report {
	var given []core.File
	for name, data := range files {
		given = append(given, core.File{Name: name, Size: int64(len(data)), InFolder: strings.Contains(name, "/"), Read: func() ([]byte, error) { return data, nil }})
	}
	report, err := core.Verify(given, core.VerifyOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func codes(report *core.Report, status finding.Status) (found []string) {
	for _, f := range report.Findings {
		if f.Status == status && !slices.Contains(found, f.Code) {
			found = append(found, f.Code)
		}
	}
	return found
}

func TestCitedFilesAreFoundByPathOrElseByHash(t *testing.T) {
	log, other := []byte("the log\n"), []byte("another log\n")
	run := failingRun(t, log)
	for name, c := range map[string]struct {
		files             map[string][]byte
		failed, unchecked bool
	}{
		"by name":                     {files: map[string][]byte{"log.txt": log, "copy.txt": log}},
		"renamed":                     {files: map[string][]byte{"download (1)": log}},
		"absent":                      {unchecked: true},
		"changed":                     {files: map[string][]byte{"log.txt": other}, failed: true, unchecked: true},
		"changed, beside a true copy": {files: map[string][]byte{"log.txt": other, "copy.txt": log}, failed: true},
		"changed at its path":         {files: map[string][]byte{"p/verification/artifacts/log.txt": other, "log.txt": log}, failed: true},
	} {
		files := map[string][]byte{"any name": run}
		maps.Copy(files, c.files)
		report := verify(t, files)
		if report.Findings.Failed() != c.failed || slices.Contains(codes(report, finding.NotChecked), "EVIDENCE_HASH") != c.unchecked {
			t.Errorf("%s: %+v", name, report.Findings)
		}
	}
}

func TestAManifestGivesAReceiptItsPath(t *testing.T) {
	log := []byte("the log\n")
	run := failingRun(t, log)
	published := packOf(t, run, log)
	inSite := verify(t, map[string][]byte{"pack.zip": published[core.PackPath]})
	beside := verify(t, map[string][]byte{"x.txt": run, "manifest.json": published[core.ManifestPath]})
	alone := verify(t, map[string][]byte{"x.txt": run})
	if id := inSite.Receipts[0].BundleID; inSite.Findings.Failed() || beside.Receipts[0].BundleID != id || alone.Receipts[0].BundleID == id {
		t.Errorf("ids: %s in the site, %s beside its manifest, %s alone", id, beside.Receipts[0].BundleID, alone.Receipts[0].BundleID)
	}
	if !slices.Contains(codes(alone, finding.NotChecked), "PATH_ASSUMED") || slices.Contains(codes(beside, finding.NotChecked), "PATH_ASSUMED") {
		t.Error("only the receipt that came alone should be said to have an assumed path")
	}
}

func TestAnUnknownVersionSuggestsNoEdit(t *testing.T) {
	for _, text := range []string{
		`{"schema_version": "reverify.manifest/v9"}`,
		`{"schema_version": "codevetter.project-verification-receipt/v9"}`,
		"schema_version: 3\nid: a\nrecipe: b\nrecipe_version: 1.0.0\nrecipe_content_sha256: c\nadapter_version: 1.0.0\ninstallation: {}\n",
	} {
		report := verify(t, map[string][]byte{"file": []byte(text)})
		if report.Recognised() || !slices.Equal(codes(report, finding.NotChecked), []string{"UNKNOWN_VERSION"}) {
			t.Errorf("%s: %+v", text, report.Findings)
		}
	}
}

// A forger edits a receipt, renames its file and mends every hash that names it.
func TestNoEditImprovesAPublishedVerdictUnnoticed(t *testing.T) {
	log := []byte("the log\n")
	run := failingRun(t, log)
	published := packOf(t, run, log)
	rapid.Check(t, func(t *rapid.T) {
		edited := bytes.Clone(run)
		if rapid.Bool().Draw(t, "consistently") {
			edited = []byte(strings.NewReplacer(`"status":"failed"`, `"status":"passed"`, `"failed": 1`, `"failed": 0`, `"passed": 1`, `"passed": 2`).Replace(string(run)))
		} else {
			edited[rapid.IntRange(0, len(run)-1).Draw(t, "at")] ^= byte(rapid.IntRange(1, 255).Draw(t, "bits"))
		}
		manifest := strings.NewReplacer(hashOf(run), hashOf(edited), fmt.Sprint(`"size": `, len(run)), fmt.Sprint(`"size": `, len(edited))).Replace(string(published[core.ManifestPath]))
		report := verify(t, map[string][]byte{
			"p/" + core.ManifestPath: []byte(manifest), "p/" + core.EvidencePath(hashOf(edited)): edited, "p/" + core.EvidencePath(hashOf(log)): log,
		})
		if !slices.Contains(codes(report, finding.Failed), "REPORT_MISMATCH") {
			t.Fatalf("unnoticed: %+v", report.Findings)
		}
	})
}

// Whatever the manifest says, the failing run is shown as failing or the check does not pass.
func FuzzManifest(f *testing.F) {
	log := []byte("the log\n")
	run := failingRun(f, log)
	published := packOf(f, run, log)
	f.Add(published[core.ManifestPath])
	f.Fuzz(func(t *testing.T, manifest []byte) {
		report := verify(t, map[string][]byte{"p/" + core.ManifestPath: manifest, "p/" + core.EvidencePath(hashOf(run)): run, "p/" + core.EvidencePath(hashOf(log)): log})
		if report.Recognised() && !report.Findings.Failed() && slices.ContainsFunc(report.Receipts, func(r *core.Receipt) bool { return r.Verdict.Overall != receipt.Failed }) {
			t.Fatalf("%q improves the verdict", manifest)
		}
		if len(report.Findings) == 0 {
			t.Fatalf("%q gives no finding", manifest)
		}
	})
}

// No file is passed over in silence, and every failure has a remedy.
func FuzzVerify(f *testing.F) {
	log := []byte("the log\n")
	run := failingRun(f, log)
	for _, seed := range [][]byte{run, packOf(f, run, log)[core.PackPath], []byte("1..1\nok 1\n"), []byte("PK\x05\x06" + strings.Repeat("\x00", 18)), {}} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		report, err := core.Verify([]core.File{{Name: "file", Size: int64(len(data)), Read: func() ([]byte, error) { return data, nil }}}, core.VerifyOptions{})
		if err != nil {
			return // a key that cannot be used
		}
		if len(report.Findings) == 0 || report.Summary == "" {
			t.Fatalf("%q gives no finding", data)
		}
		for _, found := range report.Findings {
			if found.Detail == "" || found.Status == finding.Failed && found.Remedy == "" {
				t.Fatalf("%q gives %+v", data, found)
			}
		}
	})
}
