package chart

import (
	"fmt"
	"slices"

	"github.com/reverify-dev/reverify/core/receipt"
)

// The drawing is 960 wide, in three columns.
const (
	mostRows  = 12
	rowHeight = 34
	boxHeight = 26
	headRoom  = 26
)

var columns = []struct {
	kind            string
	x, width, chars int
}{{"changed_file", 1, 240, 33}, {"test", 305, 290, 41}, {"failure_signature", 659, 300, 43}}

// Graph is the way from changed files through tests to failures.
type Graph struct {
	Height  int
	Nodes   []Node
	Edges   []Edge
	Omitted int // linked nodes that did not fit
}

// Node is a box with a label that fits it.
type Node struct {
	X, Y, Width int
	Short, Full string
	Failure     bool
}

// Edge is a curve between two boxes.
type Edge struct {
	Path    string
	Failure bool
}

// BlastRadius lays out the failures first, then what led to them, then as much
// else as fits. A test that no edge touches says nothing here, and is left out.
func BlastRadius(radius receipt.BlastRadius) (graph Graph) {
	byID := map[string]receipt.Node{}
	for _, node := range radius.Nodes {
		byID[node.ID] = node
	}
	placed, linked := map[string]Node{}, map[string]bool{}
	var rows [3]int
	place := func(id string) bool {
		linked[id] = true
		if _, done := placed[id]; done {
			return true
		}
		node := byID[id]
		for i, column := range columns {
			if column.kind == node.Kind && rows[i] < mostRows {
				placed[id] = Node{column.x, headRoom + rows[i]*rowHeight, column.width, clip(node.Label, column.chars, i < 2), node.Label, i == 2}
				graph.Nodes = append(graph.Nodes, placed[id])
				rows[i]++
				return true
			}
		}
		return false
	}
	draw := func(wanted func(receipt.Edge) bool) {
		for _, edge := range radius.Edges {
			if !wanted(edge) {
				continue
			}
			// The test goes first, so that no box is drawn with nothing leading to it.
			test, other := edge.To, edge.From
			if edge.Kind == "failed_with" {
				test, other = other, test
			}
			if linked[other] = true; place(test) && place(other) {
				graph.Edges = append(graph.Edges, curve(placed[edge.From], placed[edge.To]))
			}
		}
	}
	failing := map[string]bool{}
	draw(func(edge receipt.Edge) bool {
		failing[edge.From] = edge.Kind == "failed_with"
		return failing[edge.From]
	})
	draw(func(edge receipt.Edge) bool { return failing[edge.To] })
	draw(func(edge receipt.Edge) bool { return edge.Kind != "failed_with" && !failing[edge.To] })
	for _, node := range radius.Nodes {
		if node.Kind == columns[0].kind {
			place(node.ID)
		}
	}
	graph.Height, graph.Omitted = headRoom+slices.Max(rows[:])*rowHeight, len(linked)-len(placed)
	return graph
}

func curve(from, to Node) Edge {
	x1, y1, x2, y2 := from.X+from.Width, from.Y+boxHeight/2, to.X, to.Y+boxHeight/2
	middle := (x1 + x2) / 2
	return Edge{fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, middle, y1, middle, y2, x2, y2), to.Failure}
}

// clip shortens a label. Paths and test names differ at their ends, and messages at their starts.
func clip(label string, chars int, keepEnd bool) string {
	runes := []rune(label)
	switch {
	case len(runes) <= chars:
		return label
	case keepEnd:
		return "…" + string(runes[len(runes)-chars+1:])
	}
	return string(runes[:chars-1]) + "…"
}
