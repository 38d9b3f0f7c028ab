package testreport

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// Format is a kind of report, by its name for people.
type Format string

// The formats.
const (
	JUnit      Format = "JUnit XML"
	GoTest     Format = "go test -json"
	Jest       Format = "Jest or Vitest JSON"
	Playwright Format = "Playwright JSON"
	CTRF       Format = "CTRF"
	TAP        Format = "TAP"
	TRX        Format = "TRX"
)

const space = " \t\r\n"

// Sniff tells a report's format without parsing it, and gives "" for any other
// file. Any text in which a line starts as a TAP test point does is TAP.
func Sniff(data []byte) Format { return sniff(toUTF8(data)) }

func sniff(data []byte) Format {
	start := bytes.TrimLeft(data, space)
	if bytes.HasPrefix(start, []byte("<")) {
		return map[string]Format{"testsuites": JUnit, "testsuite": JUnit, "TestRun": TRX}[rootName(start)]
	}
	if bytes.HasPrefix(start, []byte("{")) {
		if format := sniffJSON(start); format != "" {
			return format
		}
	}
	var format Format
	for line := range bytes.Lines(data) {
		if line[0] == '{' && hasKey(line, "Action") || bytes.HasPrefix(line, []byte("FAIL")) && failedToBuild(string(line)) != "" {
			return GoTest
		}
		if format == "" && startsTAP(line) {
			format = TAP
		}
	}
	return format
}

func sniffJSON(data []byte) Format {
	var hasConfig, hasSuites bool
	for key, rest := range jsjson.TopKeys(data) {
		hasConfig, hasSuites = hasConfig || key == "config", hasSuites || key == "suites"
		switch rest = bytes.TrimLeft(rest, space); {
		case key == "testResults":
			return Jest
		case key == "results" && bytes.HasPrefix(rest, []byte("{")) && hasKey(rest, "tests"):
			return CTRF
		case hasConfig && hasSuites:
			return Playwright
		}
	}
	return ""
}

func hasKey(object []byte, want string) bool {
	for key := range jsjson.TopKeys(object) {
		if key == want {
			return true
		}
	}
	return false
}

var errNoReport = fmt.Errorf("%w; reverify reads JUnit XML, go test -json, Jest, Vitest and Playwright JSON, CTRF, TAP and TRX", ErrUnknownFormat)

// whyUnread tells a damaged document from one of another kind.
func whyUnread(data []byte) error {
	start := bytes.TrimLeft(data, space)
	var err error
	switch {
	case len(start) == 0:
		return fmt.Errorf("%w; the test command may have stopped before it wrote its report", ErrEmpty)
	case bytes.Count(start[:min(len(start), 8)], []byte{0}) == 4:
		return fmt.Errorf("%w: it seems to be UTF-16 with no byte order mark; save it as UTF-8", ErrUnknownFormat)
	case start[0] == '<' && !strings.EqualFold(rootName(start), "html"):
		_, err = parseXML(data)
	case start[0] == '{':
		err = fromJSON(data, func(jsjson.Value) error { return nil })
	}
	if err != nil {
		return err
	}
	return errNoReport
}

func fromJSON(data []byte, read func(jsjson.Value) error) error {
	top, err := jsjson.ParseLoose(string(data))
	if err != nil {
		return fmt.Errorf("%w JSON: %w", ErrMalformed, err)
	}
	return read(top)
}

// toUTF8 decodes a file by its byte order mark, or else by its XML declaration.
func toUTF8(data []byte) []byte {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")), bytes.HasPrefix(data, []byte("\ufeff")):
		text, _ := jsjson.Decode(data)
		data = []byte(text)
	case declaresLatin(data):
		data = fromWindows1252(data)
	case !utf8.Valid(data):
		data = bytes.ToValidUTF8(data, []byte("\ufffd"))
	}
	if bytes.IndexByte(data, '\n') < 0 && bytes.IndexByte(data, '\r') >= 0 {
		return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data
}

func declaresLatin(data []byte) bool {
	declaration, _, _ := strings.Cut(strings.ToLower(string(data[:min(len(data), 200)])), "?>")
	return strings.HasPrefix(strings.TrimLeft(declaration, space), "<?xml") &&
		(strings.Contains(declaration, "8859-1") || strings.Contains(declaration, "1252") || strings.Contains(declaration, "latin1"))
}

// fromWindows1252 serves ISO-8859-1 too, which differs only in control characters.
func fromWindows1252(data []byte) []byte {
	high := []rune("€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ")
	out := make([]byte, 0, len(data)+len(data)/8)
	for _, b := range data {
		if 0x80 <= b && b < 0xa0 {
			out = utf8.AppendRune(out, high[b-0x80])
		} else {
			out = utf8.AppendRune(out, rune(b))
		}
	}
	return out
}
