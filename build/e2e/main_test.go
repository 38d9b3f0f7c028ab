package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/reverify-dev/reverify/build/internal/browser"
	"github.com/reverify-dev/reverify/build/internal/catalogtest"
	"github.com/reverify-dev/reverify/core/finding"
)

var (
	checkout, _ = filepath.Abs("../..")
	scratch     string // lasts for all the tests
	inCI        = os.Getenv("CI") == "true"
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "reverify-e2e-"); err != nil {
		panic(err)
	}
	for name, value := range map[string]string{
		"REVERIFY_CACHE": filepath.Join(scratch, "cache"), "REVERIFY_SIGN_KEY": "",
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		_ = os.Setenv(name, value)
	}
	code := m.Run()
	stopBrowser()
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// A need is something that a fresh machine may lack. Without it a test is
// skipped, except in CI, where it fails.
type need struct {
	tests string
	check func() error
}

var (
	axePath = filepath.Join(checkout, ".tools/node_modules/axe-core/axe.min.js")

	needBrowser = need{"the tests in a browser", func() error { _, err := browser.Find(); return err }}
	needNode    = need{"the core's tests under WebAssembly", func() error { _, err := exec.LookPath("node"); return err }}
	needAxe     = need{"the accessibility test", func() error {
		if _, err := os.Stat(axePath); err != nil {
			return errors.New(`axe-core is not installed; "make tools" installs it`)
		}
		return nil
	}}
	needTime = need{"the tests of the release archive and of go install", func() error {
		if !inCI {
			return errors.New("they compile everything again; CI=true runs them")
		}
		return nil
	}}
)

func (n need) or(t *testing.T) {
	t.Helper()
	if err := n.check(); err != nil && inCI {
		t.Fatalf("CI must run %s: %v", n.tests, err)
	} else if err != nil {
		t.Skipf("SKIPPED %s: %v", n.tests, err)
	}
}

// The Makefile prints these, since go test shows no skip without -v.
func TestWhatIsSkipped(t *testing.T) {
	for _, n := range []need{needBrowser, needNode, needAxe, needTime} {
		t.Run(n.tests, n.or)
	}
}

type result struct {
	exit           int
	stdout, stderr string
}

func run(t *testing.T, dir string, env []string, program string, args ...string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (r result) must(t *testing.T, exit int) result {
	t.Helper()
	if r.exit != exit {
		t.Fatalf("exit %d, want %d\n%s%s", r.exit, exit, r.stdout, r.stderr)
	}
	return r
}

var compiled = sync.OnceValues(func() (string, error) {
	program := filepath.Join(scratch, "reverify")
	if out, err := exec.Command("go", "build", "-C", checkout, "-o", program, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return program, exec.Command(program, "version").Run() // compiles the verifier, once
})

func binary(t *testing.T) string {
	t.Helper()
	program, err := compiled()
	ok(t, err)
	return program
}

func reverify(t *testing.T, dir string, args ...string) result {
	t.Helper()
	return run(t, dir, nil, binary(t), args...)
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return strings.TrimSpace(run(t, dir, nil, "git", args...).must(t, 0).stdout)
}

func commit(t *testing.T, dir string) string {
	t.Helper()
	git(t, dir, "add", "-A")
	git(t, dir, "commit", "-qm", "change", "--allow-empty")
	return git(t, dir, "rev-parse", "HEAD")
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	ok(t, err)
	return string(data)
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	ok(t, os.MkdirAll(filepath.Dir(name), 0o755))
	ok(t, os.WriteFile(name, []byte(content), 0o644))
	return name
}

func replace(t *testing.T, name, old, replacement string) {
	t.Helper()
	content := read(t, name)
	if !strings.Contains(content, old) {
		t.Fatalf("%s does not hold %q", name, old)
	}
	write(t, name, strings.Replace(content, old, replacement, 1))
}

func copyOf(t *testing.T, dir string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), filepath.Base(dir))
	ok(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	ok(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func verifyJSON(t *testing.T, dir string, args ...string) (int, finding.List) {
	t.Helper()
	done := reverify(t, dir, append([]string{"verify", "--json"}, args...)...)
	var report struct{ Findings finding.List }
	if err := json.Unmarshal([]byte(done.stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, done.stderr)
	}
	return done.exit, report.Findings
}

// fixture is a project with every kind of evidence, and its signed site with
// history proofs. Tests share it, and change only copies.
type fixture struct {
	project, site, head string
	publicKey           string
	runs                []string // the receipts' names, oldest first
}

var shared *fixture

func showcase(t *testing.T) *fixture {
	t.Helper()
	if shared != nil {
		return shared
	}
	f := &fixture{project: filepath.Join(scratch, "showcase"), publicKey: filepath.Join(scratch, "release.pub")}
	f.site = filepath.Join(f.project, "public")
	ok(t, os.CopyFS(f.project, os.DirFS(catalogtest.Build(t, "showcase"))))
	ok(t, os.CopyFS(filepath.Join(f.project, "content/docs"), os.DirFS(filepath.Join(checkout, "content/docs"))))
	write(t, filepath.Join(f.project, "verification/workbench/export.json"), read(t, checkout, "core/journal/testdata/export.json"))
	reverify(t, f.project, "init").must(t, 0)
	commit(t, f.project)
	for exit, report := range []string{
		"1..3\nok 1 - adds\nok 2 - removes\nok 3 - rounds the total\n",
		"1..3\nok 1 - adds\nok 2 - removes\nnot ok 3 - rounds the total\n",
		"1..2\nok 1 - adds\nok 2 - removes\n",
	} {
		reverify(t, f.project, "run", "--", "cat", write(t, filepath.Join(scratch, "report.tap"), report)).must(t, exit%2)
	}
	for _, name := range filesIn(t, filepath.Join(f.project, "verification/receipts")) {
		f.runs = append(f.runs, strings.TrimSuffix(name, ".json"))
	}
	f.head = commit(t, f.project)
	reverify(t, scratch, "keygen", "release").must(t, 0)
	reverify(t, f.project, "build", "--history-proofs", "--sign-key", filepath.Join(scratch, "release.key"), "--base-url", basePath).must(t, 0)
	shared = f
	return f
}

func (f *fixture) receipt(run int) string {
	return filepath.Join(f.project, "verification/receipts", f.runs[run]+".json")
}

func TestCoreUnderWebAssembly(t *testing.T) {
	needNode.or(t)
	runner := filepath.Join(strings.TrimSpace(run(t, checkout, nil, "go", "env", "GOROOT").stdout), "lib/wasm/go_js_wasm_exec")
	// Go passes the environment through a buffer of a few kilobytes.
	done := run(t, checkout, []string{"GOOS=js", "GOARCH=wasm"}, "go", "test", "-vet=off", "-exec", fmt.Sprintf("env -i %q %q", "PATH="+os.Getenv("PATH"), runner), "./core/...")
	if done.must(t, 0); !strings.Contains(done.stdout, "ok  \tgithub.com/reverify-dev/reverify/core/receipt") {
		t.Errorf("the receipt vectors did not run:\n%s", done.stdout)
	}
}
