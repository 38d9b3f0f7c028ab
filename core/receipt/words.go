package receipt

import (
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// counted writes a number with its noun: "1 test", "5,000 tests".
func counted[N int | float64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	digits := number(float64(n))
	for at := len(digits) - 3; at > 0 && !strings.Contains(digits, "e"); at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits + " " + many
}

// series joins words as a sentence does: "a, b and c".
func series(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// firstFew names the start of a list that may be long, and counts the rest.
func firstFew(names []string) string {
	const most = 3
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, shorten(name, 120))
	}
	if len(names) > most {
		shown = append(shown, strconv.Itoa(len(names)-most)+" more")
	}
	return series(shown)
}

func shorten(text string, units int) string {
	if short := jsjson.FirstUnits(text, units); short != text {
		text = short + "…"
	}
	return jsjson.WellFormed(text)
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }
