package site

import (
	"cmp"
	"html"
	"html/template"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/site/internal/frontmatter"
)

// A sidebar that listed every page would make a site's size the square of its
// page count. A large site shows the way to the current page, and its neighbours.
const (
	fullSidebarPages = 80
	sidebarWindow    = 24
	headerSections   = 3
)

// arrange puts the written pages into a tree, and that into reading order.
func (s *model) arrange() {
	// The list grows as folders without an _index.md get a page.
	for i := 0; i < len(s.pages); i++ {
		p := s.pages[i]
		if p.evidence || p.Route == "/" || p.Route == notFoundRoute {
			continue
		}
		if p.Parent = s.parentOf(p); !p.Hidden {
			p.Parent.Children = append(p.Parent.Children, p)
		}
	}
	var previous *page
	var thread func(*page)
	thread = func(section *page) {
		slices.SortFunc(section.Children, inReadingOrder)
		for i, p := range section.Children {
			if p.position, p.Prev = i, previous; previous != nil {
				previous.Next = p
			}
			previous = p
			s.listed++
			thread(p)
		}
	}
	thread(s.byRoute["/"])
}

func (s *model) parentOf(p *page) *page {
	for dir := path.Dir(path.Clean(p.Route)); dir != "/"; dir = path.Dir(dir) {
		route := dir + "/"
		if s.byRoute[route] == nil && !s.files[fileOf(route)] && route != "/evidence/" {
			s.add(&page{File: frontmatter.File{Title: humanize(dir)}, Route: route, isSection: true})
		}
		if parent := s.byRoute[route]; parent != nil && !parent.evidence {
			return parent
		}
	}
	return s.byRoute["/"]
}

func inReadingOrder(a, b *page) int {
	switch {
	case a.Order != nil && b.Order != nil && *a.Order != *b.Order:
		return cmp.Compare(*a.Order, *b.Order)
	case a.Order != nil && b.Order == nil:
		return -1
	case a.Order == nil && b.Order != nil:
		return 1
	}
	return cmp.Or(strings.Compare(strings.ToLower(a.ShortTitle()), strings.ToLower(b.ShortTitle())), strings.Compare(a.Route, b.Route))
}

// Sidebar is the tree of pages as a nested list. It is built here and not in a
// layout because it is most of each page's markup.
func (v *view) Sidebar() template.HTML {
	onPath := map[*page]*page{} // each ancestor's child that leads here
	for p := v.page; p.Parent != nil; p = p.Parent {
		onPath[p.Parent] = p
	}
	var out strings.Builder
	link := func(p *page, label, attributes string) {
		out.WriteString(`<li><a href="` + html.EscapeString(p.URL()) + `"` + attributes + ">" + html.EscapeString(label) + "</a>")
	}
	small := v.Site.listed <= fullSidebarPages
	var list func(section *page)
	list = func(section *page) {
		shown := section.Children
		if !small && len(shown) > sidebarWindow {
			first := 0
			if here := onPath[section]; here != nil {
				first = min(max(here.position-sidebarWindow/2, 0), len(shown)-sidebarWindow)
			}
			shown = shown[first : first+sidebarWindow]
		}
		out.WriteString("<ul>")
		for _, p := range shown {
			current := ""
			if p == v.page {
				current = ` aria-current="page"`
			}
			link(p, p.ShortTitle(), current)
			if len(p.Children) > 0 && (small || p == v.page || onPath[p] != nil) {
				list(p)
			}
			out.WriteString("</li>")
		}
		if len(shown) < len(section.Children) {
			link(section, "All "+count(len(section.Children), "page")+"…", ` class="more"`)
			out.WriteString("</li>")
		}
		out.WriteString("</ul>")
	}
	if s := v.Site; s.listed > 0 {
		list(s.byRoute["/"])
	}
	return template.HTML(out.String())
}

// Menu is the header's links: the first sections, then the evidence that there is.
func (s *model) Menu() []*page { return s.menu }

func (s *model) chooseMenu() {
	top := s.byRoute["/"].Children
	for _, p := range top {
		if len(p.Children) > 0 && len(s.menu) < headerSections {
			s.menu = append(s.menu, p)
		}
	}
	if len(s.menu) == 0 {
		s.menu = append(s.menu, top[:min(len(top), headerSections)]...)
	}
	for _, route := range s.evidenceMenu() {
		if p := s.byRoute[route]; p != nil {
			s.menu = append(s.menu, p)
		}
	}
}

// Within reports whether the page is section, or lies below it.
func (v *view) Within(section *page) bool { return strings.HasPrefix(v.Route, section.Route) }
