package collate

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func sorted(list []string) []string {
	list = slices.Clone(list)
	Sort(list, func(key []byte, s *string) []byte { return append(key, *s...) })
	return list
}

func TestOrderIsICURoot(t *testing.T) {
	for _, ascending := range []string{
		"_ - , ; : ! ? . ' \" ( ) [ ] { } @ * / \\ & # % ` ^ + < = > | ~ $ 0 9 a A b B z Z",
		"ab aB Ab áb ac t10 t9",
		"cote coté côte côté",
		"ad ae Ae æ Æ af o ö ø oe œ p ss ß st",
		"' ‘ ’ ‚ ‹ \" “ ” „ «",
		"... … ✅ ❌ 🎉 🧪 😀 $ € 1 z þ α σ Σ ς ω а и ия й я 가 각 あ ア か が 一 龍 \xed\xa0\xbd \xed\xb8\x80",
		"กา เก ขา",
	} {
		want := strings.Fields(ascending)
		reversed := slices.Clone(want)
		slices.Reverse(reversed)
		if got := sorted(reversed); !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestEqualTextKeepsItsOrder(t *testing.T) {
	for _, equal := range [][]string{
		{"a\x01b", "ab", "\x7fab"},
		{"é", "e\u0301", "e\u200b\u0301"},
		{"a\u0301\u0327", "a\u0327\u0301"},
		{"й\u0327", "и\u0327\u0306"},
	} {
		for range 2 {
			if slices.Reverse(equal); !slices.Equal(sorted(equal), equal) {
				t.Errorf("%+q was reordered", equal)
			}
		}
	}
}

func TestShortcutsAgreeWithPlainSorting(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("aAbBzZ0 _:~\t\x01")), 0, 20, -1)
	w := weigher{table: loadTable()}
	rapid.Check(t, func(t *rapid.T) {
		list, prefix := rapid.SliceOfN(word, 60, 200).Draw(t, "list"), word.Draw(t, "prefix")
		for i := range list {
			list[i] = prefix + list[i]
		}
		want := slices.Clone(list)
		slices.SortStableFunc(want, func(a, b string) int {
			keyA, _ := w.appendKey(nil, []byte(a))
			keyB, _ := w.appendKey(nil, []byte(b))
			return bytes.Compare(keyA, keyB)
		})
		if got := sorted(list); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
