// Package memfs is a file system made from a list, whose files are read only
// when asked for. testing/fstest has one too, but it needs every file's bytes
// beforehand and lists a folder by scanning all paths.
package memfs

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"time"
)

// Entry is one file, link or empty folder. The folders above it are implied.
type Entry struct {
	Path string
	Type fs.FileMode
	Size int64
	Read func() ([]byte, error)
	Hash func() (string, error)
}

// FS never follows a link.
type FS struct{ nodes map[string]*node }

type node struct {
	entry    Entry
	children []fs.DirEntry
}

// New refuses a list in which a path is unclean, repeated, or lies below a file.
func New(entries []Entry) (*FS, error) {
	f := &FS{map[string]*node{".": {entry: Entry{Path: ".", Type: fs.ModeDir}}}}
	for _, entry := range entries {
		if !fs.ValidPath(entry.Path) || len(entry.Path) > maxPathBytes || f.nodes[entry.Path] != nil || !f.add(entry) {
			return nil, &fs.PathError{Op: "list", Path: entry.Path, Err: errors.New("the path is unclean, too long or listed twice")}
		}
	}
	return f, nil
}

const maxPathBytes = 4096

func (f *FS) add(entry Entry) bool {
	dir := path.Dir(entry.Path)
	if f.nodes[dir] == nil && !f.add(Entry{Path: dir, Type: fs.ModeDir}) || !f.nodes[dir].IsDir() {
		return false
	}
	f.nodes[entry.Path] = &node{entry: entry}
	f.nodes[dir].children = append(f.nodes[dir].children, f.nodes[entry.Path])
	return true
}

func (f *FS) find(name string) (*node, error) {
	if found := f.nodes[name]; found != nil {
		return found, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func (f *FS) file(name string) (*node, error) {
	found, err := f.find(name)
	if err == nil && found.entry.Type != 0 {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrInvalid}
	}
	return found, err
}

// Lstat implements fs.ReadLinkFS.
func (f *FS) Lstat(name string) (fs.FileInfo, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, err
	}
	return found, nil
}

// ReadLink always fails: the list does not say where a link leads.
func (f *FS) ReadLink(name string) (string, error) {
	return "", &fs.PathError{Op: "readlink", Path: name, Err: errors.ErrUnsupported}
}

// ReadDir lists a folder in the order of the list.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, err
	}
	return append([]fs.DirEntry{}, found.children...), nil
}

// ReadFile implements fs.ReadFileFS.
func (f *FS) ReadFile(name string) ([]byte, error) {
	found, err := f.file(name)
	if err != nil {
		return nil, err
	}
	return found.entry.Read()
}

// SHA256 implements tree.Hasher.
func (f *FS) SHA256(name string) (string, error) {
	found, err := f.file(name)
	if err != nil {
		return "", err
	}
	return found.entry.Hash()
}

// Open opens a regular file.
func (f *FS) Open(name string) (fs.File, error) {
	data, err := f.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return openFile{bytes.NewReader(data), f.nodes[name]}, nil
}

type openFile struct {
	*bytes.Reader
	node *node
}

func (o openFile) Stat() (fs.FileInfo, error) { return o.node, nil }
func (openFile) Close() error                 { return nil }

func (n *node) Name() string               { return path.Base(n.entry.Path) }
func (n *node) Size() int64                { return n.entry.Size }
func (n *node) Mode() fs.FileMode          { return n.entry.Type }
func (n *node) Type() fs.FileMode          { return n.entry.Type }
func (n *node) IsDir() bool                { return n.entry.Type.IsDir() }
func (n *node) Info() (fs.FileInfo, error) { return n, nil }
func (*node) ModTime() time.Time           { return time.Time{} }
func (*node) Sys() any                     { return nil }
