package site

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/site/internal/links"
	"github.com/reverify-dev/reverify/site/internal/markdown"
	"github.com/reverify-dev/reverify/site/internal/shortcode"
)

// A shortcode's HTML waits behind a marker while the Markdown around it is
// rendered. Private-use characters mean nothing to Markdown or to search.
const markerOpen, markerClose = "\uE000", "\uE001"

// body renders the Markdown of one page.
type body struct {
	*view
	held []string
}

// call is a shortcode as its layout sees it.
type call struct {
	*shortcode.Call
	Page  *view
	Site  *Site
	Inner template.HTML // what stands between the tags, rendered unless the call is {{% … %}}
}

func (v *view) renderBody() {
	b := body{view: v}
	pieces, err := shortcode.Split(v.Body)
	if unread, ok := errors.AsType[*shortcode.Error](err); ok {
		b.fail("INVALID_SHORTCODE", unread.Line, unread.Reason, "mend it, or write {{</* … */>}} to show it as text")
		pieces = []shortcode.Piece{{Text: v.Body}}
	}
	document := b.render(b.expand(pieces), v.Title)
	v.Content = template.HTML(document.HTML)
	v.Headings, v.TitleID, v.words = document.Headings, document.TitleID, document.Text
	if !strings.Contains(document.Summary, markerOpen) {
		v.Summary = shorten(document.Summary, 160)
	}
}

func (b *body) fail(code string, line int, detail, remedy string) {
	b.reached.faults = append(b.reached.faults, fault{code, b.BodyLine + line, detail, remedy})
}

func (b *body) render(source []byte, title string) markdown.Document {
	document, err := markdown.Render(source, markdown.Options{Title: title, Link: b.resolve})
	if limit, ok := errors.AsType[*markdown.LimitError](err); ok {
		b.fail("PAGE_TOO_COMPLEX", limit.Line, limit.Reason, "simplify it, or put it in a code block")
	}
	if len(b.held) > 0 {
		var pairs []string
		for i, markup := range b.held {
			pairs = append(pairs, "<p>"+marker(i)+"</p>", markup, marker(i), markup, links.Link{Path: marker(i)}.String(), markup)
		}
		document.HTML = []byte(strings.NewReplacer(pairs...).Replace(string(document.HTML)))
	}
	return document
}

func marker(index int) string {
	// Digits would be found by a search.
	return markerOpen + strings.Map(func(r rune) rune { return r - '0' + '\uE010' }, strconv.Itoa(index)) + markerClose
}

func (b *body) expand(pieces []shortcode.Piece) []byte {
	if len(pieces) == 1 && pieces[0].Call == nil {
		return pieces[0].Text
	}
	var source []byte
	for _, piece := range pieces {
		if source = append(source, piece.Text...); piece.Call != nil {
			source = append(source, b.invoke(piece.Call)...)
		}
	}
	return source
}

// invoke returns the Markdown that stands for a call.
func (b *body) invoke(c *shortcode.Call) string {
	layout := b.Site.layouts.Lookup("shortcodes/" + c.Name + ".html")
	switch {
	case layout == nil && (c.Name == "ref" || c.Name == "relref"):
		return b.reference(c)
	case layout == nil:
		b.fail("UNKNOWN_SHORTCODE", c.Line, fmt.Sprintf("there is no shortcode %q", c.Name),
			fmt.Sprintf("use one of %s, or add layouts/shortcodes/%s.html", strings.Join(b.Site.shortcodeNames(), ", "), c.Name))
		return ""
	}
	inner := b.expand(c.Inner)
	if !c.Markdown && len(inner) > 0 {
		inner = b.render(inner, "").HTML
	}
	var out bytes.Buffer
	if err := layout.Execute(&out, call{c, b.view, b.Site, template.HTML(inner)}); err != nil {
		if refused, ok := errors.AsType[layoutRefusal](err); ok {
			err = refused
		}
		b.fail("INVALID_SHORTCODE", c.Line, fmt.Sprintf("shortcode %q: %v", c.Name, err), "mend its arguments, or its layout")
		return ""
	}
	result := strings.TrimSpace(out.String())
	if c.Markdown && len(c.Inner) > 0 {
		return result
	}
	b.held = append(b.held, result)
	return marker(len(b.held) - 1)
}

