// Package author makes recipes and evidence records: it scaffolds a recipe,
// really installs and runs one, and writes down a person's review of the run.
//
// It only ever adds files. A record is replaced by a newer one that supersedes
// it, and appears whole, with its artifacts, or not at all.
package author

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/reverify-dev/reverify/build/internal/project"
	"github.com/reverify-dev/reverify/build/internal/repo"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

// Refusal is a reason not to make a record, as opposed to a failure to.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Made describes a record that was written.
type Made struct {
	ID         string                   `json:"id"`
	Path       string                   `json:"path"`
	Recipe     string                   `json:"recipe"`
	Agent      string                   `json:"agent"`
	Commit     string                   `json:"commit"`
	Stages     stage.Each[stage.Status] `json:"stages"`
	Supersedes string                   `json:"supersedes,omitempty"`
	Notes      []string                 `json:"notes"`
}

// Desk makes records in one project.
type Desk struct {
	// Made lists the records written so far, and Warnings what their author
	// should know. Both are good even after an error.
	Made     []Made
	Warnings []string

	version string
	project *project.Project
	repo    *repo.Repo
	history record.History
	head    string
	catalog *recipe.Catalog
	written map[string][]byte // the artifacts, by path
}

// Open prepares to make records in a project, as the given version of reverify.
func Open(root, version string) (*Desk, error) {
	p, err := project.Open(root)
	if err != nil {
		return nil, err
	}
	d := &Desk{Made: []Made{}, Warnings: []string{}, version: version, project: p, history: p.History(), written: map[string][]byte{}}
	if d.repo, err = p.Repo(); err == nil {
		d.head, err = d.repo.Head()
	}
	if errors.Is(err, repo.ErrNoRepository) || errors.Is(err, repo.ErrNoCommits) {
		err = refuse("a record cites the commit that holds its recipe, and %v (%s); commit the recipe first", err, root)
	}
	if err == nil {
		d.catalog, err = recipe.CheckCatalog(p.Files, nil)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return d, nil
}

// Close adds the warnings about what was written, and releases the project.
func (d *Desk) Close() {
	d.warnAboutGit()
	d.project.Close()
}

func (d *Desk) warn(format string, args ...any) {
	d.Warnings = append(d.Warnings, fmt.Sprintf(format, args...))
}

func (d *Desk) path(name string) string {
	return filepath.Join(d.project.Root, filepath.FromSlash(name))
}

// FindRecipe returns a recipe, or an error that lists those there are.
func FindRecipe(catalog *recipe.Catalog, id string) (*recipe.Recipe, error) {
	if r := catalog.Find(id); r != nil {
		return r, nil
	}
	if len(catalog.Recipes) == 0 {
		return nil, fmt.Errorf(`there is no recipe %q, nor any other; name the project that has it with --repo, or start one with "reverify new recipe ID"`, id)
	}
	var ids []string
	for _, r := range catalog.Recipes[:min(len(catalog.Recipes), 30)] {
		ids = append(ids, r.ID)
	}
	return nil, fmt.Errorf("there is no recipe %q in %s/, which has %s", id, catalog.Dir, strings.Join(ids, ", "))
}

// checkCommitted refuses a recipe that HEAD does not hold as it now is.
func (d *Desk) checkCommitted(r *recipe.Recipe) error {
	if r.Structural != stage.Passing {
		return refuse(`the recipe %s fails the structural checks; "reverify check" says what to put right`, r.ID)
	}
	if record.IsReserved(r.ID) {
		return refuse("the recipe %s can have no records, since %s/%s/ is kept for other files; rename it", r.ID, record.Dir, r.ID)
	}
	held, err := d.history.Holds(d.head, r.ID)
	switch {
	case err != nil || held.Digests.Exact == *r.Digest:
		return err
	case held.Digests.OnlyLineEndings(*r.Digest):
		return refuse(`the recipe %s has uncommitted changes: its line endings differ from the commit's; add "%s/** -text" to .gitattributes, and check it out or commit it again`, r.ID, d.catalog.Dir)
	}
	return refuse("the recipe %s has uncommitted changes, so no commit holds what would be tested; commit %s/ first", r.ID, r.Dir)
}

func (d *Desk) entries() ([]*record.Entry, error) {
	evidence, err := record.Check(d.project.Files, d.catalog, d.history)
	if err != nil {
		return nil, err
	}
	return evidence.Entries, nil
}

// exclusively runs work on the records as they are while no other command can
// add one: two at once would each miss the other's claim. The system frees the
// lock of a killed command.
func (d *Desk) exclusively(ctx context.Context, work func(*shelf) error) error {
	lock := flock.New(filepath.Join(d.repo.PrivateDir(), "reverify-records.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	if err := d.finishInterrupted(); err != nil {
		return err
	}
	entries, err := d.entries()
	if err != nil {
		return err
	}
	return work(newShelf(entries))
}
