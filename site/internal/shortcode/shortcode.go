// Package shortcode finds Hugo's {{< name args >}} calls in Markdown.
//
// Unlike Hugo, it leaves a call inside a code block or span alone. Hugo's
// escape, {{</* name */>}}, works everywhere.
package shortcode

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/site/internal/markdown"
)

const maxDepth = 16

// Piece is a run of Markdown, or one call.
type Piece struct {
	Text []byte
	Call *Call
}

// Call is one use of a shortcode.
type Call struct {
	Name       string
	Line       int
	Markdown   bool // written {{% … %}}: its result is Markdown, not HTML
	Positional []string
	Named      map[string]string
	Inner      []Piece // what stands before a closing tag, if there is one

	closing, selfClosing bool
}

// Get returns an argument by position or by name, as Hugo's does, or "".
func (c *Call) Get(key any) string {
	if index, ok := key.(int); ok {
		if index >= 0 && index < len(c.Positional) {
			return c.Positional[index]
		}
		return ""
	}
	return c.Named[fmt.Sprint(key)]
}

// Error is a call that cannot be read.
type Error struct {
	Line   int
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// Split cuts source into Markdown and calls.
func Split(source []byte) ([]Piece, error) {
	if next(source, 0) < 0 {
		return []Piece{{Text: source}}, nil
	}
	var (
		pieces []Piece
		depths []int // of each piece: how many pairs it is made of, one within another
		open   = map[string][]int{}
		code   = codeMask(source)
		done   int // source before this offset is in pieces
		lines  = lineCounter{source: source}
	)
	add := func(piece Piece) { pieces, depths = append(pieces, piece), append(depths, 0) }
	for at := next(source, 0); at >= 0; at = next(source, max(done, at+1)) {
		if literal, end := escaped(source, at); end > 0 {
			add(Piece{Text: source[done:at]})
			add(Piece{Text: literal})
			done = end
			continue
		}
		if code[at] {
			continue
		}
		call, end, err := readTag(source, at, lines.at(at))
		if err != nil {
			return nil, err
		}
		add(Piece{Text: source[done:at]})
		done = end
		if !call.closing {
			if !call.selfClosing {
				open[call.Name] = append(open[call.Name], len(pieces))
			}
			add(Piece{Call: call})
			continue
		}
		starts := open[call.Name]
		if len(starts) == 0 {
			return nil, &Error{call.Line, fmt.Sprintf("shortcode %q is closed here, but was not opened", call.Name)}
		}
		start := starts[len(starts)-1]
		for i := len(pieces) - 1; i >= start; i-- {
			depths[start] = max(depths[start], depths[i])
			if inner := pieces[i].Call; inner != nil {
				if stack := open[inner.Name]; len(stack) > 0 && stack[len(stack)-1] == i {
					open[inner.Name] = stack[:len(stack)-1]
				}
			}
		}
		if depths[start]++; depths[start] > maxDepth {
			return nil, &Error{call.Line, fmt.Sprintf("shortcodes are nested more than %d deep", maxDepth)}
		}
		pieces[start].Call.Inner = append([]Piece{}, pieces[start+1:]...)
		pieces, depths = pieces[:start+1], depths[:start+1]
	}
	return append(pieces, Piece{Text: source[done:]}), nil
}

// next is the offset of the first opening delimiter from offset on, or -1.
func next(source []byte, offset int) int {
	for {
		found := bytes.Index(source[offset:], []byte("{{"))
		if offset += found; found < 0 || offset+2 >= len(source) {
			return -1
		}
		if c := source[offset+2]; c == '<' || c == '%' {
			return offset
		}
		offset++
	}
}

func closerOf(source []byte, at int) string {
	if source[at+2] == '%' {
		return "%}}"
	}
	return ">}}"
}

const maxTagBytes = 4096

func window(source []byte, at int) []byte { return source[at+3 : min(len(source), at+maxTagBytes)] }

func escaped(source []byte, at int) (literal []byte, end int) {
	body, ok := bytes.CutPrefix(window(source, at), []byte("/*"))
	if !ok {
		return nil, 0
	}
	closer := closerOf(source, at)
	if body, _, ok = bytes.Cut(body, []byte("*/"+closer)); !ok {
		return nil, 0
	}
	literal = fmt.Appendf(nil, "%s%s%s", source[at:at+3], body, closer)
	return literal, at + len(literal) + len("/**/")
}

func readTag(source []byte, at, line int) (call *Call, end int, err error) {
	closer := closerOf(source, at)
	call = &Call{Line: line, Markdown: closer == "%}}", Named: map[string]string{}}
	text := string(window(source, at))
	rest := strings.TrimLeft(text, " \t\n")
	rest, call.closing = strings.CutPrefix(rest, "/")
	for key := ""; ; {
		rest = strings.TrimLeft(rest, " \t\n")
		if strings.HasPrefix(rest, "/"+closer) {
			call.selfClosing, rest = true, rest[1:]
		}
		if strings.HasPrefix(rest, closer) && call.Name != "" {
			return call, at + 3 + len(text) - len(rest) + len(closer), nil
		}
		word, after, ok := readWord(rest, closer)
		switch rest = after; {
		case !ok:
			return nil, 0, &Error{line, "a shortcode starts here, but has no name, or lacks its closing quote or " + closer}
		case call.Name == "":
			call.Name = word
		case key != "":
			call.Named[key], key = word, ""
		case strings.HasPrefix(rest, "="):
			key, rest = word, rest[1:]
		default:
			call.Positional = append(call.Positional, word)
		}
	}
}

func readWord(text, closer string) (word, rest string, ok bool) {
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "`") {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return "", "", false
		}
		word, err = strconv.Unquote(quoted)
		return word, text[len(quoted):], err == nil
	}
	end := 0
	for end < len(text) && !strings.ContainsRune(" \t\n=", rune(text[end])) && !strings.HasPrefix(text[end:], closer) {
		end++
	}
	return text[:end], text[end:], end > 0
}

// codeMask marks the bytes of fenced blocks, and of code spans within one line.
func codeMask(source []byte) []bool {
	mask := make([]bool, 0, len(source))
	var fence markdown.Fence
	for line := range bytes.Lines(source) {
		start, fenced := len(mask), fence.Inside(line)
		for range line {
			mask = append(mask, fenced)
		}
		if !fenced {
			markSpans(line, mask[start:])
		}
	}
	return mask
}

func markSpans(line []byte, mask []bool) {
	opened, ticks := 0, 0
	for i := 0; i < len(line); i++ {
		run := len(line[i:]) - len(bytes.TrimLeft(line[i:], "`"))
		switch {
		case run == 0:
			continue
		case ticks == 0:
			opened, ticks = i, run
		case run == ticks:
			for j := opened; j < i; j++ {
				mask[j] = true
			}
			ticks = 0
		}
		i += run - 1
	}
}

// lineCounter gives line numbers for offsets that only grow.
type lineCounter struct {
	source        []byte
	offset, feeds int
}

func (c *lineCounter) at(offset int) int {
	c.feeds += bytes.Count(c.source[c.offset:offset], []byte("\n"))
	c.offset = offset
	return c.feeds + 1
}
