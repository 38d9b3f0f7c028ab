package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	tt "github.com/reverify-dev/reverify/build/internal/workbench/transcript/transcripttest"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/mask"
)

var at = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

var claudeCode = tt.ClaudeCode("session-a", "user", at, "Why is the RÉSUMÉ empty? GITHUB_TOKEN=hidden") +
	tt.ClaudeCode("session-a", "assistant", at, append(tt.Block("thinking", "thinking", "hidden"), tt.Block("text", "text", "It was cut.")...)) +
	tt.ClaudeCode("session-a", "user", at, tt.Block("tool_result", "content", "hidden")) +
	tt.ClaudeCode("session-a", "user", at, "<bash-stdout>hidden</bash-stdout>") +
	`{"type":"summary","summary":"hidden"}` + "\n" + `{"type":"next-year","message":"hidden"}` + "\n\n"

var codex = tt.Codex("session_meta", at, map[string]any{"id": "session-b", "instructions": "hidden"}) +
	tt.CodexMessage("developer", at, "hidden") + tt.CodexMessage("user", at, "合計を直して") +
	tt.Codex("event_msg", at, map[string]any{"type": "user_message", "message": "hidden"}) +
	tt.Codex("response_item", at, map[string]any{"type": "reasoning", "role": "assistant", "content": tt.Block("text", "text", "hidden")}) +
	tt.Codex("response_item", at, map[string]any{"type": "function_call_output", "output": "hidden"}) +
	tt.CodexMessage("assistant", at, "Done.")

type fixture struct {
	testing.TB
	Archive
	dir string
}

func newFixture(t testing.TB) fixture {
	l, err := ledger.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	return fixture{t, Archive{l, &mask.Masker{}}, t.TempDir()}
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) write(name, text string) {
	name = filepath.Join(f.dir, name)
	if isCompressed(name) {
		text = string(zstd.EncodeTo(nil, []byte(text)))
	}
	f.must(os.MkdirAll(filepath.Dir(name), 0o755))
	f.must(os.WriteFile(name, []byte(text), 0o644))
}

func (f fixture) index() *Indexing {
	f.Helper()
	done, err := f.Index(f.Context(), f.dir, func(int) {})
	f.must(err)
	return done
}

// kept is every message, in order.
func (f fixture) kept() (text string) {
	f.must(f.Ledger.Read(func(tx ledger.Tx) error {
		return tx.QueryRow(`SELECT coalesce(group_concat(text, '|' ORDER BY session_id, sequence), '') FROM session_messages`).Scan(&text)
	}))
	return text
}

const (
	keptOfClaudeCode = "Why is the RÉSUMÉ empty? <redacted>|It was cut."
	keptOfCodex      = "合計を直して|Done."
)

