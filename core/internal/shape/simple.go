package shape

import (
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// Nearly every record and recipe.yml is block YAML with one-line values, and
// yaml.v3 would spend a third of a whole check on them. simpleParser reads
// just that subset, and gives up at the first sight of anything else, faults
// included. A fuzz test holds it to what yaml.v3 makes of the same text.
type simpleParser struct {
	rest    string // after the current line
	content string // of the current line, less its indentation; "" at the end
	indent  int
	number  int32
}

// parseSimple returns nil for text outside the subset.
func parseSimple(source string) *node {
	for _, r := range source {
		if r < ' ' && r != '\n' || r >= 0x7f && (r < 0xa0 || r == 0x2028 || r == 0x2029 || r >= 0xfeff) {
			return nil
		}
	}
	p, root := &simpleParser{rest: source}, &node{}
	if p.advance(); p.indent != 0 || !p.block(root, 0) || p.content != "" {
		return nil
	}
	return root
}

// advance goes to the next line that is neither blank nor a comment.
func (p *simpleParser) advance() {
	for p.rest != "" {
		var line string
		line, p.rest, _ = strings.Cut(p.rest, "\n")
		p.content = strings.TrimLeft(line, " ")
		p.indent, p.number = len(line)-len(p.content), p.number+1
		if p.content != "" && p.content[0] != '#' {
			return
		}
	}
	p.content, p.indent = "", -1
}

// block reads the mapping or list that starts at the current line.
func (p *simpleParser) block(n *node, depth int) bool {
	indent, member := p.indent, p.pair
	if n.kind = mapping; strings.HasPrefix(p.content, "- ") {
		n.kind, member = list, p.item
	}
	for p.indent == indent {
		child := &node{line: p.number}
		if depth >= maxDepth || !member(child, depth+1) {
			return false
		}
		n.add(child)
	}
	return p.indent < indent
}

func (p *simpleParser) item(n *node, depth int) bool {
	value, isItem := strings.CutPrefix(p.content, "- ")
	if !isItem {
		return false
	}
	if _, _, isPair := cutKey(value); isPair {
		p.content, p.indent = value, p.indent+len("- ")
		return p.block(n, depth)
	}
	return p.scalar(n, value)
}

func (p *simpleParser) pair(n *node, depth int) bool {
	key, value, isPair := cutKey(p.content)
	if n.key = key; !isPair || value != "" {
		return isPair && p.scalar(n, value)
	}
	indent := p.indent
	p.advance()
	return p.indent <= indent || p.block(n, depth) // with nothing below it, n is null
}

func cutKey(s string) (key, value string, ok bool) {
	const longest = 100 // YAML limits the length of a key that has no "?"
	end := 0
	for end < len(s) && (text.IsAlphanumeric(s[end]) || s[end] == '_' || s[end] == '-') {
		end++
	}
	value, colon := strings.CutPrefix(s[end:], ":")
	ok = colon && (value == "" || value[0] == ' ') && 0 < end && end <= longest && text.IsLetter(s[0])
	return s[:end], strings.TrimLeft(value, " "), ok
}

func (p *simpleParser) scalar(n *node, value string) bool {
	p.advance()
	switch last := len(value) - 1; {
	case value == "":
		return false
	case value == "[]":
		n.kind = list
		return true
	case value[0] == '"':
		n.kind, n.text = str, value[1:max(1, last)]
		return last > 0 && value[last] == '"' && !strings.ContainsAny(n.text, `"\`)
	default:
		n.kind, n.text = plainKind(value), value
		return (text.IsAlphanumeric(value[0]) || value[0] == '.' || value[0] == '/') && value[last] != ' ' && value[last] != ':' &&
			!strings.Contains(value, ": ") && !strings.Contains(value, " #")
	}
}
