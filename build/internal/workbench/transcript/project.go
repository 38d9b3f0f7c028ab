package transcript

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/mask"
)

const (
	maxMessageBytes = 16 << 10
	maxTitleBytes   = 100
	maxIDBytes      = 100
)

// projector brings one file's rows up to date, inside one transaction.
type projector struct {
	source
	masker *mask.Masker
	tx     ledger.Tx
	insert *sql.Stmt

	summary Session
	changed bool
	added   int
	lines   [oversized + 1]int
}

func (p *projector) project(ctx context.Context, tx ledger.Tx) (err error) {
	p.tx = tx
	// The row is read again here, since another indexer may have just written it.
	var old source
	if _, err := ledger.Find(tx.QueryRow(selectSources+` WHERE path = ?`, p.path), old.columns()...); err != nil {
		return err
	}
	if err := tx.Exec(`SAVEPOINT untouched`); err != nil {
		return err
	}
	text, err := p.open(old)
	if err != nil {
		return err
	}
	defer text.close()
	if p.insert, err = tx.Prepare(`INSERT INTO session_messages VALUES (?, ?, ?, ?, ?)`); err != nil {
		return err
	}
	defer p.insert.Close()
	if err := p.readAll(ctx, text); err != nil {
		return err
	}
	p.consumed, p.sha256 = text.consumed, text.hash()
	p.changed = p.sha256 != old.sha256
	return p.finish(old.session == "")
}

// open starts after what was read before if the file has only grown, and else starts over.
func (p *projector) open(old source) (*stream, error) {
	text, err := openStream(p.path)
	if p.session = old.session; err != nil || p.session == "" {
		return text, err
	}
	resumed := text.resume(old.consumed, old.sha256)
	s := &p.summary
	if resumed {
		err = p.tx.QueryRow(`SELECT provider, title, last_at, messages, bytes FROM sessions WHERE id = ?`, p.session).
			Scan(&s.Provider, &s.Title, &s.lastAt, &s.Messages, &s.Bytes)
	} else {
		err = p.tx.Exec(`DELETE FROM session_messages WHERE session_id = ?`, p.session)
	}
	if err == nil && resumed {
		return text, nil
	}
	if text.close(); err != nil {
		return nil, err
	}
	return openStream(p.path)
}

func (p *projector) readAll(ctx context.Context, text *stream) error {
	for ctx.Err() == nil {
		e, err := text.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if p.lines[e.kind]++; e.kind == unfinished {
			return nil
		}
		if err := p.take(e); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (p *projector) take(e entry) error {
	if e.provider == "" {
		return nil
	}
	s := &p.summary
	s.Provider = cmp.Or(s.Provider, e.provider)
	if p.session == "" {
		if err := p.claim(e.session); err != nil {
			return err
		}
	}
	at := ""
	if !e.at.IsZero() {
		at, s.lastAt = ledger.Stamp(e.at), max(s.lastAt, e.at.UnixMilli())
	}
	if e.text == "" {
		return nil
	}
	text := p.masker.Within(e.text, maxMessageBytes)
	if s.Title == "" {
		s.Title = p.masker.Within(strings.Join(strings.Fields(text), " "), maxTitleBytes)
	}
	s.Messages, s.Bytes, p.added = s.Messages+1, s.Bytes+int64(len(text)), p.added+1
	_, err := p.insert.Exec(p.session, s.Messages, e.role, at, text)
	return err
}

// claim gives a new file its session. If the id belongs to a file that has
// gone, this is that transcript, moved or compressed, and it keeps its pins.
func (p *projector) claim(id string) error {
	base, _, _ := strings.Cut(filepath.Base(p.path), ".")
	p.session = p.masker.Within(cmp.Or(id, base, "transcript"), maxIDBytes)
	var holder string
	taken, err := ledger.Find(p.tx.QueryRow(`SELECT path FROM session_files WHERE session_id = ?`, p.session), &holder)
	if err != nil {
		return err
	}
	if taken {
		if _, err := os.Lstat(holder); errors.Is(err, fs.ErrNotExist) && stem(holder) == stem(p.path) {
			return errors.Join(p.tx.Exec(`DELETE FROM session_files WHERE path = ?`, holder),
				p.tx.Exec(`DELETE FROM session_messages WHERE session_id = ?`, p.session))
		}
		p.session = fmt.Sprintf("%s-%.4x", p.session, sha256.Sum256([]byte(p.path)))
	}
	return p.tx.Exec(`INSERT INTO sessions VALUES (?, '', '', 0, 0, 0)`, p.session)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), ".zst") }

// finish drops a new session again if retention has removed this very content.
func (p *projector) finish(isNew bool) error {
	if isNew {
		if err := p.tx.QueryRow(`SELECT count(*) > 0 FROM session_files WHERE removed AND sha256 = ?`, p.sha256).Scan(&p.removed); err != nil {
			return err
		}
	}
	if p.removed {
		p.session, p.added = "", 0
		if err := p.tx.Exec(`ROLLBACK TO untouched`); err != nil {
			return err
		}
	}
	s := p.summary
	lastAt := cmp.Or(s.lastAt, time.Duration(p.modified).Milliseconds())
	if err := p.tx.Exec(`UPDATE sessions SET provider = coalesce(nullif(?, ''), provider), title = ?, last_at = ?, messages = ?, bytes = ?
		WHERE id = ?`, s.Provider, s.Title, lastAt, s.Messages, s.Bytes, p.session); err != nil {
		return err
	}
	return p.save(p.tx)
}
