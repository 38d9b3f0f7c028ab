package shortcode

import (
	"net/url"
	"strconv"
	"strings"
)

// Private-use characters mean nothing to Markdown or to search. A marker's
// number is written in them too, since digits would be found by a search.
const (
	markerOpen, markerClose = "\uE000", "\uE001"
	flowBoundary            = "\uE002"
	digitZero               = '\uE010'
)

// Held keeps the HTML of a page's shortcodes behind markers while the Markdown
// around them is rendered. Its zero value is ready to use.
type Held struct{ markup []string }

// Markdownify marks a part of a shortcode's result as Markdown. It is rendered
// with the rest of the page, so that footnotes and heading ids work across it.
func Markdownify(text string) string {
	if strings.Contains(text, "\n") {
		text = "\n\n" + text + "\n\n"
	}
	return flowBoundary + text + flowBoundary
}

// Hold returns the Markdown that stands for a shortcode's result.
func (h *Held) Hold(result string, isMarkdown bool) string {
	parts := strings.Split(result, flowBoundary)
	for i := 0; i < len(parts) && !isMarkdown; i += 2 {
		h.markup = append(h.markup, h.Release(parts[i]))
		parts[i] = marker(len(h.markup) - 1)
	}
	return strings.Join(parts, "")
}

func marker(index int) string {
	return markerOpen + strings.Map(func(r rune) rune { return r - '0' + digitZero }, strconv.Itoa(index)) + markerClose
}

// HasMarker reports whether part of a text is still held.
func HasMarker(text string) bool { return strings.Contains(text, markerOpen) }

// Release puts the held HTML back into a rendered text.
func (h *Held) Release(rendered string) string {
	if len(h.markup) == 0 {
		return rendered
	}
	// In a link's destination, Markdown has percent-encoded the marker.
	rendered = restore(rendered, url.PathEscape(markerOpen), url.PathEscape(markerClose), func(number string) (string, bool) {
		number, _ = url.PathUnescape(number) // a bad one is no marker
		return h.find(number)
	})
	// A shortcode that is a whole paragraph is no paragraph.
	rendered = restore(rendered, "<p>"+markerOpen, "</p>", func(content string) (string, bool) {
		return markerOpen + content, strings.HasSuffix(content, markerClose) && h.isBlock(content)
	})
	return restore(rendered, markerOpen, markerClose, h.find)
}

// isBlock reports whether a paragraph's content is one marker, or starts with an element that a paragraph cannot hold.
func (h *Held) isBlock(content string) bool {
	number, rest, _ := strings.Cut(content, markerClose)
	markup, _ := h.find(number)
	name, _, _ := strings.Cut(strings.ReplaceAll(markup[:min(len(markup), 12)], " ", ">"), ">")
	return rest == "" || name != "" && strings.Contains("<aside> <blockquote> <details> <div> <figure> <p> <section>", name+">")
}

func (h *Held) find(number string) (markup string, found bool) {
	index, err := strconv.Atoi(strings.Map(func(r rune) rune { return r - digitZero + '0' }, number))
	if err != nil || index < 0 || index >= len(h.markup) {
		return "", false
	}
	return h.markup[index], true
}

// restore replaces each run from opener to closer for which replacement has one.
func restore(text, opener, closer string, replacement func(between string) (string, bool)) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opener)
		between, after, closed := strings.Cut(rest, closer)
		if !closed {
			return out.String() + text
		}
		replaced, ok := replacement(between)
		if !ok {
			replaced = opener + between + closer
		}
		out.WriteString(before)
		out.WriteString(replaced)
		text = after
	}
}
