package shape

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// dump shows all that a reader can learn of a tree.
func dump(n *node) string {
	if n == nil {
		return "nothing"
	}
	out := fmt.Sprintf("(%q line %d: %s %q", n.key, n.line, n.kind, n.text)
	for _, child := range n.children {
		out += " " + dump(child)
	}
	return out + ")"
}

func TestScalarsFollowTheCoreSchema(t *testing.T) {
	for want, scalars := range map[kind][]string{
		null:    {"", "~", "null", "Null", "NULL", "!!null null"},
		boolean: {"true", "True", "TRUE", "false", "False", "FALSE"},
		number:  {"010", "-3", "+3", "0o17", "0x1F", "1.5", "1.", ".5", "1e3", "12e45", "-.inf", ".nan", "!!int 4", "&anchor 4"},
		str: {"no", "yes", "on", "tRUE", "1_000", "0b11", "0o8", "-0x1", "1:30", "1.0.0", "1e", ".", "2026-02-01", "2026-02-01T10:00:00Z",
			`"4"`, "'true'", "!!str 4", "|\n  4", "<<"},
	} {
		for _, scalar := range scalars {
			if v := YAML([]byte("key: " + scalar + "\n")).Root().Get("key"); !v.Present() || v.node.kind != want {
				t.Errorf("%q is %s, want %s", scalar, dump(v.node), want)
			}
		}
	}
	for scalar, want := range map[string]int64{"010": 10, "0255": 255, "0o17": 15, "0x1F": 31, "2.0": 2, "1e2": 100, "-0": 0} {
		doc := YAML([]byte("key: " + scalar))
		if got := doc.Root().Get("key").Int(0, 255); got != want || !doc.Sound() {
			t.Errorf("%s reads as %d, want %d", scalar, got, want)
		}
	}
}

func TestYAML12TextThatYAMLv3Misreads(t *testing.T) {
	for source, want := range map[string]string{
		"%YAML 1.2\n---\nkey: no\n":           "no",
		"%YAML 1.1\n---\nkey: no\n":           "no",
		`key: "a\/b \ud83d\ude00"`:            "a/b 😀",
		`key: a\/b \ud83d\ude00`:              `a\/b \ud83d\ude00`,
		`key: "a\\/b"`:                        `a\/b`,
		"key: a\u2028b\u0085c":                "a\u2028b\u0085c",
		"key: \"\U000f0000 \\/ \\U000f0001\"": "\U000f0000 / \U000f0001",
		"\ufeffkey: >-\r\n  a\r\n  b\r\n":     "a b",
	} {
		if got, _ := YAML([]byte(source)).Root().Get("key").Raw(); got != want {
			t.Errorf("%q reads as %q, want %q", source, got, want)
		}
	}
}

func TestFaultsNameTheirLineAndCause(t *testing.T) {
	laughs := "a0: &a0 [x]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for _, c := range []struct {
		parse  func([]byte) *Document
		source string
		line   int
		cause  string
	}{
		{YAML, "", 0, "empty"},
		{YAML, "- a\n", 0, "must be a mapping"},
		{YAML, "other: 1\n", 0, `"key" is missing`},
		{YAML, "key: a\nkey: b\n", 2, "repeated"},
		{YAML, "key: a\n<<: {b: c}\n", 2, "unknown"},
		{YAML, "key: a\n---\nkey: b\n", 2, "second"},
		{YAML, "# note\nkey: 22\n", 2, "in quotes"},
		{YAML, "key: !!binary aGk=\n", 1, "tag"},
		{YAML, "key:\n\ta: b\n", 2, "tabs"},
		{YAML, "key: a\n# caf\xe9\n", 2, "UTF-8"},
		{YAML, "\xff\xfek\x00e\x00", 0, "UTF-16"},
		{YAML, "k\x00e\x00y\x00", 0, "UTF-16"},
		{YAML, "a:\u00a01\nkey: b\n", 2, "no-break space"},
		{YAML, "```yaml\nkey: b\n```\n", 0, "code fence"},
		{YAML, laughs, 2, "alias"},
		{YAML, "key: " + strings.Repeat("[", 40) + strings.Repeat("]", 40), 1, "nested"},
		{YAML, "key: " + strings.Repeat("[", 1<<20), 0, "not valid YAML"},
		{JSON, "{\n\"key\": \"a\",\n}", 3, "not valid JSON"},
		{JSON, "{\"key\": \"a\",\n\"key\": \"b\"}", 2, "repeated"},
		{JSON, "{\n\n\"key\": null}", 3, "not null"},
		{JSON, strings.Repeat("[", 40) + strings.Repeat("]", 40), 1, "nested"},
		{JSON, strings.Repeat("[", 1<<20), 1, "not valid JSON"},
	} {
		doc := c.parse([]byte(c.source))
		doc.Root().Get("key").Text()
		if faults := doc.Findings("", "", ""); len(faults) == 0 || faults[0].Line != c.line || !strings.Contains(faults[0].Detail, c.cause) {
			t.Errorf("%.40q gives %v; want %q on line %d", c.source, faults, c.cause, c.line)
		}
	}
}

