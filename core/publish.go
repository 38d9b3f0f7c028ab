package core

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/attest"
	"github.com/reverify-dev/reverify/core/history"
	"github.com/reverify-dev/reverify/core/internal/order"
	"github.com/reverify-dev/reverify/core/internal/pack"
	"github.com/reverify-dev/reverify/core/internal/parallel"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/record"
)

// PublishOptions is what a site states beside the report.
type PublishOptions struct {
	Generator string
	// Proof is a history proof for the project's HEAD, or nil if it has none. It
	// tells which evidence is uncommitted, and is published only with IncludeProof.
	Proof        []byte
	IncludeProof bool
	Key          ed25519.PrivateKey // nil leaves the site unsigned
}

// Publication is the part of a site that a verifier works from.
type Publication struct {
	Manifest Manifest

	project fs.ReadLinkFS
	options PublishOptions
	packed  []pack.Deflated
}

// Publish decides which of a checked project's files its site carries. That is
// all the evidence, valid or not, except what holds a credential or lies
// outside, behind a link or past a limit.
func Publish(project fs.ReadLinkFS, report *Report, options PublishOptions) (*Publication, error) {
	stated, err := json.Marshal(report)
	if err != nil {
		return nil, err
	}
	p := &Publication{project: project, options: options, Manifest: Manifest{
		SchemaVersion: manifestVersion, Generator: options.Generator, Signed: options.Key != nil, Uncommitted: []string{},
		Sources: listSources(project, report), Word: report.word.sorted(), Report: stated,
	}}
	if options.Proof == nil {
		return p, nil
	}
	proof, err := history.Read(options.Proof)
	if err != nil {
		return nil, err
	}
	p.Manifest.Commit, p.Manifest.HistoryProofs = new(proof.Head()), options.IncludeProof
	differences, err := compareWithCommit(proof, p.Manifest.Sources, p.read)
	p.Manifest.Uncommitted = append(p.Manifest.Uncommitted, sortedKeys(differences)...)
	return p, err
}

// Citations lists what a history proof must cover for the report's records.
func (r *Report) Citations() (cited []history.Citation) {
	for _, word := range r.word.Commits {
		// Refuting a commit would take, and reveal, the whole history.
		if word.Standing == record.Found {
			cited = append(cited, history.Citation{Commit: word.Commit, Recipe: word.Recipe})
		}
	}
	return cited
}

func listSources(project fs.ReadLinkFS, report *Report) []Source {
	hashes := map[string]string{}
	for _, r := range report.Recipes {
		for name, data := range r.Files {
			hashes[r.Dir+"/"+name] = tree.Sum(data)
		}
	}
	for _, entry := range report.Records {
		hashes[entry.Path], _ = tree.Hash(project, entry.Path, record.MaxBytes) // an unreadable one has its finding
		if entry.Record != nil {
			for _, artifact := range entry.Record.Artifacts {
				if artifact.Actual != "" {
					hashes[artifact.Path] = artifact.Actual
				}
			}
		}
	}
	maps.Copy(hashes, report.hashes) // last, so that a refusal for a credential holds whoever cites the file

	sources := []Source{}
	parents := map[string]bool{}
	add := func(name string, info fs.FileInfo) {
		source := Source{Path: name, Kind: kindSpecial}
		switch {
		case !fs.ValidPath(name) || info.Mode().IsRegular() && path.Dir(name) == report.catalogDir:
			return // a plain file in the catalog is no evidence
		case info.Mode().IsRegular():
			source = Source{name, kindFile, info.Size(), hashes[name]}
		case info.IsDir():
			source.Kind = kindFolder
		case info.Mode()&fs.ModeSymlink != 0:
			source.Kind = kindLink
		}
		sources, parents[path.Dir(name)] = append(sources, source), true
	}
	for _, top := range []string{report.catalogDir, record.Dir} {
		if info, err := project.Lstat(top); top != "" && err == nil {
			add(top, info)
			tree.Walk(project, top, func(name string, entry fs.DirEntry, err error) {
				if err == nil {
					if info, err := entry.Info(); err == nil {
						add(name, info)
					}
				}
			})
		}
	}
	sources = slices.DeleteFunc(sources, func(s Source) bool { return parents[s.Path] })
	order.Sort(sources, func(a, b Source) int { return strings.Compare(a.Path, b.Path) })
	return sources
}

// read returns a source's bytes only if they are still those that were checked.
func (p *Publication) read(source Source) ([]byte, error) {
	data, err := tree.Read(p.project, source.Path, MaxFileBytes)
	if err != nil || tree.Sum(data) != source.SHA256 {
		return nil, fmt.Errorf("%s changed while the site was being built; build again", source.Path)
	}
	return data, nil
}

// distinct gives one source for each published hash.
func (p *Publication) distinct() (sources []Source) {
	seen := map[string]bool{"": true}
	for _, source := range p.Manifest.Sources {
		if !seen[source.SHA256] {
			sources, seen[source.SHA256] = append(sources, source), true
		}
	}
	return sources
}

// Paths lists the files that Emit and Seal will give.
func (p *Publication) Paths() []string {
	paths := []string{ManifestPath, attest.SignaturePath, PackPath, proofPath}
	for _, source := range p.distinct() {
		paths = append(paths, EvidencePath(source.SHA256))
	}
	return paths
}

// Emit hands over the raw evidence and the history proof. It may call emit concurrently.
func (p *Publication) Emit(emit func(name string, data []byte) error) error {
	sources := p.distinct()
	p.packed = make([]pack.Deflated, len(sources))
	faults := make([]error, len(sources))
	compressors := sync.Pool{New: func() any { return new(pack.Compressor) }}
	parallel.For(len(sources), func(i int) {
		var data []byte
		if data, faults[i] = p.read(sources[i]); faults[i] == nil {
			compressor := compressors.Get().(*pack.Compressor)
			defer compressors.Put(compressor)
			name := EvidencePath(sources[i].SHA256)
			p.packed[i], faults[i] = compressor.Deflate(name, data), emit(name, data)
		}
	})
	for _, err := range faults {
		if err != nil {
			return err
		}
	}
	if !p.Manifest.HistoryProofs {
		return nil
	}
	p.packed = append(p.packed, new(pack.Compressor).Deflate(proofPath, p.options.Proof))
	return emit(proofPath, p.options.Proof)
}

// Seal hands over the manifest, its signature and the pack. Call it after Emit,
// once the manifest's Files and Claims are filled in.
func (p *Publication) Seal(emit func(name string, data []byte) error) error {
	var manifest bytes.Buffer
	encoder := json.NewEncoder(&manifest)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(p.Manifest); err != nil {
		return err
	}
	files := map[string][]byte{ManifestPath: manifest.Bytes()}
	if p.options.Key != nil {
		files[attest.SignaturePath] = attest.SignManifest(manifest.Bytes(), p.options.Key)
	}
	var compressor pack.Compressor
	var packed []pack.Deflated
	for _, name := range sortedKeys(files) {
		if err := emit(name, files[name]); err != nil {
			return err
		}
		packed = append(packed, compressor.Deflate(name, files[name]))
	}
	archive, err := pack.Write(append(packed, p.packed...))
	if err != nil {
		return err
	}
	return emit(PackPath, archive)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
