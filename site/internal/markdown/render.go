package markdown

import (
	"strconv"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// nodeRenderer replaces goldmark's HTML for the nodes that the site styles.
type nodeRenderer struct{ untrusted bool }

func (r nodeRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	on := func(kind ast.NodeKind, render func(w util.BufWriter, source []byte, node ast.Node, entering bool)) {
		registry.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			render(w, source, node, entering)
			return ast.WalkContinue, nil
		})
	}
	on(ast.KindHeading, renderHeading)
	on(ast.KindBlockquote, renderQuote)
	on(ast.KindFencedCodeBlock, renderCode)
	on(ast.KindCodeBlock, renderCode)
	on(extast.KindTable, renderTable)
	on(extast.KindTaskCheckBox, renderCheckBox)
	if r.untrusted {
		on(ast.KindHTMLBlock, renderHTMLAsText)
		on(ast.KindRawHTML, renderHTMLAsText)
	}
}

// write drops errors: the writer is a buffer, and reports them when flushed.
func write(w util.BufWriter, pieces ...string) {
	for _, piece := range pieces {
		_, _ = w.WriteString(piece)
	}
}

func writeEscaped(w util.BufWriter, text []byte) { html.DefaultWriter.RawWrite(w, text) }

func renderHeading(w util.BufWriter, _ []byte, node ast.Node, entering bool) {
	level := strconv.Itoa(node.(*ast.Heading).Level)
	if entering {
		write(w, "<h", level)
		html.RenderAttributes(w, node, html.HeadingAttributeFilter)
		write(w, ">")
		return
	}
	id, _ := node.AttributeString("id")
	write(w, `<a class="anchor" href="#`)
	writeEscaped(w, util.URLEscape(id.([]byte), false))
	write(w, `" aria-label="Link to this section"></a></h`, level, ">\n")
}

func renderQuote(w util.BufWriter, _ []byte, node ast.Node, entering bool) {
	value, alert := node.AttributeString(alertAttribute)
	switch opening, _ := value.(string); {
	case alert && entering:
		write(w, opening)
	case alert:
		write(w, "</div>\n")
	case entering:
		write(w, "<blockquote>")
	default:
		write(w, "</blockquote>\n")
	}
}

// Tables and code scroll inside their box, which a keyboard must be able to reach.
func renderTable(w util.BufWriter, _ []byte, _ ast.Node, entering bool) {
	if entering {
		write(w, `<div class="scroll" tabindex="0"><table>`)
	} else {
		write(w, "</table></div>\n")
	}
}

func renderCode(w util.BufWriter, source []byte, node ast.Node, entering bool) {
	if !entering {
		return
	}
	var language []byte
	if fenced, ok := node.(*ast.FencedCodeBlock); ok {
		language = fenced.Language(source)
	}
	write(w, `<pre tabindex="0"><code`)
	if len(language) > 0 {
		write(w, ` class="language-`)
		writeEscaped(w, language)
		write(w, `"`)
	}
	write(w, ">")
	highlight(w, string(language), node.Lines().Value(source))
	write(w, "</code></pre>\n")
}

func renderCheckBox(w util.BufWriter, _ []byte, node ast.Node, entering bool) {
	switch {
	case !entering:
	case node.(*extast.TaskCheckBox).IsChecked:
		write(w, `<input type="checkbox" disabled checked aria-label="Done"> `)
	default:
		write(w, `<input type="checkbox" disabled aria-label="To do"> `)
	}
}

func renderHTMLAsText(w util.BufWriter, source []byte, node ast.Node, entering bool) {
	if !entering {
		return
	}
	switch n := node.(type) {
	case *ast.RawHTML:
		writeEscaped(w, n.Segments.Value(source))
	case *ast.HTMLBlock:
		write(w, `<pre tabindex="0"><code>`)
		writeEscaped(w, n.Lines().Value(source))
		if n.HasClosure() {
			writeEscaped(w, n.ClosureLine.Value(source))
		}
		write(w, "</code></pre>\n")
	}
}
