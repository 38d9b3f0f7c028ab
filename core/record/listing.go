package record

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/order"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// Dir is the folder, at a project's top, that holds all its evidence.
const Dir = "verification"

// IsReserved reports whether a folder directly in [Dir] never holds records.
func IsReserved(folder string) bool {
	return folder == "artifacts" || folder == "archive" || folder == "receipts" || folder == "workbench"
}

// File is anything in [Dir] but a real folder.
type File struct {
	Path string
	Type fs.FileMode // 0 for a regular file
}

// listing is everything in Dir, found without following links.
type listing struct {
	files    []File // in path order
	entries  map[string]fs.DirEntry
	findings finding.List
}

func list(project fs.ReadLinkFS) (*listing, error) {
	l := &listing{entries: map[string]fs.DirEntry{}}
	visit := func(name string, entry fs.DirEntry, err error) {
		if err != nil { // it could be hiding a failing record
			l.findings.Fail("RECORD_UNREADABLE", name, 0, "the folder cannot be read: "+tree.Cause(err), "correct its name or its permissions")
			return
		}
		if l.entries[name] = entry; !entry.IsDir() {
			l.files = append(l.files, File{name, entry.Type()})
		}
	}
	switch top, err := project.Lstat(Dir); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	default:
		if visit(Dir, fs.FileInfoToDirEntry(top), nil); top.IsDir() {
			tree.Walk(project, Dir, visit)
		}
	}
	order.Sort(l.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return l, nil
}

// folder is the folder directly in Dir that the file lies below, or "".
func (f File) folder() string {
	if folder, _, nested := strings.Cut(strings.TrimPrefix(f.Path, Dir+"/"), "/"); nested {
		return folder
	}
	return ""
}

func hasYAMLName(name string) bool {
	return strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml")
}

func (f File) isRecord() bool {
	return hasYAMLName(f.Path) && strings.Count(f.Path, "/") == 2 && !IsReserved(f.folder())
}

// sortOut judges the files that are neither records nor cited by one, and
// gives those that something else may yet account for.
func (l *listing) sortOut(cited map[string]*content) (unclaimed []File) {
	for _, f := range l.files {
		_, isCited := cited[f.Path]
		switch reserved := IsReserved(f.folder()); {
		case isCited || f.isRecord():
		case f.Type != 0 && !reserved:
			l.findings.Fail("RECORD_UNREADABLE", f.Path, 0, "this is a link or a special file, which is never followed or read", "put the real file or folder here, or delete it")
		case hasYAMLName(strings.ToLower(f.Path)) && !reserved:
			l.findings.Fail("RECORD_MISPLACED", f.Path, 0, "this is not where records are read from, so it counts for nothing",
				"move it to "+Dir+"/RECIPE/NAME.yml, with the ending in lower case, or else to "+Dir+"/archive/")
		case f.Path != Dir+"/README.md" && f.Path != Dir+"/schema.json" && path.Base(f.Path) != ".gitkeep":
			unclaimed = append(unclaimed, f)
		}
	}
	return unclaimed
}

// Strays gives an advisory for each file in [Dir] that is no record, that no
// record cites, and that the caller does not account for.
func (e *Evidence) Strays(accountedFor func(File) bool) (findings finding.List) {
	for _, f := range e.unclaimed {
		if !accountedFor(f) {
			findings.Advise("STRAY_FILE", f.Path, 0, "nothing cites this file, so it is neither checked nor published", "cite it from a record or a receipt, or delete it")
		}
	}
	return findings
}
