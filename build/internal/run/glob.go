package run

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// glob is a pattern for files, split into the folder that it fixes and the
// segments below. A segment of ** matches any number of folders.
type glob struct {
	base     string
	segments []string
}

func newGlob(dir, pattern string) glob {
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Clean(pattern)
	} else {
		dir, pattern = filepath.VolumeName(pattern)+string(filepath.Separator), filepath.Clean(pattern)[len(filepath.VolumeName(pattern)):]
	}
	g := glob{dir, strings.Split(filepath.ToSlash(pattern), "/")}
	_, err := os.Lstat(filepath.Join(dir, pattern))
	for len(g.segments) > 0 && (err == nil || !strings.ContainsAny(g.segments[0], "*?[")) { // a file may have such signs in its name
		g.base, g.segments = filepath.Join(g.base, g.segments[0]), g.segments[1:]
	}
	return g
}

// isLiteral reports whether the pattern names one file.
func (g glob) isLiteral() bool { return len(g.segments) == 0 }

func (g glob) matches(name string) bool {
	relative, err := filepath.Rel(g.base, name)
	if err != nil || !filepath.IsLocal(relative) || relative == "." {
		return name == g.base && g.isLiteral()
	}
	return matchSegments(g.segments, strings.Split(filepath.ToSlash(relative), "/"))
}

// matchSegments backs up only to the latest **, which keeps it from taking exponential time.
func matchSegments(pattern, segments []string) bool {
	star, resume, p := -1, 0, 0
	for s := 0; s < len(segments); {
		if p < len(pattern) && pattern[p] == "**" {
			star, resume, p = p, s, p+1
		} else if p < len(pattern) && matchSegment(pattern[p], segments[s]) {
			p, s = p+1, s+1
		} else if star >= 0 {
			resume++
			p, s = star+1, resume
		} else {
			return false
		}
	}
	return !slices.ContainsFunc(pattern[p:], func(segment string) bool { return segment != "**" })
}

func matchSegment(pattern, segment string) bool {
	matched, _ := path.Match(pattern, segment)
	return matched
}

// find lists the files that match. It follows no link to a folder, and enters
// .git and node_modules only if the pattern names them.
func (g glob) find() (names []string) {
	if g.isLiteral() {
		return []string{g.base}
	}
	deep := slices.Contains(g.segments, "**")
	// A folder that cannot be read holds no report that could be.
	_ = fs.WalkDir(os.DirFS(g.base), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case !entry.IsDir():
			if matchSegments(g.segments, strings.Split(name, "/")) {
				names = append(names, filepath.Join(g.base, filepath.FromSlash(name)))
			}
		case !deep && strings.Count(name, "/")+1 >= len(g.segments),
			slices.Contains([]string{".git", "node_modules"}, entry.Name()) && !slices.Contains(g.segments, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return names
}
