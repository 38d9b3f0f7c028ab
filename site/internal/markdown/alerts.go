package markdown

import (
	"bytes"
	"cmp"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
)

const alertAttribute = "alert"

// alertKinds maps GitHub's kinds of alert, and Starlight's "danger", to a CSS class.
var alertKinds = map[string]string{
	"note": "note", "tip": "tip", "important": "important", "warning": "warning", "caution": "caution", "danger": "caution",
}

// alertOpening is the HTML that starts an alert, or "" for a kind that is none.
func alertOpening(kind, title string) string {
	kind = strings.ToLower(kind)
	if alertKinds[kind] == "" {
		return ""
	}
	title = cmp.Or(strings.TrimSpace(title), strings.ToUpper(kind[:1])+kind[1:])
	return `<div class="alert alert-` + alertKinds[kind] + `" role="note"><p class="alert-title">` + html.EscapeString(title) + "</p>"
}

// markAlert recognises a quotation whose first line is a marker such as [!NOTE].
// As in Hugo, a title may follow it.
func markAlert(quote *ast.Blockquote, source []byte) {
	paragraph, ok := quote.FirstChild().(*ast.Paragraph)
	if !ok || paragraph.Lines().Len() == 0 {
		return
	}
	first := paragraph.Lines().At(0)
	marker, opened := strings.CutPrefix(string(first.Value(source)), "[!")
	kind, title, _ := strings.Cut(marker, "]")
	opening := alertOpening(kind, strings.TrimLeft(title, "+-"))
	if !opened || opening == "" {
		return
	}
	quote.SetAttributeString(alertAttribute, opening)
	for ended := false; !ended && paragraph.HasChildren(); {
		piece, isText := paragraph.FirstChild().(*ast.Text)
		ended = isText && (piece.SoftLineBreak() || piece.HardLineBreak())
		paragraph.RemoveChild(paragraph, paragraph.FirstChild())
	}
	if !paragraph.HasChildren() {
		quote.RemoveChild(quote, paragraph)
	}
}

// ExpandAsides turns Starlight's asides, from :::note[Title] to :::, into alerts.
func ExpandAsides(source []byte) []byte {
	if !bytes.Contains(source, []byte(":::")) {
		return source
	}
	var out []byte
	var fence Fence
	open := 0
	for line := range bytes.Lines(source) {
		indent, marker, found := strings.Cut(string(line), ":::")
		if fence.Inside(line) || !found || strings.TrimSpace(indent) != "" {
			out = append(out, line...)
			continue
		}
		marker, _, _ = strings.Cut(strings.Trim(marker, ": \t\n"), "{")
		kind, title, _ := strings.Cut(strings.TrimSuffix(marker, "]"), "[")
		switch opening := alertOpening(kind, title); {
		case opening != "":
			out, open = append(out, indent+opening+"\n\n"...), open+1
		case marker == "" && open > 0:
			out, open = append(out, "\n"+indent+"</div>\n\n"...), open-1
		default:
			out = append(out, line...)
		}
	}
	return append(out, strings.Repeat("\n\n</div>", open)...)
}
