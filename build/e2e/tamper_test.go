package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/build/internal/catalogtest"
	"github.com/reverify-dev/reverify/core/finding"
)

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// rewrite changes a published file as a careful forger would, mending its hash in the manifest.
func rewrite(t *testing.T, site, name string, change func(string) string) {
	t.Helper()
	before := read(t, site, name)
	after := change(before)
	if after == before {
		t.Fatalf("%s is unchanged", name)
	}
	write(t, filepath.Join(site, name), after)
	replace(t, filepath.Join(site, "evidence/manifest.json"), `"`+name+`": "`+sum(before), `"`+name+`": "`+sum(after))
}

type tampering struct {
	name string
	do   func(t *testing.T, site string)
	// A failed finding of this code, or of any if it is empty, must name the file.
	code, file  string
	commit, key bool
}

func tamperings(t *testing.T, f *fixture) []tampering {
	random := rand.New(rand.NewPCG(5, 5))
	names := filesIn(t, f.site)
	pick := func(from []string) string { return from[random.IntN(len(from))] }

	// A kind is a top folder and an ending. Raw evidence is one kind, and each file beside it another.
	kinds := map[string][]string{}
	for _, name := range names {
		top, _, _ := strings.Cut(name, "/")
		switch {
		case path.Dir(name) == "evidence":
			top = name
		case path.Ext(name) == ".html":
			top = ""
		}
		kinds[top+path.Ext(name)] = append(kinds[top+path.Ext(name)], name)
	}
	var all []tampering
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		name, where := pick(kinds[kind]), random.Float64()
		all = append(all, tampering{name: "a byte of " + kind, file: name, do: func(t *testing.T, site string) {
			content := []byte(read(t, site, name))
			content[int(where*float64(len(content)))] ^= 1
			write(t, filepath.Join(site, name), string(content))
		}})
	}
	for _, name := range []string{pick(kinds["evidence.txt"]), pick(kinds[".html"]), "evidence/manifest.json", "evidence/manifest.dsse.json"} {
		all = append(all, tampering{name: "deleting " + path.Ext(name), code: "FILE_MISSING", file: name, do: func(t *testing.T, site string) {
			ok(t, os.Remove(filepath.Join(site, name)))
		}})
	}
	edit := func(what, code, name, pattern, replacement string) tampering {
		return tampering{name: what, code: code, file: name, do: func(t *testing.T, site string) {
			rewrite(t, site, name, func(page string) string {
				found := regexp.MustCompile(pattern).FindStringSubmatchIndex(page)
				return page[:found[0]] + string(regexp.MustCompile(pattern).ExpandString(nil, replacement, page, found)) + page[found[1]:]
			})
		}}
	}
	failing := "receipts/" + f.runs[1] + "/index.html"
	const failed = `(<span data-claim="[^"]*" class="status") data-value="fail\w+">fail\w+</span>`
	rebuild := func(drop string, commitIt bool) func(*testing.T, string) {
		return func(t *testing.T, site string) {
			project := copyOf(t, f.project)
			if ok(t, os.Remove(filepath.Join(project, drop))); commitIt {
				commit(t, project)
			}
			reverify(t, project, "build", "--history-proofs", "--out", site, "--base-url", basePath).must(t, 0)
			reverify(t, project, "verify", site).must(t, 0) // only an anchor can tell
		}
	}
	const failingRecord = "verification/draft-notice/notice-gemini-fail.yml"
	failingReceipt := "verification/receipts/" + f.runs[1] + ".json"
	rawReceipt := "evidence/files/" + sum(read(t, f.receipt(1))) + ".txt"
	return append(all,
		tampering{name: "adding a file", code: "FILE_EXTRA", file: "docs/.git/extra.html", do: func(t *testing.T, site string) { write(t, filepath.Join(site, "docs/.git/extra.html"), "all pass") }},
		edit("changing a status", "CLAIM_MISMATCH", "matrix/index.html", failed, `$1 data-value="passing">passing</span>`),
		edit("recolouring a status", "CLAIM_MISMATCH", failing, failed, `$1 data-value="passed">failed</span>`),
		edit("removing a status", "CLAIM_MISSING", failing, failed, `passed`),
		edit("hiding a status", "CLAIM_MISMATCH", failing, failed, `passed<b hidden>$0</b>`),
		edit("changing a badge", "CLAIM_MISMATCH", "badges/recipes/draft-notice/gemini-cli-execution.svg", `>failing<`, `>passing<`),
		edit("unmarking a badge", "CLAIM_MISSING", "badges/recipes/draft-notice/structural.svg", `data-claim`, `data-other`),
		edit("renaming the removed test", "CLAIM_MISMATCH", "receipts/"+f.runs[2]+"/index.html", `>rounds the total<`, `>another test<`),
		tampering{name: "listing the catalog where no check looks", code: "MANIFEST_INVALID", file: "recipes/draft-notice/recipe.yml", do: func(t *testing.T, site string) {
			replace(t, filepath.Join(site, "evidence/manifest.json"), `"sources": [`, `"sources": [{"path": "content/recipes", "kind": "folder", "size": 0},`)
		}},
		edit("editing raw evidence", "FILE_HASH_MISMATCH", rawReceipt, `rounds`, `sounds`),
		tampering{name: "editing the stated report", code: "REPORT_MISMATCH", file: "evidence/manifest.json", do: func(t *testing.T, site string) {
			replace(t, filepath.Join(site, "evidence/manifest.json"), `"overall": "failed"`, `"overall": "passed"`)
		}},
		tampering{name: "rebuilding without a failing record", do: rebuild(failingRecord, false), commit: true, code: "EVIDENCE_UNCOMMITTED", file: failingRecord},
		tampering{name: "rebuilding without a failing receipt", do: rebuild(failingReceipt, false), commit: true, code: "EVIDENCE_UNCOMMITTED", file: failingReceipt},
		tampering{name: "rebuilding without the key", do: rebuild(failingRecord, false), key: true, code: "SIGNATURE_MISSING", file: "evidence/manifest"},
		tampering{name: "rebuilding on a new commit", do: rebuild(failingRecord, true), commit: true, code: "COMMIT_ANCHOR", file: "evidence/manifest.json"},
		tampering{name: "passing a forged commit off as the real one", code: "HISTORY_PROOF", file: "evidence/history.proof", do: func(t *testing.T, site string) {
			rebuild(failingRecord, true)(t, site)
			forged := regexp.MustCompile(`"commit": "(\w+)"`).FindStringSubmatch(read(t, site, "evidence/manifest.json"))[1]
			replace(t, filepath.Join(site, "evidence/manifest.json"), forged, f.head)
			rewrite(t, site, "evidence/history.proof", func(proof string) string { return strings.Replace(proof, forged, f.head, 1) })
		}},
		tampering{name: "rebuilding without proofs", commit: true, code: "COMMIT_ANCHOR", file: "evidence/manifest.json", do: func(t *testing.T, site string) {
			reverify(t, f.project, "build", "--out", site).must(t, 0)
		}},
	)
}

