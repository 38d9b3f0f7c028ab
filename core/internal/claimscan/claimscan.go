// Package claimscan finds the claims that a page shows: the elements with a
// data-claim attribute.
package claimscan

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Shown is one claim as a page has it.
type Shown struct {
	Key, Text string
	Value     string // data-value, which chooses its colour and shape
	// Concealed is set when markup keeps a browser from showing it as it stands.
	Concealed bool
}

// Scan returns a page's claims in order. Text has its white space collapsed.
func Scan(page []byte) (claims []Shown) {
	if !bytes.Contains(page, []byte("data-claim")) {
		return nil
	}
	var (
		tokens  = html.NewTokenizer(bytes.NewReader(page))
		hiding  element // the outermost open element that hides its content
		claim   element
		words   []byte
		current Shown
	)
	finish := func() {
		current.Text = strings.Join(strings.Fields(string(words)), " ")
		claims, words = append(claims, current), words[:0]
	}
	for {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			if claim.open() {
				finish()
			}
			return claims
		case html.TextToken:
			if claim.open() {
				words = append(words, tokens.Text()...)
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			hiding.leave(name)
			if claim.open() && claim.leave(name) {
				finish()
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			name, shown, isClaim, hides := readTag(tokens)
			if claim.open() {
				current.Concealed = true // markup within could hide or replace part of the text
			}
			// A slash closes an element only in SVG, where a claim would then be empty.
			if slices.Contains(voidElements, name) || kind == html.SelfClosingTagToken && !isClaim && !hides {
				continue
			}
			hiding.enter(name, hides)
			if isClaim && !claim.open() {
				current, current.Concealed = shown, hiding.open()
			}
			claim.enter(name, isClaim)
		}
	}
}

var hidingElements = []string{"audio", "canvas", "datalist", "dialog", "object", "template", "video"}

var voidElements = []string{"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}

func readTag(tokens *html.Tokenizer) (name string, shown Shown, isClaim, hides bool) {
	raw, more := tokens.TagName()
	name, hasValue := string(raw), false
	hides = slices.Contains(hidingElements, name)
	for more {
		var key, value []byte
		// Of an attribute given twice, a browser takes the first.
		switch key, value, more = tokens.TagAttr(); {
		case string(key) == "data-claim" && !isClaim:
			shown.Key, isClaim = string(value), true
		case string(key) == "data-value" && !hasValue:
			shown.Value, hasValue = string(value), true
		case string(key) == "hidden", string(key) == "popover", string(key) == "class" && bytes.Contains(value, []byte("unseen")):
			hides = true
		}
	}
	return name, shown, isClaim, hides
}

// element follows one element to its end tag, past others of the same name.
type element struct {
	name  string
	depth int
}

func (e *element) open() bool { return e.depth > 0 }

func (e *element) enter(name string, start bool) {
	if e.open() && name == e.name || !e.open() && start {
		e.name = name
		e.depth++
	}
}

func (e *element) leave(name []byte) (closed bool) {
	if e.open() && string(name) == e.name {
		e.depth--
	}
	return !e.open()
}
