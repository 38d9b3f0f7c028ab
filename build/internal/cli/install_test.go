package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/build/internal/catalogtest"
)

func TestInstallLifecycle(t *testing.T) {
	r, target := catalogtest.New(t), filepath.Join(t.TempDir(), "my app")
	run := func(exit int, mention, command string) {
		t.Helper()
		got := reverify(t, append(strings.Fields(command), "--repo", r.Root, "--target", target)...)
		if got.exit != exit || !strings.Contains(got.stdout+got.stderr, mention) {
			t.Fatalf("%s: got %+v, want exit %d and %q", command, got, exit, mention)
		}
	}
	run(0, "No recipe is installed", "status")
	run(2, "must be one of generic, claude-code", "install summarize-log --agent vim")
	run(2, "which has draft-notice, summarize-log", "install summarise --agent codex")
	run(0, "create    .claude/skills/summarize-log/SKILL.md", "install summarize-log --agent claude-code --dry-run")
	run(1, "INVALID_MANIFEST", "remove summarize-log")
	if _, err := os.Stat(target); err == nil {
		t.Fatal("the target was created by a command that was to write nothing")
	}

	run(0, "type /summarize-log in Claude Code", "install summarize-log --agent claude-code")
	run(0, "summarize-log: healthy (claude-code, version 1.0.0, 6 files)", "status")
	run(1, `"code": "CONFLICT"`, "install summarize-log --agent codex --json")
	run(0, `"requires_force": true`, "install summarize-log --agent codex --json --dry-run")

	r.Do(`{"op": "replace", "path": "recipes/summarize-log/recipe.yml", "old": "version: 1.0.0", "new": "version: 1.1.0"}`)
	run(0, "the catalog has newer content (version 1.1.0)", "status")
	if err := os.WriteFile(filepath.Join(target, ".claude/skills/summarize-log/checklist.md"), []byte("edited"), 0o644); err != nil {
		t.Fatal(err)
	}
	run(1, "modified .claude/skills/summarize-log/checklist.md", "status")
	run(1, "MODIFIED_FILE", "update summarize-log")
	run(0, "needs --force", "remove summarize-log --dry-run")
	run(0, "Updated summarize-log 1.1.0", "update summarize-log --force")
	run(0, "retire    .claude/skills/summarize-log/SKILL.md", "install summarize-log --agent opencode --force")
	run(0, `"status": "healthy"`, "status --json")

	r.Do(`{"op": "delete", "path": "recipes"}`)
	run(0, "Removed summarize-log", "remove summarize-log")
	if left, err := os.ReadDir(target); err != nil || len(left) > 0 {
		t.Errorf("the target still holds %v (%v)", left, err)
	}
}
