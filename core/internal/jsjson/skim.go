package jsjson

import (
	"bytes"
	"iter"
)

// TopKeys yields each key of the first object in data, with the bytes after
// its colon. It checks no syntax, so it serves to recognise a damaged file.
func TopKeys(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		var last []byte
		for at, depth := 0, 0; at < len(data); at++ {
			switch data[at] {
			case '{', '[':
				depth++
			case '}', ']':
				if depth--; depth <= 0 {
					return
				}
			case '"':
				end := closingQuote(data, at+1)
				last, at = data[at+1:end], end
			case ':':
				if depth == 1 && last != nil && !yield(Unescape(string(last)), data[at+1:]) {
					return
				}
				last = nil
			}
		}
	}
}

func closingQuote(data []byte, at int) int {
	for {
		next := bytes.IndexByte(data[at:], '"')
		if next < 0 {
			return len(data)
		}
		backslashes := 0
		for backslashes < next && data[at+next-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at + next
		}
		at += next + 1
	}
}
