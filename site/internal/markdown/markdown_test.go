package markdown

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
)

func same(destination string) string { return destination }

func TestRender(t *testing.T) {
	for name, c := range map[string]struct {
		source     string
		options    Options
		want, lack string
	}{
		"repeated heading":  {source: "## Set up\n## Set up\n## Set up-1", want: `id="set-up-1-1"`},
		"other scripts":     {source: "## Über 设置", want: `id="über-设置"`},
		"custom id":         {source: "## Set up {#go}", want: `<h2 id="go">Set up<`},
		"title shown once":  {source: "# Guide\n\nText", options: Options{Title: "Guide"}, want: "Text", lack: "Guide"},
		"second h1":         {source: "# Other", options: Options{Title: "Guide"}, want: "<h2"},
		"alert":             {source: "> [!WARNING]\n> Mind *this*", want: `Warning</p><p>Mind <em>`, lack: "[!"},
		"titled alert":      {source: "> [!tip]- Try <this>\n> Text", want: "Try &lt;this&gt;</p><p>Text"},
		"aside":             {source: string(ExpandAsides([]byte(":::danger[Hot]\n*a*\n:::\n```\n:::note\n```"))), want: "Hot</p>\n<p><em>a</em></p>\n</div>\n<pre tabindex=\"0\"><code>:::note"},
		"plain quotation":   {source: "> [!OTHER]\n> x", want: "<blockquote>"},
		"aligned column":    {source: "| a |\n|--:|\n| 1 |", want: `align="right"`, lack: "style="},
		"task":              {source: "- [x] done", want: `checked aria-label="Done"`},
		"footnote":          {source: "a[^1]\n\n[^1]: b", want: `class="footnotes"`},
		"highlighted":       {source: "```go {linenos=true}\nfunc f() {}\n```", want: `<span class="k">func</span>`},
		"unknown language":  {source: "```nope\n<b>\n```", want: "&lt;b&gt;"},
		"author's HTML":     {source: "<kbd>x</kbd>", want: "<kbd>x</kbd>"},
		"author's script":   {source: "[a](javascript:alert(1))", lack: "href"},
		"evidence's HTML":   {source: "a <img src=x>\n\n<script>\nb\n</script>", options: Options{Untrusted: true}, want: "&lt;script&gt;", lack: "<img"},
		"evidence's scheme": {source: "[a](JaVa&#x53;cript:x) <data:text/html,x>", options: Options{Untrusted: true}, lack: "href"},
		"evidence's image":  {source: "![a](https://example.com/a.png)", options: Options{Untrusted: true}, want: `<a href="https://example.com/a.png">a</a>`},
	} {
		t.Run(name, func(t *testing.T) {
			c.options.Link = same
			document, err := Render([]byte(c.source), c.options)
			got := string(document.HTML)
			if err != nil || !strings.Contains(got, c.want) || c.lack != "" && strings.Contains(got, c.lack) {
				t.Errorf("got %q, %v; want %q and not %q", got, err, c.want, c.lack)
			}
		})
	}
}

func TestTitle(t *testing.T) {
	for source, want := range map[string]string{
		"# A *b* &amp; `c`\n":          "A b & c",
		"Setext\n======\n":             "Setext",
		"## Opens\n":                   "Opens",
		"```\n# code\n```\n\n# Real\n": "Real",
		"text\n\n## Later\n":           "",
	} {
		if got := Title([]byte(source)); got != want {
			t.Errorf("Title(%q) = %q, want %q", source, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, source := range map[string]string{
		"quotations": strings.Repeat(">", 100_000),
		"lists":      strings.Repeat("- ", 100_000) + "a",
		"brackets":   strings.Repeat("[", 100_000),
		"emphasis":   strings.Repeat("*a **a\n", 50_000),
		"cells":      strings.Repeat("|a", 100) + "\n" + strings.Repeat("|-", 100) + strings.Repeat("\n|x", 30_000),
		"items":      strings.Repeat("- a\n", 1_000_000),
		"footnotes":  strings.Repeat("a[^1]\n\n", 10_000),
		"references": "[a]: /" + strings.Repeat("x", 200_000) + strings.Repeat("\n\n[a]", 10_000),
		"columns":    strings.Repeat("|a", 5000) + "\n" + strings.Repeat("|-", 5000),
	} {
		if _, err := Render([]byte(source), Options{Link: same}); !errors.As(err, new(*LimitError)) {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
	if _, err := Render([]byte("```\n"+strings.Repeat("[", 100_000)+"\n```"), Options{Link: same}); err != nil {
		t.Errorf("code is refused for its marks: %v", err)
	}
}

// Whatever a recipe says, it can neither run nor fetch anything.
func FuzzEvidenceStaysText(f *testing.F) {
	for _, seed := range []string{
		"<script>x</script>", "[a](javascript:x)", "![a](b)", "<a onclick=x>", "[a]: vbscript:x\n\n[a]",
		"# a {onclick=x}", "```\"><img\n```", "[a](java\tscript:x)", "[![a](http://b)](http://c)", "www.a.b a@b.c",
	} {
		f.Add([]byte(seed))
	}
	tags := strings.Fields("a blockquote br code del div em h2 h3 h4 h5 h6 hr input li ol p pre span strong table tbody td th thead tr ul")
	attributes := strings.Fields("align aria-label checked class disabled href id role start tabindex title type")
	f.Fuzz(func(t *testing.T, source []byte) {
		document, err := Render(source, Options{Untrusted: true, Link: func(string) string { return "#here" }})
		if err != nil || !utf8.Valid(source) {
			return
		}
		tokens := html.NewTokenizer(bytes.NewReader(document.HTML))
		for tokens.Next() != html.ErrorToken {
			token := tokens.Token()
			if token.Type == html.StartTagToken && !slices.Contains(tags, token.Data) {
				t.Fatalf("%q gives a <%s>", source, token.Data)
			}
			for _, attribute := range token.Attr {
				scheme, external := Scheme(attribute.Val)
				runs := attribute.Key == "href" && external && !slices.Contains([]string{"http", "https", "mailto"}, scheme)
				if runs || !slices.Contains(attributes, attribute.Key) {
					t.Fatalf("%q gives %s=%q", source, attribute.Key, attribute.Val)
				}
			}
		}
	})
}
