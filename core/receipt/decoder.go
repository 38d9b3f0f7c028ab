package receipt

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/credential"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// maxFindings bounds the faults listed for one file. Placing a fault searches
// the document, so this also keeps the work linear.
const maxFindings = 100

// decoder takes typed values out of JSON and notes every fault. A value that
// is absent was reported by its object, so each method passes over one.
type decoder struct {
	file, code string
	findings   finding.List
	faults     int  // those past maxFindings too
	derived    bool // the JSON is a Vault profile's receipt, and not the file's own text
}

const fixRemedy = "correct the program that wrote the file, and produce it again"

// fault notes that a value, or the key below it, has a problem.
func (d *decoder) fault(at jsjson.Value, key, problem string) {
	d.note(d.code, at, key, problem, fixRemedy)
}

func (d *decoder) note(code string, at jsjson.Value, key, problem, remedy string) {
	if d.faults++; d.faults > maxFindings {
		if d.faults == maxFindings+1 {
			d.findings.Fail(d.code, d.file, 0, fmt.Sprintf("there are more faults than the %d listed", maxFindings), "")
		}
		return
	}
	path, line := at.Path(), at.Line()
	if key != "" {
		path = jsjson.Join(path, key)
	}
	if path = safePath(path); d.derived {
		path, line = "in the receipt derived from this Vault profile, "+path, 0
	}
	d.findings.Fail(code, d.file, line, path+" "+problem, remedy)
}

// safePath keeps a path that has the file's own keys in it fit for a message.
func safePath(path string) string {
	if credential.Shaped(path) {
		return "a key that looks like a credential"
	}
	if short := jsjson.FirstUnits(path, 200); short != path {
		path = short + "…"
	}
	return jsjson.WellFormed(path)
}

// must notes a fault unless the rule holds, and reports whether it does.
func (d *decoder) must(v jsjson.Value, holds bool, be string) bool {
	if !holds && v.Kind() != jsjson.Absent {
		d.fault(v, "", "must be "+be)
	}
	return holds
}

// closed checks that an object has each of the keys and no other.
func (d *decoder) closed(v jsjson.Value, keys ...string) {
	d.members(v, make([]jsjson.Value, len(keys)), keys, "")
}

// members is closed that also puts each key's value in its place in found.
func (d *decoder) members(v jsjson.Value, found []jsjson.Value, keys []string, optional string) {
	clear(found)
	if !d.must(v, v.Kind() == jsjson.Object, "an object") {
		return
	}
	for key, member := range v.Members() {
		if i := slices.Index(keys, key); i >= 0 {
			found[i] = member
		} else if key != optional || optional == "" {
			d.fault(member, "", "is not a key of this format")
		}
	}
	for i, member := range found {
		if member.Kind() == jsjson.Absent {
			d.fault(v, keys[i], "is missing")
		}
	}
}

func (d *decoder) text(v jsjson.Value) string {
	text := v.Text()
	if d.must(v, !jsjson.IsBlank(text), "a string that is not blank") {
		d.must(v, len(text) <= MaxTextLength || jsjson.Length(text) <= MaxTextLength, "at most 1,024 UTF-16 code units long")
	}
	return text
}

func (d *decoder) path(v jsjson.Value) string {
	d.must(v, IsPath(v.Text()), `a relative path with forward slashes and no empty, "." or ".." part`)
	return v.Text()
}

func (d *decoder) digest(v jsjson.Value) string {
	d.must(v, isHex(v.Text(), 64), "64 lower-case hex digits")
	return v.Text()
}

func isHex(text string, length int) bool {
	return len(text) == length && strings.Trim(text, "0123456789abcdef") == ""
}

func (d *decoder) boolean(v jsjson.Value) bool {
	d.must(v, v.Kind() == jsjson.Bool, "true or false")
	return v.Is(true)
}

// amount gives NaN for a faulty value, so that no later rule trips over it.
func (d *decoder) amount(v jsjson.Value) float64 {
	value := v.Float()
	if !d.must(v, v.Kind() == jsjson.Number && value >= 0 && !math.IsInf(value, 0), "a finite number, 0 or more") {
		return math.NaN()
	}
	return value
}

func (d *decoder) count(v jsjson.Value) float64 {
	value := v.Float()
	if !d.must(v, isInteger(v) && value >= 0, "a whole number, 0 or more") {
		return math.NaN()
	}
	return value
}

func isFinite(v jsjson.Value) bool { return v.Kind() == jsjson.Number && !math.IsInf(v.Float(), 0) }

func isInteger(v jsjson.Value) bool { return isFinite(v) && v.Float() == math.Trunc(v.Float()) }

func nullable[T any](v jsjson.Value, decode func(jsjson.Value) T) *T {
	if v.Kind() == jsjson.Null {
		return nil
	}
	return new(decode(v))
}

func oneOf[T ~string](d *decoder, v jsjson.Value, allowed ...T) T {
	if i := slices.Index(allowed, T(v.Text())); i >= 0 {
		return allowed[i]
	}
	words := make([]string, len(allowed))
	for i, word := range allowed {
		words[i] = string(word)
	}
	d.must(v, false, "one of: "+strings.Join(words, ", "))
	return ""
}

// list decodes an array. It returns nil only for a faulty one.
func list[T any](d *decoder, v jsjson.Value, most int, decode func(jsjson.Value) T) []T {
	if !d.must(v, v.Kind() == jsjson.Array, "a list") {
		return nil
	}
	if v.Len() > most {
		d.fault(v, "", fmt.Sprintf("has %d entries, and the limit is %d", v.Len(), most))
		if v.Len() > 2*most {
			return nil // decoding them all would take memory without bound
		}
	}
	items := make([]T, v.Len())
	for i, item := range v.Items() {
		items[i] = decode(item)
	}
	return items
}

// unique notes each item of a list that repeats an earlier one, or repeats its
// value for key. It returns the position at which each value first came.
func (d *decoder) unique(v jsjson.Value, key string) map[string]int32 {
	first := make(map[string]int32, min(v.Len(), MaxAttempts))
	for i, item := range v.Items() {
		if key != "" {
			item = item.Get(key)
		}
		if _, seen := first[item.Text()]; seen {
			d.fault(item, "", "repeats an earlier entry")
		} else if item.Kind() == jsjson.String && i <= MaxAttempts {
			first[item.Text()] = int32(i)
		}
	}
	return first
}
