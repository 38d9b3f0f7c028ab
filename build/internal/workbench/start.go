package workbench

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/build/internal/workbench/transcript"
	"github.com/reverify-dev/reverify/core/journal"
)

const maxPorts = 32

// Start is a request for a run. Only Item is needed.
type Start struct {
	Item       string
	Ports      []string // names
	Transcript string
	Worktree   string // where to make it, if not beside the checkout
	Command    []string
}

// Start checks HEAD out in a new worktree and branch, reserves ports, and
// starts the command, if there is one, as an owned process group.
func (b *Bench) Start(request Start) (Run, error) {
	// A checkout can take minutes, which is too long to keep other writers waiting.
	unlock, err := b.ledger.Lock("runs")
	if err != nil {
		return Run{}, err
	}
	defer unlock()
	run, err := b.planRun(request)
	if err != nil {
		return Run{}, err
	}
	worktree, err := b.checkout.AddWorktree(run.Worktree, run.Branch, run.BaseRevision)
	if err != nil {
		return Run{}, err
	}
	run.Worktree, run.gitDir = worktree.Top, worktree.GitDir
	if err := disk.Replace(filepath.Join(run.gitDir, ownerFile), []byte(run.token), 0o600); err != nil {
		return Run{}, err
	}
	if err := b.ledger.Write(func(tx ledger.Tx) error { return insertRun(tx, &run) }); err != nil {
		return Run{}, err
	}
	if len(request.Command) > 0 {
		if err := b.launch(run, proc.Command{Args: request.Command, Dir: worktree.Project(), Env: run.Environment()}); err != nil {
			return Run{}, errors.Join(ledger.Refuse("%v; the run is over, and its worktree is left at %s", err, run.Worktree),
				b.end(run.ID, journal.Stopped, ""))
		}
	}
	return b.labelledRun(request.Item)
}

// planRun refuses all that it can before anything is made.
func (b *Bench) planRun(request Start) (Run, error) {
	it, err := b.stored(request.Item)
	if err != nil {
		return Run{}, err
	}
	if last := it.latestRun(); last != nil && last.State == journal.Live {
		return Run{}, ledger.Refuse(`%s already has a live run, in %s; "reverify work stop %[1]s" ends it`, it.ID, last.Worktree)
	}
	run := Run{token: randomHex(16), Run: journal.Run{
		Item: it.ID, Number: len(it.Runs) + 1, BaseRevision: b.checkout.Head(), StartedAt: now(), State: journal.Live,
	}}
	if run.BaseRevision == "" {
		return Run{}, ledger.Refuse("the repository has no commit to start from; commit first")
	}
	if run.PortNames, err = portNames(request.Ports); err != nil {
		return Run{}, err
	}
	if err := b.ledger.Read(func(tx ledger.Tx) (err error) {
		run.Transcript, err = resolveTranscript(tx, request.Transcript)
		return err
	}); err != nil {
		return Run{}, err
	}
	if len(request.Command) > 0 {
		if program := request.Command[0]; filepath.Base(program) == program {
			if _, err := exec.LookPath(program); err != nil {
				return Run{}, ledger.Refuse("cannot start %q: it is not on the PATH", program)
			}
		}
		run.Command = describe(request.Command, b.checkout.Project())
	}
	run.ID = run.Identity()
	// The run's id is in the name, so that what a killed start left behind is never in the way.
	name := it.ID + "-" + run.ID[len(run.ID)-6:]
	run.Branch, run.Worktree = "reverify/"+name, filepath.Join(b.mainWorktree()+".worktrees", name)
	if request.Worktree != "" {
		run.Worktree, err = b.outside(request.Worktree)
	}
	return run, err
}

// outside refuses a place in the checkout, where a worktree would count as its content.
func (b *Bench) outside(place string) (string, error) {
	place, err := filepath.Abs(place)
	if err != nil {
		return "", err
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(place))
	if err != nil {
		return "", ledger.Refuse("--worktree %s: the folder above it must exist", place)
	}
	if inside, err := filepath.Rel(b.checkout.Top, parent); err == nil && filepath.IsLocal(inside) {
		return "", ledger.Refuse("--worktree %s: it must lie outside the checkout", place)
	}
	return place, nil
}

func (b *Bench) mainWorktree() string {
	if filepath.Base(b.checkout.CommonDir) == ".git" {
		return filepath.Dir(b.checkout.CommonDir)
	}
	return b.checkout.Top
}

func resolveTranscript(tx ledger.Tx, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	return transcript.Resolve(tx, id)
}

func portNames(asked []string) ([]string, error) {
	if len(asked) > maxPorts {
		return nil, ledger.Refuse("a run may have at most %d ports", maxPorts)
	}
	for i, name := range asked {
		variable := portVariable(name)
		if name == "" || len(name) > 40 || strings.Trim(variable, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
			return nil, ledger.Refuse(`--port %q: a port's name is up to 40 letters, digits, "-" and "_", as in --port web`, name)
		}
		if slices.ContainsFunc(asked[:i], func(earlier string) bool { return portVariable(earlier) == variable }) {
			return nil, ledger.Refuse("--port %s: two ports would share %s", name, variable)
		}
	}
	return append([]string{}, asked...), nil
}

func portVariable(name string) string {
	return "REVERIFY_PORT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

// Environment is the variables that a run's command and checks are given.
func (r Run) Environment() (variables []string) {
	for _, name := range r.PortNames {
		if port, reserved := r.Ports[name]; reserved {
			variables = append(variables, fmt.Sprintf("%s=%d", portVariable(name), port))
		}
	}
	return variables
}

func insertRun(tx ledger.Tx, run *Run) error {
	if err := tx.Exec(`INSERT INTO managed_work_runs (id, item_id, number, record, state, worktree, git_dir, branch, owner_token, transcript_id)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''))`, run.ID, run.Item, run.Number, ledger.JSON(run.Run), run.State,
		run.Worktree, run.gitDir, run.Branch, run.token, run.Transcript); err != nil {
		return err
	}
	run.Ports = map[string]int{}
	for names := run.PortNames; len(names) > 0; {
		// Each is held until all are chosen, so the system cannot offer one twice.
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return fmt.Errorf("cannot find a free port: %w", err)
		}
		defer listener.Close()
		port := listener.Addr().(*net.TCPAddr).Port
		reserved, err := ledger.Find(tx.QueryRow(`INSERT INTO managed_work_port_reservations VALUES (?, ?, ?)
			ON CONFLICT (port) DO NOTHING RETURNING 1`, port, run.ID, names[0]), new(int))
		if err != nil {
			return err
		} else if reserved {
			run.Ports[names[0]], names = port, names[1:]
		}
	}
	return nil
}

func (b *Bench) launch(run Run, command proc.Command) error {
	log, err := os.OpenFile(b.Log(run), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	var process proc.Identity
	// Started as the writer, so that no wait for the ledger leaves it running unrecorded.
	err = b.ledger.Write(func(tx ledger.Tx) error {
		if process, err = proc.Detach(command, run.token, log); err != nil {
			return err
		}
		return tx.Exec(`UPDATE managed_work_runs SET process_id = ?, process_start = ? WHERE id = ?`, process.PID, process.Start, run.ID)
	})
	if err != nil && process.PID != 0 {
		_ = process.Stop()
	}
	return err
}
