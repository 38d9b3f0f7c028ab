// Package transcript keeps a searchable projection of the JSONL transcripts of
// Claude Code and Codex, and decides how long to keep it.
//
// The transcripts belong to the agents that wrote them. They are only ever
// opened for reading, and retention removes rows, never files.
package transcript

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/mask"
)

// Archive is the transcripts' part of the ledger.
type Archive struct {
	Ledger *ledger.Ledger
	Masker *mask.Masker
}

// Indexing is what one pass over a folder did.
type Indexing struct {
	Files     int `json:"files"`
	Indexed   int `json:"indexed"`   // new or changed
	Unchanged int `json:"unchanged"` // those that retention removed included
	Ignored   int `json:"ignored"`   // JSONL, but no transcript
	Messages  int `json:"messages"`  // added in this pass
	// Lines that were passed over in this pass.
	UnknownLines   int `json:"unknown_lines"`
	TornLines      int `json:"torn_lines"`
	OversizedLines int `json:"oversized_lines"`
	// Unreadable names each file or folder that was left as it was, and why.
	Unreadable []string `json:"unreadable"`
}

// source is a row of session_files.
type source struct {
	path           string
	size, modified int64
	consumed       int64
	sha256         string
	session        string
	removed        bool
}

const selectSources = `SELECT path, size, modified, consumed, sha256, coalesce(session_id, ''), removed FROM session_files`

func (s *source) columns() []any {
	return []any{&s.path, &s.size, &s.modified, &s.consumed, &s.sha256, &s.session, &s.removed}
}

func (s source) save(tx ledger.Tx) error {
	return tx.Exec(`INSERT OR REPLACE INTO session_files VALUES (?, ?, ?, ?, ?, nullif(?, ''), ?)`,
		s.path, s.size, s.modified, s.consumed, s.sha256, s.session, s.removed)
}

// Index brings the projection up to date with the transcripts below dir. Each
// file is one transaction, so an interruption loses only the file in hand.
func (a Archive) Index(ctx context.Context, dir string, progress func(files int)) (*Indexing, error) {
	top, err := filepath.Abs(dir)
	if err == nil {
		top, err = filepath.EvalSymlinks(top)
	}
	if info, statErr := os.Stat(top); err != nil || statErr != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s: no such folder", dir)
	}
	in := &indexer{Archive: a, ctx: ctx, progress: progress, seen: map[string]source{}, total: Indexing{Unreadable: []string{}}}
	if err := a.Ledger.Read(func(tx ledger.Tx) error {
		sources, err := ledger.All(tx, (*source).columns, selectSources)
		for _, s := range sources {
			in.seen[s.path] = s
		}
		return err
	}); err != nil {
		return nil, err
	}
	return &in.total, in.folder(top)
}

type indexer struct {
	Archive
	ctx      context.Context
	progress func(files int)
	seen     map[string]source
	total    Indexing
}

// folder follows no link, and takes files before folders: a subagent's
// transcript lies below its parent's and has the same id, which the parent should get.
func (in *indexer) folder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		in.total.Unreadable = append(in.total.Unreadable, err.Error())
	}
	for _, entry := range entries {
		name := strings.TrimSuffix(strings.ToLower(entry.Name()), ".zst")
		if !entry.Type().IsRegular() || !strings.HasSuffix(name, ".jsonl") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if err := in.file(path, entry); errors.As(err, new(unreadable)) {
			in.total.Unreadable = append(in.total.Unreadable, path+": "+err.Error())
		} else if err != nil {
			return err
		}
	}
	for _, entry := range entries {
		if entry.IsDir() {
			if err := in.folder(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *indexer) file(path string, entry fs.DirEntry) error {
	in.total.Files++
	in.progress(in.total.Files)
	info, err := entry.Info()
	if err != nil {
		return unreadable{err}
	}
	if old, ok := in.seen[path]; ok && old.size == info.Size() && old.modified == info.ModTime().UnixNano() {
		in.total.Unchanged++
		return nil
	}
	p := &projector{masker: in.Masker, source: source{path: path, size: info.Size(), modified: info.ModTime().UnixNano()}}
	if err := in.Ledger.Write(func(tx ledger.Tx) error { return p.project(in.ctx, tx) }); err != nil {
		return err
	}
	switch {
	case p.removed || !p.changed && p.session != "":
		in.total.Unchanged++
	case p.session == "":
		in.total.Ignored++
	default:
		in.total.Indexed++
	}
	in.total.Messages += p.added
	in.total.UnknownLines += p.lines[unknown]
	in.total.TornLines += p.lines[torn] + p.lines[unfinished]
	in.total.OversizedLines += p.lines[oversized]
	return nil
}
