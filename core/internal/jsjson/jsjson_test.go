package jsjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func canonical(t interface{ Fatalf(string, ...any) }, text string) string {
	v, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return string(Marshal(v))
}

func TestCanonicalFormIsJavaScripts(t *testing.T) {
	for text, want := range map[string]string{
		`[4.0e3, -0, 0.000001, 0.00000015, 1e20, 1e21, 0.10]`:      `[4000,0,0.000001,1.5e-7,100000000000000000000,1e+21,0.1]`,
		`[123456789012345678901, 9007199254740993, 1e-999, 1e999]`: `[123456789012345680000,9007199254740992,0,null]`,
		`[1e-10, -2.5e100]`:                                       `[1e-10,-2.5e+100]`,
		`"\u0041\/<>&\u007f\u2028\u001b\b"`:                       "\"A/<>&\x7f\u2028\\u001b\\b\"",
		`"\ud83d\ude00 \ud83d \ude00\ud83d \ud7a3"`:               `"😀 \ud83d \ude00\ud83d 힣"`,
		`{"a":0,"01":0,"-1":0,"!":0,"10":0,"2":0,"4294967295":0}`: `{"2":0,"10":0,"!":0,"-1":0,"01":0,"4294967295":0,"a":0}`,
		`{"\ue000":true,"😀":false,"z":null}`:                      "{\"z\":null,\"😀\":false,\"\ue000\":true}",
	} {
		if got := canonical(t, text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	many := `{"k":0`
	for i := range 40 {
		many += `,"k` + strconv.Itoa(i) + `":0`
	}
	for text, want := range map[string]Error{
		"":                             {1, "", "empty"},
		"{\n\"a\": [1,\n]}":            {3, "", "no comma after the last"},
		"{\n// note\n}":                {2, "", "no comments"},
		"{“a”: 1}":                     {1, "", "straight double quotes"},
		`{"a": "b`:                     {1, "", "cut off"},
		"{} {}":                        {1, "", "more text"},
		"[01]":                         {1, "", "number"},
		`"\x"`:                         {1, "", "backslash"},
		"\"a\tb\"":                     {1, "", "control character"},
		"\n\"caf\xe9\"":                {2, "", "UTF-8"},
		"\"\xed\xa0\xbd\"":             {1, "", "UTF-8"},
		"{\x00}\x00":                   {1, "", "UTF-16 with no byte order mark"},
		"\xff\xfe\x3d\xd8":             {1, "", "malformed UTF-16"},
		strings.Repeat("[", 1<<20):     {1, "", "nests"},
		`[0,{"a":{"b":1,"\u0062":2}}]`: {1, "[1].a.b", "twice"},
		many + `,"k":1}`:               {1, "k", "twice"},
	} {
		_, err := Parse([]byte(text))
		if got, ok := errors.AsType[*Error](err); !ok || got.Line != want.Line || got.Path != want.Path || !strings.Contains(got.Reason, want.Reason) {
			t.Errorf("%.40q: got %#v, want %#v", text, err, want)
		}
	}
}

func TestStructsFollowTheirTags(t *testing.T) {
	type inner struct {
		Z int `json:"z"`
	}
	value := struct {
		List    []inner  `json:"list"`
		Absent  []string `json:"absent,omitzero"`
		Empty   []string `json:"empty,omitzero"`
		Dropped []string `json:"dropped,omitempty"`
		None    *float64 `json:"none"`
		Hidden  string   `json:"-"`
	}{List: []inner{{1}}, Empty: []string{}, Dropped: []string{}, Hidden: "x"}
	if got, want := string(Marshal(value)), `{"empty":[],"list":[{"z":1}],"none":null}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := string(MarshalReadable(value)), "{\n  \"list\": [\n    {\"z\":1}\n  ],\n  \"empty\": [],\n  \"none\": null\n}\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func fromUnits(units []uint16) string {
	var escaped strings.Builder
	for _, unit := range units {
		escaped.WriteString(`\u` + strconv.FormatUint(0x10000+uint64(unit), 16)[1:])
	}
	return Unescape(escaped.String())
}

func TestStringsBehaveAsCodeUnits(t *testing.T) {
	units := rapid.SliceOfN(rapid.SampledFrom([]uint16{0, 'a', '"', 0xe9, 0xd7ff, 0xd83d, 0xd83e, 0xde00, 0xde01, 0xe000, 0xffff}), 0, 12)
	rapid.Check(t, func(t *rapid.T) {
		a, b := units.Draw(t, "a"), units.Draw(t, "b")
		n, text := rapid.IntRange(0, len(a)).Draw(t, "n"), fromUnits(a)
		back, err := Parse(Marshal(text))
		switch {
		case Compare(text, fromUnits(b)) != slices.Compare(a, b):
			t.Fatal("the order differs")
		case Length(text) != len(a) || FirstUnits(text, n) != fromUnits(a[:n]):
			t.Fatal("the length differs")
		case WellFormed(text) != string(utf16.Decode(a)):
			t.Fatal("lone surrogates were not replaced one by one")
		case err != nil || back.Text() != text:
			t.Fatalf("it did not survive printing: %v", err)
		}
	})
}

func TestNumbersReadBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := math.Float64frombits(rapid.Uint64().Draw(t, "bits"))
		if v, err := Parse(Marshal(number)); err != nil || v.Kind() == Number && v.Float() != number {
			t.Fatalf("%v printed as %s: %v", number, Marshal(number), err)
		}
	})
}

// FuzzParse promises agreement with encoding/json on what is JSON and on what
// it means, and that the canonical form is a fixed point.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"b":[1,2.50,{"10":null,"9":"\ud83d"}],"a":"é\n"}`, `[-0,1e999,true]`, "\ufeff 1", `{"a":1,"a":2}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for range TopKeys(data) {
			continue // it must only end
		}
		v, err := Parse(data)
		fault, _ := errors.AsType[*Error](err)
		plain := utf8.Valid(data) && !bytes.HasPrefix(data, []byte("\ufeff"))
		ownRule := fault != nil && (strings.Contains(fault.Reason, "twice") || strings.Contains(fault.Reason, "nests"))
		if plain && !ownRule && json.Valid(data) != (err == nil) {
			t.Fatalf("encoding/json disagrees: %v", err)
		}
		if err != nil {
			return
		}
		once := Marshal(v)
		if twice := canonical(t, string(once)); twice != string(once) {
			t.Fatalf("%s became %s", once, twice)
		}
		var before, after any
		if plain && !bytes.Contains(once, []byte(`\ud`)) && json.Unmarshal(data, &before) == nil &&
			(json.Unmarshal(once, &after) != nil || !reflect.DeepEqual(before, after)) {
			t.Fatalf("the meaning changed in %s", once)
		}
	})
}
