package core_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

// catalogVector is a project without git, and the report that it gave with git.
type catalogVector struct {
	Files   map[string]*string
	Links   map[string]string
	History map[string]record.Holding
	Report  map[string]any
}

func (v *catalogVector) Holds(commit, recipeID string) (record.Holding, error) {
	return v.History[commit+" "+recipeID], nil
}

func (v *catalogVector) options() core.Options {
	return core.Options{History: v, Installation: func(string) adapter.Contract { return adapter.Contract{Status: stage.Passing} }}
}

func loadCatalogVector(t *testing.T, name string) (*catalogVector, fstest.MapFS) {
	t.Helper()
	v, project, base := &catalogVector{}, fstest.MapFS{}, os.DirFS("testdata/catalog/base")
	data, err := os.ReadFile("testdata/catalog/vectors/" + name)
	if err == nil {
		err = json.Unmarshal(data, v)
	}
	if err == nil {
		err = fs.WalkDir(base, ".", func(name string, entry fs.DirEntry, err error) error {
			if _, changed := v.Files[name]; err == nil && !entry.IsDir() && !changed {
				project[name] = &fstest.MapFile{}
				project[name].Data, err = fs.ReadFile(base, name)
			}
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range v.Files {
		if content != nil {
			project[name] = &fstest.MapFile{Data: []byte(*content)}
		}
	}
	for name, target := range v.Links {
		project[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	return v, project
}

func TestCatalogVectors(t *testing.T) {
	vectors, err := os.ReadDir("testdata/catalog/vectors")
	if err != nil || len(vectors) == 0 {
		t.Fatal("no vectors: ", err)
	}
	for _, file := range vectors {
		t.Run(file.Name(), func(t *testing.T) {
			v, project := loadCatalogVector(t, file.Name())
			report, err := core.Check(project, v.options())
			if err != nil {
				t.Fatal(err)
			}
			var got map[string]any
			if data, err := json.Marshal(report); err != nil || json.Unmarshal(data, &got) != nil {
				t.Fatal(err)
			}
			for key, want := range v.Report {
				if diff := cmp.Diff(want, got[key]); diff != "" {
					t.Errorf("%s (-with git +here):\n%s", key, diff)
				}
			}
		})
	}
}

// watchedFS notes the files whose bytes are asked for.
type watchedFS struct {
	fstest.MapFS
	read sync.Map
}

func (w *watchedFS) Open(name string) (fs.File, error) {
	w.read.Store(name, true)
	return w.MapFS.Open(name)
}

func (w *watchedFS) ReadFile(name string) ([]byte, error) {
	w.read.Store(name, true)
	return w.MapFS.ReadFile(name)
}

// A browser has the names and sizes of such files, and never their bytes.
func TestCheckReadsNoFileThatItDoesNotNeed(t *testing.T) {
	v, project := loadCatalogVector(t, "own-invalid-keeps-failure.json")
	unneeded := map[string]int{
		"recipes/summarize-log/extra.md": 1, "recipes/draft-notice/README.md": recipe.MaxFileBytes + 1, "docs/linked.md": 1,
		"verification/stray.txt": 1, "verification/misplaced.yml": 1, "verification/summarize-log/huge.yml": record.MaxBytes + 1,
	}
	for name := range project {
		if strings.HasPrefix(name, "verification/artifacts/") && path.Base(name) == "stderr.txt" {
			unneeded[name] = record.MaxArtifactBytes + 1
		}
	}
	for name, size := range unneeded {
		project[name] = &fstest.MapFile{Data: make([]byte, size)}
	}
	readme := project["recipes/summarize-log/README.md"]
	readme.Data = append(readme.Data, "\n[out](../../docs/linked.md#top) [in](workflow.md#objective) [folder](examples)\n"...)

	var asked []recipe.Link
	options, watched := v.options(), &watchedFS{MapFS: project}
	options.Links = func(link recipe.Link) recipe.LinkResult { asked = append(asked, link); return recipe.LinkOK }
	if _, err := core.Check(watched, options); err != nil {
		t.Fatal(err)
	}
	for name := range unneeded {
		if _, read := watched.read.Load(name); read {
			t.Errorf("%s was read", name)
		}
	}
	if want := []recipe.Link{{Path: "docs/linked.md", Anchor: "top", Anchored: true}}; !slices.Equal(asked, want) {
		t.Errorf("the hook was asked about %v, want %v", asked, want)
	}
}

func TestWithoutHooksNothingIsPromoted(t *testing.T) {
	_, project := loadCatalogVector(t, "showcase.json")
	report, err := core.Check(project, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	failing := 0
	for _, row := range report.Matrix {
		failing += row.FailingInstallations + row.FailingExecutions + row.FailingOutcomes
		if row.Installations+row.Executions+row.Outcomes > 0 || row.Support != "experimental" {
			t.Errorf("%s is promoted: %+v", row.Agent, row)
		}
	}
	if failing == 0 || report.Findings.Failed() {
		t.Errorf("%d failing stages and the findings %v; want the failures kept, and no check failed", failing, report.Findings)
	}
}
