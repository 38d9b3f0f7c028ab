package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func manifestOf(t *testing.T, site string) string { return read(t, site, "evidence/manifest.json") }

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	f := showcase(t)
	elsewhere := filepath.Join(t.TempDir(), "another name")
	git(t, "", "clone", "-q", f.project, elsewhere)
	env := []string{"TZ=Asia/Kolkata", "LC_ALL=da_DK.UTF-8", "GOMAXPROCS=1"}
	run(t, elsewhere, env, binary(t), "build", "--history-proofs", "--sign-key", filepath.Join(scratch, "release.key"), "--base-url", basePath).must(t, 0)
	// The pack holds the manifest, and that the hash of everything else.
	if read(t, elsewhere, "public/evidence/pack.zip") != read(t, f.site, "evidence/pack.zip") {
		t.Error(run(t, "", nil, "diff", "-rq", filepath.Join(elsewhere, "public"), f.site).stdout)
	}
}

func TestEveryKindOfCloneGivesTheSameSite(t *testing.T) {
	origin := copyOf(t, showcase(t).project)
	git(t, origin, "config", "uploadpack.allowFilter", "true")
	git(t, origin, "config", "uploadpack.allowAnySHA1InWant", "true")
	clone := func(flags ...string) string {
		dir := filepath.Join(t.TempDir(), "clone")
		git(t, "", append(append([]string{"clone", "-q"}, flags...), dir)...)
		return dir
	}
	built := func(dir string) string {
		report := reverify(t, dir, "check", "--json").must(t, 0).stdout
		reverify(t, dir, "build", "--history-proofs").must(t, 0)
		return report + manifestOf(t, filepath.Join(dir, "public"))
	}
	sparse, linked := clone("--sparse", origin), filepath.Join(t.TempDir(), "linked")
	git(t, sparse, "sparse-checkout", "set", "content", "recipes", "verification")
	git(t, origin, "worktree", "add", "-q", linked)
	plain := built(clone(origin))
	for kind, dir := range map[string]string{
		"blobless": clone("--filter=blob:none", "file://"+origin), "shared": clone("--shared", origin), "sparse": sparse, "linked": linked,
	} {
		if built(dir) != plain {
			t.Errorf("a %s clone gives another site", kind)
		}
	}
	if done := reverify(t, clone("--depth=1", "file://"+origin), "build").must(t, 1); !strings.Contains(done.stderr, "git fetch --unshallow") {
		t.Errorf("a shallow clone gets no remedy: %s", done.stderr)
	}
}

func TestTheLastSiteSurvives(t *testing.T) {
	project := t.TempDir()
	site := filepath.Join(project, "public")
	edition := 0
	edit := func() {
		edition++
		for i := range 30 {
			write(t, filepath.Join(project, fmt.Sprintf("content/%d.md", i)), fmt.Sprintf("# Page %d\n\nEdition %d\n", i, edition))
		}
	}
	whole := func(when string) {
		t.Helper()
		if done := reverify(t, project, "verify", site); done.exit != 0 {
			t.Fatalf("%s, the site is not whole:\n%s", when, done.stdout)
		}
	}
	edit()
	started := time.Now()
	reverify(t, project, "build").must(t, 0)
	usual := time.Since(started)

	random := rand.New(rand.NewPCG(8, 8))
	for range 15 {
		edit()
		build := exec.Command(binary(t), "build", "--repo", project)
		ok(t, build.Start())
		time.Sleep(time.Duration(random.Float64() * 1.2 * float64(usual)))
		_, _ = build.Process.Kill(), build.Wait()
		whole("after a kill")
	}

	before := manifestOf(t, site)
	edit()
	// A limit on file size fails a write just as a full disk does.
	full := run(t, project, nil, "sh", "-c", `trap "" XFSZ; ulimit -f 64; exec "$0" build`, binary(t)).must(t, 2)
	if whole("after a full disk"); manifestOf(t, site) != before || !strings.Contains(full.stderr, "the last site is unchanged") {
		t.Errorf("a full disk changed the site, or was not explained: %s", full.stderr)
	}

	var builds []*exec.Cmd
	for range 4 {
		builds = append(builds, exec.Command(binary(t), "build", "--repo", project))
		ok(t, builds[len(builds)-1].Start())
	}
	for _, build := range builds {
		ok(t, build.Wait())
	}
	if whole("after builds at once"); !strings.Contains(read(t, site, "0/index.html"), fmt.Sprint("Edition ", edition)) {
		t.Error("the latest edition was not published")
	}
	entries, err := os.ReadDir(project)
	ok(t, err)
	for _, entry := range entries {
		// A build killed before it had locked its folder leaves that empty for a minute.
		if name := entry.Name(); strings.HasPrefix(name, ".") && len(filesIn(t, filepath.Join(project, name))) > 1 {
			t.Errorf("%s was left behind", name)
		}
	}
}
