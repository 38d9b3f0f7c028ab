package core

import (
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/attest"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/record"
)

// citation is one file's statement of another's path and hash.
type citation struct {
	by           *given
	path, sha256 string
	// judge takes the file that is meant, or nil if none was given.
	judge func(found *given)
	// isEvidence is set when the cited file is to be checked in its own right too.
	isEvidence bool

	found *given
}

// checkCitations finds the file behind each hash that a given file states.
func (l *looseCheck) checkCitations(derived map[*given]*receipt.Derived) {
	var all []*citation
	for _, g := range l.files {
		switch {
		case g.record != nil:
			for _, artifact := range g.record.Artifacts {
				all = append(all, citeArtifact(g, artifact))
			}
		case g.receipt != nil:
			for _, cited := range g.receipt.Evidence {
				all = append(all, citeFile(g, cited.Path, cited.SHA256, 0))
			}
		case derived[g] != nil:
			for _, source := range derived[g].Sources {
				all = append(all, citeReceipt(g, source))
			}
		case g.kind == installationFile && !l.citedHashes[g.SHA256]:
			all = append(all, citeInstalled(g)...)
		}
	}
	resolve(all, l.files)
	for _, c := range all {
		if c.found != nil && !c.isEvidence {
			c.found.cited = true
		}
		c.judge(c.found)
	}
}

// resolve goes by path, or else by hash. Dropped files have lost their folders,
// so a name counts as a path, unless the file is another citation's exact match.
func resolve(citations []*citation, files []*given) {
	byBase, byHash := map[string][]*given{}, map[string]*given{}
	for _, g := range files {
		if g.err == nil {
			byBase[baseName(g.Name)], byHash[g.SHA256] = append(byBase[baseName(g.Name)], g), g
		}
	}
	byTail := map[string]*given{}
	for _, g := range files {
		for tail, more := g.Name, g.err == nil; more; _, tail, more = strings.Cut(tail, "/") {
			if strings.Contains(tail, "/") {
				byTail[tail] = g
			}
		}
	}
	taken, wanted := map[*given]bool{}, map[[2]string]bool{}
	exact := map[[2]string]*given{}
	for base, namesakes := range byBase {
		for _, g := range namesakes {
			exact[[2]string{base, g.SHA256}] = g
		}
	}
	for _, c := range citations {
		key := [2]string{path.Base(c.path), c.sha256}
		if c.found = byTail[c.path]; c.found == nil {
			c.found = exact[key]
		}
		taken[c.found], wanted[key] = true, true
	}
	for base, namesakes := range byBase {
		byBase[base] = slices.DeleteFunc(namesakes, func(g *given) bool { return taken[g] || wanted[[2]string{base, g.SHA256}] })
	}
	for _, c := range citations {
		if c.found != nil {
			continue
		}
		for _, g := range byBase[path.Base(c.path)] {
			if g != c.by && (c.found == nil || commonTail(g.Name, c.path) > commonTail(c.found.Name, c.path)) {
				c.found = g
			}
		}
		if c.found == nil || c.isEvidence && byHash[c.sha256] != nil {
			c.found = byHash[c.sha256]
		}
	}
	// Further copies of a cited file are accounted for too.
	for _, c := range citations {
		wanted[[2]string{"", c.sha256}] = !c.isEvidence
	}
	for _, g := range files {
		g.cited = g.cited || wanted[[2]string{"", g.SHA256}]
	}
}

