package proc

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object, which takes in every descendant. It is 0 where the
// system refused one; the sampled tree then has to do.
type group windows.Handle

func groupOf(leader int) group {
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(leader))
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(handle)
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0
	}
	if windows.AssignProcessToJobObject(job, handle) != nil {
		group(job).release()
		return 0
	}
	return group(job)
}

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// Windows has no way to leave a group, and so no daemons to spare.
func processGroup(int) int       { return 0 }
func (group) holds(process) bool { return true }

func (g group) release() {
	if g != 0 {
		_ = windows.CloseHandle(windows.Handle(g))
	}
}

// signal always kills: Windows has no request to end that every process heeds.
func (g group) signal(targets []process, _ bool) {
	_ = windows.TerminateJobObject(windows.Handle(g), 1)
	for _, p := range targets {
		if found, err := os.FindProcess(p.pid); err == nil {
			_ = found.Kill()
			_ = found.Release()
		}
	}
}

func (g group) account(root *os.ProcessState) (cpu time.Duration, largest int64, countsOrphans bool) {
	var info struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		user, kernel int64
		_            [2]int64
		_            [4]uint32
	}
	if g == 0 || windows.QueryInformationJobObject(windows.Handle(g), windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil) != nil {
		return root.UserTime() + root.SystemTime(), 0, false
	}
	return time.Duration(info.user+info.kernel) * 100, 0, true
}
