package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/internal/order"
)

// List returns a real folder's entries in byte order, whatever order the file
// system keeps. It looks before it opens, since opening a FIFO would block.
func List(fsys fs.ReadLinkFS, dir string) ([]fs.DirEntry, error) {
	if info, err := fsys.Lstat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() && dir != "." {
		return nil, &fs.PathError{Op: "list", Path: dir, Err: errors.New("it is not a folder")}
	}
	entries, err := fs.ReadDir(fsys, dir)
	order.Sort(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// Walk visits everything below dir without following links. For a folder that
// cannot be listed, visit is called with the error and no entry.
func Walk(fsys fs.ReadLinkFS, dir string, visit func(name string, entry fs.DirEntry, err error)) {
	entries, err := List(fsys, dir)
	if err != nil {
		visit(dir, nil, err)
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		visit(name, entry, nil)
		if entry.IsDir() {
			Walk(fsys, name, visit)
		}
	}
}

// Cause is an error's text without the path, which may be a checkout's own.
func Cause(err error) string {
	if wrapped, ok := errors.AsType[*fs.PathError](err); ok {
		return wrapped.Err.Error()
	}
	return err.Error()
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// HashListed is Hash for a file that Walk found. The way to it is then known
// to hold no link, which spares a look at each folder.
func HashListed(fsys fs.FS, name string, entry fs.DirEntry, limit int64) (string, error) {
	if err := admitListed(entry, limit); err != nil {
		return "", err
	}
	if host, ok := fsys.(Hasher); ok {
		return host.SHA256(name)
	}
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum, buffer := sha256.New(), buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	_, err = io.CopyBuffer(sum, io.LimitReader(file, limit+1), buffer[:])
	return hex.EncodeToString(sum.Sum(nil)), err
}

// ReadListed is Read for a file that Walk found.
func ReadListed(fsys fs.FS, name string, entry fs.DirEntry, limit int64) ([]byte, error) {
	if err := admitListed(entry, limit); err != nil {
		return nil, err
	}
	return fs.ReadFile(fsys, name)
}

func admitListed(entry fs.DirEntry, limit int64) error {
	info, err := entry.Info()
	switch {
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return ErrLink
	case !info.Mode().IsRegular():
		return ErrNotRegular
	case info.Size() > limit:
		return ErrTooLarge
	}
	return nil
}
