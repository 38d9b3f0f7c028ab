package workbench

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/mask"
)

var absolutePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s"'=(<>,;|&@]|(?:^|\s)-[A-Za-z]|:)(?:file://|/[^/\s"']|[A-Za-z]:[\\/]|\\\\\w)[^\s"';|&)]*`)
})

// describe is a command as it may be stored and published: on one line, bounded,
// with no credential and no absolute path. Paths in the folders become relative.
func describe(args []string, folders ...string) string {
	relative := map[string]string{}
	for _, folder := range folders {
		relative[folder] = "."
	}
	masker := mask.New(os.Environ(), relative)
	words := make([]string, len(args))
	for i, arg := range args {
		arg, _ = masker.Text(strings.ToValidUTF8(arg, "\uFFFD"))
		switch {
		case i == 0 && filepath.IsAbs(arg):
			arg = filepath.Base(arg)
		case filepath.IsAbs(arg) && !strings.Contains(arg, "\n"):
			arg = "<path>" // whole, even with spaces in it
		default:
			arg = absolutePath().ReplaceAllString(arg, "$1<path>")
		}
		words[i] = Quote(arg)
	}
	// Masked once more as a whole, since a flag and its value are a credential only together.
	return masker.Within(strings.Join(strings.Fields(strings.Join(words, " ")), " "), journal.MaxText)
}

// Quote writes a word so that a POSIX shell would read it back.
func Quote(word string) string {
	if word != "" && (!strings.ContainsAny(word, " \t\n\"'`$&|;()<>*?[]{}#!\\") || word == "<path>" || word == mask.Redacted) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
