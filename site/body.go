package site

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/site/internal/markdown"
	"github.com/reverify-dev/reverify/site/internal/shortcode"
)

// body renders the Markdown of one page.
type body struct {
	*view
	held shortcode.Held
}

// call is a shortcode as its layout sees it.
type call struct {
	*shortcode.Call
	Page  *view
	Site  *model
	Inner template.HTML // what stands between the tags, as written
}

func (v *view) renderBody() {
	b := body{view: v}
	pieces, err := shortcode.Split(v.Body)
	if unread, ok := errors.AsType[*shortcode.Error](err); ok {
		b.fail("INVALID_SHORTCODE", unread.Line, unread.Reason, "mend it, or write {{</* … */>}} to show it as text")
		pieces = []shortcode.Piece{{Text: v.Body}}
	}
	document, err := markdown.Render(markdown.ExpandAsides(b.expand(pieces)), markdown.Options{Title: v.Title, Link: b.resolve})
	if limit, ok := errors.AsType[*markdown.LimitError](err); ok {
		b.fail("PAGE_TOO_COMPLEX", limit.Line, limit.Reason, "split it, simplify it, or put it in a code block")
	}
	v.Content = template.HTML(b.held.Release(string(document.HTML)))
	v.Headings, v.TitleID, v.words = document.Headings, document.TitleID, document.Text
	if !shortcode.HasMarker(document.Summary) {
		v.Summary = shorten(document.Summary, 160)
	}
}

func (b *body) fail(code string, line int, detail, remedy string) {
	b.reached.faults = append(b.reached.faults, fault{code, b.BodyLine + line, detail, remedy})
}

func (b *body) expand(pieces []shortcode.Piece) []byte {
	if len(pieces) == 1 && pieces[0].Call == nil {
		return pieces[0].Text
	}
	var source []byte
	for _, piece := range pieces {
		if source = append(source, piece.Text...); piece.Call != nil {
			source = append(source, b.invoke(piece.Call)...)
		}
	}
	return source
}

// invoke returns the Markdown that stands for a call.
func (b *body) invoke(c *shortcode.Call) string {
	layout := b.Site.layouts.Lookup("shortcodes/" + c.Name + ".html")
	switch {
	case layout == nil && (c.Name == "ref" || c.Name == "relref"):
		return b.reference(c)
	case layout == nil:
		b.fail("UNKNOWN_SHORTCODE", c.Line, fmt.Sprintf("there is no shortcode %q", c.Name),
			fmt.Sprintf("use one of %s, or add layouts/shortcodes/%s.html", strings.Join(b.Site.shortcodeNames(), ", "), c.Name))
		return ""
	}
	var out bytes.Buffer
	if err := layout.Execute(&out, call{c, b.view, b.Site, template.HTML(b.expand(c.Inner))}); err != nil {
		if refused, ok := errors.AsType[layoutRefusal](err); ok {
			err = refused
		}
		b.fail("INVALID_SHORTCODE", c.Line, fmt.Sprintf("shortcode %q: %v", c.Name, err), "mend its arguments, or its layout")
		return ""
	}
	return b.held.Hold(strings.TrimSpace(out.String()), c.Markdown && len(c.Inner) > 0)
}

func (s *model) shortcodeNames() []string {
	names := map[string]bool{"ref": true, "relref": true}
	for _, layout := range s.layouts.Templates() {
		if name, ok := strings.CutPrefix(layout.Name(), "shortcodes/"); ok {
			names[strings.TrimSuffix(name, ".html")] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}
