//go:build unix

package checkout

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func newRepository(t *testing.T) string {
	for _, setting := range []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test",
		"GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com"} {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	dir := t.TempDir()
	shell(t, dir, "git init -q -b main")
	return dir
}

func identity(t *testing.T, project string) string {
	t.Helper()
	c, err := Open(project, "public")
	if err != nil {
		t.Fatal(err)
	}
	id, err := c.ChangeIdentity()
	if err != nil {
		t.Fatal(err)
	}
	return id
}

// gitFiles describes everything in .git well enough to show any write.
func gitFiles(dir string) (listing string) {
	_ = filepath.WalkDir(filepath.Join(dir, ".git"), func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		listing += fmt.Sprintln(path, info.Size(), info.ModTime())
		return err
	})
	return listing
}

// gitsAnswer adds everything to a copy of the index.
const gitsAnswer = `export GIT_INDEX_FILE="$PWD.index"; rm -f "$GIT_INDEX_FILE"; cp -p .git/index "$GIT_INDEX_FILE" 2>/dev/null || true
	git add --all 2>/dev/null; git rm -qrf --cached --ignore-unmatch verification public; git write-tree`

func TestTheIdentityIsGitsOwnAndWritesNothing(t *testing.T) {
	dir, last := newRepository(t), ""
	for _, step := range []struct {
		script string
		moves  bool
	}{
		{`true`, true},
		{`mkdir a a.b; echo 1 >a/x; echo 2 >a.b/x; echo 3 >a-; echo 4 >'"odd\ é'; echo 5 >"$(printf 'two\nlines')"; echo '*.log' >.gitignore`, true},
		{`git add . && git commit -qm one`, false},
		{`mkdir verification public; touch verification/r public/p ignored.log a/x; mkfifo pipe`, false},
		{`git add verification && git commit -qm evidence`, false},
		{`echo new >untracked`, true},
		{`echo edit >untracked`, true},
		{`git add -N untracked`, false},
		{`chmod +x a/x`, true},
		{`ln -s a/x link`, true},
		{`git add -f ignored.log`, true},
		{`rm a-; mkdir a-; echo 6 >a-/x`, true},
		{`mv a.b moved; ln -s moved a.b`, true},
		{`echo '*.txt text' >.gitattributes; printf 'x\n' >c.txt`, true},
		{`printf 'x\r\n' >c.txt`, false},
		{`git init -q sub; git -C sub commit -qm one --allow-empty`, true},
		{`git add . 2>/dev/null && git commit -qm two`, false},
		{`git -C sub commit -qm two --allow-empty`, true},
		{`git config core.fileMode false; chmod -x a/x`, false},
	} {
		shell(t, dir, step.script)
		before := gitFiles(dir)
		got := identity(t, dir)
		if gitFiles(dir) != before {
			t.Errorf("after %s: it wrote to .git", step.script)
		}
		if want := shell(t, dir, gitsAnswer); got != want || (got != last) != step.moves {
			t.Fatalf("after %s: got %s, want %s; before it was %s", step.script, got, want, last)
		}
		last = got
	}
}

func TestEditsThatGitOverlooksMoveTheIdentity(t *testing.T) {
	dir := newRepository(t)
	shell(t, dir, `mkdir in out; touch in/a in/b out/c; git add . && git commit -qm one`)
	last := identity(t, dir)
	if shell(t, dir, `git sparse-checkout set in`); identity(t, dir) != last {
		t.Error("a sparse checkout moved it")
	}
	shell(t, dir, `git sparse-checkout disable`)
	for _, script := range []string{`git update-index --assume-unchanged in/a; echo 1 >in/a`, `git update-index --skip-worktree in/b; echo 1 >in/b`} {
		shell(t, dir, script)
		got := identity(t, dir)
		if got == last {
			t.Errorf("%s went unnoticed", script)
		}
		last = got
	}
}

func TestAProjectBelowTheTop(t *testing.T) {
	dir := newRepository(t)
	shell(t, dir, `mkdir -p web/verification web/public; touch web/a`)
	before := identity(t, filepath.Join(dir, "web"))
	if shell(t, dir, `touch web/verification/r web/public/p web/.public.lock`); identity(t, filepath.Join(dir, "web")) != before {
		t.Error("its evidence or its site moved the identity")
	}
}
