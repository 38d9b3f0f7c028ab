package site

import (
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/site/internal/frontmatter"
)

// evidence is the report, arranged for looking things up.
type evidence struct {
	recipes   []*recipeView
	recordsOf map[string][]*recordView // by the recipe that they name, or else their folder
	recordIDs map[string]*recordView
	receipts  map[string]*core.Receipt // by name
	badges    map[string][]core.Badge  // by the route of their evidence

	uncommitted func() map[string]bool
}

// generated is the data of a page that has no Markdown.
type generated interface{ searchText(*view) string }

func (s *model) gatherEvidence() {
	s.recordsOf, s.recordIDs = map[string][]*recordView{}, map[string]*recordView{}
	s.receipts, s.uncommitted = map[string]*core.Receipt{}, sync.OnceValue(s.indexUncommitted)
	s.badges = s.indexBadges()
	for _, entry := range s.Report.Records {
		r := &recordView{Entry: entry, Name: s.Report.RecordName(entry), site: s}
		s.recordsOf[r.RecipeID()], s.recordIDs[r.Name] = append(s.recordsOf[r.RecipeID()], r), r
	}
	for _, r := range s.Report.Recipes {
		s.recipes = append(s.recipes, &recipeView{Recipe: r, Records: s.recordsOf[r.ID], site: s})
	}
	for _, r := range s.Report.Receipts {
		s.receipts[r.Name] = r
	}
}

func (s *model) addGenerated(layout, route, title, description, source string, data generated) {
	p := &page{File: frontmatter.File{Title: title, Description: description, Layout: layout}, Route: route, Data: data, evidence: true}
	s.add(p)
	s.routeOf[source] = route
}

func (s *model) addCatalogPages() {
	for _, r := range s.recipes {
		route := routeIn("recipes", r.ID)
		s.addGenerated("recipe", route, r.Title(), r.Summary(), r.Dir, r)
		for name := range r.Files {
			s.routeOf[r.Dir+"/"+name], s.routeOf[path.Dir(r.Dir+"/"+name)] = route, route
		}
	}
	for _, entry := range s.Report.Records {
		r := s.recordIDs[s.Report.RecordName(entry)]
		s.addGenerated("record", routeIn("records", r.Name), r.Title(), "", r.Path, r)
	}
}

// addReceiptPages leaves a route to a page of the project's own, which must then place the receipt itself.
func (s *model) addReceiptPages() {
	for _, r := range s.Report.Receipts {
		route := routeIn("receipts", r.Name)
		if own := s.byRoute[route]; own != nil {
			own.evidence, s.routeOf[r.Path] = true, route
			continue
		}
		title := fmt.Sprintf("%s, %s", r.Profile, formatTime(r.Bundle.Receipt.Time()))
		s.addGenerated("receipt", route, title, r.Summary, r.Path, receiptPage{r})
	}
}

func (s *model) evidenceMenu() (routes []string) {
	if len(s.recipes) > 0 {
		routes = append(routes, "/matrix/", "/recipes/")
	}
	routes = append(routes, "/receipts/")
	if s.Report.Workbench != nil {
		routes = append(routes, "/workbench/")
	}
	return append(routes, "/verify/")
}

// Raw is the URL of a project's file as raw evidence, or "" if it is not published.
func (s *model) Raw(source string) string {
	if sum := s.Publication.Hashes[source]; sum != "" {
		return "/" + core.EvidencePath(sum)
	}
	return ""
}

// IsUncommitted reports whether the site's commit lacks a file, or anything in a folder, as it is published.
func (s *model) IsUncommitted(source string) bool { return s.uncommitted()[source] }

func (s *model) indexUncommitted() map[string]bool {
	index := map[string]bool{}
	for _, name := range s.Publication.Uncommitted {
		for more := true; more; {
			index[name] = true
			at := strings.LastIndexByte(name, '/')
			name, more = name[:max(at, 0)], at > 0
		}
	}
	return index
}

// Orphans are the records of recipes that the catalog does not have.
func (s *model) Orphans() (orphans []*recordView) {
	for _, entry := range s.Report.Records {
		if r := s.recordIDs[s.Report.RecordName(entry)]; entry.State == record.Invalid && r.RecipeURL() == "" {
			orphans = append(orphans, r)
		}
	}
	return orphans
}
