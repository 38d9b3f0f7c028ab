package workbench

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// walkFiles visits all that is at or below top, in name order. It
// follows top if that is a link, and no link below it.
func walkFiles(top string, visit func(path, inside string, entry fs.DirEntry) error) error {
	resolved, err := filepath.EvalSymlinks(top)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no such file or folder", top)
	} else if err != nil {
		return fmt.Errorf("%s: %w", top, err)
	}
	return filepath.WalkDir(resolved, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return visit(path, filepath.ToSlash(path[len(resolved):]), entry)
	})
}

// hashFixture is a file's SHA-256, or for a folder that of the names and hashes
// of its files. It leaves out .git, in which the ledger itself changes.
func hashFixture(top string) (string, error) {
	listing, single := sha256.New(), ""
	err := walkFiles(top, func(path, inside string, entry fs.DirEntry) error {
		if entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		} else if entry.IsDir() {
			return nil
		}
		sum, err := hashEntry(path, entry)
		if inside == "" {
			single = sum
		}
		fmt.Fprintf(listing, "%s\x00%s\x00", inside, sum)
		return err
	})
	if err != nil || single != "" {
		return single, err
	}
	return hex.EncodeToString(listing.Sum(nil)), nil
}

func hashEntry(path string, entry fs.DirEntry) (string, error) {
	if entry.Type() == fs.ModeSymlink {
		target, err := os.Readlink(path)
		return "link to " + target, err
	}
	if !entry.Type().IsRegular() { // opening a FIFO would block
		return "", fmt.Errorf("%s: not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// measureSize adds up the lengths of regular files, not the blocks that they take.
func measureSize(top string) (bytes, files int64, err error) {
	err = walkFiles(top, func(_, _ string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() {
			bytes, files = bytes+info.Size(), files+1
		}
		return err
	})
	return bytes, files, err
}
