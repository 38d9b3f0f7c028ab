package summary

import (
	"bytes"
	"html"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/reverify-dev/reverify/core/receipt"
)

// bundleSaying is a failing run with the text wherever a receipt may have its own.
func bundleSaying(t *rapid.T, text string) *receipt.Bundle {
	data, _ := os.ReadFile("../../../core/receipt/testdata/cases/verdict-passed/repo/r.json")
	r, findings := receipt.Parse("r.json", data, receipt.Options{})
	if r == nil {
		t.Fatal(findings)
	}
	r.Subject.Repository.Revision, r.Subject.Runner.Command, r.Limitations = text, text, []string{text}
	r.Selection.Tests[0].ID, r.Attempts[0].TestID = text, text
	r.Attempts[0].Status, r.Attempts[0].FailureSignature, r.Outcome.Passed, r.Outcome.Failed = receipt.TestFailed, &text, 1, 1
	if r, _ = receipt.Parse(text, r.Encode(), receipt.Options{}); r == nil {
		t.Skip("no valid receipt says that")
	}
	return receipt.Ingest(r)
}

func render(t *rapid.T, markdown string) string {
	var out bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEvidenceStaysText(t *testing.T) {
	pieces := []string{"a", " ", "1", ".", "-", "+", "#", "*", "_", "`", "``", "|", `\`, "~~", "&lt;", "<b>", "[x](y)", "![x](y)", "> ", "=",
		"http://example.test", "www.example.test", "me@example.test", "\n", "\r", "\t", "\x1b[2J", "\u009b", "\u202e"}
	tags := regexp.MustCompile(`<[^>]*>`)
	summarize := func(page func() Page, b, plain *receipt.Bundle) string {
		return Bundle(page(), b) + "\n" + Comparison(page(), receipt.Compare(plain, b))
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), "")
		b, baseline, harmless := bundleSaying(t, text), bundleSaying(t, "before"), bundleSaying(t, "harmless")
		got, want := render(t, summarize(Markdown, b, baseline)), render(t, summarize(Markdown, harmless, baseline))
		if strings.Join(tags.FindAllString(got, -1), "") != strings.Join(tags.FindAllString(want, -1), "") {
			t.Fatalf("the markup changed:\n%s", got)
		}
		if shown := strings.ReplaceAll(html.UnescapeString(got), "\u2060", ""); !strings.Contains(shown, "<td>"+strings.TrimSpace(oneLine(text))+"</td>") {
			t.Fatalf("the text is not shown as it is:\n%s", got)
		}
		if plain := summarize(func() Page { return Text(io.Discard) }, b, baseline); strings.ContainsAny(plain, "\x1b\r\u009b\u202e") {
			t.Fatalf("the terminal gets %q", plain)
		}
	})
}
