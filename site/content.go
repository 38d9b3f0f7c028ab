package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/site/internal/frontmatter"
	"github.com/reverify-dev/reverify/site/internal/links"
	"github.com/reverify-dev/reverify/site/internal/markdown"
)

const (
	contentDir   = "content"
	catalogDir   = "content/recipes"
	maxPageBytes = 4 << 20
	maxFileBytes = 256 << 20
)

// listFiles returns the regular files below dir in path order. A link is a
// fault, since following it could publish anything on the machine.
func (s *model) listFiles(dir string, skip func(name string, entry fs.DirEntry) bool) []string {
	info, err := s.Project.Lstat(dir)
	if err != nil {
		return nil
	}
	var names []string
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			s.faults.Fail("FILE_UNREADABLE", name, 0, err.Error(), "make it readable, or remove it")
		case name != dir && skip(name, entry):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular() && name != dir:
			names = append(names, name)
		case !entry.IsDir():
			s.faults.Fail("FILE_UNREADABLE", name, 0, "this is a link or a special file, which is never published", "put a real file or folder in its place")
		}
		return nil
	}
	if info.IsDir() {
		_ = fs.WalkDir(s.Project, dir, visit) // visit returns no error
	} else {
		_ = visit(dir, fs.FileInfoToDirEntry(info), nil)
	}
	return names
}

// read returns a listed file, or the fault that keeps it off the site.
func (s *model) read(name string, limit int64) ([]byte, *fault) {
	info, err := s.Project.Lstat(name)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("this is not a regular file")
	}
	if err == nil && info.Size() > limit {
		return nil, &fault{"FILE_TOO_LARGE", 0, fmt.Sprintf("the file is over %d MiB", limit>>20), "split it, or host it elsewhere"}
	}
	var data []byte
	if err == nil {
		data, err = fs.ReadFile(s.Project, name)
	}
	if err != nil {
		return nil, &fault{"FILE_UNREADABLE", 0, err.Error(), "make it readable, or remove it"}
	}
	return data, nil
}

func isMarkdown(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".md" || extension == ".markdown"
}

// loadContent reads the settings of every page in content/, and notes the
// files that stand beside them.
func (s *model) loadContent() {
	names := s.listFiles(contentDir, func(name string, entry fs.DirEntry) bool {
		isRecipe := path.Dir(name) == catalogDir && !entry.Type().IsRegular()
		return isRecipe || strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(name, "~")
	})
	var sources, resources []string
	for _, name := range names {
		switch {
		case isMarkdown(name):
			sources = append(sources, name)
		case slices.Contains([]string{".mdx", ".mdoc", ".html", ".adoc", ".rst", ".org"}, strings.ToLower(path.Ext(name))):
			s.faults.Advise("PAGE_NOT_MARKDOWN", name, 0, "only Markdown becomes a page, so this is not published", "rewrite it as .md, or move it to static/ to publish it as it is")
		default:
			resources = append(resources, name)
		}
	}
	pages, faults := make([]*page, len(sources)), make([]*fault, len(sources))
	_ = inParallel(len(sources), func(i int) error {
		pages[i], faults[i] = s.readPage(sources[i])
		return nil
	})
	// Where a bundle's page goes, or whether it is published at all, holds for its files too.
	folders := map[string]*page{}
	for i, p := range pages {
		if p == nil {
			s.faults = append(s.faults, faults[i].at(sources[i]))
			continue
		}
		if p.isSection {
			folders[path.Dir(p.Source)] = p
		}
		if s.publishes(p) {
			s.add(p)
			s.advise(p)
		}
	}
	for _, name := range resources {
		if route, ok := s.resourceRoute(name, folders); ok {
			s.addCopy(name, route)
		}
	}
}

// advise points out what a page's author may expect, and will not get.
func (s *model) advise(p *page) {
	for _, key := range []string{"publishdate", "expirydate"} {
		if p.Params[key] != nil {
			s.faults.Advise("DATE_IGNORED", p.Source, 1, "the page is published whatever its "+key+", since no clock reaches the site", "use draft: true to hold it back")
		}
	}
	if p.Route == "/verify/" && !bytes.Contains(p.Body, []byte("verifier")) {
		s.faults.Advise("VERIFIER_REPLACED", p.Source, 1, "this page replaces the verify page, and has no verifier", "add {{< verifier >}}, or rename the page")
	}
}

func (s *model) publishes(p *page) bool { return !p.Draft || s.Drafts }

func (s *model) resourceRoute(name string, folders map[string]*page) (route string, published bool) {
	for dir := path.Dir(name); dir != contentDir; dir = path.Dir(dir) {
		if owner := folders[dir]; owner != nil {
			isBundle := !strings.HasPrefix(path.Base(owner.Source), "_")
			return owner.Route + name[len(dir)+1:], !isBundle || s.publishes(owner)
		}
	}
	dir, base := path.Split(strings.TrimPrefix(name, contentDir))
	return urlize(dir) + base, true
}

