package repo

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

// History answers for the commits that records cite. It walks back from HEAD
// once for all questions, and no further than they need. It is not safe for
// concurrent use.
type History struct {
	repo     *Repo
	started  bool
	boundary map[string]bool   // the commits whose parents a shallow clone lacks
	pending  []string          // ancestors that have yet to be read
	rootOf   map[string]string // of each known ancestor, its tree's id once it is read
	trees    map[string]map[string]treeEntry
	held     map[[3]treeEntry]record.Holding
}

// History begins a walk from the present HEAD.
func (r *Repo) History() *History {
	return &History{
		repo: r, boundary: map[string]bool{}, rootOf: map[string]string{},
		trees: map[string]map[string]treeEntry{}, held: map[[3]treeEntry]record.Holding{},
	}
}

// Holds says what a commit holds for a recipe.
func (h *History) Holds(commit, recipeID string) (record.Holding, error) {
	root, err := h.ancestor(commit)
	if err != nil {
		return record.Holding{}, err
	}
	if root != "" {
		return h.heldIn(commitTree{h, root}, recipeID)
	}
	if len(h.boundary) > 0 {
		return record.Holding{Standing: record.Shallow}, nil
	}
	// A record must not make a partial clone fetch what its history lacks.
	found, err := h.repo.object(commit, false)
	switch {
	case errors.Is(err, ErrNotFound), err == nil && found.kind != "commit":
		return record.Holding{Standing: record.Unavailable}, nil
	case err != nil:
		return record.Holding{}, err
	}
	return record.Holding{Standing: record.OutsideHistory}, nil
}

// heldIn reads a recipe once for all the commits that left it unchanged.
func (h *History) heldIn(tree commitTree, recipeID string) (held record.Holding, err error) {
	var key [3]treeEntry
	for i, name := range []string{recipe.PreferredDir, recipe.PreferredDir + "/" + recipeID, recipe.FallbackDir + "/" + recipeID} {
		if key[i], err = tree.entry(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return held, err
		}
	}
	key[0].id = "" // it matters only whether the catalog is there, not what else is in it
	held, known := h.held[key]
	if !known {
		if held, err = record.HeldIn(tree, recipeID); err != nil {
			return held, err
		}
		h.held[key] = held
	}
	return held, nil
}

// ancestor gives the id of a commit's tree, or "" if it is not in the history.
func (h *History) ancestor(commit string) (root string, err error) {
	if !h.started {
		if err := h.start(); err != nil {
			return "", err
		}
	}
	for h.rootOf[commit] == "" && len(h.pending) > 0 {
		if err := h.visit(h.pending[0]); err != nil {
			return "", err
		}
		h.pending = h.pending[1:]
	}
	return h.rootOf[commit], nil
}

func (h *History) start() error {
	head, err := h.repo.Head()
	if err == nil {
		h.pending, h.rootOf[head] = []string{head}, ""
	} else if !errors.Is(err, ErrNoCommits) {
		return err
	}
	for _, id := range h.repo.Shallow() {
		h.boundary[id] = true
	}
	h.started = true
	return nil
}

func (h *History) visit(commit string) error {
	data, err := h.read("commit", commit)
	if err != nil {
		return err
	}
	for line := range bytes.Lines(data) {
		key, id, _ := strings.Cut(strings.TrimSuffix(string(line), "\n"), " ")
		if key == "tree" {
			h.rootOf[commit] = id
		} else if key != "parent" {
			break
		} else if _, seen := h.rootOf[id]; !seen && !h.boundary[commit] {
			h.pending, h.rootOf[id] = append(h.pending, id), ""
		}
	}
	return nil
}

// read gives an object that the history refers to, and that must be there.
func (h *History) read(kind, id string) ([]byte, error) {
	found, err := h.repo.object(id, true)
	if errors.Is(err, ErrNotFound) || err == nil && found.kind != kind {
		return nil, fmt.Errorf("the git repository lacks the %s %s, which its history needs; try git fsck, or clone again", kind, id)
	}
	return found.data, err
}

type treeEntry struct {
	mode fs.FileMode
	id   string
}

// commitTree is a [record.Tree].
type commitTree struct {
	history *History
	root    string
}

func (t commitTree) Mode(name string) (fs.FileMode, error) {
	entry, err := t.entry(name)
	return entry.mode, err
}

func (t commitTree) ReadFile(name string) ([]byte, error) {
	entry, err := t.entry(name)
	if err != nil {
		return nil, err
	}
	return t.history.read("blob", entry.id)
}

func (t commitTree) entry(name string) (treeEntry, error) {
	at := treeEntry{fs.ModeDir, t.root}
	for part := range strings.SplitSeq(name, "/") {
		if !at.mode.IsDir() {
			return treeEntry{}, fs.ErrNotExist
		}
		entries, err := t.history.tree(at.id)
		if err != nil {
			return treeEntry{}, err
		}
		if at = entries[part]; at.id == "" {
			return treeEntry{}, fs.ErrNotExist
		}
	}
	return at, nil
}

func (h *History) tree(id string) (map[string]treeEntry, error) {
	if entries, known := h.trees[id]; known {
		return entries, nil
	}
	data, err := h.read("tree", id)
	if err != nil {
		return nil, err
	}
	const idBytes = 20
	entries := map[string]treeEntry{}
	for len(data) > 0 {
		end := slices.Index(data, 0)
		if end < 0 || len(data) <= end+idBytes {
			return nil, fmt.Errorf("the git tree %s is malformed; try git fsck", id)
		}
		mode, name, _ := strings.Cut(string(data[:end]), " ")
		entry := treeEntry{fs.ModeIrregular, hex.EncodeToString(data[end+1:][:idBytes])} // a link or a submodule
		if mode = strings.TrimPrefix(mode, "0"); mode == "40000" {
			entry.mode = fs.ModeDir
		} else if strings.HasPrefix(mode, "100") {
			entry.mode = 0
		}
		entries[name], data = entry, data[end+1+idBytes:]
	}
	h.trees[id] = entries
	return entries, nil
}
