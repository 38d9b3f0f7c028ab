package run

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// Condenser shows the events of go test -json as plain go test would: a line
// for each package, and the output of the tests that did not pass. Anything
// else passes through at once.
type Condenser struct {
	out     io.Writer
	err     error
	line    []byte // the start of what may be an event
	inOther bool   // in the middle of a line that is none
	held    []*heldOutput
	byTest  map[[2]string]*heldOutput
}

type heldOutput struct {
	pkg, test string
	text      strings.Builder
}

// Condense returns a Condenser that writes to out.
func Condense(out io.Writer) *Condenser {
	return &Condenser{out: out, byTest: map[[2]string]*heldOutput{}}
}

func (c *Condenser) Write(data []byte) (int, error) {
	const longestEvent = 1 << 20
	for piece := range bytes.Lines(data) {
		ends := piece[len(piece)-1] == '\n'
		if c.inOther || len(c.line) == 0 && piece[0] != '{' || len(c.line) > longestEvent {
			c.print(string(c.line) + string(piece))
			c.line, c.inOther = c.line[:0], !ends
		} else if c.line = append(c.line, piece...); ends {
			c.event(c.line)
			c.line = c.line[:0]
		}
	}
	return len(data), c.err
}

// Flush prints what is still held, once the command has ended.
func (c *Condenser) Flush() {
	c.release(func(*heldOutput) bool { return true })
	c.print(string(c.line))
	c.line, c.inOther = c.line[:0], false
}

func (c *Condenser) print(text string) {
	if c.err == nil && text != "" {
		_, c.err = io.WriteString(c.out, text)
	}
}

func (c *Condenser) event(line []byte) {
	var e struct{ Action, Package, Test, Output string }
	if json.Unmarshal(line, &e) != nil || e.Action == "" {
		c.print(string(line))
		return
	}
	key, ended := [2]string{e.Package, e.Test}, e.Action == "pass" || e.Action == "fail" || e.Action == "skip"
	switch {
	case ended && e.Test == "":
		// What is left is from tests that never ended, or from benchmarks.
		c.release(func(h *heldOutput) bool { return h.pkg == e.Package && h.test != "" })
		c.release(func(h *heldOutput) bool { return h.pkg == e.Package })
	case ended:
		if held := c.byTest[key]; held != nil {
			if e.Action == "fail" {
				c.print(held.text.String())
			}
			held.text.Reset()
		}
	case e.Action == "build-output":
		c.print(e.Output)
	case e.Output != "" && e.Output != "PASS\n" && !strings.HasPrefix(e.Output, "=== "):
		if c.byTest[key] == nil {
			c.byTest[key] = &heldOutput{pkg: e.Package, test: e.Test}
			c.held = append(c.held, c.byTest[key])
		}
		c.byTest[key].text.WriteString(e.Output)
	}
}

func (c *Condenser) release(chosen func(*heldOutput) bool) {
	c.held = slices.DeleteFunc(c.held, func(h *heldOutput) bool {
		if !chosen(h) {
			return false
		}
		c.print(h.text.String())
		delete(c.byTest, [2]string{h.pkg, h.test})
		return true
	})
}