func (s *model) readPage(name string) (*page, *fault) {
	data, unreadable := s.read(name, maxPageBytes)
	if unreadable != nil {
		return nil, unreadable
	}
	p, err := parsePage(strings.TrimPrefix(name, contentDir+"/"), data)
	if placed, ok := errors.AsType[*frontmatter.Error](err); ok {
		return nil, &fault{"INVALID_PAGE", placed.Line, placed.Reason, placed.Remedy}
	}
	p.Source = name
	if p.Route == "/" && p.Title == "" {
		p.Title = s.Title
	}
	return p, nil
}

// parsePage reads a page whose path below content/ is name. Its error is a *frontmatter.Error.
func parsePage(name string, data []byte) (*page, error) {
	file, err := frontmatter.Parse(data)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	base := strings.ToLower(path.Base(stem))
	p := &page{File: file, isSection: base == "_index" || base == "index"}
	if p.isSection {
		stem = path.Dir(stem)
	}
	if p.Title == "" {
		p.Title = markdown.Title(p.Body)
	}
	if stem == "." {
		p.Route = "/"
		return p, nil
	}
	p.Title = cmp.Or(p.Title, humanize(stem))
	switch slug := strings.Trim(p.Slug, "/"); {
	case strings.HasPrefix(p.Slug, "/"):
		stem = slug
	case slug != "" && base != "_index": // a section's pages would not follow it
		stem = path.Dir(stem) + "/" + slug
	}
	stem = urlize(strings.TrimPrefix(stem, "./"))
	if p.Route = "/" + stem + "/"; !fs.ValidPath(stem) || stem == "." {
		line := max(lineWith(data, "slug"), 1)
		return nil, &frontmatter.Error{Line: line, Reason: fmt.Sprintf("%q is not a usable route", p.Route), Remedy: "give the page a slug of letters, digits and hyphens"}
	}
	if p.Route == "/404/" {
		p.Route = notFoundRoute
	}
	return p, nil
}

// add gives a page its route, unless something else holds that already.
func (s *model) add(p *page) {
	line := 0
	if p.Source != "" {
		line = 1
		if p.Slug != "" {
			line = s.lineIn(p.Source, "slug")
		}
	}
	if !s.reserve(p.file(), p.origin(), line) {
		return
	}
	p.number = len(s.pages)
	s.pages = append(s.pages, p)
	s.byRoute[p.Route] = p
	if p.Source != "" {
		s.routeOf[p.Source] = p.Route
	}
}

// addCopy publishes a project's file as it is.
func (s *model) addCopy(source, route string) {
	if s.reserve(route[1:], source, 0) {
		s.copies = append(s.copies, source)
		s.routeOf[source] = route
	}
}

// reserve claims a published path. Letter case is ignored, as macOS and Windows ignore it.
func (s *model) reserve(file, origin string, line int) bool {
	key := strings.ToLower(file)
	holder, taken := s.holders[key]
	for dir := path.Dir(key); !taken && dir != "."; dir = path.Dir(dir) {
		holder, taken = s.holders[dir]
	}
	if !taken {
		holder, taken = s.holders[key+"/"]
	}
	if taken {
		route := "/" + strings.TrimSuffix(file, "index.html")
		s.faults.Fail("DUPLICATE_ROUTE", origin, line, fmt.Sprintf("%s is already taken by %s", route, holder), "rename one of them, or change its slug or alias")
		return false
	}
	s.holders[key], s.files[file] = origin, true
	for dir := path.Dir(key); dir != "." && s.holders[dir+"/"] == ""; dir = path.Dir(dir) {
		s.holders[dir+"/"] = origin
	}
	return true
}

// alias is an old address of a page.
type alias struct {
	route string
	page  *page
}

func (s *model) addAliases() {
	for _, p := range s.pages {
		for _, written := range p.Aliases {
			route := written
			if !strings.HasPrefix(route, "/") {
				route = links.Join(strings.TrimSuffix(p.Route, "/"), route)
			}
			if !strings.HasSuffix(route, ".html") && !strings.HasSuffix(route, "/") {
				route += "/"
			}
			line := s.lineIn(p.Source, written)
			_, external := markdown.Scheme(written)
			if external || !fs.ValidPath(fileOf(route)) || strings.ContainsFunc(route, isUnfitForAlias) {
				s.faults.Fail("INVALID_PAGE", p.Source, line, fmt.Sprintf("the alias %q is not a path on this site", written), "write it as /old/page/")
			} else if s.reserve(fileOf(route), p.Source, line) {
				s.aliases = append(s.aliases, alias{route, p})
			}
		}
	}
	slices.SortFunc(s.aliases, func(a, b alias) int { return strings.Compare(a.route, b.route) })
}

// In _redirects, * and : would make a pattern of a path.
func isUnfitForAlias(r rune) bool { return r < ' ' || strings.ContainsRune(`\*:?#"<>|`, r) }
