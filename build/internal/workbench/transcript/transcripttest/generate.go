// Package transcripttest makes up transcripts for tests and benchmarks, so that
// none of them has to read a real one.
package transcripttest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// ClaudeCode is a line of a Claude Code transcript. Content is a string or a list of blocks.
func ClaudeCode(session, role string, at time.Time, content any) string {
	return line(map[string]any{"type": role, "uuid": fmt.Sprint(session, at.UnixNano()), "sessionId": session, "timestamp": at,
		"message": map[string]any{"role": role, "content": content}})
}

// Codex is a line of a Codex transcript.
func Codex(kind string, at time.Time, payload map[string]any) string {
	return line(map[string]any{"timestamp": at, "type": kind, "payload": payload})
}

// CodexMessage is a line of a Codex transcript that holds a visible message.
func CodexMessage(role string, at time.Time, text string) string {
	kind := "output_text"
	if role == "user" {
		kind = "input_text"
	}
	return Codex("response_item", at, map[string]any{"type": "message", "role": role, "content": Block(kind, "text", text)})
}

// Block is a message's content of one block.
func Block(kind, key, text string) []map[string]string {
	return []map[string]string{{"type": kind, key: text}}
}

func line(value any) string {
	data, _ := json.Marshal(value) // it holds only strings and times
	return string(data) + "\n"
}

// Generate writes at least size bytes of transcripts into dir, the same for the
// same seed. They alternate between the two formats, in files of up to 8 MB.
// About a fifth of the text is visible; the rest is reasoning and tool output.
func Generate(dir string, size int64, seed uint64) error {
	g := generator{rand.New(rand.NewPCG(seed, 0)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	for n := 0; size > 0; n++ {
		written, err := g.file(filepath.Join(dir, fmt.Sprintf("project-%d", n%8)), n, min(size, 1+g.Int64N(8e6)))
		if err != nil {
			return err
		}
		size -= written
	}
	return nil
}

type generator struct {
	*rand.Rand
	at time.Time
}

func (g *generator) file(dir string, number int, size int64) (written int64, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return 0, err
	}
	session := fmt.Sprintf("%016x", g.Uint64())
	file, err := os.Create(filepath.Join(dir, session+".jsonl"))
	if err != nil {
		return 0, err
	}
	out, turn := bufio.NewWriter(file), g.claudeCodeTurn
	if number%2 == 1 {
		turn = g.codexTurn
		_, _ = out.WriteString(Codex("session_meta", g.at, map[string]any{"id": session})) // Flush reports any error
	}
	for written < size && err == nil {
		g.at = g.at.Add(time.Minute)
		var n int
		n, err = out.WriteString(turn(session))
		written += int64(n)
	}
	return written, errors.Join(out.Flush(), file.Close())
}

func (g *generator) claudeCodeTurn(session string) string {
	return ClaudeCode(session, "user", g.at, g.text(100)) +
		ClaudeCode(session, "assistant", g.at, Block("thinking", "thinking", g.text(400))) +
		ClaudeCode(session, "user", g.at, Block("tool_result", "content", g.text(1600))) +
		ClaudeCode(session, "assistant", g.at, Block("text", "text", g.text(400)))
}

func (g *generator) codexTurn(string) string {
	return CodexMessage("user", g.at, g.text(100)) +
		Codex("response_item", g.at, map[string]any{"type": "reasoning", "summary": Block("summary_text", "text", g.text(400))}) +
		Codex("response_item", g.at, map[string]any{"type": "function_call_output", "output": g.text(1600)}) +
		CodexMessage("assistant", g.at, g.text(400))
}

var words = strings.Split(`the test fails because basket total is rounded before tax so I will read and change`+
	` src/basket.go:41 return err if := "quoted" résumé 合計 `+"\n", " ")

func (g *generator) text(most int) string {
	var text strings.Builder
	for range 1 + g.IntN(most) {
		text.WriteString(words[g.IntN(len(words))])
		text.WriteByte(' ')
	}
	return text.String()
}
