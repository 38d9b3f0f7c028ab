package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/core/finding"
)

// sameAsCommandLine drops files, and holds the page's findings against those of "reverify verify".
func (b *tab) sameAsCommandLine(exit int, files ...string) outcome {
	b.t.Helper()
	shown := b.drop(files...)
	code, findings := verifyJSON(b.t, "", files...)
	var inPage, inTerminal []string
	for _, f := range shown.Findings {
		inPage = append(inPage, f.Status+" "+f.Code)
	}
	for _, f := range findings {
		inTerminal = append(inTerminal, string(f.Status)+" "+f.Code)
	}
	slices.Sort(inPage)
	if slices.Sort(inTerminal); code != exit || !slices.Equal(inPage, inTerminal) {
		b.t.Errorf("the command exits %d, want %d, with %q; the page shows %q", code, exit, inTerminal, inPage)
	}
	return shown
}

func TestDroppedEvidence(t *testing.T) {
	f, dir := showcase(t), t.TempDir()
	host := serveFolder(t, f.site)
	b := open(t, host.url+"verify/")
	if slices.ContainsFunc(host.asked(), func(request string) bool { return strings.Contains(request, ".wasm") }) {
		t.Error("the module was fetched before it was needed")
	}

	receipt := write(t, filepath.Join(dir, "run.json"), read(t, f.receipt(1)))
	bundle := reverify(t, dir, "ingest", "--receipt", "run.json").must(t, 1).stdout
	var id struct {
		ID string `json:"bundle_id"`
	}
	ok(t, json.Unmarshal([]byte(bundle), &id))
	b.sameAsCommandLine(0, receipt).mustHold(t, id.ID, "1 failed, 2 passed", "its overall verdict is failed")
	b.sameAsCommandLine(0, receipt, write(t, filepath.Join(dir, "bundle.json"), bundle)).mustHold(t)

	edited := write(t, filepath.Join(dir, "edited.json"), strings.Replace(bundle, `"overall":"failed"`, `"overall":"passed"`, 1))
	b.sameAsCommandLine(1, edited).mustFail(t, "DERIVED_ID", "edited.json")
	b.sameAsCommandLine(1, edited, receipt).mustFail(t, "DERIVED_VERDICT", "verdict.overall")

	record := filepath.Join(f.project, "verification/summarize-log/log-claude-code.yml")
	folder := copyOf(t, filepath.Join(f.project, "verification/artifacts/log-claude-code"))
	artifacts, err := filepath.Glob(filepath.Join(folder, "*"))
	ok(t, err)
	if shown := b.sameAsCommandLine(0, append(artifacts, record)...).mustHold(t); slices.Contains(shown.with(finding.NotChecked), "ARTIFACT_HASH") {
		t.Errorf("an artifact was not found: %s", shown.Text)
	}
	b.drop(append([]string{record}, artifacts[1:]...)...).mustHold(t, "add "+filepath.Base(artifacts[0]))
	if shown := b.add(artifacts[0]).mustHold(t); slices.Contains(shown.with(finding.NotChecked), "ARTIFACT_HASH") {
		t.Errorf("the added artifact did not join the others: %s", shown.Text)
	}
	replace(t, filepath.Join(folder, "stdout.txt"), "stdout", "Stdout")
	b.sameAsCommandLine(1, append(artifacts, record)...).mustFail(t, "ARTIFACT_HASH_MISMATCH", "stdout.txt").mustShow(t, "Expected", "Actual")

	nothing := b.sameAsCommandLine(2, write(t, filepath.Join(dir, "shopping.txt"), "<img src=x> milk, eggs\nok, see you")).mustShow(t, "Nothing here is evidence")
	if !slices.Equal(nothing.with(finding.NotChecked), []string{"NOT_EVIDENCE"}) || len(nothing.Findings) != 1 {
		t.Errorf("a stranger gives %+v", nothing.Findings)
	}

	b.sameAsCommandLine(0, f.receipt(2), f.receipt(1)).mustHold(t, "1 failing test was removed", "rounds the total")
	b.sameAsCommandLine(0, write(t, filepath.Join(dir, "report"), "1..1\nnot ok 1 - a test\n")).mustHold(t, "1 failed")
	b.dropFolder(filepath.Join(f.project, "recipes/draft-notice")).mustHold(t, "77539da5a4c9454bff7771988f732da45711327779b412ef0f994a8cafce865b")

	export := write(t, filepath.Join(dir, "export.json"), read(t, f.project, "verification/workbench/export.json"))
	b.sameAsCommandLine(0, export).mustHold(t)
	replace(t, export, `"stale":true`, `"stale":false`)
	b.sameAsCommandLine(1, export).mustFail(t, "WORKBENCH_LABEL", "export.json")

	envelope := write(t, filepath.Join(dir, "run.dsse"), reverify(t, dir, "attest", "run.json", "--key", filepath.Join(scratch, "release.key")).must(t, 0).stdout)
	if signed := b.sameAsCommandLine(0, receipt, envelope, f.publicKey); !slices.Contains(signed.with(finding.Passed), "SIGNATURE") {
		t.Errorf("the dropped key was not used: %s", signed.Text)
	}
	b.sameAsCommandLine(1, receipt, f.publicKey).mustFail(t, "SIGNATURE_MISSING", "run.json")

	b.click("[data-action=clear]")
	b.fill("pasted", read(t, receipt))
	b.press("[data-action=paste]").mustHold(t, "1 failed, 2 passed")
	b.press("[data-action=sample]").mustHold(t, "sample-receipt.json")
	b.press("[data-action=alter]").mustFail(t, "EVIDENCE_HASH_MISMATCH", "sample-report.tap")

	// Whatever carried dropped data would be no plain request for an asset.
	for _, request := range host.asked() {
		if _, err := os.Stat(filepath.Join(f.site, request)); err != nil || !strings.HasPrefix(request, "assets/") {
			t.Errorf("the page made the request %q", request)
		}
	}
}

