package author

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/core/record"
)

// environment describes this machine, without naming it. The format asks for
// Node and pnpm, though reverify needs neither.
var environment = sync.OnceValue(func() record.Environment {
	image := strings.Fields(os.Getenv("ImageOS") + " " + os.Getenv("ImageVersion")) // set on GitHub's runners
	return record.Environment{
		RunnerImage: cmp.Or(strings.Join(image, " "), "none"),
		OS:          runtime.GOOS + "/" + runtime.GOARCH,
		NodeVersion: toolVersion("node"),
		PnpmVersion: toolVersion("pnpm"),
	}
})

func toolVersion(tool string) string {
	if _, err := exec.LookPath(tool); err != nil {
		return "none"
	}
	var out bytes.Buffer
	result, err := proc.Run(context.Background(), proc.Command{
		Args: []string{tool, "--version"}, Dir: os.TempDir(), Stdout: &out, Timeout: 5 * time.Second,
		Env: []string{"COREPACK_ENABLE_NETWORK=0"}, // or its stub would download the tool
	})
	if words := strings.Fields(out.String()); err == nil && result.Succeeded() && len(words) == 1 {
		return cmp.Or(strings.TrimPrefix(words[0], "v"), "unknown")
	}
	return "unknown"
}

// runner says what is making the record, and where its log is if that is known.
func runner() (name, runURL string) {
	server, repository, run := os.Getenv("GITHUB_SERVER_URL"), os.Getenv("GITHUB_REPOSITORY"), os.Getenv("GITHUB_RUN_ID")
	switch {
	case strings.HasPrefix(server, "https://") && repository != "" && run != "":
		return "github-actions", server + "/" + repository + "/actions/runs/" + run
	case os.Getenv("CI") != "":
		return "ci", ""
	}
	return "local", ""
}
