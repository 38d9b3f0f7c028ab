package repo_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/build/internal/catalogtest"
	"github.com/reverify-dev/reverify/build/internal/project"
	"github.com/reverify-dev/reverify/build/internal/repo"
)

// withHistory makes records that cite a recipe which HEAD no longer holds, a
// merged commit, and a commit that never was.
func withHistory(t *testing.T) *catalogtest.Repo {
	r := catalogtest.New(t)
	for _, step := range []string{
		`{"op": "record", "id": "old"}`,
		`{"op": "branch", "name": "side"}`,
		`{"op": "append", "path": "recipes/summarize-log/README.md", "text": "\nMore.\n"}`,
		`{"op": "commit", "label": "side"}`,
		`{"op": "checkout", "name": "main"}`,
		`{"op": "write", "path": "elsewhere/notes.txt", "text": "x"}`,
		`{"op": "commit"}`,
		`{"op": "merge", "name": "side"}`,
		`{"op": "record", "id": "new", "at": "side"}`,
		`{"op": "record", "id": "forged", "agent": "cursor", "set": {"source.repository_revision": "` + strings.Repeat("ab", 20) + `"}}`,
		`{"op": "commit"}`,
	} {
		r.Do(step)
	}
	r.Git("config", "uploadpack.allowFilter", "true")
	return r
}

func clone(t *testing.T, origin *catalogtest.Repo, flags ...string) string {
	dir := filepath.Join(t.TempDir(), "a clone")
	origin.Git(append([]string{"clone", "-q", "file://" + filepath.ToSlash(origin.Root), dir}, flags...)...)
	return dir
}

func reportOf(t *testing.T, dir string) string {
	t.Helper()
	report, err := project.Check(dir)
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEveryKindOfCloneGivesTheSameReport(t *testing.T) {
	origin := withHistory(t)
	want := reportOf(t, origin.Root)
	for _, state := range []string{`"id":"old","state":"stale"`, `"id":"new","state":"current"`, `"id":"forged","state":"invalid"`, "COMMIT_UNAVAILABLE"} {
		if !strings.Contains(want, state) {
			t.Fatalf("the report lacks %s:\n%s", state, want)
		}
	}
	clones := map[string]string{
		"plain":    clone(t, origin),
		"blobless": clone(t, origin, "--filter=blob:none"),
		"treeless": clone(t, origin, "--filter=tree:0"),
		"sparse":   clone(t, origin, "--sparse"),
		"detached": clone(t, origin),
		"shared":   filepath.Join(t.TempDir(), "shared"),
		"worktree": filepath.Join(t.TempDir(), "linked"),
	}
	origin.Git("-C", clones["sparse"], "sparse-checkout", "set", "recipes", "verification")
	origin.Git("-C", clones["detached"], "checkout", "-q", "--detach")
	origin.Git("clone", "-q", "--shared", origin.Root, clones["shared"])
	origin.Git("worktree", "add", "-q", "-b", "linked", clones["worktree"])
	for kind, dir := range clones {
		if got := reportOf(t, dir); got != want {
			t.Errorf("a %s clone gives\n%s\nwant\n%s", kind, got, want)
		}
	}

	t.Setenv("PATH", "")
	for _, kind := range []string{"plain", "sparse", "shared", "worktree"} {
		if got := reportOf(t, clones[kind]); got != want {
			t.Errorf("without git, a %s clone gives\n%s", kind, got)
		}
	}
}

func TestAnObjectOutOfReachIsNeverCalledForged(t *testing.T) {
	origin := withHistory(t)
	offline, gitless := clone(t, origin, "--filter=blob:none"), clone(t, origin, "--filter=blob:none")
	if err := os.RemoveAll(origin.Root); err != nil {
		t.Fatal(err)
	}
	if _, err := project.Check(offline); err == nil || !strings.Contains(err.Error(), "partial clone") || errors.Is(err, repo.ErrNotFound) {
		t.Errorf("with the origin gone: %v", err)
	}
	t.Setenv("PATH", "")
	if _, err := project.Check(gitless); err == nil || !strings.Contains(err.Error(), "not installed") {
		t.Errorf("without git: %v", err)
	}
}

func TestAShallowCloneGetsItsRemedy(t *testing.T) {
	origin := withHistory(t)
	dir := clone(t, origin, "--depth=1")
	if got := reportOf(t, dir); !strings.Contains(got, "git fetch --unshallow") || strings.Contains(got, "COMMIT_") {
		t.Errorf("a shallow clone gives\n%s", got)
	}
	origin.Git("-C", dir, "fetch", "-q", "--unshallow")
	if got, want := reportOf(t, dir), reportOf(t, origin.Root); got != want {
		t.Errorf("after the remedy it gives\n%s\nwant\n%s", got, want)
	}
}

func TestOnlyARealCommitIsInTheHistory(t *testing.T) {
	r := catalogtest.New(t)
	r.Git("tag", "-a", "-m", "release", "v1")
	for _, name := range []string{"v1", "HEAD^{tree}"} {
		r.Do(`{"op": "record", "id": "r1", "set": {"source.repository_revision": "` + r.Git("rev-parse", name) + `"}}`)
		if got := reportOf(t, r.Root); !strings.Contains(got, "COMMIT_UNAVAILABLE") {
			t.Errorf("citing %s gives\n%s", name, got)
		}
	}
}

func TestADamagedRepositoryIsAnErrorOnlyWhereItIsNeeded(t *testing.T) {
	r := catalogtest.New(t)
	tree := r.Git("rev-parse", "HEAD:recipes")
	if err := os.Remove(r.Path(".git/objects/" + tree[:2] + "/" + tree[2:])); err != nil {
		t.Fatal(err)
	}
	reportOf(t, r.Root)
	r.Do(`{"op": "record", "id": "r1"}`)
	if _, err := project.Check(r.Root); err == nil || !strings.Contains(err.Error(), tree) {
		t.Errorf("got %v, want an error that names the tree", err)
	}
}
