package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const (
	// lingerTime lets a helper such as tee finish writing after the command has ended.
	lingerTime = time.Second
	// pipeCapacity is the most that can wait unread in a pipe.
	pipeCapacity = 1 << 20
)

// streams are a command's pipes. os/exec would make them too, but it either
// waits for every orphan to close them or drops what a slow reader has not taken.
type streams struct {
	childEnds []*os.File
	input     *os.File
	source    io.Reader
	outputs   []*output
}

type output struct {
	pipe      *os.File
	to        io.Writer
	finishing atomic.Bool
	done      chan struct{}
	err       error
}

func connect(cmd *exec.Cmd, c Command) (*streams, error) {
	s := &streams{}
	var inErr, outErr, errErr error
	cmd.Stdin, inErr = s.connectInput(c.Stdin)
	cmd.Stdout, outErr = s.connectOutput(c.Stdout)
	if c.Stderr != nil && reflect.ValueOf(c.Stderr).Comparable() && c.Stderr == c.Stdout {
		cmd.Stderr = cmd.Stdout
	} else {
		cmd.Stderr, errErr = s.connectOutput(c.Stderr)
	}
	if err := errors.Join(inErr, outErr, errErr); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *streams) connectInput(from io.Reader) (io.Reader, error) {
	file, isFile := from.(*os.File)
	if from == nil || isFile && term.IsTerminal(int(file.Fd())) {
		return nil, nil
	} else if isFile {
		return file, nil
	}
	child, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.childEnds, s.input, s.source = append(s.childEnds, child), ours, from
	return child, nil
}

func (s *streams) connectOutput(to io.Writer) (io.Writer, error) {
	if _, isFile := to.(*os.File); isFile || to == nil {
		return to, nil
	}
	ours, child, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.childEnds = append(s.childEnds, child)
	s.outputs = append(s.outputs, &output{pipe: ours, to: to, done: make(chan struct{})})
	return child, nil
}

func (s *streams) start() {
	for _, end := range s.childEnds {
		end.Close()
	}
	if s.input != nil {
		go func() {
			_, _ = io.Copy(s.input, s.source) // a command need not read its input
			s.input.Close()
		}()
	}
	for _, out := range s.outputs {
		go out.copy()
	}
}

// copy goes on reading after a failed write, so that the command is not blocked.
func (o *output) copy() {
	defer close(o.done)
	buffer := make([]byte, 64<<10)
	for left := pipeCapacity; left > 0; {
		finishing := o.finishing.Load()
		if finishing {
			_ = o.pipe.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		}
		n, err := o.pipe.Read(buffer)
		if n > 0 && o.err == nil {
			_, o.err = o.to.Write(buffer[:n])
		}
		if finishing {
			left -= n
		}
		if err != nil && (finishing || !errors.Is(err, os.ErrDeadlineExceeded)) {
			return
		}
	}
}

func (s *streams) linger() {
	deadline := time.After(lingerTime)
	for _, out := range s.outputs {
		select {
		case <-out.done:
		case <-deadline:
			return
		}
	}
}

// finish takes what is in the pipes, without waiting for a daemon to let go of them.
func (s *streams) finish() error {
	for _, out := range s.outputs {
		// The deadline wakes a read that is already waiting. It comes first, or
		// it could cut short the reads that drain the pipe.
		_ = out.pipe.SetReadDeadline(time.Now())
		out.finishing.Store(true)
	}
	var err error
	for _, out := range s.outputs {
		if <-out.done; out.err != nil {
			err = fmt.Errorf("cannot pass on the command's output: %w", out.err)
		}
	}
	return err
}

func (s *streams) close() {
	for _, end := range s.childEnds {
		end.Close()
	}
	if s.input != nil {
		s.input.Close()
	}
	for _, out := range s.outputs {
		out.pipe.Close()
	}
}
