// Package publish joins the core's report, the site's pages and the assets into
// one site, and puts that on disk in one step.
package publish

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/reverify-dev/reverify/build/internal/assets"
	"github.com/reverify-dev/reverify/build/internal/config"
	"github.com/reverify-dev/reverify/build/internal/project"
	"github.com/reverify-dev/reverify/build/internal/workbench"
	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/history"
	"github.com/reverify-dev/reverify/site"
)

// Options is all that a build depends on beside the project's files.
type Options struct {
	Root      string
	Config    config.Config
	OutDir    string // where the site will lie, if on disk
	Drafts    bool
	Key       ed25519.PrivateKey
	Generator string
	Assets    assets.Set
}

// Build is one site, from its checks to its last file.
type Build struct {
	Report *core.Report

	options     Options
	publication *core.Publication
	site        *site.Site
	notes       finding.List
	mu          sync.Mutex // guards the manifest's Files
}

// Prepare checks the project and plans its site. It writes nothing.
func Prepare(options Options) (*Build, error) {
	p, err := project.Open(options.Root)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	b := &Build{options: options}
	hooks := p.Options()
	hooks.ChangeIdentity = func() string {
		identity, _ := workbench.ChangeIdentity(options.Root, options.Config.Output, options.OutDir) // without one, the export is stale
		return identity
	}
	if b.Report, err = core.Check(p.Files, hooks); errors.Is(err, core.ErrNothingToCheck) {
		return nil, fmt.Errorf("%s: %w; \"reverify init\" starts a project", options.Root, err)
	} else if err != nil {
		return nil, err
	}
	proof, err := b.prove(p)
	if err != nil {
		return nil, err
	}
	b.publication, err = core.Publish(p.Files, b.Report, core.PublishOptions{
		Generator: options.Generator, Proof: proof, IncludeProof: options.Config.HistoryProofs, Key: options.Key,
	})
	if err != nil {
		return nil, err
	}
	settings := options.Config
	b.site, err = site.Load(site.Input{
		Project: p.Files, Report: b.Report, Drafts: options.Drafts,
		// The folder's name would make a better title, but then a second checkout would give other bytes.
		Title: cmp.Or(settings.Title, "Test evidence"), Description: settings.Description, Language: cmp.Or(settings.Language, "en"),
		BaseURL: settings.BaseURL, RepositoryURL: settings.RepositoryURL, Branch: settings.Branch, StaticDir: filepath.ToSlash(settings.StaticDir),
		Assets: options.Assets.Paths, Supplied: append(b.publication.Paths(), slices.Sorted(maps.Keys(options.Assets.Files))...),
		Publication: b.describe(),
	})
	return b, err
}

// prove gathers the git objects behind HEAD's evidence, and with history proofs
// those behind each cited commit. It gives nil for a project with no commit.
func (b *Build) prove(p *project.Project) ([]byte, error) {
	repository, err := p.Repo()
	var head string
	if err == nil {
		head, err = repository.Head()
	}
	wanted := b.options.Config.HistoryProofs
	if err != nil {
		if wanted {
			b.notes.Skip("HISTORY_PROOF", "", "the site has no history proofs: "+err.Error(), "commit the project to git, and build again")
		}
		return nil, nil
	}
	var cited []history.Citation
	if wanted {
		cited = b.Report.Citations()
	}
	proof, err := history.Build(repository.Object, head, cited)
	if err != nil {
		return nil, fmt.Errorf("cannot read the evidence that HEAD holds: %w", err)
	}
	return proof, nil
}

func (b *Build) describe() site.Publication {
	manifest := b.publication.Manifest
	about := site.Publication{
		VerifierSHA256: b.options.Assets.VerifierSHA256, Proofs: manifest.HistoryProofs, Signed: manifest.Signed,
		Uncommitted: manifest.Uncommitted, Hashes: map[string]string{},
	}
	if manifest.Commit != nil {
		about.Commit = *manifest.Commit
	}
	for _, source := range manifest.Sources {
		about.Hashes[source.Path] = source.SHA256
	}
	return about
}

// Manifest describes the site. Its Files are complete once Render has returned.
func (b *Build) Manifest() core.Manifest { return b.publication.Manifest }

// Findings are those on the evidence and, as far as they are rendered, those on the pages.
func (b *Build) Findings() finding.List {
	return slices.Concat(b.Report.Findings, b.notes, b.site.Findings()).Sorted()
}

// Render gives every file of the site to emit, which is called concurrently.
func (b *Build) Render(ctx context.Context, emit site.Emit, progress func(done, total int)) error {
	b.publication.Manifest.Files = map[string]string{}
	listed := b.listing(func(name string, data []byte) error { return cmp.Or(ctx.Err(), emit(name, data)) })
	for name, data := range b.options.Assets.Files {
		if err := listed(name, data); err != nil {
			return err
		}
	}
	if err := b.publication.Emit(listed); err != nil {
		return err
	}
	if err := b.site.Render(listed, progress); err != nil {
		return err
	}
	return b.seal(emit)
}

// Update gives emit the files that an edit to the named files changes. It
// reports false if the edit reaches so far that the site must be built anew.
func (b *Build) Update(changed []string, emit site.Emit) (bool, error) {
	for _, source := range changed {
		if updated, err := b.site.Update(source, b.listing(emit)); !updated || err != nil {
			return updated, err
		}
	}
	return true, b.seal(emit)
}

// listing enters each emitted file in the manifest.
func (b *Build) listing(emit site.Emit) site.Emit {
	return func(name string, data []byte) error {
		sum := sha256.Sum256(data)
		b.mu.Lock()
		b.publication.Manifest.Files[name] = hex.EncodeToString(sum[:])
		b.mu.Unlock()
		return emit(name, data)
	}
}

func (b *Build) seal(emit site.Emit) error {
	b.publication.Manifest.Claims = b.site.Claims()
	return b.publication.Seal(emit)
}
