package text

import (
	"strconv"
	"strings"
	"time"
)

// IsSlug reports whether s is groups of a-z and 0-9 joined by single hyphens.
func IsSlug(s string) bool {
	for group := range strings.SplitSeq(s, "-") {
		if !MadeOf(group, func(c byte) bool { return IsDigit(c) || 'a' <= c && c <= 'z' }) {
			return false
		}
	}
	return true
}

// IsHex reports whether s is exactly n lower-case hex digits.
func IsHex(s string, n int) bool {
	return len(s) == n && MadeOf(s, func(c byte) bool { return IsDigit(c) || 'a' <= c && c <= 'f' })
}

// IsSemver reports whether s is a version by Semantic Versioning 2.0.0.
func IsSemver(s string) bool {
	isNumber := func(s string) bool { return MadeOf(s, IsDigit) && (s == "0" || s[0] != '0') }
	isName := func(s string) bool { return MadeOf(s, func(c byte) bool { return IsAlphanumeric(c) || c == '-' }) }
	isPreRelease := func(s string) bool { return isNumber(s) || isName(s) && !MadeOf(s, IsDigit) }
	each := func(dotted string, test func(string) bool) bool {
		for part := range strings.SplitSeq(dotted, ".") {
			if !test(part) {
				return false
			}
		}
		return true
	}
	s, build, hasBuild := strings.Cut(s, "+")
	s, pre, hasPre := strings.Cut(s, "-")
	return strings.Count(s, ".") == 2 && each(s, isNumber) &&
		(!hasPre || each(pre, isPreRelease)) && (!hasBuild || each(build, isName))
}

// Instant reads a time such as 2026-02-01T10:00:00Z as milliseconds since
// 1970. Unlike in RFC 3339, the seconds may be left out.
func Instant(s string) (millis int64, ok bool) {
	// take consumes a separator and then a number of a fixed width.
	ok = true
	take := func(separator string, width, most int) int {
		rest, found := strings.CutPrefix(s, separator)
		if !found || len(rest) < width || !MadeOf(rest[:width], IsDigit) {
			ok = false
			return 0
		}
		n, _ := strconv.Atoi(rest[:width])
		s, ok = rest[width:], ok && n <= most
		return n
	}
	year, month, day := take("", 4, 9999), take("-", 2, 12), take("-", 2, 31)
	hour, minute, second, fraction := take("T", 2, 23), take(":", 2, 59), 0, 0
	if strings.HasPrefix(s, ":") {
		second = take(":", 2, 59)
		if digits, rest := CutDigits(strings.TrimPrefix(s, ".")); digits != "" && s[0] == '.' {
			fraction, _ = strconv.Atoi((digits + "00")[:3])
			s = rest
		}
	}
	switch {
	case s == "Z":
		s = ""
	case strings.HasPrefix(s, "-"):
		minute += take("-", 2, 23)*60 + take(":", 2, 59)
	default:
		minute -= take("+", 2, 23)*60 + take(":", 2, 59)
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if !ok || s != "" || month == 0 || midnight.Day() != day {
		return 0, false
	}
	return midnight.UnixMilli() + int64(((hour*60+minute)*60+second)*1000+fraction), true
}

// IsManagedPath reports whether s is a plain relative path that can neither
// leave its root nor enter a .git folder.
func IsManagedPath(s string) bool {
	if strings.Contains(s, `\`) || len(s) >= 3 && IsLetter(s[0]) && s[1:3] == ":/" {
		return false
	}
	for segment := range strings.SplitSeq(s, "/") {
		if segment == "" || segment == "." || segment == ".." || segment == ".git" {
			return false
		}
	}
	return true
}

// IsURL reports whether s is an absolute URL of any scheme.
func IsURL(s string) bool {
	scheme, _, found := strings.Cut(s, ":")
	if isWebScheme(scheme) {
		return IsWebURL(s)
	}
	inScheme := func(c byte) bool { return IsAlphanumeric(c) || c == '+' || c == '-' || c == '.' }
	return found && MadeOf(scheme, inScheme) && IsLetter(scheme[0])
}

// IsWebURL reports whether s is an absolute http or https URL.
func IsWebURL(s string) bool {
	scheme, host, _ := strings.Cut(s, "://")
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	host = host[strings.LastIndexByte(host, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		if _, err := strconv.ParseUint("0"+host[colon+1:], 10, 16); err != nil {
			return false
		}
		host = host[:colon]
	}
	return isWebScheme(scheme) && MadeOf(host, func(c byte) bool { return c > ' ' && !strings.ContainsRune("<>\\^|\x7f", rune(c)) })
}

func isWebScheme(s string) bool {
	return !Any(s, func(c byte) bool { return !IsLetter(c) }) && (strings.EqualFold(s, "http") || strings.EqualFold(s, "https"))
}
