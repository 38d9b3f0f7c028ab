package history

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/order"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

// A few small trees that name each other twice describe billions of files.
const (
	maxListed    = 500_000
	maxPathBytes = 1024
)

// File is a file in the head commit.
type File struct {
	Path string // from the top of the repository
	Mode Mode
	Blob string // what BlobID gives for its content
}

// Evidence lists, by path, every file that the head commit holds in
// verification/ and in the recipe catalog. The list is whole or there is an
// error, so a file that is not in it is not in the commit.
func (p *Proof) Evidence() ([]File, error) {
	catalog := recipe.FallbackDir
	if e, err := p.find(p.head, recipe.PreferredDir); err == nil && !e.mode.IsFile() {
		catalog = recipe.PreferredDir
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	l := lister{proof: p}
	for _, path := range []string{catalog, record.Dir} {
		top, err := p.find(p.head, path)
		if err == nil {
			err = l.add(path, top)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	order.Sort(l.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return l.files, nil
}

type lister struct {
	proof   *Proof
	files   []File
	visited int
}

func (l *lister) add(path string, e entry) error {
	if l.visited++; l.visited > maxListed || len(path) > maxPathBytes {
		return fmt.Errorf("the commit's evidence has over %d files and folders, or a path of over %d bytes", maxListed, maxPathBytes)
	}
	if e.mode != folder {
		l.files = append(l.files, File{path, e.mode, e.id.String()})
		return nil
	}
	tree, err := l.proof.object(e.id, "tree")
	if err != nil {
		return err
	}
	for _, child := range tree.entries {
		if err := l.add(path+"/"+child.name, child); err != nil {
			return err
		}
	}
	return nil
}
