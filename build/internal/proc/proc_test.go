//go:build unix

package proc

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for a command that takes 64 MiB.
func TestMain(m *testing.M) {
	if os.Getenv("PROC_TEST_HOG") == "" {
		os.Exit(m.Run())
	}
	held := bytes.Repeat([]byte{1}, 64<<20)
	os.Stdout.WriteString("full\n")
	time.Sleep(time.Minute)
	os.Exit(int(held[0]))
}

func shell(script string) Command { return Command{Args: []string{"sh", "-c", script}} }

func run(ctx context.Context, t *testing.T, c Command) (Result, string) {
	t.Helper()
	var out bytes.Buffer
	c.Stdout, c.Stderr = &out, &out
	result, err := Run(ctx, c)
	if err != nil {
		t.Fatal(err)
	}
	return result, out.String()
}

func running(t *testing.T, pid string) bool {
	t.Helper()
	number, err := strconv.Atoi(strings.TrimSpace(pid))
	if err != nil {
		t.Fatal(err)
	}
	_, alive := inspect(number)
	return alive
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func TestStreamsAndExitCode(t *testing.T) {
	c := shell(`cat; echo "$WORD" >&2; exit 3`)
	c.Stdin, c.Env = strings.NewReader("in "), []string{"WORD=env"}
	if result, out := run(t.Context(), t, c); out != "in env\n" || result.ExitCode != 3 || result.Succeeded() || result.CPU == nil {
		t.Errorf("got %+v and %q", result, out)
	}
	if result, _ := run(t.Context(), t, shell(`kill -9 $$`)); result.ExitCode != 137 || result.Signal != "killed" {
		t.Errorf("got %+v", result)
	}
	if _, err := Run(t.Context(), Command{Args: []string{"no-such-program"}}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestSlowReaderLosesNothing(t *testing.T) {
	c, total := shell(`head -c 150000 /dev/zero`), 0
	c.Stdout = writerFunc(func(p []byte) { total += len(p); time.Sleep(120 * time.Millisecond) })
	if _, err := Run(t.Context(), c); err != nil || total != 150000 {
		t.Errorf("got %d bytes and %v", total, err)
	}
}

func TestTimeLimit(t *testing.T) {
	c := shell(`sleep 600`)
	c.Timeout = 50 * time.Millisecond
	if result, _ := run(t.Context(), t, c); !result.TimedOut || result.Succeeded() {
		t.Errorf("got %+v", result)
	}
}

func TestCancellingKillsAChildThatIgnoresTheRequest(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	c, pid := shell(`trap "" TERM; sleep 600 & echo $!; wait`), ""
	c.Stdout = writerFunc(func(p []byte) { pid = string(p); cancel() })
	if result, err := Run(ctx, c); err != nil || !result.Cancelled || running(t, pid) {
		t.Errorf("got %+v and %v", result, err)
	}
}

func TestAnOrphanHoldingThePipeIsStopped(t *testing.T) {
	t.Parallel()
	result, pid := run(t.Context(), t, shell(`sleep 600 & echo $!`))
	if !result.Succeeded() || result.Leftovers != 1 || result.CPUCoverage != Partial || running(t, pid) {
		t.Errorf("got %+v", result)
	}
}

func TestADaemonIsLeftRunningButNotWaitedFor(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip(err)
	}
	c := shell(`setsid sh -c 'echo $$; touch up; exec sleep 600' & until [ -e up ]; do sleep 0.01; done`)
	c.Dir = t.TempDir()
	_, pid := run(t.Context(), t, c)
	if !running(t, pid) {
		t.Fatal("the daemon was stopped")
	}
	number, _ := strconv.Atoi(strings.TrimSpace(pid))
	_ = syscall.Kill(number, syscall.SIGKILL)
}

func TestMeasuresTheWholeTree(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c, lines := shell(`"$0" & "$0" & wait`), 0
	c.Args, c.Env = append(c.Args, os.Args[0]), []string{"PROC_TEST_HOG=1"}
	c.Stdout = writerFunc(func(p []byte) {
		if lines += bytes.Count(p, []byte("\n")); lines == 2 {
			cancel()
		}
	})
	result, err := Run(ctx, c)
	if err != nil || *result.PeakProcesses < 3 || *result.PeakRSS < 128<<20 || result.RSSCoverage != Complete {
		t.Errorf("got %+v and %v", result, err)
	}
}

func TestStopNeedsTheWholeIdentity(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	id, err := Detach(shell(`sleep 600 & echo $!; wait`), "ours", log)
	if err != nil {
		t.Fatal(err)
	}
	var child []byte
	for len(child) == 0 {
		child, _ = os.ReadFile(log.Name())
	}
	for want, other := range map[error]Identity{
		ErrOtherStart: {id.PID, id.Start + "0", id.Token},
		ErrOtherToken: {id.PID, id.Start, "theirs"},
	} {
		if err := other.Stop(); !errors.Is(err, want) || id.Check() != nil {
			t.Errorf("Stop = %v, want %v and no signal", err, want)
		}
	}
	if err := id.Stop(); err != nil || !errors.Is(id.Check(), ErrGone) || running(t, string(child)) {
		t.Errorf("Stop = %v, and something still runs", err)
	}
}

func TestMachineNamesNoHost(t *testing.T) {
	host, _ := os.Hostname()
	if m := ThisMachine(); m.Cores < 1 || m.MemoryGiB < 1 || m.CPU == "" || m.CPU == host {
		t.Errorf("got %+v", m)
	}
}
