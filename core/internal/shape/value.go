package shape

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// Value is one value of a document, or the absence of one.
type Value struct {
	doc  *Document
	node *node
}

// Present reports whether the value is there, null or not.
func (v Value) Present() bool { return v.node != nil }

// Line is where the value, or its key, stands. It is 0 for an absent one.
func (v Value) Line() int {
	if v.node == nil {
		return 0
	}
	return v.node.lineNumber()
}

// Fail reports a fault, as a sentence that goes on from the value's name.
// Only a value's first fault is kept.
func (v Value) Fail(problem string) {
	if v.node != nil && !v.node.faulty {
		v.node.faulty = true
		v.doc.failAt(v.node, v.node.name()+" "+problem)
	}
}

// Nullable is the value, or an absent one in place of null.
func (v Value) Nullable() Value {
	if v.node != nil && v.node.kind == null {
		return Value{doc: v.doc}
	}
	return v
}

func (v Value) is(want kind) bool {
	if v.node == nil || v.node.kind == want {
		return v.node != nil
	}
	problem := "must be " + want.String() + ", not " + v.node.kind.String()
	if want == str && (v.node.kind == number || v.node.kind == boolean) {
		problem += "; put it in quotes"
	}
	v.Fail(problem)
	return false
}

// Optional is the value of a mapping's key, which may be absent.
func (v Value) Optional(key string) Value {
	if !v.is(mapping) {
		return Value{doc: v.doc}
	}
	if !v.node.opened {
		v.node.opened = true
		v.doc.opened = append(v.doc.opened, v.node)
	}
	for _, child := range v.node.children {
		if child.key == key {
			child.asked = true
			return Value{v.doc, child}
		}
	}
	return Value{doc: v.doc}
}

// Get is the value of a key that the mapping must have.
func (v Value) Get(key string) Value {
	child := v.Optional(key)
	if child.node == nil && v.node != nil && v.node.kind == mapping {
		v.doc.failAt(v.node, "the key "+strconv.Quote(v.node.nameOf(key))+" is missing")
	}
	return child
}

// Items are the values of a list that must have at least the given number.
func (v Value) Items(least int) []Value {
	if !v.is(list) {
		return nil
	}
	if len(v.node.children) < least {
		v.Fail("must not be empty")
	}
	items := make([]Value, len(v.node.children))
	for i, child := range v.node.children {
		items[i] = Value{v.doc, child}
	}
	return items
}

// Distinct reads a list of strings of which no two are equal.
func (v Value) Distinct(least int, read func(Value) string) []string {
	return v.distinctBy(least, read, func(s string) string { return s })
}

// TextSet reads a list of texts of which no two are equal when lower-cased.
func (v Value) TextSet(least int) []string { return v.distinctBy(least, Value.Text, strings.ToLower) }

func (v Value) distinctBy(least int, read func(Value) string, key func(string) string) []string {
	values, seen := []string{}, Seen{}
	for _, item := range v.Items(least) {
		value := read(item)
		seen.Once(item, key(value))
		values = append(values, value)
	}
	return values
}

// Seen keeps values from being repeated.
type Seen map[string]bool

// Once faults v if key has been seen before.
func (s Seen) Once(v Value, key string) {
	if s[key] {
		v.Fail("repeats " + text.Quote(key))
	}
	s[key] = true
}

// Bool reads true or false.
func (v Value) Bool() bool { return v.is(boolean) && v.node.text[0]|0x20 == 't' }

// True demands the value true.
func (v Value) True() {
	if !v.Bool() {
		v.Fail("must be true")
	}
}

// Int reads a whole number between two bounds, which are included.
func (v Value) Int(least, most int64) int64 {
	if !v.is(number) {
		return 0
	}
	n := numberValue(v.node.text)
	switch {
	case n == math.Trunc(n) && float64(least) <= n && n <= float64(most):
		return int64(n)
	case least == most:
		v.Fail("must be " + strconv.FormatInt(least, 10) + ", not " + text.Quote(v.node.text))
	default:
		v.Fail("must be a whole number from " + strconv.FormatInt(least, 10) + " to " + strconv.FormatInt(most, 10) + ", not " + text.Quote(v.node.text))
	}
	return 0
}

// Raw is the value if it is a string of any form. It raises no fault.
func (v Value) Raw() (s string, ok bool) {
	if v.node == nil || v.node.kind != str {
		return "", false
	}
	return v.node.text, true
}

// Matching reads a string that passes a test; what describes such a string.
func (v Value) Matching(test func(string) bool, what string) string {
	if !v.is(str) {
		return ""
	}
	if !test(v.node.text) {
		v.Fail("must be " + what + ", not " + text.Quote(v.node.text))
		return ""
	}
	return v.node.text
}

// Text reads a string that is not empty and has no white space at either end.
func (v Value) Text() string {
	return v.Matching(func(s string) bool { return s != "" && s == text.Trim(s) }, "text without white space at either end")
}

// OneOf reads one of a fixed set of strings.
func (v Value) OneOf(allowed ...string) string {
	if s, ok := v.Raw(); ok && slices.Contains(allowed, s) {
		return s
	}
	what := strings.Join(allowed, ", ")
	if len(allowed) > 1 {
		what = "one of " + what
	}
	return v.Matching(func(string) bool { return false }, what)
}

// Slug reads an id such as review-pull-request.
func (v Value) Slug() string {
	return v.Matching(text.IsSlug, "lower-case letters and digits joined by single hyphens")
}

// Semver reads a semantic version.
func (v Value) Semver() string {
	const what = "a version such as 1.0.0"
	if v.node != nil && v.node.kind == number { // quoting 1.0 would not help
		v.Fail("must be " + what + ", not " + text.Quote(v.node.text))
	}
	return v.Matching(text.IsSemver, what)
}

// Time reads a time, and gives it as it was written.
func (v Value) Time() string {
	return v.Matching(func(s string) bool { _, ok := text.Instant(s); return ok }, "a real time with its zone, such as 2026-02-01T10:00:00Z")
}

// Hex reads a hash of n digits, even one that YAML would take for a number.
func (v Value) Hex(n int) string {
	if v.node != nil && (v.node.kind == number || v.node.kind == str) && text.IsHex(v.node.text, n) {
		return v.node.text
	}
	return v.Matching(func(string) bool { return false }, strconv.Itoa(n)+" lower-case hex digits")
}

// Path reads a plain relative path, and gives it trimmed.
func (v Value) Path() string {
	isPath := func(s string) bool { return text.IsManagedPath(text.Trim(s)) }
	return text.Trim(v.Matching(isPath, `a relative path with "/" between its parts, none of them empty, ".", ".." or ".git"`))
}
