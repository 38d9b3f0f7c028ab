package record

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/recipe"
)

// History is an interface because a browser may have no repository to ask.
// With a nil History, cited commits are reported as unchecked, never as found.
type History interface {
	// Holds says what a commit holds for a recipe. An error means that the
	// repository could not be read, and ends the check.
	Holds(commit, recipeID string) (Holding, error)
}

// Standing is how a commit stands to the project's HEAD.
type Standing string

// The standings. The zero value claims nothing.
const (
	Unchecked      Standing = ""
	Unavailable    Standing = "unavailable"     // the id names no commit
	OutsideHistory Standing = "outside-history" // it is neither HEAD nor an ancestor of it
	Shallow        Standing = "shallow"         // one of those two, in a clone that lacks part of its history
	Found          Standing = "found"
)

// Holding is what a commit holds for a recipe.
type Holding struct {
	Standing Standing       `json:"standing"`
	Reason   string         `json:"reason,omitempty"` // more on why it is unchecked or unavailable
	Digests  recipe.Digests `json:"digests,omitzero"` // if it is found, with all seven files
	Absent   []string       `json:"absent,omitempty"` // if it is found, those of the seven that it lacks
}

// Tree is the files of one commit. Paths are from its top, and one that leads
// nowhere gives fs.ErrNotExist.
type Tree interface {
	Mode(name string) (fs.FileMode, error)
	ReadFile(name string) ([]byte, error)
}

// HeldIn gives the answer of a [History] for a commit that is known to be in
// it. The catalog is where that commit has it, so moving it voids no record.
func HeldIn(commit Tree, recipeID string) (Holding, error) {
	isFile := func(name string) (file, exists bool, err error) {
		mode, err := commit.Mode(name)
		if errors.Is(err, fs.ErrNotExist) {
			return false, false, nil
		}
		return mode.IsRegular(), true, err
	}
	catalog := recipe.FallbackDir
	if file, exists, err := isFile(recipe.PreferredDir); err != nil {
		return Holding{}, err
	} else if exists && !file {
		catalog = recipe.PreferredDir
	}
	held, source := Holding{Standing: Found}, recipe.Source{}
	for _, name := range recipe.SourceFiles() {
		full := catalog + "/" + recipeID + "/" + name
		file, _, err := isFile(full)
		if file && err == nil {
			source[name], err = commit.ReadFile(full)
		} else {
			held.Absent = append(held.Absent, name)
		}
		if err != nil {
			return Holding{}, err
		}
	}
	held.Digests = source.Digests()
	return held, nil
}

// CheckCommit holds the record against what its commit holds. The zero Holding
// gives a finding that is not checked. The findings are on file.
func (r *Record) CheckCommit(file string, held Holding) (findings finding.List) {
	const again = "make a new record at a commit of this history; squashing or rebasing a cited commit voids its records"
	commit, line := "the commit "+r.Revision, r.lines.revision
	switch held.Standing {
	case Shallow:
		findings.Fail("SHALLOW_CLONE", file, line, commit+` is not in the history of this shallow clone; "git fetch --unshallow" fetches the rest`,
			`run "git fetch --unshallow", or have CI check out the full history (in GitHub Actions, "fetch-depth: 0")`)
	case Unavailable:
		findings.Fail("COMMIT_UNAVAILABLE", file, line, commit+" is unavailable: "+cmp.Or(held.Reason, "the repository has no such commit"), "check a full clone, or "+again)
	case OutsideHistory:
		findings.Fail("COMMIT_OUTSIDE_HISTORY", file, line, commit+" is neither HEAD nor an ancestor of it", "merge that commit, or "+again)
	case Found:
		return r.checkDigestAt(file, commit, held)
	default:
		findings.Skip("COMMIT_NOT_CHECKED", file, commit+" was not checked: "+cmp.Or(held.Reason, "no git history was given"),
			`run "reverify check" in a clone of the repository, or supply history proofs`)
	}
	return findings
}

func (r *Record) checkDigestAt(file, commit string, held Holding) (findings finding.List) {
	const code, remedy = "DIGEST_MISMATCH_AT_COMMIT", "commit the recipe first, and then make the record"
	switch detail := "the recipe's digest at " + commit + " is not the recorded one"; {
	case len(held.Absent) > 0:
		findings.Fail(code, file, r.lines.revision, "at "+commit+" the recipe "+r.Recipe+" lacks "+strings.Join(held.Absent, ", "), remedy)
	case held.Digests.OnlyLineEndings(r.Digest):
		findings.Mismatch(code, file, r.lines.digest, detail+": only line endings differ", keepLineEndings+"; then make a new record", r.Digest, held.Digests.Exact)
	case held.Digests.Exact != r.Digest:
		findings.Mismatch(code, file, r.lines.digest, detail, remedy, r.Digest, held.Digests.Exact)
	}
	return findings
}
