//go:build !linux

package proc

import (
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
	ps "github.com/shirou/gopsutil/v4/process"
)

// SampleInterval is the time between two looks at a running tree.
const SampleInterval = 100 * time.Millisecond

func listProcesses() ([]int, error) {
	found, err := ps.Pids()
	pids := make([]int, len(found))
	for i, pid := range found {
		pids[i] = int(pid)
	}
	return pids, err
}

func inspect(pid int) (p process, alive bool) {
	handle := &ps.Process{Pid: int32(pid)}
	start, startErr := handle.CreateTime()
	parent, parentErr := handle.Ppid()
	group := processGroup(pid) // negative for a zombie
	if startErr != nil || parentErr != nil || group < 0 {
		return process{}, false
	}
	p = process{pid: pid, parent: int(parent), group: group, start: start}
	if times, err := handle.Times(); err == nil {
		p.cpu = time.Duration((times.User + times.System) * float64(time.Second))
	}
	if memory, err := handle.MemoryInfo(); err == nil {
		p.rss = int64(memory.RSS)
	}
	return p, true
}

// startEpoch names the moment from which start times count.
func startEpoch() string { return "unix" }

func environment(pid int) []string {
	entries, _ := (&ps.Process{Pid: int32(pid)}).Environ()
	return entries
}

func hardware() (model string, memory uint64) {
	if info, err := cpu.Info(); err == nil && len(info) > 0 {
		model = info[0].ModelName
	}
	if info, err := mem.VirtualMemory(); err == nil {
		memory = info.Total
	}
	return model, memory
}
