package recipe

import (
	"encoding/hex"
	"errors"
	"io/fs"
	"iter"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

const maxLinks = 256

// Link is where a relative link leads.
type Link struct {
	Path     string `json:"path"` // from the project's top
	Anchor   string `json:"anchor,omitempty"`
	Anchored bool   `json:"anchored,omitempty"` // the link has a "#", even with nothing after it
}

// LinkResult is what is at the end of a link. Those of a broken link are the
// codes of their findings.
type LinkResult string

// The results of following a link.
const (
	LinkNotChecked LinkResult = ""
	LinkOK         LinkResult = "ok"
	LinkUnsafe     LinkResult = "UNSAFE_RELATIVE_LINK"
	LinkBroken     LinkResult = "BROKEN_RELATIVE_LINK"
	LinkTooLarge   LinkResult = "RELATIVE_LINK_TARGET_TOO_LARGE"
	LinkNoAnchor   LinkResult = "BROKEN_RELATIVE_LINK_ANCHOR"
)

// Links follows a link that leaves a recipe's own seven files. It is a hook
// because a browser has only the evidence, and not the rest of the project.
type Links func(Link) LinkResult

// LinksIn follows links in a project, and reads each target at most once. The
// result is not safe for concurrent use.
func LinksIn(project fs.ReadLinkFS) Links {
	anchors := map[string]map[string]int{}
	return func(link Link) LinkResult {
		if link.Path == "." {
			return LinkOK
		}
		info, err := tree.Lstat(project, link.Path)
		switch {
		case errors.Is(err, tree.ErrLink), err == nil && !info.IsDir() && !info.Mode().IsRegular():
			return LinkUnsafe
		case err != nil:
			return LinkBroken
		case !link.Anchored || info.IsDir():
			return LinkOK
		case info.Size() > MaxFileBytes:
			return LinkTooLarge
		}
		if anchors[link.Path] == nil {
			data, err := fs.ReadFile(project, link.Path)
			if err != nil {
				return LinkBroken
			}
			anchors[link.Path] = Anchors(data)
		}
		return anchorResult(anchors[link.Path], link)
	}
}

func anchorResult(anchors map[string]int, link Link) LinkResult {
	if anchors[link.Anchor] == 0 {
		return LinkNoAnchor
	}
	return LinkOK
}

func (c *checker) checkLinks() {
	ownAnchors := map[string]map[string]int{}
	follow := func(link Link) LinkResult {
		for name, file := range c.texts {
			own := path.Join(c.dir, name)
			if link.Path == path.Dir(own) || link.Path == own && !link.Anchored {
				return LinkOK
			}
			if link.Path == own {
				if ownAnchors[name] == nil {
					ownAnchors[name] = file.anchors()
				}
				return anchorResult(ownAnchors[name], link)
			}
		}
		return c.links(link)
	}
	for _, name := range SourceFiles() {
		if !isMarkdown(name) {
			continue
		}
		if c.texts[name] == nil {
			c.skip(linksCheck, "its links", name)
			continue
		}
		count := 0
		for number, target := range c.texts[name].links() {
			if count++; count > maxLinks {
				c.in(linksCheck, name).fail("TOO_MANY_RELATIVE_LINKS", number, "the file has more than "+strconv.Itoa(maxLinks)+" links, external ones included", "use fewer links")
				break
			}
			c.checkLink(name, number, target, follow)
		}
	}
}

func (c *checker) checkLink(name string, line int, target string, follow Links) {
	out, subject := c.in(linksCheck, name), "the link "+text.Quote(target)
	if scheme, _, found := strings.Cut(target, ":"); target == "" || found && text.MadeOf(scheme, text.IsLetter) {
		return
	}
	link, ok := parseTarget(target)
	if !ok {
		out.fail("INVALID_RELATIVE_LINK_ENCODING", line, subject+" has a bad percent escape", `write a literal "%" as "%25"`)
		return
	}
	rooted := strings.HasPrefix(link.Path, "/")
	if link.Path == "" {
		link.Path = path.Base(name)
	}
	link.Path = path.Join(c.dir, path.Dir(name), link.Path)
	outside := link.Path == ".." || strings.HasPrefix(link.Path, "../")
	if rooted || outside && !c.alone {
		out.fail(string(LinkUnsafe), line, subject+" leads out of the repository", "use a path relative to this file, or a full URL")
		return
	}
	result := LinkNotChecked
	if !outside {
		result = follow(link)
	}
	switch result {
	case LinkOK:
	case LinkUnsafe:
		out.fail(string(result), line, subject+" leads through a symbolic link, or to a special file", "link to the real file")
	case LinkBroken:
		out.fail(string(result), line, subject+" leads to nothing", "correct the path, which is relative to this file")
	case LinkTooLarge:
		out.fail(string(result), line, subject+" has an anchor into a file over 1 MiB", "drop the anchor")
	case LinkNoAnchor:
		out.fail(string(result), line, subject+" names no heading of its file", `an anchor is the heading in lower case, with "-" for spaces`)
	default:
		out.findings = append(out.findings, finding.Finding{
			Status: finding.NotChecked, Code: "RELATIVE_LINK_NOT_CHECKED", File: out.file, Line: line,
			Detail: subject + " leaves the recipe, and its target was not given", Remedy: `run "reverify check" in the whole repository`,
		})
	}
}

func parseTarget(target string) (link Link, ok bool) {
	if len(target) >= 2 && target[0] == '<' && target[len(target)-1] == '>' {
		target = target[1 : len(target)-1]
	}
	file, anchor, anchored := strings.Cut(target, "#")
	file, _, _ = strings.Cut(file, "?")
	anchor, _, _ = strings.Cut(anchor, "#")
	file, fileOK := percentDecode(file)
	anchor, anchorOK := percentDecode(anchor)
	return Link{file, anchor, anchored}, fileOK && anchorOK
}

func percentDecode(s string) (string, bool) {
	parts := strings.Split(s, "%")
	decoded := []byte(parts[0])
	for _, part := range parts[1:] {
		b, err := hex.DecodeString(part[:min(2, len(part))])
		if err != nil || len(b) != 1 {
			return "", false
		}
		decoded = append(append(decoded, b[0]), part[2:]...)
	}
	return string(decoded), utf8.Valid(decoded)
}

// links yields the line and the target of each [text](target) outside code.
func (m *markdown) links() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if !strings.Contains(m.text, "](") {
			return
		}
		prose := m.prose()
		number, counted := 1, 0
		for rest := prose; ; {
			_, rest, _ = strings.Cut(rest, "[")
			label, after, found := strings.Cut(rest, "]")
			if rest = after; !found {
				return
			}
			if label == "" || !strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "()") {
				continue
			}
			offset := len(prose) - len(rest)
			number, counted = number+strings.Count(prose[counted:offset], "\n"), offset
			target, after, found := strings.Cut(rest[1:], ")")
			if rest = after; !found || !yield(number, withoutTitle(text.Trim(target))) {
				return
			}
		}
	}
}

