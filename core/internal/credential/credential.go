// Package credential finds the five shapes of text for which a receipt is
// refused: an assignment, a flag, a bearer token, a provider's token and a URL
// with a password.
//
// The shapes belong to the receipt format and cannot be tuned. They are defined
// on JavaScript strings, so text here is WTF-8, lengths count UTF-16 code
// units, and only ASCII letters match in either case.
package credential

import (
	"iter"
	"strings"
)

// Match is the least text that has one of the shapes, as byte offsets. For a
// URL it is the user information alone.
type Match struct {
	Start, End int
	// Open is set when the credential may go on past End.
	Open bool
}

// Shaped reports whether s holds any of the five shapes.
func Shaped(s string) bool {
	_, _, found := next(s, 0)
	return found
}

// Matches yields every match in s by where it starts. Matches may overlap.
func Matches(s string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for at := 0; ; {
			match, resume, found := next(s, at)
			if !found || !yield(match) {
				return
			}
			at = resume
		}
	}
}

var (
	assignmentKeys = []string{"apikey", "api_key", "api-key", "accesstoken", "access_token", "access-token",
		"auth", "authorization", "password", "secret"}
	flagKeys = []string{"apikey", "api_key", "api-key", "token", "password", "secret"}
)

// next scans from at, which must not be inside a word. It is linear: whatever a
// shape reads ahead is of fixed length, or is a run that cannot hold the start
// of the same shape.
func next(s string, at int) (match Match, resume int, found bool) {
	for at < len(s) {
		start := at
		at++
		switch c := s[start]; {
		case IsWord(c):
			for at < len(s) && IsWord(s[at]) {
				at++
			}
			match, found = atWord(s, start, at)
		case c == '-':
			match, found = flag(s, start)
		case c == ':':
			match, found = urlPassword(s, start)
		}
		if found {
			return match, at, true
		}
	}
	return Match{}, at, false
}

// atWord tries the shapes that begin with the whole word s[start:end].
func atWord(s string, start, end int) (Match, bool) {
	if end-start < len("api") {
		return Match{}, false
	}
	switch s[start] | 0x20 {
	case 'a':
		if word := s[start:end]; len(word) == 20 && hasPrefix(word, "akia") && !strings.Contains(word, "_") {
			return Match{Start: start, End: end}, true
		}
		return assignment(s, start)
	case 'p', 's':
		return assignment(s, start)
	case 'b':
		return bearer(s, start)
	case 'g':
		word := s[start:end]
		return Match{Start: start, End: end}, len(word) >= 24 && hasPrefix(word, "gh") && word[3] == '_' &&
			strings.IndexByte("pousrPOUSR", word[2]) >= 0 && !strings.Contains(word[4:], "_")
	}
	return Match{}, false
}

func assignment(s string, start int) (Match, bool) {
	for _, key := range assignmentKeys {
		if !hasPrefix(s[start:], key) {
			continue
		}
		if at := skipSpace(s, start+len(key)); at < len(s) && (s[at] == ':' || s[at] == '=') {
			end, ok := fourUnits(s, skipSpace(s, at+1), `,}"'`)
			return Match{start, end, true}, ok
		}
	}
	return Match{}, false
}

func flag(s string, start int) (Match, bool) {
	if !strings.HasPrefix(s[start:], "--") {
		return Match{}, false
	}
	for _, key := range flagKeys {
		if !hasPrefix(s[start+2:], key) {
			continue
		}
		keyEnd := start + 2 + len(key)
		value := skipSpace(s, keyEnd)
		if strings.HasPrefix(s[keyEnd:], "=") {
			value++
		}
		end, ok := fourUnits(s, value, "")
		return Match{start, end, true}, ok && value > keyEnd
	}
	return Match{}, false
}

func bearer(s string, start int) (Match, bool) {
	const key, length = "bearer", 10
	if !hasPrefix(s[start:], key) {
		return Match{}, false
	}
	value := skipSpace(s, start+len(key))
	if value == start+len(key) || value+length > len(s) {
		return Match{}, false
	}
	for i := value; i < value+length; i++ {
		if !IsWord(s[i]) && s[i] != '.' && s[i] != '-' {
			return Match{}, false
		}
	}
	return Match{start, value + length, true}, true
}

// urlPassword tries the colon at s[colon] as the one in "https://".
func urlPassword(s string, colon int) (Match, bool) {
	if !strings.HasPrefix(s[colon:], "://") || !hasSuffix(s[:colon], "http") && !hasSuffix(s[:colon], "https") {
		return Match{}, false
	}
	start := colon + len("://")
	end := start
	for end < len(s) && s[end] != '/' && s[end] != '@' && SpaceAt(s, end) == 0 {
		end++
	}
	return Match{Start: start, End: end},
		end < len(s) && s[end] == '@' && end-start >= 3 && strings.Contains(s[start+1:end-1], ":")
}

// fourUnits steps over four code units, none of them whitespace or in barred.
func fourUnits(s string, at int, barred string) (end int, ok bool) {
	for units := 0; units < 4; units++ {
		if at == len(s) || SpaceAt(s, at) > 0 || strings.IndexByte(barred, s[at]) >= 0 {
			return at, false
		}
		if s[at] >= 0xF0 {
			units++ // a surrogate pair
		}
		for at++; at < len(s) && s[at]&0xC0 == 0x80; {
			at++
		}
	}
	return at, true
}
