// Package jsjson reads and writes JSON with JavaScript's values, since the
// receipt formats hash what JavaScript would print.
//
// A number is the nearest double. A string is a sequence of UTF-16 code units,
// held as WTF-8: UTF-8 in which a surrogate with no partner takes the three
// bytes that its number would. [Parse] refuses duplicate keys and keeps every
// value's place; [Marshal] writes canonical JSON.
package jsjson

import (
	"iter"
	"strconv"
	"strings"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. Absent is that of the zero Value, as for a key that is missing.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// document is a parsed text: one flat list of nodes that point into it, so
// that parsing allocates next to nothing for each value.
type document struct {
	text  string
	nodes []node
	// The strings that had escapes lie end to end, and ends[n] is where the nth stops.
	unescaped strings.Builder
	ends      []uint32
}

// node is a value or a key. An object's node is followed by key, value, key,
// value; an array's by its items.
type node struct {
	kind    Kind
	escaped bool   // a string whose size is its number among the unescaped
	start   uint32 // offset in the text
	size    uint32 // a scalar's bytes, without quotes; a container's entries
	next    uint32 // the node after this one and all that it holds
}

func (d *document) str(index uint32) string {
	n := &d.nodes[index]
	if n.escaped {
		return d.unescaped.String()[d.ends[n.size-1]:d.ends[n.size]]
	}
	return d.text[n.start+1 : n.start+1+n.size]
}

// Value is a place in a parsed document. Every method is safe on a value of
// another kind, and gives a zero result there, so lookups can be chained.
type Value struct {
	doc   *document
	index uint32
}

// Kind is the value's type.
func (v Value) Kind() Kind {
	if v.doc == nil {
		return Absent
	}
	return v.doc.nodes[v.index].kind
}

// Text is a string's content.
func (v Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return v.doc.str(v.index)
}

// Is reports whether the value is exactly this boolean.
func (v Value) Is(want bool) bool {
	return v.Kind() == Bool && (v.doc.text[v.doc.nodes[v.index].start] == 't') == want
}

// Float is a number's value, which is infinite for a literal such as 1e999.
func (v Value) Float() float64 {
	if v.Kind() != Number {
		return 0
	}
	n := &v.doc.nodes[v.index]
	number, _ := strconv.ParseFloat(v.doc.text[n.start:n.start+n.size], 64)
	return number
}

// Len is the number of an array's items or an object's members.
func (v Value) Len() int {
	if v.Kind() < Array {
		return 0
	}
	return int(v.doc.nodes[v.index].size)
}

// Get follows keys down through objects.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		var found Value
		for name, member := range v.Members() {
			if name == key {
				found = member
			}
		}
		v = found
	}
	return v
}

// Items yields an array's items with their positions.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Kind() != Array {
			return
		}
		nodes := v.doc.nodes
		for i, at := 0, v.index+1; at < nodes[v.index].next; i, at = i+1, nodes[at].next {
			if !yield(i, Value{v.doc, at}) {
				return
			}
		}
	}
}

// At is an array's item. It takes time in proportion to the position.
func (v Value) At(position int) Value {
	for i, item := range v.Items() {
		if i == position {
			return item
		}
	}
	return Value{}
}

// Members yields an object's keys and values in the order written.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		nodes := v.doc.nodes
		for at := v.index + 1; at < nodes[v.index].next; at = nodes[at+1].next {
			if !yield(v.doc.str(at), Value{v.doc, at + 1}) {
				return
			}
		}
	}
}

// EachString calls visit for every string value at any depth, but for no key.
func (v Value) EachString(visit func(Value, string)) {
	switch v.Kind() {
	case String:
		visit(v, v.doc.str(v.index))
	case Array:
		for _, item := range v.Items() {
			item.EachString(visit)
		}
	case Object:
		for _, member := range v.Members() {
			member.EachString(visit)
		}
	}
}

// Line is the line on which the value starts, from 1. Like Path it searches
// the document, and is meant for messages.
func (v Value) Line() int {
	if v.doc == nil {
		return 0
	}
	return lineAt(v.doc.text, int(v.doc.nodes[v.index].start))
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// Path is the way to the value from the top, as in "tests[1].id".
func (v Value) Path() string {
	path := ""
	holds := func(child Value) bool { return v.index < v.doc.nodes[child.index].next }
	for at := (Value{v.doc, 0}); at.index < v.index; {
		parent := at
		for i, item := range parent.Items() {
			if holds(item) {
				path, at = path+"["+strconv.Itoa(i)+"]", item
				break
			}
		}
		for key, member := range parent.Members() {
			if holds(member) {
				path, at = Join(path, key), member
				break
			}
		}
	}
	return path
}

// Join is the path of an object's key.
func Join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
