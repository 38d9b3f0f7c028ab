package frontmatter

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const clean = "---\ntitle: Größe 1.10\nweight: 3\ndraft: true\naliases: [/old/]\n---\nText\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":       clean,
		"BOM":         "\uFEFF" + clean,
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":      utf16,
		"blank lines": "\n\n" + strings.ReplaceAll(clean, "---\n", "---  \n"),
		"letter case": strings.NewReplacer("title", "Title", "draft", "DRAFT").Replace(clean),
		"Starlight":   strings.Replace(clean, "weight: 3", "sidebar:\n  order: 3", 1),
		"JSON":        "{\n  \"title\": \"Größe 1.10\", \"weight\": 3,\n  \"draft\": true, \"aliases\": [\"/old/\"]\n}Text\n",
		"TOML":        "+++\ntitle = 'Größe 1.10'\nweight = 3\ndraft = true\naliases = ['/old/']\n+++\nText\n",
	} {
		file, err := Parse([]byte(text))
		if err != nil || file.Title != "Größe 1.10" || *file.Order != 3 || !file.Draft || file.Aliases[0] != "/old/" || string(file.Body) != "Text\n" {
			t.Errorf("%s: got %+v, %v", name, file, err)
		}
	}
}

func TestATitleIsKeptAsWritten(t *testing.T) {
	for _, title := range []string{"1.10", "2026-01-02", "007", "true"} {
		if file, err := Parse([]byte("---\ntitle: " + title + "\n---\n")); err != nil || file.Title != title {
			t.Errorf("got %q, %v; want %q", file.Title, err, title)
		}
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	for text, line := range map[string]int{
		"---\ntitle: a\n":                     1,
		"---\nweight: 1\ntitle: a: b\n---\n":  3,
		"---\ntitle: a\nweight: heavy\n---":   3,
		"\n---\ndraft: maybe\n---\n":          3,
		"+++\ntitle = 'a'\nweight = \n+++\n":  3,
		"---\ntitle: a\n---\n\ncaf\xe9\n":     5,
		"---\ntitle: a\ntitle: b\n---\nText":  3,
		"---\ntitle: [a, b]\n---\nText again": 2,
	} {
		_, err := Parse([]byte(text))
		if placed, ok := errors.AsType[*Error](err); !ok || placed.Line != line || placed.Remedy == "" {
			t.Errorf("%q: got %#v, want a fault on line %d", text, err, line)
		}
	}
}

// A file is refused with a place and a remedy, or its body is clean text that ends it.
func FuzzParse(f *testing.F) {
	f.Add([]byte("---\ntitle: a\nsidebar: {order: 1}\n---\nb"))
	f.Add([]byte("+++\ntitle = 'a'\n+++\r\nb"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil {
			if placed, ok := errors.AsType[*Error](err); !ok || placed.Line < 1 || placed.Remedy == "" {
				t.Fatalf("%q: %#v", data, err)
			}
			return
		}
		if text, _ := Decode(data); !utf8.Valid(file.Body) || !bytes.HasSuffix(text, file.Body) {
			t.Fatalf("%q has the body %q", data, file.Body)
		}
	})
}
