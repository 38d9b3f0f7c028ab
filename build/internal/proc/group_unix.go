//go:build unix

package proc

import (
	"os"
	"runtime"
	"syscall"
	"time"
)

// group is a process group, known by its leader's pid.
type group int

func groupOf(leader int) group { return group(leader) }

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (g group) holds(p process) bool { return p.group == int(g) }

func (g group) release() {}

// signal reaches the group, and those of the targets that have left it. An
// error can only mean that a process has gone, or is no longer ours to stop.
func (g group) signal(targets []process, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-int(g), signal)
	for _, p := range targets {
		if !g.holds(p) {
			_ = syscall.Kill(p.pid, signal)
		}
	}
}

// account is the kernel's record of the root and of all that it waited for:
// their CPU time, and the peak memory of the largest, or 0 if that is unknown.
func (g group) account(root *os.ProcessState) (cpu time.Duration, largest int64, countsOrphans bool) {
	cpu = root.UserTime() + root.SystemTime()
	child, ok := root.SysUsage().(*syscall.Rusage)
	// A child starts with this process's own peak, so only a greater one is its own.
	var self syscall.Rusage
	if !ok || syscall.Getrusage(syscall.RUSAGE_SELF, &self) != nil || child.Maxrss <= self.Maxrss {
		return cpu, 0, false
	}
	largest = int64(child.Maxrss) //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS != "darwin" {
		largest <<= 10
	}
	return cpu, largest, false
}
