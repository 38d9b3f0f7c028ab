// Package site renders Markdown, layouts and the core's report into pages. It
// writes nothing and decides nothing about evidence, so building and serving
// share it.
//
// It serves package build, and is not part of the public API.
package site

import (
	"bytes"
	"html/template"
	"io/fs"
	"net/url"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/site/internal/search"
)

// Input is all that a site is made from.
type Input struct {
	Project fs.ReadLinkFS
	Report  *core.Report

	Title, Description, Language string
	BaseURL                      string
	RepositoryURL, Branch        string
	StaticDir                    string
	Drafts                       bool

	// Assets maps a name such as site.css to the path that it is published at.
	Assets map[string]string
	// Supplied lists the other paths that the caller publishes, which links may lead to.
	Supplied []string
	// Publication is what the pages say about the site itself.
	Publication Publication
}

// Publication describes one build.
type Publication struct {
	Commit         string
	VerifierSHA256 string
	Proofs, Signed bool
	// Hashes has the SHA-256 of each of the project's files that is published as raw evidence.
	Hashes map[string]string
	// Uncommitted lists the evidence that Commit does not hold as published.
	Uncommitted []string
}

// Emit takes one published file. It is called concurrently, and must not keep data.
type Emit func(name string, data []byte) error

// Site is a project's pages, each with its route.
type Site struct {
	Input
	origin, basePath string // of BaseURL: https://example.com and /project/

	layouts *template.Template
	faults  finding.List

	pages   []*page
	copies  []string
	aliases []alias
	menu    []*page
	listed  int // the number of pages in the sidebar's tree

	byRoute map[string]*page
	byName  func() map[string]string
	routeOf map[string]string // by the project's file
	files   map[string]bool   // every published path
	holders map[string]string // what took each published path or folder, by its lower-cased name

	evidence
	claims claimLedger
	index  *search.Index
}

// Load reads the project and gives everything its route. Its error is a layout
// that cannot be parsed; any other fault is among the site's Findings.
func Load(input Input) (*Site, error) {
	s := &Site{
		Input: input, basePath: "/",
		byRoute: map[string]*page{}, routeOf: map[string]string{}, files: map[string]bool{}, holders: map[string]string{},
	}
	if base, err := url.Parse(input.BaseURL); err == nil {
		s.basePath = strings.TrimSuffix(base.EscapedPath(), "/") + "/"
		if base.Host != "" {
			s.origin = base.Scheme + "://" + base.Host
		}
	}
	s.byName = sync.OnceValue(s.indexByName)
	s.gatherEvidence()
	if err := s.parseLayouts(); err != nil {
		return nil, err
	}
	s.reserveOwnFiles()
	s.addCatalogPages()
	s.loadContent()
	s.addReceiptPages()
	if err := s.addBuiltInPages(); err != nil {
		return nil, err
	}
	s.addStatic()
	s.arrange()
	s.addAliases()
	s.chooseMenu()
	return s, nil
}

// Render emits every file of the site but the caller's own. It reports each
// finished page to progress.
func (s *Site) Render(emit Emit, progress func(done, total int)) error {
	s.index, emit = search.New(len(s.pages)), s.checkingClaims(emit)
	var done atomic.Int64
	err := inParallel(len(s.pages), func(i int) error {
		defer func() { progress(int(done.Add(1)), len(s.pages)) }()
		return s.renderPage(s.pages[i], emit)
	})
	if err != nil {
		return err
	}
	for _, step := range []func(Emit) error{
		s.emitCopies, s.emitAliases, s.emitHostFiles, s.emitSitemap, s.emitFeed, s.emitBadges, s.emitSchemas,
		func(emit Emit) error { return s.index.Write(emit) },
	} {
		if err := step(emit); err != nil {
			return err
		}
	}
	return nil
}

// Update publishes one file again after an edit to its content. It reports false,
// and emits nothing, if the change reaches further and the site must be loaded anew.
func (s *Site) Update(source string, emit Emit) (bool, error) {
	emit = s.checkingClaims(emit)
	if slices.Contains(s.copies, source) {
		data, refused := s.readCopy(source)
		if refused != nil || len(s.faults) > 0 {
			return false, nil
		}
		return true, emit(s.routeOf[source][1:], data)
	}
	p := s.byRoute[s.routeOf[source]]
	if p == nil || p.Source != source {
		return false, nil
	}
	edited, _ := s.readPage(source)
	if edited == nil || edited.Title != p.Title || !reflect.DeepEqual(edited.Params, p.Params) {
		return false, nil
	}
	if bytes.Equal(edited.Body, p.Body) && edited.BodyLine == p.BodyLine {
		return true, nil
	}
	p.Body, p.BodyLine = edited.Body, edited.BodyLine
	if err := s.renderPage(p, emit); err != nil {
		return true, err
	}
	if err := s.emitHostFiles(emit); err != nil {
		return true, err
	}
	return true, s.index.Write(emit)
}

// inParallel calls work with each number below n, on every core, until one fails.
func inParallel(n int, work func(i int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := work(i); err != nil {
					next.Store(int64(n))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