// prose is the text with fences and inline code spans blanked.
func (m *markdown) prose() string {
	out, paragraph := make([]byte, 0, len(m.text)+1), 0
	for _, l := range m.lines {
		if level, _ := l.heading(); l.fenced || level > 0 || isBlank(l.text) {
			blankCodeSpans(out[paragraph:])
			paragraph = len(out)
		}
		if !l.fenced {
			out = append(out, l.text...)
		}
		out = append(out, '\n')
	}
	blankCodeSpans(out[paragraph:])
	return string(out)
}

// blankCodeSpans blanks from each run of backticks to the next of its length.
func blankCodeSpans(paragraph []byte) {
	type run struct{ start, end, closer int }
	var runs []run
	latest := map[int]int{} // by length, one more than the index of a run
	for i := 0; i < len(paragraph); i++ {
		start := i
		for i < len(paragraph) && paragraph[i] == '`' {
			i++
		}
		if i > start {
			if earlier := latest[i-start]; earlier > 0 {
				runs[earlier-1].closer = len(runs)
			}
			runs = append(runs, run{start: start, end: i})
			latest[i-start] = len(runs)
		}
	}
	for i := 0; i < len(runs); i++ {
		if closer := runs[i].closer; closer > 0 {
			for at := runs[i].start; at < runs[closer].end; at++ {
				if paragraph[at] != '\n' {
					paragraph[at] = ' '
				}
			}
			i = closer
		}
	}
}

func withoutTitle(target string) string {
	last := len(target) - 1
	if last < 0 || target[last] != '"' && target[last] != '\'' {
		return target
	}
	before := target[:max(0, strings.LastIndexByte(target[:last], target[last]))]
	if bare := text.TrimRight(before); len(bare) < len(before) {
		return bare
	}
	return target
}
