package summary

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/reverify-dev/reverify/core/receipt"
)

type markdown struct {
	strings.Builder
	inList bool
}

// block starts a block, after the blank line that ends the last.
func (m *markdown) block(text string) {
	if m.Len() > 0 {
		m.WriteByte('\n')
	}
	m.WriteString(text + "\n")
	m.inList = false
}

func (m *markdown) title(subject string, status receipt.Status) {
	m.block("## " + escape(subject) + ": " + string(status))
}

func (m *markdown) heading(text string) { m.block("### " + text) }

func (m *markdown) paragraph(text string, strong bool) {
	if text = escape(text); strong {
		text = "**" + text + "**"
	}
	m.block(text)
}

func (m *markdown) table(header []string, rows [][]string) {
	m.block("| " + strings.Join(header, " | ") + " |\n|" + strings.Repeat(" --- |", len(header)))
	for _, row := range rows {
		fmt.Fprintf(m, "| %s |\n", strings.Join(each(row, escape), " | "))
	}
}

func (m *markdown) item(nested bool, name, prose string) {
	if !m.inList {
		m.WriteByte('\n')
	}
	if m.inList = true; nested {
		m.WriteString("  ")
	}
	fmt.Fprintf(m, "- %s\n", joinItem(code(name), escape(prose)))
}

// code fences text with more backticks than it holds in a row.
func code(text string) string {
	if text = oneLine(text); text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// escape keeps text from becoming markup, a link or a mention, and leaves the
// punctuation alone that cannot, so that the source still reads well.
func escape(text string) string {
	runes := []rune(strings.TrimSpace(oneLine(text)))
	isWord := func(at int) bool {
		return 0 <= at && at < len(runes) && (unicode.IsLetter(runes[at]) || unicode.IsDigit(runes[at]))
	}
	var out strings.Builder
	onlyDigits := true // so far, which a dot would turn into a list's number
	for i, r := range runes {
		switch {
		case r == '@':
			out.WriteString("\u2060") // a mail address is linked even when escaped; a word joiner breaks it unseen
		case strings.ContainsRune("\\`*[]<>|&~#$", r),
			r == '_' && (!isWord(i-1) || !isWord(i+1)),
			r == ':' && i+1 < len(runes) && runes[i+1] != ' ',
			r == '.' && i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www"),
			onlyDigits && strings.ContainsRune(".)+-=", r) && !isWord(i+1):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		onlyDigits = onlyDigits && unicode.IsDigit(r)
	}
	return out.String()
}
