package repo

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// NoRevision is the revision of a project that has no commit.
const NoRevision = "none"

// Status is the state of a project's working tree.
type Status struct {
	Revision string
	Dirty    bool
	// Changed lists the files that differ from the revision or are untracked,
	// relative to the project and in order.
	Changed []string
	// Origin is the address of the remote of that name, if there is one.
	Origin string
	// Unknown says why the changes could not be listed. The tree then counts as dirty.
	Unknown error
}

// ReadStatus describes the project in dir, which may lie anywhere in a git
// repository, or in none. A path for which ignore holds never makes it dirty.
func ReadStatus(dir string, ignore func(path string) bool) Status {
	status := Status{Revision: NoRevision, Dirty: true}
	r, prefix, err := openAround(dir)
	if errors.Is(err, ErrNoRepository) {
		return status
	} else if err != nil {
		status.Unknown = err
		return status
	}
	defer r.Close()
	if prefix != "" && r.Git("check-ignore", "--quiet", "--", prefix).Run() == nil {
		return status // the repository around the project holds none of it
	}
	if head, err := r.Head(); err == nil {
		status.Revision = head
	} else if !errors.Is(err, ErrNoCommits) {
		status.Unknown = err
		return status
	}
	origin, _ := r.Git("config", "--get", "remote.origin.url").Output()
	status.Origin = strings.TrimSpace(string(origin))

	// Without optional locks, status never stands in the way of another git command.
	listing, err := r.Git("--no-optional-locks", "--literal-pathspecs", "status", "--porcelain", "-z",
		"--no-renames", "--untracked-files=all", "--ignore-submodules=none", "--", "./"+prefix).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git status: %s", bytes.TrimSpace(failure.Stderr))
	}
	if err != nil {
		status.Unknown = err
		return status
	}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		path := strings.TrimSuffix(strings.TrimPrefix(entry[min(len("XY "), len(entry)):], prefix), "/")
		if path != "" && !ignore(path) {
			status.Changed = append(status.Changed, path)
		}
	}
	slices.Sort(status.Changed)
	status.Changed = slices.Compact(status.Changed)
	status.Dirty = len(status.Changed) > 0 || status.Revision == NoRevision
	return status
}

// openAround opens the repository that holds dir, and gives dir's place in it,
// which is empty or ends in a slash.
func openAround(dir string) (r *Repo, prefix string, err error) {
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, "", err
	}
	for ; ; dir, prefix = filepath.Dir(dir), filepath.Base(dir)+"/"+prefix {
		if r, err = Open(dir); !errors.Is(err, ErrNoRepository) || dir == filepath.Dir(dir) {
			return r, prefix, err
		}
	}
}
