// Package markdown turns one Markdown text into HTML, headings and plain text.
package markdown

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Options says how one text is rendered.
type Options struct {
	// Untrusted marks evidence. Its HTML is shown as text, it links only to the
	// web, and its images become links, so that it can neither run nor fetch.
	Untrusted bool
	// Title is shown by the layout, so a first heading that repeats it is dropped.
	Title string
	// Demote lowers every heading, for a text that is part of a larger page.
	Demote int
	// Anchor gives a heading its id. The default is GitHub's.
	Anchor func(heading string) string
	// IDPrefix keeps the ids of several texts on one page apart.
	IDPrefix string
	// Link maps a destination without a scheme to a URL, or to "" for plain text.
	Link func(destination string) string
}

// Heading is an entry for a table of contents.
type Heading struct {
	Level    int
	ID, Text string
}

// Document is a rendered text.
type Document struct {
	HTML     []byte
	Headings []Heading
	TitleID  string // the id that the dropped title had
	Text     []byte // the words alone, for search
	Summary  string // the first paragraph
}

var (
	trusted   = sync.OnceValue(func() goldmark.Markdown { return newEngine(false) })
	untrusted = sync.OnceValue(func() goldmark.Markdown { return newEngine(true) })
)

func newEngine(untrusted bool) goldmark.Markdown {
	extensions := []goldmark.Extender{
		// An align attribute, since the content security policy forbids style.
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.Strikethrough, extension.TaskList, extension.Linkify,
	}
	var parsing []parser.Option
	rendering := []renderer.Option{renderer.WithNodeRenderers(util.Prioritized(nodeRenderer{untrusted}, 1))}
	if !untrusted {
		extensions = append(extensions, extension.Footnote, extension.DefinitionList)
		parsing = append(parsing, parser.WithHeadingAttribute())
		rendering = append(rendering, html.WithUnsafe())
	}
	return goldmark.New(goldmark.WithExtensions(extensions...),
		goldmark.WithParserOptions(parsing...), goldmark.WithRendererOptions(rendering...))
}

// Render renders source, which must be UTF-8 with LF line endings. It fails
// with a *LimitError on a text that would take unreasonably long.
func Render(source []byte, options Options) (Document, error) {
	if err := checkLimits(source); err != nil {
		return Document{}, err
	}
	engine := trusted()
	if options.Untrusted {
		engine = untrusted()
	}
	root := engine.Parser().Parse(text.NewReader(source))
	if bytes.Contains(source, []byte("]:")) {
		if err := checkLinks(root); err != nil {
			return Document{}, err
		}
	}
	document := prepare(root, source, options)
	out := bytes.NewBuffer(make([]byte, 0, 2*len(source)))
	err := engine.Renderer().Render(out, source, root)
	document.HTML = out.Bytes()
	return document, err
}

// Title is the text of the heading that opens source, or else of its first
// level-1 heading, or "".
func Title(source []byte) string {
	// Nearly every title is on the first line, and then the rest need not be parsed twice.
	if line, _, _ := bytes.Cut(bytes.TrimLeft(source, "\n"), []byte("\n")); bytes.HasPrefix(line, []byte("#")) {
		if title := titleOf(line); title != "" {
			return title
		}
	}
	return titleOf(source)
}

func titleOf(source []byte) string {
	if checkLimits(source) != nil {
		return ""
	}
	if heading := titleHeading(trusted().Parser().Parse(text.NewReader(source))); heading != nil {
		return plainText(heading, source)
	}
	return ""
}

func titleHeading(root ast.Node) *ast.Heading {
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		if heading, ok := block.(*ast.Heading); ok && (heading.Level == 1 || block == root.FirstChild()) {
			return heading
		}
	}
	return nil
}

func plainText(node ast.Node, source []byte) string {
	var out []byte
	_ = ast.Walk(node, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			out = appendText(out, n, source)
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(string(out))
}

// appendText adds the words that a node itself holds, leaving its children aside.
func appendText(out []byte, node ast.Node, source []byte) []byte {
	switch n := node.(type) {
	case *ast.Text:
		value := n.Segment.Value(source)
		if !n.IsRaw() && bytes.ContainsAny(value, `\&`) {
			value = unescape(value)
		}
		out = append(out, value...)
		if n.SoftLineBreak() || n.HardLineBreak() {
			out = append(out, ' ')
		}
	case *ast.String:
		out = append(out, n.Value...)
	case *ast.AutoLink:
		out = append(out, n.Label(source)...)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		out = append(out, n.Lines().Value(source)...)
	}
	return out
}

func unescape(value []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
}
