package author

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/build/internal/install"
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

// Request is one record to make.
type Request struct {
	Recipe     string
	Adapter    adapter.Adapter
	Supersedes string // a record's id, or ""
	Run        *Run   // nil to record the installation alone
}

// Record installs a recipe in a temporary folder, runs the agent there if asked
// to, and writes the record. A failing run is recorded like a passing one.
func (d *Desk) Record(ctx context.Context, request Request) error {
	r, err := FindRecipe(d.catalog, request.Recipe)
	if err != nil {
		return err
	}
	// A run may be long and costly, so all that can be refused is refused first.
	if err := d.checkCommitted(r); err != nil {
		return err
	}
	if err := d.checkFolders(r.ID); err != nil {
		return err
	}
	if request.Supersedes != "" {
		if err := d.exclusively(ctx, func(s *shelf) error { return s.checkSupersedes(request.Supersedes, r.ID, request.Adapter.ID) }); err != nil {
			return err
		}
	}
	next, err := d.observe(ctx, r, request.Adapter, request.Run)
	if err != nil {
		return err
	}
	next.Supersedes = request.Supersedes
	return d.exclusively(ctx, func(s *shelf) error { return d.file(s, next) })
}

// RecordAll records an installation for each recipe and adapter that lacks a
// current one; with a recipeID, for that recipe alone. It goes on past a recipe
// that it must refuse, and reports those at the end.
func (d *Desk) RecordAll(ctx context.Context, recipeID string, adapters []adapter.Adapter, starting func(what string)) error {
	recipes := d.catalog.Recipes
	if recipeID != "" {
		r, err := FindRecipe(d.catalog, recipeID)
		if err != nil {
			return err
		}
		recipes = []*recipe.Recipe{r}
	} else if len(recipes) == 0 {
		return errors.New(`the project has no recipes; start one with "reverify new recipe ID"`)
	}
	return d.exclusively(ctx, func(s *shelf) error {
		var refusals []error
		for _, r := range recipes {
			err := d.recordMissing(ctx, s, r, adapters, starting)
			if _, refused := errors.AsType[Refusal](err); refused {
				refusals = append(refusals, err)
			} else if err != nil {
				return err
			}
		}
		return errors.Join(refusals...)
	})
}

func (d *Desk) recordMissing(ctx context.Context, s *shelf, r *recipe.Recipe, adapters []adapter.Adapter, starting func(string)) error {
	for _, a := range adapters {
		if s.hasInstallation(r.ID, a.ID) {
			continue
		}
		if err := d.checkCommitted(r); err != nil {
			return err
		}
		if _, err := a.Generate(r); err != nil {
			d.warn("skipped: %v", err)
			continue
		}
		starting(r.ID + " for " + a.ID)
		next, err := d.observe(ctx, r, a, nil)
		if err == nil {
			err = d.file(s, next)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// observe does what is to be recorded, and drafts the record.
func (d *Desk) observe(ctx context.Context, r *recipe.Recipe, a adapter.Adapter, run *Run) (*draft, error) {
	dir, err := os.MkdirTemp("", "reverify-record-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	next := &draft{kind: "installation", content: map[string][]byte{}, Record: record.Record{
		Recipe: r.ID, RecipeVersion: *r.Version, Digest: *r.Digest, Revision: d.head,
		Agent: a.ID, AdapterVersion: a.Version, Environment: environment(), Stages: noClaim,
	}}
	next.Runner, next.RunURL = runner()
	keep := d.newKeeper(next, dir)

	started := time.Now()
	log, err := d.install(ctx, keep, dir, r, a)
	if err != nil {
		return nil, err
	}
	if run != nil {
		more, err := d.execute(ctx, keep, dir, r, run)
		if err != nil {
			return nil, err
		}
		log += more
	}
	// The wall clock may be set back during a run; the monotonic one is not.
	next.StartedAt, next.FinishedAt = timestamp(started), timestamp(started.Add(time.Since(started)))
	keep.artifact(record.CommandLog, []byte(log), false)
	keep.addNotes()
	return next, nil
}

// install installs for real, reads the result back, and gives the lines for the
// command log. A fault here is the machine's, so it is an error and no evidence.
func (d *Desk) install(ctx context.Context, keep *keeper, dir string, r *recipe.Recipe, a adapter.Adapter) (log string, err error) {
	target := install.Target{Dir: dir, Scratch: true, CLIVersion: d.version}
	plan, err := target.Install(ctx, r, a)
	if refusal, ok := errors.AsType[*install.Refusal](err); ok {
		return "", Refusal(refusal.Detail)
	} else if err == nil {
		err = target.Confirm(r, a)
	}
	if err != nil {
		return "", fmt.Errorf("cannot install in a temporary folder: %w", err)
	}
	next := keep.draft
	if next.content[record.InstallationArtifact], err = os.ReadFile(filepath.Join(dir, plan.Manifest)); err != nil {
		return "", err
	}
	next.Stages.Installation, next.ExitCode = stage.Passing, new(0)
	next.Command = fmt.Sprintf("reverify install %s --agent %s --target %s", r.ID, a.ID, targetPlaceholder)
	next.content[record.Stdout] = []byte("created " + strings.Join(append(plan.Create, plan.Manifest), "\ncreated ") + "\n")
	next.content[record.Stderr] = nil
	return fmt.Sprintf("$ %s\nreverify %s did this itself, in an empty temporary folder, and wrote %d files and their manifest.\nRead back, every file had the manifest's hash.\n",
		next.Command, d.version, len(plan.Create)), nil
}
