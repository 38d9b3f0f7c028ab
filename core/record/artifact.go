package record

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// The seven slots for artifacts.
const (
	CommandLog           = "command_log"
	Stdout               = "stdout"
	Stderr               = "stderr"
	InstallationArtifact = "installation_artifact"
	InputFile            = "input_file"
	OutputFile           = "output_file"
	OutcomeReview        = "outcome_review"
)

var slots = []string{CommandLog, Stdout, Stderr, InstallationArtifact, InputFile, OutputFile, OutcomeReview}

// Artifact is a file that a record cites.
type Artifact struct {
	Slot   string
	Path   string // from the project's top
	SHA256 string // as the record gives it
	Line   int    // of the slot in the record

	// Actual is the hash of the file that [Check] found at Path. It is "" if
	// there is none, or if that is outside, linked or too large.
	Actual string
}

// Artifact returns what is in a slot, or nil.
func (r *Record) Artifact(slot string) *Artifact {
	for i := range r.Artifacts {
		if r.Artifacts[i].Slot == slot {
			return &r.Artifacts[i]
		}
	}
	return nil
}

func (a Artifact) describe() string { return "the " + a.Slot + " artifact " + text.Quote(a.Path) }

// CheckPath refuses an artifact outside verification/. Like those of
// [Artifact.CheckContent], its findings are on file, the record.
func (a Artifact) CheckPath(file string) (findings finding.List) {
	if !strings.HasPrefix(a.Path, Dir+"/") {
		findings.Fail("ARTIFACT_OUTSIDE", file, a.Line, a.describe()+" is outside "+Dir+"/", "keep it in "+Dir+"/artifacts/")
	}
	return findings
}

// CheckContent holds a file of a given size and hash against the artifact. On
// a mismatch it calls read, if that is not nil, to see whether only line
// endings differ.
func (a Artifact) CheckContent(file string, size int64, sha256 string, read func() ([]byte, error)) finding.List {
	if size > MaxArtifactBytes {
		return a.judge(file, &content{err: tree.ErrTooLarge})
	}
	return a.judge(file, &content{sha256: sha256, variants: variantsOf(read)})
}

// content is what lies at an artifact's path.
type content struct {
	sha256   string
	err      error
	variants func() []string // its hashes with LF and with CRLF
}

func variantsOf(read func() ([]byte, error)) func() []string {
	return sync.OnceValue(func() []string {
		if read == nil {
			return nil
		}
		data, err := read()
		if err != nil {
			return nil
		}
		return []string{tree.Sum(text.AsLF(data)), tree.Sum(text.AsCRLF(data))}
	})
}

// look hashes the file at a path below verification/.
func (l *listing) look(project fs.FS, name string) *content {
	entry := l.entries[name]
	if entry == nil {
		for end, c := range name {
			if c != '/' {
				continue
			}
			if above := l.entries[name[:end]]; above == nil {
				break
			} else if above.Type()&fs.ModeSymlink != 0 {
				return &content{err: tree.ErrLink}
			}
		}
		return &content{err: fs.ErrNotExist}
	}
	sum, err := tree.HashListed(project, name, entry, MaxArtifactBytes)
	if err != nil {
		return &content{err: err}
	}
	return &content{sha256: sum, variants: variantsOf(func() ([]byte, error) { return fs.ReadFile(project, name) })}
}

const keepLineEndings = `keep git from converting them ("-text" in .gitattributes), and check the files out again`

func (a Artifact) judge(file string, found *content) (findings finding.List) {
	const restore = "restore the file from git, or make a new record"
	switch {
	case errors.Is(found.err, tree.ErrLink):
		findings.Fail("ARTIFACT_SYMLINK", file, a.Line, a.describe()+" is a symbolic link, or lies behind one", "put the real file there")
	case errors.Is(found.err, tree.ErrTooLarge):
		findings.Fail("ARTIFACT_TOO_LARGE", file, a.Line, fmt.Sprintf("%s is over %d bytes", a.describe(), MaxArtifactBytes), "make a new record with a shorter one")
	case errors.Is(found.err, fs.ErrNotExist):
		findings.Fail("ARTIFACT_MISSING", file, a.Line, a.describe()+" is missing", restore)
	case found.err != nil:
		findings.Fail("ARTIFACT_MISSING", file, a.Line, a.describe()+" cannot be read: "+tree.Cause(found.err), restore)
	case found.sha256 == a.SHA256:
	case slices.Contains(found.variants(), a.SHA256):
		findings.Mismatch("ARTIFACT_HASH_MISMATCH", file, a.Line, a.describe()+" does not have the recorded hash: only line endings differ", keepLineEndings, a.SHA256, found.sha256)
	default:
		findings.Mismatch("ARTIFACT_HASH_MISMATCH", file, a.Line, a.describe()+" does not have the recorded hash", restore, a.SHA256, found.sha256)
	}
	return findings
}
