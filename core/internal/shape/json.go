package shape

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// JSON parses one JSON value without repeated keys.
func JSON(data []byte) *Document {
	d, source := &Document{}, text.Clean(data)
	// The tokenizer is lax and vague about errors, so syntax is settled first.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(source), new(json.RawMessage))); ok {
		before := source[:max(0, min(int(syntax.Offset), len(source))-1)]
		d.fail(1+strings.Count(before, "\n"), "the file is not valid JSON: "+syntax.Error())
		return d
	}
	reader := jsonReader{doc: d, source: source, tokens: json.NewDecoder(strings.NewReader(source)), line: 1}
	reader.tokens.UseNumber()
	root := reader.value(0)
	root.line = 0
	return d.finish(root)
}

type jsonReader struct {
	doc     *Document
	source  string
	tokens  *json.Decoder
	line    int
	counted int64 // the offset up to which lines have been counted
}

func (r *jsonReader) next() json.Token {
	token, _ := r.tokens.Token() // the syntax is known to be sound
	offset := r.tokens.InputOffset()
	r.line += strings.Count(r.source[r.counted:offset], "\n")
	r.counted = offset
	return token
}

func (r *jsonReader) value(depth int) *node {
	token := r.next()
	n := &node{line: int32(r.line)}
	switch token := token.(type) {
	case bool:
		n.kind, n.text = boolean, strconv.FormatBool(token)
	case json.Number:
		n.kind, n.text = number, token.String()
	case string:
		n.kind, n.text = str, token
	case json.Delim:
		if n.kind = list; token == '{' {
			n.kind = mapping
		}
		if depth > maxDepth {
			r.doc.fail(r.line, "values are nested more than "+strconv.Itoa(maxDepth)+" deep")
		}
		for r.doc.Sound() && r.tokens.More() {
			n.add(r.member(n.kind, depth+1))
		}
		r.next()
	}
	return n
}

func (r *jsonReader) member(of kind, depth int) *node {
	if of == list {
		return r.value(depth)
	}
	key, _ := r.next().(string)
	line := r.line
	n := r.value(depth)
	n.key, n.line = key, int32(line)
	return n
}
