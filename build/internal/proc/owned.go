package proc

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"time"
)

// tokenVariable carries the owner's token in a detached process's environment.
const tokenVariable = "REVERIFY_OWNER_TOKEN"

// Identity tells a process from any other that has held, or will hold, its pid.
type Identity struct {
	PID   int
	Start string // opaque: only for comparing
	Token string
}

// The ways in which a process can fail to be the one that an Identity names.
var (
	ErrGone       = errors.New("the process has ended")
	ErrOtherStart = errors.New("the process with that id has another start time")
	ErrOtherToken = errors.New("the process with that id does not carry the owner token")
)

// Detach starts a command that outlives this program, as the leader of its own
// group, marked with token. Its output goes to log; its streams and time limit
// are not used.
func Detach(c Command, token string, log *os.File) (Identity, error) {
	cmd, err := c.prepare()
	if err != nil {
		return Identity{}, err
	}
	cmd.Env = append(cmd.Env, tokenVariable+"="+token)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, ownSession()
	if err := cmd.Start(); err != nil {
		return Identity{}, startError(c, err)
	}
	// Until it is waited for, its pid cannot pass to another process.
	id := Identity{PID: cmd.Process.Pid, Token: token}
	if p, alive := inspect(id.PID); alive {
		id.Start = p.startStamp()
	}
	go func() { _ = cmd.Wait() }()
	return id, nil
}

func (p process) startStamp() string { return startEpoch() + "+" + strconv.FormatInt(p.start, 10) }

// Check returns nil only if the pid, the start time and the token all match a
// running process.
func (id Identity) Check() error {
	// For a moment during exec a process shows no environment.
	for range 5 {
		p, alive := inspect(id.PID)
		switch {
		case id.PID <= 1 || !alive:
			return ErrGone
		case p.startStamp() != id.Start:
			return ErrOtherStart
		case slices.Contains(environment(id.PID), tokenVariable+"="+id.Token):
			return nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	return ErrOtherToken
}

// Stop ends the process, its group and its descendants. If Check fails it
// returns that error and signals nothing.
func (id Identity) Stop() error {
	if err := id.Check(); err != nil {
		return err
	}
	tree := watch(id.PID)
	defer tree.group.release()
	tree.stop(true)
	return nil
}
