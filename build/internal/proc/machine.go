package proc

import (
	"cmp"
	"runtime"
	"strings"
)

// Machine is a class of machine. It holds no host name, user or path.
type Machine struct {
	OS, Arch string
	CPU      string // the model, or "unknown"
	Cores    int
	// MemoryGiB is rounded, since the exact figure moves with each kernel. It is 0 if unknown.
	MemoryGiB int
}

// ThisMachine is the class of the machine that the program runs on.
func ThisMachine() Machine {
	cpu, memory := hardware()
	return Machine{
		OS: runtime.GOOS, Arch: runtime.GOARCH,
		CPU:   cmp.Or(strings.Join(strings.Fields(cpu), " "), "unknown"),
		Cores: runtime.NumCPU(), MemoryGiB: int((memory + 1<<30 - 1) >> 30),
	}
}
