// Package disk writes files so that a crash or a full disk leaves either the
// old content or the new, and never half of one.
package disk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const stagedPrefix = ".reverify-tmp-"

// Replace writes name whole. An existing file or link of that name is
// replaced, not followed. The folder must exist.
func Replace(name string, data []byte, perm fs.FileMode) error {
	return place(name, data, perm, os.Rename)
}

// Create writes name whole, with any missing folders, and fails with
// fs.ErrExist rather than replace anything.
func Create(name string, data []byte, perm fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return place(name, data, perm, func(staged, name string) error {
		err := os.Link(staged, name)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// Some file systems have no hard links.
		if _, err := os.Lstat(name); err == nil {
			return fs.ErrExist
		}
		return os.Rename(staged, name)
	})
}

// IsStaged reports whether a base name is one that a killed write left behind.
func IsStaged(base string) bool { return strings.HasPrefix(base, stagedPrefix) }

func place(name string, data []byte, perm fs.FileMode, move func(staged, name string) error) error {
	staged := filepath.Join(filepath.Dir(name), stagedPrefix+rand.Text())
	defer os.Remove(staged)
	err := writeSynced(staged, data, perm)
	if err == nil {
		err = move(staged, name)
	}
	if err != nil {
		// The staged name in the wrapper would mean nothing to the user.
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

func writeSynced(name string, data []byte, perm fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if closed := file.Close(); err == nil {
		err = closed
	}
	return err
}
