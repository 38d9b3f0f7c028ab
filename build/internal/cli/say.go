package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/reverify-dev/reverify/build/internal/term"
)

// say prints a line of a result. Any part of it may be a user's text.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.Stdout, term.Clean(fmt.Sprintf(format, args...)))
}

// note is say for a message beside the result.
func (a *app) note(format string, args ...any) {
	fmt.Fprintln(a.Stderr, term.Clean(fmt.Sprintf(format, args...)))
}

// printTable aligns rows under a heading.
func printTable(w io.Writer, rows [][]string) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = term.Clean(strings.Join(strings.Fields(cell), " "))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	table.Flush()
}

// existingPath makes a typed path absolute. With --repo it is looked for in that
// folder first, and then in the working directory.
func (a *app) existingPath(typed string) (string, error) {
	if a.repoFlag != "" && !filepath.IsAbs(typed) {
		if _, err := os.Lstat(filepath.Join(a.repoFlag, typed)); err == nil {
			typed = filepath.Join(a.repoFlag, typed)
		}
	}
	return filepath.Abs(typed)
}
