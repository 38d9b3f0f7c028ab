package search

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func write(t *testing.T, index *Index, into map[string]string) map[string]string {
	t.Helper()
	if err := index.Write(func(name string, data []byte) error { into[name] = string(data); return nil }); err != nil {
		t.Fatal(err)
	}
	return into
}

func TestAnEditGivesTheIndexOfAFreshBuild(t *testing.T) {
	edited, fresh := New(2), New(2)
	edited.Set(1, Entry{Title: "Two"}, "", "shared kept")
	edited.Set(0, Entry{Title: "One"}, "", "shared gone gone kept")
	files := write(t, edited, map[string]string{})
	edited.Set(0, Entry{Title: "One"}, "kept", "shared new")

	fresh.Set(0, Entry{Title: "One"}, "kept", "shared new")
	fresh.Set(1, Entry{Title: "Two"}, "", "shared kept")
	if diff := cmp.Diff(write(t, fresh, map[string]string{}), write(t, edited, files)); diff != "" {
		t.Error(diff)
	}
}

func TestWords(t *testing.T) {
	var got []string
	eachWord("Wall_ms, ÜBER—größe 设置x2", func(word string) { got = append(got, word) })
	if want := []string{"wall", "ms", "über", "größe", "设", "置", "x2"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
