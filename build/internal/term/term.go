// Package term prints for people: findings, progress and other people's text.
package term

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/reverify-dev/reverify/core/finding"
)

// IsTerminal reports whether a reader or writer is an interactive terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Clean makes text from evidence safe to print on one line: a control or
// direction character is shown as an escape, so it cannot redraw the screen.
func Clean(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// CleanLines is Clean for text that may keep its line feeds.
func CleanLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Clean(line)
	}
	return strings.Join(lines, "\n")
}

var statusColours = map[finding.Status]string{
	finding.Failed: "1;31", finding.Advisory: "33", finding.NotChecked: "36", finding.Passed: "32",
}

// Paint gives text the colour of a status, on a terminal and without NO_COLOR.
func Paint(w io.Writer, status finding.Status, text string) string {
	if !IsTerminal(w) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return text
	}
	return "\x1b[" + statusColours[status] + "m" + text + "\x1b[0m"
}

// Findings prints each finding as "file:line: what is wrong", with its remedy.
func Findings(w io.Writer, findings finding.List) {
	for _, f := range findings {
		place := ""
		if f.File != "" {
			place = Clean(f.Place()) + ": "
		}
		label := Paint(w, f.Status, strings.ReplaceAll(string(f.Status), "_", " ")+" "+f.Code)
		fmt.Fprintf(w, "%s%s [%s]\n", place, Clean(f.Detail), label)
		if f.Expected != "" || f.Actual != "" {
			fmt.Fprintf(w, "    expected: %s\n    actual:   %s\n", Clean(f.Expected), Clean(f.Actual))
		}
		if f.Remedy != "" {
			fmt.Fprintf(w, "    remedy: %s\n", Clean(f.Remedy))
		}
	}
}
