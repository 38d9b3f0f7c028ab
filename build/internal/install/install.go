// Package install puts a recipe's bundle into a project, and keeps it there:
// install, status, update and remove.
//
// A manifest lists the files of each installation, and no other file is ever
// replaced or deleted. Changes are made under a lock as one transaction, whose
// journal lets the next command undo what a killed one began.
package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
)

// Refusal is a reason not to touch the target. Any other error is a failure.
type Refusal struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

func (r *Refusal) Error() string { return r.Detail + " [" + r.Code + "]" }

func refuse(code, format string, args ...any) error {
	return &Refusal{code, fmt.Sprintf(format, args...)}
}

// AsRefusal gives an error's whole text with its code, or else with fallback.
func AsRefusal(err error, fallback string) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return &Refusal{refusal.Code, strings.Replace(err.Error(), refusal.Error(), refusal.Detail, 1)}
	}
	return &Refusal{fallback, err.Error()}
}

// Target is a folder that holds installations, and how to treat it.
type Target struct {
	Dir        string
	Force      bool   // replace an installation, and discard edits to its files
	DryRun     bool   // plan, and write nothing
	Scratch    bool   // the folder is about to be deleted, so nothing need reach the disk
	CLIVersion string // for the manifest

	beforeChange func(path string) error // lets a test fail or meddle at each step
}

// Plan is what a command did, or in a dry run would do. Its lists are sorted.
type Plan struct {
	Recipe        string   `json:"recipe"`
	RecipeVersion string   `json:"recipe_version"`
	Agent         string   `json:"agent"`
	Manifest      string   `json:"manifest"`
	DryRun        bool     `json:"dry_run"`
	NeedsForce    bool     `json:"requires_force"`
	Create        []string `json:"create"`
	Replace       []string `json:"replace"`
	Unchanged     []string `json:"unchanged"`
	Retire        []string `json:"retire"` // old files that the new bundle lacks
	Remove        []string `json:"remove"` // all that remove deletes, but the manifest
	Modified      []string `json:"modified"`
	Missing       []string `json:"missing"`
	Recovered     []string `json:"recovered,omitempty"` // what was done about a killed command

	changes []change
}

// Install writes a recipe's bundle for an agent, and then its manifest.
func (t Target) Install(ctx context.Context, r *recipe.Recipe, a adapter.Adapter) (*Plan, error) {
	bundle, err := a.Generate(r)
	if err != nil {
		return nil, refuse("INVALID_RECIPE", "%v", err)
	}
	if _, err := os.Lstat(t.Dir); errors.Is(err, fs.ErrNotExist) && !t.DryRun {
		if err := os.MkdirAll(t.Dir, 0o755); err != nil {
			return nil, err
		}
		defer syscall.Rmdir(t.Dir) //nolint:errcheck // it goes only if a failure left it empty
	}
	return t.carryOut(ctx, func() (*Plan, error) {
		old, err := t.load(r.ID)
		if err != nil && old.file.exists() && !t.Force && !t.DryRun {
			return nil, refuse("CONFLICT", "%s is installed already, and %v", r.ID, err)
		} else if err != nil {
			return nil, err
		}
		if old.manifest != nil && !t.Force && !t.DryRun {
			return nil, refuse("CONFLICT", `%s is installed already, for %s; use "reverify update", or --force to replace it`, r.ID, old.manifest.Agent)
		}
		plan, err := t.plan(old, t.manifest(r, a, bundle))
		if err == nil {
			plan.NeedsForce = old.manifest != nil
		}
		return plan, err
	})
}

// Update brings an installation up to the recipe as it now is, for the same agent.
func (t Target) Update(ctx context.Context, r *recipe.Recipe) (*Plan, error) {
	return t.change(ctx, r.ID, func(old *adapter.Manifest) (*adapter.Manifest, error) {
		a, _ := adapter.Find(old.Agent)
		bundle, err := a.Generate(r)
		if err != nil {
			return nil, refuse("INVALID_RECIPE", "%v", err)
		}
		next := t.manifest(r, a, bundle)
		created, retired := pathsNotIn(next, old), pathsNotIn(old, next)
		if old.RecipeVersion != next.RecipeVersion || old.AdapterVersion != next.AdapterVersion || len(created)+len(retired) > 0 {
			next.Migration = &adapter.Migration{
				SchemaVersion: 2, RecipeVersion: old.RecipeVersion, Agent: old.Agent, AdapterVersion: old.AdapterVersion,
				Created: created, Retired: retired,
			}
		}
		return next, nil
	})
}

// Remove deletes an installation's files, its manifest, and folders left empty.
func (t Target) Remove(ctx context.Context, recipeID string) (*Plan, error) {
	return t.change(ctx, recipeID, func(*adapter.Manifest) (*adapter.Manifest, error) { return nil, nil })
}

// change turns an existing installation into the one that next gives, or none.
func (t Target) change(ctx context.Context, recipeID string, next func(old *adapter.Manifest) (*adapter.Manifest, error)) (*Plan, error) {
	notInstalled := refuse("INVALID_MANIFEST", `%s is not installed in %s; "reverify status" lists what is`, recipeID, t.Dir)
	if _, err := os.Lstat(t.Dir); errors.Is(err, fs.ErrNotExist) || !recipe.IsID(recipeID) {
		return nil, notInstalled
	}
	return t.carryOut(ctx, func() (*Plan, error) {
		old, err := t.load(recipeID)
		if err != nil {
			return nil, err
		} else if old.manifest == nil {
			return nil, notInstalled
		}
		wanted, err := next(old.manifest)
		if err != nil {
			return nil, err
		}
		plan, err := t.plan(old, wanted)
		if err != nil {
			return nil, err
		}
		if plan.NeedsForce = len(plan.Modified) > 0; plan.NeedsForce && !t.Force && !t.DryRun {
			return nil, refuse("MODIFIED_FILE", "edited since it was installed: %s; keep a copy of the edits, then use --force to discard them", strings.Join(plan.Modified, ", "))
		}
		return plan, nil
	})
}

func (t Target) carryOut(ctx context.Context, makePlan func() (*Plan, error)) (*Plan, error) {
	if err := t.checkDir(); err != nil {
		return nil, err
	}
	if t.DryRun {
		if leftovers := t.leftovers(); len(leftovers) > 0 {
			return nil, refuse("CONFLICT", "%s", strings.Join(leftovers, "\n"))
		}
		return makePlan()
	}
	unlock, err := t.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	recovered, err := t.recover()
	if err != nil {
		return nil, err
	}
	plan, err := makePlan()
	if err != nil {
		return nil, err
	}
	plan.Recovered = recovered
	return plan, t.transact(ctx, plan)
}

func (t Target) manifest(r *recipe.Recipe, a adapter.Adapter, bundle []adapter.File) *adapter.Manifest {
	return &adapter.Manifest{
		Recipe: r.ID, RecipeVersion: r.Metadata.Version, Agent: a.ID, AdapterVersion: a.Version,
		Entrypoint: a.EntryFile(r.ID), Invocation: a.Invocation(r.ID), Files: bundle,
		InstalledAt: time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), CLIVersion: t.CLIVersion,
	}
}

func lists(m *adapter.Manifest, path string) bool {
	return m != nil && slices.ContainsFunc(m.Files, func(f adapter.File) bool { return f.Path == path })
}

func pathsNotIn(m, other *adapter.Manifest) (paths []string) {
	for _, f := range m.Files {
		if !lists(other, f.Path) {
			paths = append(paths, f.Path)
		}
	}
	slices.Sort(paths)
	return paths
}
