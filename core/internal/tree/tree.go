// Package tree reads a project's files without following links or blocking.
package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"strings"
)

// Reasons for which a path is refused, beside fs.ErrNotExist.
var (
	ErrLink       = errors.New("it is a symbolic link, or lies behind one")
	ErrNotRegular = errors.New("it is not a regular file")
	ErrTooLarge   = errors.New("it is too large")
)

// Hasher is a file system whose host hashes faster than Go does, as a
// browser's does.
type Hasher interface {
	SHA256(name string) (string, error)
}

// Sum is the SHA-256 of data in lower-case hex.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Lstat describes name, and returns ErrLink if it or any folder on the way to
// it is a symbolic link.
func Lstat(fsys fs.ReadLinkFS, name string) (fs.FileInfo, error) {
	for end := 0; ; end++ {
		if next := strings.IndexByte(name[end:], '/'); next >= 0 {
			end += next
		} else {
			end = len(name)
		}
		info, err := fsys.Lstat(name[:end])
		switch {
		case err != nil:
			return nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			return nil, ErrLink
		case end == len(name):
			return info, nil
		case !info.IsDir():
			return nil, fs.ErrNotExist
		}
	}
}

// Read returns a regular file of at most limit bytes. It looks before it
// opens, since opening a FIFO would block.
func Read(fsys fs.ReadLinkFS, name string, limit int64) ([]byte, error) {
	if err := admit(fsys, name, limit); err != nil {
		return nil, err
	}
	return fs.ReadFile(fsys, name)
}

// Hash is the SHA-256 of a file that Read would return.
func Hash(fsys fs.ReadLinkFS, name string, limit int64) (string, error) {
	if err := admit(fsys, name, limit); err != nil {
		return "", err
	}
	if host, ok := fsys.(Hasher); ok {
		return host.SHA256(name)
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return "", err
	}
	return Sum(data), nil
}

func admit(fsys fs.ReadLinkFS, name string, limit int64) error {
	info, err := Lstat(fsys, name)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return ErrNotRegular
	case info.Size() > limit:
		return ErrTooLarge
	}
	return nil
}
