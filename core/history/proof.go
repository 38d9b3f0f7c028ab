// Package history proves facts about a git repository to a reader who does not
// have it: that a commit is an ancestor of HEAD, what a recipe held there, and
// which evidence files HEAD holds.
//
// [Build] gathers the raw objects that those answers need, and [Read] hashes
// them again. Nothing in a proof is taken on trust but the id of HEAD, which the
// reader should compare with the repository's own.
//
// A proof is the line "reverify.history-proof/v1", a line with the id of HEAD,
// and then its objects by id, each as git hashes it: kind, a space, the size in
// decimal, a zero byte and the content. It reveals the authors and messages of
// its commits, and the names in its trees. Only SHA-1 repositories are covered.
package history

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/reverify-dev/reverify/core/record"
)

// ErrIncomplete means that a proof lacks an object, and so cannot answer either way.
var ErrIncomplete = errors.New("the history proof is incomplete")

// Proof answers questions about one commit and its history. One that comes from
// Read is safe for concurrent use.
type Proof struct {
	head    hash
	objects map[hash]*object
	// reachedFrom holds, for each ancestor found, its child on a shortest way to the head.
	reachedFrom map[hash]hash
	// gap is why some ancestors are unknown; nil when all are known.
	gap error
	// source supplies objects while a proof is built. Building asks the same
	// questions as reading will, and so gathers exactly what they need.
	source Source
}

// Head is the id of the commit that the proof is about.
func (p *Proof) Head() string { return p.head.String() }

// Contains reports whether a commit is the head or an ancestor of it. It can
// say no only when the proof holds the whole history; otherwise it returns
// ErrIncomplete.
func (p *Proof) Contains(commit string) (bool, error) {
	id, ok := parseHash(commit)
	if _, found := p.reachedFrom[id]; found || !ok {
		return ok, nil
	}
	return false, p.gap
}

// walkAncestors goes breadth first, until it has met every wanted commit. With
// none wanted it goes as far as it can.
func (p *Proof) walkAncestors(wanted map[hash]bool) {
	p.reachedFrom = map[hash]hash{p.head: p.head}
	missing := len(wanted)
	for queue := []hash{p.head}; len(queue) > 0; queue = queue[1:] {
		if wanted[queue[0]] {
			if missing--; missing == 0 {
				return
			}
		}
		commit, err := p.object(queue[0], "commit")
		if err != nil {
			p.gap = err
			continue
		}
		for _, parent := range commit.parents {
			if _, seen := p.reachedFrom[parent]; !seen {
				p.reachedFrom[parent] = queue[0]
				queue = append(queue, parent)
			}
		}
	}
}

func (p *Proof) object(id hash, kind string) (*object, error) {
	o := p.objects[id]
	if o == nil && p.source != nil {
		var err error
		if o, err = p.fetch(id); err != nil {
			return nil, err
		}
	}
	switch {
	case o == nil:
		return nil, fmt.Errorf("%w: it lacks the %s %s", ErrIncomplete, kind, id)
	case o.kind != kind:
		return nil, fmt.Errorf("the git object %s is named as a %s, but is a %s", id, kind, o.kind)
	}
	return o, nil
}

// find follows a path from a commit's top, through real folders only. Its
// fs.ErrNotExist is proof that the commit has nothing there.
func (p *Proof) find(commit hash, path string) (entry, error) {
	o, err := p.object(commit, "commit")
	if err != nil {
		return entry{}, err
	}
	at := entry{mode: folder, id: o.tree}
	for name := range strings.SplitSeq(path, "/") {
		if at.mode != folder {
			return entry{}, fs.ErrNotExist
		}
		tree, err := p.object(at.id, "tree")
		if err != nil {
			return entry{}, err
		}
		var found bool
		if at, found = tree.lookup(name); !found {
			return entry{}, fs.ErrNotExist
		}
	}
	return at, nil
}

// Holds makes a Proof a [record.History]. What the proof lacks an object for is
// [record.Unchecked], and never a negative answer.
func (p *Proof) Holds(commit, recipeID string) (record.Holding, error) {
	held := record.Holding{Standing: record.OutsideHistory}
	contained, err := p.Contains(commit)
	if contained {
		id, _ := parseHash(commit)
		held, err = record.HeldIn(commitFiles{p, id}, recipeID)
	}
	if errors.Is(err, ErrIncomplete) {
		return record.Holding{Reason: err.Error()}, nil
	}
	return held, err
}

// commitFiles is a [record.Tree].
type commitFiles struct {
	proof  *Proof
	commit hash
}

func (c commitFiles) Mode(path string) (fs.FileMode, error) {
	switch e, err := c.proof.find(c.commit, path); {
	case err != nil || e.mode.IsFile():
		return 0, err
	case e.mode == folder:
		return fs.ModeDir, nil
	}
	return fs.ModeIrregular, nil
}

func (c commitFiles) ReadFile(path string) ([]byte, error) {
	e, err := c.proof.find(c.commit, path)
	if err != nil {
		return nil, err
	}
	blob, err := c.proof.object(e.id, "blob")
	if err != nil {
		return nil, err
	}
	return blob.data, nil
}
