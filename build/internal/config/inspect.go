package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// inspect holds a YAML value against the Go type that will take it, so that a
// mistyped key or a value of the wrong kind is named in the user's terms.
func inspect(node *yaml.Node, want reflect.Type, path string) []error {
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	fault := func(at *yaml.Node, format string, args ...any) error {
		return fmt.Errorf("%s:%d: %s", Name, at.Line, fmt.Sprintf(format, args...))
	}
	if node.Kind == yaml.AliasNode {
		return []error{fault(node, "%s uses a YAML alias; write the value out", path)}
	}
	if node.Tag == "!!null" {
		return nil
	}
	value := reflect.New(want).Interface()
	_, custom := value.(yaml.Unmarshaler)
	keyed := !custom && (want.Kind() == reflect.Struct || want.Kind() == reflect.Map)

	var faults []error
	switch {
	case keyed && node.Kind != yaml.MappingNode:
		return []error{fault(node, "%s must be a set of \"key: value\" lines", describe(path))}
	case keyed:
		for i := 0; i+1 < len(node.Content); i += 2 {
			key := node.Content[i]
			keyPath := strings.TrimPrefix(path+"."+key.Value, ".")
			if want.Kind() == reflect.Map {
				faults = append(faults, inspect(node.Content[i+1], want.Elem(), keyPath)...)
			} else if field, ok := fieldsOf(want)[key.Value]; ok {
				faults = append(faults, inspect(node.Content[i+1], field, keyPath)...)
			} else {
				faults = append(faults, fault(key, "unknown key %q; %s", keyPath, suggest(key.Value, want)))
			}
		}
	}
	if len(faults) > 0 {
		return faults
	}
	if err := node.Decode(value); err != nil {
		switch {
		case keyed:
			return []error{placed(err)}
		case custom:
			return []error{fault(node, "%s: %v", path, err)}
		}
		return []error{fault(node, "%s must be %s", path, kindName(want))}
	}
	if rules, ok := value.(validator); ok {
		if err := rules.validate(); err != nil {
			return []error{fault(node, "%s: %v", path, err)}
		}
	}
	return nil
}

func describe(path string) string {
	if path == "" {
		return "the file"
	}
	return path
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text"
	case reflect.Slice:
		return "a list, each entry " + kindName(t.Elem())
	case reflect.Float64:
		return "a number"
	}
	return "a whole number"
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" {
			fields[name] = field.Type
		}
	}
	return fields
}

func suggest(typed string, t reflect.Type) string {
	known := slices.Sorted(maps.Keys(fieldsOf(t)))
	fold := strings.NewReplacer("_", "", "-", "", " ", "").Replace
	typed = fold(strings.ToLower(typed))
	closest := slices.MinFunc(known, func(a, b string) int { return distance(typed, fold(a)) - distance(typed, fold(b)) })
	if distance(typed, fold(closest)) <= max(2, len(typed)/3) {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	return "the keys here are " + strings.Join(known, ", ")
}

// distance is the number of single-character edits from a to b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
