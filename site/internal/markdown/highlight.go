package markdown

import (
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/util"
)

// Lexing is slow, and a longer block is data that nobody reads for its colours.
const maxHighlightedBytes = 32 << 10

// lexerByName remembers misses too: chroma answers one by trying every file pattern.
var lexerByName sync.Map

func lexerFor(language string) chroma.Lexer {
	// Hugo and Starlight put options after the name, as in go{linenos=true}.
	language, _, _ = strings.Cut(language, "{")
	if language == "" || language == "text" {
		return nil
	}
	known, ok := lexerByName.Load(language)
	if !ok {
		known = lexers.Get(language)
		lexerByName.Store(language, known)
	}
	lexer, _ := known.(chroma.Lexer)
	return lexer
}

// highlight writes code with a few CSS classes, so that one stylesheet serves
// both themes and chroma's styles package stays out of the program.
func highlight(w util.BufWriter, language string, code []byte) {
	lexer := lexerFor(language)
	if lexer == nil || len(code) > maxHighlightedBytes {
		writeEscaped(w, code)
		return
	}
	next, err := lexer.Tokenise(nil, string(code))
	if err != nil {
		writeEscaped(w, code)
		return
	}
	open := ""
	switchTo := func(class string) {
		if class == open {
			return
		}
		if open != "" {
			write(w, "</span>")
		}
		if open = class; class != "" {
			write(w, `<span class="`, class, `">`)
		}
	}
	for token := next(); token != chroma.EOF; token = next() {
		switchTo(classOf(token.Type))
		writeEscaped(w, util.StringToReadOnlyBytes(token.Value))
	}
	switchTo("")
}

func classOf(token chroma.TokenType) string {
	switch {
	case token.InCategory(chroma.Keyword):
		return "k"
	case token.InCategory(chroma.Comment), token == chroma.GenericPrompt:
		return "c"
	case token.InSubCategory(chroma.LiteralString):
		return "s"
	case token.InSubCategory(chroma.LiteralNumber), token == chroma.NameConstant, token.InSubCategory(chroma.NameVariable):
		return "m"
	case token.InSubCategory(chroma.NameFunction), token.InSubCategory(chroma.NameBuiltin), token == chroma.NameClass,
		token == chroma.NameTag, token == chroma.NameAttribute, token == chroma.GenericHeading:
		return "nf"
	case token == chroma.GenericInserted:
		return "gi"
	case token == chroma.GenericDeleted:
		return "gd"
	}
	return ""
}
