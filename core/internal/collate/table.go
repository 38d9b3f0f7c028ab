package collate

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/internal/order"
)

// tableText is written by generate.mjs. Each section lists entries, in hex, of
// the form CHAR[+MORE][=VALUE], where MORE further characters count up from
// CHAR, and so does the first character of their value.
//
//	[ignored]    characters that weigh nothing
//	[marks]      accents, lowest first
//	[bases]      letters and signs, lowest first
//	[expand]     a character as BASE-OR-MARK[^STEP][:CASE],...
//	[decompose]  canonical decompositions
//	[contract]   characters whose two parts weigh as one
//	[class]      the rank of a canonical combining class
//
//go:embed table.txt
var tableText string

// element is one weight at each level. A mark has no base.
type element struct {
	base    uint32
	mark    uint16
	variant uint8
}

const (
	noMark     = 0x200 // what a base weighs among marks
	firstBase  = 1
	firstOther = 0x100000
)

type character struct {
	base  uint32
	mark  uint16
	class uint8
	// Slices would make the table five times as large; these index its lists.
	expansion, decomposition uint16
}

type table struct {
	pages          [0x1100]*[256]character
	expansions     [][]element
	decompositions [][]rune
	contractions   map[[2]rune]rune
	asciiVariants  [128]uint8
	asciiBases     []uint32 // ascending
}

func (t *table) at(r rune) character {
	if page := t.pages[r>>8]; page != nil {
		return page[r&0xff]
	}
	return character{}
}

func (t *table) edit(r rune) *character {
	if t.pages[r>>8] == nil {
		t.pages[r>>8] = new([256]character)
	}
	return &t.pages[r>>8][r&0xff]
}

var loadTable = sync.OnceValue(func() *table {
	t := &table{expansions: [][]element{nil, nil}, decompositions: [][]rune{nil}, contractions: map[[2]rune]rune{}}
	const ignored = 1 // the empty expansion
	var section string
	var rank uint32
	for entry := range strings.FieldsSeq(tableText) {
		if entry[0] == '[' {
			section, rank = entry, 0
			continue
		}
		span, value, _ := strings.Cut(entry, "=")
		first, more, _ := strings.Cut(span, "+")
		for step := range hex(more) + 1 {
			r := hex(first) + step
			switch rank++; section {
			case "[ignored]":
				t.edit(r).expansion = ignored
			case "[marks]":
				t.edit(r).mark = noMark + uint16(rank)<<7
			case "[bases]":
				t.edit(r).base, t.edit(r).mark = firstBase+rank, noMark
			case "[expand]":
				t.edit(r).expansion = uint16(len(t.expansions))
				t.expansions = append(t.expansions, t.elements(value, step))
			case "[decompose]":
				t.edit(r).decomposition = uint16(len(t.decompositions))
				t.decompositions = append(t.decompositions, runes(value, step))
			case "[contract]":
				t.contractions[[2]rune(runes(value, step))] = r
			case "[class]":
				t.edit(r).class = uint8(hex(value))
			}
		}
	}
	for r := range rune(len(t.asciiVariants)) {
		if c := t.at(r); c.base != 0 {
			t.asciiBases = append(t.asciiBases, c.base)
		} else if c.expansion != ignored {
			t.asciiVariants[r] = t.expansions[c.expansion][0].variant
		}
	}
	order.Sort(t.asciiBases, cmp.Compare)
	return t
})

func (t *table) elements(value string, step rune) (list []element) {
	for part := range strings.SplitSeq(value, ",") {
		part, variant, _ := strings.Cut(part, ":")
		part, above, _ := strings.Cut(part, "^")
		c := t.at(hex(part) + step)
		list, step = append(list, element{c.base, c.mark + uint16(hex(above)), uint8(hex(variant))}), 0
	}
	return list
}

func runes(value string, step rune) (list []rune) {
	for part := range strings.SplitSeq(value, ",") {
		list, step = append(list, hex(part)+step), 0
	}
	return list
}

func hex(digits string) (number rune) {
	for _, c := range []byte(digits) {
		number = number<<4 | rune(c&15+c>>6*9)
	}
	return number
}
