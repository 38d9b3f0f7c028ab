package site

import (
	"fmt"
	"path"
	"strings"

	"github.com/reverify-dev/reverify/site/internal/links"
	"github.com/reverify-dev/reverify/site/internal/shortcode"
)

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
	if shortcode.HasMarker(written) {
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
func (s *model) findSource(dir, target string) (route string, found bool) {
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
func (s *model) indexByName() map[string]string {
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
