package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

func sourcesIn(t *testing.T, fsys fs.FS, roots ...string) (names []string) {
	t.Helper()
	for _, root := range roots {
		err := fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				names = append(names, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return names
}

func isForDevelopers(name string) bool {
	return strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") || path.Ext(name) == ".mjs"
}

func TestShipped(t *testing.T) {
	carried := sourcesIn(t, shipped, "core", "wasm")
	for _, name := range sourcesIn(t, os.DirFS("."), "core", "wasm") {
		if isCarried := slices.Contains(carried, name); isCarried == isForDevelopers(name) {
			t.Errorf("%s: embedded is %v; mend the patterns in main.go", name, isCarried)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/reverify-dev/reverify/"
	world := []string{"os", "net/http", "database/sql", "github.com/go-git", module + "build", module + "wasm"}
	forbidden := map[string][]string{
		"core": append(world, "syscall", "html/template", "text/template", "golang.org/x/text/collate", module+"site"),
		"site": world,
		"wasm": append(world, module+"site"),
	}
	for top, packages := range forbidden {
		for _, name := range sourcesIn(t, os.DirFS("."), top) {
			if path.Ext(name) != ".go" || isForDevelopers(name) {
				continue
			}
			source, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
			if err != nil {
				t.Fatal(err)
			}
			for _, spec := range file.Imports {
				imported := strings.Trim(spec.Path.Value, `"`)
				if slices.ContainsFunc(packages, func(p string) bool { return strings.HasPrefix(imported+"/", p+"/") }) {
					t.Errorf("%s imports %s", name, imported)
				}
			}
			for _, clock := range []string{"time.Now(", "time.Since(", "time.Until(", "time.Local"} {
				if strings.Contains(string(source), clock) {
					t.Errorf("%s uses %s", name, clock)
				}
			}
		}
	}
}
