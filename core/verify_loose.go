package core

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/attest"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/history"
	"github.com/reverify-dev/reverify/core/internal/order"
	"github.com/reverify-dev/reverify/core/internal/pack"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/testreport"
)

// fileKind is what a loose file's content says that it is.
type fileKind int

const (
	otherFile fileKind = iota
	zipFile
	keyFile
	proofFile
	envelopeFile
	siteManifestFile
	receiptFile
	derivedFile
	exportFile
	recordFile
	installationFile
	reportFile
)

// given is a loose file, and what has been made of it.
type given struct {
	File
	kind fileKind
	err  error

	// cited is set once another file accounts for this one. It is then checked by its hash, and not as evidence.
	cited   bool
	faults  finding.List
	record  *record.Record
	receipt *receipt.Receipt
}

// looseCheck checks files that came without a project around them.
type looseCheck struct {
	report  *Report
	options VerifyOptions
	files   []*given
	// citedHashes lets a large artifact be known by its hash, without ever being read.
	citedHashes map[string]bool

	manifests []*Manifest
	proof     *history.Proof
}

func sniff(data []byte) fileKind {
	switch kind := receipt.Sniff(data); {
	case pack.IsZip(data):
		return zipFile
	case history.IsProof(data):
		return proofFile
	case kind == receipt.BundleFile, kind == receipt.ComparisonFile:
		return derivedFile
	case kind != receipt.OtherFile:
		return receiptFile
	case IsManifest(data):
		return siteManifestFile
	case journal.IsExport(data):
		return exportFile
	case attest.IsEnvelope(data):
		return envelopeFile
	case attest.IsKey(data):
		return keyFile
	}
	if _, ok := record.Sniff(data); ok {
		return recordFile
	}
	if _, ok := adapter.SniffManifest(data); ok {
		return installationFile
	}
	// One line that starts with "ok" is TAP to a reader that expects a report, but no reason to call any text evidence.
	if format := testreport.Sniff(data); format != "" && (format != testreport.TAP || hasTAPHeading(data)) {
		return reportFile
	}
	return otherFile
}

func hasTAPHeading(data []byte) bool {
	data = bytes.ReplaceAll(data, []byte{0}, nil) // it may be UTF-16
	return bytes.Contains(data, []byte("TAP version")) || bytes.Contains(data, []byte("1.."))
}

// take reads and sorts files. The small ones go first, since they cite the large.
func (l *looseCheck) take(files []File) {
	if l.citedHashes == nil {
		l.citedHashes = map[string]bool{}
	}
	taken := make([]*given, len(files))
	for i, f := range files {
		taken[i] = &given{File: f}
	}
	l.files = append(l.files, taken...)
	order.Sort(taken, func(a, b *given) int { return cmp.Compare(a.Size, b.Size) })
	for _, g := range taken {
		if l.citedHashes[g.SHA256] {
			continue
		}
		var data []byte
		if data, g.err = g.read(); g.err != nil {
			continue
		}
		if g.SHA256 == "" {
			g.SHA256 = tree.Sum(data)
		}
		if !l.citedHashes[g.SHA256] {
			g.kind = sniff(data)
			l.parse(g, data)
		}
	}
}

// parse reads the kinds of file that cite others, or that others need.
func (l *looseCheck) parse(g *given, data []byte) {
	switch g.kind {
	case recordFile:
		if version, _ := record.Sniff(data); isOtherVersion(version) {
			g.faults.Skip(receipt.CodeUnknownVersion, g.Name, "this record has the schema_version "+text.Quote(version)+", and only 2 is known", "use a reverify that knows that version")
		} else if g.record, g.faults = record.Parse(g.Name, data); g.record != nil {
			for _, artifact := range g.record.Artifacts {
				l.citedHashes[artifact.SHA256] = true
			}
		}
	case receiptFile:
		// A Vault profile waits until its package's name can be looked for.
		if receipt.Sniff(data) != receipt.VaultFile {
			l.parseReceipt(g, data, nil)
		}
	case siteManifestFile:
		var manifest *Manifest
		if manifest, g.faults = parseManifest(g.Name, data); manifest != nil {
			l.manifests = append(l.manifests, manifest)
		}
	case proofFile:
		proof, err := history.Read(data)
		if l.proof = cmp.Or(proof, l.proof); err != nil {
			g.faults.Fail(codeProof, g.Name, 0, "the history proof is refused: "+err.Error(), "get the proof again from the site")
		}
	}
}

func isOtherVersion(version string) bool {
	return version != "2" && version != "" && text.MadeOf(version, text.IsDigit)
}

