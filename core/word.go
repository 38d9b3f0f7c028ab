package core

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/order"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

// Word is the answers that a check got from its [Options]: facts that a reader
// of the site cannot see, and so has only the publisher's word for.
type Word struct {
	Commits        []CommitWord                `json:"commits,omitempty"`
	Links          []LinkWord                  `json:"links,omitempty"`
	Installation   map[string]adapter.Contract `json:"installation_contracts,omitempty"`
	PackageName    string                      `json:"package_name,omitempty"`
	ChangeIdentity string                      `json:"change_identity,omitempty"`
}

// CommitWord is what a cited commit holds for a recipe.
type CommitWord struct {
	Commit string `json:"commit"`
	Recipe string `json:"recipe"`
	record.Holding
}

// LinkWord is what lies at the end of a link that leaves a recipe.
type LinkWord struct {
	recipe.Link
	Result recipe.LinkResult `json:"result"`
}

type historyFunc func(commit, recipeID string) (record.Holding, error)

func (f historyFunc) Holds(commit, recipeID string) (record.Holding, error) {
	return f(commit, recipeID)
}

// listenTo returns hooks that answer as those of opts do, and note each answer.
func (w *Word) listenTo(project fs.ReadLinkFS, opts Options) Options {
	if opts.Links == nil {
		opts.Links = recipe.LinksIn(project)
	}
	if opts.PackageName == nil {
		opts.PackageName = func() (string, error) { return readPackageName(project) }
	}
	noting := Options{ChangeIdentity: opts.ChangeIdentity}
	noting.Links = func(link recipe.Link) recipe.LinkResult {
		w.Links = append(w.Links, LinkWord{link, opts.Links(link)})
		return w.Links[len(w.Links)-1].Result
	}
	noting.PackageName = sync.OnceValues(func() (name string, err error) {
		w.PackageName, err = opts.PackageName()
		return w.PackageName, err
	})
	if opts.History != nil {
		noting.History = historyFunc(func(commit, recipeID string) (record.Holding, error) {
			held, err := opts.History.Holds(commit, recipeID)
			w.Commits = append(w.Commits, CommitWord{commit, recipeID, held})
			return held, err
		})
	}
	if opts.Installation != nil {
		w.Installation = map[string]adapter.Contract{}
		noting.Installation = func(agent string) adapter.Contract {
			w.Installation[agent] = opts.Installation(agent)
			return w.Installation[agent]
		}
	}
	return noting
}

func readPackageName(project fs.ReadLinkFS) (string, error) {
	data, err := tree.Read(project, "package.json", receipt.MaxPackageBytes)
	if err != nil {
		return "", errors.New(tree.Cause(err))
	}
	return receipt.PackageName(data)
}

// sorted undoes the order in which two processors happened to ask.
func (w Word) sorted() Word {
	key := func(l LinkWord) string { return fmt.Sprint(l.Path, "#", l.Anchor, l.Anchored) }
	w.Links = slices.Compact(order.Sorted(slices.Values(w.Links), func(a, b LinkWord) int { return cmp.Compare(key(a), key(b)) }))
	return w
}

// replay returns hooks that answer from the publisher's word.
func (w Word) replay() Options {
	commits, links := map[[2]string]record.Holding{}, map[recipe.Link]recipe.LinkResult{}
	for _, c := range w.Commits {
		commits[[2]string{c.Commit, c.Recipe}] = c.Holding
	}
	for _, l := range w.Links {
		links[l.Link] = l.Result
	}
	return Options{
		History: historyFunc(func(commit, recipeID string) (record.Holding, error) {
			return commits[[2]string{commit, recipeID}], nil
		}),
		Links:          func(link recipe.Link) recipe.LinkResult { return links[link] },
		Installation:   func(agent string) adapter.Contract { return cmp.Or(w.Installation[agent], contractNotRun) },
		ChangeIdentity: func() string { return w.ChangeIdentity },
		PackageName: func() (string, error) {
			if w.PackageName == "" {
				return "", errors.New("the manifest states no package name")
			}
			return w.PackageName, nil
		},
	}
}

// unchecked reports each fact that a replayed check relied on. Commits are
// left to the caller, who may have proofs for them.
func (w Word) unchecked(sources []Source, showsSupport bool) (findings finding.List) {
	const remedy = `run "reverify check" in a clone of the repository`
	state := func(fact string) {
		findings.Skip(codePublishersWord, ManifestPath, "only the publisher's word says "+fact, remedy)
	}
	for _, l := range w.sorted().Links {
		target := l.Path
		if l.Anchored {
			target += "#" + l.Anchor
		}
		state("that a recipe's link to " + text.Quote(target) + " is " + strings.ToLower(string(l.Result)))
	}
	for _, source := range sources {
		if source.Kind == kindLink || source.Kind == kindSpecial {
			state("that " + text.Quote(source.Path) + " is a link or a special file")
		}
	}
	if showsSupport {
		state("how the adapters' installation contracts ended, since they need a disk")
	}
	if w.ChangeIdentity != "" {
		state("what the checkout's change identity was, by which the workbench's export is current or stale")
	}
	if w.PackageName != "" {
		state("that the package behind the Vault profiles is named " + text.Quote(w.PackageName))
	}
	return findings
}
