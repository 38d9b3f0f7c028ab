// Package mask takes credentials and private paths out of text before it
// becomes evidence.
//
// It covers the shapes for which a receipt is refused, and what those miss:
// assignments such as GITHUB_TOKEN=… and "password": "…", private-key blocks,
// user information in any URL, well-known token prefixes, and the values of
// secret environment variables. It is a net, not a proof: a secret with no
// name, no known shape and no variable passes through.
package mask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/credential"
	"github.com/reverify-dev/reverify/core/internal/order"
)

// Redacted stands in for a credential and its key. The key goes too, since
// "password=<redacted>" would itself look like a credential.
const Redacted = "<redacted>"

// Masker masks text. The zero value knows no environment and no paths. It is
// safe for concurrent use.
type Masker struct {
	secrets []string
	folders []folder
}

type folder struct{ path, placeholder string }

// New returns a Masker that also hides the secret values in environ, which has
// the form of os.Environ, and replaces each folder in paths with its
// placeholder. Of two nested folders the deeper wins.
func New(environ []string, paths map[string]string) *Masker {
	m := &Masker{}
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); isSecretVariable(name) {
			m.addSecret(strings.TrimSpace(value))
		}
	}
	for path, placeholder := range paths {
		// A root or a bare drive is the start of every path.
		if path = strings.TrimRight(path, `/\`); path == "" || strings.HasSuffix(path, ":") {
			continue
		}
		// Windows paths also turn up with slashes, and escaped inside JSON.
		for _, spelling := range []string{path, strings.ReplaceAll(path, `\`, "/"), strings.ReplaceAll(path, `\`, `\\`)} {
			m.folders = append(m.folders, folder{spelling, placeholder})
		}
	}
	order.Sort(m.folders, func(a, b folder) int {
		return cmp.Or(len(b.path)-len(a.path), cmp.Compare(a.path, b.path), cmp.Compare(a.placeholder, b.placeholder))
	})
	m.folders = slices.Compact(m.folders)
	return m
}

func isSecretVariable(name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL"},
		func(word string) bool { return strings.Contains(name, word) })
}

// addSecret passes over values such as MAX_TOKENS=4096 and KEYMAP=us, which are
// settings, and whose masking would riddle ordinary text.
func (m *Masker) addSecret(value string) {
	if len(value) < 4 || isPlainWord(value) || len(value) < 6 && strings.Trim(value, "0123456789") == "" {
		return
	}
	m.secrets = append(m.secrets, value)
	// Printing may change the line endings or the indentation of a long value.
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= 16 && line != value {
			m.secrets = append(m.secrets, line)
		}
	}
}

// Text returns s with credentials and known folders replaced, and whether that
// changed it. The result never has a shape for which a receipt is refused.
func (m *Masker) Text(s string) (masked string, changed bool) {
	masked = m.replaceFolders(redact(s, m.find(s)))
	if masked == s {
		return s, false
	}
	// A placeholder can complete a shape, as in "auth: <redacted>". Only text
	// made for the purpose keeps that up, and it forfeits the rest.
	for range 8 {
		spans := shapeSpans(nil, masked)
		if len(spans) == 0 {
			return masked, true
		}
		masked = redact(masked, spans)
	}
	return Redacted, true
}

// Within is Text cut to at most limit bytes, with "…" where it was cut. It
// masks first, so that no credential is cut out of recognition.
func (m *Masker) Within(s string, limit int) string {
	const more = "…"
	s, _ = m.Text(s)
	// Cutting can complete a shape, and masking that can lengthen the text again.
	for keep := limit - len(more); len(s) > limit; keep -= len(Redacted) {
		if keep <= 0 {
			return ""
		}
		s, _ = m.Text(strings.ToValidUTF8(s[:keep], "") + more)
	}
	return s
}

// find looks for everything in the original text: were the rules applied in
// turn, one could remove the key by which the next knows its value.
func (m *Masker) find(s string) []span {
	spans := shapeSpans(nil, s)
	spans = assignmentSpans(spans, s)
	spans = userInfoSpans(spans, s)
	spans = privateKeySpans(spans, s)
	spans = tokenSpans(spans, s)
	for _, secret := range m.secrets {
		for at := range occurrences(s, secret) {
			spans = append(spans, span{at, at + len(secret)})
		}
	}
	return spans
}

// span is the bytes of a text from start up to end.
type span struct{ start, end int }

// redact replaces each group of touching spans with one placeholder.
func redact(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	order.Sort(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for i, sp := range spans {
		if i == 0 || sp.start > done {
			out.WriteString(s[done:sp.start])
			out.WriteString(Redacted)
		}
		done = max(done, sp.end)
	}
	out.WriteString(s[done:])
	return out.String()
}

// replaceFolders takes whole names only: /tmp is in neither /var/tmp nor /tmpfs.
func (m *Masker) replaceFolders(s string) string {
	type hit struct {
		span
		placeholder string
	}
	var hits []hit
	for _, f := range m.folders {
		for at := range occurrences(s, f.path) {
			if end := at + len(f.path); startsPath(s, at) && endsName(s, end) {
				hits = append(hits, hit{span{at, end}, f.placeholder})
			}
		}
	}
	if len(hits) == 0 {
		return s
	}
	order.Sort(hits, func(a, b hit) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, h := range hits {
		if h.start >= done {
			out.WriteString(s[done:h.start])
			out.WriteString(h.placeholder)
			done = h.end
		}
	}
	return out.String() + s[done:]
}

func startsPath(s string, at int) bool {
	if at == 0 || !credential.IsWord(s[at-1]) {
		return at == 0 || s[at-1] != '.' && s[at-1] != '~'
	}
	// A letter may be the end of "\n" in JSON, of a flag such as -I, or of a colour.
	before := s[max(0, at-16):at]
	lead := strings.TrimRight(before[:len(before)-1], "0123456789;")
	return strings.HasSuffix(lead, `\`) || strings.HasSuffix(lead, " -") || strings.HasSuffix(lead, "\x1b[")
}

func endsName(s string, at int) bool {
	if at < len(s) && s[at] == '.' {
		at++ // a full stop, unless the name goes on
	}
	return at == len(s) || !credential.IsWord(s[at]) && s[at] != '-'
}
