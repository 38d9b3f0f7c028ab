package testreport

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxXMLDepth    = 512
	maxXMLElements = 2_000_000
	maxAttributes  = 1000    // of one element
	maxMessage     = 8 << 10 // bytes kept of any text; a signature is near its start
)

// element is an XML element, without namespaces and captured output.
type element struct {
	name       string
	attributes []string // name, value, name, value
	children   []*element
	text       string
}

const commentName = "#comment"

// get is an attribute's value. Like the other methods, it is safe on nil.
func (e *element) get(name string) string {
	for i := 0; e != nil && i < len(e.attributes); i += 2 {
		if e.attributes[i] == name {
			return e.attributes[i+1]
		}
	}
	return ""
}

// child follows the first child of each name in turn.
func (e *element) child(names ...string) *element {
	if e == nil || len(names) == 0 {
		return e
	}
	for _, c := range e.children {
		if c.name == names[0] {
			return c.child(names[1:]...)
		}
	}
	return nil
}

func (e *element) content() string {
	if e == nil {
		return ""
	}
	return e.text
}

// each visits the elements of a name at any depth, but not inside one another.
func (e *element) each(name string, visit func(*element)) {
	if e == nil {
		return
	}
	for _, c := range e.children {
		if c.name == name {
			visit(c)
		} else {
			c.each(name, visit)
		}
	}
}

func fromXML(data []byte, read func(root *element)) error {
	root, err := parseXML(data)
	if err == nil {
		read(root)
	}
	return err
}

func parseXML(data []byte) (*element, error) {
	data = legalXML(data)
	if crowdedTag(data) {
		return nil, fmt.Errorf("%w: an XML element has more than %d attributes", ErrTooLarge, maxAttributes)
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Entity = map[string]string{}
	document := &element{}
	tree := treeBuilder{open: []*element{document}, entities: decoder.Entity}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(document.children) > 0 {
			return document.children[0], nil
		}
		if err == nil {
			err = tree.take(token)
		}
		if errors.Is(err, ErrTooLarge) {
			return nil, err
		} else if err != nil {
			line, _ := decoder.InputPos()
			return nil, fmt.Errorf("%w XML: line %d: %s", ErrMalformed, line, xmlReason(err))
		}
	}
}

func xmlReason(err error) string {
	reason := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		reason = syntax.Msg
	}
	if strings.Contains(reason, "EOF") {
		return "it ends too early, as if cut off"
	}
	return shorten(reason, 200)
}

type treeBuilder struct {
	open                 []*element
	elements, attributes int
	scratch              []string
	ignored              int // the depth inside an element that is not kept
	entities             map[string]string
}

func (t *treeBuilder) take(token xml.Token) error {
	parent := t.open[len(t.open)-1]
	switch token := token.(type) {
	case xml.StartElement:
		return t.start(parent, token)
	case xml.EndElement:
		if t.ignored > 0 {
			t.ignored--
		} else {
			t.open = t.open[:len(t.open)-1]
		}
	case xml.CharData:
		if blank := len(bytes.Trim(token, space)) == 0; len(t.open) == 1 && !blank {
			return errors.New("there is text outside the root element")
		} else if !blank && t.ignored == 0 {
			parent.text += string(token[:min(len(token), maxMessage-len(parent.text))])
		}
	case xml.Comment:
		if len(t.open) == 2 && t.elements < maxXMLElements {
			t.elements++
			parent.children = append(parent.children, &element{name: commentName, text: string(token)})
		}
	case xml.Directive:
		// A declared entity stands for its own name, so none is ever expanded.
		previous := ""
		for word := range strings.FieldsSeq(string(token[:min(len(token), 1<<20)])) {
			if strings.HasSuffix(previous, "<!ENTITY") && len(word) <= 64 {
				t.entities[word] = "&" + word + ";"
			}
			previous = word
		}
	}
	return nil
}

