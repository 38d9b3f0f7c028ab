package core

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/parallel"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/mask"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/record"
)

const (
	receiptDir   = record.Dir + "/receipts/"
	workbenchDir = record.Dir + "/workbench/"
)

// Receipt is one receipt file, and what follows from it.
type Receipt struct {
	Path     string          `json:"path"`
	SHA256   string          `json:"sha256"`
	BundleID string          `json:"bundle_id"`
	Verdict  receipt.Verdict `json:"verdict"`
	Summary  string          `json:"summary"`
	receipt.Header

	Bundle   *receipt.Bundle `json:"-"`
	Run      *receipt.Run    `json:"-"`
	Findings finding.List    `json:"-"`
}

func (r *Receipt) ingest(parsed *receipt.Receipt) {
	r.Bundle = receipt.Ingest(parsed)
	r.SHA256, r.BundleID, r.Verdict = parsed.Source.SHA256, r.Bundle.ID, r.Bundle.Verdict
	r.Summary, r.Header = parsed.Summary(), parsed.Header(r.Name)
	r.Findings = append(r.Findings, onFile(r.Path, r.Bundle.Advisories)...)
}

// onFile returns the findings as those of another file.
func onFile(file string, findings finding.List) finding.List {
	moved := slices.Clone(findings)
	for i := range moved {
		moved[i].File = file
	}
	return moved
}

func isJSONIn(dir, name string) bool {
	return strings.HasPrefix(name, dir) && strings.HasSuffix(name, ".json")
}

func receiptName(path string) string {
	return strings.TrimSuffix(strings.TrimPrefix(path, receiptDir), ".json")
}

func (r *Report) checkReceipts(project fs.ReadLinkFS, files []record.File, packageName func() (string, error)) {
	var all []*Receipt
	for _, f := range files {
		if isJSONIn(receiptDir, f.Path) {
			all = append(all, &Receipt{Path: f.Path, Header: receipt.Header{Name: receiptName(f.Path)}})
		} else if f.Type&fs.ModeSymlink != 0 && strings.HasPrefix(f.Path+"/", receiptDir) {
			// It could be a folder of failing runs.
			r.hashes[f.Path] = ""
			r.Findings.Fail("RECEIPT_UNREADABLE", f.Path, 0, "this is a symbolic link, and links are never followed", "put the real folder here, or delete the link")
		}
	}
	checkNames(all)
	parallel.For(len(all), func(i int) { all[i].load(project, packageName) })

	byName := map[string]*receipt.Receipt{}
	for _, entry := range all {
		if r.hashes[entry.Path] = entry.SHA256; entry.Bundle == nil {
			r.InvalidReceipts = append(r.InvalidReceipts, entry)
		} else {
			r.Receipts, byName[entry.Name] = append(r.Receipts, entry), entry.Bundle.Receipt
		}
	}
	r.History = receipt.NewHistory(byName)
	runs := map[string]*receipt.Run{}
	for _, run := range r.History.Runs {
		runs[run.Name] = run
	}
	for _, entry := range r.Receipts {
		entry.Run = runs[entry.Name]
		entry.Findings = append(entry.Findings, onFile(entry.Path, entry.Run.Changes.Advisories())...)
		for _, cited := range entry.Bundle.Evidence {
			r.checkCited(project, entry, cited)
		}
	}
	for _, entry := range all {
		entry.Findings = entry.Findings.Sorted()
		r.Findings = append(r.Findings, entry.Findings...)
	}
}

// checkNames refuses a name that cannot be a route of its own on every host.
func checkNames(receipts []*Receipt) {
	holders := map[string]string{}
	for _, r := range receipts {
		const remedy = "rename it, as in main/run-1.json"
		switch folded := strings.ToLower(r.Name); {
		case !fs.ValidPath(r.Name) || r.Name == "." || slices.Contains(strings.Split(folded, "/"), "index.html"):
			r.Findings.Fail("RECEIPT_NAME", r.Path, 0, "the file's name cannot be that of a page", remedy)
		case holders[folded] != "":
			r.Findings.Fail("RECEIPT_NAME", r.Path, 0, "its name differs only in letter case from "+text.Quote(holders[folded]), remedy)
		default:
			holders[folded] = r.Path
		}
	}
}

