// Package project gathers from disk what the core needs to check a project:
// its files, its git history, and the results of the installation contracts.
package project

import (
	"errors"
	"io/fs"
	"sync"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/build/internal/install"
	"github.com/reverify-dev/reverify/build/internal/repo"
	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

// Project is a project on disk, at one moment: open it again to see new commits.
type Project struct {
	Root  string
	Files fs.ReadLinkFS

	repo      *repo.Repo
	repoErr   error
	contracts sync.WaitGroup
}

// Open opens the project in a folder. It needs no git repository, but refuses
// one in which recipes could never have records.
func Open(root string) (*Project, error) {
	p := &Project{Root: root, Files: disk.Tree(root)}
	p.repo, p.repoErr = repo.Open(root)
	if errors.Is(p.repoErr, repo.ErrSHA256) {
		for _, dir := range []string{recipe.PreferredDir, recipe.FallbackDir, record.Dir} {
			if _, err := p.Files.Lstat(dir); err == nil {
				return nil, p.repoErr
			}
		}
	}
	return p, nil
}

// Repo is the project's repository, or the reason that it has none to use.
func (p *Project) Repo() (*repo.Repo, error) { return p.repo, p.repoErr }

// Close releases the repository, and lets the contracts clear their folder.
func (p *Project) Close() {
	p.contracts.Wait()
	if p.repo != nil {
		p.repo.Close()
	}
}

// History answers for the commits that the project's records cite.
func (p *Project) History() record.History {
	if p.repoErr != nil {
		return noHistory{p.repoErr}
	}
	return p.repo.History()
}

type noHistory struct{ cause error }

func (n noHistory) Holds(string, string) (record.Holding, error) {
	if errors.Is(n.cause, repo.ErrNoRepository) {
		return record.Holding{Standing: record.Unavailable, Reason: "the project has no .git"}, nil
	}
	return record.Holding{}, n.cause
}

// Options gives the hooks for one [core.Check] of the project, all of them set.
// It starts the installation contracts, so that they run beside that check.
func (p *Project) Options() core.Options {
	p.contracts.Go(func() { installationContracts() })
	return core.Options{
		History:      p.History(),
		Links:        recipe.LinksIn(p.Files),
		Installation: func(agent string) adapter.Contract { return installationContracts()[agent] },
	}
}

// installationContracts tests the program and not the project, so once is enough.
var installationContracts = sync.OnceValue(func() map[string]adapter.Contract {
	results := map[string]adapter.Contract{}
	for _, a := range adapter.All() {
		results[a.ID] = install.Contract(a)
	}
	return results
})

// Check checks the project in a folder.
func Check(root string) (*core.Report, error) {
	p, err := Open(root)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	return core.Check(p.Files, p.Options())
}
