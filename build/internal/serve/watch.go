package serve

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/reverify-dev/reverify/build/internal/config"
	"github.com/reverify-dev/reverify/build/internal/disk"
)

// An editor saves in several steps, which this pause gathers into one rebuild.
const settle = 15 * time.Millisecond

// watcher reports changes to the files that a site is made from.
type watcher struct {
	*fsnotify.Watcher
	root    string
	folders []string
}

// watch starts on the project's top and on each source folder. It may be called
// again, since the configuration can name another static folder.
func (w *watcher) watch(staticDir string) error {
	// git writes to its logs on each commit, which can change a record's state.
	w.folders = []string{"content", "recipes", "verification", "layouts", path.Clean(staticDir), ".git/logs"}
	err := w.Add(w.root)
	for _, folder := range w.folders {
		if err == nil {
			err = w.watchTree(folder)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot watch the project for changes: %w; raise the system's limit on watched or open files", err)
	}
	return nil
}

func (w *watcher) watchTree(folder string) error {
	return filepath.WalkDir(filepath.Join(w.root, folder), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil // it may not exist yet, or no longer
		}
		return w.Add(name)
	})
}

// next waits for changes, and returns their paths from the project's top. It
// returns nil when ctx ends.
func (w *watcher) next(ctx context.Context) []string {
	changed := map[string]bool{}
	var quiet <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-quiet:
			return slices.Sorted(maps.Keys(changed))
		case <-w.Errors: //nolint:errcheck // whatever it says, the remedy is the same
			// Events were lost, so anything may have changed.
			changed[config.Name], quiet = true, time.After(settle)
		case event := <-w.Events:
			if name, ok := w.source(event); ok {
				changed[name], quiet = true, time.After(settle)
			}
		}
	}
}

func (w *watcher) source(event fsnotify.Event) (name string, matters bool) {
	name, err := filepath.Rel(w.root, event.Name)
	name = filepath.ToSlash(name)
	if err != nil || event.Op == fsnotify.Chmod || isScratch(path.Base(name)) {
		return "", false
	}
	matters = name == config.Name || name == "package.json" || slices.ContainsFunc(w.folders, func(folder string) bool {
		return strings.HasPrefix(name+"/", folder+"/")
	})
	if matters && event.Has(fsnotify.Create) {
		_ = w.watchTree(name) // the rebuild that follows reports a limit
	}
	return name, matters
}

// isScratch recognises the files that editors make while saving.
func isScratch(base string) bool {
	return base == "4913" || strings.HasSuffix(base, "~") || strings.HasPrefix(base, ".#") || disk.IsStaged(base) ||
		slices.Contains([]string{".swp", ".swx", ".tmp"}, path.Ext(base))
}
