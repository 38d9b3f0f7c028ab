package shape

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// yaml.v3 scans by the rules of YAML 1.1. It refuses a "%YAML 1.2" directive
// and two of JSON's escapes, and takes three characters for line breaks that
// 1.2 does not. Each of these is swapped for a private-use character before
// parsing, and put back afterwards.

// standIns maps each private-use character to the text that it stands for.
type standIns map[rune]meaning

type meaning struct{ written, inDoubleQuotes string }

const (
	firstStandIn = '\U000f0000'
	lastStandIn  = '\U0010fffd'
)

func asYAML11(source string) (string, standIns) {
	source = lowerDirective(source)
	if !strings.ContainsAny(source, "\\\u0085\u2028\u2029") {
		return source, nil
	}
	var out strings.Builder
	table, assigned := standIns{}, map[meaning]rune{}
	for source != "" {
		m, needed := nextMeaning(source)
		source = source[len(m.written):]
		if _, known := assigned[m]; needed && !known && firstStandIn+len(table) <= lastStandIn {
			assigned[m] = firstStandIn + rune(len(table))
			table[assigned[m]] = m
		}
		if standIn, known := assigned[m]; known {
			out.WriteRune(standIn)
		} else {
			out.WriteString(m.written)
		}
	}
	return out.String(), table
}

// nextMeaning cuts one character or escape from s, and reports whether it
// needs a stand-in. One that could be mistaken for a stand-in needs one too.
func nextMeaning(s string) (m meaning, needed bool) {
	r, size := utf8.DecodeRuneInString(s)
	high, low, long := escaped(s, `\u`, 4), escaped(s[min(6, len(s)):], `\u`, 4), escaped(s, `\U`, 8)
	switch {
	case strings.HasPrefix(s, `\\`):
		return meaning{written: s[:2]}, false
	case strings.HasPrefix(s, `\/`):
		return meaning{s[:2], "/"}, true
	case utf16.DecodeRune(high, low) != utf8.RuneError:
		return meaning{s[:12], string(utf16.DecodeRune(high, low))}, true
	case firstStandIn <= long && long <= lastStandIn:
		return meaning{s[:10], string(long)}, true
	}
	return meaning{s[:size], s[:size]}, r == '\u0085' || r == '\u2028' || r == '\u2029' || r >= firstStandIn
}

// escaped is the value of a leading escape such as \u00e9, or 0.
func escaped(s, prefix string, digits int) rune {
	if !strings.HasPrefix(s, prefix) || len(s) < len(prefix)+digits {
		return 0
	}
	n, _ := strconv.ParseUint(s[len(prefix):len(prefix)+digits], 16, 31)
	return rune(n)
}

func (table standIns) restore(s string, doubleQuoted bool) string {
	if len(table) == 0 {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		switch m, stands := table[r]; {
		case !stands:
			out.WriteRune(r)
		case doubleQuoted:
			out.WriteString(m.inDoubleQuotes)
		default:
			out.WriteString(m.written)
		}
	}
	return out.String()
}

func lowerDirective(source string) string {
	offset := 0
	for line := range strings.Lines(source) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == "%YAML" && fields[1] == "1.2" {
			return source[:offset] + strings.Replace(source[offset:], "1.2", "1.1", 1)
		} else if len(fields) > 0 && fields[0][0] != '#' && fields[0][0] != '%' {
			break
		}
		offset += len(line)
	}
	return source
}