func commonTail(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func citeArtifact(by *given, artifact record.Artifact) *citation {
	return &citation{by: by, path: artifact.Path, sha256: artifact.SHA256, judge: func(found *given) {
		subject := "the " + artifact.Slot + " artifact " + text.Quote(artifact.Path)
		faults := artifact.CheckPath(by.Name)
		if found != nil {
			faults = append(faults, artifact.CheckContent(by.Name, found.Size, found.SHA256, found.read)...)
		}
		switch by.faults = append(by.faults, faults...); {
		case len(faults) > 0:
		case found == nil:
			by.faults.Skip(codeArtifactHash, by.Name, subject+" was not given", "add "+path.Base(artifact.Path))
		default:
			by.faults.Pass(codeArtifactHash, by.Name, subject+" has its recorded hash")
		}
	}}
}

func citeFile(by *given, name, sha256 string, line int) *citation {
	return &citation{by: by, path: name, sha256: sha256, judge: func(found *given) {
		switch subject := "the cited file " + text.Quote(name); {
		case found == nil:
			by.faults.Skip(codeEvidenceHash, by.Name, subject+" was not given", "add "+path.Base(name))
		case found.SHA256 != sha256:
			by.faults.Mismatch(codeEvidenceMismatch, by.Name, line, subject+" does not have the recorded hash", "get it again from its source; if it stays the same, it has changed since", sha256, found.SHA256)
		default:
			by.faults.Pass(codeEvidenceHash, by.Name, subject+" has its recorded hash")
		}
	}}
}

// citeReceipt adds only the mismatch: the bundle's own check speaks of a receipt that is there or absent.
func citeReceipt(by *given, source receipt.Source) *citation {
	return &citation{by: by, path: source.Path, sha256: source.SHA256, isEvidence: true, judge: func(found *given) {
		if found != nil && found.SHA256 != source.SHA256 {
			by.faults.Mismatch(codeEvidenceMismatch, found.Name, 0, "this is not the receipt that "+by.Name+" was made from", "get both again from their source", source.SHA256, found.SHA256)
		}
	}}
}

func citeInstalled(by *given) (citations []*citation) {
	data, err := by.read()
	if by.err = err; err != nil {
		return nil
	}
	manifest, faults := adapter.ParseManifest(by.Name, data)
	if by.faults = faults; manifest == nil {
		return nil
	}
	by.faults.Pass(codeRecomputed, by.Name, "this is a well-formed installation manifest of "+manifest.Recipe+" for "+manifest.Agent)
	for _, file := range manifest.Files {
		citations = append(citations, citeFile(by, file.Path, file.Hash, file.Line))
	}
	return citations
}

// checkSignatures checks each envelope. With insist and a key, whatever no envelope covers fails.
func (l *looseCheck) checkSignatures(insist bool) {
	covered := map[*given]bool{}
	for _, g := range l.ofKind(envelopeFile) {
		data, err := g.read()
		if g.err = err; err != nil {
			continue
		}
		envelope, faults := attest.Parse(g.Name, data)
		if g.faults = faults; envelope == nil {
			continue
		}
		subject := l.subjectOf(envelope)
		covered[subject] = true
		g.faults = l.verifyEnvelope(g, data, envelope, subject)
	}
	if !insist || l.options.Key == nil {
		return
	}
	for _, g := range l.ofKind(receiptFile, derivedFile, exportFile, recordFile, installationFile, reportFile) {
		if !covered[g] && (g.kind == receiptFile || len(covered) == 0) {
			l.add(attest.Unsigned(g.Name))
		}
	}
}

func (l *looseCheck) subjectOf(envelope *attest.Envelope) *given {
	name, sha256 := envelope.Subject()
	kind := receiptFile
	if envelope.IsOfSite() {
		kind = siteManifestFile
	}
	candidates := l.ofKind(kind)
	for _, matches := range []func(*given) bool{
		func(g *given) bool { return g.SHA256 == sha256 },
		func(g *given) bool { return baseName(g.Name) == path.Base(name) },
		func(*given) bool { return len(candidates) == 1 && len(l.ofKind(envelopeFile)) == 1 },
	} {
		if i := slices.IndexFunc(candidates, matches); i >= 0 {
			return candidates[i]
		}
	}
	return nil
}

func (l *looseCheck) verifyEnvelope(g *given, data []byte, envelope *attest.Envelope, subject *given) finding.List {
	switch {
	case !envelope.IsOfSite() && subject != nil:
		return envelope.VerifyReceipt(subject.receipt, l.options.Key)
	case !envelope.IsOfSite():
		return envelope.VerifyReceipt(nil, l.options.Key)
	case subject != nil:
		if manifest, err := subject.read(); err == nil {
			return onFile(g.Name, attest.VerifyManifest(manifest, data, l.options.Key))
		}
	}
	findings := envelope.Verify(l.options.Key)
	findings.Skip(codeFileHash, g.Name, "the manifest that this signs was not given", "give the whole site, or its pack")
	return findings
}
