package shortcode

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func show(pieces []Piece) string {
	var out strings.Builder
	for _, piece := range pieces {
		if out.Write(piece.Text); piece.Call != nil {
			fmt.Fprintf(&out, "«%s@%d %q %v %s»", piece.Call.Name, piece.Call.Line, piece.Call.Positional, piece.Call.Named, show(piece.Call.Inner))
		}
	}
	return out.String()
}

func TestSplit(t *testing.T) {
	for source, want := range map[string]string{
		"a\n{{< x 1 \"b >}} c\" k=`v` >}}z":    `a` + "\n" + `«x@2 ["1" "b >}} c"] map[k:v] »z`,
		"{{<x>}}in{{% y /%}}{{</x>}}":          `«x@1 [] map[] in«y@1 [] map[] »»`,
		"{{< x >}}{{< x >}}b{{< /x >}}":        `«x@1 [] map[] »«x@1 [] map[] b»`,
		"`{{< x >}}`\n```\n{{< x >}}\n```\n":   "`{{< x >}}`\n```\n{{< x >}}\n```\n",
		"{{</* x */>}} `{{%/* y \"a\" */%}}`":  "{{< x >}} `{{% y \"a\" %}}`",
		"{{ not one }} [`a`]({{< ref a >}}) {": "{{ not one }} [`a`](«ref@1 [\"a\"] map[] ») {",
	} {
		if pieces, err := Split([]byte(source)); err != nil || show(pieces) != want {
			t.Errorf("Split(%q) = %s, %v; want %s", source, show(pieces), err, want)
		}
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	deep := strings.Repeat("{{< x >}}", 50) + strings.Repeat("{{< /x >}}", 50)
	for _, source := range []string{"{{< x", "{{< >}}", "{{< x \"a >}}", "{{< /x >}}", deep} {
		_, err := Split([]byte("\n\n" + source))
		if placed, ok := errors.AsType[*Error](err); !ok || placed.Line != 3 {
			t.Errorf("Split(%q): got %v, want a fault on line 3", source, err)
		}
	}
}

// A text is refused at one of its lines, or else it loses nothing but its calls.
func FuzzSplit(f *testing.F) {
	f.Add([]byte("a {{< x k=\"v\" >}}b{{< /x >}} `{{< y >}}` {{</* z */>}}"))
	f.Fuzz(func(t *testing.T, source []byte) {
		pieces, err := Split(source)
		if placed, ok := errors.AsType[*Error](err); ok {
			if placed.Line < 1 || placed.Line > bytes.Count(source, []byte("\n"))+1 {
				t.Fatalf("%q is refused at line %d", source, placed.Line)
			}
			return
		}
		before, _, _ := bytes.Cut(source, []byte("{{"))
		if shown := show(pieces); !strings.HasPrefix(shown, string(before)) || !strings.Contains(shown, "«") && !bytes.Contains(source, []byte("/*")) && shown != string(source) {
			t.Fatalf("%q became %q", source, shown)
		}
	})
}
