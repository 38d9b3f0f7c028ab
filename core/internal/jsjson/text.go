package jsjson

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode returns a file's text. It takes UTF-8, with or without a byte order
// mark, and UTF-16 with one. With an [*Error] for malformed bytes it still
// returns the text, in which U+FFFD stands for them.
func Decode(data []byte) (string, error) {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return decodeUTF16(data[2:], 1)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return decodeUTF16(data[2:], 0)
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	if len(text) >= 4 && (text[0] == 0) != (text[1] == 0) && (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0) {
		return strings.ToValidUTF8(text, "\ufffd"), &Error{Line: 1, Reason: "it seems to be UTF-16 with no byte order mark; save it as UTF-8"}
	}
	if utf8.ValidString(text) {
		return text, nil
	}
	at := 0
	for r, size := utf8.DecodeRuneInString(text); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRuneInString(text[at:]) {
		at += size
	}
	return strings.ToValidUTF8(text, "\ufffd"), &Error{Line: lineAt(text, at), Reason: "it is not valid UTF-8; save it as UTF-8"}
}

func decodeUTF16(data []byte, high int) (string, error) {
	unit := func(at int) rune {
		if at+1 >= len(data) {
			return 0xdc00 // half a unit is as malformed as a lone surrogate
		}
		return rune(data[at+high])<<8 | rune(data[at+1-high])
	}
	var fault error
	out := make([]byte, 0, len(data)/2)
	for at := 0; at < len(data); at += 2 {
		r := unit(at)
		if utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, unit(at+2)); r != utf8.RuneError && at+3 < len(data) {
				at += 2
			} else if r = utf8.RuneError; fault == nil {
				fault = &Error{Line: 1 + bytes.Count(out, []byte{'\n'}), Reason: "it is malformed UTF-16; save it as UTF-8"}
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return string(out), fault
}

// surrogateLead starts the three bytes of every lone surrogate, and of some
// Hangul syllables.
const surrogateLead = 0xed

// DecodeRune is utf8.DecodeRuneInString that also reads a lone surrogate.
func DecodeRune(s string) (r rune, size int) {
	if len(s) >= 3 && s[0] == surrogateLead && s[1]&0xe0 == 0xa0 && s[2]&0xc0 == 0x80 {
		return 0xd000 | rune(s[1]&0x3f)<<6 | rune(s[2]&0x3f), 3
	}
	return utf8.DecodeRuneInString(s)
}

func appendRune(out []byte, r rune) []byte {
	if utf16.IsSurrogate(r) {
		return append(out, surrogateLead, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
	}
	return utf8.AppendRune(out, r)
}

// WellFormed replaces each lone surrogate by U+FFFD, which gives UTF-8.
func WellFormed(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	out := make([]byte, 0, len(s))
	for s != "" {
		r, size := DecodeRune(s)
		out, s = utf8.AppendRune(out, r), s[size:]
	}
	return string(out)
}

// Length counts UTF-16 code units.
func Length(s string) int {
	units := 0
	for i := range len(s) {
		if s[i]&0xc0 != 0x80 {
			units++
		}
		if s[i] >= 0xf0 {
			units++
		}
	}
	return units
}

// FirstUnits is the first n code units of s. It may cut a pair in two.
func FirstUnits(s string, n int) string {
	at := 0
	for ; n > 0 && at < len(s); n-- {
		r, size := DecodeRune(s[at:])
		if r > 0xffff {
			if n--; n == 0 {
				high, _ := utf16.EncodeRune(r)
				return string(appendRune([]byte(s[:at]), high))
			}
		}
		at += size
	}
	return s[:at]
}

// IsBlank reports whether s is empty or holds only JavaScript's white space.
func IsBlank(s string) bool {
	if s != "" && ' ' < s[0] && s[0] < utf8.RuneSelf {
		return false
	}
	for _, r := range s {
		if (r < 0x2000 || r > 0x200a) && !strings.ContainsRune("\t\n\v\f\r \u00a0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff", r) {
			return false
		}
	}
	return true
}

// Compare orders strings by their UTF-16 code units.
func Compare(a, b string) int {
	at := 0
	for at < len(a) && at < len(b) && a[at] == b[at] {
		at++
	}
	if at == len(a) || at == len(b) {
		return cmp.Compare(len(a), len(b))
	}
	if a[at] < utf8.RuneSelf || b[at] < utf8.RuneSelf {
		return cmp.Compare(a[at], b[at])
	}
	for at > 0 && !utf8.RuneStart(a[at]) {
		at--
	}
	return cmp.Or(cmp.Compare(leadingUnits(a[at:]), leadingUnits(b[at:])), strings.Compare(a, b))
}

// leadingUnits packs the first two code units of s, with 0 for a missing one.
// Two are enough, since a pair and a lone surrogate can share only the first.
func leadingUnits(s string) uint32 {
	first, size := DecodeRune(s)
	var second rune
	if first > 0xffff {
		first, second = utf16.EncodeRune(first)
	} else if size < len(s) {
		if second, _ = DecodeRune(s[size:]); second > 0xffff {
			second, _ = utf16.EncodeRune(second)
		}
	}
	return uint32(first)<<16 | uint32(second)
}

// SortedSet returns the strings in code-unit order, without repeats.
func SortedSet(list []string) []string {
	set := append([]string{}, list...)
	slices.SortFunc(set, Compare)
	return slices.Compact(set)
}
