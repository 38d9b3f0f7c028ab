package shape

import (
	"bytes"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// Sniff reports whether data looks like a YAML mapping with at least three of
// the given top-level keys, and gives its schema_version as written. It goes by
// lines and does not parse, so that a damaged or misencoded file is still
// known for what it is, and gets a message about its real fault.
func Sniff(data []byte, keys ...string) (version string, ok bool) {
	const enough, mostBytes = 3, 1 << 20
	data = bytes.ReplaceAll(data[:min(len(data), mostBytes)], []byte{0}, nil) // lets UTF-16 through
	source := strings.TrimLeft(text.Clean(data), "\ufffd")
	found := map[string]bool{}
	note := func(key, value string) {
		if key == "schema_version" {
			version = value
		} else if slices.Contains(keys, key) {
			found[key] = true
		}
	}
	if strings.HasPrefix(text.TrimLeft(source), "{") {
		if !strings.Contains(source, keys[0]) {
			return "", false
		}
		if root := YAML(data).root; root != nil {
			for _, child := range root.children {
				note(child.key, child.text)
			}
		}
	}
	for line := range strings.Lines(source) {
		if strings.HasPrefix(line, "```") { // Markdown that quotes such a file
			return "", false
		}
		if key, value, isPair := strings.Cut(line, ":"); isPair {
			value, _, _ = strings.Cut(value, "#")
			note(strings.Trim(text.TrimRight(key), `"'`), text.Trim(value))
		}
	}
	return version, len(found) >= enough
}