// unzip lists the files of each zip that the reader named and that nothing cites.
func (l *looseCheck) unzip() (archives [][]File) {
	for _, g := range l.files {
		if g.kind != zipFile || g.InFolder || l.citedHashes[g.SHA256] {
			continue
		}
		data, err := g.read()
		var files []File
		if err == nil {
			files, err = openZip(g.Name+"/", data)
		}
		if g.cited = true; err != nil {
			l.report.Findings.Fail(codeZip, g.Name, 0, "the zip is refused: "+err.Error(), "get it again from its source, and do not unpack it")
		}
		if err == nil && len(files) == 0 {
			l.report.Findings.Skip(codeNotEvidence, g.Name, "the zip is empty", "give a site's pack.zip")
		}
		archives = append(archives, files)
	}
	return archives
}

// adoptKey trusts a key that the reader named. One that came in a folder or a zip was offered by the publisher.
func (l *looseCheck) adoptKey() error {
	for _, g := range l.files {
		if g.kind != keyFile || g.InFolder {
			continue
		}
		data, err := g.read()
		if err != nil {
			return fmt.Errorf("%s: %w", g.Name, err)
		}
		key, err := attest.ParsePublicKey(data)
		if err != nil {
			return fmt.Errorf("%s: %w", g.Name, err)
		}
		if l.options.Key != nil && !l.options.Key.Equal(key) {
			return fmt.Errorf("%s is a second key; give only the one that you trust", g.Name)
		}
		if l.options.Key, g.cited = key, true; len(l.files) == 1 {
			l.report.Findings.Skip(codeNotEvidence, g.Name, "this is a public key, and nothing was given to check with it", "add what it signed, or verify the whole site")
		}
	}
	return nil
}

func (l *looseCheck) ofKind(kinds ...fileKind) (files []*given) {
	for _, g := range l.files {
		if !g.cited && slices.Contains(kinds, g.kind) {
			files = append(files, g)
		}
	}
	return files
}

func (l *looseCheck) add(findings ...finding.Finding) {
	l.report.Findings = append(l.report.Findings, findings...)
}

// check judges the files. Beside a site, the reader's commit and key are for that site.
func (l *looseCheck) check(besideSite bool) *Report {
	derived := l.parseDerived()
	l.parseVaultProfiles(derived)
	l.checkCitations(derived)
	l.checkRecords(l.checkRecipes())
	l.checkReceipts(derived)
	l.checkSignatures(!besideSite)
	for _, g := range l.ofKind(exportFile) {
		if data, err := g.read(); err == nil {
			_, g.faults = journal.Check(g.Name, data)
		}
	}
	for _, g := range l.ofKind(siteManifestFile) {
		if len(g.faults) == 0 {
			g.faults.Skip(codeScope, g.Name, "a manifest without its site only tells the paths of the other files", "give the site's folder or its pack to check the manifest itself")
		}
	}
	l.reportTheRest()
	if l.options.Commit != "" && !besideSite && l.report.Recognised() {
		l.report.Findings.Fail(codeCommit, "", 0, "nothing ties loose files to the commit "+l.options.Commit, "give a site or a pack that was built with --history-proofs")
	}
	return l.report
}

const maxNamedStrangers = 100

func (l *looseCheck) reportTheRest() {
	strangers := 0
	for _, g := range l.files {
		detail, remedy := "this is no kind of evidence that reverify knows, and nothing given cites it", "give it together with the receipt or the record that cites it"
		switch {
		case g.cited:
			continue
		case g.err != nil:
			l.report.Findings.Skip(codeFileUnreadable, g.Name, "this file was not read: "+tree.Cause(g.err), "give a readable, regular file within the limit")
			continue
		case g.kind == keyFile:
			detail, remedy = "a key that comes along with the evidence is not trusted", "give it by itself, if you got it elsewhere"
		case g.kind == zipFile:
			detail, remedy = "a zip within a folder or a zip is not opened", "give it by itself"
		case g.kind != otherFile:
			for _, f := range g.faults {
				if f.Code == receipt.CodeUnknownVersion || f.Code == receipt.CodePackageName {
					f.Status = finding.NotChecked // neither suggests an edit
				}
				l.add(f)
			}
			continue
		}
		if strangers++; strangers <= maxNamedStrangers {
			l.report.Findings.Skip(codeNotEvidence, g.Name, detail, remedy)
		}
	}
	if more := strangers - maxNamedStrangers; more > 0 {
		l.report.Findings.Skip(codeNotEvidence, "", text.Count(more, "more file is", "more files are")+" no evidence either", "give only the evidence")
	}
}

func baseName(name string) string { return path.Base(strings.ReplaceAll(name, `\`, "/")) }