const simpleSample = "# note\na: 1\nb:\n  c: \"x: y\"\n  d: []\n  e:\n\nf:\n  - one two\n  - g: http://x/#y\n    h:\n      - 0x1F\ni: né\n"

func TestUsualFilesTakeTheSimpleParser(t *testing.T) {
	if parseSimple(simpleSample) == nil {
		t.Error("the simple parser gave up")
	}
}

func FuzzSimpleParserAgreesWithYAMLv3(f *testing.F) {
	for _, seed := range []string{simpleSample, "a: b\n  c\n", "a:\n- b\n", "- a:\n  b: c\n", "a:\n  b\n", "a: \"\n", "a: b # c\n", "a:\n  - - b\n"} {
		f.Add(seed)
	}
	f.Fuzz(wantParsersToAgree)
}

// Random bytes seldom make nested blocks, so this makes files of whole lines.
func TestSimpleParserAgreesOnRandomLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 100_000 {
		source := ""
		for line := range 1 + random.IntN(5) {
			if line > 0 {
				source += pick("", "", "  ", "  ", "    ", " ", "   ")
			}
			source += pick("a:", "b:", "c: ", "d: ", "- ", "- e: ", "- f:", "#", "") +
				pick("", "", "", "x", "1", "[]", `"a #b"`, `""`, "x - y", "x:y", "x, [y]", "x#y", "...", "x ", "- x", "x\u00a0", "'x'") + "\n"
		}
		wantParsersToAgree(t, source)
	}
}

func wantParsersToAgree(t *testing.T, source string) {
	quick := parseSimple(source)
	if quick == nil || !utf8.ValidString(source) {
		return
	}
	doc := &Document{}
	if full := doc.parseYAML(source); !doc.Sound() || dump(full) != dump(quick) {
		t.Fatalf("%q\nsimple:  %s\nyaml.v3: %s %v", source, dump(quick), dump(full), doc.faults)
	}
}

func FuzzRefusalsSayWhy(f *testing.F) {
	for _, seed := range []string{simpleSample, `{"a": [1, true, null, {"b": "\u00e9"}]}`, "a: &x !!str b\nc: *x\n", "%YAML 1.2\n---\n? [a]\n: \"\\/\"\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, doc := range []*Document{YAML(data), JSON(data)} {
			if doc.Root().Present() != doc.Sound() {
				t.Fatalf("%q gives %s with the faults %v", data, dump(doc.root), doc.faults)
			}
		}
		if JSON(data).Sound() && !json.Valid([]byte(text.Clean(data))) {
			t.Fatalf("%q was taken for JSON", data)
		}
	})
}

func FuzzWrittenStringsReadBack(f *testing.F) {
	for _, seed := range []string{"plain", "no", "1.0", "1.0.0", "1e999", ".inf", "2026-02-01", "a: b # c", "\"\\\n\x00\u2028\ufeff😀", "0b" + strings.Repeat("1", 38), strings.Repeat("1", 39) + "a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if s == "" || !utf8.ValidString(s) {
			return
		}
		written := Map{"key", s, "list", []string{s}}.YAML()
		var theirs map[string]any
		err := yaml.Unmarshal(written, &theirs)
		if ours, _ := YAML(written).Root().Get("key").Raw(); ours != s || err != nil || theirs["key"] != s {
			t.Fatalf("%q was written as %q, and read as %q, and by yaml.v3 as %#v (%v)", s, written, ours, theirs["key"], err)
		}
	})
}
