package site

import (
	"cmp"
	"html"
	"html/template"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/stage"
	"github.com/reverify-dev/reverify/site/internal/frontmatter"
	"github.com/reverify-dev/reverify/site/internal/links"
	"github.com/reverify-dev/reverify/site/internal/markdown"
)

// recipeView is a recipe as layouts see it.
type recipeView struct {
	core.Recipe
	Records []*recordView
	site    *model
}

// Recipes is the catalog, in id order.
func (s *model) Recipes() []*recipeView { return s.recipes }

// Categories are those that the catalog's recipes name.
func (s *model) Categories() []string {
	categories := map[string]bool{}
	for _, r := range s.recipes {
		if r.Metadata != nil {
			categories[r.Metadata.Category] = true
		}
	}
	return slices.Sorted(maps.Keys(categories))
}

func (r *recipeView) URL() string { return pageURL("recipes", r.ID) }

func (r *recipeView) Title() string {
	if r.Metadata == nil {
		return r.ID
	}
	return r.Metadata.Title
}

func (r *recipeView) Summary() string {
	if r.Metadata == nil {
		return ""
	}
	return r.Metadata.Summary
}

// Facets are the choices of the catalog's filter under which the recipe is listed.
func (r *recipeView) Facets() string {
	facets := map[string]bool{"any/any": true}
	for agent, results := range r.Agents {
		if r.Metadata == nil || r.Metadata.Agents[agent].Bundle != "incompatible" {
			facets[agent+"/any"] = true
		}
		for _, s := range stage.All() {
			choice := "/" + string(s) + "/" + string(results.Of(s).Status)
			facets[agent+choice], facets["any"+choice] = true, true
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(facets)), " ")
}

// RecordsFor lists the records of one agent, or with "" those that name none.
func (r *recipeView) RecordsFor(agent string) (found []*recordView) {
	for _, entry := range r.Records {
		if entry.Record == nil && agent == "" || entry.Record != nil && entry.Record.Agent == agent {
			found = append(found, entry)
		}
	}
	return found
}

// SourceFiles are those of the seven that could be read.
func (r *recipeView) SourceFiles() []string { return slices.Sorted(maps.Keys(r.Files)) }

func (r *recipeView) searchText(*view) string {
	return r.ID + " " + string(r.Files[recipe.ReadmeFile]) + " " + string(r.Files[recipe.WorkflowFile]) + " " + string(r.Files[recipe.ChecklistFile])
}

// document is one of a recipe's Markdown files, rendered.
type document struct {
	file      string
	ID, Title string
	Folded    bool
	HTML      template.HTML
}

var recipeDocuments = []document{
	{file: recipe.ReadmeFile, ID: "readme", Title: "About this recipe"},
	{file: recipe.WorkflowFile, ID: "workflow", Title: "The workflow"},
	{file: recipe.ChecklistFile, ID: "checklist", Title: "The checklist"},
	{file: recipe.InputFile, ID: "input", Title: "An example input", Folded: true},
	{file: recipe.OutputFile, ID: "output", Title: "Its expected output", Folded: true},
}

// Documents renders the recipe's Markdown as evidence, in which nothing can run.
func (r *recipeView) Documents() (documents []document) {
	for _, d := range recipeDocuments {
		raw, readable := r.Files[d.file]
		if !readable {
			continue
		}
		source, err := frontmatter.Decode(raw)
		var rendered markdown.Document
		if err == nil {
			rendered, err = markdown.Render(source, markdown.Options{
				Untrusted: true, Title: markdown.Title(source), Demote: 1, Anchor: recipe.Anchor, IDPrefix: d.ID + "--",
				Link: func(written string) string { return r.resolve(d.file, written) },
			})
		}
		if d.HTML = template.HTML(rendered.HTML); err != nil {
			d.HTML = template.HTML(`<pre tabindex="0">` + html.EscapeString(string(raw)) + "</pre>")
		} else if rendered.TitleID != "" {
			d.HTML = template.HTML(`<span id="`+html.EscapeString(rendered.TitleID)+`"></span>`) + d.HTML
		}
		documents = append(documents, d)
	}
	return documents
}

// resolve sends a link in one of the recipe's files to a part of its page, to
// another page, to raw evidence or to the repository, or else nowhere.
func (r *recipeView) resolve(from, written string) string {
	link := links.Parse(written)
	target := path.Join(r.Dir, from)
	if link.Path != "" {
		target = path.Join(path.Dir(target), link.Path)
	}
	if strings.HasPrefix(link.Path, "/") || strings.HasPrefix(target, "../") {
		return ""
	}
	s := r.site
	route := s.routeOf[target]
	if owner := s.byRoute[route]; owner != nil {
		if other, isRecipe := owner.Data.(*recipeView); isRecipe && target != other.Dir {
			at := slices.IndexFunc(recipeDocuments, func(d document) bool { return strings.HasPrefix(other.Dir+"/"+d.file, target) })
			if at < 0 {
				return s.Raw(target)
			}
			link.Anchor = strings.TrimSuffix(recipeDocuments[at].ID+"--"+link.Anchor, "--")
		}
	}
	if route == "" {
		return s.forgeURL("blob", cmp.Or(s.Publication.Commit, s.Branch), target)
	}
	link.Path = route
	return link.String()
}
