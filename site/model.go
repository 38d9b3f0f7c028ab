package site

import (
	"bytes"
	"html/template"
	"net/url"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/site/internal/search"
)

// model is a project's pages, each with its route. Layouts see it as .Site,
// and its exported methods are for them.
type model struct {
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

func load(input Input) (*model, error) {
	s := &model{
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

func (s *model) render(emit Emit, progress func(done, total int)) error {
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

func (s *model) update(source string, emit Emit) (bool, error) {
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
