package order

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortedIsStable(t *testing.T) {
	type item struct{ key, position int }
	byKey := func(a, b item) int { return a.key - b.key }
	random := rand.New(rand.NewPCG(1, 2))
	var items []item
	for n := range 200 {
		if got, want := Sorted(slices.Values(items), byKey), slices.SortedStableFunc(slices.Values(items), byKey); !slices.Equal(got, want) {
			t.Fatalf("%v\ngave %v\nwant %v", items, got, want)
		}
		items = append(items, item{random.IntN(10), n})
	}
}
