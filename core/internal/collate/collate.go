// Package collate sorts text in ICU's root order, as the receipt format
// requires whatever the machine's locale.
//
// It exists because golang.org/x/text/collate has older data, and would add
// more than ten times this package's size to the browser's download. Two parts
// of the order are approximate. Han characters beyond U+FFFF come after the
// others by code point, where ICU mixes them in by radical; and a few compound
// vowel signs of Tibetan, Kannada and Sinhala weigh as their parts.
package collate

import (
	"cmp"
	"slices"
)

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
	order := make([]entry, len(items))
	for i := range order {
		order[i].position = i
	}
	sortFrom(0, order, keys)
	unsorted := slices.Clone(items)
	for i := range order {
		items[i] = unsorted[order[i].position]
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

type entry struct {
	word     uint64
	position int
}

// sortFrom sorts entries whose keys agree before offset, eight bytes at a
// time. Test names share long prefixes, which this reads only once.
func sortFrom(offset int, entries []entry, keys [][]byte) {
	for same := true; same; offset += 8 {
		exhausted := true
		for i := range entries {
			key := keys[entries[i].position]
			entries[i].word = wordAt(key, offset)
			same, exhausted = same && entries[i].word == entries[0].word, exhausted && len(key) <= offset
		}
		if exhausted {
			return
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.word != b.word {
			return cmp.Compare(a.word, b.word)
		}
		return a.position - b.position
	})
	for len(entries) > 0 {
		tied := 1
		for tied < len(entries) && entries[tied].word == entries[0].word {
			tied++
		}
		if tied > 1 {
			sortFrom(offset, entries[:tied], keys)
		}
		entries = entries[tied:]
	}
}

func wordAt(key []byte, offset int) uint64 {
	var b [8]byte
	if offset+8 <= len(key) {
		b = [8]byte(key[offset:])
	} else if offset < len(key) {
		copy(b[:], key[offset:])
	}
	return uint64(b[0])<<56 | uint64(b[1])<<48 | uint64(b[2])<<40 | uint64(b[3])<<32 |
		uint64(b[4])<<24 | uint64(b[5])<<16 | uint64(b[6])<<8 | uint64(b[7])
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
