package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/reverify-dev/reverify/core"
)

const maxGathered = 1_000_000

// Gather lists files and folders for core.Verify, and reads none of them. It
// follows a link that is named, and none that it finds within a folder.
func Gather(paths []string) (files []core.File, err error) {
	seen := map[string]bool{}
	add := func(name, location string, info fs.FileInfo, inFolder bool) {
		file := core.File{Name: name, Size: info.Size(), InFolder: inFolder, Read: func() ([]byte, error) { return os.ReadFile(location) }}
		if !info.Mode().IsRegular() {
			// Opening a FIFO would block.
			file.Read = func() ([]byte, error) { return nil, errors.New("it is a link or a special file") }
		}
		if !seen[name] {
			files, seen[name] = append(files, file), true
		}
	}
	for _, typed := range paths {
		info, err := os.Stat(typed)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", typed, errors.Unwrap(err))
		}
		top := path.Clean(filepath.ToSlash(typed))
		if !info.IsDir() {
			add(top, typed, info, false)
			continue
		}
		err = fs.WalkDir(os.DirFS(typed), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case name == ".git" && entry.IsDir():
				return fs.SkipDir // a clone's own database
			case name == ".git", entry.IsDir():
				return nil
			case len(files) == maxGathered:
				return fmt.Errorf("there are more than %d files; name only the evidence", maxGathered)
			}
			info, err := entry.Info()
			if err == nil {
				add(path.Join(top, name), filepath.Join(typed, name), info, true)
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", typed, err)
		}
	}
	return files, nil
}
