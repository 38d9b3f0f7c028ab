package author

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

//go:embed scaffold
var scaffold embed.FS

// NewRecipe writes a recipe that is sound but for its placeholders, and gives
// its folder from the project's top.
func NewRecipe(root, id string) (string, error) {
	switch {
	case !recipe.IsID(id):
		return "", fmt.Errorf("%q cannot be a recipe's id: use lower-case letters and digits joined by single hyphens, as in triage-flaky-test", id)
	case record.IsReserved(id):
		return "", fmt.Errorf("%q cannot be a recipe's id: %s/%s/ is kept for other files than records", id, record.Dir, id)
	case slices.ContainsFunc(strings.Split(id, "-"), func(word string) bool { return word == "todo" || word == "tbd" }):
		return "", fmt.Errorf(`%q cannot be a recipe's id: the checks take the words "todo" and "tbd" for placeholders`, id)
	}
	catalog, err := recipe.CheckCatalog(disk.Tree(root), nil)
	if err != nil {
		return "", err
	}
	dir := cmp.Or(catalog.Dir, recipe.PreferredDir) + "/" + id
	target := filepath.Join(root, filepath.FromSlash(dir))
	if _, err := os.Lstat(target); err == nil {
		return "", refuse("%s exists already; choose another id", dir)
	}
	files := map[string][]byte{}
	for _, name := range recipe.SourceFiles() {
		template, err := scaffold.ReadFile("scaffold/" + name)
		if err != nil {
			return "", err
		}
		files[name] = bytes.ReplaceAll(template, []byte("{{id}}"), []byte(id))
		files[name] = bytes.ReplaceAll(files[name], []byte("{{short id}}"), []byte(id[:min(len(id), 60)])) // a title has at most 100 characters
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return "", err
	}
	// Staged outside the catalog, where a killed command's folder would pass for a recipe.
	return dir, writeFolder(root, target, files)
}
