package receipt

import (
	"strings"
	"time"
)

// Time is when the run was captured. A timestamp with no zone is taken as UTC,
// so that the order of runs is the same everywhere.
func (r *Receipt) Time() time.Time {
	captured, _ := parseTime(r.CapturedAt)
	return captured
}

// parseTime reads the timestamps that JavaScript does, which time.Parse cannot:
// 31 February and 24:00 are among them.
func parseTime(text string) (time.Time, bool) {
	ok := true
	skip := func(prefix string) (found bool) {
		text, found = strings.CutPrefix(text, prefix)
		return found
	}
	field := func(after string, digits, least, most int) (value int) {
		if ok = ok && skip(after) && len(text) >= digits; !ok {
			return 0
		}
		for _, c := range []byte(text[:digits]) {
			value, ok = value*10+int(c-'0'), ok && '0' <= c && c <= '9'
		}
		text, ok = text[digits:], ok && least <= value && value <= most
		return value
	}
	year, month, day := field("", 4, 0, 9999), field("-", 2, 1, 12), field("-", 2, 1, 31)
	hour, minute := field("T", 2, 0, 24), field(":", 2, 0, 59)
	second, fraction := 0, ""
	if skip(":") {
		if second = field("", 2, 0, 59); skip(".") {
			rest := strings.TrimLeft(text, "0123456789")
			fraction, text = text[:len(text)-len(rest)], rest
			ok = ok && fraction != ""
		}
	}
	ok = ok && (hour < 24 || minute+second == 0 && strings.Trim(fraction, "0") == "")
	offset := 0
	if west := skip("-"); west || skip("+") {
		offset = 60 * field("", 2, 0, 23)
		skip(":")
		if offset += field("", 2, 0, 59); west {
			offset = -offset
		}
	} else if !skip("Z") {
		skip("z")
	}
	nanoseconds := 0
	for _, c := range []byte((fraction + "000000000")[:9]) {
		nanoseconds = nanoseconds*10 + int(c-'0')
	}
	return time.Date(year, time.Month(month), day, hour, minute-offset, second, nanoseconds, time.UTC), ok && text == ""
}
