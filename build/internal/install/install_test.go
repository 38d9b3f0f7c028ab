package install

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/stage"
)

const (
	id        = "contract-sample"
	skill     = ".agents/skills/" + id + "/SKILL.md"
	checklist = ".agents/skills/" + id + "/checklist.md"
)

func agent(name string) adapter.Adapter { a, _ := adapter.Find(name); return a }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// installedTarget holds the sample for codex, and a file of the user's own.
func installedTarget(t *testing.T) Target {
	target := Target{Dir: filepath.Join(t.TempDir(), "my app"), Scratch: true, CLIVersion: "0.1.0"}
	_, err := target.Install(t.Context(), adapter.Sample(), agent("codex"))
	must(t, err)
	put(t, target, ".agents/mine.txt", "mine")
	return target
}

func put(t *testing.T, target Target, name, content string) {
	must(t, os.MkdirAll(filepath.Dir(target.path(name)), 0o755))
	must(t, os.WriteFile(target.path(name), []byte(content), 0o644))
}

// snapshot gives every file's content, and every folder.
func snapshot(t *testing.T, target Target) map[string]string {
	found := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(target.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if found[name] = ""; err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(target.path(name))
			found[name] = string(data)
		}
		return err
	}))
	return found
}

func newerSample() *recipe.Recipe {
	r := adapter.Sample()
	r.Metadata.Version, r.Files[recipe.ChecklistFile] = "1.1.0", []byte("newer")
	return r
}

var commands = map[string]func(context.Context, Target) (*Plan, error){
	"update": func(ctx context.Context, t Target) (*Plan, error) { return t.Update(ctx, newerSample()) },
	"remove": func(ctx context.Context, t Target) (*Plan, error) { return t.Remove(ctx, id) },
	"switch": func(ctx context.Context, t Target) (*Plan, error) {
		t.Force = true
		return t.Install(ctx, newerSample(), agent("gemini-cli"))
	},
}

func TestEveryAdapterMeetsTheContract(t *testing.T) {
	for _, a := range adapter.All() {
		if got := Contract(a); got.Status != stage.Passing {
			t.Errorf("%s: %v", a.ID, got)
		}
	}
	for _, name := range []string{"TMPDIR", "TMP", "TEMP"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "absent"))
	}
	if got := Contract(agent("codex")); got.Status != stage.Untested {
		t.Errorf("with no temporary folder: %v", got)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	editManifest := func(old, replacement string) func(*testing.T, Target) {
		return func(t *testing.T, target Target) {
			put(t, target, ManifestPath(id), strings.Replace(snapshot(t, target)[ManifestPath(id)], old, replacement, 1))
		}
	}
	for name, c := range map[string]struct {
		spoil         func(*testing.T, Target)
		command, code string
	}{
		"edited":           {func(t *testing.T, target Target) { put(t, target, skill, "edited") }, "remove", "MODIFIED_FILE"},
		"edited, update":   {func(t *testing.T, target Target) { put(t, target, skill, "edited") }, "update", "MODIFIED_FILE"},
		"in the way":       {func(t *testing.T, target Target) { put(t, target, ".gemini/commands/"+id+".toml", "mine") }, "switch", "CONFLICT"},
		"file as a folder": {func(t *testing.T, target Target) { put(t, target, ".gemini", "mine") }, "switch", "INVALID_PATH"},
		"link":             {func(t *testing.T, target Target) { must(t, os.Symlink(t.TempDir(), target.path(".gemini"))) }, "switch", "INVALID_PATH"},
		"huge":             {func(t *testing.T, target Target) { must(t, os.Truncate(target.path(skill), maxFileBytes+1)) }, "switch", "FILE_TOO_LARGE"},
		"locked":           {func(t *testing.T, target Target) { put(t, target, lockFile, `{"pid": 1}`) }, "switch", "CONFLICT"},
		"claims my file":   {editManifest(checklist, ".agents/mine.txt"), "switch", "INVALID_MANIFEST"},
		"version 1":        {editManifest("schema_version: 2", "schema_version: 1"), "remove", "INVALID_MANIFEST"},
		"another's":        {editManifest("recipe: "+id, "recipe: other"), "update", "INVALID_MANIFEST"},
	} {
		t.Run(name, func(t *testing.T) {
			target := installedTarget(t)
			c.spoil(t, target)
			before := snapshot(t, target)
			if _, err := commands[c.command](t.Context(), target); err == nil || AsRefusal(err, "").Code != c.code {
				t.Errorf("got %v, want %s", err, c.code)
			}
			if !maps.Equal(before, snapshot(t, target)) {
				t.Error("the target changed")
			}
		})
	}
}

