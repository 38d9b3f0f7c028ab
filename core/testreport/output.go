package testreport

import (
	"bytes"
	"errors"
	"fmt"
)

// ReadOutput is [Read] for all that a command printed. A script runner's
// banner and the tests' own output may surround the report there, and a
// command that runs several tools may print several.
func ReadOutput(name string, output []byte) ([]*Report, error) {
	if len(output) > MaxBytes {
		return nil, fmt.Errorf("%s: %w: the limit for a report is 256 MiB", name, ErrTooLarge)
	}
	documents, rest := cutDocuments(toUTF8(output))
	var reports []*Report
	for _, document := range documents {
		r, err := Read(name, document)
		if err != nil {
			return nil, err
		}
		reports = append(reports, r)
	}
	r, err := Read(name, rest)
	switch {
	case err == nil && len(reports) > 0 && r.Format == TAP && r.lacksPlan:
		// A line that starts with "ok" beside another report is only output.
	case err == nil:
		reports = append(reports, r)
	case len(reports) == 0 || errors.Is(err, ErrTooLarge):
		return nil, err
	}
	return reports, nil
}

// cutDocuments takes out the JSON and XML reports that start on a line of their own.
func cutDocuments(output []byte) (documents [][]byte, rest []byte) {
	const mostMisses = 100 // each may scan all that follows
	for misses := 0; len(output) > 0; {
		line, _, _ := bytes.Cut(output, []byte("\n"))
		size, found := min(len(line)+1, len(output)), false
		switch opening := string(bytes.TrimRight(line[:min(len(line), 10)], space)); {
		case opening == "{" && misses < mostMisses:
			if found = sniffJSON(output) != ""; found {
				size = jsonLength(output)
			} else {
				misses++
			}
		case (opening == "<testsuite" || opening == "<?xml vers") && misses < mostMisses:
			if found = sniff(output) != ""; found {
				size = xmlLength(output)
			} else {
				misses++
			}
		case len(line) > 0 && line[0] == '{':
			found = !bytes.HasPrefix(line, []byte(`{"Time"`)) && sniffJSON(line) != ""
		}
		if found {
			documents = append(documents, output[:size])
		} else {
			rest = append(rest, output[:size]...)
		}
		output = output[size:]
	}
	return documents, rest
}

// jsonLength finds the end of an indented document, whose last brace is the
// only one at the start of a line.
func jsonLength(text []byte) int {
	if end := bytes.Index(text, []byte("\n}")); end >= 0 {
		return end + len("\n}")
	}
	return len(text)
}

// xmlLength finds the root's end tag. Suites nest, so that is the last one
// before the next document.
func xmlLength(text []byte) int {
	closer := []byte("</" + rootName(text) + ">")
	if next := bytes.Index(text, []byte("\n<?xml vers")); next >= 0 && bytes.Contains(text[:next], closer) {
		text = text[:next]
	}
	if end := bytes.LastIndex(text, closer); end >= 0 {
		return end + len(closer)
	}
	return len(text)
}
