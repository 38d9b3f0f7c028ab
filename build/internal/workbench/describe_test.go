package workbench

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/core/journal"
)

func TestDescribe(t *testing.T) {
	for want, args := range map[string][]string{
		"go test ./... -run 'A|B'":                   {"/usr/local/go/bin/go", "test", "./...", "-run", "A|B"},
		"sh ./check.sh <path>":                       {"sh", "/srv/my project/check.sh", "/data/two words"},
		"sh -c 'cc -I<path> x ><path>; cat <path>'":  {"sh", "-c", "cc -I/opt/include x >/dev/null;\ncat /etc/hosts"},
		"deploy <redacted> https://example.test/a/b": {"deploy", "--token", "two words", "https://example.test/a/b"},
		"env <redacted> make '--out=<path>'":         {"env", "API_TOKEN=fake", "make", "--out=/data/x"},
	} {
		if got := describe(args, "/srv/my project"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := describe([]string{"echo", strings.Repeat("é", 5000)}); len(got) > journal.MaxText || !utf8.ValidString(got) {
		t.Errorf("got %d bytes", len(got))
	}
}
