package transcript

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// line is all that is read of a line in either vendor's format. Reasoning and
// tool output have no field here, so they are never even decoded.
type line struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`

	// Claude Code
	SessionID string `json:"sessionId"`
	IsMeta    bool   `json:"isMeta"`
	Message   struct {
		Content content `json:"content"`
	} `json:"message"`

	// Codex
	Payload struct {
		Type    string  `json:"type"`
		ID      string  `json:"id"`
		Role    string  `json:"role"`
		Channel string  `json:"channel"`
		Content content `json:"content"`
	} `json:"payload"`
}

// content is the visible text of a message, which is a string or a list of blocks.
type content []string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{""}
		return json.Unmarshal(data, &(*c)[0])
	}
	// Each block costs memory, however little it holds, so the rest are dropped.
	var blocks [256]struct{ Type, Text string }
	_ = json.Unmarshal(data, &blocks) // a block of another shape holds no text
	for _, block := range blocks {
		if block.Type == "text" || block.Type == "input_text" || block.Type == "output_text" {
			*c = append(*c, block.Text)
		}
	}
	return nil
}

// injected are the openings of text that an agent adds in the user's name:
// the output of a shell command, or instructions that the user never sees.
var injected = []string{"<bash-stdout>", "<bash-stderr>", "<local-command-stdout>", "<local-command-stderr>", "<system-reminder>",
	"<user_shell_command>", "<environment_context>", "<user_instructions>", "# AGENTS.md instructions"}

func (c content) visible() string {
	return strings.Join(slices.DeleteFunc(c, func(text string) bool {
		text = strings.TrimSpace(text)
		return text == "" || slices.ContainsFunc(injected, func(opening string) bool { return strings.HasPrefix(text, opening) })
	}), "\n")
}

// entry is what a line means.
type entry struct {
	kind     lineKind
	provider string // set by a line that only a transcript would have
	session  string
	at       time.Time
	role     string
	text     string // empty if there is nothing to keep
}

type lineKind int

const (
	known      lineKind = iota
	unknown             // JSON, but of no type that is known here
	torn                // not JSON
	unfinished          // torn, and the last: it has no line feed
	oversized
)

// silentTypes are known, and hold nothing to keep. Codex's event_msg repeats its response_item.
var silentTypes = []string{"summary", "system", "progress", "attachment", "file-history-snapshot", "queue-operation",
	"event_msg", "turn_context", "compacted"}

func parseLine(data []byte) entry {
	var l line
	// A field of an unexpected type is left empty, and the others are still read.
	if _, broken := json.Unmarshal(data, &l).(*json.SyntaxError); broken { //nolint:errorlint // it is never wrapped
		return entry{kind: torn}
	}
	e := entry{at: parseTime(l.Timestamp)}
	switch {
	case l.Type == "user" || l.Type == "assistant":
		e.session, e.role = l.SessionID, l.Type
		if !l.IsMeta {
			e.text = l.Message.Content.visible()
		}
		if e.session != "" || e.text != "" {
			e.provider = "claude-code"
		}
	case l.Type == "session_meta":
		e.provider, e.session = "codex", l.Payload.ID
	case l.Type == "response_item":
		e.provider, e.role = "codex", l.Payload.Role
		if l.Payload.Type == "message" && (e.role == "user" || e.role == "assistant") && l.Payload.Channel != "analysis" {
			e.text = l.Payload.Content.visible()
		}
	case !slices.Contains(silentTypes, l.Type):
		return entry{kind: unknown}
	}
	return e
}

// parseTime gives the zero time for what it cannot read. No zone means UTC.
func parseTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return at
		}
	}
	return time.Time{}
}
