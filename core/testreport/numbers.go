package testreport

import (
	"strconv"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// parseNumber reads a number that a tool wrote in its own locale, or gives 0.
func parseNumber(text string) float64 {
	if text == "" {
		return 0
	}
	if strings.Contains(text, ".") {
		text = strings.ReplaceAll(text, ",", "")
	}
	number, _ := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	return number
}

// jsonNumber also reads a number in quotes, since taking a count of retries for 0 would hide them.
func jsonNumber(v jsjson.Value) float64 { return v.Float() + parseNumber(v.Text()) }

// span is the time between two instants in milliseconds, of which a missing one is 0.
func span(start, end float64) float64 {
	if start <= 0 {
		return 0
	}
	return end - start
}

// parseTime reads an RFC 3339 time, whose zone may be left out, or gives the zero time.
func parseTime(text string) time.Time {
	at, err := time.ParseInLocation(time.RFC3339, text, time.UTC)
	if err != nil {
		at, _ = time.ParseInLocation(time.RFC3339, text+"Z", time.UTC)
	}
	return at
}

func between(start, finish time.Time) (ms float64) {
	if start.IsZero() || finish.IsZero() {
		return 0
	}
	return float64(finish.Sub(start)) / float64(time.Millisecond)
}
