package shape

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// YAML parses one document of YAML 1.2's core schema, without aliases or
// repeated keys.
func YAML(data []byte) *Document {
	d := &Document{}
	if line, fault := text.EncodingFault(data); fault != "" {
		d.fail(line, fault)
		return d
	}
	source := text.Clean(data)
	if root := parseSimple(source); root != nil {
		return d.finish(root)
	}
	return d.finish(d.parseYAML(source))
}

func (d *Document) parseYAML(source string) *node {
	source, standIns := asYAML11(source)
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(source))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		d.fail(0, "the file is empty")
		return nil
	} else if err != nil {
		d.failSyntax(err, source)
		return nil
	}
	if err := decoder.Decode(&second); err == nil {
		d.fail(second.Line, "a second YAML document starts here, and only one is allowed")
	} else if !errors.Is(err, io.EOF) {
		d.failSyntax(err, source)
	}
	root := d.convert(first.Content[0], standIns, 0)
	root.line = 0
	return root
}

func (d *Document) failSyntax(err error, source string) {
	line, problem := 0, strings.TrimPrefix(err.Error(), "yaml: ")
	if digits, rest := text.CutDigits(strings.TrimPrefix(problem, "line ")); digits != "" {
		line, _ = strconv.Atoi(digits)
		problem = strings.TrimPrefix(rest, ": ")
	}
	if strings.Contains(problem, "cannot start any token") {
		problem += " (indent with spaces, not tabs, and quote a value that starts with @, % or a backtick)"
	}
	if before, _, found := strings.Cut(source, ":\u00a0"); found {
		problem += " (line " + strconv.Itoa(1+strings.Count(before, "\n")) + " has a no-break space after a colon, where a plain one is needed)"
	}
	if strings.HasPrefix(source, "```") {
		problem = "it is wrapped in a Markdown code fence"
	}
	d.fail(line, "the file is not valid YAML: "+problem)
}

func (d *Document) convert(from *yaml.Node, standIns standIns, depth int) *node {
	n := &node{line: int32(from.Line)}
	switch {
	case depth > maxDepth:
		d.fail(from.Line, tooDeep())
		return n
	case from.Kind == yaml.AliasNode:
		d.fail(from.Line, "the alias "+text.Quote("*"+from.Value)+" is not allowed; write the value out")
		return n
	case from.Kind == yaml.SequenceNode:
		n.kind = list
		for _, item := range from.Content {
			n.add(d.convert(item, standIns, depth+1))
		}
	case from.Kind == yaml.MappingNode:
		n.kind = mapping
		for i := 0; i+1 < len(from.Content); i += 2 {
			key, value := d.convert(from.Content[i], standIns, depth+1), d.convert(from.Content[i+1], standIns, depth+1)
			if key.kind == list || key.kind == mapping {
				d.fail(int(key.line), "a key must be a name, not "+key.kind.String())
			}
			value.key, value.line = key.text, key.line
			n.add(value)
		}
	default:
		n.kind, n.text = str, standIns.restore(from.Value, from.Style&yaml.DoubleQuotedStyle != 0)
		if from.Style == 0 || from.Style == yaml.TaggedStyle && from.Tag != "!!str" {
			n.kind = plainKind(n.text)
		}
	}
	if from.Style&yaml.TaggedStyle != 0 && !tagFits(from.Tag, n.kind) {
		d.fail(from.Line, "the tag "+text.Quote(from.Tag)+" is not allowed on "+n.kind.String())
	}
	return n
}

func tagFits(tag string, k kind) bool {
	return tag == [...]string{"!!null", "!!bool", "!!int", "!!str", "!!seq", "!!map"}[k] || tag == "!!float" && k == number
}
