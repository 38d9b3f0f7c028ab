package verifier

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The layout of the table that debug/gosym reads, as it has been since Go 1.20.
var tableMagic = []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8}

const (
	// In its header.
	functionCountAt, unitsAt, valuesAt, functionsAt = 8, 40, 56, 64
	// In the entry of a function.
	stackSizesAt, filesAt, linesAt, otherCountAt, unitAt, startLineAt, othersAt = 16, 20, 24, 28, 32, 36, 44
)

// dropLines blanks the file names and line numbers in a module's memory, which
// only a stack trace would use: it then names functions alone. No flag of the
// linker does this. A table of another layout is left as it is.
func dropLines(memory []byte) {
	if bytes.Count(memory, tableMagic) != 1 {
		return
	}
	table := memory[bytes.Index(memory, tableMagic):]
	number := func(in []byte, at int) int { return int(binary.LittleEndian.Uint32(in[at:])) }
	values, functions := table[number(table, valuesAt):number(table, functionsAt)], table[number(table, functionsAt):]
	before := slices.Clone(values)
	// The units' lists of files and the files' names lie just before the values.
	clear(table[number(table, unitsAt):number(table, functionsAt)])

	// The lines are mixed in with the values that the collector needs, so those are put back.
	keep := func(start int) {
		if start != 0 {
			copy(values[start:], before[start:start+valuesLength(before[start:])])
		}
	}
	for i := range number(table, functionCountAt) {
		function := functions[number(functions, 8*i+4):]
		keep(number(function, stackSizesAt))
		for other := range number(function, otherCountAt) {
			keep(number(function, othersAt+4*other))
		}
		for _, at := range []int{filesAt, linesAt, unitAt, startLineAt} {
			clear(function[at : at+4])
		}
	}
}

// valuesLength measures one function's values: pairs of numbers, up to a later pair that starts with 0.
func valuesLength(values []byte) int {
	r := &reader{rest: values}
	for first := true; !r.failed && (r.number() != 0 || first); first = false {
		r.number()
	}
	return len(values) - len(r.rest)
}
