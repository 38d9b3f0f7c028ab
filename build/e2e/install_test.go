package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// snapshot commits the checkout as it is, changes and all, to a repository elsewhere.
func snapshot(t *testing.T) (dir, revision string) {
	dir = t.TempDir()
	for name := range strings.SplitSeq(git(t, checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if data, err := os.ReadFile(filepath.Join(checkout, name)); err == nil {
			write(t, filepath.Join(dir, name), string(data))
		}
	}
	git(t, dir, "init", "-q")
	return dir, commit(t, dir)
}

// firstSite goes from an empty folder to a verified site, and returns the verifier's hash.
func firstSite(t *testing.T, program string, env []string) string {
	project := filepath.Join(t.TempDir(), "new project")
	run(t, "", env, program, "init", project).must(t, 0)
	run(t, project, env, program, "run", "--", "sh", "-c", "echo 1..1; echo ok 1 - it works").must(t, 0)
	run(t, project, env, program, "build").must(t, 0)
	_, hash, _ := strings.Cut(run(t, project, env, program, "version").must(t, 0).stdout, "sha256: ")

	b := open(t, serveFolder(t, filepath.Join(project, "public")).url+"verify/")
	b.MustElementR("code", strings.TrimSpace(hash))
	b.press("[data-action=site]").mustHold(t, "1 receipt,", "1 passed")
	return hash
}

func TestInstalling(t *testing.T) {
	needTime.or(t)
	source, revision := snapshot(t)
	ours := firstSite(t, binary(t), nil)

	t.Run("from the archive, with no Go", func(t *testing.T) {
		run(t, source, []string{"REVERIFY_CACHE=" + t.TempDir()}, "make", "dist", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH).must(t, 0)
		hash, archive, _ := strings.Cut(strings.TrimSpace(read(t, source, "dist/checksums.txt")), "  ")
		if sum(read(t, source, "dist", archive)) != hash {
			t.Errorf("%s does not have its checksum", archive)
		}
		unpacked := t.TempDir()
		run(t, unpacked, nil, "tar", "xzf", filepath.Join(source, "dist", archive)).must(t, 0)
		shell, err := exec.LookPath("sh")
		ok(t, err)
		ok(t, os.Symlink(shell, filepath.Join(unpacked, "sh")))
		if got := firstSite(t, filepath.Join(unpacked, "reverify"), []string{"PATH=" + unpacked, "REVERIFY_CACHE=" + t.TempDir()}); got != ours {
			t.Errorf("its verifier is %s, and the checkout's %s", got, ours)
		}
		open(t, "file://"+filepath.Join(unpacked, "offline.html")).drop(filepath.Join(showcase(t).site, "evidence/pack.zip")).mustHold(t)
	})

	t.Run("with go install", func(t *testing.T) {
		const module = "github.com/reverify-dev/reverify"
		setting := func(name string) string { return strings.TrimSpace(run(t, "", nil, "go", "env", name).stdout) }
		bin := t.TempDir()
		env := []string{
			"GOBIN=" + bin, "GOPRIVATE=" + module, "REVERIFY_CACHE=" + t.TempDir(),
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + source + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
			// A module cache of its own, filled from the usual one, keeps this snapshot out of that.
			"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -trimpath", "GOSUMDB=off", "CGO_ENABLED=0",
			"GOPROXY=file://" + filepath.Join(setting("GOMODCACHE"), "cache/download") + "," + setting("GOPROXY"),
		}
		run(t, bin, env, "go", "install", module+"@"+revision).must(t, 0)
		if got := firstSite(t, filepath.Join(bin, "reverify"), env); got != ours {
			t.Errorf("its verifier is %s, and the checkout's %s", got, ours)
		}
	})
}
