package testreport

import (
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/receipt"
)

// yamlBlock picks a few fields out of a point's diagnostics. It is no YAML
// parser, since what producers write there is often no YAML.
type yamlBlock struct {
	point     *point
	indent    int
	inMessage bool
}

// line takes one line, and reports whether it closed the block.
func (b *yamlBlock) line(indent int, text string) (closed bool) {
	p := b.point
	if indent > b.indent || text == "" {
		if b.inMessage && len(p.message) < maxMessage {
			p.message += text + "\n"
		}
		return false
	}
	key, value, _ := strings.Cut(text, ":")
	value, b.inMessage = unquote(strings.TrimSpace(value)), false
	switch key {
	case "duration_ms":
		p.ms = parseNumber(value)
	case "type":
		p.isSuite = value == "suite"
	case "location":
		p.file = strings.TrimRight(value, digits+":")
	case "failureType":
		if value == "testTimeoutFailure" && p.status == receipt.TestFailed {
			p.status = receipt.TestTimedOut
		}
	case "error", "message":
		if b.inMessage = true; strings.Trim(value, "|>+-") != "" && len(p.message) < maxMessage {
			p.message += value + "\n"
		}
	}
	return text == "..."
}

func unquote(value string) string {
	if len(value) < 2 || value[0] != value[len(value)-1] || !strings.Contains("'\"`", value[:1]) {
		return value
	}
	if text, err := strconv.Unquote(value); err == nil {
		return text
	}
	return value[1 : len(value)-1]
}
