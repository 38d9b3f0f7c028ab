// Package links makes a page's links relative, and lists them for checking.
//
// Layouts and Markdown write every internal link from the site's root, as in
// /docs/. One pass over the finished page then makes them relative, so the
// same output works at any address, below any path.
package links

import (
	"bytes"
	"html"
	"net/url"
	"path"
	"strings"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/html"

	"github.com/reverify-dev/reverify/site/internal/markdown"
)

// Link is an internal link, decoded.
type Link struct{ Path, Anchor string }

// Page is what one page offers and needs.
type Page struct {
	IDs   []string
	Links []Link
}

// Root is the relative URL of the site's root from a route such as /docs/ci/.
func Root(route string) string {
	if depth := strings.Count(route, "/") - 1; depth > 0 {
		return strings.Repeat("../", depth)
	}
	return "./"
}

// Relocate appends page to out, with root in place of the slash that opens
// each root-relative URL. The lexer may lower the case of names in page.
func Relocate(out *bytes.Buffer, page []byte, route, root string) Page {
	var found Page
	input := parse.NewInputBytes(page)
	lexer := lex.NewLexer(input)
	copied := 0
	take := func(target []byte, start int) {
		link, internal := Resolve(html.UnescapeString(string(target)), route)
		if !internal {
			return
		}
		found.Links = append(found.Links, link)
		if len(target) > 0 && target[0] == '/' {
			out.Write(page[copied:start])
			out.WriteString(root)
			copied = start + 1
		}
	}
	for {
		token, _ := lexer.Next()
		if token == lex.ErrorToken {
			break
		}
		if token != lex.AttributeToken {
			continue
		}
		value, end := lexer.AttrVal(), input.Offset()
		if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') {
			value, end = value[1:len(value)-1], end-1
		}
		switch string(lexer.AttrKey()) {
		case "id", "name":
			found.IDs = append(found.IDs, html.UnescapeString(string(value)))
		case "href", "src", "poster":
			take(value, end-len(value))
		case "srcset":
			start := end - len(value)
			for candidate := range bytes.SplitSeq(value, []byte(",")) {
				if fields := bytes.Fields(candidate); len(fields) > 0 && !bytes.Contains(value, []byte("data:")) {
					take(fields[0], start+bytes.Index(candidate, fields[0]))
				}
				start += len(candidate) + 1
			}
		}
	}
	out.Write(page[copied:])
	return found
}

// Resolve gives the target of a URL on the page at route, unless it leaves the site.
func Resolve(target, route string) (link Link, internal bool) {
	if _, external := markdown.Scheme(target); external {
		return Link{}, false
	}
	link = Parse(target)
	switch {
	case link.Path == "":
		link.Path = route
	case link.Path[0] != '/':
		link.Path = Join(route, link.Path)
	}
	return link, true
}

// Parse splits and decodes a URL that has no scheme, and drops its query.
func Parse(target string) Link {
	target, anchor, _ := strings.Cut(target, "#")
	target, _, _ = strings.Cut(target, "?")
	return Link{decode(target), decode(anchor)}
}

// Join resolves a relative path against a route, and keeps its closing slash.
// A path that climbs out of the site keeps its dots, and so is found broken.
func Join(route, relative string) string {
	folder := route[1 : strings.LastIndexByte(route, '/')+1]
	joined := path.Join(folder, relative)
	if joined == "." {
		return "/"
	}
	if base := path.Base(relative); strings.HasSuffix(relative, "/") || base == "." || base == ".." {
		joined += "/"
	}
	return "/" + joined
}

// String is the link as it is written in an attribute.
func (l Link) String() string {
	escaped := (&url.URL{Path: l.Path}).EscapedPath()
	if l.Anchor == "" {
		return escaped
	}
	return escaped + "#" + (&url.URL{Fragment: l.Anchor}).EscapedFragment()
}

func decode(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
