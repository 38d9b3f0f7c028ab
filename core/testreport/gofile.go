package testreport

import (
	"io/fs"
	"path"
	"strings"
)

// goFiles finds where Go tests are written, which go test -json never says.
type goFiles struct {
	Project
	module   string
	packages map[string]map[string]string // by import path: each function's file, and under "" the folder
}

func newGoFiles(project Project) *goFiles {
	g := &goFiles{Project: project, packages: map[string]map[string]string{}}
	for line := range strings.Lines(g.source("go.mod")) {
		if words := strings.Fields(line); len(words) >= 2 && words[0] == "module" {
			g.module = strings.Trim(words[1], `"`)
		}
	}
	return g
}

func (g *goFiles) source(name string) string {
	const largest = 8 << 20
	if g.Files == nil {
		return ""
	}
	if info, err := fs.Stat(g.Files, name); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	data, _ := fs.ReadFile(g.Files, name) // a file that cannot be read holds no test to be found
	return string(data)
}

// find gives the file that declares a test, or else its package's folder, or "".
func (g *goFiles) find(importPath, test string) string {
	files, known := g.packages[importPath]
	if !known {
		files = g.index(importPath)
		g.packages[importPath] = files
	}
	function, _, _ := strings.Cut(test, "/")
	if file, found := files[function]; found {
		return file
	}
	return files[""]
}

func (g *goFiles) index(importPath string) map[string]string {
	folder, found := ".", g.module != "" && importPath == g.module
	if !found {
		if folder, found = g.inRepository(strings.TrimPrefix(importPath, g.module+"/")); !found {
			return nil
		}
	}
	if info, err := fs.Stat(g.Files, folder); err != nil || !info.IsDir() {
		return nil
	}
	files := map[string]string{"": g.cleanFile(folder)}
	entries, _ := fs.ReadDir(g.Files, folder)
	for _, entry := range entries {
		if name := path.Join(folder, entry.Name()); strings.HasSuffix(name, "_test.go") {
			file := g.cleanFile(name)
			for line := range strings.Lines(g.source(name)) {
				if declared, ok := strings.CutPrefix(line, "func "); ok && !strings.HasPrefix(declared, "(") {
					function, _, _ := strings.Cut(declared, "(")
					files[strings.Clone(function)] = file
				}
			}
		}
	}
	return files
}
