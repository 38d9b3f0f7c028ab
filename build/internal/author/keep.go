package author

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reverify-dev/reverify/core/mask"
	"github.com/reverify-dev/reverify/core/record"
)

const (
	targetPlaceholder = "<target>"
	maxTextBytes      = 8 << 10

	// More is captured than is kept, so that a credential across the limit is
	// still whole when it is masked.
	captureBytes = record.MaxArtifactBytes + 64<<10
)

// capture keeps the start of a stream, and lets the rest go by.
type capture struct {
	data       []byte
	overflowed bool
}

func (c *capture) Write(p []byte) (int, error) {
	room := captureBytes - len(c.data)
	c.data, c.overflowed = append(c.data, p[:min(len(p), room)]...), c.overflowed || len(p) > room
	return len(p), nil
}

// keeper is the one way by which a user's or an agent's text gets into a draft:
// masked first, then cut to size, and only then hashed.
type keeper struct {
	draft                *draft
	masker               *mask.Masker
	masked, cut, recoded []string // where it changed something
}

// newKeeper masks the home, temporary and project folders, and target if any.
func (d *Desk) newKeeper(next *draft, target string) *keeper {
	home, _ := os.UserHomeDir() // without one there is nothing to mask
	paths := map[string]string{}
	for _, folder := range [][2]string{{d.project.Root, "<project>"}, {os.TempDir(), "<tmp>"}, {home, "~"}, {target, targetPlaceholder}} {
		if resolved, err := filepath.EvalSymlinks(folder[0]); err == nil && folder[0] != "" {
			paths[resolved] = folder[1]
		}
		if folder[0] != "" {
			paths[folder[0]] = folder[1]
		}
	}
	return &keeper{draft: next, masker: mask.New(os.Environ(), paths)}
}

// text makes a value for a field of the record.
func (k *keeper) text(s string) string {
	s, changed := k.masker.Text(strings.ToValidUTF8(s, "\ufffd"))
	if changed {
		k.masked = append(k.masked, "the record's own fields")
	}
	if len(s) > maxTextBytes {
		s = cutAt(s, maxTextBytes) + "…"
	}
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// artifact fills a slot. overflowed says that data is only the start.
func (k *keeper) artifact(slot string, data []byte, overflowed bool) {
	// The masker would see no credential in UTF-16, which PowerShell writes.
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		if decoded, _, err := transform.Bytes(encodings.BOMOverride(encoding.Nop.NewDecoder()), data); err == nil {
			data, k.recoded = decoded, append(k.recoded, slot)
		}
	}
	s, changed := k.masker.Text(string(data))
	if changed {
		k.masked = append(k.masked, slot)
	}
	keepBytes := record.MaxArtifactBytes
	if overflowed { // the very end may be part of a credential, which masking can have drawn within the limit
		keepBytes = max(0, min(keepBytes, len(s)-(captureBytes-record.MaxArtifactBytes)))
	}
	if overflowed || len(s) > keepBytes {
		s, k.cut = cutAt(s, keepBytes), append(k.cut, slot)
	}
	k.draft.content[slot] = []byte(s)
}

// cutAt gives at most n bytes of s, and does not split a character.
func cutAt(s string, n int) string {
	for back := 0; back < utf8.UTFMax-1 && 0 < n && n < len(s) && !utf8.RuneStart(s[n]); back++ {
		n--
	}
	return s[:min(n, len(s))]
}

// addNotes says in the record how its artifacts differ from what was observed.
func (k *keeper) addNotes() {
	list := func(places []string) string {
		slices.Sort(places)
		return strings.Join(slices.Compact(places), ", ")
	}
	notes := []string{"Credentials and home, project and temporary paths are masked before hashing; here none was found."}
	if len(k.masked) > 0 {
		notes[0] = "Credentials or home, project or temporary paths were masked before hashing, in: " + list(k.masked) + "."
	}
	if len(k.cut) > 0 {
		notes = append(notes, fmt.Sprintf("Output past the size limit of %d MiB was cut off, in: %s.", record.MaxArtifactBytes>>20, list(k.cut)))
	}
	if len(k.recoded) > 0 {
		notes = append(notes, "UTF-16 was converted to UTF-8, in: "+list(k.recoded)+".")
	}
	for _, note := range notes {
		if !slices.Contains(k.draft.Notes, note) { // a review starts with the notes of the run
			k.draft.Notes = append(k.draft.Notes, note)
		}
	}
}
