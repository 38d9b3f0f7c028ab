// Package collate sorts text in ICU's root order, as the receipt format
// requires whatever the machine's locale.
//
// It exists because golang.org/x/text/collate has older data, and would add
// more than ten times this package's size to the browser's download. Two parts
// of the order are approximate. Han characters beyond U+FFFF come after the
// others by code point, where ICU mixes them in by radical; and a few compound
// vowel signs of Tibetan, Kannada and Sinhala weigh as their parts.
package collate

import "bytes"

//go:generate node generate.mjs

// Sort orders items stably by the text that key appends to its buffer.
func Sort[T any](items []T, key func(buffer []byte, item *T) []byte) {
	if len(items) < 2 {
		return
	}
	keys, ok := sortKeys(items, key, appendASCIIKey)
	if !ok {
		weigher := weigher{table: loadTable()}
		keys, _ = sortKeys(items, key, weigher.appendKey)
	}
	order := make([]int32, len(items))
	for i := range order {
		order[i] = int32(i)
	}
	sortFrom(0, order, make([]int32, len(items)), keys)
	// Each cycle of the permutation is followed in place.
	for start := range int32(len(order)) {
		first, at := items[start], start
		for ; order[at] != start; at, order[at] = order[at], at {
			items[at] = items[order[at]]
		}
		items[at], order[at] = first, at
	}
}

// sortKeys gives each item bytes whose plain order is the collation order.
func sortKeys[T any](items []T, key func([]byte, *T) []byte, weigh func(out, text []byte) ([]byte, bool)) ([][]byte, bool) {
	keys := make([][]byte, len(items))
	var text, sortKey, block []byte
	for i := range items {
		var ok bool
		text = key(text[:0], &items[i])
		if sortKey, ok = weigh(sortKey[:0], text); !ok {
			return nil, false
		}
		if len(sortKey) > cap(block)-len(block) {
			block = make([]byte, 0, max(len(sortKey), min(len(sortKey)*len(items), 64<<10)))
		}
		block = append(block, sortKey...)
		keys[i] = block[len(block)-len(sortKey):]
	}
	return keys, true
}

// sortFrom sorts, stably, the positions of keys that agree before offset. It is
// a radix sort, since test names share long prefixes that comparing would read
// again and again.
func sortFrom(offset int, order, spare []int32, keys [][]byte) {
	const few = 24
	for len(order) > few {
		shared := keys[order[0]][offset:]
		for _, position := range order[1:] {
			shared = commonPrefix(shared, keys[position][offset:])
		}
		offset += len(shared)
		ends := distribute(offset, order, spare, keys)
		// Only the smaller buckets get a call of their own, which bounds the depth.
		var largest []int32
		for b := 1; b < len(ends); b++ {
			bucket := order[ends[b-1]:ends[b]]
			if len(bucket) > len(largest) {
				bucket, largest = largest, bucket
			}
			if len(bucket) > 1 {
				sortFrom(offset+1, bucket, spare, keys)
			}
		}
		offset, order = offset+1, largest
	}
	for i := 1; i < len(order); i++ {
		for j := i; j > 0 && bytes.Compare(keys[order[j]][offset:], keys[order[j-1]][offset:]) < 0; j-- {
			order[j], order[j-1] = order[j-1], order[j]
		}
	}
}

// distribute orders by the byte at offset, and gives the end of each byte's
// bucket. The first bucket is for the keys that have ended, which are equal.
func distribute(offset int, order, spare []int32, keys [][]byte) (ends [1 + 256]int32) {
	bucket := func(position int32) int {
		if key := keys[position]; offset < len(key) {
			return 1 + int(key[offset])
		}
		return 0
	}
	for _, position := range order {
		ends[bucket(position)]++
	}
	var start int32
	for b, size := range ends {
		ends[b], start = start, start+size
	}
	for _, position := range order {
		b := bucket(position)
		spare[ends[b]] = position
		ends[b]++
	}
	copy(order, spare)
	return ends
}

func commonPrefix(a, b []byte) []byte {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// asciiRanks is each ASCII character's rank, or 0 for one that is ignored.
var asciiRanks = func() (ranks [128]byte) {
	for i, c := range []byte("\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz") {
		ranks[c] = byte(i + 1)
	}
	copy(ranks['A':'Z'+1], ranks['a':])
	return ranks
}()

// appendASCIIKey spares most receipts the loading of the table. ASCII has no
// marks, so its key is the ranks and then a bit for each letter's case.
func appendASCIIKey(out, text []byte) ([]byte, bool) {
	for _, c := range text {
		if c >= 128 {
			return nil, false
		}
		if rank := asciiRanks[c]; rank != 0 {
			out = append(out, rank)
		}
	}
	out = append(out, 0)
	var bits, count byte
	for _, c := range text {
		if 'a' <= c|0x20 && c|0x20 <= 'z' {
			bits = bits<<1 | ^c>>5&1
			if count++; count%8 == 0 {
				out = append(out, bits)
			}
		}
	}
	return append(out, bits), true
}
