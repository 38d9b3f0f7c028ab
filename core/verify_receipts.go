package core

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/testreport"
)

// Comparison is what two receipts say when they are verified together. The
// earlier run is the baseline.
type Comparison struct {
	Baseline      string         `json:"baseline"`
	Current       string         `json:"current"`
	ID            string         `json:"comparison_id"`
	Status        receipt.Status `json:"status"`
	Reason        string         `json:"reason"`
	Compatibility string         `json:"compatibility"`
	Changes       []Change       `json:"changes"`
}

// Change is one way in which the tests or the budgets differ between two runs.
type Change struct {
	Text  string   `json:"text"`
	Tests []string `json:"tests"`
}

func (l *looseCheck) parseReceipt(g *given, data []byte, packageName func() (string, error)) {
	parsed, faults := receipt.Parse(baseName(g.Name), data, receipt.Options{PackageName: packageName, SHA256: g.SHA256})
	if g.receipt, g.faults = parsed, append(g.faults, onFile(g.Name, faults)...); parsed != nil {
		for _, cited := range parsed.Evidence {
			l.citedHashes[cited.SHA256] = true
		}
	}
}

func (l *looseCheck) parseDerived() map[*given]*receipt.Derived {
	derived := map[*given]*receipt.Derived{}
	for _, g := range l.ofKind(derivedFile) {
		var data []byte
		if data, g.err = g.read(); g.err == nil {
			derived[g], g.faults = receipt.ParseDerived(g.Name, data)
		}
	}
	return derived
}

func (l *looseCheck) parseVaultProfiles(derived map[*given]*receipt.Derived) {
	for _, g := range l.ofKind(receiptFile) {
		if g.receipt != nil || len(g.faults) > 0 {
			continue
		}
		var data []byte
		if data, g.err = g.read(); g.err == nil {
			l.parseReceipt(g, data, func() (string, error) { return l.packageName(g, derived) })
		}
	}
}

// packageName looks in a package.json, and else takes the word of a bundle or a manifest.
func (l *looseCheck) packageName(profile *given, derived map[*given]*receipt.Derived) (string, error) {
	stated := ""
	for _, manifest := range l.manifests {
		stated = manifest.Word.PackageName
	}
	for _, g := range l.files {
		if baseName(g.Name) == "package.json" && g.kind == otherFile {
			data, err := g.read()
			if g.cited = true; err != nil {
				return "", err
			}
			return receipt.PackageName(data)
		}
		if d := derived[g]; d != nil && d.RepositoryID != "" && d.Sources[0].SHA256 == profile.SHA256 {
			stated = d.RepositoryID
		}
	}
	if stated == "" {
		return "", errors.New("it was not given")
	}
	profile.faults.Skip(codePublishersWord, profile.Name, "only the publisher's word says that the package is named "+text.Quote(stated), "add package.json")
	return stated, nil
}

func (l *looseCheck) checkReceipts(derived map[*given]*receipt.Derived) {
	paths := map[string]string{} // by hash
	for _, manifest := range l.manifests {
		for _, source := range manifest.Sources {
			paths[source.SHA256] = source.Path
		}
	}
	for _, g := range l.files {
		if derived[g] != nil {
			for _, source := range derived[g].Sources {
				paths[source.SHA256] = source.Path
			}
		}
	}
	var parsed []*receipt.Receipt
	for _, g := range l.ofKind(receiptFile, reportFile) {
		if g.kind == reportFile {
			l.importReport(g)
		}
		if g.receipt == nil {
			continue
		}
		row := &Receipt{Path: g.Name, Header: receipt.Header{Name: g.Name}}
		if known := paths[g.SHA256]; receipt.IsPath(known) {
			g.receipt, row.Path = g.receipt.At(known), known
		} else if g.kind == receiptFile {
			g.faults.Skip(codePathAssumed, g.Name, "a bundle's id depends on its receipt's path, which was taken to be "+text.Quote(g.receipt.Source.Path),
				"add the bundle or the site's manifest, which know the path")
		}
		row.ingest(g.receipt)
		g.faults = append(g.faults, onFile(g.Name, row.Findings)...)
		g.faults.Pass(codeRecomputed, g.Name, fmt.Sprintf("this is valid evidence, and its overall verdict is %s. %s", row.Verdict.Overall, row.Bundle.Explain().Overall))
		l.report.Receipts, parsed = append(l.report.Receipts, row), append(parsed, g.receipt)
	}
	for g, d := range derived {
		if d != nil {
			g.faults = append(g.faults, d.Check(parsed)...)
		}
	}
	if rows := l.report.Receipts; len(rows) == 2 {
		l.compare(rows[0], rows[1], derived)
	}
}

func (l *looseCheck) importReport(g *given) {
	data, err := g.read()
	if g.err = err; err == nil {
		var faults finding.List
		g.receipt, faults = testreport.Receipt(baseName(g.Name), data)
		g.faults = onFile(g.Name, faults)
	}
}

func (l *looseCheck) compare(baseline, current *Receipt, derived map[*given]*receipt.Derived) {
	reversed := current.Bundle.Receipt.Time().Before(baseline.Bundle.Receipt.Time())
	// A comparison that was given too knows which is the baseline.
	for _, g := range l.files {
		if d := derived[g]; d != nil && len(d.Sources) == 2 && slices.Contains([]string{baseline.SHA256, current.SHA256}, d.Sources[0].SHA256) {
			reversed = d.Sources[0].SHA256 != baseline.SHA256
		}
	}
	if reversed {
		baseline, current = current, baseline
	}
	compared := receipt.Compare(baseline.Bundle, current.Bundle)
	changes := receipt.Diff(baseline.Bundle.Receipt, current.Bundle.Receipt)
	result := &Comparison{baseline.Path, current.Path, compared.ID, compared.Verdict.Status, compared.Explain(), compared.Compatibility.Kind, []Change{}}
	for _, sentence := range changes.Sentences("the earlier run") {
		change := Change{sentence.Text, []string{}}
		for _, test := range sentence.Tests {
			change.Tests = append(change.Tests, test.ID)
		}
		result.Changes = append(result.Changes, change)
	}
	l.report.Comparison = result
	l.add(onFile(current.Path, slices.Concat(compared.Advisories, changes.Advisories()))...)
}
