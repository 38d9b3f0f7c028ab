package site

import (
	"path"
	"strings"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/record"
)

// recordView is a record as layouts see it.
type recordView struct {
	*record.Entry
	Name string // in its route
	site *model
}

func (r *recordView) URL() string { return pageURL("records", r.Name) }

// RecipeID is the recipe that the record names, or else that of its folder.
func (r *recordView) RecipeID() string {
	if r.Record == nil {
		return path.Base(path.Dir(r.Path))
	}
	return r.Record.Recipe
}

// RecipeURL is "" if the catalog has no such recipe.
func (r *recordView) RecipeURL() string {
	if r.site.byRoute[routeIn("recipes", r.RecipeID())] == nil {
		return ""
	}
	return pageURL("recipes", r.RecipeID())
}

// Link is the URL of another record, given by id, or "".
func (r *recordView) Link(id string) string {
	if other := r.site.recordIDs[id]; other != nil {
		return other.URL()
	}
	return ""
}

func (r *recordView) Title() string {
	if r.Record == nil {
		return "An unreadable record of " + r.RecipeID()
	}
	agent, _ := adapter.Find(r.Record.Agent) // a sound record names a known one
	return r.Record.Recipe + " on " + agent.Name
}

func (r *recordView) searchText(*view) string {
	if r.Record == nil {
		return r.Name
	}
	return r.Name + " " + r.Record.AgentVersion + " " + strings.Join(r.Record.Notes, " ")
}
