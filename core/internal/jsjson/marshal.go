package jsjson

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/reverify-dev/reverify/core/internal/order"
)

// Marshal returns the canonical JSON of a [Value] or of Go data: no white
// space, keys in code-unit order after any index keys, and strings and numbers
// as JavaScript prints them.
//
// A struct gives its fields that have a json tag; omitempty and omitzero are
// honoured. A nil pointer or interface is null, but a nil slice is [] and a nil
// map {}. It panics on a type that JSON cannot hold, which no input can cause.
func Marshal(data any) []byte { return Append(nil, data) }

// Append is Marshal into a buffer that the caller has sized.
func Append(buffer []byte, data any) []byte {
	e := encoder{out: buffer}
	e.write(reflect.ValueOf(data), compact)
	return e.out
}

// MarshalReadable is Marshal for a file that people open: a struct's fields
// keep their order and get a line each, and so does each item of a list.
func MarshalReadable(data any) []byte {
	e := encoder{declaredOrder: true}
	e.write(reflect.ValueOf(data), 0)
	return append(e.out, '\n')
}

// compact is the depth of a value that is written on one line.
const compact = -1

type encoder struct {
	out           []byte
	declaredOrder bool
	lastType      reflect.Type // lists repeat one type, so its fields are kept at hand
	lastFields    []field
}

func (e *encoder) write(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.String:
		e.out = AppendString(e.out, v.String())
	case reflect.Float64:
		e.out = AppendNumber(e.out, v.Float())
	case reflect.Int, reflect.Int32, reflect.Int64:
		e.out = AppendNumber(e.out, float64(v.Int()))
	case reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case reflect.Invalid:
		e.out = append(e.out, "null"...)
	case reflect.Pointer, reflect.Interface:
		e.write(v.Elem(), depth)
	case reflect.Slice, reflect.Array:
		e.out = append(e.out, '[')
		for i := range v.Len() {
			e.separate(i, depth)
			e.write(v.Index(i), compact)
		}
		e.close(']', v.Len(), depth)
	case reflect.Map:
		keys := v.MapKeys()
		order.Sort(keys, func(a, b reflect.Value) int { return compareKeys(a.String(), b.String()) })
		e.out = append(e.out, '{')
		for i, key := range keys {
			e.separate(i, compact)
			e.out = append(AppendString(e.out, key.String()), ':')
			e.write(v.MapIndex(key), compact)
		}
		e.out = append(e.out, '}')
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[Value]() {
			e.parsed(v.Interface().(Value))
		} else {
			e.fields(v, depth)
		}
	default:
		panic("jsjson: cannot marshal " + v.Type().String())
	}
}

func (e *encoder) separate(position, depth int) {
	if position > 0 {
		e.out = append(e.out, ',')
	}
	if depth != compact {
		e.newline(depth + 1)
	}
}

func (e *encoder) close(closer byte, entries, depth int) {
	if depth != compact && entries > 0 {
		e.newline(depth)
	}
	e.out = append(e.out, closer)
}

func (e *encoder) newline(depth int) {
	e.out = append(append(e.out, '\n'), strings.Repeat("  ", depth)...)
}

func (e *encoder) fields(v reflect.Value, depth int) {
	if v.Type() != e.lastType {
		e.lastType, e.lastFields = v.Type(), fieldsOf(v.Type(), e.declaredOrder)
	}
	e.out = append(e.out, '{')
	written := 0
	for _, f := range e.lastFields {
		member := v.Field(f.index)
		if f.optional && member.IsZero() || f.omitEmpty && isEmptyList(member) {
			continue
		}
		e.separate(written, depth)
		e.out = append(e.out, f.prefix...)
		if written++; depth == compact {
			e.write(member, compact)
		} else {
			e.out = append(e.out, ' ')
			e.write(member, depth+1)
		}
	}
	e.close('}', written, depth)
}

