package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/parallel"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// The catalog is in PreferredDir if that exists, and else in FallbackDir.
const (
	PreferredDir = "content/recipes"
	FallbackDir  = "recipes"
)

const (
	maxRecipes      = 10_000
	maxCatalogBytes = 1 << 30
)

// Catalog is a project's recipes.
type Catalog struct {
	Dir      string       // "" if the project has no catalog
	Recipes  []*Recipe    // in id order
	Findings finding.List // of the catalog and of all its recipes
}

// Find returns the recipe with an id, or nil.
func (c *Catalog) Find(id string) *Recipe {
	for _, r := range c.Recipes {
		if r.ID == id {
			return r
		}
	}
	return nil
}

// CheckCatalog checks every recipe of a project. Of a recipe's other files it
// takes the names and sizes alone. A nil links looks in the project itself;
// any other is called by one goroutine at a time.
func CheckCatalog(project fs.ReadLinkFS, links Links) (*Catalog, error) {
	catalog := &Catalog{}
	ids, err := catalog.list(project)
	if err != nil {
		return nil, err
	}
	if links == nil {
		links = LinksIn(project)
	}
	var turn sync.Mutex
	oneAtATime := func(link Link) LinkResult {
		turn.Lock()
		defer turn.Unlock()
		return links(link)
	}

	checkers := make([]*checker, len(ids))
	parallel.For(len(ids), func(i int) {
		dir := catalog.Dir + "/" + ids[i]
		checkers[i] = newChecker(project, dir, &Recipe{ID: ids[i], Dir: dir}, oneAtATime)
		checkers[i].survey()
	})
	if excess := catalogExcess(checkers); excess != "" {
		catalog.Findings.Fail("FILE_TOO_LARGE", catalog.Dir, 0, excess, "split the catalog over several projects")
		for _, c := range checkers {
			c.abandon()
		}
	} else {
		parallel.For(len(ids), func(i int) { checkers[i].run() })
	}

	titles := map[string]string{}
	for _, c := range checkers {
		c.claimTitle(titles)
		catalog.Recipes = append(catalog.Recipes, c.finish())
		catalog.Findings = append(catalog.Findings, c.recipe.Findings...)
	}
	return catalog, nil
}

// CheckFolder checks one recipe apart from any catalog. Its files are at the
// top of folder, and findings show them under name. The id is then the one in
// recipe.yml, and links that leave the folder are not checked.
func CheckFolder(folder fs.ReadLinkFS, name string) *Recipe {
	c := newChecker(folder, ".", &Recipe{ID: path.Base(name), Dir: name}, LinksIn(folder))
	c.alone = true
	c.survey()
	c.run()
	if c.recipe.Metadata != nil {
		c.recipe.ID = c.recipe.Metadata.ID
	}
	return c.finish()
}

// list finds the catalog's folder, and gives the ids in it in byte order.
func (c *Catalog) list(project fs.ReadLinkFS) (ids []string, err error) {
	refuseLink := func(name string) {
		c.Findings.Fail("INVALID_PATH", name, 0, "this is a symbolic link, and links are never followed", "put the real folder here, or delete the link")
	}
	for _, dir := range []string{PreferredDir, FallbackDir} {
		if info, err := project.Lstat(dir); errors.Is(err, fs.ErrPermission) {
			return nil, err
		} else if err != nil || info.Mode().IsRegular() {
			continue
		}
		c.Dir = dir
		if _, err := tree.Lstat(project, dir); errors.Is(err, tree.ErrLink) {
			if _, err := tree.Lstat(project, path.Dir(dir)); err != nil && dir == PreferredDir {
				dir = path.Dir(dir)
			}
			refuseLink(dir)
			return nil, nil
		}
		entries, err := tree.List(project, dir)
		for _, entry := range entries {
			if entry.IsDir() {
				ids = append(ids, entry.Name())
			} else if entry.Type()&fs.ModeSymlink != 0 {
				refuseLink(dir + "/" + entry.Name())
			}
		}
		return ids, err
	}
	return nil, nil
}

func catalogExcess(checkers []*checker) string {
	var total int64
	for _, c := range checkers {
		total += c.bytes
	}
	switch {
	case len(checkers) > maxRecipes:
		return fmt.Sprintf("the catalog has %d recipes, and the limit is %d", len(checkers), maxRecipes)
	case total > maxCatalogBytes:
		return fmt.Sprintf("the catalog has %d bytes, and the limit is %d", total, maxCatalogBytes)
	}
	return ""
}

// claimTitle refuses a title that a recipe with an earlier id has taken.
func (c *checker) claimTitle(holders map[string]string) {
	meta := c.recipe.Metadata
	if meta == nil {
		return
	}
	title := strings.ToLower(meta.Title)
	if holder, taken := holders[title]; taken {
		c.in(schemaCheck, MetadataFile).fail("DUPLICATE_RECIPE_TITLE", meta.titleLine,
			"the recipe "+holder+" already has the title "+text.Quote(meta.Title), "give each recipe a title of its own")
		return
	}
	holders[title] = c.recipe.ID
}
