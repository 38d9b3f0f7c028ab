package jsjson

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"
	"strings"
	"unicode/utf8"
)

// From and Value.Into stand in for encoding/json wherever the browser's module
// would link it, which saves a thirtieth of the download. Tests hold them to it.

// From gives Go data as encoding/json would write it: embedded structs are
// opened, nil lists are null, and bytes that are not UTF-8 become U+FFFD. It
// fails on an infinite number, and then gives the absent value.
func From(data any) (Value, error) {
	var f flattener
	text := Marshal(f.plain(reflect.ValueOf(data)))
	if f.err != nil {
		return Value{}, f.err
	}
	return parse(string(text), false)
}

type flattener struct{ err error }

// plain turns data into the maps, lists and scalars on which Marshal and encoding/json agree.
func (f *flattener) plain(v reflect.Value) any {
	switch kind := v.Kind(); {
	case kind == reflect.Invalid, (kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return nil
	case kind == reflect.Pointer, kind == reflect.Interface:
		return f.plain(v.Elem())
	case kind == reflect.String && !utf8.ValidString(v.String()):
		return string([]rune(v.String()))
	case kind == reflect.Float64 && (math.IsInf(v.Float(), 0) || math.IsNaN(v.Float())):
		f.err = errors.New("a figure is not a finite number")
	case kind == reflect.Slice, kind == reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = f.plain(v.Index(i))
		}
		return items
	case kind == reflect.Map:
		members := map[string]any{}
		for _, key := range v.MapKeys() {
			members[string([]rune(key.String()))] = f.plain(v.MapIndex(key))
		}
		return members
	case kind == reflect.Struct:
		return f.object(v)
	}
	return v.Interface()
}

func (f *flattener) object(v reflect.Value) any {
	if written, ok := v.Interface().(encoding.TextMarshaler); ok {
		text, err := written.MarshalText()
		f.err = cmp.Or(f.err, err)
		return string(text)
	}
	members := map[string]any{}
	for tag, member := range tagged(v) {
		key, option, _ := strings.Cut(tag, ",")
		isEmpty := member.IsZero() && member.Kind() != reflect.Struct || isEmptyList(member)
		if omitted := option == "omitzero" && member.IsZero() || option == "omitempty" && isEmpty; !omitted {
			members[key] = f.plain(member)
		}
	}
	return members
}

// tagged yields each of a struct's exported fields with its tag, or else its
// name. Those of embedded structs count as its own.
func tagged(v reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for i := range v.NumField() {
			declared, member := v.Type().Field(i), v.Field(i)
			tag, embedded := declared.Tag.Get("json"), reflect.Indirect(member)
			switch {
			case declared.Anonymous && tag == "" && !embedded.IsValid():
			case declared.Anonymous && tag == "" && embedded.Kind() == reflect.Struct:
				for tag, member := range tagged(embedded) {
					if !yield(tag, member) {
						return
					}
				}
			case declared.IsExported() && tag != "-" && !yield(cmp.Or(tag, declared.Name), member):
				return
			}
		}
	}
}

// Into fills what target points to, as encoding/json would, except that a key's
// letter case counts and that a list of bytes takes any value's canonical text.
// A value of the wrong type is skipped, and the first such is the error.
func (v Value) Into(target any) error { return v.fill(reflect.ValueOf(target).Elem()) }

func (v Value) fill(to reflect.Value) (err error) {
	switch from, kind := v.Kind(), to.Kind(); {
	case from == Absent, from == Null:
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return v.fill(to.Elem())
	case kind == reflect.Slice && to.Type().Elem().Kind() == reflect.Uint8:
		to.SetBytes(Marshal(v))
	case from == String && kind == reflect.String:
		to.SetString(v.Text())
	case from == Bool && kind == reflect.Bool:
		to.SetBool(v.Is(true))
	case from == Number && kind == reflect.Float64 && !math.IsInf(v.Float(), 0):
		to.SetFloat(v.Float())
	case from == Number && to.CanInt() && isWhole(v.Float()) && !to.OverflowInt(int64(v.Float())):
		to.SetInt(int64(v.Float()))
	case from == Array && kind == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), v.Len(), v.Len()))
		for i, item := range v.Items() {
			err = firstOf(err, item, to.Index(i))
		}
	case from == Object && kind == reflect.Map:
		to.Set(reflect.MakeMap(to.Type()))
		for key, member := range v.Members() {
			entry := reflect.New(to.Type().Elem()).Elem()
			err = firstOf(err, member, entry)
			to.SetMapIndex(reflect.ValueOf(key).Convert(to.Type().Key()), entry)
		}
	case from == Object && kind == reflect.Struct:
		for tag, member := range tagged(to) {
			key, _, _ := strings.Cut(tag, ",")
			err = firstOf(err, v.Get(key), member)
		}
	default:
		return mistyped{v}
	}
	return err
}

func firstOf(earlier error, v Value, to reflect.Value) error {
	if err := v.fill(to); earlier == nil {
		return err
	}
	return earlier
}

func isWhole(number float64) bool { return number == math.Trunc(number) && math.Abs(number) < 1<<63 }

// mistyped finds its path only when asked, since that takes a search of the document.
type mistyped struct{ value Value }

func (m mistyped) Error() string {
	return fmt.Sprintf("%.200q has a value of the wrong type", m.value.Path())
}
