package shape

import (
	"errors"
	"strconv"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/text"
)

// JSON parses one JSON value without repeated keys.
func JSON(data []byte) *Document {
	d := &Document{}
	value, err := jsjson.Parse([]byte(text.Clean(data)))
	if syntax, ok := errors.AsType[*jsjson.Error](err); ok {
		if syntax.Path != "" {
			d.fail(syntax.Line, "the key "+text.Quote(syntax.Path)+" is repeated")
		} else {
			d.fail(syntax.Line, "the file is not valid JSON: "+syntax.Reason)
		}
		return d
	}
	root := d.fromJSON(value, 0)
	root.findLine = nil
	return d.finish(root)
}

func (d *Document) fromJSON(value jsjson.Value, depth int) *node {
	n := &node{findLine: value.Line}
	if depth > maxDepth {
		d.failAt(n, tooDeep())
		return n
	}
	switch value.Kind() {
	case jsjson.Bool:
		n.kind, n.text = boolean, strconv.FormatBool(value.Is(true))
	case jsjson.Number:
		n.kind, n.text = number, string(jsjson.AppendNumber(nil, value.Float()))
	case jsjson.String:
		n.kind, n.text = str, jsjson.WellFormed(value.Text())
	case jsjson.Array:
		n.kind = list
		for _, item := range value.Items() {
			n.add(d.fromJSON(item, depth+1))
		}
	case jsjson.Object:
		n.kind = mapping
		for key, member := range value.Members() {
			child := d.fromJSON(member, depth+1)
			child.key = key
			n.add(child)
		}
	}
	return n
}
