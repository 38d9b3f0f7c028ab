// Package catalogtest builds, for tests, the git repositories that the cases
// in core/testdata/catalog describe. Their README.md gives the format.
package catalogtest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Case is a repository, by the steps that make it, and what a check must say of it.
type Case struct {
	About  string
	Steps  []json.RawMessage
	Expect Expectation
}

// Dir is the folder that holds base/ and cases/.
func Dir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", "core", "testdata", "catalog")
}

// Names lists all cases.
func Names(t testing.TB) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(Dir(), "cases"))
	must(t, err)
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".json"))
	}
	return names
}

// Load reads one case.
func Load(t testing.TB, name string) (c Case) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Dir(), "cases", name+".json"))
	must(t, err)
	must(t, json.Unmarshal(data, &c))
	return c
}

// Build makes a case's repository, such as that of "showcase", and gives its folder.
func Build(t testing.TB, name string) string {
	t.Helper()
	r := New(t)
	for _, step := range Load(t, name).Steps {
		r.Do(string(step))
	}
	return r.Root
}

// Repo is a repository in the making.
type Repo struct {
	Root string

	t         testing.TB
	commits   map[string]string
	snapshots map[string]map[string]identity
	clock     int64
}

type identity struct{ version, digest string }

// New makes the base repository: two valid recipes, committed as "base".
func New(t testing.TB) *Repo {
	t.Helper()
	r := &Repo{
		Root: filepath.Join(t.TempDir(), "repo"), t: t,
		commits: map[string]string{}, snapshots: map[string]map[string]identity{},
		clock: 1_767_225_600, // 2026-01-01, so that commit ids are always the same
	}
	must(t, os.CopyFS(r.Root, os.DirFS(filepath.Join(Dir(), "base"))))
	r.Do(`{"op": "init"}`)
	return r
}

// Git runs git in the repository, apart from the developer's own settings.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.fsync=none"}, args...)...)
	cmd.Dir = r.Root
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		cmd.Env = append(cmd.Env, role+"NAME=Case Author", role+"EMAIL=cases@example.com", fmt.Sprintf("%sDATE=%d +0000", role, r.clock))
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Path is where a file of the repository is on disk.
func (r *Repo) Path(name string) string { return filepath.Join(r.Root, filepath.FromSlash(name)) }

// Write creates or overwrites a file, with any missing folders.
func (r *Repo) Write(name string, data []byte) {
	r.t.Helper()
	must(r.t, os.MkdirAll(filepath.Dir(r.Path(name)), 0o755))
	must(r.t, os.WriteFile(r.Path(name), data, 0o644))
}

// Read gives a file that must be there.
func (r *Repo) Read(name string) []byte {
	r.t.Helper()
	data, err := os.ReadFile(r.Path(name))
	must(r.t, err)
	return data
}

var (
	versionLine = regexp.MustCompile(`(?m)^version: (\S+)`)
	placeholder = regexp.MustCompile(`\{\{(commit|digest|sha256):([^}]+)\}\}`)
)

// recipes works out the version and digest of each complete recipe. It does so
// without the core, so that the cases can tell when the core is wrong.
func (r *Repo) recipes() map[string]identity {
	catalog := r.Path("content/recipes")
	if _, err := os.Stat(catalog); err != nil {
		catalog = r.Path("recipes")
	}
	found := map[string]identity{}
	folders, _ := os.ReadDir(catalog) // a case may have no catalog
	for _, folder := range folders {
		var all []byte
		version, complete := "0.0.0", true
		for _, name := range []string{"README.md", "checklist.md", "examples/expected-output.md", "examples/input.md", "output.schema.json", "recipe.yml", "workflow.md"} {
			data, err := os.ReadFile(filepath.Join(catalog, folder.Name(), name))
			if match := versionLine.FindSubmatch(data); match != nil && name == "recipe.yml" {
				version = string(match[1])
			}
			all, complete = fmt.Appendf(all, "%s\x00%s\x00", name, data), complete && err == nil
		}
		if complete {
			found[folder.Name()] = identity{version, sum(all)}
		}
	}
	return found
}

func (r *Repo) expand(step string) string {
	return placeholder.ReplaceAllStringFunc(step, func(whole string) string {
		match := placeholder.FindStringSubmatch(whole)
		switch id, label, labelled := strings.Cut(match[2], "@"); {
		case match[1] == "commit":
			return r.commits[match[2]]
		case match[1] == "sha256":
			return sum(r.Read(match[2]))
		case labelled:
			return r.snapshots[label][id].digest
		default:
			return r.recipes()[id].digest
		}
	})
}

func sum(data []byte) string {
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:])
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
