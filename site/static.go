package site

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/attest"
)

// Files that the project may add to: its own lines follow reverify's.
var extendedFiles = []string{"_headers", "_redirects"}

// reserveOwnFiles keeps the project's files off the paths that reverify writes.
func (s *model) reserveOwnFiles() {
	own := slices.Concat(s.Supplied, extendedFiles, []string{sitemapFile, feedFile, "search/index.json"}, schemaFiles(), s.badgeFiles())
	for _, file := range own {
		s.reserve(file, "reverify itself", 0)
	}
	// A verifier takes whatever lies in this folder for raw evidence.
	s.holders[path.Dir(core.EvidencePath(""))] = "reverify itself"
}

func (s *model) addStatic() {
	dir := path.Clean(s.StaticDir)
	names := s.listFiles(dir, func(name string, entry fs.DirEntry) bool {
		return slices.Contains([]string{".git", ".DS_Store", ".gitkeep"}, entry.Name()) || slices.Contains(extendedFiles, name[len(dir)+1:])
	})
	for _, name := range names {
		s.addCopy(name, name[len(dir):])
	}
}

func (s *model) emitCopies(emit Emit) error {
	faults := make([]*fault, len(s.copies))
	err := inParallel(len(s.copies), func(i int) error {
		var data []byte
		if data, faults[i] = s.readCopy(s.copies[i]); faults[i] != nil {
			return nil
		}
		return emit(s.routeOf[s.copies[i]][1:], data)
	})
	for i, f := range faults {
		if f != nil {
			s.faults = append(s.faults, f.at(s.copies[i]))
		}
	}
	return err
}

// A key's header starts a line. The zeros of UTF-16 are dropped before looking.
var privateKeyHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[^[:graph:]]*-----BEGIN [A-Z0-9 ]*PRIVATE KEY`)
})

func (s *model) readCopy(source string) ([]byte, *fault) {
	data, unreadable := s.read(source, maxFileBytes)
	if len(data) <= attest.MaxKeyBytes && privateKeyHeader().Match(bytes.ReplaceAll(data, []byte{0}, nil)) {
		return nil, &fault{"PRIVATE_KEY", 1, "this is a private key, which is never published", "move it out of the project"}
	}
	return data, unreadable
}

// Asset is the URL of one of reverify's own files, such as site.css, or "".
func (s *model) Asset(name string) string {
	if s.Assets[name] == "" {
		return ""
	}
	return "/" + s.Assets[name]
}

// Icon is the project's favicon, or else reverify's.
func (s *model) Icon() string {
	for _, extension := range strings.Fields("svg ico png") {
		if s.files["favicon."+extension] {
			return "/favicon." + extension
		}
	}
	return s.Asset("icon.svg")
}

// Has reports whether the site publishes a file, such as custom.css.
func (s *model) Has(file string) bool { return s.files[file] }
