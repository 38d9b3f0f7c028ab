//go:build unix

package cli_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWorkGoesStaleAndNoRowChanges(t *testing.T) {
	t.Parallel()
	const moved = "change identity"
	gitDir := func(r benchRepo, worktree string) string { return r.Path(".git/worktrees/" + filepath.Base(worktree)) }
	for name, c := range map[string]struct {
		change                   func(r benchRepo, item, worktree string)
		run, checkpoint, closure string
	}{
		"ignored files and evidence": {func(r benchRepo, _, worktree string) {
			r.Write(".git/info/exclude", []byte("*.log"))
			r.must(os.MkdirAll(filepath.Join(worktree, "verification"), 0o755))
			r.writeAt(worktree, "a.log", "x")
			r.writeAt(worktree, "verification/a.txt", "x")
			r.writeAt(r.Root, "elsewhere", "x")
		}, "", "", ""},
		"an untracked file": {func(r benchRepo, _, worktree string) { r.writeAt(worktree, "untracked", "edited") }, "", moved, moved},
		"the same content committed": {func(r benchRepo, _, worktree string) {
			r.Git("-C", worktree, "add", "--all")
			r.Git("-C", worktree, "commit", "-m", "work")
		}, "base revision", "", ""},
		"the goal":               {func(r benchRepo, item, _ string) { r.ok("work edit", item, "--goal", "Another") }, "", "", "goal"},
		"the criteria":           {func(r benchRepo, item, _ string) { r.ok("work edit", item, "--no-criteria") }, "", "", "goal"},
		"the token":              {func(r benchRepo, _, worktree string) { r.writeAt(gitDir(r, worktree), "reverify-owner", "x") }, "token", "", ""},
		"the metadata":           {func(r benchRepo, _, worktree string) { r.must(os.RemoveAll(gitDir(r, worktree))) }, "metadata", "metadata", "metadata"},
		"the worktree abandoned": {func(r benchRepo, _, worktree string) { r.Git("worktree", "remove", "--force", worktree) }, "gone", "gone", moved},
		"the worktree merged": {func(r benchRepo, _, worktree string) {
			r.commit("untracked", "first")
			r.Git("worktree", "remove", "--force", worktree)
		}, "gone", "gone", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newBenchRepo(t)
			item, run := r.started()
			r.writeAt(run.text("worktree"), "untracked", "first")
			r.closeItem(item, "satisfied", "--evidence", r.ok("work checkpoint", item, "--", "true").text("id"))
			tables := []string{"managed_work_runs", "managed_work_checkpoints", "intent_closure_receipts"}
			before := r.rows(tables...)
			c.change(r, item, run.text("worktree"))
			shown := r.ok("work show", item)
			r.wantLabel(shown.at("runs.0"), c.run)
			r.wantLabel(shown.at("checkpoints.0"), c.checkpoint)
			r.wantLabel(shown.at("closures.0"), c.closure)
			if r.ok("export"); r.rows(tables...) != before {
				t.Error("a row changed")
			}
		})
	}
}

// server writes down its port and the pids of itself and a child that is in its group, but is no longer its child.
const server = `(sleep 600 & echo $! >pids.new); echo $$ $REVERIFY_PORT_WEB_1 >>pids.new; mv pids.new pids; exec sleep 600`

func awaitFile(t *testing.T, name string) string {
	for t.Context().Err() == nil {
		if data, err := os.ReadFile(name); err == nil {
			return string(data)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return ""
}

func isRunning(t *testing.T, pid int) bool {
	out, err := exec.Command("ps", "-o", "stat=", "-p", fmt.Sprint(pid)).Output()
	if _, ran := err.(*exec.ExitError); err != nil && !ran { //nolint:errorlint // it is never wrapped
		t.Fatal(err)
	}
	return len(out) > 0 && !strings.Contains(string(out), "Z")
}

func TestStopSignalsOnlyItsOwnProcess(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ spoil, reason string }{
		"all match":   {"", ""},
		"start time":  {"process_start = process_start || '0'", "start time"},
		"owner token": {"owner_token = 'another'", "token"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newBenchRepo(t)
			item, run := r.started("--port", "web-1", "--", "sh", "-c", server)
			var orphan, leader int
			var port string
			_, err := fmt.Sscan(awaitFile(t, filepath.Join(run.text("worktree"), "pids")), &orphan, &leader, &port)
			r.must(err)
			handle, _ := os.FindProcess(orphan)
			t.Cleanup(func() { _ = handle.Kill() })
			if port != run.text("ports.web-1") {
				t.Errorf("it was given port %s, and %s is reserved", port, run.text("ports"))
			}
			r.refused("already has a live run", "work start", item)

			wantState := "stopped"
			if c.spoil != "" {
				r.query("UPDATE managed_work_runs SET " + c.spoil)
				wantState = "disconnected"
			}
			r.wantLabel(r.ok("work show", item).at("runs.0"), c.reason)
			stopped := r.ok("work stop", item)
			r.wantLabel(stopped, c.reason)
			if spared := c.spoil != ""; stopped.text("state") != wantState || isRunning(t, leader) != spared || isRunning(t, orphan) != spared {
				t.Errorf("the run is %s; running: leader %v, orphan %v", stopped.text("state"), isRunning(t, leader), isRunning(t, orphan))
			}
			if _, err := os.Stat(run.text("worktree")); err != nil || r.rows("managed_work_port_reservations") != "" {
				t.Errorf("the worktree should stay and the ports go: %v", err)
			}
			r.refused("no live run", "work stop", item)
			r.ok("work start", item)
			r.ok("export")
		})
	}
}

