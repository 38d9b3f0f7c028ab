package catalogtest_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/reverify-dev/reverify/build/internal/catalogtest"
	"github.com/reverify-dev/reverify/build/internal/project"
	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/record"
)

var update = flag.Bool("update", false, "rewrite the vectors")

var vectorCases = []string{
	"artifact-symlink", "commit-on-side-branch", "content-failure-pairs", "links-unsafe", "links-valid", "output-artifacts",
	"own-all-problems", "own-chain-through-stale", "own-invalid-keeps-failure", "own-line-endings-named", "own-shallow-clone",
	"own-yaml-extension-and-strays", "record-shape-yaml", "record-yaml-scalars", "showcase", "supersedes-cycle",
}

type vector struct {
	Files   map[string]*string        `json:"files"` // null for one of base/ that is gone
	Links   map[string]string         `json:"links"`
	History map[string]record.Holding `json:"history"` // by commit and recipe
	Report  map[string]any            `json:"report"`

	asked record.History
}

func (v *vector) Holds(commit, recipeID string) (held record.Holding, err error) {
	held, err = v.asked.Holds(commit, recipeID)
	v.History[commit+" "+recipeID] = held
	return held, err
}

// TestVectorsAreCurrent holds the vectors to what a check says on a real disk
// with real git. The core's own tests then replay them with neither.
func TestVectorsAreCurrent(t *testing.T) {
	for _, name := range vectorCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, err := project.Open(catalogtest.Build(t, name))
			must(t, err)
			defer p.Close()
			v := &vector{Files: map[string]*string{}, Links: map[string]string{}, History: map[string]record.Holding{}, asked: p.History()}
			v.addChanges(t, p.Files)
			options := p.Options()
			options.History = v
			report, err := core.Check(p.Files, options)
			must(t, err)
			v.Report = map[string]any{"findings": report.Findings, "recipes": report.Recipes, "records": report.Records, "matrix": report.Matrix}

			got, err := json.MarshalIndent(v, "", " ")
			must(t, err)
			file := filepath.Join(catalogtest.Dir(), "vectors", name+".json")
			if *update {
				must(t, os.WriteFile(file, append(got, '\n'), 0o644))
			} else if want, _ := os.ReadFile(file); !bytes.Equal(append(got, '\n'), want) {
				t.Errorf("%s is out of date; run this test with -update, and read the diff", file)
			}
		})
	}
}

func (v *vector) addChanges(t *testing.T, files fs.ReadLinkFS) {
	base := os.DirFS(filepath.Join(catalogtest.Dir(), "base"))
	must(t, fs.WalkDir(base, ".", func(name string, _ fs.DirEntry, err error) error {
		if _, gone := files.Lstat(name); gone != nil {
			v.Files[name] = nil
		}
		return err
	}))
	must(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".git":
			return fs.SkipDir
		case err != nil || entry.IsDir():
		case entry.Type() == fs.ModeSymlink:
			v.Links[name], err = files.ReadLink(name)
		default:
			var now []byte
			now, err = fs.ReadFile(files, name)
			if before, absent := fs.ReadFile(base, name); absent != nil || !bytes.Equal(before, now) {
				v.Files[name] = new(string(now))
			}
		}
		return err
	}))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
