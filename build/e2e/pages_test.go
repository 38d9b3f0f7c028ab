package e2e

import (
	"bytes"
	"compress/gzip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

func (f *fixture) routes() []string {
	return []string{
		"", "docs/receipts/", "matrix/", "receipts/", "receipts/" + f.runs[1] + "/", "receipts/" + f.runs[2] + "/", "verify/",
		"recipes/", "recipes/summarize-log/", "records/notice-claude-code/", "workbench/", "evidence/", "schemas/", "404.html",
	}
}

func (b *tab) emulate(theme string, width int) {
	ok(b.t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: theme}}}.Call(b))
	b.MustSetViewport(width, 800, 1, false)
}

func TestPagesAreAccessible(t *testing.T) {
	needAxe.or(t)
	f := showcase(t)
	host, axe := serveFolder(t, f.site), read(t, axePath)
	b := open(t, host.url)
	for _, route := range f.routes() {
		if b.visit(host.url + route); route == "verify/" {
			b.press("[data-action=alter]")
		}
		_, err := proto.RuntimeEvaluate{Expression: axe}.Call(b)
		ok(t, err)
		for _, look := range []struct {
			theme string
			width int
		}{{"light", 1280}, {"dark", 1280}, {"dark", 360}} {
			b.emulate(look.theme, look.width)
			violations := b.MustEval(`async () => (await axe.run({ preload: false })).violations.map(v => v.id + ": " + v.nodes[0].html).join("\n")`).Str()
			if violations != "" {
				t.Errorf("/%s, %v:\n%s", route, look, violations)
			}
		}
	}
}

func TestPagesFitAPhoneAndAreLight(t *testing.T) {
	f := showcase(t)
	host := serveFolder(t, f.site)
	b := open(t, host.url)
	b.emulate("light", 360)
	for _, route := range f.routes() {
		host.asked()
		b.visit(host.url + route)
		var compressed bytes.Buffer
		for _, request := range slices.Compact(slices.Sorted(slices.Values(host.asked()))) {
			if request == "" || strings.HasSuffix(request, "/") {
				request += "index.html"
			}
			writer := gzip.NewWriter(&compressed)
			_, _ = writer.Write([]byte(read(t, f.site, request)))
			ok(t, writer.Close())
		}
		if size := compressed.Len(); size < 1000 || size > 50_000 {
			t.Errorf("the first view of /%s is %d bytes gzipped", route, size)
		}
		if route == "verify/" {
			b.press("[data-action=alter]")
		}
		if width := b.MustEval(`() => document.documentElement.scrollWidth`).Int(); width > 360 {
			t.Errorf("/%s is %d px wide", route, width)
		}
	}
}

func TestNoLinkIsBrokenBelowAPath(t *testing.T) {
	f := showcase(t)
	links, attribute := 0, regexp.MustCompile(`<[a-z]+ (?:[^<>]* )?(?:href|src)="([^"]*)"`)
	for _, name := range filesIn(t, f.site) {
		if name == "verify/offline.html" || !slices.Contains([]string{".html", ".svg"}, filepath.Ext(name)) {
			continue
		}
		for _, found := range attribute.FindAllStringSubmatch(read(t, f.site, name), -1) {
			target, err := (&url.URL{Path: basePath + name}).Parse(found[1])
			if ok(t, err); target.Scheme != "" {
				continue
			}
			below, inside := strings.CutPrefix(target.Path, basePath)
			if _, err := os.Stat(filepath.Join(f.site, below)); err != nil || !inside {
				t.Errorf("%s links to %s", name, found[1])
			}
			links++
		}
	}
	if links < 500 {
		t.Errorf("only %d links were found", links)
	}
}

func TestKeyboard(t *testing.T) {
	f := showcase(t)
	host := serveFolder(t, f.site)
	b := open(t, host.url+"docs/receipts/")
	focused := func() string { return b.MustEval(`() => document.activeElement.outerHTML`).Str() }
	if b.Keyboard.MustType(input.Tab); !strings.Contains(focused(), "Skip to content") {
		t.Errorf("the first stop is %s", focused())
	}
	isIndex := func(request string) bool { return strings.HasPrefix(request, "search/") }
	if slices.ContainsFunc(host.asked(), isIndex) {
		t.Error("the index was fetched before a search")
	}
	for query, route := range map[string]string{"downtime noti": "recipes/draft-notice/", "ROUNDS total": "receipts/default/", "calibrat": "docs/workbench"} {
		b.Keyboard.MustType(input.Slash)
		b.MustElement("dialog[open] input:focus")
		b.MustInsertText(query)
		b.MustElement(`dialog li a[href*="` + route + `"]`)
		for range 10 {
			if b.Keyboard.MustType(input.ArrowDown); strings.Contains(focused(), route) {
				break
			}
		}
		arrived := b.MustWaitNavigation()
		b.Keyboard.MustType(input.Enter)
		if arrived(); !strings.HasPrefix(b.MustInfo().URL, host.url+route) {
			t.Errorf("%q led to %s", query, b.MustInfo().URL)
		}
		if pieces := slices.DeleteFunc(host.asked(), func(r string) bool { return !isIndex(r) }); len(pieces) > 6 {
			t.Errorf("%q fetched %q", query, pieces)
		}
	}

	b.visit(host.url + "verify/")
	for range 30 {
		if b.Keyboard.MustType(input.Tab); strings.Contains(focused(), `data-action="sample"`) {
			break
		}
	}
	b.after(func() { b.Keyboard.MustType(input.Enter) }).mustHold(t)

	b.emulate("light", 1280)
	b.MustElement("[data-theme-switch]").MustFocus().MustType(input.Space)
	b.visit(host.url + "matrix/")
	if colour := b.MustEval(`() => getComputedStyle(document.body).backgroundColor`).Str(); colour != "rgb(20, 23, 28)" {
		t.Errorf("after the switch to dark, the next page is %s", colour)
	}
}

func TestCatalogFilter(t *testing.T) {
	b := open(t, serveFolder(t, showcase(t).site).url+"recipes/")
	for choices, want := range map[[3]string]string{
		{"any", "any", "any"}:                 "Draft a downtime notice,Summarize a build log",
		{"debugging", "any", "any"}:           "Summarize a build log",
		{"any", "any", "execution/failing"}:   "Draft a downtime notice",
		{"any", "codex", "outcome/passing"}:   "Summarize a build log",
		{"any", "codex", "execution/failing"}: "",
	} {
		for i, name := range []string{"category", "agent", "stage"} {
			b.fill(name, choices[i])
		}
		got := b.MustEval(`() => {
			document.querySelector("select").dispatchEvent(new Event("change", { bubbles: true }));
			return [...document.querySelectorAll("[data-facets] h2")].filter(h => h.checkVisibility()).map(h => h.textContent).join();
		}`).Str()
		if got != want {
			t.Errorf("%v shows %q, want %q", choices, got, want)
		}
	}
}

func TestTheRemovedFailureOpensThePageWithoutScripts(t *testing.T) {
	f := showcase(t)
	host := serveFolder(t, f.site)
	b := open(t, "about:blank")
	ok(t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(b))
	b.MustNavigate(host.url + "receipts/" + f.runs[2] + "/")
	text := b.MustElement("body:has(footer) main").MustText()
	if opening := text[:min(len(text), 200)]; !strings.Contains(opening, "1 failing test was removed") || !strings.Contains(opening, "rounds the total") {
		t.Errorf("the page opens with %q", opening)
	}
	if !strings.Contains(text, "What this does not prove") || strings.Contains(text, "Re-verify") {
		t.Errorf("without scripts the page reads %q", text)
	}
}
