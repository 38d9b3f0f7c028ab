// Package shape reads a YAML or JSON document strictly, and tells the line of
// every fault.
//
// A caller asks for each value by name and type. Nothing is converted, a key
// that is asked for must be there, and a key that nobody asked for is a fault.
// A value that is at fault reads as its zero, and raises nothing further.
package shape

import (
	"strconv"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
)

const (
	maxDepth  = 32
	maxFaults = 50
)

type kind uint8

const (
	null kind = iota
	boolean
	number
	str
	list
	mapping
)

func (k kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "a mapping"}[k]
}

type node struct {
	parent   *node
	children []*node
	key      string // under a mapping
	text     string // of a scalar
	line     int32
	findLine func() int // in place of line, where that takes a search
	index    int32      // among the parent's children
	kind     kind
	asked    bool // someone asked for this value
	opened   bool // someone asked for a key of this mapping
	faulty   bool
}

func (n *node) add(child *node) {
	child.parent, child.index = n, int32(len(n.children))
	n.children = append(n.children, child)
}

func (n *node) lineNumber() int {
	if n.findLine != nil {
		return n.findLine()
	}
	return int(n.line)
}

// name is the way to a value, such as criteria[0].id.
func (n *node) name() string {
	switch {
	case n.parent == nil:
		return "the document"
	case n.parent.kind == list:
		return n.parent.name() + "[" + strconv.Itoa(int(n.index)) + "]"
	}
	return n.parent.nameOf(n.key)
}

func (n *node) nameOf(key string) string {
	if n.parent == nil {
		return key
	}
	return n.name() + "." + key
}

type fault struct {
	line   int
	detail string
}

// Document is a parsed file and the faults found in it so far.
type Document struct {
	root   *node // nil if the file did not parse
	faults []fault
	opened []*node
}

// Root is the top of the document.
func (d *Document) Root() Value { return Value{d, d.root} }

func (d *Document) fail(line int, detail string) {
	if len(d.faults) < maxFaults {
		d.faults = append(d.faults, fault{line, detail})
	}
}

func (d *Document) failAt(n *node, detail string) {
	if len(d.faults) < maxFaults {
		d.fail(n.lineNumber(), detail)
	}
}

func tooDeep() string { return "values are nested more than " + strconv.Itoa(maxDepth) + " deep" }

// finish keeps a parsed tree unless its syntax was at fault.
func (d *Document) finish(root *node) *Document {
	if root != nil {
		d.refuseRepeatedKeys(root)
	}
	if len(d.faults) == 0 {
		d.root = root
	}
	return d
}

func (d *Document) refuseRepeatedKeys(n *node) {
	seen := map[string]bool{}
	for _, child := range n.children {
		if n.kind == mapping {
			if seen[child.key] {
				d.failAt(child, "the key "+text.Quote(child.key)+" is repeated")
			}
			seen[child.key] = true
		}
		if len(child.children) > 0 {
			d.refuseRepeatedKeys(child)
		}
	}
}

// Sound reports whether no fault has been found so far.
func (d *Document) Sound() bool { return len(d.faults) == 0 }

// Findings ends the reading. It gives each fault, unknown keys included, as a
// failed finding.
func (d *Document) Findings(code, file, remedy string) finding.List {
	for _, parent := range d.opened {
		for _, child := range parent.children {
			if !child.asked {
				d.failAt(child, "the key "+text.Quote(child.name())+" is unknown")
			}
		}
	}
	d.opened = nil
	var findings finding.List
	for _, f := range d.faults {
		findings.Fail(code, file, f.line, f.detail, remedy)
	}
	return findings
}
