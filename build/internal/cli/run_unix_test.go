//go:build unix

package cli_test

import (
	"bufio"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/reverify-dev/reverify/core/receipt"
)

// tapProject is a project whose test command is "cat tests.tap".
func tapProject(t *testing.T) (dir string, run []string) {
	dir = t.TempDir()
	noErrors(t, os.WriteFile(filepath.Join(dir, "tests.tap"), []byte("1..2000\n"+strings.Repeat("ok - adds\n", 2000)), 0o644))
	return dir, []string{"run", "--repo", dir, "--", "cat", "tests.tap"}
}

// wholeReceipts gives the project's receipts, and fails if any is damaged.
func wholeReceipts(t *testing.T, dir string) []string {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(dir, "verification/receipts/*/*.json"))
	for _, name := range names {
		data, err := os.ReadFile(name)
		if r, findings := receipt.Parse("r.json", data, receipt.Options{}); r == nil {
			t.Fatalf("%s: %v %v", name, err, findings)
		}
	}
	return names
}

func TestRunsAtOnceEachKeepAReceipt(t *testing.T) {
	dir, run := tapProject(t)
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() {
			if err := exec.Command("reverify", run...).Run(); err != nil {
				t.Error(err)
			}
		})
	}
	if running.Wait(); len(wholeReceipts(t, dir)) != 4 {
		t.Errorf("found %q", wholeReceipts(t, dir))
	}
}

func TestKilledRunsAndOutputsLeaveNothingHalfWritten(t *testing.T) {
	dir, run := tapProject(t)
	start := time.Now()
	noErrors(t, exec.Command("reverify", run...).Run())
	usual, random := time.Since(start), rand.New(rand.NewPCG(1, 2))
	ingest := []string{"ingest", "--repo", dir, "--receipt", wholeReceipts(t, dir)[0], "--output", "bundle.json"}
	want := reverify(t, ingest...).stdout
	for range 10 {
		for _, args := range [][]string{run, ingest} {
			cmd := exec.Command("reverify", args...)
			noErrors(t, cmd.Start())
			time.Sleep(time.Duration(random.Int64N(int64(usual))))
			_, _ = cmd.Process.Kill(), cmd.Wait() // it may have ended by itself
		}
		if got, _ := os.ReadFile(filepath.Join(dir, "bundle.json")); string(got) != want {
			t.Fatalf("the output has %d bytes, want %d", len(got), len(want))
		}
	}
	if before, next := len(wholeReceipts(t, dir)), reverify(t, run...); next.exit != 0 || len(wholeReceipts(t, dir)) != before+1 {
		t.Errorf("the next run gave exit %d: %s", next.exit, next.stderr)
	}
}

// A limit on the size of files makes writes fail as a full disk does.
func TestFailedWritesLoseNothing(t *testing.T) {
	dir, run := tapProject(t)
	reverify(t, run...)
	noErrors(t, os.WriteFile(filepath.Join(dir, "old.json"), []byte("old"), 0o644))
	before := contentsOf(t, dir)
	for _, args := range [][]string{
		run,
		{"import", "--repo", dir, "tests.tap", "--output", "old.json"},
		{"ingest", "--repo", dir, "--receipt", wholeReceipts(t, dir)[0], "--output", "old.json"},
	} {
		cmd := exec.Command("sh", append([]string{"-c", `ulimit -f 8; exec reverify "$@"`, "sh"}, args...)...)
		output, _ := cmd.CombinedOutput()
		after := contentsOf(t, dir)
		if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "cannot write") || len(after) != len(before) || after["old.json"] != "old" {
			t.Errorf("%s: exit %d with %d files: %s", args[0], cmd.ProcessState.ExitCode(), len(after), output[max(len(output)-300, 0):])
		}
	}
}

func TestCtrlCWritesNoReceipt(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.Command("reverify", "run", "--repo", dir, "--", "sh", "-c", "echo 1..1; echo ok; sleep 600 & wait")
	stdout, err := cmd.StdoutPipe()
	noErrors(t, err, cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	noErrors(t, err, cmd.Process.Signal(os.Interrupt))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 2 || len(contentsOf(t, dir)) != 0 {
		t.Errorf("exit %d, with the files %v", cmd.ProcessState.ExitCode(), contentsOf(t, dir))
	}
}

func TestFIFOsAndLinkLoopsAreRefusedAtOnce(t *testing.T) {
	dir := t.TempDir()
	noErrors(t, syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o644), os.Symlink("loop", filepath.Join(dir, "loop")))
	for name, cause := range map[string]string{"fifo": "not a regular file", "loop": "symbolic links"} {
		for _, args := range [][]string{{"ingest", "--receipt"}, {"import"}} {
			got := reverify(t, append(args, name, "--repo", dir)...)
			if got.wantStderr(t, []string{name, cause}, []string{dir}); got.exit != 2 {
				t.Errorf("%s %s: exit %d", args[0], name, got.exit)
			}
		}
	}
}
