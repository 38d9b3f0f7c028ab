//go:build unix

package author

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reverify-dev/reverify/build/internal/catalogtest"
	"github.com/reverify-dev/reverify/build/internal/project"
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, r *catalogtest.Repo) *Desk {
	desk, err := Open(r.Root, "0.1.0")
	must(t, err)
	t.Cleanup(desk.Close)
	return desk
}

// standIn is a request to run a shell script in place of an agent.
func standIn(script string) Request {
	codex, _ := adapter.Find("codex")
	return Request{Recipe: "summarize-log", Adapter: codex, Run: &Run{Args: []string{"sh", "-c", script}, AgentVersion: "stand-in", Timeout: time.Minute}}
}

// checked gives a record of a project in which the check finds nothing, and
// the status of the execution.
func checked(t *testing.T, r *catalogtest.Repo, id string) (*record.Record, stage.Status) {
	t.Helper()
	report, err := project.Check(r.Root)
	if must(t, err); len(report.Findings) > 0 {
		t.Fatal(report.Findings)
	}
	i := slices.IndexFunc(report.Records, func(entry *record.Entry) bool { return *entry.ID == id })
	return report.Records[i].Record, report.Recipes[1].Agents["codex"].Execution.Status
}

func TestHowARunEnds(t *testing.T) {
	t.Setenv("SAMPLE_SECRET", "made-up-for-this-test")
	for name, c := range map[string]struct {
		script, outputFile string
		timeout            time.Duration
		want               stage.Status
		note               string
	}{
		"time limit":  {script: "sleep 60", timeout: 50 * time.Millisecond, want: stage.Failing, note: "timed out"},
		"signal":      {script: "kill -9 $$", want: stage.Failing, note: "signal"},
		"no output":   {script: "true", outputFile: "out.md", want: stage.Failing, note: "no result in out.md"},
		"a FIFO":      {script: "mkfifo out.md", outputFile: "out.md", want: stage.Failing, note: "not a regular file"},
		"the example": {script: "true", outputFile: ".agents/skills/summarize-log/examples/expected-output.md", want: stage.Failing, note: "was there before"},
		"too much":    {script: "yes 0123456789 | head -c 4194300; echo $SAMPLE_SECRET; seq 100000", want: stage.Passing, note: "cut off, in: output_file, stdout"},
		"UTF-16":      {script: `printf '\377\376'; printf 'password=%s' $SAMPLE_SECRET | sed 's/./&~/g' | tr '~' '\000'`, want: stage.Passing, note: "UTF-16"},
		"odd command": {script: "# \xff \x1b[2J 'made-up-for-this-test'\n", want: stage.Passing, note: "the record's own fields"},
	} {
		t.Run(name, func(t *testing.T) {
			r, request := catalogtest.New(t), standIn(c.script)
			if request.Run.OutputFile = c.outputFile; c.timeout > 0 {
				request.Run.Timeout = c.timeout
			}
			desk := open(t, r)
			must(t, desk.Record(t.Context(), request))
			made, status := checked(t, r, desk.Made[0].ID)
			if status != c.want || !strings.Contains(strings.Join(made.Notes, " "), c.note) {
				t.Errorf("got %s with %q, want %s with %q", status, made.Notes, c.want, c.note)
			}
			for _, a := range append(made.Artifacts, record.Artifact{Path: desk.Made[0].Path}) {
				if strings.Contains(strings.ReplaceAll(string(r.Read(a.Path)), "\x00", ""), "made") {
					t.Errorf("%s holds some of the secret", a.Path)
				}
			}
		})
	}
}