func TestUpdate(t *testing.T) {
	target := installedTarget(t)
	const metadata = ".agents/skills/" + id + "/recipe.yml"
	must(t, os.Remove(target.path(metadata)))
	status, err := target.Status(&recipe.Catalog{Recipes: []*recipe.Recipe{newerSample()}})
	if must(t, err); status.Installations[0].State != Drifted || status.Installations[0].Available != "1.1.0" {
		t.Errorf("before: %+v", status)
	}
	plan, err := target.Update(t.Context(), newerSample())
	must(t, err)
	if !slices.Equal(plan.Create, []string{metadata}) || !slices.Equal(plan.Replace, []string{skill, checklist}) || len(plan.Unchanged) != 4 {
		t.Errorf("got the plan %+v", plan)
	}
	must(t, target.Confirm(newerSample(), agent("codex")))
	if loaded, _ := target.load(id); loaded.manifest.Migration == nil || loaded.manifest.Migration.RecipeVersion != "1.0.0" {
		t.Errorf("the migration is %+v", loaded.manifest.Migration)
	}
	_, err = target.Update(t.Context(), newerSample())
	if loaded, _ := target.load(id); err != nil || loaded.manifest.Migration != nil {
		t.Errorf("an update that changes nothing gives %v and %+v", err, loaded.manifest.Migration)
	}
}

// atEachStep runs each command as many times as it has steps, and has stop end
// it at each in turn.
func atEachStep(t *testing.T, stop func() error, after func(t *testing.T, target Target, before map[string]string)) {
	for name, command := range commands {
		t.Run(name, func(t *testing.T) {
			for n, stopped := 0, true; stopped; n++ {
				target, steps, done := installedTarget(t), 0, make(chan struct{})
				before := snapshot(t, target)
				stopped, target.beforeChange = false, func(string) error {
					if steps++; steps <= n {
						return nil
					}
					stopped = true
					return stop()
				}
				go func() {
					defer close(done)
					if _, err := command(t.Context(), target); (err != nil) != stopped {
						t.Errorf("step %d: got %v", n, err)
					}
				}()
				<-done
				if target.beforeChange = nil; stopped {
					after(t, target, before)
				} else if n < 3 {
					t.Errorf("only %d steps were tried", n)
				}
			}
		})
	}
}

func TestAFailureAtAnyStepIsUndone(t *testing.T) {
	atEachStep(t, func() error { return errors.New("no space left on device") }, func(t *testing.T, target Target, before map[string]string) {
		if diff := cmp.Diff(before, snapshot(t, target)); diff != "" {
			t.Fatal(diff)
		}
	})
}

// Goexit leaves the target as a kill would, but for the lock.
func TestTheNextCommandUndoesAKilledOne(t *testing.T) {
	atEachStep(t, func() error { runtime.Goexit(); return nil }, func(t *testing.T, target Target, before map[string]string) {
		if status, err := target.Status(&recipe.Catalog{}); err != nil || status.Healthy() || len(status.Leftovers) != 1 {
			t.Fatalf("the status is %+v (%v), want one leftover", status, err)
		}
		if _, err := target.Remove(t.Context(), "another"); AsRefusal(err, "").Code != "INVALID_MANIFEST" {
			t.Fatal(err)
		}
		if diff := cmp.Diff(before, snapshot(t, target)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestEditsMadeMeanwhileAreKept(t *testing.T) {
	target := installedTarget(t)
	before := snapshot(t, target)
	target.beforeChange = func(path string) error {
		if path == checklist {
			put(t, target, skill, "edited after its turn")
			put(t, target, checklist, "edited before its turn")
		}
		return nil
	}
	_, err := target.Update(t.Context(), newerSample())
	if AsRefusal(err, "").Code != "CONFLICT" || !strings.Contains(err.Error(), "meanwhile: "+skill) {
		t.Errorf("got %v", err)
	}
	before[skill], before[checklist] = "edited after its turn", "edited before its turn"
	if diff := cmp.Diff(before, snapshot(t, target)); diff != "" {
		t.Error(diff)
	}
}

func TestAJournalCannotClaimOtherFiles(t *testing.T) {
	target := installedTarget(t)
	put(t, target, transactionsDir+"/"+strings.Repeat("A", 26)+"/"+journalName, `{"schema_version": 1, "recipe": "`+id+`", "steps": [
		{"path": ".agents/mine.txt", "new": "`+fileOf([]byte("mine")).hash+`"}, {"path": "`+ManifestPath(id)+`", "new": "x"}]}`)
	_, err := target.Remove(t.Context(), id)
	if must(t, err); snapshot(t, target)[".agents/mine.txt"] != "mine" {
		t.Error("the user's file is gone")
	}
}
