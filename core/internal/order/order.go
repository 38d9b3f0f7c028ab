// Package order sorts stably, with one copy of the algorithm for all types.
// Package slices compiles a copy for each, and those came to a twentieth of the
// browser's download.
package order

import (
	"cmp"
	"iter"
	"slices"
)

// Sort is [slices.SortStableFunc].
func Sort[T any](items []T, compare func(a, b T) int) {
	if len(items) < 2 {
		return
	}
	given := slices.Clone(items)
	for to, from := range ranking(len(given), func(i, j uint32) int { return compare(given[i], given[j]) }) {
		items[to] = given[from]
	}
}

// Sorted is [slices.SortedStableFunc].
func Sorted[T any](seq iter.Seq[T], compare func(a, b T) int) []T {
	items := slices.Collect(seq)
	Sort(items, compare)
	return items
}

// ranking lists the positions below n in order. Equals keep theirs.
func ranking(n int, compare func(i, j uint32) int) []uint32 {
	positions := make([]uint32, n)
	for i := range positions {
		positions[i] = uint32(i)
	}
	slices.SortFunc(positions, func(i, j uint32) int { return cmp.Or(compare(i, j), cmp.Compare(i, j)) })
	return positions
}
