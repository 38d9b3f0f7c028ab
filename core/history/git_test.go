//go:build !js

package history

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAgreesWithGit(t *testing.T) {
	dir := t.TempDir()
	git := func(args ...string) string {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return string(out)
	}
	files := project("recipes", "x\n")
	files["verification/a.b/résumé x.txt"] = "sorts between a and a/"
	for path, content := range files {
		path = filepath.Join(dir, path)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(content), 0o755) != nil {
			t.Fatal("cannot write", path)
		}
	}
	git("init", "-b", "main")
	git("commit", "--allow-empty", "-m", "root")
	git("checkout", "-b", "side")
	git("add", ".")
	git("commit", "-m", "recipe")
	git("checkout", "main")
	git("merge", "--no-ff", "-m", "merge", "side")
	cited := strings.TrimSpace(git("rev-parse", "side"))

	data, err := Build(func(id string) (string, []byte, error) {
		kind := strings.TrimSpace(git("cat-file", "-t", id))
		return kind, []byte(git("cat-file", kind, id)), nil
	}, strings.TrimSpace(git("rev-parse", "HEAD")), []Citation{{cited, "a"}})
	if err != nil {
		t.Fatal(err)
	}
	p := read(t, data)
	if held, err := p.Holds(cited, "a"); err != nil || held.Digests.Exact != digestOfX {
		t.Errorf("got %+v, %v", held, err)
	}
	listed, err := p.Evidence()
	got := ""
	for _, file := range listed {
		got += fmt.Sprintf("%o blob %s\t%s\x00", file.Mode, file.Blob, file.Path)
	}
	if want := git("ls-tree", "-r", "-z", "HEAD", "recipes", "verification"); err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
