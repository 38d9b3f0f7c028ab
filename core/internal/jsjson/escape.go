package jsjson

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// plainPrefix counts the bytes before the first quote, backslash, control
// character or stop byte. Strings are most of any document, so it takes eight
// bytes at a step.
func plainPrefix(s string, stop byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	if len(s) < 8 {
		at := 0
		for at < len(s) && s[at] >= ' ' && s[at] != '"' && s[at] != '\\' && s[at] != stop {
			at++
		}
		return at
	}
	for at := 0; ; at = min(at+8, len(s)-8) { // the last step overlaps the one before
		b := s[at : at+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		quote, backslash, stopped := word^(ones*'"'), word^(ones*'\\'), word^(ones*uint64(stop))
		// The lowest high bit of (x - ones*n) &^ x marks x's first byte below n.
		if found := ((word-ones*' ')&^word | (quote-ones)&^quote | (backslash-ones)&^backslash | (stopped-ones)&^stopped) & highs; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
		if at+8 == len(s) {
			return len(s)
		}
	}
}

// escapeAt reads the escape that starts s. Its size is 0 if there is none.
func escapeAt(s string) (unit rune, size int) {
	if len(s) < 2 || s[0] != '\\' {
		return 0, 0
	}
	if i := strings.IndexByte(`"\/bfnrt`, s[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2
	}
	if s[1] == 'u' && len(s) >= 6 {
		if number, err := strconv.ParseUint(s[2:6], 16, 16); err == nil {
			return rune(number), 6
		}
	}
	return 0, 0
}

// Unescape replaces the JSON escapes in any text, and keeps all else.
func Unescape(text string) string { return string(appendUnescaped(make([]byte, 0, len(text)), text)) }

func appendUnescaped(out []byte, text string) []byte {
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 {
			return append(out, text...)
		}
		out = append(out, text[:at]...)
		r, size := escapeAt(text[at:])
		if size == 0 {
			r, size = '\\', 1
		}
		text = text[at+size:]
		if utf16.IsSurrogate(r) {
			low, size := escapeAt(text)
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				r, text = pair, text[size:]
			}
		}
		out = appendRune(out, r)
	}
}