func TestKeepsOnlyWhatWasVisible(t *testing.T) {
	f := newFixture(t)
	f.write("a b/a.jsonl", claudeCode+"not JSON\n"+`{"type":"user","mess`)
	f.write("2026/rollout-b.jsonl.zst", codex)
	f.write("other.jsonl", `{"level":"info"}`+"\n")
	f.write("notes.txt", claudeCode)
	done := f.index()
	if got := f.kept(); got != keptOfClaudeCode+"|"+keptOfCodex {
		t.Errorf("kept %q", got)
	}
	if done.Indexed != 2 || done.Ignored != 1 || done.UnknownLines != 2 || done.TornLines != 2 {
		t.Errorf("got %+v", done)
	}
	for text, want := range map[string]int{"résumé": 1, "re\u0301sume\u0301": 1, "合計": 1, "e": 2, "%": 0, `" OR *`: 0, "hidden": 0} {
		if hits, more, err := f.Search(text, 2); err != nil || len(hits) != want || more {
			t.Errorf("searching for %q gives %v, %v, %v", text, hits, more, err)
		}
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(codex)
	for _, text := range []string{"\ufeff" + codex, strings.ReplaceAll(codex, "\n", "\r\n"), strings.TrimSpace(codex), utf16,
		strings.ReplaceAll(codex, "T00:00:00Z", " 01:00:00+0100")} {
		f := newFixture(t)
		f.write("B.JSONL", text)
		if done := f.index(); f.kept() != keptOfCodex || done.TornLines != 0 {
			t.Errorf("%.20q: kept %q", text, f.kept())
		}
		if sessions, err := f.List(); err != nil || sessions[0].LastAt != ledger.Stamp(at) {
			t.Errorf("%.20q: got %+v, %v", text, sessions, err)
		}
	}
}

func TestFollowsAFileThatChanges(t *testing.T) {
	f := newFixture(t)
	more := tt.CodexMessage("user", at, "More.")
	for _, step := range []struct {
		name, text string
		added      int
		kept       string
	}{
		{"b.jsonl", codex + more[:30], 2, keptOfCodex},
		{"b.jsonl", codex + more, 1, keptOfCodex + "|More."},
		{"b.jsonl", codex + more, 0, keptOfCodex + "|More."},
		{"b.jsonl", strings.Replace(codex, "Done.", "Gone.", 1) + more + more, 4, "合計を直して|Gone.|More.|More."},
		{"archived/b.jsonl.zst", codex, 2, keptOfCodex},
	} {
		f.must(os.RemoveAll(f.dir))
		f.write(step.name, step.text)
		if done := f.index(); done.Messages != step.added || f.kept() != step.kept {
			t.Fatalf("added %d and kept %q; want %d and %q", done.Messages, f.kept(), step.added, step.kept)
		}
	}
	if sessions, err := f.List(); err != nil || len(sessions) != 1 || sessions[0].ID != "session-b" || sessions[0].Messages != 2 {
		t.Errorf("got %+v, %v", sessions, err)
	}
}

func TestASubagentDoesNotReplaceItsParent(t *testing.T) {
	f := newFixture(t)
	f.write("session-a.jsonl", claudeCode)
	f.write("session-a/subagents/agent.jsonl", tt.ClaudeCode("session-a", "user", at, "A task."))
	if f.index(); f.kept() != keptOfClaudeCode+"|A task." {
		t.Errorf("kept %q", f.kept())
	}
}

func TestARemovedTranscriptReturnsOnlyIfItChanges(t *testing.T) {
	f := newFixture(t)
	f.write("b.jsonl", codex)
	f.index()
	plan, err := f.Plan(journal.Retention{MaxBytes: new(int64(0))})
	f.must(err)
	_, err = f.Apply(plan.ID, journal.Retention{})
	f.must(err)
	for _, name := range []string{"unread.txt", "b.jsonl", "copy.jsonl.zst"} {
		f.write(name, codex)
		if done := f.index(); f.kept() != "" || done.Indexed != 0 {
			t.Errorf("after writing %s it is back", name)
		}
	}
	f.write("b.jsonl", codex+tt.CodexMessage("user", at, "More."))
	if f.index(); f.kept() != keptOfCodex+"|More." {
		t.Errorf("kept %q", f.kept())
	}
}

func TestBounds(t *testing.T) {
	f := newFixture(t)
	f.write("a.jsonl.zst", strings.Repeat("x", maxLineBytes+1<<20)+"\n"+strings.Repeat("[", 1<<20)+"\n"+
		tt.ClaudeCode("session-a", "user", at, strings.Repeat("é", 1<<18)))
	done := f.index()
	if kept := f.kept(); done.OversizedLines != 1 || done.TornLines != 1 || len(kept) > maxMessageBytes || !strings.HasSuffix(kept, "é…") {
		t.Errorf("got %+v and %d bytes", done, len(kept))
	}
}

func TestAFailedRefreshLeavesTheLastOne(t *testing.T) {
	f := newFixture(t)
	f.write("b.jsonl.zst", codex)
	f.index()
	f.must(os.WriteFile(filepath.Join(f.dir, "b.jsonl.zst"), []byte("not zstd"), 0o644))
	f.write("c.jsonl", claudeCode)
	if done := f.index(); len(done.Unreadable) != 1 || f.kept() != keptOfClaudeCode+"|"+keptOfCodex {
		t.Errorf("got %+v and kept %q", done, f.kept())
	}
}

// Text is kept only from a line that is JSON, only in a person's or the agent's name, and always as UTF-8.
func FuzzLine(f *testing.F) {
	for text := range strings.Lines(claudeCode + codex) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e := parseLine(data)
		if e.text != "" && (e.kind != known || e.provider == "" || e.role != "user" && e.role != "assistant" || !utf8.ValidString(e.text)) {
			t.Fatalf("got %+v", e)
		}
	})
}

func BenchmarkIndex(b *testing.B) {
	const size = 32e6
	dir := b.TempDir()
	if err := tt.Generate(dir, size, 1); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(size)
	for b.Loop() {
		f := newFixture(b)
		f.dir = dir
		f.index()
	}
}
