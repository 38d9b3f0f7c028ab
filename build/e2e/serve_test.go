package e2e

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestServe(t *testing.T) {
	project := t.TempDir()
	reverify(t, project, "init").must(t, 0)
	replace(t, filepath.Join(project, "reverify.yaml"), "# base_url:", "base_url:")
	page := write(t, filepath.Join(project, "content/docs/guide.md"), "# Guide\n\nThe first text.\n")

	server := exec.Command(binary(t), "serve", "--port", "0", "--repo", project)
	stdout, err := server.StdoutPipe()
	ok(t, err)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	ok(t, err)
	server.Stderr = log
	ok(t, server.Start())
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	ok(t, err)
	root := strings.Fields(line)[1]
	if !strings.HasPrefix(root, "http://127.0.0.1:") || !strings.HasSuffix(root, "/project/") {
		t.Fatalf("it serves at %s", root)
	}

	get := func(route, host string) *http.Response {
		request, err := http.NewRequest(http.MethodGet, root+route, nil)
		ok(t, err)
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		ok(t, err)
		ok(t, response.Body.Close())
		return response
	}
	if got := get("docs/guide", ""); got.StatusCode != 200 || !strings.Contains(got.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("a page gives %s with %v", got.Status, got.Header)
	}
	if missing, renamed := get("nothing/", ""), get("", "example.com"); missing.StatusCode != 404 || renamed.StatusCode != 403 {
		t.Errorf("a missing page gives %s, and another host name %s", missing.Status, renamed.Status)
	}

	b := open(t, root+"docs/guide/")
	b.MustElementR("main p", "The first text")
	replace(t, page, "first", "second")
	b.MustElementR("main p", "The second text")
	if !strings.Contains(read(t, log.Name()), "Rebuilt content/docs/guide.md") {
		t.Errorf("more than the page was rebuilt: %s", read(t, log.Name()))
	}

	replace(t, page, "second text", "third [text](nowhere.md)")
	b.MustElementR(".problems [data-code=BROKEN_LINK]", "content/docs/guide.md:3")
	b.MustReload().MustElement(".problems")
	b.MustElementR("main p", "The second text")

	write(t, filepath.Join(project, "content/docs/nowhere.md"), "# Somewhere\n")
	b.MustElementR("main p", "The third text")
	b.MustElementR(".sidebar a", "Somewhere")
	replace(t, page, "third", "fourth")
	b.MustElementR("main p", "The fourth text")
	b.visit(root + "verify/")
	b.press("[data-action=site]").mustHold(t)
	if _, err := os.Stat(filepath.Join(project, "public")); err == nil {
		t.Error("serve wrote public/")
	}
}
