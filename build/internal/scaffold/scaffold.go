// Package scaffold writes a project's first files. It never overwrites.
package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/build/internal/config"
	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core"
)

//go:embed templates
var templates embed.FS

// Step is what happened to one file.
type Step struct {
	Did  string // "created", "extended" or "kept"
	File string
}

// Result is what Init did, and what it took the project for.
type Result struct {
	Steps      []Step
	Kind, Hint string // both "" if no test runner was recognised
	HasCommand bool   // whether "reverify run" needs no more
}

// Init sets up the project at root, making the folder if need be.
func Init(root string) (Result, error) {
	settings, err := config.Load(root)
	if err != nil {
		return Result{}, err
	}
	guess, output := guessProfile(root), ""
	if isForeign(filepath.Join(root, settings.Output)) {
		output = "evidence-site"
	}
	p := project{root: root, data: map[string]any{"Title": filepath.Base(root), "Profile": guess, "Output": output}}
	created := p.fill(config.Name, config.Name)
	ignored := []string{"*.key"}
	if created || output == "" {
		ignored = append(ignored, "/"+cmp.Or(output, path.Clean(settings.Output))+"/")
	}
	command := settings.Profiles["default"].Command
	p.HasCommand = len(command.Args) > 0 || command.Shell != ""
	if created && guess != nil {
		p.Kind, p.Hint, p.HasCommand = guess.Kind, guess.Hint, true
		for name, text := range guess.Extra {
			p.create(name, []byte(text))
		}
		if guess.Report != "" && !strings.Contains(guess.Report, "target/") {
			ignored = append(ignored, "/"+guess.Report)
		}
	}
	// Starter pages would only be in the way of a project that has its own.
	if !hasPages(root) {
		p.fill("content/_index.md", "home.md")
		p.fill("content/docs/_index.md", "docs.md")
		p.fill("content/docs/checking.md", "checking.md")
	}
	p.extend(".gitignore", "# What reverify builds, and keys that must stay private.", ignored)
	p.extend(".gitattributes", "# Line endings are part of every hash, so git must never convert them here.",
		[]string{"verification/** -text", "content/recipes/** -text", "recipes/** -text", "**/testdata/** -text"})
	return p.Result, p.err
}

// isForeign reports whether a folder holds something other than a built site, as the public/ of a web project does.
func isForeign(dir string) bool {
	entries, _ := os.ReadDir(dir) // an absent one is free
	_, err := os.Stat(filepath.Join(dir, core.ManifestPath))
	return len(entries) > 0 && err != nil
}

func hasPages(root string) bool {
	found := false
	_ = fs.WalkDir(os.DirFS(root), "content", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || name == "content/recipes" {
			return fs.SkipDir
		}
		if found = path.Ext(name) == ".md"; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// project keeps the first error, and does nothing after it.
type project struct {
	Result
	root string
	data any
	err  error
}

func quote(value any) string {
	// A JSON string or list is a YAML one too.
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings and lists of them always encode
	return strings.ReplaceAll(strings.TrimSpace(out.String()), `","`, `", "`)
}

func (p *project) fill(name, from string) (created bool) {
	var text bytes.Buffer
	layout := template.Must(template.New(from).Funcs(template.FuncMap{"quote": quote}).ParseFS(templates, "templates/"+from))
	if p.err == nil {
		p.err = layout.Execute(&text, p.data)
	}
	return p.create(name, text.Bytes())
}

func (p *project) create(name string, data []byte) (created bool) {
	if p.err != nil {
		return false
	}
	switch err := disk.Create(filepath.Join(p.root, name), data, 0o644); {
	case err == nil:
		p.Steps = append(p.Steps, Step{"created", name})
		return true
	case errors.Is(err, fs.ErrExist):
		p.Steps = append(p.Steps, Step{"kept", name})
	default:
		p.err = err
	}
	return false
}

// extend appends the lines that a file lacks, in the file's own line endings.
func (p *project) extend(name, comment string, lines []string) {
	file := filepath.Join(p.root, name)
	old, err := disk.Read(file, 8<<20)
	if errors.Is(err, fs.ErrNotExist) {
		p.create(name, []byte(comment+"\n"+strings.Join(lines, "\n")+"\n"))
		return
	}
	if err == nil && bytes.IndexByte(old, 0) >= 0 {
		err = fmt.Errorf("%s is saved as UTF-16, which git cannot read; save it as UTF-8 and run init again", file)
	}
	if p.err = errors.Join(p.err, err); p.err != nil {
		return
	}
	for line := range strings.Lines(strings.TrimPrefix(string(old), "\uFEFF")) {
		lines = slices.DeleteFunc(lines, func(wanted string) bool { return slices.Equal(strings.Fields(wanted), strings.Fields(line)) })
	}
	if len(lines) == 0 {
		p.Steps = append(p.Steps, Step{"kept", name})
		return
	}
	ending := "\n"
	if bytes.Contains(old, []byte("\r\n")) {
		ending = "\r\n"
	}
	if p.err = appendTo(file, ending+comment+ending+strings.Join(lines, ending)+ending); p.err == nil {
		p.Steps = append(p.Steps, Step{"extended", name})
	}
}

func appendTo(name, text string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// Page starts a page at name, a path below content/ with or without .md, and
// returns its path from root.
func Page(root, name string) (string, error) {
	file := path.Clean(filepath.ToSlash(name))
	if strings.HasSuffix(filepath.ToSlash(name), "/") {
		file += "/_index"
	}
	file = strings.TrimSuffix(strings.TrimPrefix(file, "content/"), ".md")
	if !filepath.IsLocal(file) || file == "." {
		return "", fmt.Errorf("%q is not a path inside content/; give one such as docs/install", name)
	}
	if strings.HasPrefix(file, "recipes/") && file != "recipes/_index" {
		return "", fmt.Errorf("content/recipes/ holds recipes, not pages; for a recipe, run: reverify new recipe %s", path.Base(file))
	}
	words := path.Base(file)
	if words == "_index" || words == "index" {
		words = filepath.Base(filepath.Join(root, path.Dir(file)))
	}
	words = strings.NewReplacer("-", " ", "_", " ").Replace(words)
	first, size := utf8.DecodeRuneInString(words)
	file = "content/" + file + ".md"
	text := fmt.Sprintf("---\ntitle: %s\ndescription: \"\"\n---\n\n", quote(string(unicode.ToUpper(first))+words[size:]))
	return file, disk.Create(filepath.Join(root, file), []byte(text), 0o644)
}