func TestStart(t *testing.T) {
	r := newBenchRepo(t)
	item := r.ok("work add", "A goal").text("id")
	r.refused("outside the checkout", "work start", item, "--worktree", r.Path("inner"))
	r.refused("letters, digits", "work start", item, "--port", "a=b")
	r.refused("share REVERIFY_PORT_A_B", "work start", item, "--port", "a-b", "--port", "A_B")
	r.refused("not on the PATH", "work start", item, "--", "no-such-program")
	if made := r.Git("worktree", "list"); strings.Contains(made, item) {
		t.Errorf("a refusal left %s", made)
	}
	r.refused("the run is over", "work start", item, "--", "./no-such-program")
	run := r.ok("work start", item, "--worktree", filepath.Join(t.TempDir(), "my work"), "--", "true")
	for r.ok("work show", item).text("runs.1.stale") == "false" {
		time.Sleep(5 * time.Millisecond)
	}
	if r.wantLabel(r.ok("work stop", item), "process has ended"); filepath.Base(run.text("worktree")) != "my work" || r.Git("status", "--porcelain") != "" {
		t.Errorf("got %v, or the checkout changed", run)
	}
}

func TestCheckpoints(t *testing.T) {
	r := newBenchRepo(t)
	r.refused("no run to check", "work checkpoint", r.ok("work add", "Never started").text("id"), "--", "true")
	item, _ := r.started()

	failed, said := r.exits(1, "work checkpoint", item, "--", "sh", "-c", "echo out; touch made; exit 3")
	if failed.text("exit_code") != "3" || failed.text("files_changed") != "true" || !strings.Contains(said, "files changed") ||
		failed.text("stdout_sha256") != fmt.Sprintf("%x", sha256.Sum256([]byte("out\n"))) {
		t.Errorf("got %v and %q", failed, said)
	}
	r.wantLabel(failed, "change identity")
	if slow, _ := r.exits(1, "work checkpoint", item, "--timeout", "20ms", "--", "sleep", "600"); slow.text("timed_out") != "true" {
		t.Errorf("got %v", slow)
	}
	r.refused("nothing was recorded", "work checkpoint", item, "--", "no-such-program")

	passed := r.ok("work checkpoint", item, "--", "reverify", "run", "--", "printf", `1..1\nok 1 - a\n`)
	if passed.text("sequence") != "3" || r.ok("work show", item).text("state") != "open" {
		t.Errorf("got %v; and a passing check must not close the item", passed)
	}
	if cited := r.closeItem(item, "satisfied", "--evidence", passed.text("receipt_id")); cited.text("evidence.0.kind") != "receipt" {
		t.Errorf("got %v", cited)
	}
}

func TestClosures(t *testing.T) {
	r := newBenchRepo(t)
	r.Do(`{"op": "record", "id": "r1", "stages": "PPU"}`)
	item := r.ok("work add", "A goal").text("id")
	for why, spoiled := range map[string][]string{
		"--disposition":   {"--disposition", "done"},
		"2001 characters": {"--reason", strings.Repeat("é", 2001)},
		"--by":            {"--by", " "},
		"--evidence":      {"--evidence", "checkpoint-0"},
		"no transcript":   {"--transcript", "unknown"},
	} {
		r.refused(why, "work close", append([]string{item, "--disposition", "waived", "--reason", "r", "--by", "test"}, spoiled...)...)
	}
	r.refused("no work item", "work show", "work-0")
	if r.rows("intent_closure_receipts") != "" {
		t.Error("a refused closure was stored")
	}
	closure := r.closeItem(item, "partially_satisfied", "--evidence", "r1", "--reason", strings.Repeat("é", 2000))
	r.ok("work edit", item, "--goal", "A goal")
	if shown := r.ok("work show", item); closure.text("evidence.0.kind") != "record" || shown.text("state") != "closed" || shown.text("version") != "1" {
		t.Errorf("got %v", shown)
	}
	r.writeAt(r.Root, "untracked", "x")
	r.wantLabel(r.ok("work show", item).at("closures.0"), "change identity")
}

func TestWorkbenchPrintsNoEscapeSequence(t *testing.T) {
	r := newBenchRepo(t)
	const text = "a\x1b[2J\u009b\u202eb"
	item, _ := r.started()
	r.ok("work edit", item, "--goal", text, "--criterion", text)
	r.ok("work checkpoint", item, "--", "true", text)
	r.closeItem(item, "waived", "--reason", text, "--by", text)
	r.ok("perf record", text, "--size", text+"="+r.Root)
	r.writeAt(r.transcript("t", 1, text), "u.jsonl", `{"type":"user","sessionId":"\u001b[2J","timestamp":"2020-01-01T00:00:00Z"}`)
	r.ok("transcripts index", r.Root+".transcripts")
	for _, args := range [][]string{{"work", "list"}, {"work", "show", item}, {"work", "show", text}, {"perf", "list"}, {"transcripts", "list"},
		{"transcripts", "search", "a"}, {"transcripts", "plan", "--max-age-days", "0"}} {
		if got := reverify(t, append(args, "--repo", r.Root)...); strings.ContainsAny(got.stdout+got.stderr, "\x1b\u009b\u202e") ||
			!strings.Contains(got.stdout+got.stderr, "[2J") {
			t.Errorf("%v printed %q", args, got.stdout+got.stderr)
		}
	}
}
