package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core"
)

// Output is a site being written beside its final place. Until Commit, which
// is one step, the last good site is untouched.
type Output struct {
	dir     string // the final place
	work    string // holds the lock and the new site
	lock    *flock.Flock
	folders sync.Map
}

// OpenOutput prepares to replace dir, which must be absent, empty or an earlier
// output, and must not hold or lie within the sources of the project at root.
func OpenOutput(dir, root, staticDir string) (*Output, error) {
	resolved, err := resolve(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot publish to %s: %w", dir, err)
	}
	o := &Output{dir: resolved}
	o.sweep()
	if err := checkReplaceable(resolved, root, staticDir); err != nil {
		return nil, fmt.Errorf("will not publish to %s: %w", dir, err)
	}
	if err := o.begin(); err != nil {
		o.Close()
		return nil, fmt.Errorf("cannot publish to %s: %w", dir, err)
	}
	return o, nil
}

// resolve follows the links in as much of a path as exists.
func resolve(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	parent, err := resolve(filepath.Dir(name))
	return filepath.Join(parent, filepath.Base(name)), err
}

func within(name, folder string) bool {
	relative, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(relative)
}

func checkReplaceable(dir, root, staticDir string) error {
	root, err := resolve(root)
	if err != nil {
		return err
	}
	if within(root, dir) {
		return errors.New("it holds the project; name another folder with --out")
	}
	for _, source := range []string{"content", "recipes", "verification", "layouts", staticDir, ".git"} {
		if within(dir, filepath.Join(root, source)) {
			return fmt.Errorf("it is within the project's %s/; name another folder with --out", source)
		}
	}
	if info, err := os.Stat(dir); err != nil {
		return nil
	} else if !info.IsDir() {
		return errors.New("it is not a folder; name another with --out")
	}
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) == 0 {
		return err
	}
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return errors.New("it holds a git repository, which would be lost; build elsewhere and copy the site in")
	}
	manifest, _ := disk.Read(filepath.Join(dir, core.ManifestPath), core.MaxFileBytes)
	if !core.IsManifest(manifest) {
		return errors.New("it is not empty, and is no earlier output of reverify; empty it, or name another folder with --out")
	}
	return nil
}

func (o *Output) workPrefix() string { return "." + filepath.Base(o.dir) + ".reverify-" }

func (o *Output) begin() (err error) {
	if err := os.MkdirAll(filepath.Dir(o.dir), 0o755); err != nil {
		return err
	}
	if o.work, err = os.MkdirTemp(filepath.Dir(o.dir), o.workPrefix()); err != nil {
		return err
	}
	o.lock = flock.New(filepath.Join(o.work, "lock"))
	// The .gitignore keeps what a killed build leaves from making the tree dirty.
	return errors.Join(o.lock.Lock(), os.WriteFile(filepath.Join(o.work, ".gitignore"), []byte("*\n"), 0o644), os.Mkdir(o.staged(), 0o755))
}

func (o *Output) staged() string { return filepath.Join(o.work, "new") }

// sweep removes what killed builds have left. A running one holds its lock.
func (o *Output) sweep() {
	parent := filepath.Dir(o.dir)
	entries, _ := os.ReadDir(parent) // there may be no parent yet
	for _, entry := range entries {
		work := filepath.Join(parent, entry.Name())
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), o.workPrefix()) || isStarting(work) {
			continue
		}
		lock := flock.New(filepath.Join(work, "lock"))
		if free, _ := lock.TryLock(); free {
			if _, err := os.Lstat(o.dir); err != nil {
				_ = os.Rename(filepath.Join(work, "old"), o.dir) // killed between the two steps of replaceInSteps
			}
			_ = lock.Close()
			_ = os.RemoveAll(work)
		}
	}
}

// isStarting reports whether a build has made its folder and may be about to lock it.
func isStarting(work string) bool {
	entries, _ := os.ReadDir(work)
	info, err := os.Stat(work)
	return len(entries) < 2 && err == nil && time.Since(info.ModTime()) < time.Minute
}

// Write adds a file to the new site. It is safe for concurrent use.
func (o *Output) Write(name string, data []byte) error {
	local, err := filepath.Localize(name)
	if err != nil {
		return fmt.Errorf("%q cannot be a file name here; rename what it comes from", name)
	}
	file := filepath.Join(o.staged(), local)
	if err = o.makeFolder(filepath.Dir(file)); err == nil {
		err = os.WriteFile(file, data, 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w; the last site is unchanged", filepath.Join(o.dir, local), errors.Unwrap(err))
	}
	return nil
}

// makeFolder costs one system call for each new folder, where os.MkdirAll takes three.
func (o *Output) makeFolder(dir string) error {
	if _, made := o.folders.Load(dir); made || dir == o.staged() {
		return nil
	}
	if err := o.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	o.folders.Store(dir, true)
	return nil
}

// Commit puts the new site in the place of the old one.
func (o *Output) Commit() error {
	if os.Rename(o.staged(), o.dir) == nil || exchange(o.staged(), o.dir) == nil {
		return nil
	}
	if err := o.replaceInSteps(); err != nil {
		return fmt.Errorf("cannot replace %s: %w; if it is a mount point or in use, publish to a folder inside it", o.dir, err)
	}
	return nil
}

// replaceInSteps serves where two folders cannot be exchanged. If it is killed
// half way, the next build's sweep puts the old site back.
func (o *Output) replaceInSteps() error {
	old := filepath.Join(o.work, "old")
	if err := os.Rename(o.dir, old); err != nil {
		return err
	}
	err := os.Rename(o.staged(), o.dir)
	if err != nil {
		_ = os.Rename(old, o.dir)
	}
	return err
}

// Close discards whichever site is not in place: the new one, or after Commit the old.
func (o *Output) Close() {
	if o.work == "" {
		return
	}
	// The lock outlasts the bulk, so that no other build joins in removing it.
	_ = os.RemoveAll(o.staged())
	_ = o.lock.Close()
	_ = os.RemoveAll(o.work)
}
