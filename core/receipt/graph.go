package receipt

import (
	"github.com/reverify-dev/reverify/core/internal/collate"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// BlastRadius is the graph from changed files through tests to failures.
type BlastRadius struct {
	Nodes     []Node `json:"nodes"`
	Edges     []Edge `json:"edges"`
	Truncated bool   `json:"truncated"`
}

// Node is a changed file, a test or a failure's signature.
type Node struct {
	ID     string `json:"id"`
	Kind   string `json:"kind"` // changed_file, test or failure_signature
	Label  string `json:"label"`
	Source string `json:"source,omitempty"` // a test's file
}

// Edge leads from a changed file to a test, or from a test to its failure.
type Edge struct {
	From     string  `json:"from"`
	To       string  `json:"to"`
	Kind     string  `json:"kind"` // selected_by or failed_with
	Evidence string  `json:"evidence"`
	Reason   *string `json:"reason"`
}

// maxGraphBytes bounds a large receipt's graph. Each edge repeats its test's id
// and reason, so a few megabytes of receipt could ask for gigabytes of bundle.
const maxGraphBytes = 128 << 20

func graphBytes(r *Receipt) (size int) {
	for _, test := range r.Selection.Tests {
		for _, path := range test.SelectedBy {
			if size += 96 + len(path) + len(test.ID); test.Reason != nil {
				size += len(*test.Reason)
			}
		}
	}
	return size
}

// blastRadius leaves the last sorting and cutting to its caller.
func (r *Receipt) blastRadius() BlastRadius {
	maxEdges, edges := limitsOf(r.SchemaVersion).edges, int(r.Outcome.Failed)
	if len(r.results) == 0 {
		edges = 0 // the count is the receipt's bare word
	}
	for _, test := range r.Selection.Tests {
		edges += len(test.SelectedBy)
	}
	g := BlastRadius{
		Nodes: make([]Node, 0, len(r.Selection.ChangedFiles)+len(r.Selection.Tests)),
		Edges: make([]Edge, 0, min(edges, 2*maxEdges)),
	}
	fileIDs := make(map[string]string, len(r.Selection.ChangedFiles))
	for _, path := range r.Selection.ChangedFiles {
		fileIDs[path] = "file:" + path
		g.Nodes = append(g.Nodes, Node{ID: fileIDs[path], Kind: "changed_file", Label: path})
	}
	failures := map[string]int{} // a signature as it is hashed, to its node
	for i, test := range r.Selection.Tests {
		id := "test:" + test.ID
		g.Nodes = append(g.Nodes, Node{id, "test", test.ID, test.File})
		for _, path := range test.SelectedBy {
			g.Edges = append(g.Edges, Edge{fileIDs[path], id, "selected_by", "producer_declared", test.Reason})
		}
		if result := &r.results[i]; result.last.Status.Failing() {
			signature := result.signature()
			hashed := jsjson.WellFormed(signature)
			node, known := failures[hashed]
			if !known {
				node, failures[hashed] = len(g.Nodes), len(g.Nodes)
				g.Nodes = append(g.Nodes, Node{ID: "failure:" + tree.Sum([]byte(hashed))[:16], Kind: "failure_signature"})
			}
			g.Nodes[node].Label = signature
			g.Edges = append(g.Edges, Edge{id, g.Nodes[node].ID, "failed_with", "observed_attempt", nil})
		}
		// Cutting as we go gives the same edges as cutting once, in bounded memory.
		if len(g.Edges) >= 2*maxEdges {
			g.keepFirstEdges(maxEdges)
		}
	}
	return g
}

func (g *BlastRadius) sortNodes() {
	collate.Sort(g.Nodes, func(key []byte, n *Node) []byte { return append(key, n.ID...) })
}

func (g *BlastRadius) keepFirstEdges(most int) {
	collate.Sort(g.Edges, func(key []byte, e *Edge) []byte { return joinKey(key, e.From, e.To, e.Kind) })
	if len(g.Edges) > most {
		g.Edges, g.Truncated = g.Edges[:most], true
	}
}
