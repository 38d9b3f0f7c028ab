package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-rod/rod"

	"github.com/reverify-dev/reverify/build/internal/browser"
	"github.com/reverify-dev/reverify/build/internal/verifier"
	"github.com/reverify-dev/reverify/core/receipt"
)

// smallSite builds a site for the sake of its verifier, and returns its folder.
func (b *bench) smallSite() (string, error) {
	m := newMaker(b.path("site"))
	m.pages(1)
	_, err := b.publish(m.dir)()
	return b.path("site/public"), cmp.Or(m.err, err)
}

func (b *bench) download() error {
	site, err := b.smallSite()
	if err != nil {
		return err
	}
	total := 0
	for _, pattern := range []string{"verifier-*.wasm.gz", "worker-*.js", "verify-*.js"} {
		found, _ := filepath.Glob(filepath.Join(site, "assets", pattern))
		if len(found) != 1 {
			return fmt.Errorf("the site has %d files like %s", len(found), pattern)
		}
		data, err := os.ReadFile(found[0])
		if err != nil {
			return err
		}
		total += len(data)
	}
	bytes := func(n int) figure { return figure{float64(n), grouped(n) + " B"} }
	printLimit("The verifier's download", bytes(total), bytes(verifier.MaxDownloadBytes))
	return nil
}

func (b *bench) browser() error {
	if _, err := browser.Find(); err != nil {
		printUnmeasured("The rows in a browser", "Chromium is not installed")
		return nil
	}
	site, err := b.smallSite()
	if err != nil {
		return err
	}
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer server.Close()
	chromium, stop, err := browser.Start()
	if err != nil {
		return err
	}
	defer stop()
	t := &tab{chromium: chromium, address: server.URL + "/verify/"}
	if err := b.dropReceipt(t); err != nil {
		return err
	}
	return b.dropArtifacts(t)
}

func (b *bench) dropReceipt(t *tab) error {
	m := newMaker(b.dir)
	name := m.largestReceipt()
	if m.err != nil {
		return m.err
	}
	drop := func() (sample, error) { return t.drop("Bundle id", b.path(name)) }
	medians, err := inTurn(fewRuns+2, func() (sample, error) {
		if err := t.open(); err != nil {
			return sample{}, err
		}
		return drop()
	}, drop, afterPause(b.reverify(b.dir, "ingest", "--receipt", name).run))
	if err != nil {
		return err
	}
	printRatio("That receipt in Chromium, first drop", medians[0].time(), "our `ingest`", medians[2].time(), 8)
	printRatio("That receipt in Chromium, a later drop", medians[1].time(), "our `ingest`", medians[2].time(), 8)
	longest := seconds(t.longestTask)
	if t.longestTask == 0 {
		longest.text = "under 50 ms" // Chromium reports no shorter task
	}
	printLimit("The longest main-thread task in any of those drops", longest, seconds(0.1))
	return nil
}

// afterPause lets the browser finish its background work, which would slow a baseline and flatter us.
func afterPause(try trial) trial {
	return func() (sample, error) {
		time.Sleep(time.Second)
		return try()
	}
}

func (b *bench) dropArtifacts(t *tab) error {
	m := newMaker(b.dir)
	var files []string
	var cited []receipt.Evidence
	for n := range 16 {
		name := fmt.Sprintf("log-%d.txt", n)
		cited = append(cited, receipt.Evidence{Kind: "log", Path: name, SHA256: m.write(name, m.prose(4 << 20)[:4<<20])})
		files = append(files, b.path(name))
	}
	if m.write("citing.json", m.receipt(0, 10, 0, cited...)); m.err != nil {
		return m.err
	}
	medians, err := inTurn(manyRuns, func() (sample, error) {
		return t.drop(`"log-15.txt" has its recorded hash`, append(files, b.path("citing.json"))...)
	}, func() (sample, error) { return t.digest(files) })
	if err == nil {
		printRatio("Hashing 64 MiB of artifacts in Chromium", medians[0].time(), "`crypto.subtle.digest`", medians[1].time(), 1.5)
	}
	return err
}

// tab is the verify page. All times are taken by its own clock.
type tab struct {
	chromium    *rod.Browser
	address     string
	profile     *rod.Browser
	page        *rod.Page
	longestTask float64
}

// open loads the page in a profile that has never seen the verifier.
func (t *tab) open() error {
	return rod.Try(func() {
		if t.profile != nil {
			t.profile.MustClose()
		}
		t.profile = t.chromium.MustIncognito()
		t.page = t.profile.MustPage(t.address).Timeout(5 * time.Minute).MustWaitLoad()
	})
}

const watchDrop = `() => {
	document.querySelector("[data-action=clear]").click();
	const results = document.querySelector("[data-verify-state]");
	let start, longest = 0;
	addEventListener("change", () => { start = performance.now() }, { capture: true, once: true });
	const note = (tasks) => { longest = Math.max(longest, ...tasks.map((task) => task.duration)) };
	const tasks = new PerformanceObserver((list) => note(list.getEntries()));
	tasks.observe({ type: "longtask" });
	window.dropped = new Promise((resolve) => new MutationObserver((_, observer) => {
		if (!["done", "error"].includes(results.dataset.verifyState)) return;
		const elapsed = performance.now() - start;
		observer.disconnect();
		// Laying the verdict out is a task too.
		requestAnimationFrame(() => setTimeout(() => {
			note(tasks.takeRecords());
			tasks.disconnect();
			resolve({ elapsed, longest, text: results.textContent });
		}));
	}).observe(results, { attributes: true }));
}`

// drop gives the page files, and waits for a result that must hold the wanted text.
func (t *tab) drop(wanted string, files ...string) (sample, error) {
	var shown struct {
		Elapsed, Longest float64
		Text             string
	}
	var unreadable error
	err := rod.Try(func() {
		t.page.MustEval(watchDrop)
		t.page.MustElement("input[type=file][multiple]").MustSetFiles(files...)
		unreadable = t.page.MustEval(`() => dropped`).Unmarshal(&shown)
	})
	if err = cmp.Or(err, unreadable); err == nil && !strings.Contains(shown.Text, wanted) {
		err = fmt.Errorf("the page does not say %q: %.500s", wanted, shown.Text)
	}
	t.longestTask = max(t.longestTask, shown.Longest/1000)
	return sample{seconds: shown.Elapsed / 1000}, err
}

// digest reads and hashes the files, all at once, and does nothing else.
func (t *tab) digest(files []string) (s sample, err error) {
	err = rod.Try(func() {
		input := t.page.MustElementByJS(`() => Object.assign(document.createElement("input"), { type: "file", multiple: true })`)
		s.seconds = input.MustSetFiles(files...).MustEval(`async () => {
			const start = performance.now();
			await Promise.all([...this.files].map(async (file) => crypto.subtle.digest("SHA-256", await file.arrayBuffer())));
			return (performance.now() - start) / 1000;
		}`).Num()
	})
	return s, err
}