func (t *treeBuilder) start(parent *element, tag xml.StartElement) error {
	switch name := tag.Name.Local; {
	case len(t.open)+t.ignored > maxXMLDepth:
		return fmt.Errorf("it nests more than %d levels deep", maxXMLDepth)
	case len(t.open) == 1 && len(parent.children) > 0:
		return errors.New("a second document starts here; give each report a file of its own")
	case t.ignored > 0, len(t.open) > 1 && isUnread(name):
		t.ignored++
		return nil
	}
	if t.elements++; t.elements > maxXMLElements {
		return fmt.Errorf("%w: it has more than 2,000,000 XML elements", ErrTooLarge)
	}
	t.scratch = t.scratch[:0]
	for _, attribute := range tag.Attr {
		if i := slices.Index(readAttributes, attribute.Name.Local); i >= 0 {
			t.scratch = append(t.scratch, readAttributes[i], attribute.Value)
		}
	}
	if t.attributes += len(t.scratch) / 2; t.attributes > 4*maxXMLElements {
		return fmt.Errorf("%w: it has more than 8,000,000 XML attributes", ErrTooLarge)
	}
	e := &element{name: tag.Name.Local, attributes: slices.Clone(t.scratch)}
	parent.children, t.open = append(parent.children, e), append(t.open, e)
	return nil
}

// readAttributes are the only ones kept, which leaves out host names.
var readAttributes = []string{"name", "classname", "time", "file", "filepath", "message", "type", "status", "tests", "failures", "errors",
	"testName", "testId", "outcome", "duration", "id", "className", "total", "start", "finish"}

// isUnread names the bulky elements that must never reach a receipt.
func isUnread(name string) bool {
	switch name {
	case "system-out", "system-err", "properties", "StdOut", "StdErr", "TestEntries":
		return true
	}
	return false
}

// crowdedTag finds a start tag whose attributes the decoder would gather into
// gigabytes before returning.
func crowdedTag(data []byte) bool {
	for tag := range bytes.SplitSeq(data, []byte("<")) {
		if len(tag) < 4*maxAttributes || tag[0] == '!' {
			continue
		}
		var quote byte
		attributes := 0
		for _, c := range tag {
			if quote == 0 && c == '>' {
				break
			} else if quote == 0 && (c == '"' || c == '\'') {
				quote, attributes = c, attributes+1
			} else if c == quote {
				quote = 0
			}
		}
		if attributes > maxAttributes {
			return true
		}
	}
	return false
}

// legalXML removes what real reports hold and XML forbids: colour sequences,
// control characters, and references to them. The declaration goes too, since
// the text is UTF-8 by now, whatever version and encoding it names.
func legalXML(data []byte) []byte {
	if start := bytes.TrimLeft(data, space); bytes.HasPrefix(start, []byte("<?xml")) {
		if _, rest, found := bytes.Cut(start, []byte("?>")); found {
			data = rest
		}
	}
	var out []byte
	kept := 0
	for at := 0; at < len(data); {
		r, size := rune(data[at]), 1
		switch r {
		case '&':
			r, size = characterReference(data[at:])
		case 0xef: // it starts U+FFFE and U+FFFF
			r, size = utf8.DecodeRune(data[at:])
		}
		if r == escape {
			size += colourLength(string(data[at+size : min(at+size+32, len(data))]))
		}
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || 0xd800 <= r && r < 0xe000 || r == 0xfffe || r == 0xffff || r > utf8.MaxRune {
			out, kept = append(out, data[kept:at]...), at+size
		}
		at += size
	}
	if kept == 0 {
		return data
	}
	return append(out, data[kept:]...)
}

// characterReference reads one such as &#27; or else gives the ampersand itself.
func characterReference(data []byte) (r rune, size int) {
	end := bytes.IndexByte(data[:min(len(data), 16)], ';')
	if end < 3 || data[1] != '#' {
		return '&', 1
	}
	digits, base := data[2:end], 10
	if digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(string(digits), base, 31)
	if err != nil {
		return '&', 1
	}
	return rune(code), end + 1
}

// rootName finds the name of the first element, without its prefix.
func rootName(data []byte) string {
	for {
		_, tag, found := bytes.Cut(data, []byte("<"))
		switch {
		case !found || len(tag) == 0:
			return ""
		case bytes.HasPrefix(tag, []byte("!--")):
			_, data, _ = bytes.Cut(tag, []byte("-->"))
		case tag[0] == '?' || tag[0] == '!':
			data = tag
		default:
			if end := bytes.IndexAny(tag, space+"/>"); end >= 0 {
				tag = tag[:end]
			}
			return string(tag[bytes.IndexByte(tag, ':')+1:])
		}
	}
}
