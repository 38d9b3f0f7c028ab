package site

import (
	"bytes"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tdewolff/minify/v2"
	minifyhtml "github.com/tdewolff/minify/v2/html"

	"github.com/reverify-dev/reverify/site/internal/links"
	"github.com/reverify-dev/reverify/site/internal/markdown"
	"github.com/reverify-dev/reverify/site/internal/search"
)

const notFoundRoute = "/404.html"

// Quotes and end tags stay: they cost little once compressed, and they let a
// reader find a claim in the page's source with grep.
var minifier = minifyhtml.Minifier{KeepDocumentTags: true, KeepEndTags: true, KeepQuotes: true, KeepDefaultAttrVals: true}

// scratch holds a page at each step. Reusing it keeps the collector idle.
type scratch struct{ laidOut, relocated, minified bytes.Buffer }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *model) renderPage(p *page, emit Emit) error {
	buffers := scratches.Get().(*scratch)
	defer scratches.Put(buffers)
	buffers.laidOut.Reset()
	buffers.relocated.Reset()
	buffers.minified.Reset()

	p.reached = reach{}
	v := &view{page: p, Site: s}
	if err := v.fill(); err != nil {
		return err
	}
	if err := s.layouts.ExecuteTemplate(&buffers.laidOut, "base.html", v); err != nil {
		return layoutError(p, err)
	}
	root := links.Root(p.Route)
	if p.Route == notFoundRoute {
		root = s.basePath // it is served at any address
	}
	s.keepUnsettled(p, links.Relocate(&buffers.relocated, buffers.laidOut.Bytes(), p.Route, root))
	if !utf8.Valid(buffers.relocated.Bytes()) {
		// A receipt may hold half of a surrogate pair.
		buffers.relocated = *bytes.NewBuffer(bytes.ToValidUTF8(buffers.relocated.Bytes(), []byte("\uFFFD")))
	}
	if err := minifier.Minify(minify.New(), &buffers.minified, &buffers.relocated, nil); err != nil {
		return fmt.Errorf("%s: %w", p.origin(), err)
	}
	s.indexPage(v)
	return emit(p.file(), buffers.minified.Bytes())
}

// ownLayouts take data that a written page does not have.
var ownLayouts = []string{"base", "alias", "offline", "recipe", "record", "receipt"}

// fill renders what goes inside the base layout.
func (v *view) fill() error {
	if shown, ok := v.Data.(generated); ok {
		v.words = []byte(shown.searchText(v))
	} else {
		v.renderBody()
	}
	layout := v.Site.layouts.Lookup(v.Layout + ".html")
	if layout == nil || v.Data == nil && slices.Contains(ownLayouts, v.Layout) {
		// A layout that only another generator's theme had is no reason to lose the page.
		layout = v.Site.layouts.Lookup("page.html")
	}
	var out strings.Builder
	out.Grow(len(v.Content) + 1024)
	if err := layout.Execute(&out, v); err != nil {
		return layoutError(v.page, err)
	}
	v.Content = template.HTML(out.String())
	v.reached.remoteImages = hasRemoteImage(out.String())
	return nil
}

func hasRemoteImage(markup string) bool {
	for {
		_, after, found := strings.Cut(markup, "<img ")
		if !found {
			return false
		}
		tag, rest, _ := strings.Cut(after, ">")
		if strings.Contains(tag, `src="https://`) || strings.Contains(tag, `src='https://`) || strings.Contains(tag, `src="//`) {
			return true
		}
		markup = rest
	}
}

func (s *model) indexPage(v *view) {
	if v.Route == notFoundRoute {
		return
	}
	var headings strings.Builder
	headings.WriteString(v.Description)
	for _, heading := range v.Headings {
		headings.WriteString(" " + heading.Text)
	}
	s.index.Set(v.number, search.Entry{Route: v.URL()[1:], Title: v.Title, Summary: v.Abstract()}, headings.String(), string(v.words))
}

// Abstract is a sentence or two for search results and link previews.
func (v *view) Abstract() string {
	if v.Description != "" {
		return v.Description
	}
	return v.Summary
}

// Contents is the page's table of contents, or nil where one would not help.
func (v *view) Contents() []markdown.Heading {
	var shown []markdown.Heading
	for _, heading := range v.Headings {
		if heading.Level <= 3 {
			shown = append(shown, heading)
		}
	}
	if len(shown) < 2 || v.Wide() {
		return nil
	}
	return shown
}

// Wide reports whether the page takes the whole width, without a sidebar.
func (v *view) Wide() bool {
	return v.evidence || v.Layout == "home" || v.Route == notFoundRoute || v.Site.listed == 0
}

// Canonical is the page's absolute URL, or "" if the site's address is not known.
func (v *view) Canonical() string {
	if v.Site.origin == "" || v.Route == notFoundRoute {
		return ""
	}
	return v.Site.absolute(v.URL())
}

// EditURL leads to the page's source on its forge, or is "".
func (v *view) EditURL() string { return v.Site.forgeURL("edit", v.Site.Branch, v.Source) }

func (s *model) absolute(url string) string { return s.origin + s.basePath + url[1:] }

// forgeURL is the address of a repository's file, in the form that GitHub and GitLab answer.
func (s *model) forgeURL(verb, revision, file string) string {
	if s.RepositoryURL == "" || file == "" {
		return ""
	}
	repository := strings.TrimSuffix(strings.TrimSuffix(s.RepositoryURL, "/"), ".git")
	return repository + links.Link{Path: "/" + verb + "/" + revision + "/" + file}.String()
}
