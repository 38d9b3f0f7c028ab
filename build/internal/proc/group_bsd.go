//go:build unix && !linux

package proc

import "syscall"

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func processGroup(pid int) int {
	group, _ := syscall.Getpgid(pid)
	return group
}
