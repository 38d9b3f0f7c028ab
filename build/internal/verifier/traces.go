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
	functionCountAt, namesAt, valuesAt, functionsAt = 8, 32, 56, 64
	// In the entry of a function.
	nameAt, stackSizesAt, filesAt, linesAt, otherCountAt = 4, 16, 20, 24, 28
	unitAt, startLineAt, specialAt, othersAt             = 32, 36, 40, 44
)

// dropTraces blanks what only a stack trace would use in a module's memory:
// files, lines and most functions' names. That is a fifteenth of the download,
// and no flag of the linker leaves it out. A panic still gives its message, and
// "reverify verify" on the same files gives the trace. A table of another layout
// is left as it is.
func dropTraces(memory []byte) {
	if bytes.Count(memory, tableMagic) != 1 {
		return
	}
	table := memory[bytes.Index(memory, tableMagic):]
	number := func(in []byte, at int) int { return int(binary.LittleEndian.Uint32(in[at:])) }
	names, values, functions := number(table, namesAt), number(table, valuesAt), number(table, functionsAt)

	// Names, files and values lie one after the other. What the runtime needs of them is put back.
	before := slices.Clone(table[:functions])
	clear(table[names:functions])
	keepValues := func(offset int) {
		if start := values + offset; offset != 0 {
			copy(table[start:], before[start:start+valuesLength(before[start:])])
		}
	}
	for i := range number(table, functionCountAt) {
		function := table[functions+number(table, functions+8*i+4):]
		keepValues(number(function, stackSizesAt))
		for other := range number(function, otherCountAt) {
			keepValues(number(function, othersAt+4*other))
		}
		blank := []int{filesAt, linesAt, unitAt, startLineAt}
		start := names + number(function, nameAt)
		if name, _, _ := bytes.Cut(before[start:], []byte{0}); function[specialAt] != 0 || isKnownByName(name) {
			copy(table[start:], name)
		} else {
			blank = append(blank, nameAt)
		}
		for _, at := range blank {
			clear(function[at : at+4])
		}
	}
}

// The scheduler and the collector tell some of these functions by their names.
func isKnownByName(name []byte) bool {
	return bytes.HasPrefix(name, []byte("runtime.")) || bytes.HasPrefix(name, []byte("reflect."))
}

// valuesLength measures one function's values: pairs of numbers, up to a later pair that starts with 0.
func valuesLength(values []byte) int {
	r := &reader{rest: values}
	for first := true; !r.failed && (r.number() != 0 || first); first = false {
		r.number()
	}
	return len(values) - len(r.rest)
}
