// Package frontmatter reads a Markdown file as Hugo and Starlight authors save it.
package frontmatter

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

const maxMatterBytes = 64 << 10

// File is a page's settings and its text.
type File struct {
	Title, Description string
	Label              string // a shorter title, for the sidebar
	Slug, Layout       string
	Aliases            []string
	Order              *float64
	Draft, Hidden      bool
	Params             map[string]any // every key, in lower case as in Hugo

	Body     []byte
	BodyLine int // the number of lines before Body
}

// Error is a fault at a line of the file.
type Error struct {
	Line           int
	Reason, Remedy string
}

func (e *Error) Error() string { return e.Reason }

// Decode returns text as UTF-8 with LF line endings and no byte order mark.
func Decode(data []byte) ([]byte, error) {
	if len(data) > 0 && data[0] >= 0xEF {
		data, _, _ = transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data) // what is left is judged below
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return data, nil
	}
	number := 1
	for line := range bytes.Lines(data) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			break
		}
		number++
	}
	return nil, &Error{number, "this line is not UTF-8 text", "save the file as UTF-8"}
}

// Parse splits off YAML (---), TOML (+++) or JSON front matter, and reads it.
func Parse(data []byte) (File, error) {
	data, err := Decode(data)
	if err != nil {
		return File{}, err
	}
	fence, matter, body, err := split(data)
	if err != nil || fence == "" {
		return File{Body: data}, err
	}
	file := File{Body: body, BodyLine: bytes.Count(data[:len(data)-len(body)], []byte("\n"))}
	r := reader{text: matter, firstLine: file.BodyLine - bytes.Count(matter, []byte("\n"))}
	if !bytes.HasSuffix(data[:len(data)-len(body)], []byte("\n")) {
		r.firstLine++
	}
	file.Params = r.decode(fence)
	sidebar, _ := file.Params["sidebar"].(map[string]any)
	file.Title, file.Description = r.string(file.Params, "title"), r.string(file.Params, "description")
	file.Label = cmp.Or(r.string(sidebar, "label"), r.string(file.Params, "linktitle"))
	file.Slug, file.Layout = r.string(file.Params, "slug"), r.string(file.Params, "layout")
	if address := r.string(file.Params, "url"); address != "" {
		file.Slug = "/" + strings.TrimPrefix(address, "/")
	}
	file.Aliases = r.strings(file.Params, "aliases")
	file.Draft, file.Hidden = r.bool(file.Params, "draft") || r.bool(file.Params, "headless"), r.bool(sidebar, "hidden")
	// To Hugo a weight of 0 is no weight, while to Starlight an order of 0 comes first.
	if weight := r.number(file.Params, "weight"); weight != nil && *weight != 0 {
		file.Order = weight
	}
	file.Order = cmp.Or(r.number(sidebar, "order"), file.Order)
	if r.fault != nil {
		return File{}, r.fault
	}
	return file, nil
}

func split(data []byte) (fence string, matter, body []byte, err error) {
	rest := bytes.TrimLeft(data, " \t\n")
	opener, rest, _ := bytes.Cut(rest, []byte("\n"))
	if string(bytes.TrimSpace(opener)) == "{" {
		// JSON is YAML too. Its braces are its fences, and part of it.
		if _, body, closed := bytes.Cut(rest, []byte("\n}")); closed && len(rest)-len(body) < maxMatterBytes {
			return "{", data[:len(data)-len(body)], body, nil
		}
	}
	if fence = string(bytes.TrimSpace(opener)); fence != "---" && fence != "+++" {
		return "", nil, data, nil
	}
	end := 0
	for line := range bytes.Lines(rest) {
		if string(bytes.TrimRight(line, " \t\n")) == fence {
			return fence, rest[:end], rest[end+len(line):], nil
		}
		if end += len(line); end > maxMatterBytes {
			break
		}
	}
	return "", nil, nil, &Error{1, "the front matter is not closed within 64 KiB", "end it with a line that holds only " + fence}
}

