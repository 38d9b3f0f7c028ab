package install

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/reverify-dev/reverify/core/adapter"
)

const (
	stateDir        = ".agentic-workflows"
	manifestDir     = stateDir + "/installations"
	transactionsDir = stateDir + "/transactions"
	lockFile        = stateDir + "/lifecycle.lock"

	maxFileBytes = 4 << 20
)

// ManifestPath is where, below a target, a recipe's manifest is kept.
func ManifestPath(recipeID string) string { return manifestDir + "/" + recipeID + ".yml" }

// file is the content of a path at one moment. The zero value is no file.
type file struct {
	hash string
	data []byte
	perm fs.FileMode
}

func fileOf(data []byte) file {
	sum := sha256.Sum256(data)
	return file{hex.EncodeToString(sum[:]), data, 0o644}
}

func (f file) exists() bool { return f.hash != "" }

func (t Target) path(name string) string { return filepath.Join(t.Dir, filepath.FromSlash(name)) }

func (t Target) checkDir() error {
	info, err := os.Lstat(filepath.Clean(t.Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.IsDir() {
		return refuse("INVALID_PATH", "the target %s is a link or a file, and must be a real folder", t.Dir)
	}
	return err
}

// lstat describes a path below the target, or gives nil if nothing is there.
// It refuses a path that passes through a link, which could lead anywhere.
func (t Target) lstat(name string) (info fs.FileInfo, err error) {
	way := ""
	for part := range strings.SplitSeq(name, "/") {
		if info != nil && !info.IsDir() {
			return nil, refuse("INVALID_PATH", "%s must be a folder, to hold %s; move it aside", way, name)
		}
		way = path.Join(way, part)
		if info, err = os.Lstat(t.path(way)); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			return nil, refuse("INVALID_PATH", "%s is a symbolic link, and no installed file may pass through one; move it aside", way)
		}
	}
	return info, nil
}

func (t Target) read(name string) (file, error) {
	info, err := t.lstat(name)
	switch {
	case info == nil:
		return file{}, err
	case !info.Mode().IsRegular():
		return file{}, refuse("INVALID_PATH", "%s is not a regular file; move it aside", name)
	case info.Size() > maxFileBytes:
		return file{}, refuse("FILE_TOO_LARGE", "%s is over 4 MiB, which no installed file is; move it aside", name)
	}
	data, err := os.ReadFile(t.path(name))
	found := fileOf(data)
	found.perm = info.Mode().Perm()
	return found, err
}

// list gives the entries of a folder below the target, which need not exist.
func (t Target) list(dir string) ([]fs.DirEntry, error) {
	info, err := t.lstat(dir)
	if info == nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, refuse("INVALID_PATH", "%s must be a folder; move it aside", dir)
	}
	return os.ReadDir(t.path(dir))
}

// write creates a file that must not exist, or leaves none.
func (t Target) write(name string, content file) error {
	out, err := os.OpenFile(t.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, content.perm)
	if err != nil {
		return err
	}
	if _, err = out.Write(content.data); err == nil && !t.Scratch {
		err = out.Sync()
	}
	if err = errors.Join(err, out.Close()); err != nil {
		os.Remove(t.path(name))
	}
	return err
}

// prune deletes a folder and those above it, as long as they are empty.
func (t Target) prune(dir string) {
	for ; dir != "."; dir = path.Dir(dir) {
		if err := syscall.Rmdir(t.path(dir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return
		}
	}
}

// installed is a recipe's manifest as found. With none, it is the zero value.
type installed struct {
	file     file
	manifest *adapter.Manifest
}

// load reads a manifest, and refuses one that cannot be trusted.
func (t Target) load(recipeID string) (found installed, err error) {
	name := ManifestPath(recipeID)
	if found.file, err = t.read(name); err != nil || !found.file.exists() {
		return installed{}, err
	}
	const remedy = "restore it, or else delete it and the installed files by hand"
	switch manifest, faults := adapter.ParseManifest(name, found.file.data); {
	case manifest == nil:
		return found, refuse("INVALID_MANIFEST", "%s: %s; %s", faults[0].Place(), faults[0].Detail, faults[0].Remedy)
	case manifest.Recipe != recipeID:
		return found, refuse("INVALID_MANIFEST", "%s is the manifest of another recipe, %s; %s", name, manifest.Recipe, remedy)
	case !manifest.FitsLayout():
		return found, refuse("INVALID_MANIFEST", "%s lists other files than %s installs; %s", name, manifest.Agent, remedy)
	default:
		found.manifest = manifest
		return found, nil
	}
}