func TestThePageRecoversFromADeadWorker(t *testing.T) {
	f := showcase(t)
	b := open(t, serveFolder(t, f.site).url+"verify/")
	b.MustEval(`() => {
		const Real = Worker;
		window.Worker = class extends Real {
			postMessage(message) {
				if (message.kind === "start") return;
				window.Worker = Real;
				this.terminate();
				this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
			}
		};
	}`)
	if dead := b.drop(f.receipt(0)); dead.State != "error" || len(dead.Findings) > 0 {
		t.Errorf("a dead Worker gives %+v", dead)
	}
	b.drop(f.receipt(0)).mustHold(t)
}

func TestReverifyButtons(t *testing.T) {
	f := showcase(t)
	host := serveFolder(t, f.site)
	b := open(t, host.url)
	raw := func() (n int) {
		for _, request := range host.asked() {
			if strings.HasPrefix(request, "evidence/files/") {
				n++
			}
		}
		return n
	}
	all := len(filesIn(t, filepath.Join(f.site, "evidence/files")))
	for route, most := range map[string]int{
		"receipts/" + f.runs[0] + "/": 1, "receipts/" + f.runs[2] + "/": 3, "receipts/": 3, "workbench/": 1, "evidence/": all,
		"matrix/": all - 4, "recipes/": all - 4, "recipes/draft-notice/": all * 2 / 3, "records/log-codex-first/": all * 2 / 3,
	} {
		b.visit(host.url + route)
		b.press("button[data-reverify]").mustHold(t, "on this page equal")
		if fetched := raw(); fetched == 0 || fetched > most {
			t.Errorf("%s fetched %d of %d raw files, and needs at most %d", route, fetched, all, most)
		}
		b.MustEval(`() => { document.querySelector("[data-claim]").textContent = "all is well" }`)
		b.press("button[data-reverify]").mustFail(t, "CLAIM_MISMATCH", "all is well")
		raw()
	}
	b.visit(host.url + "receipts/" + f.runs[2] + "/")
	b.press("button[data-compare]").mustHold(t, "1 failing test was removed", "verification/receipts/"+f.runs[1])
	b.visit(host.url + "receipts/")
	b.MustEval(`() => { document.querySelector("#compare select").selectedIndex = 2 }`)
	b.press("#compare button").mustHold(t, "1 test that was not failing was removed")
}

func TestOfflinePage(t *testing.T) {
	f := showcase(t)
	page := write(t, filepath.Join(t.TempDir(), "offline.html"), read(t, f.site, "verify/offline.html"))
	b := open(t, "file://"+page)
	pack := filepath.Join(f.site, "evidence/pack.zip")
	b.drop(pack).mustHold(t, "Self-consistent, not anchored", "a pack holds no pages")
	b.fill("commit", f.head)
	b.add(f.publicKey).mustHold(t, "Anchored by your commit and your key")
	b.fill("commit", strings.Repeat("0", 40))
	b.press("[data-action=anchor]").mustFail(t, "COMMIT_ANCHOR", f.head)
}
