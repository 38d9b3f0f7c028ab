package core

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/attest"
	"github.com/reverify-dev/reverify/core/internal/claimscan"
	"github.com/reverify-dev/reverify/core/internal/pack"
	"github.com/reverify-dev/reverify/core/internal/parallel"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// load fetches and hashes the named files of a site, and finds the claims of
// each page. It keeps no bytes, so a site may be larger than memory.
func (s *siteCheck) load(names []string) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.files[name] != nil })
	if len(names) == 0 {
		return
	}
	fetched, loaded := s.fetch(names), make([]siteFile, len(names))
	parallel.For(len(names), func(i int) {
		file := &loaded[i]
		if file.File = fetched[i]; file.SHA256 != "" && !isPage(names[i]) {
			return
		}
		var data []byte
		if data, file.err = file.read(); file.err == nil && file.SHA256 == "" {
			file.SHA256 = tree.Sum(data)
		}
		if isPage(names[i]) {
			file.claims = claimscan.Scan(data)
		}
	})
	for i, name := range names {
		s.files[name] = &loaded[i]
	}
}

func (s *siteCheck) read(name string) ([]byte, error) {
	switch file := s.files[name]; {
	case file == nil:
		return nil, fs.ErrNotExist
	case file.err != nil:
		return nil, file.err
	default:
		return file.read()
	}
}

// checkFiles holds the named files against the manifest.
func (s *siteCheck) checkFiles(names []string) {
	s.load(names)
	heldAs := map[string]string{}
	for _, source := range s.manifest.Sources {
		heldAs[EvidencePath(source.SHA256)] = " (" + source.Path + ")"
	}
	matching := 0
	for _, name := range names {
		file, stated := s.files[name], s.manifest.Files[name]
		// Raw evidence is named by its hash, so rewriting the manifest does not excuse it.
		if named, raw := strings.CutPrefix(name, evidenceDir); raw && file.SHA256 == stated {
			stated = strings.TrimSuffix(named, ".txt")
		}
		switch {
		case file.err != nil:
			s.reportUnread(name, file.err)
		case file.SHA256 != stated:
			s.findings.Mismatch(codeFileMismatch, name, 0, "this file"+heldAs[name]+" does not have the hash that was published for it", remedyFetchAgain, stated, file.SHA256)
		default:
			matching++
		}
	}
	if matching > 0 {
		s.findings.Pass(codeFileHash, ManifestPath, text.Count(matching, "file has its", "files have their")+" hash in the manifest")
	}
}

// checkPack holds a site's pack against the site, since the manifest cannot list it.
func (s *siteCheck) checkPack() {
	s.load([]string{PackPath})
	data, err := s.read(PackPath)
	if err != nil {
		s.reportUnread(PackPath, err)
		return
	}
	entries, err := openZip("", data)
	if sealed, _ := pack.Sealed(data); err == nil && !sealed {
		err = errSeal
	}
	if err != nil {
		s.findings.Fail(codePack, PackPath, 0, "the pack is refused: "+err.Error(), remedyFetchAgain)
		return
	}
	wanted := map[string]string{}
	for _, name := range []string{ManifestPath, attest.SignaturePath} {
		if file := s.files[name]; file != nil && file.err == nil {
			wanted[name] = file.SHA256
		}
	}
	if s.manifest != nil {
		for name, sum := range s.manifest.Files {
			if isPacked(name) {
				wanted[name] = sum
			}
		}
	}
	sums := make([]string, len(entries))
	parallel.For(len(entries), func(i int) { sums[i], _ = entries[i].hash() }) // a damaged entry has none, and so differs
	for i, entry := range entries {
		switch want, expected := wanted[entry.Name]; {
		case expected && sums[i] != want:
			s.findings.Mismatch(codePack, entry.Name, 0, "this file differs from its copy in "+PackPath, remedyFetchAgain, sums[i], want)
		case !expected && s.manifest != nil:
			s.findings.Fail(codePack, PackPath, 0, "the pack holds "+text.Quote(entry.Name)+", which the site does not", remedyFetchAgain)
		}
		delete(wanted, entry.Name)
	}
	for name := range wanted {
		s.findings.Fail(codePack, PackPath, 0, "the pack lacks "+text.Quote(name), remedyFetchAgain)
	}
}
