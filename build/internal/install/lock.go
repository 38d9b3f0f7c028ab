package install

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"
)

type lockOwner struct {
	SchemaVersion int    `json:"schema_version"`
	PID           int    `json:"pid"`
	AcquiredAt    string `json:"acquired_at"`
	Token         string `json:"token"`
}

// lock takes the target for one command. A lock is never taken over: its owner
// may be on another machine that shares the folder.
func (t Target) lock() (unlock func(), err error) {
	self := lockOwner{1, os.Getpid(), time.Now().UTC().Format(time.RFC3339), rand.Text()}
	line, err := json.Marshal(self)
	if err != nil {
		return nil, err
	}
	// Another command may delete the folder as it ends, so try more than once.
	for range 5 {
		if _, err = t.lstat(lockFile); err != nil {
			return nil, err
		}
		if err = os.MkdirAll(t.path(stateDir), 0o755); err == nil {
			err = t.write(lockFile, fileOf(append(line, '\n')))
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return nil, refuse("CONFLICT", "%s", t.describeLock())
	} else if err != nil {
		t.prune(stateDir)
		return nil, err
	}
	return func() {
		if t.lockOwner() == self {
			os.Remove(t.path(lockFile))
		}
		t.prune(stateDir)
	}, nil
}

// lockOwner is the zero value if the lock cannot be read.
func (t Target) lockOwner() (owner lockOwner) {
	if found, err := t.read(lockFile); err != nil || json.Unmarshal(found.data, &owner) != nil {
		return lockOwner{}
	}
	return owner
}

func (t Target) describeLock() string {
	switch owner, name := t.lockOwner(), t.path(lockFile); {
	case owner.PID <= 0:
		return fmt.Sprintf("the target is locked, by an owner that the lock does not name; if no other command is at work there, delete %s and try again", name)
	case isRunning(owner.PID):
		return fmt.Sprintf("the target is locked by process %d, since %s; wait for it, or, if that process is something else by now, delete %s", owner.PID, owner.AcquiredAt, name)
	default:
		return fmt.Sprintf("the target was locked at %s by process %d, which is not running on this machine; delete %s and try again", owner.AcquiredAt, owner.PID, name)
	}
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // nothing more is wanted of it
	return runtime.GOOS == "windows" || !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
