package record

import (
	"errors"
	"io/fs"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/parallel"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/recipe"
)

// State is how far a record counts.
type State string

// The states. Only a current record can improve a status.
const (
	Invalid    State = "invalid"    // a check of it failed
	Stale      State = "stale"      // the recipe or the adapter has moved on
	Superseded State = "superseded" // a valid record of the same content replaces it
	Current    State = "current"

	// Unconfirmed is a record that would be current, had its commit been
	// checked. It never comes of a check with a repository at hand.
	Unconfirmed State = "unconfirmed"
)

// Entry is one record file, and what came of checking it.
type Entry struct {
	Path         string   `json:"path"`
	ID           *string  `json:"id"` // nil if it cannot be read
	State        State    `json:"state"`
	StaleReason  string   `json:"stale_reason,omitempty"`  // why it does not match its recipe
	SupersededBy []string `json:"superseded_by,omitempty"` // the ids of the records that replace it

	Record   *Record      `json:"-"` // nil unless its shape is sound
	Findings finding.List `json:"-"`

	matches bool
	link    *Entry // the record that it supersedes
	lineage
}

// Evidence is a project's records, checked.
type Evidence struct {
	Entries  []*Entry     // in path order
	Files    []File       // everything in [Dir], in path order
	Findings finding.List // of all entries and other files, but for [Evidence.Strays]

	catalog   *recipe.Catalog
	byPair    map[[2]string][]*Entry // by recipe and agent
	unclaimed []File
}

// Check checks the records of a project against its catalog. It reads the
// records and hashes what they cite, and only lists all other files. history
// may be nil; it is asked each question once, from one goroutine.
func Check(project fs.ReadLinkFS, catalog *recipe.Catalog, history History) (*Evidence, error) {
	listed, err := list(project)
	if err != nil {
		return nil, err
	}
	e := &Evidence{Entries: []*Entry{}, Files: listed.files, catalog: catalog, byPair: map[[2]string][]*Entry{}}
	for _, f := range listed.files {
		if f.isRecord() {
			e.Entries = append(e.Entries, &Entry{Path: f.Path})
		}
	}
	parallel.For(len(e.Entries), func(i int) { e.Entries[i].load(project, listed.entries[e.Entries[i].Path]) })

	var sound []*Entry
	var paths []string
	cited := map[string]*content{}
	for _, entry := range e.Entries {
		if r := entry.Record; r != nil {
			pair := [2]string{r.Recipe, r.Agent}
			sound, e.byPair[pair] = append(sound, entry), append(e.byPair[pair], entry)
			for _, a := range r.Artifacts {
				if cited[a.Path] == nil {
					paths, cited[a.Path] = append(paths, a.Path), &content{}
				}
			}
		}
	}
	// The history is walked on one processor while the others hash.
	parallel.For(1+len(paths), func(i int) {
		if i == 0 {
			err = checkCommits(sound, history)
		} else {
			*cited[paths[i-1]] = *listed.look(project, paths[i-1])
		}
	})
	if err != nil {
		return nil, err
	}
	for _, entry := range sound {
		entry.checkArtifacts(cited)
	}
	e.settle(sound)

	e.unclaimed = listed.sortOut(cited)
	e.Findings = listed.findings
	for _, entry := range e.Entries {
		entry.Findings = entry.Findings.Sorted()
		e.Findings = append(e.Findings, entry.Findings...)
	}
	return e, nil
}

func (entry *Entry) load(project fs.FS, file fs.DirEntry) {
	data, err := tree.ReadListed(project, entry.Path, file, MaxBytes)
	if errors.Is(err, tree.ErrTooLarge) {
		err = errors.New("it is over 1 MiB")
	}
	if err != nil {
		entry.Findings.Fail("RECORD_UNREADABLE", entry.Path, 0, "the record cannot be read: "+tree.Cause(err), "make it a readable, regular file of at most 1 MiB")
		return
	}
	entry.Record, entry.ID, entry.Findings = parse(entry.Path, data)
}

func checkCommits(sound []*Entry, history History) (err error) {
	answers := map[[2]string]Holding{}
	for _, entry := range sound {
		r := entry.Record
		question := [2]string{r.Revision, r.Recipe}
		if _, asked := answers[question]; !asked && history != nil {
			if answers[question], err = history.Holds(r.Revision, r.Recipe); err != nil {
				return err
			}
		}
		entry.Findings = append(entry.Findings, r.CheckCommit(entry.Path, answers[question])...)
	}
	return nil
}

func (entry *Entry) checkArtifacts(cited map[string]*content) {
	for i, a := range entry.Record.Artifacts {
		findings := a.CheckPath(entry.Path)
		if len(findings) == 0 {
			findings = a.judge(entry.Path, cited[a.Path])
			entry.Record.Artifacts[i].Actual = cited[a.Path].sha256
		}
		entry.Findings = append(entry.Findings, findings...)
	}
}
