//go:build unix

package cli_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (r benchRepo) contents(dir string) map[string]string {
	files := map[string]string{}
	r.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(path)
			files[path] = string(data)
			return err
		}
		return err
	}))
	return files
}

func idsOf(records []printed) string {
	var ids []string
	for _, record := range records {
		ids = append(ids, record.text("id"))
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func TestAPlanAppliesOnlyIfNothingChanged(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change func(benchRepo)
		flags  []string
		reason string
	}{
		"nothing":           {func(r benchRepo) { r.ok("transcripts index", r.Root+".transcripts") }, nil, ""},
		"a pin":             {func(r benchRepo) { r.ok("transcripts pin", "new") }, nil, "protected set"},
		"a run":             {func(r benchRepo) { r.started("--transcript", "old") }, nil, "protected set"},
		"a new transcript":  {func(r benchRepo) { r.transcript("newer", 0, "text") }, nil, "archive"},
		"an edited one":     {func(r benchRepo) { r.transcript("new", 1, "other text") }, nil, "archive"},
		"another age limit": {func(benchRepo) {}, []string{"--max-age-days", "31"}, "policy"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newBenchRepo(t)
			r.transcript("old", 40, "text")
			dir := r.transcript("new", 1, "text")
			plan := r.ok("transcripts plan", "--max-age-days", "30")
			stored := r.rows("session_retention_runs")
			c.change(r)
			files, messages := r.contents(dir), r.rows("sessions", "session_messages")
			if c.flags == nil {
				r.wantLabel(r.ok("transcripts plans").at("plans.0"), c.reason)
			}

			wantEvents := "rejected\nrejected\n"
			if c.reason == "" {
				r.ok("transcripts apply", plan.text("id"))
				r.ok("transcripts index", dir)
				if left := idsOf(r.ok("transcripts list").list("transcripts")); left != "new" || r.query("SELECT count(*) FROM session_messages") != "1\n" {
					t.Errorf("left %q", left)
				}
				wantEvents = "applied\nrejected\n"
			} else if r.refused(c.reason, "transcripts apply", append(c.flags, plan.text("id"))...); r.rows("sessions", "session_messages") != messages {
				t.Error("a rejected plan removed something")
			}
			r.refused("already been", "transcripts apply", plan.text("id"))
			if got := r.query("SELECT outcome FROM session_retention_events"); got != wantEvents || r.rows("session_retention_runs") != stored {
				t.Errorf("the events are %q, or the plan's row changed", got)
			}
			if !maps.Equal(files, r.contents(dir)) {
				t.Error("a transcript's file changed")
			}
		})
	}
}

func TestWhatRetentionProtects(t *testing.T) {
	r := newBenchRepo(t)
	dir := ""
	for _, id := range []string{"pinned", "open", "live", "cited", "finished", "loose"} {
		dir = r.transcript(id, 40, "text")
	}
	r.ok("transcripts pin", "pinned", "--reason", "It explains the design")
	open, _ := r.started("--transcript", "open")
	r.ok("work stop", open)
	live, _ := r.started("--transcript", "live")
	r.closeItem(live, "waived", "--transcript", "cited")
	finished, _ := r.started("--transcript", "finished")
	r.ok("work stop", finished)
	r.closeItem(finished, "waived")

	plan := r.ok("transcripts plan", "--max-bytes", "0")
	if idsOf(plan.list("candidates")) != "finished loose" || idsOf(plan.list("protected")) != "cited live open pinned" {
		t.Errorf("got %v", plan)
	}

	pins := r.rows("session_retention_pins")
	r.must(os.Remove(filepath.Join(dir, "pinned.jsonl")))
	for _, session := range r.ok("transcripts list").list("transcripts") {
		r.wantLabel(session, map[string]string{"pinned": "removed"}[session.text("id")])
	}
	if r.rows("session_retention_pins") != pins {
		t.Error("the pin's row changed")
	}
	r.ok("transcripts unpin", "pinned")
	r.refused("not pinned", "transcripts unpin", "pinned")
	r.refused("no transcript", "transcripts pin", "unknown")
}
