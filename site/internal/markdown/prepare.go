package markdown

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

// preparer adjusts a parsed text to its place on the site.
type preparer struct {
	Options
	source   []byte
	document Document
	ids      map[string]int
}

func prepare(root ast.Node, source []byte, options Options) Document {
	p := preparer{Options: options, source: source, ids: map[string]int{}}
	if p.Anchor == nil {
		p.Anchor = Anchor
	}
	if title := titleHeading(root); title != nil && strings.EqualFold(plainText(title, source), p.Title) {
		p.document.TitleID = p.claimID(title, p.Title)
		root.RemoveChild(root, title)
	}
	words := make([]byte, 0, len(source))
	// The tree changes only after the walk, which would otherwise lose its place.
	var later []ast.Node
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if node.Type() == ast.TypeBlock {
				words = append(words, ' ')
			}
			return ast.WalkContinue, nil
		}
		words = appendText(words, node, source)
		switch n := node.(type) {
		case *ast.Heading:
			p.heading(n)
		case *ast.Paragraph:
			if p.document.Summary == "" && n.Parent() == root {
				p.document.Summary = plainText(n, source)
			}
		case *ast.Link, *ast.Image, *ast.AutoLink, *ast.Blockquote:
			later = append(later, n)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range later {
		p.adjust(node)
	}
	p.document.Text = words
	return p.document
}

func (p *preparer) heading(node *ast.Heading) {
	label := plainText(node, p.source)
	// The layout holds the page's one h1.
	node.Level = min(max(node.Level+p.Demote, 2), 6)
	id := p.claimID(node, label)
	node.SetAttributeString("id", []byte(id))
	p.document.Headings = append(p.document.Headings, Heading{node.Level, id, label})
}

func (p *preparer) claimID(node *ast.Heading, label string) string {
	id := p.Anchor(label)
	if custom, ok := node.AttributeString("id"); ok {
		if custom, ok := custom.([]byte); ok {
			id = string(custom)
		}
	}
	if id == "" {
		id = "section"
	}
	for base := id; p.ids[id] > 0; p.ids[base]++ {
		id = base + "-" + strconv.Itoa(p.ids[base])
	}
	p.ids[id]++
	return p.IDPrefix + id
}

// Anchor is the id that GitHub, Hugo and Starlight give a heading.
func Anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', r == '_', unicode.IsLetter(r), unicode.IsDigit(r), unicode.IsMark(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func (p *preparer) adjust(node ast.Node) {
	switch n := node.(type) {
	case *ast.Blockquote:
		markAlert(n, p.source)
	case *ast.AutoLink:
		if n.AutoLinkType == ast.AutoLinkURL && p.destination(n.URL(p.source)) == nil {
			n.Parent().ReplaceChild(n.Parent(), n, ast.NewString(n.Label(p.source)))
		}
	case *ast.Link:
		if n.Destination = p.destination(n.Destination); n.Destination == nil {
			moveChildren(n, nil)
		}
	case *ast.Image:
		n.Destination = p.destination(n.Destination)
		_, insideLink := n.Parent().(*ast.Link)
		switch {
		case n.Destination == nil, p.Untrusted && insideLink:
			moveChildren(n, nil)
		case p.Untrusted:
			link := ast.NewLink()
			link.Destination = n.Destination
			moveChildren(n, link)
		default:
			n.SetAttributeString("loading", []byte("lazy"))
		}
	}
}

// destination is where a link leads on the site, or nil if it may lead nowhere.
func (p *preparer) destination(written []byte) []byte {
	target := string(unescape(written))
	scheme, external := Scheme(target)
	switch {
	case !external:
		if target = p.Link(target); target == "" {
			return nil
		}
		return []byte(target)
	case scheme == "http", scheme == "https", scheme == "mailto":
		return written
	case p.Untrusted, scheme == "javascript", scheme == "vbscript":
		return nil
	}
	return written
}

// Scheme reports whether a URL leaves the site, and by which scheme, in lower case.
func Scheme(target string) (scheme string, external bool) {
	if strings.HasPrefix(target, "//") {
		return "https", true
	}
	end := strings.IndexAny(target, ":/?#")
	if end <= 0 || target[end] != ':' {
		return "", false
	}
	return strings.ToLower(target[:end]), true
}

// moveChildren puts heir, holding the children of node, in the place of node.
// With no heir the children take that place themselves.
func moveChildren(node, heir ast.Node) {
	parent := node.Parent()
	for child := node.FirstChild(); child != nil; child = node.FirstChild() {
		if heir != nil {
			heir.AppendChild(heir, child)
		} else {
			parent.InsertBefore(parent, node, child)
		}
	}
	if heir != nil {
		parent.InsertBefore(parent, node, heir)
	}
	parent.RemoveChild(parent, node)
}
