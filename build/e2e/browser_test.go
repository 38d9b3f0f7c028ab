package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/reverify-dev/reverify/build/internal/browser"
	"github.com/reverify-dev/reverify/core/finding"
)

// Every site is served below a path, which is the harder case.
const basePath = "/some/path/"

var (
	chromium    *rod.Browser
	stopBrowser = func() {}
)

// host is a static host that sends a site's policy, and notes what it is asked.
type host struct {
	url string

	mu       sync.Mutex
	requests []string // the method, the URL and the body of each
}

func serveFolder(t *testing.T, site string) *host {
	t.Helper()
	h := &host{}
	headers, _ := os.ReadFile(filepath.Join(site, "_headers")) // a tampered site may have none
	policy := regexp.MustCompile(`Content-Security-Policy: (.*)`).FindSubmatch(headers)
	files := http.StripPrefix(strings.TrimSuffix(basePath, "/"), http.FileServer(http.Dir(site)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		h.mu.Lock()
		h.requests = append(h.requests, r.Method+" "+r.URL.String()+string(body))
		h.mu.Unlock()
		if policy != nil {
			w.Header().Set("Content-Security-Policy", string(policy[1]))
		}
		// A file changed within the second would otherwise count as unmodified.
		w.Header().Set("Cache-Control", "no-store")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	h.url = server.URL + basePath
	return h
}

// asked returns the requests since it was last called, from the site's root.
func (h *host) asked() (requests []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, request := range h.requests {
		requests = append(requests, strings.Replace(request, "GET "+basePath, "", 1))
	}
	h.requests = nil
	return requests
}

type tab struct {
	*rod.Page
	t *testing.T

	mu       sync.Mutex
	foreign  []string // requests to other hosts
	troubles []string // script errors and policy violations
}

func open(t *testing.T, url string) *tab {
	t.Helper()
	needBrowser.or(t)
	if chromium == nil {
		started, stop, err := browser.Start()
		ok(t, err)
		chromium, stopBrowser = started, stop
	}
	page := chromium.MustPage()
	t.Cleanup(func() { _ = page.Close() })
	b := &tab{t: t, Page: page.Timeout(5 * time.Minute).WithPanic(func(err any) { t.Helper(); t.Fatal(err) })}
	note := func(list *[]string, text string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		*list = append(*list, text)
	}
	go b.EachEvent(func(e *proto.NetworkRequestWillBeSent) {
		if strings.HasPrefix(e.Request.URL, "http") && !strings.HasPrefix(e.Request.URL, "http://127.0.0.1:") {
			note(&b.foreign, e.Request.URL)
		}
	}, func(e *proto.RuntimeExceptionThrown) {
		note(&b.troubles, e.ExceptionDetails.Text+e.ExceptionDetails.Exception.Description)
	}, func(e *proto.LogEntryAdded) {
		if strings.Contains(e.Entry.Text, "Content Security Policy") {
			note(&b.troubles, e.Entry.Text)
		}
	})()
	t.Cleanup(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.foreign)+len(b.troubles) > 0 {
			t.Errorf("requests to other hosts: %q\nerrors in the page: %q", b.foreign, b.troubles)
		}
	})
	b.visit(url)
	return b
}

func (b *tab) visit(url string) { b.MustNavigate(url).MustWaitLoad() }

func (b *tab) click(selector string) {
	b.MustEval(`selector => document.querySelector(selector).click()`, selector)
}

func (b *tab) fill(name, value string) {
	b.MustEval(`(name, value) => { document.getElementsByName(name)[0].value = value }`, name, value)
}

// outcome is what the page shows when a check has ended.
type outcome struct {
	State, Text string
	Findings    []struct{ Status, Code, Text string }
}

// after does something that starts a check, and waits for that to end.
func (b *tab) after(action func()) (o outcome) {
	b.t.Helper()
	b.MustEval(`() => document.querySelectorAll("[data-verify-state]").forEach(e => e.dataset.verifyState = "idle")`)
	action()
	ok(b.t, b.MustElement(`[data-verify-state=done], [data-verify-state=error]`).MustEval(`() => ({
		state: this.dataset.verifyState, text: this.textContent,
		findings: [...this.querySelectorAll("[data-finding]")].map(f => ({ ...f.dataset, text: f.textContent })),
	})`).Unmarshal(&o))
	return o
}

func (b *tab) press(selector string) outcome {
	b.t.Helper()
	return b.after(func() { b.click(selector) })
}

// drop starts over, and gives the page files.
func (b *tab) drop(files ...string) outcome {
	b.t.Helper()
	b.click("[data-action=clear]")
	return b.add(files...)
}

func (b *tab) add(files ...string) outcome {
	b.t.Helper()
	return b.after(func() { b.MustElement("input[type=file][multiple]").MustSetFiles(files...) })
}

func (b *tab) dropFolder(folder string) outcome {
	b.t.Helper()
	b.click("[data-action=clear]")
	return b.after(func() { b.MustElement("input[webkitdirectory]").MustSetFiles(folder) })
}

func (o outcome) with(status finding.Status) (codes []string) {
	for _, f := range o.Findings {
		if f.Status == string(status) {
			codes = append(codes, f.Code)
		}
	}
	return codes
}

func (o outcome) mustHold(t *testing.T, shown ...string) outcome {
	t.Helper()
	if o.State != "done" || len(o.with(finding.Failed)) > 0 || len(o.with(finding.Passed)) == 0 {
		t.Fatalf("the check did not hold (%s): %s", o.State, o.Text)
	}
	return o.mustShow(t, shown...)
}

func (o outcome) mustShow(t *testing.T, shown ...string) outcome {
	t.Helper()
	for _, text := range shown {
		if !strings.Contains(o.Text, text) {
			t.Errorf("the result lacks %q: %s", text, o.Text)
		}
	}
	return o
}

func (o outcome) mustFail(t *testing.T, code, naming string) outcome {
	t.Helper()
	if !slices.ContainsFunc(o.Findings, func(f struct{ Status, Code, Text string }) bool {
		return f.Status == "failed" && (code == "" || f.Code == code) && strings.Contains(f.Text, naming)
	}) {
		t.Errorf("no failed finding %s names %q: %s", code, naming, o.Text)
	}
	return o
}
