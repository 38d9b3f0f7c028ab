package recipe

import (
	"iter"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// The format reads Markdown line by line. A CommonMark parser would give other
// answers, and then two tools would disagree about one recipe.

type line struct {
	text   string
	number int32
	fenced bool // it opens, closes or lies inside a code fence
}

type markdown struct {
	text     string
	lines    []line
	sections []section // the first of each name
}

// section is a level-2 heading outside fences, with its trimmed body.
type section struct {
	name  string
	line  int // 0 for a section that is absent
	lines []line
}

func parseMarkdown(source string) *markdown {
	m := &markdown{text: source, lines: make([]line, 0, strings.Count(source, "\n")+1)}
	for content := range strings.SplitSeq(source, "\n") {
		m.lines = append(m.lines, line{text: content, number: int32(len(m.lines) + 1)})
	}
	markFences(m.lines)
	seen, open := map[string]bool{}, -1
	closeAt := func(end int) {
		if open < 0 {
			return
		}
		if _, name := heading(m.lines[open].text); !seen[name] {
			seen[name] = true
			m.sections = append(m.sections, section{name, open + 1, trimLines(m.lines[open+1 : end])})
		}
	}
	for i, l := range m.lines {
		if level, _ := l.heading(); level == 2 {
			closeAt(i)
			open = i
		}
	}
	closeAt(len(m.lines))
	return m
}

func markFences(lines []line) {
	open := ""
	for i := range lines {
		marker, rest := cutFence(lines[i].text)
		lines[i].fenced = open != ""
		if open == "" && marker != "" && (marker[0] == '~' || !strings.Contains(rest, "`")) {
			open, lines[i].fenced = marker, true
		} else if open != "" && strings.HasPrefix(marker, open) && strings.Trim(rest, " \t") == "" {
			open = ""
		}
	}
}

// cutFence splits a line after a leading run of three or more backticks or tildes.
func cutFence(s string) (marker, rest string) {
	start := 0
	for start < 3 && start < len(s) && s[start] == ' ' {
		start++
	}
	s = s[start:]
	if !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~") {
		return "", ""
	}
	rest = strings.TrimLeft(s, s[:1])
	return s[:len(s)-len(rest)], rest
}

// trimLines drops the white space at both ends of a run of lines.
func trimLines(lines []line) []line {
	for len(lines) > 0 && isBlank(lines[0].text) {
		lines = lines[1:]
	}
	for len(lines) > 0 && isBlank(lines[len(lines)-1].text) {
		lines = lines[:len(lines)-1]
	}
	lines = slices.Clone(lines)
	if last := len(lines) - 1; last >= 0 {
		lines[0].text = text.TrimLeft(lines[0].text)
		lines[last].text = text.TrimRight(lines[last].text)
	}
	return lines
}

func (m *markdown) section(name string) section {
	for _, s := range m.sections {
		if s.name == name {
			return s
		}
	}
	return section{name: name}
}

func isBlank(s string) bool { return text.TrimLeft(s) == "" }

// heading gives a line's level and text, or level 0 if it is no heading.
func heading(s string) (level int, title string) {
	for level < len(s) && s[level] == '#' {
		level++
	}
	if level == 0 || level > 6 {
		return 0, ""
	}
	title, spaced := text.CutSpace(s[level:])
	if !spaced || title == "" {
		return 0, ""
	}
	return level, text.TrimRight(title)
}

// heading is the line's heading, if it lies outside fences.
func (l line) heading() (level int, title string) {
	if l.fenced {
		return 0, ""
	}
	return heading(l.text)
}

func withoutClosingHashes(title string) string {
	bare := strings.TrimRight(title, "#")
	if trimmed := text.TrimRight(bare); len(trimmed) < len(bare) {
		return trimmed
	}
	return title
}

// titleLines are the numbers of the level-1 headings outside fences.
func titleLines(lines []line) (numbers []int) {
	for _, l := range lines {
		if level, _ := l.heading(); level == 1 {
			numbers = append(numbers, int(l.number))
		}
	}
	return numbers
}

func cutItem(s string) (content string, ok bool) {
	if s == "" || s[0] != '-' && s[0] != '*' {
		return "", false
	}
	return text.CutSpace(s[1:])
}

func cutNumberedStep(s string) (content string, ok bool) {
	digits, rest := text.CutDigits(s)
	if digits == "" || !strings.HasPrefix(rest, ".") {
		return "", false
	}
	return text.CutSpace(rest[1:])
}

func cutControl(s string) (content string, ok bool) {
	rest, found := strings.CutPrefix(s, "- [ ]")
	content, spaced := text.CutSpace(rest)
	return content, found && spaced && content != ""
}

// meaningful reports whether some line outside fences says more than a list
// marker. Only a numbered marker could be mistaken for content.
func meaningful(lines []line) bool {
	return slices.ContainsFunc(lines, func(l line) bool {
		content, isStep := cutNumberedStep(text.TrimLeft(l.text))
		if !isStep {
			content = l.text
		}
		return !l.fenced && text.Any(content, text.IsAlphanumeric)
	})
}

func isWordByte(c byte) bool { return text.IsAlphanumeric(c) || c == '_' }

// words yields the offset and the text of each whole word.
func words(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(s); i++ {
			start := i
			for i < len(s) && isWordByte(s[i]) {
				i++
			}
			if i > start && !yield(start, s[start:i]) {
				return
			}
		}
	}
}

// startsWithWords reports whether s begins with a phrase, in any ASCII case,
// that ends where a word ends. The phrase is in lower case.
func startsWithWords(s, phrase string) bool {
	if len(s) < len(phrase) {
		return false
	}
	for i := range len(phrase) {
		if c := s[i]; c != phrase[i] && (c|0x20 != phrase[i] || !text.IsLetter(c)) {
			return false
		}
	}
	return len(s) == len(phrase) || !isWordByte(s[len(phrase)])
}

// without deletes the given ASCII characters.
func without(s, characters string) string {
	kept := make([]byte, 0, len(s))
	for i := range len(s) {
		if c := s[i]; text.IsAlphanumeric(c) || strings.IndexByte(characters, c) < 0 {
			kept = append(kept, c)
		}
	}
	return string(kept)
}
