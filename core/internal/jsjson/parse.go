package jsjson

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The bounds that keep any input within the stack and a few hundred MiB.
const (
	MaxDepth  = 512
	MaxValues = 16_000_000 // keys count too
	maxKeys   = 1_000_000  // of one object
	maxBytes  = 1 << 30
)

// Error is why a text was refused. It quotes no value from the text.
type Error struct {
	Line   int    // from 1
	Path   string // of a duplicate key; empty for any other fault
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Parse reads one RFC 8259 text from a file's bytes, which [Decode] must
// accept. It refuses a key that an object repeats. Its error is an [*Error].
func Parse(data []byte) (Value, error) {
	text, err := Decode(data)
	if err != nil {
		return Value{}, err
	}
	return parse(text, true)
}

// ParseLoose reads a text that is already UTF-8, and lets the last of a
// repeated key win, as JavaScript does. It is for other tools' output.
func ParseLoose(text string) (Value, error) { return parse(text, false) }

type parser struct {
	*document
	at         int
	uniqueKeys bool
	scratch    []byte
	fault      *Error
	duplicate  uint32 // the value of the first repeated key
}

// mostNodes sizes the list so that it never grows: every node but the first follows one of four signs.
func mostNodes(text string) int {
	if runtime.GOARCH != "wasm" {
		return 1 + strings.Count(text, ",") + strings.Count(text, ":") + strings.Count(text, "[") + strings.Count(text, "{")
	}
	// Count has no vector instructions there, so one pass beats four.
	var seen [256]int
	for i := range len(text) {
		seen[text[i]]++
	}
	return 1 + seen[','] + seen[':'] + seen['['] + seen['{']
}

func parse(text string, uniqueKeys bool) (Value, error) {
	if len(text) > maxBytes {
		return Value{}, &Error{Line: 1, Reason: "it is larger than 1 GiB"}
	}
	p := parser{document: &document{text: text, nodes: make([]node, 0, min(mostNodes(text), MaxValues+1))}, uniqueKeys: uniqueKeys}
	if p.value(0) {
		if p.peek(); p.at < len(text) {
			p.fail("there is more text after the JSON document")
		}
	}
	if p.fault != nil {
		return Value{}, p.fault
	}
	if p.duplicate != 0 {
		repeated := Value{p.document, p.duplicate}
		return Value{}, &Error{repeated.Line(), repeated.Path(), "an object has the same key twice"}
	}
	return Value{p.document, 0}, nil
}

func (p *parser) fail(reason string) bool {
	p.fault = &Error{Line: lineAt(p.text, min(p.at, len(p.text))), Reason: reason}
	return false
}

// expected fails with what should have come next, or with the usual cause.
func (p *parser) expected(what string) bool {
	switch rest := p.text[min(p.at, len(p.text)):]; {
	case rest == "" && len(p.nodes) == 0:
		return p.fail("it is empty")
	case rest == "":
		return p.fail("it ends too early, as if cut off")
	case rest[0] == '/' || rest[0] == '#':
		return p.fail("JSON allows no comments")
	case rest[0] == '\'' || strings.HasPrefix(rest, "“") || strings.HasPrefix(rest, "”"):
		return p.fail("JSON needs straight double quotes")
	case (rest[0] == '}' || rest[0] == ']') && strings.HasSuffix(strings.TrimRight(p.text[:p.at], " \t\r\n"), ","):
		return p.fail("JSON allows no comma after the last entry")
	case rest[0] >= utf8.RuneSelf || rest[0] < ' ':
		r, _ := utf8.DecodeRuneInString(rest)
		return p.fail(fmt.Sprintf("expected %s, but found the character %U", what, r))
	}
	return p.fail("expected " + what)
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	text := p.text
	for at := p.at; at < len(text); at++ {
		if c := text[at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			p.at = at
			return c
		}
	}
	p.at = len(text)
	return 0
}

func (p *parser) add(kind Kind, size int) {
	p.nodes = append(p.nodes, node{kind: kind, start: uint32(p.at), size: uint32(size), next: uint32(len(p.nodes) + 1)})
}

func (p *parser) value(depth int) bool {
	if len(p.nodes) >= MaxValues {
		return p.fail("it holds more than 16,000,000 keys and values")
	}
	switch c := p.peek(); {
	case c == '"':
		return p.quoted()
	case c == '{':
		return p.container(Object, '}', depth+1)
	case c == '[':
		return p.container(Array, ']', depth+1)
	case c == '-' || isDigit(c):
		return p.number()
	case c == 'n':
		return p.literal(Null, "null")
	case c == 't':
		return p.literal(Bool, "true")
	}
	return p.literal(Bool, "false")
}

func (p *parser) literal(kind Kind, word string) bool {
	if !strings.HasPrefix(p.text[p.at:], word) {
		return p.expected("a value")
	}
	p.add(kind, len(word))
	p.at += len(word)
	return true
}

func (p *parser) container(kind Kind, closer byte, depth int) bool {
	if depth > MaxDepth {
		return p.fail("it nests more than " + strconv.Itoa(MaxDepth) + " levels deep")
	}
	self, entries := uint32(len(p.nodes)), uint32(0)
	p.add(kind, 0)
	p.at++
	for more := p.peek() != closer; more; entries++ {
		if kind == Object && !p.key() || !p.value(depth) {
			return false
		}
		c := p.peek()
		if more = c == ','; more {
			p.at++
		} else if c != closer {
			return p.expected("a comma or " + string(closer))
		}
	}
	if kind == Object && entries > maxKeys {
		return p.fail("an object has more than 1,000,000 keys")
	}
	p.at++
	p.nodes[self].size, p.nodes[self].next = entries, uint32(len(p.nodes))
	if kind == Object && p.uniqueKeys && p.duplicate == 0 {
		p.duplicate = p.repeatedKey(self)
	}
	return true
}

func (p *parser) key() bool {
	if p.peek() != '"' {
		return p.expected("a key in double quotes")
	}
	if !p.quoted() {
		return false
	}
	if p.peek() != ':' {
		return p.expected("a colon")
	}
	p.at++
	return true
}

// repeatedKey returns the value of the first key that the object repeats, or 0.
func (p *parser) repeatedKey(object uint32) uint32 {
	const few = 16 // below this, comparing pairs beats a map
	nodes := p.nodes
	var seen map[string]bool
	if nodes[object].size > few {
		seen = map[string]bool{}
	}
	for at := object + 1; at < nodes[object].next; at = nodes[at+1].next {
		key := p.str(at)
		if seen != nil {
			if seen[key] {
				return at + 1
			}
			seen[key] = true
			continue
		}
		for earlier := object + 1; earlier < at; earlier = nodes[earlier+1].next {
			if n := &nodes[earlier]; (n.escaped || int(n.size) == len(key)) && p.str(earlier) == key {
				return at + 1
			}
		}
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (p *parser) number() bool {
	text, at := p.text, p.at
	accept := func(a, b byte) bool {
		found := at < len(text) && (text[at] == a || text[at] == b)
		if found {
			at++
		}
		return found
	}
	digits := func() bool {
		from := at
		for at < len(text) && isDigit(text[at]) {
			at++
		}
		return at > from
	}
	accept('-', '-')
	first := at
	ok := digits() && (text[first] != '0' || at == first+1)
	if ok && accept('.', '.') {
		ok = digits()
	}
	if ok && accept('e', 'E') {
		accept('+', '-')
		ok = digits()
	}
	if !ok {
		return p.fail("a number is not written as JSON writes them")
	}
	p.add(Number, at-p.at)
	p.at = at
	return true
}

func (p *parser) quoted() bool {
	text, escaped := p.text, false
	for at := p.at + 1; at < len(text); at++ {
		at += plainPrefix(text[at:], 0)
		switch {
		case at == len(text):
		case text[at] == '"':
			p.add(String, at-p.at-1)
			if escaped {
				p.unescapeLast(text[p.at+1 : at])
			}
			p.at = at + 1
			return true
		case text[at] != '\\':
			return p.fail("a string holds a raw line break or control character")
		default:
			_, size := escapeAt(text[at:])
			if size == 0 {
				return p.fail("a string holds a backslash that starts no escape")
			}
			at, escaped = at+size-1, true
		}
	}
	p.at = len(text)
	return p.expected("a closing quote")
}

func (p *parser) unescapeLast(quoted string) {
	if p.ends == nil {
		p.ends = []uint32{0}
	}
	last := &p.nodes[len(p.nodes)-1]
	last.escaped, last.size = true, uint32(len(p.ends))
	p.scratch = appendUnescaped(p.scratch[:0], quoted)
	p.unescaped.Write(p.scratch)
	p.ends = append(p.ends, uint32(p.unescaped.Len()))
}
