// Package repo reads a git repository's objects and history.
//
// It reads through go-git's storage layer, which serves plain clones, linked
// worktrees, sparse checkouts and --shared clones with no git installed. What
// that cannot read, such as a blob that a partial clone never fetched, is
// asked of the git program. An object is never called absent merely because
// it was out of reach.
package repo

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"github.com/reverify-dev/reverify/build/internal/disk"
)

// What Open, Head and Object report, beside failures to read.
var (
	ErrNoRepository = errors.New("there is no .git here")
	ErrSHA256       = errors.New("the git repository is in SHA-256 object format, and evidence cites SHA-1 commit ids; use a SHA-1 repository")
	ErrNoCommits    = errors.New("the git repository has no commit yet")
	ErrNotFound     = errors.New("no such git object")
)

const (
	maxObjectBytes  = 256 << 20
	maxControlBytes = 16 << 20 // of config, shallow and their like
	maxAlternates   = 32
)

// Repo is an open repository. It is safe for concurrent use.
type Repo struct {
	root    string
	gitDir  string
	common  string // differs from gitDir in a linked worktree
	partial bool   // objects may be missing until git fetches them

	mu      sync.Mutex
	refs    *filesystem.Storage
	stores  []*filesystem.ObjectStorage
	program *catFile
}

// Open opens the repository whose .git, a folder or a file, is in root. It
// does not look in root's parents, and reads no object yet.
func Open(root string) (*Repo, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	gitDir, err := findGitDir(root)
	if err != nil {
		return nil, err
	}
	r := &Repo{root: root, gitDir: gitDir, common: gitDir}
	if common := readLines(filepath.Join(gitDir, "commondir")); len(common) > 0 {
		r.common = below(gitDir, common[0])
	}
	if err := r.readConfig(); err != nil {
		return nil, err
	}
	objects, options := cache.NewObjectLRUDefault(), filesystem.Options{KeepDescriptors: true}
	r.refs = filesystem.NewStorage(dotgit.NewRepositoryFilesystem(osfs.New(gitDir), osfs.New(r.common)), objects)
	for _, dir := range objectFolders(filepath.Join(r.common, "objects")) {
		store := filesystem.NewObjectStorageWithOptions(dotgit.New(osfs.New(filepath.Dir(dir))), objects, options)
		r.stores = append(r.stores, store)
	}
	return r, nil
}

func findGitDir(root string) (string, error) {
	dir := filepath.Join(root, ".git")
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", ErrNoRepository
	} else if err != nil {
		return "", err
	}
	if lines := readLines(dir); !info.IsDir() && len(lines) > 0 {
		dir = below(root, strings.TrimPrefix(lines[0], "gitdir: "))
	}
	if head, err := os.Stat(filepath.Join(dir, "HEAD")); err != nil || !head.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a git repository: it has no HEAD; repair it, or clone again", dir)
	}
	return dir, nil
}

func (r *Repo) readConfig() error {
	data, _ := disk.Read(filepath.Join(r.common, "config"), maxControlBytes)
	settings := config.New()
	// go-git refuses some syntax that git allows. The extensions come first in
	// the file, so what it read before stopping is enough.
	_ = config.NewDecoder(bytes.NewReader(data)).Decode(settings)
	if strings.EqualFold(settings.Section("extensions").Option("objectformat"), "sha256") {
		return ErrSHA256
	}
	r.partial = settings.Section("extensions").HasOption("partialclone")
	for _, remote := range settings.Section("remote").Subsections {
		r.partial = r.partial || remote.Option("promisor") == "true"
	}
	return nil
}

// objectFolders is own and the folders that it borrows from. go-git looks for
// those only inside the repository, where a --shared clone's never are.
func objectFolders(own string) []string {
	folders := []string{own}
	for i := 0; i < len(folders) && len(folders) < maxAlternates; i++ {
		for _, line := range readLines(filepath.Join(folders[i], "info", "alternates")) {
			if !strings.HasPrefix(line, "#") {
				folders = append(folders, below(folders[i], line))
			}
		}
	}
	return folders
}

// readLines gives the lines of one of git's optional control files.
func readLines(name string) []string {
	data, _ := disk.Read(name, maxControlBytes)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
}

func below(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// Close releases the repository's files and any git process.
func (r *Repo) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopProgram()
	var errs []error
	for _, store := range r.stores {
		errs = append(errs, store.Close())
	}
	return errors.Join(errs...)
}

// Head is the id of the commit that is checked out.
func (r *Repo) Head() (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ref, err := storer.ResolveReference(r.refs, plumbing.HEAD)
	if err == nil && !ref.Hash().IsZero() {
		return ref.Hash().String(), nil
	}
	_, noTable := os.Stat(filepath.Join(r.common, "reftable"))
	if errors.Is(err, plumbing.ErrReferenceNotFound) && noTable != nil {
		return "", ErrNoCommits
	}
	head, err := r.askProgram("HEAD")
	if errors.Is(err, ErrNotFound) {
		return "", ErrNoCommits
	}
	return head.id, err
}

// Shallow returns the commits whose parents a shallow clone lacks, and is
// empty for a full one.
func (r *Repo) Shallow() []string { return readLines(filepath.Join(r.common, "shallow")) }

// Object returns an object's kind (commit, tree, blob or tag) and its bytes,
// without git's header. In a partial clone git may fetch it first.
func (r *Repo) Object(id string) (kind string, data []byte, err error) {
	found, err := r.object(id, true)
	return found.kind, found.data, err
}

type object struct {
	id, kind string
	data     []byte
}

func (r *Repo) object(id string, mayFetch bool) (object, error) {
	if len(id) != 40 || !plumbing.IsHash(id) {
		return object{}, fmt.Errorf("%q: %w", id, ErrNotFound)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	found, err := r.stored(id)
	absent := errors.Is(err, ErrNotFound)
	if err == nil || absent && r.partial && !mayFetch {
		return found, err
	}
	found, programErr := r.askProgram(id)
	switch {
	case programErr == nil:
		return found, nil
	case absent && r.partial:
		return object{}, fmt.Errorf("this partial clone lacks the object %s, and git could not fetch it (%v); fetch it, or clone without --filter", id, programErr) //nolint:errorlint // out of reach must not pass for ErrNotFound
	case absent && (errors.Is(programErr, ErrNotFound) || errors.Is(programErr, errNoProgram)):
		return object{}, err
	case absent:
		return object{}, programErr
	}
	return object{}, fmt.Errorf("cannot read the git object %s: %w; try git fsck", id, err)
}

func (r *Repo) stored(id string) (object, error) {
	for _, store := range r.stores {
		encoded, err := store.EncodedObject(plumbing.AnyObject, plumbing.NewHash(id))
		if errors.Is(err, plumbing.ErrObjectNotFound) {
			continue
		} else if err != nil {
			return object{}, err
		}
		if encoded.Size() > maxObjectBytes {
			return object{}, errTooLarge
		}
		reader, err := encoded.Reader()
		if err != nil {
			return object{}, err
		}
		data := make([]byte, encoded.Size())
		_, err = io.ReadFull(reader, data)
		return object{id, encoded.Type().String(), data}, errors.Join(err, reader.Close())
	}
	return object{}, fmt.Errorf("%s: %w", id, ErrNotFound)
}

// PrivateDir is the folder, inside .git, that belongs to this working tree alone.
func (r *Repo) PrivateDir() string { return r.gitDir }
