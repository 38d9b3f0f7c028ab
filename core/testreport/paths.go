package testreport

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/core/receipt"
)

const pathPlaceholder = "<path>"

// systemFolders start the paths that belong to a machine. In a test's name any
// other is left alone, since it is more likely a route such as /api/users.
var systemFolders = []string{"home", "Users", "tmp", "var", "private", "root", "usr", "opt", "mnt", "srv", "etc", "nix",
	"Volumes", "builds", "workspace", "workspaces", "github", "__w"}

// replacePaths makes the paths inside the repository relative, and replaces
// the others whole, since temporary names are random.
func (p Project) replacePaths(text string, everyPath bool) string {
	if !strings.ContainsAny(text, `/\`) {
		return text
	}
	var out strings.Builder
	for at := 0; at < len(text); {
		before, rest := text[:at], text[at:]
		if c := rest[0]; c != '/' && c != '\\' && c != 'f' && !hasDrive(rest) {
			out.WriteByte(c)
			at++
		} else if size := p.rootLength(rest); size > 0 && mayStartPath(before) {
			if at += size; !strings.ContainsAny(text[at-1:at], `/\`) {
				out.WriteByte('.')
			}
		} else if startsPath(before, rest, everyPath) {
			out.WriteString(pathPlaceholder)
			at += pathLength(before, rest)
		} else {
			out.WriteByte(c)
			at++
		}
	}
	return out.String()
}

// rootLength measures the repository's own folder at the start of text, with
// the separator after it.
func (p Project) rootLength(text string) int {
	for _, root := range p.Roots {
		rest, ok := strings.CutPrefix(strings.TrimPrefix(text, "file://"), root)
		switch {
		case !ok || len(root) < 2:
		case rest == "" || strings.ContainsAny(rest[:1], pathEnders+":"):
			return len(text) - len(rest)
		case rest[0] == '/' || rest[0] == '\\':
			return len(text) - len(rest) + 1
		}
	}
	return 0
}

func hasDrive(text string) bool {
	return len(text) > 3 && text[1] == ':' && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z' && (text[2] == '\\' || text[2] == '/' && text[3] != '/')
}

// mayStartPath reports whether what follows the text is no later part of a
// relative path or a URL. It may be glued to a flag (-I) or an escape (\n).
func mayStartPath(before string) bool {
	last, size := utf8.DecodeLastRuneInString(before)
	if last < utf8.RuneSelf && unicode.IsLetter(last) {
		before = before[:len(before)-size]
		return before == "-" || strings.HasSuffix(before, " -") || strings.HasSuffix(before, `\`)
	}
	return !unicode.IsDigit(last) && last != '.' && last != '~' && !strings.HasSuffix(before, ":/")
}

func startsPath(before, text string, everyPath bool) bool {
	switch {
	case strings.HasPrefix(text, "file://"), strings.HasPrefix(text, "/@fs/"):
		return true
	case text[0] == 'f' && !hasDrive(text), len(text) < 2, !mayStartPath(before):
		return false
	case text[0] == '\\': // \\host\share
		share := text[:min(len(text), 64)]
		return len(text) > 4 && text[1] == '\\' && unicode.IsLetter(rune(text[2])) && strings.IndexAny(share[2:], pathEnders+`\`) > 1 &&
			share[2+strings.IndexAny(share[2:], pathEnders+`\`)] == '\\'
	case text[0] != '/':
		return true
	}
	if folder, _, nested := strings.Cut(text[1:min(len(text), 16)], "/"); nested && slices.Contains(systemFolders, folder) {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	return everyPath && (before == "" || strings.ContainsRune(" '\"`([{=:,;‘“", last)) && !strings.ContainsAny(text[1:2], pathEnders+"/*")
}

const pathEnders = " '\"`<>|()[]{},;"

// pathLength finds where a path ends. One with spaces is known by its quotes,
// or by a further separator in the next word.
func pathLength(before, text string) int {
	if before != "" && strings.ContainsAny(before[len(before)-1:], "'\"`") {
		if end := strings.IndexByte(text, before[len(before)-1]); end > 0 {
			return end
		}
	}
	word := func(from int) int {
		if end := strings.IndexAny(text[from:], pathEnders); end >= 0 {
			return from + end
		}
		return len(text)
	}
	end := word(0)
	for end < len(text) && text[end] == ' ' && text[end-1] != ':' {
		next := text[end+1 : word(end+1)]
		if strings.IndexAny(next, `/\`) < 1 || strings.Contains(next, ":/") || hasDrive(next) {
			break
		}
		end += 1 + len(next)
	}
	return max(len(strings.TrimRight(text[:end], ".:!?’”")), 1)
}

// inRepository finds the longest tail of a reported path that exists there,
// since reports usually come from another checkout.
func (p Project) inRepository(reported string) (string, bool) {
	const mostFolders = 32
	if p.Files == nil || len(reported) > 4096 {
		return "", false
	}
	segments := strings.Split(tidy(reported[p.rootLength(reported):]), "/")
	for from := max(len(segments)-mostFolders, 0); from < len(segments); from++ {
		if tail := strings.Join(segments[from:], "/"); receipt.IsPath(tail) {
			if _, err := fs.Stat(p.Files, tail); err == nil {
				return tail, true
			}
		}
	}
	return "", false
}

func tidy(reported string) string { return path.Clean(strings.ReplaceAll(reported, `\`, "/")) }

// relativeFile gives a clean relative path for a reported one, or "".
func (p Project) relativeFile(reported string) string {
	file, found := p.inRepository(reported)
	if !found {
		file = path.Base(tidy(reported))
	}
	return p.cleanFile(file)
}

func (p Project) cleanFile(file string) string {
	if file = p.fit(p.mask(strings.ReplaceAll(printable(file), "\n", " ")), receipt.MaxTextLength); receipt.IsPath(file) {
		return file
	}
	return ""
}
