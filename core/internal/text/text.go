// Package text holds what recipes, records and installation manifests agree
// on about text: how a file is decoded, and what a slug, a version, a time or
// a path looks like.
package text

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Clean is a file as it is parsed, never as it is hashed: without a leading
// byte order mark, with LF for CRLF, and with U+FFFD for what is not UTF-8.
func Clean(data []byte) string {
	clean := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	if utf8.ValidString(clean) {
		return clean
	}
	return strings.ToValidUTF8(clean, "\ufffd")
}

// EncodingFault says why data is not UTF-8 text and on which line, or gives "".
func EncodingFault(data []byte) (line int, fault string) {
	if isUTF16(data) {
		return 0, "the file is UTF-16, and must be UTF-8"
	}
	if utf8.Valid(data) {
		return 0, ""
	}
	for content := range bytes.Lines(data) {
		if line++; !utf8.Valid(content) {
			break
		}
	}
	return line, "the file is not valid UTF-8; it may be in an older encoding such as Windows-1252"
}

// isUTF16 knows the encoding by its mark, or by two leading ASCII characters.
func isUTF16(b []byte) bool {
	if bytes.HasPrefix(b, []byte{0xff, 0xfe}) || bytes.HasPrefix(b, []byte{0xfe, 0xff}) {
		return true
	}
	return len(b) >= 4 && (b[0] == 0) != (b[1] == 0) && (b[0] == 0) == (b[2] == 0) && (b[1] == 0) == (b[3] == 0)
}

// AsLF gives data with every line ending as LF.
func AsLF(data []byte) []byte {
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// AsCRLF gives data with every line ending as CRLF.
func AsCRLF(data []byte) []byte { return bytes.ReplaceAll(AsLF(data), []byte("\n"), []byte("\r\n")) }

// IsSpace is JavaScript's idea of white space, in which the formats were defined.
func IsSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || '\t' <= r && r <= '\r'
	}
	return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r)
}

// Trim drops white space at both ends.
func Trim(s string) string { return TrimRight(TrimLeft(s)) }

// TrimLeft drops leading white space.
func TrimLeft(s string) string { return strings.TrimLeftFunc(s, IsSpace) }

// TrimRight drops trailing white space.
func TrimRight(s string) string { return strings.TrimRightFunc(s, IsSpace) }

// CutSpace drops leading white space, and reports whether there was any.
func CutSpace(s string) (rest string, found bool) {
	rest = TrimLeft(s)
	return rest, len(rest) < len(s)
}

// CutDigits splits s after its leading ASCII digits.
func CutDigits(s string) (digits, rest string) {
	end := 0
	for end < len(s) && IsDigit(s[end]) {
		end++
	}
	return s[:end], s[end:]
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsAlphanumeric reports whether c is an ASCII letter or digit.
func IsAlphanumeric(c byte) bool { return IsLetter(c) || IsDigit(c) }

// Any reports whether some byte of s passes the test.
func Any(s string, test func(byte) bool) bool {
	for i := range len(s) {
		if test(s[i]) {
			return true
		}
	}
	return false
}

// MadeOf reports whether s is not empty, and every byte of it passes the test.
func MadeOf(s string, test func(byte) bool) bool {
	for i := range len(s) {
		if !test(s[i]) {
			return false
		}
	}
	return s != ""
}

// Length counts UTF-16 code units, as the formats' length limits do.
func Length(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// Quote shows someone's text in a finding, cut short if it is long.
func Quote(s string) string {
	const most = 120
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most], "") + "…"
	}
	return strconv.Quote(s)
}
