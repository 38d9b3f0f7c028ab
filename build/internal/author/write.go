package author

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core/record"
)

// A record is written in three moves. Its artifacts and the record itself go
// into a staging folder; that is renamed to artifacts/ID; and the record is
// moved from there to its place. After a kill, the next command deletes a
// staging folder and finishes the third move, so a finished run is not lost.
const (
	artifactsDir  = record.Dir + "/artifacts"
	stagingPrefix = ".reverify-staging-"
	pendingPrefix = ".reverify-pending-"
)

var artifactNames = map[string]string{
	record.CommandLog: "command.txt", record.Stdout: "stdout.txt", record.Stderr: "stderr.txt",
	record.InstallationArtifact: "installation-manifest.yml",
	record.InputFile:            "input.md", record.OutputFile: "output.md", record.OutcomeReview: "review.md",
}

// draft is a record that has no id yet, with the content of its new artifacts.
type draft struct {
	record.Record
	kind    string // the last word of its id
	content map[string][]byte
}

func recordPath(recipeID, id string) string { return record.Dir + "/" + recipeID + "/" + id + ".yml" }

func (d *Desk) exists(name string) bool {
	_, err := os.Lstat(d.path(name))
	return err == nil
}

// checkFolders refuses to write evidence where a check would not follow it.
func (d *Desk) checkFolders(recipeID string) error {
	for _, dir := range []string{record.Dir, artifactsDir, path.Join(record.Dir, recipeID)} {
		if info, err := os.Lstat(d.path(dir)); err == nil && !info.IsDir() {
			return refuse("%s is a link or a file, and must be a real folder; move it aside", dir)
		}
	}
	return nil
}

// file names a draft, links it to the records before it, and writes it.
func (d *Desk) file(s *shelf, next *draft) error {
	next.ID = d.freeID(s, &next.Record, next.kind)
	dir, files := artifactsDir+"/"+next.ID, map[string][]byte{}
	for slot, data := range next.content {
		sum := sha256.Sum256(data)
		next.Artifacts = append(next.Artifacts, record.Artifact{Slot: slot, Path: dir + "/" + artifactNames[slot], SHA256: hex.EncodeToString(sum[:])})
		files[artifactNames[slot]] = data
	}
	records := []*record.Record{&next.Record}
	if withdrawal, err := s.link(&next.Record); err != nil {
		return err
	} else if withdrawal != nil {
		withdrawal.ID = d.freeID(s, withdrawal, "withdrawal")
		records = append(records, withdrawal)
	}
	for _, r := range records {
		files[pendingPrefix+r.ID] = r.YAML()
		if _, faults := record.Parse(recordPath(r.Recipe, r.ID), files[pendingPrefix+r.ID]); len(faults) > 0 {
			return fmt.Errorf("the record would not be valid: %s", faults[0].Detail)
		}
	}

	if err := d.checkFolders(next.Recipe); err != nil {
		return err
	}
	if err := writeFolder(d.path(artifactsDir), d.path(dir), files); err != nil {
		return fmt.Errorf("%w; no record was made", err)
	}
	for _, r := range records {
		if err := d.place(dir, r); err != nil {
			return fmt.Errorf(`%w; the run is kept in %s/, and the next "reverify record" will finish it`, err, dir)
		}
		d.Made = append(d.Made, Made{r.ID, recordPath(r.Recipe, r.ID), r.Recipe, r.Agent, r.Revision, r.Stages, r.Supersedes, r.Notes})
	}
	for slot, data := range next.content {
		d.written[dir+"/"+artifactNames[slot]] = data
	}
	for _, id := range s.standingFailures(&next.Record) {
		d.warn("the failing record %s still counts, so its stage stays failing; if this one is meant to replace it, record again with --supersedes %s", id, id)
	}
	return nil
}

// writeFolder makes a new folder whole, by way of a staging folder in beside.
func writeFolder(beside, dir string, files map[string][]byte) error {
	staging := filepath.Join(beside, stagingPrefix+rand.Text())
	defer os.RemoveAll(staging)
	for name, data := range files {
		if err := disk.Create(filepath.Join(staging, filepath.FromSlash(name)), data, 0o644); err != nil {
			for errors.Unwrap(err) != nil {
				err = errors.Unwrap(err) // the staging folder's name would mean nothing to the user
			}
			return fmt.Errorf("cannot write %s: %w", dir, err)
		}
	}
	return os.Rename(staging, dir)
}

// place makes the last move of a record that is pending in dir.
func (d *Desk) place(dir string, r *record.Record) error {
	name := recordPath(r.Recipe, r.ID)
	if d.exists(name) {
		return fmt.Errorf("cannot write %s: %w", name, fs.ErrExist)
	}
	if err := os.MkdirAll(d.path(path.Dir(name)), 0o755); err != nil {
		return err
	}
	return os.Rename(d.path(dir+"/"+pendingPrefix+r.ID), d.path(name))
}

// finishInterrupted clears up after killed commands. The caller holds the lock.
func (d *Desk) finishInterrupted() error {
	if err := d.checkFolders(""); err != nil {
		return err
	}
	folders, _ := os.ReadDir(d.path(artifactsDir)) // there may be none yet
	for _, folder := range folders {
		dir := artifactsDir + "/" + folder.Name()
		if !folder.IsDir() {
			continue
		}
		if strings.HasPrefix(folder.Name(), stagingPrefix) {
			if err := os.RemoveAll(d.path(dir)); err != nil {
				return err
			}
			continue
		}
		files, _ := os.ReadDir(d.path(dir)) // a check reports a folder that cannot be read
		for _, file := range files {
			if !strings.HasPrefix(file.Name(), pendingPrefix) {
				continue
			}
			data, _ := disk.Read(d.path(dir+"/"+file.Name()), record.MaxBytes)
			if r, _ := record.Parse(file.Name(), data); r != nil && d.checkFolders(r.Recipe) == nil && d.place(dir, r) == nil {
				d.warn("finished %s, which an interrupted command had begun", recordPath(r.Recipe, r.ID))
			}
		}
	}
	return nil
}
