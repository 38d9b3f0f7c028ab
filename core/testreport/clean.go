package testreport

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/core/internal/credential"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/mask"
	"github.com/reverify-dev/reverify/core/receipt"
)

const escape = 0x1b

// Text makes a name or a command fit for a receipt: one line of bounded length,
// with no colour, credential or path of a machine. It may come out empty.
func (p Project) Text(text string) string {
	text = p.mask(printable(text[:min(len(text), maxMessage)]))
	text = p.replacePaths(strings.ReplaceAll(text, "\n", " "), false)
	return p.fit(text, receipt.MaxTextLength)
}

func (p Project) mask(text string) string {
	masker := p.Masker
	if masker == nil {
		masker = &mask.Masker{}
	}
	text, _ = masker.Text(text)
	return text
}

// fit shortens masked text. Any edit can give text a credential's shape, so it checks again.
func (p Project) fit(text string, units int) string {
	for text = shorten(text, units); credential.Shaped(text); units -= len(mask.Redacted) {
		text = shorten(p.mask(text), max(units, 0))
	}
	return strings.TrimSpace(text)
}

// shorten cuts to a number of UTF-16 code units, between characters.
func shorten(text string, units int) string {
	if len(text) <= units {
		return text
	}
	return strings.ToValidUTF8(jsjson.FirstUnits(text, units), "")
}

// printable removes terminal sequences and control characters, but for line feeds.
func printable(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '#' }) {
		return text
	}
	text = strings.ReplaceAll(text, "#x1B[", "\x1b[") // so pytest writes an escape
	out := make([]byte, 0, len(text))
	for text != "" {
		r, size := jsjson.DecodeRune(text)
		switch text = text[size:]; {
		case r == escape:
			text = text[max(colourLength(text), linkLength(text)):]
		case r == '\n' || r == '\u2028' || r == '\u2029':
			out = append(out, '\n')
		case r == '\t':
			out = append(out, ' ')
		case !unicode.IsControl(r) && r != '\ufeff' && !unicode.Is(unicode.Bidi_Control, r):
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

// colourLength measures a sequence such as "[31m" that follows an escape.
func colourLength(text string) int {
	if strings.HasPrefix(text, "(B") {
		return len("(B")
	}
	if text, ok := strings.CutPrefix(text, "["); ok {
		if rest := strings.TrimLeft(text, digits+";:?"); rest != "" && 'a' <= rest[0]|0x20 && rest[0]|0x20 <= 'z' {
			return len(text) - len(rest) + 2
		}
	}
	return 0
}

// linkLength measures the sequence, for a link or a window's title, that follows an escape.
func linkLength(text string) int {
	if !strings.HasPrefix(text, "]") {
		return 0
	}
	end := strings.IndexAny(text, "\a\x1b\n")
	if end >= 0 && strings.HasPrefix(text[end:], "\x1b\\") {
		return end + 2
	}
	return max(end, 0)
}

type placeholder struct {
	pattern *regexp.Regexp
	with    string
}

var guid = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
})

func withoutGUIDs(text string) string {
	if strings.Count(text, "-") < 4 {
		return text
	}
	return guid().ReplaceAllString(text, "<guid>")
}

// volatile matches what differs between two failures that are the same.
var volatile = sync.OnceValue(func() []placeholder {
	const clock = `\d\d:\d\d:\d\d([.,]\d+)?(Z| ?[+-]\d\d:?\d\d)?( (UTC|GMT)\b)?( m=\+[\d.]+)?`
	return []placeholder{
		{regexp.MustCompile(`\b0[xX][[:xdigit:]]{6,}\b`), "<address>"},
		{regexp.MustCompile(`([\w;]@)[0-9a-f]{6,8}\b`), "$1<address>"},
		{regexp.MustCompile(`\b(\d{4}[-/]\d\d[-/]\d\d[T ])?` + clock + `|\b\d{4}-\d\d-\d\dT\d\d:\d\dZ?`), "<time>"},
		{regexp.MustCompile(`\b(\d+h)?(\d+m)?\d+([.,]\d+)?(s| ?(ns|µs|us|ms|secs?|seconds?|milliseconds?))\b|\b\d+[.,]\d+ s\b`), "<duration>"},
		{regexp.MustCompile(`(localhost|127\.0\.0\.1|\[::1\]):\d{5}\b`), "$1:<port>"},
	}
})

var leadingPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(<path>|\S+\.\w+:\d+(:\d+)?):(\s+|$)`) })

// signature finds the first line that says what went wrong, and takes out of
// it what would differ next time.
func (p Project) signature(a attempt) string {
	// Masking comes first, since a secret may span lines or hold a path.
	for line := range strings.Lines(p.mask(printable(a.message[:min(len(a.message), 2*maxMessage)]))) {
		line = p.replacePaths(strings.TrimSpace(line), true)
		if line = leadingPlace().ReplaceAllString(line, ""); isFiller(line) {
			continue
		}
		if strings.ContainsAny(line, digits) {
			line = withoutGUIDs(line)
			for _, v := range volatile() {
				line = v.pattern.ReplaceAllString(line, v.with)
			}
		}
		if line = p.fit(strings.Join(strings.Fields(line), " "), receipt.MaxTextLength); line != "" {
			return line
		}
	}
	switch a.status {
	case receipt.TestTimedOut:
		return "the test timed out"
	case receipt.TestBroken:
		return "the test did not run to its end"
	}
	return "the test failed with no message"
}

// isFiller recognises the lines with which tools frame a failure.
func isFiller(line string) bool {
	for _, prefix := range []string{"=== ", "--- FAIL", "--- PASS", "--- SKIP", "# ", "● ", "Error Trace:", "(in test file ", "Traceback (most", "exit status "} {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	isGoSummary := strings.HasPrefix(line, "FAIL ") && strings.HasSuffix(line, "s") && len(strings.Fields(line)) == 3
	return line == "" || line == "PASS" || line == "FAIL" || isGoSummary
}
