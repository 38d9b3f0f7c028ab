// Package checkout asks the git program about a working tree: what content it
// holds, what its commits held, and which worktrees belong to it.
//
// It uses the program and not a library because the answers must be git's own,
// with the user's ignore rules, attributes and filters.
package checkout

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/repo"
)

// Checkout is a project in a git working tree. Its paths are absolute, with links resolved.
type Checkout struct {
	Top       string
	GitDir    string
	CommonDir string // shared by all the repository's worktrees
	// prefix leads from Top to the project; it is empty or ends in a slash.
	prefix  string
	outputs []string
}

// Open finds the working tree that holds a project. Outputs are the folders,
// absolute or relative to the project, to which its site is built.
func Open(project string, outputs ...string) (*Checkout, error) {
	out, err := git(project, "", "rev-parse", "--show-object-format", "--path-format=absolute",
		"--show-toplevel", "--git-dir", "--git-common-dir", "--show-prefix")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("the workbench needs the git program, and there is none on the PATH")
	} else if err != nil {
		return nil, fmt.Errorf("%s is not in a git working tree, which the workbench needs: %w", project, err)
	}
	lines := strings.Split(out, "\n")
	if len(lines) != 6 {
		return nil, errors.New("the workbench needs git 2.31 or later, and a path with no line break in it")
	}
	if lines[0] != "sha1" {
		return nil, repo.ErrSHA256
	}
	c := &Checkout{Top: filepath.Clean(lines[1]), GitDir: filepath.Clean(lines[2]), CommonDir: filepath.Clean(lines[3]), prefix: lines[4]}
	for _, output := range outputs {
		if filepath.IsAbs(output) {
			if output, err = filepath.Rel(project, output); err != nil {
				continue // on another drive
			}
		}
		c.outputs = append(c.outputs, filepath.ToSlash(filepath.Join(c.prefix, output)))
	}
	return c, nil
}

// Project is the project's folder.
func (c *Checkout) Project() string { return filepath.Join(c.Top, c.prefix) }

// Sibling opens another worktree of the repository, for the same project.
func (c *Checkout) Sibling(top string) (*Checkout, error) {
	other, err := Open(top)
	if err != nil {
		return nil, err
	}
	if other.prefix != "" || other.CommonDir != c.CommonDir {
		return nil, fmt.Errorf("%s is not a worktree of this repository", top)
	}
	other.prefix, other.outputs = c.prefix, c.outputs
	return other, nil
}

// AddWorktree checks a commit out in a new folder, on a new branch.
func (c *Checkout) AddWorktree(top, branch, commit string) (*Checkout, error) {
	if _, err := git(c.Top, "", "worktree", "add", "--quiet", "-b", branch, "--", top, commit); err != nil {
		return nil, err
	}
	return c.Sibling(top)
}

// Head is the commit that is checked out, or empty before the first commit.
func (c *Checkout) Head() string { return head(c.Top) }

func head(top string) string {
	out, _ := git(top, "", "rev-parse", "--quiet", "--verify", "HEAD^{commit}")
	return strings.TrimSpace(out)
}

// locatingVariables are those by which a calling git hook would send every git
// command to its own repository, whatever the working directory.
var locatingVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}

// git runs the program so that merely asking refreshes no index and starts no daemon.
func git(dir, input string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor="}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(locatingVariables, name)
	})
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if said := strings.TrimSpace(stderr.String()); said != "" {
			err = errors.New(said)
		}
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return stdout.String(), nil
}

// records splits the output of a command run with -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
