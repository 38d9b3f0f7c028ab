package claimscan

import (
	"html"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestScan(t *testing.T) {
	for page, want := range map[string][]Shown{
		`<p><span data-claim=a data-value=v> x &amp;` + "\n" + `y </span><b data-claim="b">z</b>`: {{"a", "x & y", "v", false}, {"b", "z", "", false}},
		`<b data-claim=a data-claim=b data-value=v data-value=w>x</b>`:                            {{"a", "x", "v", false}},
		`<!-- <b data-claim=a>x</b> --><script>"<b data-claim=a>x</b>"</script>`:                  nil,
		`<div hidden><div></div><b data-claim=a>x</b></div><b data-claim=b>y</b>`:                 {{"a", "x", "", true}, {"b", "y", "", false}},
		`<template><b data-claim=a>x</b></template>`:                                              {{"a", "x", "", true}},
		`<b data-claim=a><i class=unseen>not</i> x</b>`:                                           {{"a", "not x", "", true}},
		`<input hidden><path/><b data-claim=a>cut off`:                                            {{"a", "cut off", "", false}},
	} {
		if got := Scan([]byte(page)); !slices.Equal(got, want) {
			t.Errorf("%s: got %+v", page, got)
		}
	}
}

// A claim at the top of a page is found with its text, whatever follows it.
func FuzzScan(f *testing.F) {
	f.Add("1 < 2", "<b data-claim=a>x</b><div hidden>")
	f.Fuzz(func(t *testing.T, text, rest string) {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			return
		}
		got := Scan([]byte(`<span data-claim="key">` + html.EscapeString(text) + "</span>" + rest))
		if want := (Shown{Key: "key", Text: strings.Join(strings.Fields(text), " ")}); len(got) == 0 || got[0] != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}
