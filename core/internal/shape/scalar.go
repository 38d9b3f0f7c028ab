package shape

import (
	"math"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// plainKind types an unquoted scalar by YAML 1.2's core schema. yaml.v3 would
// make a time of 2026-02-01 and a number of 1_000.
func plainKind(s string) kind {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return boolean
	case ".nan", ".NaN", ".NAN":
		return number
	}
	if _, _, ok := cutBase(s); ok || isDecimal(cutSign(s)) {
		return number
	}
	return str
}

func cutSign(s string) string {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[1:]
	}
	return s
}

func cutBase(s string) (digits string, base int, ok bool) {
	if digits, found := strings.CutPrefix(s, "0o"); found {
		return digits, 8, text.MadeOf(digits, func(c byte) bool { return '0' <= c && c <= '7' })
	}
	digits, found := strings.CutPrefix(s, "0x")
	return digits, 16, found && text.MadeOf(digits, func(c byte) bool { return text.IsDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' })
}

func isDecimal(s string) bool {
	if s == ".inf" || s == ".Inf" || s == ".INF" {
		return true
	}
	whole, s := text.CutDigits(s)
	fraction := ""
	if rest, found := strings.CutPrefix(s, "."); found {
		fraction, s = text.CutDigits(rest)
	}
	if whole == "" && fraction == "" {
		return false
	}
	return s == "" || s[0]|0x20 == 'e' && text.MadeOf(cutSign(s[1:]), text.IsDigit)
}

// numberValue is the value of a scalar of kind number, or NaN if it has no
// finite one.
func numberValue(s string) float64 {
	if digits, base, ok := cutBase(s); ok {
		if n, err := strconv.ParseUint(digits, base, 64); err == nil {
			return float64(n)
		}
	} else if n, err := strconv.ParseFloat(s, 64); err == nil {
		return n
	}
	return math.NaN()
}