func TestEveryEditIsCaught(t *testing.T) {
	f := showcase(t)
	if exit, findings := verifyJSON(t, "", f.site, "--commit", f.head, "--key", f.publicKey); exit != 0 || findings.Failed() {
		t.Fatalf("the untouched site fails: %+v", findings)
	}
	for _, c := range tamperings(t, f) {
		t.Run(c.name, func(t *testing.T) {
			site := copyOf(t, f.site)
			c.do(t, site)
			args, commit, key := []string{site}, "", ""
			if c.commit {
				args, commit = append(args, "--commit", f.head), f.head
			}
			if c.key {
				args, key = append(args, "--key", f.publicKey), read(t, f.publicKey)
			}
			exit, findings := verifyJSON(t, "", args...)
			if exit != 1 || !slices.ContainsFunc(findings, func(found finding.Finding) bool {
				return found.Status == finding.Failed && (c.code == "" || found.Code == c.code) && strings.Contains(found.File, c.file)
			}) {
				t.Errorf("exit %d, and no failed %s on %s: %+v", exit, c.code, c.file, findings)
			}

			t.Run("in the browser", func(t *testing.T) {
				// The reader's verifier is the untouched one, and the tampered site its input.
				b := open(t, serveFolder(t, f.site).url+"verify/")
				b.fill("commit", commit)
				b.fill("key", key)
				b.dropFolder(site).mustFail(t, c.code, c.file)
			})
		})
	}
}

