package shape

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// Map is a mapping to be written in order: each key, then its value. A value
// is a string ("" is written as null), an int, a *int, a Map (nil is null), a
// []string or a []Map.
type Map []any

// YAML writes the mapping in block style.
func (m Map) YAML() []byte {
	var out strings.Builder
	m.write(&out, "", "")
	return []byte(out.String())
}

func (m Map) write(out *strings.Builder, first, indent string) {
	for i := 0; i < len(m); i += 2 {
		out.WriteString(first + m[i].(string) + ":")
		writeValue(out, m[i+1], indent+"  ")
		first = indent
	}
}

func writeValue(out *strings.Builder, value any, indent string) {
	open := func(length int, ifEmpty string) {
		if length == 0 {
			out.WriteString(ifEmpty)
		}
		out.WriteByte('\n')
	}
	switch value := value.(type) {
	case string:
		out.WriteString(" " + Scalar(value) + "\n")
	case int:
		out.WriteString(" " + strconv.Itoa(value) + "\n")
	case *int:
		if value == nil {
			writeValue(out, "", indent)
		} else {
			writeValue(out, *value, indent)
		}
	case Map:
		open(len(value), " null")
		value.write(out, indent, indent)
	case []string:
		open(len(value), " []")
		for _, item := range value {
			out.WriteString(indent + "- " + Scalar(item) + "\n")
		}
	case []Map:
		open(len(value), " []")
		for _, item := range value {
			item.write(out, indent+"- ", indent+"  ")
		}
	}
}

// Scalar writes a string so that readers of YAML 1.1 and 1.2 alike get it
// back: bare where that is plainly safe, and else quoted. "" is null.
func Scalar(s string) string {
	switch strings.ToLower(s) {
	case "":
		return "null"
	case "y", "n", "yes", "no", "on", "off":
		return Quote(s)
	}
	simple := text.MadeOf(s, func(c byte) bool { return text.IsAlphanumeric(c) || strings.IndexByte("._/-", c) >= 0 })
	isWord := text.IsLetter(s[0]) || s[0] == '/' || len(s) > 1 && s[0] == '.' && text.IsLetter(s[1])
	isHash := len(s) >= 40 && text.IsHex(s, len(s)) && !strings.HasPrefix(s, "0b")
	if simple && plainKind(s) == str && (isWord || isHash || text.IsSemver(s) && strings.Trim(s, "0123456789.") == "") {
		return s
	}
	return Quote(s)
}

// Quote writes a string in double quotes, with only the escapes that JSON,
// YAML and TOML have in common.
func Quote(s string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case r < ' ', 0x7f <= r && r <= 0x9f, r == 0x2028, r == 0x2029, r == 0xfeff, r == 0xfffe, r == 0xffff:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String() + `"`
}
