package install

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
)

const journalName = "journal.json"

// journal is written, with the old and the new content beside it, before the
// first change. Each path's hash then tells how far a transaction has come.
type journal struct {
	SchemaVersion int    `json:"schema_version"`
	Recipe        string `json:"recipe"`
	Steps         []step `json:"steps"`

	dir string
}

// step is a change by its hashes, with "" for no file.
type step struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

func (j *journal) staged(i int, which string) string {
	return j.dir + "/" + strconv.Itoa(i) + "." + which
}

func (t Target) transact(ctx context.Context, p *Plan) error {
	j := &journal{SchemaVersion: 1, Recipe: p.Recipe, dir: transactionsDir + "/" + rand.Text()}
	if err := t.stage(j, p.changes); err != nil {
		t.discard(j)
		return fmt.Errorf("%w; nothing was changed", err)
	}
	for i := range j.Steps {
		err := context.Cause(ctx)
		if err == nil {
			err = t.apply(j, i)
		}
		if err == nil {
			continue
		}
		meddled, undoErr := t.undo(j, i)
		if undoErr != nil {
			return fmt.Errorf("%w; undoing the earlier changes failed too (%w), and the next command will try again", err, undoErr)
		}
		t.discard(j)
		return fmt.Errorf("%w; the earlier changes were undone%s", err, except(meddled))
	}
	t.discard(j)
	return nil
}

func except(meddled []string) string {
	if len(meddled) == 0 {
		return ""
	}
	return ", except to what someone else changed meanwhile: " + strings.Join(meddled, ", ")
}

func (t Target) stage(j *journal, changes []change) error {
	if err := os.MkdirAll(t.path(j.dir), 0o755); err != nil {
		return err
	}
	for i, c := range changes {
		j.Steps = append(j.Steps, step{c.path, c.old.hash, c.new.hash})
		// A file that is only deleted is moved here when its turn comes.
		if c.old.exists() && c.new.exists() {
			if err := t.write(j.staged(i, "old"), c.old); err != nil {
				return err
			}
		}
		if c.new.exists() {
			if err := t.write(j.staged(i, "new"), c.new); err != nil {
				return err
			}
		}
	}
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return t.write(j.dir+"/"+journalName, fileOf(data))
}

func (t Target) apply(j *journal, i int) error {
	s := j.Steps[i]
	if t.beforeChange != nil {
		if err := t.beforeChange(s.Path); err != nil {
			return err
		}
	}
	changed := refuse("CONFLICT", "%s was changed by someone else while this command ran", s.Path)
	if found, err := t.read(s.Path); err != nil {
		return err
	} else if found.hash != s.Old {
		return changed
	}
	switch {
	case s.New == "":
		return os.Rename(t.path(s.Path), t.path(j.staged(i, "old")))
	case s.Old == "":
		if err := os.MkdirAll(t.path(path.Dir(s.Path)), 0o755); err != nil {
			return err
		}
		// Unlike a rename, a link cannot replace a file that has just appeared.
		// Some file systems have no links, though.
		if err := os.Link(t.path(j.staged(i, "new")), t.path(s.Path)); errors.Is(err, fs.ErrExist) {
			return changed
		} else if err == nil {
			return nil
		}
	}
	return os.Rename(t.path(j.staged(i, "new")), t.path(s.Path))
}

// undo reverses those of the first n steps that were made. It leaves, and
// names, each path that holds neither the old content nor the new.
func (t Target) undo(j *journal, n int) (meddled []string, err error) {
	for i, s := range slices.Backward(j.Steps[:n]) {
		found, err := t.read(s.Path)
		_, refused := errors.AsType[*Refusal](err)
		switch {
		case err != nil && !refused:
		case !refused && found.hash == s.Old:
		case refused || found.hash != s.New:
			meddled, err = append(meddled, s.Path), nil
		case s.Old == "":
			err = os.Remove(t.path(s.Path))
		default:
			if kept, _ := t.read(j.staged(i, "old")); kept.hash != s.Old {
				meddled = append(meddled, s.Path) // it was not this transaction that deleted it
			} else if err = os.MkdirAll(t.path(path.Dir(s.Path)), 0o755); err == nil {
				err = os.Rename(t.path(j.staged(i, "old")), t.path(s.Path))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return meddled, nil
}

// discard ends a transaction. The journal goes before the rest, so that no
// journal is ever left without the files that undoing it needs.
func (t Target) discard(j *journal) {
	emptied := map[string]bool{}
	for _, s := range j.Steps {
		if s.Old == "" || s.New == "" {
			emptied[path.Dir(s.Path)] = true
		}
	}
	for dir := range emptied {
		if _, err := t.lstat(dir); err == nil {
			t.prune(dir)
		}
	}
	os.Remove(t.path(j.dir + "/" + journalName))
	os.RemoveAll(t.path(j.dir))
	t.prune(transactionsDir)
}

// abandoned finds the transactions that killed commands left. One without a
// whole journal had changed nothing, and has no steps. A folder that is not
// named like ours is another tool's, and is given as foreign.
func (t Target) abandoned() (ours []*journal, foreign []string, err error) {
	entries, err := t.list(transactionsDir)
	for _, entry := range entries {
		j := &journal{dir: transactionsDir + "/" + entry.Name()}
		found, err := t.read(j.dir + "/" + journalName)
		if json.Unmarshal(found.data, j) != nil {
			j.Steps = nil
		}
		if isOurs := len(entry.Name()) == 26 && strings.ToUpper(entry.Name()) == entry.Name(); isOurs && err == nil && j.staysInLayout() {
			ours = append(ours, j)
		} else {
			foreign = append(foreign, j.dir)
		}
	}
	return ours, foreign, err
}

// staysInLayout keeps a journal that came with a cloned project from naming
// files that are no installation's.
func (j *journal) staysInLayout() bool {
	allowed := map[string]bool{ManifestPath(j.Recipe): true}
	for _, a := range adapter.All() {
		for _, f := range a.Layout(j.Recipe) {
			allowed[f.Path] = true
		}
	}
	return len(j.Steps) == 0 || j.SchemaVersion == 1 && recipe.IsID(j.Recipe) && !slices.ContainsFunc(j.Steps, func(s step) bool { return !allowed[s.Path] })
}

// recover takes each abandoned transaction to its old state, or to its new one
// if the manifest was already in place. The caller holds the lock.
func (t Target) recover() (done []string, err error) {
	journals, _, err := t.abandoned()
	if err != nil {
		return nil, err
	}
	for _, j := range journals {
		if n := len(j.Steps); n > 0 {
			last := j.Steps[n-1]
			if manifest, err := t.read(last.Path); err != nil || manifest.hash != last.New || last.New == last.Old {
				meddled, err := t.undo(j, n)
				if err != nil {
					return nil, fmt.Errorf("cannot undo the interrupted change in %s: %w", t.path(j.dir), err)
				}
				done = append(done, "undid an interrupted change to "+j.Recipe+except(meddled))
			}
		}
		t.discard(j)
	}
	return done, nil
}

// leftovers describes what another command has in the target, or left there.
func (t Target) leftovers() (found []string) {
	if info, _ := t.lstat(lockFile); info != nil {
		found = append(found, t.describeLock())
	}
	journals, foreign, _ := t.abandoned() // a command that writes will report the error
	for _, j := range journals {
		found = append(found, t.path(j.dir)+" holds an unfinished change; leave it there, and the next install, update or remove will clear it, undoing what was half done")
	}
	for _, dir := range foreign {
		found = append(found, t.path(dir)+" is not a transaction of this program; delete it once you have what you need from it")
	}
	return found
}
