package cli_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reverify-dev/reverify/build/internal/cli"
)

// TestMain puts this test binary on the PATH as "reverify", for scripts and
// for tests that need a process of its own.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"reverify": func() {
		env := cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Shipped: os.DirFS(checkout())}
		os.Exit(cli.Run(context.Background(), os.Args[1:], env))
	}})
}

func checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// gitEnv keeps the developer's own git settings out of the tests.
var gitEnv = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
	"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
}

func TestScripts(t *testing.T) {
	// Scripts get an empty home, but should not compile the world again.
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	goCache, modCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	shared := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, gitEnv...)
			env.Vars = append(env.Vars, "GOCACHE="+goCache, "GOMODCACHE="+modCache, "REVERIFY_CACHE="+shared)
			return nil
		},
	})
}

type result struct {
	exit           int
	stdout, stderr string
}

// reverify runs one command line in this process.
func reverify(t *testing.T, args ...string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	env := cli.Env{Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr, Shipped: os.DirFS(checkout())}
	exit := cli.Run(t.Context(), args, env)
	return result{exit, stdout.String(), stderr.String()}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var visit func(path ...string)
	visit = func(path ...string) {
		if help := reverify(t, append(path, "--help")...); help.exit != 0 || !strings.Contains(help.stdout, "Examples:") {
			t.Errorf("reverify %s --help shows no example", strings.Join(path, " "))
		}
		for line := range strings.Lines(reverify(t, append(append([]string{"__complete"}, path...), "")...).stdout) {
			name, _, described := strings.Cut(line, "\t")
			if described && name != "help" && name != "completion" && !strings.HasPrefix(name, "-") {
				visit(append(path[:len(path):len(path)], name)...)
			}
		}
	}
	visit()
}
