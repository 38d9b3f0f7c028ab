package site

import (
	"html/template"
	"path"
	"strings"
	"unicode"

	"github.com/reverify-dev/reverify/site/internal/frontmatter"
	"github.com/reverify-dev/reverify/site/internal/links"
	"github.com/reverify-dev/reverify/site/internal/markdown"
)

// page is one route. Its exported fields and methods are what layouts may use.
type page struct {
	frontmatter.File
	Route      string // decoded, as in /docs/ci/
	Source     string // the project's file, or "" for a page that reverify makes
	Parent     *page
	Children   []*page // in reading order, less those hidden from the sidebar
	Prev, Next *page
	Data       any // the evidence that a generated page shows

	number    int  // its place in model.pages, and so in the search index
	position  int  // its place among its parent's children
	isSection bool // it stands for a folder
	evidence  bool // it belongs to the header's navigation and not the sidebar's
	reached   reach
}

// reach is what the last rendering of a page offered and needed.
type reach struct {
	ids          []string
	unsettled    []links.Link          // those that cannot be judged until every page is rendered
	written      map[links.Link]string // how the author spelled each, to find its line
	remoteImages bool
	faults       []fault
}

// URL is the page's address from the site's root.
func (p *page) URL() string { return links.Link{Path: p.Route}.String() }

// ShortTitle is the page's name in navigation.
func (p *page) ShortTitle() string {
	if p.Label != "" {
		return p.Label
	}
	return p.Title
}

// file is where the page is published.
func (p *page) file() string { return fileOf(p.Route) }

// origin names the page in a finding.
func (p *page) origin() string {
	if p.Source != "" {
		return p.Source
	}
	return p.Route
}

func fileOf(route string) string {
	if strings.HasSuffix(route, "/") {
		route += "index.html"
	}
	return route[1:]
}

// view is a page as its layout sees it.
type view struct {
	*page
	Site     *model
	Content  template.HTML
	Headings []markdown.Heading
	TitleID  string
	Summary  string

	words []byte
}

// urlize spells a path as Hugo does in a route: in lower case, with hyphens for
// spaces, and without the characters that a URL or a file system would trip over.
func urlize(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return '-'
		case unicode.In(r, unicode.L, unicode.N, unicode.M), strings.ContainsRune("/._-+~@", r):
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// humanize makes a title of a file's or folder's name.
func humanize(name string) string {
	return capital(strings.NewReplacer("-", " ", "_", " ").Replace(path.Base(name)))
}
