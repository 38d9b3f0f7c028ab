package recipe

import (
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// Anchors gives the line of each anchor that a Markdown file offers to the
// links of recipes. A repeated one is followed by -1, -2 and so on.
func Anchors(markdown []byte) map[string]int { return parseMarkdown(text.Clean(markdown)).anchors() }

func (m *markdown) anchors() map[string]int {
	lines, repeats := map[string]int{}, map[string]int{}
	for _, l := range m.lines {
		level, title := l.heading()
		if level == 0 {
			continue
		}
		anchor := Anchor(title)
		earlier := repeats[anchor]
		if repeats[anchor]++; earlier > 0 {
			anchor += "-" + strconv.Itoa(earlier)
		}
		if lines[anchor] == 0 {
			lines[anchor] = int(l.number)
		}
	}
	return lines
}

// Anchor is the anchor of one heading, given its source text without the
// leading #s: "Set *up* & run" gives "set-up-run".
func Anchor(heading string) string {
	if open := strings.LastIndex(heading, "{#"); open > 0 && strings.HasSuffix(heading, "}") {
		before, name := heading[:open], heading[open+2:len(heading)-1]
		if text.TrimRight(before) != before && text.MadeOf(name, func(c byte) bool { return isWordByte(c) || c == '-' }) {
			return name
		}
	}
	var anchor strings.Builder
	inSpace := false
	for _, r := range text.Trim(strings.ToLower(without(withoutTags(withoutClosingHashes(heading)), "`*_~"))) {
		switch {
		case r == '-' || r <= 'z' && text.IsAlphanumeric(byte(r)):
			anchor.WriteRune(r)
			inSpace = false
		case text.IsSpace(r) && !inSpace:
			anchor.WriteByte('-')
			inSpace = true
		}
	}
	return anchor.String()
}

func withoutTags(s string) string {
	var kept strings.Builder
	for {
		before, tag, _ := strings.Cut(s, "<")
		_, after, closed := strings.Cut(tag, ">")
		if !closed {
			return kept.String() + s
		}
		kept.WriteString(before)
		s = after
	}
}
