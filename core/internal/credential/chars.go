package credential

import "unicode/utf8"

// IsWord reports whether c is an ASCII letter, a digit or an underscore.
func IsWord(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_'
}

// SpaceAt is the size in bytes of the JavaScript whitespace character at s[at],
// or 0 if there is none.
func SpaceAt(s string, at int) int {
	if c := s[at]; c == ' ' || '\t' <= c && c <= '\r' {
		return 1
	} else if c < utf8.RuneSelf {
		return 0
	}
	switch r, size := utf8.DecodeRuneInString(s[at:]); {
	case 0x2000 <= r && r <= 0x200A, r == 0xA0, r == 0x1680, r == 0x2028, r == 0x2029,
		r == 0x202F, r == 0x205F, r == 0x3000, r == 0xFEFF:
		return size
	}
	return 0
}

func skipSpace(s string, at int) int {
	for at < len(s) {
		size := SpaceAt(s, at)
		if size == 0 {
			break
		}
		at += size
	}
	return at
}

// hasPrefix folds ASCII only: strings.EqualFold would take U+212A for "k".
func hasPrefix(s, lower string) bool {
	if len(s) < len(lower) {
		return false
	}
	for i := range len(lower) {
		c := s[i]
		if 'A' <= c && c <= 'Z' {
			c |= 0x20
		}
		if c != lower[i] {
			return false
		}
	}
	return true
}

func hasSuffix(s, lower string) bool {
	return len(s) >= len(lower) && hasPrefix(s[len(s)-len(lower):], lower)
}
