package history

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/reverify-dev/reverify/core/internal/order"
)

const (
	formatFamily = "reverify.history-proof/"
	formatLine   = formatFamily + "v1\n"

	// MaxBytes is the size of the largest proof.
	MaxBytes   = 128 << 20
	maxObjects = 1_000_000
)

var errTooLarge = fmt.Errorf("a history proof may hold at most %d objects and %d MiB", maxObjects, MaxBytes>>20)

// IsProof reports whether data starts like a proof, of any version.
func IsProof(data []byte) bool { return bytes.HasPrefix(data, []byte(formatFamily)) }

// Read rehashes a proof, and keeps a reference to data. It refuses one in which
// any object is malformed or is not named by another, so all that it accepts is
// truly part of Head. An object that was left out is missed only when needed.
func Read(data []byte) (*Proof, error) {
	rest, current := bytes.CutPrefix(data, []byte(formatLine))
	switch {
	case !IsProof(data):
		return nil, errors.New("it is not a history proof")
	case !current:
		return nil, errors.New("it is a history proof of another version, or its line endings were converted")
	case len(data) > MaxBytes:
		return nil, errTooLarge
	}
	line, rest, _ := bytes.Cut(rest, []byte("\n"))
	head, ok := parseHash(string(line))
	if !ok {
		return nil, errors.New("its second line is not a commit id")
	}
	p := &Proof{head: head, objects: map[hash]*object{}}
	for len(rest) > 0 {
		offset := len(data) - len(rest)
		var err error
		if rest, err = p.readObject(rest); err != nil {
			return nil, fmt.Errorf("the git object at byte %d is malformed: %w", offset, err)
		}
		if len(p.objects) > maxObjects {
			return nil, errTooLarge
		}
	}
	if err := p.checkConnected(); err != nil {
		return nil, err
	}
	p.walkAncestors(nil)
	return p, nil
}

func (p *Proof) readObject(data []byte) (rest []byte, err error) {
	header, _, _ := bytes.Cut(data[:min(len(data), 32)], []byte{0})
	kind, digits, _ := bytes.Cut(header, []byte(" "))
	size, err := strconv.Atoi(string(digits))
	rest, canonical := bytes.CutPrefix(data, []byte(objectHeader(string(kind), size)))
	if err != nil || size < 0 || !canonical {
		return nil, errors.New("it does not start with a kind and a size")
	}
	if size > len(rest) {
		return nil, fmt.Errorf("it declares %d bytes, and only %d follow", size, len(rest))
	}
	o, err := parseObject(string(kind), rest[:size:size])
	if err != nil {
		return nil, err
	}
	id := hashObject(o.kind, o.data)
	if p.objects[id] != nil {
		return nil, fmt.Errorf("it repeats %s", id)
	}
	p.objects[id] = o
	return rest[size:], nil
}

// checkConnected finds an edited object: its new id is one that nothing names.
// Ids cannot form a ring, so objects that are all named all hang from the head.
func (p *Proof) checkConnected() error {
	if head := p.objects[p.head]; head == nil || head.kind != "commit" {
		return fmt.Errorf("no commit in it hashes to %s, the commit that it is about", p.head)
	}
	loose := maps.Clone(p.objects)
	delete(loose, p.head)
	for _, o := range p.objects {
		delete(loose, o.tree)
		for _, parent := range o.parents {
			delete(loose, parent)
		}
		for _, e := range o.entries {
			delete(loose, e.id)
		}
	}
	if len(loose) == 0 {
		return nil
	}
	first := sortedIDs(loose)[0]
	return fmt.Errorf("it holds a %s that hashes to %s, which is no part of commit %s or its history: an object was altered or added",
		loose[first].kind, first, p.head)
}

func (p *Proof) encode() ([]byte, error) {
	data := []byte(formatLine + p.head.String() + "\n")
	for _, id := range sortedIDs(p.objects) {
		o := p.objects[id]
		data = append(append(data, objectHeader(o.kind, len(o.data))...), o.data...)
		if len(data) > MaxBytes || len(p.objects) > maxObjects {
			return nil, errTooLarge
		}
	}
	return data, nil
}

func sortedIDs(objects map[hash]*object) []hash {
	return order.Sorted(maps.Keys(objects), func(a, b hash) int { return bytes.Compare(a[:], b[:]) })
}