// reader keeps the first fault, so that each setting takes one line to read.
type reader struct {
	text      []byte
	firstLine int
	fault     *Error
}

func (r *reader) fail(line int, reason, remedy string) {
	if r.fault == nil {
		r.fault = &Error{r.firstLine + max(line, 1) - 1, reason, remedy}
	}
}

func (r *reader) decode(fence string) map[string]any {
	var values map[string]any
	if fence == "+++" {
		if err := toml.Unmarshal(r.text, &values); err != nil {
			line := 1
			if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
				line, _ = placed.Position()
			}
			r.fail(line, "the front matter is not valid TOML: "+strings.TrimPrefix(err.Error(), "toml: "), `write each setting as key = "value"`)
		}
		return r.lowerKeys(values)
	}
	var document yaml.Node
	err := yaml.Unmarshal(r.text, &document)
	if err == nil && len(document.Content) > 0 {
		keepAsWritten(document.Content[0])
		err = document.Decode(&values)
	}
	if err != nil {
		line, reason := 1, strings.TrimPrefix(err.Error(), "yaml: ")
		if found := regexp.MustCompile(`line (\d+): (.*)`).FindStringSubmatch(reason); found != nil {
			line, _ = strconv.Atoi(found[1])
			reason = found[2]
		}
		r.fail(line, "the front matter is not valid YAML: "+reason, "write each setting as key: value, and quote a value that holds a colon")
	}
	return r.lowerKeys(values)
}

// keepAsWritten stops YAML from making 1.1 of the title 1.10, or a time of a date.
func keepAsWritten(mapping *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		switch value := mapping.Content[i+1]; strings.ToLower(mapping.Content[i].Value) {
		case "title", "description", "slug", "linktitle", "label":
			if value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
				value.Tag = "!!str"
			}
		case "sidebar":
			keepAsWritten(value)
		}
	}
}

func (r *reader) lowerKeys(values map[string]any) map[string]any {
	lowered := make(map[string]any, len(values))
	for key, value := range values {
		key = strings.ToLower(key)
		if _, taken := lowered[key]; taken {
			r.fail(r.lineOf(key), key+" is set twice, in different letter case", "keep one")
		}
		if nested, ok := value.(map[string]any); ok {
			value = r.lowerKeys(nested)
		}
		lowered[key] = value
	}
	return lowered
}

func (r *reader) lineOf(key string) int {
	number := 0
	for line := range bytes.Lines(bytes.ToLower(r.text)) {
		if number++; bytes.HasPrefix(bytes.TrimLeft(line, " \t\"'"), []byte(key)) {
			return number
		}
	}
	return 1
}

func (r *reader) wrongType(key, want, example string) {
	r.fail(r.lineOf(key), key+" must be "+want, fmt.Sprintf("set %s to a value such as %s", key, example))
}

func (r *reader) string(values map[string]any, key string) string {
	switch value := values[key].(type) {
	case nil:
	case map[string]any, []any:
		r.wrongType(key, "text", `"Getting started", in quotes`)
	default:
		return strings.TrimSpace(fmt.Sprint(value))
	}
	return ""
}

func (r *reader) strings(values map[string]any, key string) []string {
	list, ok := values[key].([]any)
	if !ok && values[key] != nil {
		list = []any{values[key]}
	}
	var texts []string
	for _, entry := range list {
		text, ok := entry.(string)
		if !ok {
			r.wrongType(key, "a list of paths", `["/old/"]`)
		}
		texts = append(texts, text)
	}
	return texts
}

func (r *reader) bool(values map[string]any, key string) bool {
	switch strings.ToLower(fmt.Sprint(values[key])) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off", "<nil>":
	default:
		r.wrongType(key, "true or false", "true")
	}
	return false
}

func (r *reader) number(values map[string]any, key string) *float64 {
	if values[key] == nil {
		return nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(values[key])), 64)
	if err != nil {
		r.wrongType(key, "a number", "10")
	}
	return &number
}
