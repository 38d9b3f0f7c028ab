package verifier

import (
	"encoding/binary"
	"errors"
)

const (
	headerBytes = 8
	dataSection = 11
	opI32Const  = 0x41
	opEnd       = 0x0b
)

var errLayout = errors.New("cannot compact the verifier: this Go lays a WebAssembly module out in a way that reverify does not know")

// joinData rewrites a module's data section as one segment that fills memory
// with the same bytes. Go's linker cuts it into tens of thousands to skip each
// run of zeros, but gzip does better on the zeros than on the segments'
// headers: this saves a tenth of the download.
func joinData(module []byte) ([]byte, error) {
	r := &reader{rest: module}
	out := append([]byte{}, r.take(headerBytes)...)
	for len(r.rest) > 0 && !r.failed {
		id := r.take(1)[0]
		section := r.take(r.number())
		if id == dataSection {
			if section = joinSegments(section); section == nil {
				return nil, errLayout
			}
		}
		out = append(binary.AppendUvarint(append(out, id), uint64(len(section))), section...)
	}
	if r.failed {
		return nil, errLayout
	}
	return out, nil
}

func joinSegments(section []byte) []byte {
	r := &reader{rest: section}
	var memory []byte
	for range r.number() {
		// An offset is a signed number, which is written like an unsigned one while it is positive.
		kind, constant, offset, end := r.number(), r.number(), r.number(), r.number()
		content := r.take(r.number())
		if r.failed || kind != 0 || constant != opI32Const || end != opEnd {
			return nil
		}
		memory = append(memory, make([]byte, max(offset+len(content)-len(memory), 0))...)
		copy(memory[offset:], content)
	}
	dropTraces(memory)
	const segments, kind, offset = 1, 0, 0
	header := []byte{segments, kind, opI32Const, offset, opEnd}
	return append(binary.AppendUvarint(header, uint64(len(memory))), memory...)
}

type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(n int) (taken []byte) {
	if r.failed = r.failed || n > len(r.rest); !r.failed {
		taken, r.rest = r.rest[:n], r.rest[n:]
	}
	return taken
}

func (r *reader) number() int {
	value, size := binary.Uvarint(r.rest)
	if r.failed = r.failed || size <= 0 || value > 1<<30; r.failed {
		return 0
	}
	r.rest = r.rest[size:]
	return int(value)
}
