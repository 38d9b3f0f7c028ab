package repo

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// answerTimeout bounds one question, which may be a fetch over the network.
const answerTimeout = 2 * time.Minute

var (
	errNoProgram = errors.New("the git program is needed to read this repository, and is not installed")
	errTooLarge  = fmt.Errorf("the object is over %d MiB", maxObjectBytes>>20)
)

// Git prepares the git program to work on this repository, whatever a calling
// hook has put into the environment.
func (r *Repo) Git(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"--git-dir", r.gitDir, "--work-tree", r.root}, args...)...)
	cmd.Dir = r.root
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_COMMON_DIR" || name == "GIT_OBJECT_DIRECTORY" || name == "GIT_INDEX_FILE"
	})
	cmd.Env = append(cmd.Env, "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

// catFile is one "git cat-file --batch" process, kept for all questions.
type catFile struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    io.ReadCloser
	answer *bufio.Reader
	stderr bytes.Buffer
}

func (r *Repo) startProgram() error {
	p := &catFile{cmd: r.Git("cat-file", "--batch")}
	if p.cmd.Err != nil {
		return errNoProgram
	}
	p.cmd.Stderr, p.cmd.WaitDelay = &p.stderr, time.Second
	var err error
	if p.in, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	if p.out, err = p.cmd.StdoutPipe(); err != nil {
		return err
	}
	if err := p.cmd.Start(); err != nil {
		return err
	}
	p.answer = bufio.NewReader(p.out)
	r.program = p
	return nil
}

// stopProgram ends the process, and returns what it complained of.
func (r *Repo) stopProgram() string {
	p := r.program
	if p == nil {
		return ""
	}
	r.program = nil
	p.in.Close()
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.cmd.Wait()
	return strings.Join(strings.Fields(p.stderr.String()), " ")
}

func (r *Repo) askProgram(name string) (object, error) {
	if r.program == nil {
		if err := r.startProgram(); err != nil {
			return object{}, err
		}
	}
	p := r.program
	defer time.AfterFunc(answerTimeout, func() { p.out.Close() }).Stop()
	found, err := p.ask(name)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return object{}, fmt.Errorf("git cat-file: %w: %s", err, r.stopProgram())
	}
	return found, err
}

func (p *catFile) ask(name string) (object, error) {
	if _, err := io.WriteString(p.in, name+"\n"); err != nil {
		return object{}, err
	}
	header, err := p.answer.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	if strings.HasSuffix(header, " missing\n") {
		return object{}, ErrNotFound
	}
	var found object
	var size uint64
	if _, err := fmt.Sscan(header, &found.id, &found.kind, &size); err != nil {
		return object{}, fmt.Errorf("unexpected answer %q", header)
	}
	if size > maxObjectBytes {
		return object{}, errTooLarge
	}
	data := make([]byte, size+1) // a line feed follows each object
	_, err = io.ReadFull(p.answer, data)
	found.data = data[:size]
	return found, err
}