func isEmptyList(v reflect.Value) bool {
	return (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}

type field struct {
	index               int
	key, prefix         string
	optional, omitEmpty bool
}

type layout struct {
	of            reflect.Type
	declaredOrder bool
}

var knownFields sync.Map // layout to []field

func fieldsOf(t reflect.Type, declaredOrder bool) []field {
	if known, ok := knownFields.Load(layout{t, declaredOrder}); ok {
		return known.([]field)
	}
	var fields []field
	for i := range t.NumField() {
		if key, option, _ := strings.Cut(t.Field(i).Tag.Get("json"), ","); key != "" && key != "-" {
			fields = append(fields, field{i, key, string(AppendString(nil, key)) + ":", option != "", option == "omitempty"})
		}
	}
	if !declaredOrder {
		order.Sort(fields, func(a, b field) int { return compareKeys(a.key, b.key) })
	}
	knownFields.Store(layout{t, declaredOrder}, fields)
	return fields
}

func (e *encoder) parsed(v Value) {
	switch v.Kind() {
	case String:
		e.out = AppendString(e.out, v.Text())
	case Number:
		e.out = AppendNumber(e.out, v.Float())
	case Bool:
		e.out = strconv.AppendBool(e.out, v.Is(true))
	case Array:
		e.out = append(e.out, '[')
		for i, item := range v.Items() {
			e.separate(i, compact)
			e.parsed(item)
		}
		e.out = append(e.out, ']')
	case Object:
		members := make([]uint32, 0, v.Len())
		for _, member := range v.Members() {
			members = append(members, member.index)
		}
		slices.SortFunc(members, func(a, b uint32) int { return compareKeys(v.doc.str(a-1), v.doc.str(b-1)) })
		e.out = append(e.out, '{')
		for i, member := range members {
			e.separate(i, compact)
			e.out = append(AppendString(e.out, v.doc.str(member-1)), ':')
			e.parsed(Value{v.doc, member})
		}
		e.out = append(e.out, '}')
	default:
		e.out = append(e.out, "null"...)
	}
}

// compareKeys puts array indexes first, as every JavaScript object does.
func compareKeys(a, b string) int {
	return cmp.Or(cmp.Compare(arrayIndex(a), arrayIndex(b)), Compare(a, b))
}

// arrayIndex is the number that a key spells, or else one above every index.
func arrayIndex(key string) uint64 {
	if key == "0" || key != "" && '1' <= key[0] && key[0] <= '9' {
		if index, err := strconv.ParseUint(key, 10, 32); err == nil {
			return index
		}
	}
	return math.MaxUint32
}

// AppendString appends a string in quotes, with only the escapes that it needs.
func AppendString(out []byte, s string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for {
		plain := plainPrefix(s, surrogateLead)
		if out = append(out, s[:plain]...); plain == len(s) {
			return append(out, '"')
		}
		r, size := DecodeRune(s[plain:])
		if short := strings.IndexRune("\"\\\b\f\n\r\t", r); short >= 0 {
			out = append(out, '\\', `"\bfnrt`[short])
		} else if r < ' ' || utf16.IsSurrogate(r) {
			out = append(out, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		} else {
			out = appendRune(out, r)
		}
		s = s[plain+size:]
	}
}

// AppendNumber appends a number as JSON.stringify prints it.
func AppendNumber(out []byte, number float64) []byte {
	switch size := math.Abs(number); {
	case size == 0:
		return append(out, '0')
	case math.IsInf(size, 0) || math.IsNaN(size):
		return append(out, "null"...)
	case 1e-6 <= size && size < 1e21:
		return strconv.AppendFloat(out, number, 'f', -1, 64)
	}
	out = strconv.AppendFloat(out, number, 'e', -1, 64)
	if end := len(out); out[end-4] == 'e' && out[end-2] == '0' { // Go pads the exponent
		out = append(out[:end-2], out[end-1])
	}
	return out
}