// load leaves SHA256 empty for a file that may not be published.
func (r *Receipt) load(project fs.ReadLinkFS, packageName func() (string, error)) {
	if r.Findings.Failed() {
		return
	}
	data, sum, err := readAndHash(project, r.Path, receipt.MaxBytes)
	if err != nil {
		r.Findings = unreadable("RECEIPT_UNREADABLE", receipt.CodeCredential, r.Path, receipt.MaxBytes, err)
		return
	}
	parsed, faults := receipt.Parse(r.Path, data, receipt.Options{PackageName: packageName, SHA256: sum})
	switch r.Findings = faults; {
	case parsed != nil && parsed.FromVault && receipt.HoldsCredential(data):
		// Parse scans only the receipt that it derives, but it is the profile that is published.
		r.Findings.Fail(receipt.CodeCredential, r.Path, 0, "the file holds credential-shaped text", withheldRemedy)
	case parsed != nil:
		r.ingest(parsed)
	case !holdsCredential(&r.Findings, receipt.CodeCredential, r.Path, data):
		r.SHA256 = sum
	}
}

func readAndHash(project fs.ReadLinkFS, name string, limit int64) (data []byte, sum string, err error) {
	if data, err = tree.Read(project, name, limit); err != nil {
		return nil, "", err
	}
	if host, ok := project.(tree.Hasher); ok {
		sum, err = host.SHA256(name)
		return data, sum, err
	}
	return data, tree.Sum(data), nil
}

// errWithheld is what reading gives for a file that a site lists and does not publish.
var errWithheld = errors.New("the site does not publish it")

const withheldRemedy = "remove the credential, and revoke it if it is real; the file is not published"

func unreadable(code, credentialCode, file string, limit int64, err error) (findings finding.List) {
	switch {
	case errors.Is(err, errWithheld):
		findings.Fail(credentialCode, file, 0, "the publisher withholds this file, as is done when one holds a credential", withheldRemedy)
	case errors.Is(err, tree.ErrTooLarge):
		findings.Fail(code, file, 0, fmt.Sprintf("the file is too large: the limit is %d MiB", limit>>20), "split it, or remove it")
	default:
		findings.Fail(code, file, 0, "the file cannot be read: "+tree.Cause(err), "make it a readable, regular file")
	}
	return findings
}

// holdsCredential reports whether a refused file must stay unpublished, and
// makes sure that its findings then say so. A parser sees only as far as the
// first syntax error, so the raw text is searched too.
func holdsCredential(findings *finding.List, code, file string, data []byte) bool {
	if slices.ContainsFunc(*findings, func(f finding.Finding) bool { return f.Code == code }) {
		return true
	}
	_, found := new(mask.Masker).Text(string(data))
	if found = found || receipt.HoldsCredential(data); found {
		findings.Fail(code, file, 0, "the file holds credential-shaped text", withheldRemedy)
	}
	return found
}

func (r *Report) checkCited(project fs.ReadLinkFS, entry *Receipt, cited receipt.Evidence) {
	subject := "the cited file " + text.Quote(cited.Path)
	if !strings.HasPrefix(cited.Path, record.Dir+"/") {
		entry.Findings.Skip(codeEvidenceHash, entry.Path, subject+" is outside verification/, where a later run may have overwritten it, so it is neither hashed nor published",
			"give that file and the receipt to the verifier together")
		return
	}
	actual, err := tree.Hash(project, cited.Path, receipt.MaxBytes)
	if _, known := r.hashes[cited.Path]; !known {
		r.hashes[cited.Path] = actual
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		entry.Findings.Fail("EVIDENCE_MISSING", entry.Path, 0, subject+" is missing", "restore it from git, or remove the receipt")
	case err != nil:
		entry.Findings.Fail("EVIDENCE_MISSING", entry.Path, 0, subject+" cannot be read: "+tree.Cause(err), "make it a readable, regular file of at most 128 MiB")
	case actual != cited.SHA256:
		entry.Findings.Mismatch(codeEvidenceMismatch, entry.Path, 0, subject+" does not have the recorded hash", "restore it from git, or run the tests again", cited.SHA256, actual)
	}
}

func (r *Report) checkExports(project fs.ReadLinkFS, files []record.File) {
	for _, f := range files {
		if !isJSONIn(workbenchDir, f.Path) {
			continue
		}
		data, sum, err := readAndHash(project, f.Path, journal.MaxExportBytes)
		if r.hashes[f.Path] = ""; err != nil {
			r.Findings = append(r.Findings, unreadable(journal.CodeShape, journal.CodeCredential, f.Path, journal.MaxExportBytes, err)...)
			continue
		}
		export, findings := journal.Check(f.Path, data)
		if !findings.Failed() || !holdsCredential(&findings, journal.CodeCredential, f.Path, data) {
			if r.hashes[f.Path] = sum; f.Path == journal.ExportPath {
				r.Workbench = export
			}
		}
		r.Findings = append(r.Findings, findings...)
	}
}