func TestFailuresCanBeSupersededAgainAndAgain(t *testing.T) {
	r := catalogtest.New(t)
	desk := open(t, r)
	run := func(script, supersedes string, want stage.Status) (id string) {
		t.Helper()
		request, made := standIn(script), len(desk.Made)
		request.Supersedes = supersedes
		must(t, desk.Record(t.Context(), request))
		if _, status := checked(t, r, desk.Made[made].ID); status != want {
			t.Fatalf("after %q the execution is %s, want %s", script, status, want)
		}
		return desk.Made[made].ID
	}
	run("true", "", stage.Passing)
	for range 3 {
		run("false", "", stage.Failing)
		failure := run("false", "", stage.Failing)
		run("true", "", stage.Failing)
		run("true", failure, stage.Passing)
	}
}

func TestRefusalsComeBeforeTheRun(t *testing.T) {
	for want, step := range map[string]string{
		"uncommitted changes":    `{"op": "append", "path": "recipes/summarize-log/README.md", "text": "More.\n"}`,
		"line endings":           `{"op": "encode", "glob": "recipes/**/*", "crlf": true}`,
		"structural":             `{"op": "delete", "path": "recipes/summarize-log/README.md"}`,
		"real folder":            `{"op": "symlink", "path": "verification/artifacts", "target": ".."}`,
		"no record with the id":  `{"op": "commit"}`,
		"superseded only by ano": `{"op": "record", "id": "old", "agent": "cursor"}`,
	} {
		r := catalogtest.New(t)
		r.Do(step)
		request := standIn("touch " + r.Path("ran"))
		request.Supersedes = "old"
		err := open(t, r).Record(t.Context(), request)
		if _, absent := os.Stat(r.Path("ran")); err == nil || !strings.Contains(err.Error(), want) || absent == nil {
			t.Errorf("got %v, want %q and no run", err, want)
		}
	}
}

func TestAnInterruptedRecordIsFinished(t *testing.T) {
	r := catalogtest.New(t)
	desk := open(t, r)
	must(t, desk.Record(t.Context(), standIn("false")))
	first := desk.Made[0]
	must(t, os.Rename(r.Path(first.Path), r.Path(artifactsDir+"/"+first.ID+"/"+pendingPrefix+first.ID)))
	r.Write(artifactsDir+"/"+stagingPrefix+"X/stdout.txt", []byte("half"))
	must(t, desk.Record(t.Context(), standIn("true")))
	if _, status := checked(t, r, first.ID); status != stage.Failing {
		t.Errorf("the interrupted failure was lost: the execution is %s", status)
	}
}

func TestAReviewByInterview(t *testing.T) {
	r := catalogtest.New(t)
	r.Do(`{"op": "record", "id": "run"}`)
	desk := open(t, r)
	subject, err := desk.Subject("run")
	must(t, err)
	if err := subject.Interview(strings.NewReader("Example Reviewer\ny\n"), io.Discard, &Review{}); err == nil {
		t.Error("an interview that was broken off gave a review")
	}
	var review Review
	must(t, subject.Interview(strings.NewReader("\nExample Reviewer\nperhaps\nNo\n\nA sample.\nBy nobody.\n\n"), io.Discard, &review))
	must(t, desk.Review(t.Context(), "run", review))
	made, _ := checked(t, r, desk.Made[0].ID)
	if made.Supersedes != "run" || made.Stages.Outcome != stage.Failing || made.Criteria[0].Description != "Each finding names its source." ||
		string(r.Read(made.Artifact(record.OutcomeReview).Path)) != "A sample.\nBy nobody.\n" {
		t.Errorf("got %+v", made)
	}
}

func TestAScaffoldLacksOnlyItsContent(t *testing.T) {
	root := t.TempDir()
	for _, id := range []string{"a", "123", "null", strings.Repeat("long-", 30) + "id"} {
		_, err := NewRecipe(root, id)
		must(t, err)
	}
	report, err := project.Check(root)
	must(t, err)
	for _, f := range report.Findings {
		if f.Code != "PLACEHOLDER" {
			t.Error(f)
		}
	}
	for _, id := range []string{"", "../up", "Upper", "receipts", "todo-list", "a"} {
		if _, err := NewRecipe(root, id); err == nil {
			t.Errorf("the id %q was accepted", id)
		}
	}
}
