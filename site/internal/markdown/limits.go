package markdown

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark/ast"
)

// The parser's time grows with the square of some of these, and its memory is
// hundreds of bytes for each of the others, so they are bounded first.
const (
	maxNesting      = 100  // quotations and lists opened on one line
	maxIndent       = 400  // columns before a list marker
	maxInlineMarks  = 5000 // * _ ~ [ ] < ` in one paragraph
	maxTableColumns = 200
	maxFootnotes    = 5000    // notes and references to them
	maxElements     = 300_000 // lines, markers, marks and table cells
	maxLinkBytes    = 16 << 20
)

// LimitError is a text that is refused for its shape.
type LimitError struct {
	Line   int
	Reason string
}

func (e *LimitError) Error() string { return e.Reason }

func checkLimits(source []byte) error {
	var fence Fence
	number, marks, columns, footnotes, elements := 0, 0, 0, 0, 0
	for line := range bytes.Lines(source) {
		number++
		indent, markers, rest := splitContainers(line)
		switch {
		case markers > maxNesting, markers > 0 && indent > maxIndent:
			return &LimitError{number, fmt.Sprintf("lists and quotations are nested more than %d deep", maxNesting)}
		case fence.Inside(line), len(rest) == 0, rest[0] == '\n':
			marks, columns = 0, 0
			rest = nil
		case bytes.IndexByte(rest, '-') >= 0 && len(bytes.Trim(rest, "|-: \t\n")) == 0:
			// Each row that follows gets this many cells, however few it has.
			columns = max(columns, bytes.Count(bytes.Trim(rest, "| \t\n"), []byte("|"))+1)
		case columns > 1, bytes.ContainsAny(line[:len(line)-len(rest)], "-+*.)"):
			marks = 0 // a new table row or list item
		}
		for _, c := range rest {
			if isInlineMark[c] {
				marks++
				elements++
			}
		}
		footnotes += bytes.Count(rest, []byte("[^"))
		elements += 1 + markers + columns
		switch {
		case marks > maxInlineMarks:
			return &LimitError{number, fmt.Sprintf("a paragraph has more than %d emphasis, link and code marks", maxInlineMarks)}
		case columns > maxTableColumns:
			return &LimitError{number, fmt.Sprintf("a table has more than %d columns", maxTableColumns)}
		case footnotes > maxFootnotes:
			return &LimitError{number, fmt.Sprintf("the text has more than %d footnotes and references to them", maxFootnotes)}
		case elements > maxElements:
			return &LimitError{number, fmt.Sprintf("the text has more than %d lines, list items, marks and table cells", maxElements)}
		}
	}
	return nil
}

// checkLinks bounds what references expand to: one long definition can be used many times.
func checkLinks(root ast.Node) error {
	total := 0
	return ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering {
			total += len(link.Destination) + len(link.Title)
		} else if image, ok := node.(*ast.Image); ok && entering {
			total += len(image.Destination) + len(image.Title)
		}
		if total > maxLinkBytes {
			return ast.WalkStop, &LimitError{1, fmt.Sprintf("the text's links add up to more than %d MiB", maxLinkBytes>>20)}
		}
		return ast.WalkContinue, nil
	})
}

var isInlineMark = [256]bool{'*': true, '_': true, '~': true, '[': true, ']': true, '<': true, '`': true}

// splitContainers measures the quotation and list markers that open a line.
func splitContainers(line []byte) (indent, markers int, rest []byte) {
	for len(line) > 0 {
		width := 1
		switch line[0] {
		case ' ':
			indent++
		case '\t':
			indent += 4
		case '>':
			markers++
		default:
			if width = listMarker(line); width == 0 {
				return indent, markers, line
			}
			markers++
		}
		line = line[width:]
	}
	return indent, markers, line
}

func listMarker(line []byte) int {
	width := 0
	for width < len(line) && '0' <= line[width] && line[width] <= '9' {
		width++
	}
	closers := "-+*"
	if width > 0 {
		closers = ".)"
	}
	if width+1 < len(line) && bytes.ContainsAny(line[width:width+1], closers) && (line[width+1] == ' ' || line[width+1] == '\t') {
		return width + 1
	}
	return 0
}

// Fence follows fenced code through a text, line by line, at any depth of
// lists and quotations.
type Fence struct{ opener []byte }

// Inside takes the next line and reports whether it belongs to a fenced block.
func (f *Fence) Inside(line []byte) bool {
	_, _, rest := splitContainers(line)
	if f.opener != nil {
		if bytes.HasPrefix(rest, f.opener) && len(bytes.TrimSpace(bytes.TrimLeft(rest, string(f.opener[:1])))) == 0 {
			f.opener = nil
		}
		return true
	}
	if !bytes.HasPrefix(rest, []byte("```")) && !bytes.HasPrefix(rest, []byte("~~~")) {
		return false
	}
	info := bytes.TrimLeft(rest, string(rest[:1]))
	if rest[0] == '`' && bytes.IndexByte(info, '`') >= 0 {
		return false
	}
	f.opener = rest[:len(rest)-len(info)]
	return true
}
