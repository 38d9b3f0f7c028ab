//go:build unix

package cli_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reverify-dev/reverify/build/internal/catalogtest"
)

// killer kills commands at seeded moments within the time that one takes whole.
type killer struct {
	t      *testing.T
	random *rand.Rand
	whole  time.Duration
}

func newKiller(t *testing.T, args ...string) *killer {
	t.Setenv("TMPDIR", t.TempDir()) // what is killed cannot clear up after itself
	start := time.Now()
	if out, err := exec.Command("reverify", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return &killer{t, rand.New(rand.NewPCG(1, 2)), time.Since(start)}
}

func (k *killer) kill(args ...string) {
	cmd := exec.Command("reverify", args...)
	if err := cmd.Start(); err != nil {
		k.t.Fatal(err)
	}
	defer time.AfterFunc(k.whole/3+time.Duration(k.random.Int64N(int64(k.whole*2/3))), func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // killed or not
}

func wantCleanCheck(t *testing.T, root, mention string) {
	t.Helper()
	if got := reverify(t, "check", "--repo", root); !strings.Contains(got.stdout, "No check failed.") || !strings.Contains(got.stdout, mention) {
		t.Fatalf("want a check with no finding that says %q, got:\n%s", mention, got.stdout)
	}
}

func TestInstallSurvivesKills(t *testing.T) {
	r, target := catalogtest.New(t), t.TempDir()
	command := func(words string) []string {
		return append(strings.Fields(words), "--repo", r.Root, "--target", target)
	}
	k := newKiller(t, command("install summarize-log --agent codex")...)
	for i := range 30 {
		k.kill(command([]string{"install summarize-log --force --agent gemini-cli", "remove summarize-log", "update summarize-log"}[i%3])...)
		if status := reverify(t, command("status")...); status.exit != 0 {
			if !strings.Contains(status.stdout, "lifecycle.lock") {
				t.Fatalf("the status does not say what to clear: %+v", status)
			}
			os.Remove(filepath.Join(target, ".agentic-workflows", "lifecycle.lock"))
		}
		if got := reverify(t, command("install summarize-log --force --agent codex")...); got.exit != 0 || strings.Contains(got.stdout, "modified") || strings.Contains(got.stdout, "missing") {
			t.Fatalf("the next command found neither the old installation nor the new: %+v", got)
		}
	}
	reverify(t, command("remove summarize-log")...)
	if left, _ := os.ReadDir(target); len(left) > 0 {
		t.Errorf("the target still holds %v", left)
	}
}

func TestRecordSurvivesKills(t *testing.T) {
	r := catalogtest.New(t)
	args := []string{"record", "summarize-log", "--repo", r.Root, "--agent", "codex", "--agent-version", "1", "--", "cat"}
	k := newKiller(t, args...)
	for range 20 {
		k.kill(args...)
		if got := reverify(t, "check", "--repo", r.Root); got.exit != 0 {
			t.Fatalf("a kill left invalid evidence:\n%s", got.stdout)
		}
	}
	reverify(t, args...)
	wantCleanCheck(t, r.Root, " 1 current, ")
}

func TestCatalogCommandsAtOnce(t *testing.T) {
	r, target := catalogtest.New(t), t.TempDir()
	var all sync.WaitGroup
	installs := make([]error, 4)
	for i, agent := range []string{"codex", "cursor", "generic", "opencode"} {
		all.Go(func() {
			installs[i] = exec.Command("reverify", "install", "summarize-log", "--repo", r.Root, "--target", target, "--agent", agent).Run()
			for _, what := range [][]string{{"--all"}, {"summarize-log", "--agent", "codex"}} {
				if out, err := exec.Command("reverify", append([]string{"record", "--repo", r.Root}, what...)...).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			}
		})
	}
	all.Wait()
	wantCleanCheck(t, r.Root, " 12 current, 4 superseded")
	succeeded := 0
	for _, err := range installs {
		if err == nil {
			succeeded++
		}
	}
	if folders, _ := os.ReadDir(target); succeeded != 1 || len(folders) > 2 || reverify(t, "status", "--target", target).exit != 0 {
		t.Errorf("%d installs succeeded, and left %v", succeeded, folders)
	}
}

// A limit on the size of files fails a write halfway, as a full disk does.
func TestCatalogCommandsOnAFullDisk(t *testing.T) {
	r, target := catalogtest.New(t), filepath.Join(t.TempDir(), "app")
	for _, c := range []struct {
		blocks, mention string
		args            []string
	}{
		{"1", "nothing was changed", []string{"install", "summarize-log", "--repo", r.Root, "--agent", "codex", "--target", target}},
		{"1", "cannot write", []string{"new", "recipe", "another", "--repo", r.Root}},
		{"16", "no record was made", []string{"record", "summarize-log", "--repo", r.Root, "--agent", "codex", "--agent-version", "1", "--", "seq", "9000"}},
	} {
		out, err := exec.Command("sh", append([]string{"-c", `ulimit -f ` + c.blocks + ` && exec reverify "$@"`, "sh"}, c.args...)...).CombinedOutput()
		if _, absent := os.Stat(target); err == nil || !strings.Contains(string(out), c.mention) || absent == nil || r.Git("status", "--porcelain") != "" {
			t.Errorf("%s gave %v and %s, and left %q", c.args[0], err, out, r.Git("status", "--porcelain"))
		}
	}
}
