package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Tree is a folder as the core takes it: able to tell a link from its target.
func Tree(dir string) fs.ReadLinkFS { return os.DirFS(dir).(fs.ReadLinkFS) }

// Read returns a regular file of at most limit bytes, following links. It
// looks before it opens, since opening a FIFO would block. Errors name the file.
func Read(name string, limit int64) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s: too large: it has %d bytes, and the limit is %d", name, info.Size(), limit)
	}
	return os.ReadFile(name)
}
