package receipt_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/receipt"
)

// vector is a case that needs no command line, so that it also runs under GOOS=js.
type vector struct {
	dir               string
	Args              []string
	Exit              int
	Mentions, Forbids []string
	Symlinks          map[string]string
	Replace           struct{ File, From, To string }
	Pad               struct {
		File    string
		ToBytes int `json:"to_bytes"`
	}
}

func vectors(t testing.TB) (all []vector) {
	names, _ := filepath.Glob("testdata/cases/*/case.json")
	for _, name := range names {
		v := vector{dir: filepath.Dir(name)}
		if err := json.Unmarshal(read(t, name), &v); err != nil {
			t.Fatal(err)
		}
		plain := len(v.Args) == 3 && v.Args[1] == "--receipt" || len(v.Args) == 5 && v.Args[0] == "compare"
		for _, path := range v.inputs() {
			info, err := os.Stat(filepath.Join(v.dir, "repo", path))
			plain = plain && err == nil && !info.IsDir() && receipt.IsPath(path)
		}
		if plain {
			all = append(all, v)
		}
	}
	if len(all) < 125 {
		t.Fatalf("found only %d vectors", len(all))
	}
	return all
}

func read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (v vector) inputs() (paths []string) {
	for _, flag := range []string{"--receipt", "--baseline", "--current"} {
		if at := slices.Index(v.Args, flag); at >= 0 {
			paths = append(paths, v.Args[at+1])
		}
	}
	return paths
}

func (v vector) file(t testing.TB, path string) []byte {
	data := read(t, filepath.Join(v.dir, "repo", path))
	if path == v.Replace.File {
		data = bytes.ReplaceAll(data, []byte(v.Replace.From), []byte(v.Replace.To))
	}
	if path == v.Pad.File {
		data = append(data, bytes.Repeat([]byte(" "), v.Pad.ToBytes-len(data))...)
	}
	return data
}

func (v vector) parse(t testing.TB) (receipts []*receipt.Receipt, findings finding.List) {
	packageName := func() (string, error) {
		data, _ := os.ReadFile(filepath.Join(v.dir, "repo", "package.json"))
		return receipt.PackageName(data)
	}
	for _, path := range v.inputs() {
		r, faults := receipt.Parse(path, v.file(t, path), receipt.Options{PackageName: packageName})
		receipts, findings = append(receipts, r), append(findings, faults...)
	}
	return receipts, findings
}

func TestVectors(t *testing.T) {
	for _, v := range vectors(t) {
		t.Run(filepath.Base(v.dir), func(t *testing.T) {
			var got []byte
			receipts, findings := v.parse(t)
			exit := 2
			if len(findings) == 0 && len(receipts) == 1 {
				b := receipt.Ingest(receipts[0])
				got, findings, exit = b.JSON(), b.Advisories, b.Verdict.Overall.ExitCode()
				wantSentences(t, b.Explain().Overall, b.Explain().Performance, b.Explain().Safety, receipts[0].Summary())
			} else if len(findings) == 0 {
				c := receipt.Compare(receipt.Ingest(receipts[0]), receipt.Ingest(receipts[1]))
				got, findings, exit = c.JSON(), c.AllAdvisories(), c.Verdict.Status.ExitCode()
				wantSentences(t, c.Explain())
			}
			want, _ := os.ReadFile(filepath.Join(v.dir, "stdout.json"))
			if want = bytes.TrimSuffix(want, []byte("\n")); exit != v.Exit || !bytes.Equal(got, want) {
				t.Fatalf("exit %d, want %d; %v\n got %.2000s\nwant %.2000s", exit, v.Exit, findings, got, want)
			}
			said := words(findings)
			for _, text := range v.Mentions {
				if !strings.Contains(said, text) {
					t.Errorf("nothing mentions %q in:\n%s", text, said)
				}
			}
			for _, text := range v.Forbids {
				if strings.Contains(said, text) {
					t.Errorf("%q is mentioned in:\n%s", text, said)
				}
			}
			if len(want) > 0 {
				wantHonest(t, want, receipts)
			}
		})
	}
}

func words(findings finding.List) (text string) {
	for _, f := range findings {
		text += strings.Join([]string{f.File, f.Code, f.Detail, f.Remedy, f.Expected, f.Actual}, " ") + "\n"
	}
	return text
}

func wantSentences(t *testing.T, sentences ...string) {
	t.Helper()
	for _, text := range sentences {
		if len(text) < 5 || !strings.HasSuffix(text, ".") {
			t.Errorf("%q is no sentence", text)
		}
	}
}

func wantHonest(t *testing.T, document []byte, receipts []*receipt.Receipt) {
	t.Helper()
	derived, findings := receipt.ParseDerived("out.json", document)
	if derived == nil || receipt.Sniff(document) != derived.Kind {
		t.Fatalf("the output is not recognised: %v", findings)
	}
	if findings = derived.Check(receipts); findings.Count(finding.Passed) != 2 || len(findings) != 2 {
		t.Errorf("the output does not check out: %v", findings)
	}
}

// FuzzParse promises a reason for every refusal, and that whatever is accepted
// can be written, read again and checked.
func FuzzParse(f *testing.F) {
	for _, v := range vectors(f) {
		if data := v.file(f, v.inputs()[0]); len(data) < 4<<10 && strings.ContainsAny(filepath.Base(v.dir)[:1], "vte") {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		kind := receipt.Sniff(data)
		r, findings := receipt.Parse("r.json", data, receipt.Options{PackageName: func() (string, error) { return "shop", nil }})
		if (r == nil) == (len(findings) == 0) {
			t.Fatalf("got a receipt %v, with the findings %v", r != nil, findings)
		}
		if r == nil {
			return
		}
		if kind != receipt.ReceiptFile && kind != receipt.VaultFile && !bytes.Contains(data, bytes.Repeat([]byte(" "), 200)) {
			t.Fatalf("a receipt was sniffed as %v", kind)
		}
		b := receipt.Ingest(r)
		wantHonest(t, b.JSON(), []*receipt.Receipt{r})
		wantSentences(t, b.Explain().Overall, receipt.Compare(b, b).Explain())
		if again, findings := receipt.Parse("r.json", r.Encode(), receipt.Options{}); again == nil || again.Verdict() != b.Verdict {
			t.Fatalf("it did not survive encoding: %v", findings)
		}
	})
}

// FuzzDerived promises that only the true bundle passes beside its receipt.
func FuzzDerived(f *testing.F) {
	r := run{tests: "a:P b:F c:FP"}.receipt(f)
	honest := receipt.Ingest(r)
	f.Add(honest.JSON())
	f.Fuzz(func(t *testing.T, data []byte) {
		derived, findings := receipt.ParseDerived("b.json", data)
		if derived == nil {
			if len(findings) == 0 {
				t.Fatal("refused without a reason")
			}
			return
		}
		findings = derived.Check([]*receipt.Receipt{r})
		if findings.Count(finding.Passed) == len(findings) && derived.Kind == receipt.BundleFile &&
			derived.ID != receipt.Ingest(r.At(derived.Sources[0].Path)).ID && !bytes.Contains(data, []byte("producer_observations")) {
			t.Fatalf("a false bundle passed: %v", findings)
		}
	})
}
