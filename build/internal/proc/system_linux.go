package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Linux is read straight from /proc. gopsutil, which serves the other systems,
// opens several files for each fact, and that would disturb what is measured.

// SampleInterval is the time between two looks at a running tree.
const SampleInterval = 25 * time.Millisecond

// clockTick is USER_HZ, which is the same on every architecture that Go supports.
const clockTick = 10 * time.Millisecond

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func listProcesses() ([]int, error) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	var pids []int
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	if err == nil && len(pids) == 0 {
		err = os.ErrNotExist // nothing is mounted there
	}
	return pids, err
}

func inspect(pid int) (p process, alive bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The second field is the name, which may hold anything, brackets included.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 22 || fields[0] == "Z" || fields[0] == "X" {
		return process{}, false
	}
	field := func(number int) int64 { // numbered as in proc(5)
		value, _ := strconv.ParseInt(fields[number-3], 10, 64)
		return value
	}
	return process{
		pid: pid, parent: int(field(4)), group: int(field(5)), start: field(22),
		cpu: time.Duration(field(14)+field(15)+field(16)+field(17)) * clockTick,
		rss: field(24) * int64(os.Getpagesize()),
	}, true
}

// startEpoch names the moment from which start times count: the boot.
func startEpoch() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
}

func environment(pid int) []string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return strings.Split(string(data), "\x00")
}

func hardware() (cpu string, memory uint64) {
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		key, value, _ := strings.Cut(line, ":")
		// ARM processors give a part number and no name.
		if key = strings.TrimSpace(key); key == "model name" || key == "CPU part" {
			cpu = value
			break
		}
	}
	var system syscall.Sysinfo_t
	if syscall.Sysinfo(&system) == nil {
		memory = uint64(system.Totalram) * uint64(system.Unit) //nolint:unconvert // 32 bits on some systems
	}
	return cpu, memory
}
