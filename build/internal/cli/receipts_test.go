package cli_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/core/receipt"
)

// eachCase runs a subtest on a copy of each case in a core package's testdata.
func eachCase[Case any](t *testing.T, pkg string, run func(t *testing.T, dir string, c Case)) {
	names, _ := filepath.Glob(filepath.Join(checkout(), "core", pkg, "testdata", "cases", "*", "case.json"))
	if len(names) == 0 {
		t.Fatal("found no case")
	}
	for _, name := range names {
		t.Run(filepath.Base(filepath.Dir(name)), func(t *testing.T) {
			var c Case
			dir := t.TempDir()
			data, err := os.ReadFile(name)
			noErrors(t, err, json.Unmarshal(data, &c), os.CopyFS(dir, os.DirFS(filepath.Dir(name))))
			run(t, dir, c)
		})
	}
}

func noErrors(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// contentsOf maps each file to its bytes, and each link to its target.
func contentsOf(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	noErrors(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, name))
			found[name] = string(data)
		} else if err == nil && !entry.IsDir() {
			found[name], err = os.Readlink(filepath.Join(dir, name))
		}
		return err
	}))
	return found
}

func (r result) wantStderr(t *testing.T, mentions, forbids []string) {
	t.Helper()
	for _, text := range mentions {
		if !strings.Contains(r.stderr, text) {
			t.Errorf("stderr lacks %q:\n%s", text, r.stderr)
		}
	}
	for _, text := range forbids {
		if strings.Contains(r.stderr, text) {
			t.Errorf("stderr holds %q:\n%s", text, r.stderr)
		}
	}
}

type receiptCase struct {
	Args, Mentions, Forbids []string
	Exit                    int
	Writes                  string
	Symlinks                map[string]string
	Replace                 struct{ File, From, To string }
	Pad                     struct {
		File    string
		ToBytes int `json:"to_bytes"`
	}
}

func (c receiptCase) prepare(t *testing.T, repo string) {
	edit := func(file string, change func([]byte) []byte) {
		if file != "" {
			data, err := os.ReadFile(filepath.Join(repo, file))
			noErrors(t, err, os.WriteFile(filepath.Join(repo, file), change(data), 0o644))
		}
	}
	edit(c.Replace.File, func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(c.Replace.From), []byte(c.Replace.To)) })
	edit(c.Pad.File, func(data []byte) []byte { return append(data, bytes.Repeat([]byte(" "), c.Pad.ToBytes-len(data))...) })
	for link, target := range c.Symlinks {
		noErrors(t, os.Symlink(target, filepath.Join(repo, link)))
	}
}

func TestReceiptCases(t *testing.T) {
	eachCase(t, "receipt", func(t *testing.T, dir string, c receiptCase) {
		repo := filepath.Join(dir, "repo")
		c.prepare(t, repo)
		want := contentsOf(t, dir)
		if c.Writes != "" {
			want["repo/"+c.Writes] = want["stdout.json"]
		}
		for i := range c.Args {
			c.Args[i] = strings.ReplaceAll(c.Args[i], "{repo}", repo)
		}
		got := reverify(t, append(c.Args, "--repo", repo)...)
		if got.exit != c.Exit || got.stdout != want["stdout.json"] {
			t.Errorf("exit %d, want %d; %s\n got %.2000s\nwant %.2000s", got.exit, c.Exit, got.stderr, got.stdout, want["stdout.json"])
		}
		got.wantStderr(t, c.Mentions, c.Forbids)
		if !maps.Equal(want, contentsOf(t, dir)) {
			t.Error("the files are not as they should be")
		}
	})
}

func TestStrictCompareFailsOnHiddenLosses(t *testing.T) {
	for name, want := range map[string]int{
		"advisory-cross-commit-hides-failure": 1, "advisory-recovery-without-pass": 1, "advisory-tests-dropped-by-drift": 1,
		"advisory-fewer-tests-ran": 1, "advisory-failure-moved": 1, "advisory-dirty-same-commit": 0, "compare-cross-commit-observed-only": 0,
	} {
		repo := filepath.Join(checkout(), "core/receipt/testdata/cases", name, "repo")
		if got := reverify(t, "compare", "--strict", "--repo", repo, "--baseline", "base.json", "--current", "cur.json"); got.exit != want {
			t.Errorf("%s: exit %d, want %d\n%s", name, got.exit, want, got.stderr)
		}
	}
}

type importCase struct {
	Reports, Mentions []string
	Exit              int
	Outcome           receipt.Outcome
}

func TestImportCases(t *testing.T) {
	eachCase(t, "testreport", func(t *testing.T, dir string, c importCase) {
		got := reverify(t, append([]string{"import", "--repo", dir}, c.Reports...)...)
		got.wantStderr(t, c.Mentions, nil)
		if got.exit != c.Exit || (got.stdout == "") != (c.Exit != 0) {
			t.Fatalf("exit %d, want %d; %s", got.exit, c.Exit, got.stderr)
		}
		if c.Exit == 0 {
			c.Outcome.Total = c.Outcome.Passed + c.Outcome.Failed + c.Outcome.Skipped
			r, findings := receipt.Parse("r.json", []byte(got.stdout), receipt.Options{})
			if r == nil || r.Outcome != c.Outcome || strings.Contains(got.stdout, dir) {
				t.Errorf("want %+v; %v\n%.2000s", c.Outcome, findings, got.stdout)
			}
		}
	})
}