func (s *Site) shortcodeNames() []string {
	names := map[string]bool{"ref": true, "relref": true}
	for _, layout := range s.layouts.Templates() {
		if name, ok := strings.CutPrefix(layout.Name(), "shortcodes/"); ok {
			names[strings.TrimSuffix(name, ".html")] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// reference finds a page as Hugo's ref does: beside this one, then from the top
// of content/, then by a name that only one page has.
func (b *body) reference(c *shortcode.Call) string {
	written := c.Get(0) + c.Get("path")
	link := links.Parse(written)
	route, found := b.Route, link.Path == ""
	if !found {
		route, found = b.Site.findSource(b.folder(), link.Path)
	}
	if !found {
		route, found = b.Site.findSource(contentDir, "/"+link.Path)
	}
	if name := strings.TrimSuffix(link.Path, ".md"); !found {
		if route, found = "/"+strings.Trim(name, "/")+"/", true; b.Site.byRoute[route] == nil {
			route, found = b.Site.byName()[name], b.Site.byName()[name] != ""
		}
	}
	if !found {
		b.fail("BROKEN_LINK", c.Line, fmt.Sprintf("%s %q names no published page, or more than one", c.Name, written), "give the page's path from content/, as in /docs/ci.md")
		return "#"
	}
	link.Path = route
	b.remember(link, written)
	return link.String()
}

func (b *body) folder() string {
	if b.Source == "" {
		return contentDir
	}
	return path.Dir(b.Source)
}

// resolve turns a link to a file of the project into one to its route. Any
// other link stays as it is, to be checked with the finished page.
func (b *body) resolve(written string) string {
	if strings.Contains(written, markerOpen) {
		return written
	}
	s := b.Site
	link := links.Parse(written)
	asURL, _ := links.Resolve(written, b.Route)
	if link.Path == "" || s.published(asURL.Path) && !isMarkdown(link.Path) {
		b.remember(asURL, written)
		return orFragment(written)
	}
	route, found := s.findSource(b.folder(), link.Path)
	if rest, below := strings.CutPrefix(link.Path, s.basePath); !found && below {
		// Starlight authors write the base path into their links.
		route, found = "/"+rest, s.published("/"+rest)
	}
	if !found {
		b.remember(asURL, written)
		return written
	}
	link.Path = route
	b.remember(link, written)
	return link.String()
}

func orFragment(target string) string {
	if target == "" {
		return "#"
	}
	return target
}

func (b *body) remember(link links.Link, written string) {
	if link.Anchor == "" && b.Site.published(link.Path) {
		return
	}
	if b.reached.written == nil {
		b.reached.written = map[links.Link]string{}
	}
	if _, known := b.reached.written[link]; !known {
		b.reached.written[link] = written
	}
}

// findSource gives the route of the project's file that target names, from the
// folder dir or, after a slash, from content/.
func (s *Site) findSource(dir, target string) (route string, found bool) {
	names := []string{path.Join(dir, target)}
	if strings.HasPrefix(target, "/") {
		names = []string{path.Join(contentDir, target), path.Clean(target[1:])}
	}
	for _, name := range names {
		for _, ending := range []string{"", ".md", "/_index.md", "/index.md"} {
			if route, found = s.routeOf[name+ending]; found {
				return route, true
			}
		}
	}
	return "", false
}

// indexByName maps each page's bare name to its route, or to "" if two share it.
func (s *Site) indexByName() map[string]string {
	routes := map[string]string{}
	for _, p := range s.pages {
		if p.Source == "" {
			continue
		}
		name := strings.TrimSuffix(path.Base(p.Source), path.Ext(p.Source))
		if p.isSection {
			name = path.Base(path.Dir(p.Source))
		}
		if _, shared := routes[name]; shared {
			routes[name] = ""
		} else {
			routes[name] = p.Route
		}
	}
	return routes
}
