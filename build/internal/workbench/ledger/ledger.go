// Package ledger opens the workbench's SQLite file and runs transactions on it.
//
// The schema is the numbered files in migrations/. They only ever add, and one
// that has been released is never edited.
package ledger

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

//go:embed migrations/*.sql
var migrations embed.FS

// Ledger is an open database.
type Ledger struct {
	db *sql.DB
	// Dir is the folder that holds it, which only its owner can read.
	Dir string
}

// Open opens, creates or upgrades the ledger in a repository's common git directory.
func Open(commonDir string) (*Ledger, error) {
	l := &Ledger{Dir: filepath.Join(commonDir, "reverify")}
	if err := os.MkdirAll(l.Dir, 0o700); err != nil {
		return nil, err
	}
	// SQLite does not wait for a busy file when it changes the journal mode.
	unlock, err := l.Lock("open")
	if err != nil {
		return nil, err
	}
	defer unlock()
	name := filepath.Join(l.Dir, "workbench.db")
	if err := l.open(name); err != nil {
		if l.db != nil {
			l.db.Close()
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l, nil
}

func (l *Ledger) open(name string) error {
	// SQLite would let everyone read a new file. Its other files take this one's mode.
	if file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if info, statErr := os.Stat(name); statErr != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(120000)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)"}
	var err error
	if l.db, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	l.db.SetMaxOpenConns(1)
	return l.migrate()
}

func (l *Ledger) migrate() error {
	steps, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	var version int
	if err := l.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return fmt.Errorf("%w; restore the file, or move it away to start an empty ledger", err)
	}
	if version > len(steps) || version < 0 {
		return Refuse("its schema is version %d, newer than the version %d that this program knows; use a newer reverify", version, len(steps))
	}
	if _, err := l.db.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	for ; version < len(steps); version++ {
		step, err := migrations.ReadFile(steps[version])
		if err != nil {
			return err
		}
		if err := l.Write(func(tx Tx) error {
			return tx.Exec(fmt.Sprintf("%s\nPRAGMA user_version = %d;", step, version+1))
		}); err != nil {
			return err
		}
	}
	return nil
}

// Close closes the database.
func (l *Ledger) Close() error { return l.db.Close() }

// Lock waits its turn for work that is too slow to do inside a transaction.
// The system releases the lock if the program is killed.
func (l *Ledger) Lock(name string) (unlock func(), err error) {
	lock := flock.New(filepath.Join(l.Dir, name+".lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// Write runs work as the only writer, and keeps all of it or none.
func (l *Ledger) Write(work func(Tx) error) error { return l.transact(false, work) }

// Read runs work on one consistent state of the ledger.
func (l *Ledger) Read(work func(Tx) error) error { return l.transact(true, work) }

func (l *Ledger) transact(readOnly bool, work func(Tx) error) error {
	tx, err := l.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: readOnly})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(Tx{tx}); err != nil {
		return err
	}
	return tx.Commit()
}
