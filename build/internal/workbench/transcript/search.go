package transcript

import (
	"os"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/journal"
)

// Session is one transcript's projection. Its Label is that of its pin.
type Session struct {
	ID        string `json:"id"`
	Provider  string `json:"provider"`
	Title     string `json:"title"` // the opening of its first message
	Path      string `json:"path"`
	LastAt    string `json:"last_at"`
	Messages  int    `json:"messages"`
	Bytes     int64  `json:"bytes"` // of the messages kept
	Pinned    bool   `json:"pinned"`
	PinReason string `json:"pin_reason,omitempty"`
	journal.Label

	lastAt int64
}

// List returns every session, the latest first.
func (a Archive) List() (sessions []Session, err error) {
	err = a.Ledger.Read(func(tx ledger.Tx) error {
		sessions, err = ledger.All(tx, func(s *Session) []any {
			return []any{&s.ID, &s.Provider, &s.Title, &s.Path, &s.lastAt, &s.Messages, &s.Bytes, &s.Pinned, &s.PinReason}
		}, `SELECT id, provider, title, path, last_at, messages, bytes, reason IS NOT NULL, coalesce(reason, '')
			FROM sessions JOIN session_files f ON f.session_id = id LEFT JOIN session_retention_pins p ON p.session_id = id
			ORDER BY last_at DESC, id`)
		return err
	})
	for i := range sessions {
		s := &sessions[i]
		if s.LastAt = ledger.Stamp(time.UnixMilli(s.lastAt)); s.Pinned {
			_, missing := os.Stat(s.Path)
			s.Label = journal.PinLabel(missing == nil)
		}
	}
	return sessions, err
}

// Resolve returns the id of the one session whose id is, or starts with, the given text.
func Resolve(tx ledger.Tx, id string) (string, error) {
	ids, err := ledger.All(tx, func(id *string) []any { return []any{id} },
		`SELECT id FROM sessions WHERE id = ?1 OR length(?1) >= 8 AND instr(id, ?1) = 1 ORDER BY id LIMIT 2`, id)
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", ledger.Refuse(`no transcript has the id %q; "reverify transcripts list" shows those that are indexed`, id)
	case len(ids) > 1 && ids[0] != id:
		return "", ledger.Refuse("more than one transcript's id starts with %q; give more of it", id)
	}
	return ids[0], nil
}

// Hit is a message that holds the text searched for.
type Hit struct {
	Transcript string `json:"transcript"`
	Sequence   int    `json:"sequence"`
	Role       string `json:"role"`
	At         string `json:"at"`
	Excerpt    string `json:"excerpt"`
}

// Search finds text as it is written, in any case and script, the latest
// transcript first. It reports whether more than limit messages hold it.
func (a Archive) Search(text string, limit int) (hits []Hit, more bool, err error) {
	hits, text = []Hit{}, fold(norm.NFC.String(text))
	err = a.Ledger.Read(func(tx ledger.Tx) error {
		// CROSS JOIN fixes the order of the loops, so that no message has to be sorted.
		rows, err := tx.Query(`SELECT id, sequence, role, at, text
			FROM (SELECT id FROM sessions ORDER BY last_at DESC, id LIMIT -1) CROSS JOIN session_messages ON session_id = id`)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var hit Hit
			var message string
			if err := rows.Scan(&hit.Transcript, &hit.Sequence, &hit.Role, &hit.At, &message); err != nil {
				return err
			}
			message = norm.NFC.String(message)
			before, _, found := strings.Cut(fold(message), text)
			if more = found && len(hits) == limit; more {
				break
			} else if found {
				hit.Excerpt = excerpt(message, utf8.RuneCountInString(before), utf8.RuneCountInString(text))
				hits = append(hits, hit)
			}
		}
		return rows.Err()
	})
	return hits, more, err
}

// fold maps character to character, so that a place in the result is one in the text.
func fold(text string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, text)
}

func excerpt(message string, at, length int) string {
	const context = 60
	runes := []rune(message)
	start, end := max(0, at-context), min(len(runes), at+length+context)
	text := strings.Join(strings.Fields(string(runes[start:end])), " ")
	if start > 0 {
		text = "…" + text
	}
	if end < len(runes) {
		text += "…"
	}
	return text
}