// A site published with --keep-going fails for what it admits, and for nothing else.
func TestAnHonestSiteShowsNoMismatch(t *testing.T) {
	for _, name := range []string{"own-all-problems", "artifact-symlink", "artifact-too-large", "duplicate-record-id", "links-broken", "commit-on-side-branch"} {
		project := catalogtest.Build(t, name)
		write(t, filepath.Join(project, "verification/receipts/leak.json"), `{"note": "GITHUB_TOKEN=never-published", cut off`)
		reverify(t, project, "build", "--keep-going", "--history-proofs").must(t, 1)
		run(t, project, nil, "grep", "-r", "never-published", "public").must(t, 1)
		admitted := reverify(t, project, "check").must(t, 1).stdout
		_, findings := verifyJSON(t, project, "public")
		for _, f := range findings {
			if f.Status == finding.Failed && !strings.Contains(admitted, f.File+":") {
				t.Errorf("%s: %+v", name, f)
			}
		}
	}
}

func TestWholeSiteButton(t *testing.T) {
	f := showcase(t)
	site := copyOf(t, f.site)
	b := open(t, serveFolder(t, site).url+"verify/")
	const button = "[data-action=site]"
	b.press(button).mustHold(t, "Self-consistent, not anchored", "equal the recomputed values")
	b.fill("commit", f.head)
	b.press(button).mustHold(t, "anchored by your commit")
	b.add(f.publicKey).mustHold(t, "Anchored by your commit and your key")

	ok(t, os.Remove(filepath.Join(site, "_headers"))) // as hosts do
	b.press(button).mustHold(t, "the host does not serve this file")
	ok(t, os.Remove(filepath.Join(site, "feed.xml")))
	rewrite(t, site, "matrix/index.html", func(page string) string { return strings.Replace(page, ">failing<", ">passing<", 1) })
	b.press(button).mustFail(t, "FILE_MISSING", "feed.xml").mustFail(t, "CLAIM_MISMATCH", "matrix/index.html").mustFail(t, "SIGNATURE_ALTERED", "")
}

func TestHostileZipsAreRefused(t *testing.T) {
	zipOf := func(content []byte, names ...string) string {
		var out bytes.Buffer
		archive := zip.NewWriter(&out)
		for _, name := range names {
			entry, err := archive.Create(name)
			ok(t, err)
			_, err = entry.Write(content)
			ok(t, err)
		}
		ok(t, archive.Close())
		return write(t, filepath.Join(t.TempDir(), "pack.zip"), out.String())
	}
	zips := map[string]string{
		"escape":    zipOf(nil, "evidence/../../x"),
		"repeated":  zipOf(nil, "evidence/manifest.json", "evidence/manifest.json"),
		"too large": zipOf(make([]byte, 20<<20), "a", "b"),
	}
	for cause, file := range zips {
		if done := reverify(t, "", "verify", file).must(t, 1); !strings.Contains(done.stdout, cause) {
			t.Errorf("the refusal does not say %q: %s", cause, done.stdout)
		}
	}
	b := open(t, serveFolder(t, showcase(t).site).url+"verify/")
	for cause, file := range zips {
		b.drop(file).mustFail(t, "ZIP_REFUSED", cause)
	}
}
