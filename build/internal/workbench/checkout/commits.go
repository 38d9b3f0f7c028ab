package checkout

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/journal"
)

// Commit is a commit's place in history.
type Commit struct {
	ID     string
	Parent string // the first; empty for a root, and at the edge of a shallow clone
	Time   int64  // the committer's
}

// Commits looks up commit ids, whole or abbreviated. One that names no commit is left out.
func (c *Checkout) Commits(revisions []string) (map[string]Commit, error) {
	var asked []string
	var questions strings.Builder
	for _, revision := range revisions {
		// A receipt may give any text, and "main" today is not what was tested.
		if len(revision) >= 7 && len(revision) <= 40 && strings.Trim(revision, "0123456789abcdef") == "" {
			asked = append(asked, revision)
			questions.WriteString(revision + "\n")
		}
	}
	answers, err := git(c.Top, questions.String(), "cat-file", "--batch-check=%(objecttype) %(objectname)")
	if err != nil {
		return nil, err
	}
	spellings := map[string][]string{}
	var ids strings.Builder
	for i, answer := range strings.Split(answers, "\n") {
		if id, found := strings.CutPrefix(answer, "commit "); found && i < len(asked) {
			spellings[id] = append(spellings[id], asked[i])
			ids.WriteString(id + "\n")
		}
	}
	commits := map[string]Commit{}
	if len(spellings) == 0 {
		return commits, nil
	}
	out, err := git(c.Top, ids.String(), "rev-list", "--no-walk=unsorted", "--timestamp", "--parents", "--stdin")
	for line := range strings.Lines(out) {
		var commit Commit
		_, _ = fmt.Sscan(line, &commit.Time, &commit.ID, &commit.Parent) // a root has no third field
		for _, spelling := range spellings[commit.ID] {
			commits[spelling] = commit
		}
	}
	return commits, err
}

// RepositoryIdentity is the first commit of HEAD's line, or "none" before there is one.
func (c *Checkout) RepositoryIdentity() (string, error) {
	if c.Head() == "" {
		return "none", nil
	}
	out, err := git(c.Top, "", "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
	return strings.TrimSpace(out), err
}

// Snapshot measures a commit's tree. It leaves verification/ out, so that
// committing evidence is not taken for a change to the code.
func (c *Checkout) Snapshot(commit Commit) (*journal.Snapshot, error) {
	out, err := git(c.Top, "", "ls-tree", "-r", "-z", "--long", commit.ID)
	if err != nil {
		return nil, err
	}
	sizes := map[string]int64{}
	for _, record := range records(out) {
		about, name, _ := strings.Cut(record, "\t")
		// A submodule has "-" for a size, and is no file.
		size, err := strconv.ParseInt(about[strings.LastIndexByte(about, ' ')+1:], 10, 64)
		if err == nil && !within(name, c.prefix+"verification") {
			sizes[name] = size
		}
	}
	return &journal.Snapshot{Commit: commit.ID, Time: commit.Time, Counts: journal.Count(sizes)}, nil
}
