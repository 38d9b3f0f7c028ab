package config

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const clean = "title: Größe\nhistory_proofs: true\n"
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", " \r\n"), utf16, "---\n" + clean} {
		if got, err := Parse([]byte(text)); err != nil || got.Title != "Größe" || !got.HistoryProofs || got.Output != "public" {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"title: a\nbaseURL: /a/":                          `reverify.yaml:2: unknown key "baseURL"; did you mean "base_url"?`,
		"profiles:\n  ci:\n    budgets:\n      wal_ms: 1": `reverify.yaml:4: unknown key "profiles.ci.budgets.wal_ms"; did you mean "wall_ms"?`,
		"profiles:\n\tci: {}":                             "reverify.yaml:2: the line is indented with a tab",
		"title:\u00a0a":                                   "reverify.yaml:1: the line has a no-break space",
		"zzz: 1":                                          "the keys here are base_url,",
		"\nhistory_proofs: maybe":                         "reverify.yaml:2: history_proofs must be true or false",
		"base_url: example.com":                           "reverify.yaml:1: base_url:",
		"output: ../x":                                    "must be a folder inside the project",
		"title: a\ntitle: b":                              "reverify.yaml:2:",
		"title: &a x\nbranch: *a":                         "reverify.yaml:2: branch uses a YAML alias",
		"title: a\n---\ntitle: b":                         "a second YAML document",
		"title: caf\xe9":                                  "save it as UTF-8",
		"- title":                                         `the file must be a set of "key: value" lines`,
		"repository_url: git@a:b/":                        "not an http or https URL",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// A configuration is refused in its file's name, or it is safe to build with.
func FuzzParse(f *testing.F) {
	f.Add([]byte("title: a\noutput: b\nbase_url: /c/\nprofiles:\n  d:\n    command: [e]\n    budgets: {wall_ms: 1}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Parse(data)
		if err != nil && !strings.HasPrefix(err.Error(), Name+":") {
			t.Fatalf("%q: %v", data, err)
		}
		if err == nil && (CheckBaseURL(got.BaseURL) != nil || got.Output == "" || strings.HasPrefix(got.Output, "/") || strings.HasPrefix(got.Output, "../")) {
			t.Fatalf("%q gives %+v", data, got)
		}
	})
}
